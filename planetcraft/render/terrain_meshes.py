"""The meshes of one world on the GPU, and which of them make up the picture."""

from collections.abc import Iterable, Sequence

import moderngl
import numpy as np

from planetcraft.content.arrays import Floats, Ints
from planetcraft.content.sides import WALLS
from planetcraft.meshing.chunk import ChunkMesh
from planetcraft.meshing.far import FarTile, Node
from planetcraft.meshing.layout import GROUPS, SECTIONS, TRANSLUCENT_GROUP
from planetcraft.planet.lattice import CHUNK, Lattice, altitude_from_layer, up_at
from planetcraft.planet.seams import ChunkKey, beside, wall_back
from planetcraft.render.gl.meshes import QUAD_INDICES, Mesh, MeshDrawer, ResidentTile
from planetcraft.render.gl.sorted_quads import SortedQuads
from planetcraft.render.placement import chunk_corners, fixed_placement
from planetcraft.render.visibility.portals import NO_SLOT, ChunkGraph, empty_graph

_FIRST_CAPACITY = 512


class TerrainMeshes:
    """Chunks have slots, which index the arrays that culling reads."""

    def __init__(self, gl: moderngl.Context, lattice: Lattice) -> None:
        self.lattice = lattice
        self.slots: dict[ChunkKey, int] = {}
        self.keys: dict[int, ChunkKey] = {}
        self.chunks: dict[int, Mesh] = {}
        self.sorted: dict[int, SortedQuads] = {}
        """For the chunks that have stained glass."""
        self.near = empty_graph(_FIRST_CAPACITY)
        self.placements = np.zeros((_FIRST_CAPACITY, 4, 4))
        self.sunlit_boxes = np.zeros((_FIRST_CAPACITY, 8, 3))
        """[slot, corner, axis]: the part of a chunk that can cast a shadow."""
        self.reshaped: list[Floats] = []
        """The boxes, before and after, of chunks remeshed since the last frame."""
        self.tiles: dict[Node, ResidentTile] = {}
        self.shown_tiles: list[ResidentTile] = []
        self.shown_quarters = np.zeros(0, np.int64)
        self.shown_bounds, self.shown_placements = np.zeros((0, 4, 6)), np.zeros((0, 4, 4))
        self.shown_starts = np.zeros((0, 5), np.int32)
        self._free = list(reversed(range(_FIRST_CAPACITY)))
        self.indices = gl.buffer(reserve=4)
        self._drawers: dict[tuple[moderngl.Program, moderngl.Buffer], MeshDrawer] = {}

    def drawer(self, program: moderngl.Program, indices: moderngl.Buffer) -> MeshDrawer:
        if (program, indices) not in self._drawers:
            self._drawers[program, indices] = MeshDrawer(program, indices)
        return self._drawers[program, indices]

    def put_chunk(self, mesh: ChunkMesh) -> None:
        replaces = mesh.key in self.slots
        slot = self.slots[mesh.key] if replaces else self._admit(mesh.key)
        self._index(len(mesh.quads))
        self.chunks[slot] = Mesh(self.indices.ctx, mesh.quads)
        self.sorted.pop(slot, None)
        if mesh.tints and mesh.starts[TRANSLUCENT_GROUP * SECTIONS] < len(mesh.quads):
            self.sorted[slot] = SortedQuads(self.indices.ctx, self.lattice, mesh)
        near = self.near
        near.starts[slot], near.openings[slot], near.sunlit[slot] = mesh[2:5]
        box = self._sunlit_box(near.corners[slot], mesh.starts, mesh.sunlit)
        if replaces:
            self.reshaped.append(np.concatenate([self.sunlit_boxes[slot], box]))
        self.sunlit_boxes[slot] = box

    def put_tile(self, tile: FarTile) -> None:
        self._index(len(tile.quads))
        self.tiles[tile.node] = ResidentTile(self.indices.ctx, self.lattice, tile)

    def drop(self, node: Node) -> None:
        if node.level > 0:
            del self.tiles[node]
            return
        slot, near = self.slots.pop(ChunkKey(*node[1:])), self.near
        del self.chunks[slot], self.keys[slot]
        self.sorted.pop(slot, None)
        near.shown[slot] = False
        near.beyond[near.beyond == slot] = NO_SLOT
        self._free.append(slot)

    def show(
        self, chunks: Iterable[ChunkKey], tiles: Sequence[Node], quarters: Sequence[int]
    ) -> None:
        """`quarters` has a bit for each quarter of a tile that is to be drawn."""
        self.near.shown[:] = False
        self.near.shown[[self.slots[key] for key in chunks]] = True
        shown = self.shown_tiles = [self.tiles[node] for node in tiles]
        self.shown_quarters = np.array(quarters, np.int64)
        self.shown_bounds = np.array([tile.bounds for tile in shown]).reshape(-1, 4, 6)
        self.shown_placements = np.array([tile.placement for tile in shown]).reshape(-1, 4, 4)
        self.shown_starts = np.array([it.starts for it in shown], "i4").reshape(-1, 5)

    def _admit(self, key: ChunkKey) -> int:
        if not self._free:
            self._grow()
        slot = self.slots[key] = self._free.pop()
        self.keys[slot] = key
        near, size = self.near, self.lattice.size // CHUNK
        near.corners[slot] = chunk_corners(self.lattice, key)
        self.placements[slot] = fixed_placement(self.lattice, key)
        for wall in range(WALLS):
            other = self.slots.get(ChunkKey(*beside(size, *key, wall)), NO_SLOT)
            back = wall_back(size, *key, wall)
            near.beyond[slot, wall], near.back[slot, wall] = other, back
            if other != NO_SLOT:
                near.beyond[other, back] = slot
        return slot

    def _grow(self) -> None:
        used = len(self.slots)
        self.near = ChunkGraph._make(np.concatenate([old, np.zeros_like(old)]) for old in self.near)
        self.placements = np.concatenate([self.placements] * 2)
        self.sunlit_boxes = np.concatenate([self.sunlit_boxes] * 2)
        self._free = list(reversed(range(used, 2 * used)))

    def _index(self, quads: int) -> None:
        """Make the one index buffer, which all meshes share, long enough."""
        if self.indices.size < quads * len(QUAD_INDICES) * 4:
            firsts = np.arange(0, 8 * quads, 4, dtype=np.uint32)
            indices = firsts[:, None] + np.array(QUAD_INDICES, np.uint32)
            self.indices.orphan(indices.nbytes)
            self.indices.write(indices)

    def _sunlit_box(self, corners: Floats, starts: Ints, sunlit: int) -> Floats:
        filled = np.flatnonzero(np.diff(starts).reshape(GROUPS, SECTIONS).any(axis=0))
        sections = (sunlit & -sunlit).bit_length() - 1, int(filled[-1]) + 1
        ups = np.array([up_at(self.lattice, corner) for corner in corners.tolist()])
        altitudes = (altitude_from_layer(self.lattice, section * CHUNK) for section in sections)
        return np.concatenate([corners + ups * altitude for altitude in altitudes])
