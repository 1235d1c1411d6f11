"""Sixteen layers of a column as the bits of one integer, so that they are compared all at once."""

from planetcraft.content.arrays import Longs, States
from planetcraft.content.blocks import AIR, LIQUID, BlockTable
from planetcraft.jit import helper, inlined
from planetcraft.meshing.layout import SECTIONS
from planetcraft.planet.lattice import CHUNK
from planetcraft.world.padding import PADDED, PADDED_LAYERS

# A mask holds three planes. Each has 18 bits: a section, and one layer on either side of it.
OPAQUE_PLANE, LIQUID_PLANE, OTHER_PLANE = 0, 20, 40
ALL_LAYERS = (1 << CHUNK) - 1


@helper
def fill_planes(table: BlockTable, planes: Longs) -> None:
    """What each block adds to a mask. Only the first liquid, the commonest, is on its plane."""
    commonest = -1
    for block in range(len(planes) - 1, AIR, -1):
        commonest = block if table.shape[block] == LIQUID else commonest
    for block in range(len(planes)):
        liquid, opaque = table.liquid[block] == commonest, table.opaque[block]
        other = not (opaque or block == AIR or (liquid and table.shape[block] == LIQUID))
        planes[block] = opaque << OPAQUE_PLANE | liquid << LIQUID_PLANE | other << OTHER_PLANE


@inlined
def layers_of(mask: int, plane: int, rise: int) -> int:
    """One plane's sixteen bits, taken from `rise` layers higher up."""
    return mask >> (plane + 1 + rise) & ALL_LAYERS


@helper
def fill_masks(planes: Longs, blocks: States, masks: Longs) -> int:
    """Fill [section, i + 1, j + 1]. Return how many sections it takes to hold every block."""
    sections = 0
    for first in range(0, len(blocks), PADDED_LAYERS):
        while sections < SECTIONS and _any(
            blocks[first + sections * CHUNK : first + PADDED_LAYERS]
        ):
            sections += 1
    for a in range(PADDED):
        for b in range(PADDED):
            column = blocks[(a * PADDED + b) * PADDED_LAYERS :]
            for section in range(sections):
                cells, mask = column[section * CHUNK :], 0
                for bit in range(CHUNK + 2):
                    mask |= planes[cells[bit]] << bit
                masks[section, a, b] = mask
    return sections


@inlined
def _any(blocks: States) -> bool:
    found = False
    for index in range(len(blocks)):
        found |= blocks[index] != AIR
    return found
