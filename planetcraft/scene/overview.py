"""What far land looks like from above: the recipe's survey, with the player's work laid over it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from planetcraft.content.sides import TOP
from planetcraft.content.tiles import Textures
from planetcraft.meshing.far import FarTile, Node, Overview, mesh_far, span_of
from planetcraft.planet.lattice import CHUNK, SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.dryness import dried
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch
from planetcraft.world.reader import ChunkReader
from planetcraft.world.surface_diff import SurfaceDiff, surface_diff

# In a tile coarser than this, one texel is wider than any building.
_COARSEST_WITH_BUILDINGS = 8


def far_tile(
    terrain: Terrain, textures: Textures, node: Node, texels: int, diffs: Iterable[SurfaceDiff]
) -> FarTile:
    """A job for any thread."""
    overview = overview_of(terrain, textures, node, texels, diffs)
    return mesh_far(terrain.lattice, textures.colors, node, overview)


def overview_of(
    terrain: Terrain, textures: Textures, node: Node, texels: int, diffs: Iterable[SurfaceDiff]
) -> Overview:
    span = span_of(node.level)
    count = min(texels, span)
    step = span // count
    colors = np.ascontiguousarray(textures.colors[:, TOP])
    patch = Patch(node.face, node.i * span, node.j * span, step, count)
    height, top, glow, deck, color = terrain.far_view(patch, colors)
    surface, built = np.maximum(height, SEA_LEVEL * terrain.has_sea), np.zeros_like(glow)
    overview = Overview(surface, top, color, surface - height, glow, built, deck)
    lamps = np.zeros_like(glow)
    for diff in diffs:
        i, j = diff.i % span // step, diff.j % span // step
        np.maximum.at(lamps, (i, j), diff.values[3].astype(np.uint8))
        if node.level > _COARSEST_WITH_BUILDINGS:
            continue
        # The last write to a texel stands, so the column that differs most goes last.
        order = np.argsort(np.abs(diff.values[[0, -1]].max(axis=0) - surface[i, j]), kind="stable")
        i, j, values = i[order], j[order], diff.values[:, order]
        surface[i, j], top[i, j], overview.depth[i, j], glow[i, j] = values[:4]
        built[i, j], overview.deck[:, i, j] = 1, values[4:]
        color[i, j] = colors[top[i, j]]
    np.maximum(glow, lamps, out=glow)
    # Nothing that the recipe makes is green but what grows. A player's wool may be.
    grows = (built == 0) | terrain.blocks.dries[top]
    return overview._replace(color=dried(color, terrain.dryness.over(patch) * grows))


class SurfaceDiffs:
    """Keeps track of how edits have changed the view from above."""

    def __init__(self, chunks: ChunkReader) -> None:
        self._chunks, self._coarsest = chunks, _COARSEST_WITH_BUILDINGS
        if not chunks.terrain.recipe.air:
            # With no air to dim it, a lamp shows from any distance.
            self._coarsest = max(self._coarsest, (chunks.lattice.size // CHUNK).bit_length() - 1)
        self._within: defaultdict[Node, dict[ChunkKey, SurfaceDiff]] = defaultdict(dict)
        self.unread = set(chunks.edited())
        """The chunks that have been edited since they were last looked at."""
        self.distant: set[ChunkKey] = set()
        """Those for which a server has sent a new view from above."""

    def within(self, node: Node) -> Iterator[SurfaceDiff]:
        """Any thread may go through these. The saved ones are read as it does."""
        fresh = dict(self._within.get(node, {}))
        if node.level <= self._coarsest:
            first = ChunkKey(node.face, node.i << node.level, node.j << node.level)
            yield from self._chunks.saved_diffs(first, 1 << node.level, fresh)
        yield from (diff for _, diff in sorted(fresh.items()))

    def take_distant(self) -> set[Node]:
        """Return the tiles that now need to be made again."""
        tiles = {(node, key) for key in self.distant for node in _tiles_over(key, self._coarsest)}
        for node, key in tiles:
            self._within.get(node, {}).pop(key, None)
        self.distant = set()
        return {node for node, _ in tiles}

    def read_one(self) -> list[Node]:
        """Look at an edited chunk. Return the tiles that now need to be made again."""
        key, chunks = self.unread.pop(), self._chunks
        diff, nodes = (
            surface_diff(chunks.terrain, key, chunks.snapshot(key).states),
            list(_tiles_over(key, self._coarsest)),
        )
        had_diff = key in self._within.get(nodes[0], {}) or chunks.is_saved(key)
        if not len(diff.i) and not had_diff:
            return []
        for node in nodes:
            self._within[node][key] = diff
        return nodes


def _tiles_over(key: ChunkKey, coarsest: int) -> Iterator[Node]:
    for level in range(1, coarsest + 1):
        yield Node(level, key.face, key.i >> level, key.j >> level)
