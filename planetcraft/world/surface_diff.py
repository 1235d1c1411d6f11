"""How building has changed a chunk's look from above, which is all that far land shows of it."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from planetcraft.content.arrays import Bools, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import LIQUID, TRANSLUCENT
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain

# What has this much air under it is a deck, like a bridge, and is not drawn down to the ground.
_LEAST_GAP = 4
_RECENT, _MOST_RECENT = WeakKeyDictionary[Terrain, dict[ChunkKey, Ints]](), 512


class SurfaceDiff(NamedTuple):
    """The columns of one chunk that no longer look as they were generated."""

    i: Longs
    j: Longs
    values: Ints  # [(surface, top, depth, glow, bottom of a deck, top of a deck), column]


def surface_diff(terrain: Terrain, key: ChunkKey, blocks: States) -> SurfaceDiff:
    now, before = _from_above(terrain.blocks, blocks), _untouched(terrain, key)
    i, j = np.nonzero((now != before).any(axis=0))
    return SurfaceDiff(key.i * CHUNK + i, key.j * CHUNK + j, now[:, i, j])


def _untouched(terrain: Terrain, key: ChunkKey) -> Ints:
    """A chunk that is being built in is looked at again and again."""
    recent = _RECENT.setdefault(terrain, {})
    if (found := recent.get(key)) is None:
        if len(recent) > _MOST_RECENT:
            recent.clear()
        found = recent[key] = _from_above(terrain.blocks, terrain.generate(key))
    return found


def _from_above(content: Blocks, blocks: States) -> Ints:
    table, rules = content.table, content.rules
    water = table.surface[table.liquid] == TRANSLUCENT
    bulky = rules.bulky & ~(water & (table.shape == LIQUID))
    # A waterfall would hold up whatever it falls from, as a pillar.
    used = blocks[..., : np.flatnonzero(blocks.max(axis=(0, 1))).max(initial=SEA_LEVEL) + 1]
    filled = (bulky | (water & rules.source)).take(used)
    bed, surface = _above_highest(bulky.take(used)), _above_highest(filled)
    top, above = (
        np.take_along_axis(blocks, np.minimum(layer, LAYERS - 1)[..., None], 2)[..., 0]
        for layer in (bed - 1, bed)
    )
    glow = np.maximum(table.light[top], table.light[above])
    # No deck is lower than the sea.
    low = SEA_LEVEL - 1
    filled, layers = filled[..., low:], np.arange(low, used.shape[2])
    underside = low + _above_highest(~filled & (layers < surface[..., None]))
    floor = low + _above_highest(filled & (layers < underside[..., None]))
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
    return (found.shape[2] - found[..., ::-1].argmax(axis=2)) * found.any(axis=2)
