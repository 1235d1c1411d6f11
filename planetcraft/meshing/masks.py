"""Sixteen layers of a column as the bits of one integer, so that they are compared all at once."""

import numpy as np

from planetcraft.content.arrays import Bytes, Longs
from planetcraft.content.blocks import AIR, LIQUID, BlockTable
from planetcraft.jit import helper, inlined
from planetcraft.meshing.layout import SECTIONS
from planetcraft.planet.lattice import CHUNK
from planetcraft.world.padding import PADDED, PADDED_LAYERS

# A mask holds three planes. Each has 18 bits: a section, and one layer on either side of it.
OPAQUE_PLANE, LIQUID_PLANE, OTHER_PLANE = 0, 20, 40
ALL_LAYERS = (1 << CHUNK) - 1


def planes_by_block(table: BlockTable) -> Longs:
    """What each block adds to a mask. Only the commonest liquid is on the liquid plane."""
    liquid = table.liquid == np.argmax(table.shape == LIQUID)
    other = ~table.opaque & ~(liquid & (table.shape == LIQUID))
    other[AIR] = False
    return (
        table.opaque * (1 << OPAQUE_PLANE)
        + liquid * (1 << LIQUID_PLANE)
        + other * (1 << OTHER_PLANE)
    )


@inlined
def layers_of(mask: int, plane: int, rise: int) -> int:
    """One plane's sixteen bits, taken from `rise` layers higher up."""
    return mask >> (plane + 1 + rise) & ALL_LAYERS


@helper
def fill_masks(planes: Longs, blocks: Bytes, masks: Longs) -> int:
    """Fill [section, i + 1, j + 1]. Return how many sections it takes to hold every block."""
    sections = 0
    for a in range(PADDED):
        for b in range(PADDED):
            column = blocks[(a * PADDED + b) * PADDED_LAYERS :]
            for section in range(SECTIONS):
                cells, mask, anything = column[section * CHUNK :], 0, 0
                for bit in range(CHUNK + 2):
                    anything |= cells[bit]
                if anything:
                    sections = max(sections, section + 1)
                    for bit in range(CHUNK + 2):
                        mask |= planes[cells[bit]] << bit
                masks[section, a, b] = mask
    return sections
