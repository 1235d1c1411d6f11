"""What far land looks like from above: the recipe's survey, with the player's work laid over it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Ints, Longs
from planetcraft.content.blocks import CUBE, LIQUID, TRANSLUCENT, BlockTable
from planetcraft.meshing.far import FarTile, Node, Overview, mesh_far, span_of
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch
from planetcraft.world.chunks import Chunks

# In a tile coarser than this, one texel is wider than any building.
_COARSEST_WITH_BUILDINGS = 8
# What has this much air under it is a deck, like a bridge, and is not drawn down to the ground.
_LEAST_GAP = 4


class Marks(NamedTuple):
    """The columns of one chunk that no longer look as they were generated."""

    i: Longs
    j: Longs
    looks: Ints  # [property, column], as `_from_above` gives them


def far_tile(terrain: Terrain, node: Node, texels: int, marks: list[Marks]) -> FarTile:
    """A job for any thread."""
    span = span_of(node.level)
    count = min(texels, span)
    step = span // count
    height, top, glow = terrain.skyline(Patch(node.face, node.i * span, node.j * span, step, count))
    surface, built = np.maximum(height, SEA_LEVEL), np.zeros_like(top)
    overview = Overview(
        surface, top, surface - height, glow, built, np.zeros((2, count, count), np.int32)
    )
    for mark in marks:
        i, j = mark.i % span // step, mark.j % span // step
        # The last write to a texel stands, so the column that differs most goes last.
        order = np.argsort(np.abs(mark.looks[[0, -1]].max(axis=0) - surface[i, j]), kind="stable")
        i, j, looks = i[order], j[order], mark.looks[:, order]
        surface[i, j], top[i, j], overview.depth[i, j], glow[i, j] = looks[:4]
        built[i, j], overview.deck[:, i, j] = 1, looks[4:]
    return mesh_far(terrain.lattice, terrain.blocks.table, node, overview)


class Landmarks:
    """Keeps track of how edits have changed the view from above."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._within: defaultdict[Node, dict[ChunkKey, Marks]] = defaultdict(dict)
        self.unread = set(chunks.edits)
        """The chunks that have been edited since they were last looked at."""

    def within(self, node: Node) -> list[Marks]:
        return [marks for _, marks in sorted(self._within.get(node, {}).items())]

    def read_one(self) -> list[Node]:
        """Look at an edited chunk. Return the tiles that now need to be made again."""
        key, table = self.unread.pop(), self._chunks.kinds.table
        now = _from_above(table, self._chunks.snapshot(key))
        i, j = np.nonzero(
            (now != _from_above(table, self._chunks.terrain.generate(key))).any(axis=0)
        )
        marks = Marks(key.i * CHUNK + i, key.j * CHUNK + j, now[:, i, j])
        nodes = list(_tiles_over(key))
        if not len(i) and key not in self._within.get(nodes[0], {}):
            return []
        for node in nodes:
            self._within[node][key] = marks
        return nodes


def _tiles_over(key: ChunkKey) -> Iterator[Node]:
    for level in range(1, _COARSEST_WITH_BUILDINGS + 1):
        yield Node(level, key.face, key.i >> level, key.j >> level)


def _from_above(table: BlockTable, blocks: Bytes) -> Ints:
    """Return [(surface, top, depth, glow, bottom of a deck, top of a deck), i, j]."""
    water = table.surface[table.liquid] == TRANSLUCENT
    bulky = np.isin(table.shape, (CUBE, LIQUID)) & ~water
    filled, layers = (bulky | water)[blocks], np.arange(LAYERS)
    bed, surface = _above_highest(bulky[blocks]), _above_highest(filled)
    top, above = (
        np.take_along_axis(blocks, np.minimum(layer, LAYERS - 1)[..., None], 2)[..., 0]
        for layer in (bed - 1, bed)
    )
    glow = np.maximum(table.light[top], table.light[above])
    underside = _above_highest(~filled & (layers < surface[..., None]))
    floor = _above_highest(filled & (layers < underside[..., None]))
    deck = (underside - floor >= _LEAST_GAP) & (underside > SEA_LEVEL) & (floor >= SEA_LEVEL)
    looks = (
        np.where(deck, floor, surface),
        top,
        surface - bed,
        glow,
        underside * deck,
        surface * deck,
    )
    return np.array(looks, np.int32)


def _above_highest(found: Bools) -> Longs:
    """For each column, the layer above the highest that is set, or 0 if none is."""
    return (LAYERS - found[..., ::-1].argmax(axis=2)) * found.any(axis=2)
