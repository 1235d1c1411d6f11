"""Sixteen layers of a column as the bits of one integer, so that they are compared all at once."""

from functools import lru_cache

import numpy as np

from planetcraft.content.arrays import Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, LIQUID, NO_SHAPE
from planetcraft.jit import helper, inlined
from planetcraft.meshing.layout import SECTIONS
from planetcraft.planet.lattice import CHUNK
from planetcraft.world.padding import PADDED, PADDED_LAYERS

# A mask holds three planes. Each has 18 bits: a section, and one layer on either side of it.
OPAQUE_PLANE, LIQUID_PLANE, OTHER_PLANE = 0, 20, 40
ALL_LAYERS = (1 << CHUNK) - 1


@lru_cache(maxsize=2)
def planes_of(blocks: Blocks) -> Longs:
    """What each state adds to a mask. Only the first liquid, the commonest, is on its plane."""
    table = blocks.table
    is_liquid = table.shape == LIQUID
    liquid = (table.liquid == is_liquid.argmax()) & is_liquid.any()
    other = ~(table.opaque | (table.shape == NO_SHAPE) | (liquid & is_liquid))
    return np.array([1 << OPAQUE_PLANE, 1 << LIQUID_PLANE, 1 << OTHER_PLANE]) @ (
        table.opaque,
        liquid,
        other,
    )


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
