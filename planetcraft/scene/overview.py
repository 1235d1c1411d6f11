"""What far land looks like from above: the recipe's survey, with the player's work laid over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from planetcraft.meshing.far import FarTile, Node, Overview, mesh_far, span_of
from planetcraft.planet.lattice import SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch
from planetcraft.world.chunks import Chunks
from planetcraft.world.surface_diff import SurfaceDiff, surface_diff

# In a tile coarser than this, one texel is wider than any building.
_COARSEST_WITH_BUILDINGS = 8


def far_tile(terrain: Terrain, node: Node, texels: int, marks: Iterable[SurfaceDiff]) -> FarTile:
    """A job for any thread."""
    overview = overview_of(terrain, node, texels, marks)
    return mesh_far(terrain.lattice, terrain.blocks.table, node, overview)


def overview_of(
    terrain: Terrain, node: Node, texels: int, marks: Iterable[SurfaceDiff]
) -> Overview:
    span = span_of(node.level)
    count = min(texels, span)
    step = span // count
    height, top, glow = terrain.top_view(
        Patch(node.face, node.i * span, node.j * span, step, count)
    )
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
    return overview


class SurfaceDiffs:
    """Keeps track of how edits have changed the view from above."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._within: defaultdict[Node, dict[ChunkKey, SurfaceDiff]] = defaultdict(dict)
        self.unread = set(chunks.edits)
        """The chunks that have been edited since they were last looked at."""

    def within(self, node: Node) -> Iterator[SurfaceDiff]:
        """Any thread may go through these. The saved ones are read as it does."""
        fresh, archive = dict(self._within.get(node, {})), self._chunks.archive
        if archive and node.level <= _COARSEST_WITH_BUILDINGS:
            first = ChunkKey(node.face, node.i << node.level, node.j << node.level)
            yield from archive.marks(first, 1 << node.level, fresh)
        yield from (marks for _, marks in sorted(fresh.items()))

    def read_one(self) -> list[Node]:
        """Look at an edited chunk. Return the tiles that now need to be made again."""
        key, chunks = self.unread.pop(), self._chunks
        marks, nodes = (
            surface_diff(chunks.terrain, key, chunks.snapshot(key)),
            list(_tiles_over(key)),
        )
        marked = key in self._within.get(nodes[0], {}) or (chunks.archive and key in chunks.archive)
        if not len(marks.i) and not marked:
            return []
        for node in nodes:
            self._within[node][key] = marks
        return nodes


def _tiles_over(key: ChunkKey) -> Iterator[Node]:
    for level in range(1, _COARSEST_WITH_BUILDINGS + 1):
        yield Node(level, key.face, key.i >> level, key.j >> level)
