"""How building has changed a chunk's look from above, which is all that far land shows of it."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import LIQUID, TRANSLUCENT
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain

# What has this much air under it is a deck, like a bridge, and is not drawn down to the ground.
_LEAST_GAP = 4


class SurfaceDiff(NamedTuple):
    """The columns of one chunk that no longer look as they were generated."""

    i: Longs
    j: Longs
    values: Ints  # [(surface, top, depth, glow, bottom of a deck, top of a deck), column]


def surface_diff(terrain: Terrain, key: ChunkKey, blocks: States) -> SurfaceDiff:
    now, before = (_from_above(terrain.blocks, it) for it in (blocks, terrain.generate(key)))
    i, j = np.nonzero((now != before).any(axis=0))
    return SurfaceDiff(key.i * CHUNK + i, key.j * CHUNK + j, now[:, i, j])


def _from_above(content: Blocks, blocks: States) -> Ints:
    table, rules = content.table, content.rules
    water = table.surface[table.liquid] == TRANSLUCENT
    bulky = rules.bulky & ~(water & (table.shape == LIQUID))
    # A waterfall would hold up whatever it falls from, as a pillar.
    filled, layers = (bulky | (water & rules.source))[blocks], np.arange(LAYERS)
    bed, surface = _above_highest(bulky[blocks]), _above_highest(filled)
    top, above = (
        np.take_along_axis(blocks, np.minimum(layer, LAYERS - 1)[..., None], 2)[..., 0]
        for layer in (bed - 1, bed)
    )
    glow = np.maximum(table.light[top], table.light[above])
    underside = _above_highest(~filled & (layers < surface[..., None]))
    floor = _above_highest(filled & (layers < underside[..., None]))
    deck = (underside - floor >= _LEAST_GAP) & (underside > SEA_LEVEL) & (floor >= SEA_LEVEL)
    values = (
        np.where(deck, floor, surface),
        np.where(rules.carpets[above], above, top),
        surface - bed,
        glow,
        underside * deck,
        surface * deck,
    )
    return np.array(values, np.int32)


def _above_highest(found: Bools) -> Longs:
    """For each column, the layer above the highest that is set, or 0 if none is."""
    return (LAYERS - found[..., ::-1].argmax(axis=2)) * found.any(axis=2)
