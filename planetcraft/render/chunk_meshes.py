"""The chunks that are on the GPU."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, Longs
from planetcraft.content.sides import WALLS
from planetcraft.meshing.chunk import ChunkMesh
from planetcraft.meshing.layout import GROUPS, SECTIONS, TRANSLUCENT_GROUP
from planetcraft.planet.lattice import CHUNK, Lattice, altitude_from_layer, up_at
from planetcraft.planet.seams import ChunkKey, beside, wall_back
from planetcraft.render.gl.arena import OPAQUE_POOLS, TRANSLUCENT_POOLS, Allocation, QuadArena
from planetcraft.render.gl.sorted_quads import SortedQuads
from planetcraft.render.gl.tables import PlacementTable
from planetcraft.render.placement import chunk_corners, chunk_placement
from planetcraft.render.slots import FIRST_CAPACITY, Slots, doubled
from planetcraft.render.visibility.portals import NO_SLOT, empty_graph


class ChunkRows(NamedTuple):
    """By slot: what it takes to list a chunk's quads."""

    starts: Ints  # [slot, group * SECTIONS + section]
    addresses: Longs  # [slot, kind of pool, (pool, what to add to a quad's number there)]
    shown_since: Longs  # a revision
    is_sorted: Bools
    sunlit_boxes: Floats  # [slot, corner, axis]: the part that can cast a shadow


def empty_rows(slots: int) -> ChunkRows:
    return ChunkRows(
        np.zeros((slots, GROUPS * SECTIONS + 1), np.int32),
        np.zeros((slots, 2, 2), np.int64),
        np.zeros(slots, np.int64),
        np.zeros(slots, np.bool_),
        np.zeros((slots, 8, 3)),
    )


@dataclass(eq=False)
class ResidentChunk:
    key: ChunkKey
    allocations: tuple[Allocation, ...]  # by kind of pool
    sorted: SortedQuads | None  # if it has stained glass


class ChunkMeshes:
    def __init__(self, arena: QuadArena, lattice: Lattice) -> None:
        self._arena, self._lattice = arena, lattice
        self.slots, self.resident = Slots[ChunkKey](), dict[int, ResidentChunk]()
        self.graph, self.rows = empty_graph(FIRST_CAPACITY), empty_rows(FIRST_CAPACITY)
        self.placements = PlacementTable(arena.indices.ctx, points=4)
        self.reshaped: list[Floats] = []
        """The sunlit boxes, before and after, of those remeshed since the last frame."""

    def put(self, mesh: ChunkMesh) -> bool:
        """Return whether it changes the lines of sight through a chunk that is shown."""
        replaces = mesh.key in self.slots
        slot = self.slots[mesh.key] if replaces else self._admit(mesh.key, mesh.dryness)
        graph, rows = self.graph, self.rows
        replaced, self.resident[slot] = self.resident.get(slot), self._upload(slot, mesh)
        box = self._sunlit_box(graph.corners[slot], mesh.starts, mesh.sunlit)
        if replaced:
            self._free(replaced)
            self.reshaped.append(np.concatenate([rows.sunlit_boxes[slot], box]))
        is_same = graph.sunlit[slot] == mesh.sunlit and np.array_equal(
            graph.openings[slot], mesh.openings
        )
        rows.starts[slot], rows.sunlit_boxes[slot] = mesh.starts, box
        graph.openings[slot], graph.sunlit[slot] = mesh.openings, mesh.sunlit
        return bool(graph.shown[slot] and not is_same)

    def drop(self, key: ChunkKey) -> None:
        slot, graph = self.slots.release(key), self.graph
        self._free(self.resident.pop(slot))
        graph.shown[slot] = False
        for other, back in zip(graph.beyond[slot].tolist(), graph.back[slot].tolist(), strict=True):
            if other != NO_SLOT:
                graph.beyond[other, back] = NO_SLOT

    def show(self, slots: Longs, revision: int) -> None:
        self.rows.shown_since[slots[~self.graph.shown[slots]]] = revision
        self.graph.shown[:] = False
        self.graph.shown[slots] = True

    def _admit(self, key: ChunkKey, dryness: Floats) -> int:
        if (slot := self.slots.admit(key)) == len(self.graph.shown):
            self.graph, self.rows = doubled(self.graph), doubled(self.rows)
        graph, size = self.graph, self._lattice.size // CHUNK
        graph.corners[slot] = chunk_corners(self._lattice, key)
        self.placements.put(slot, chunk_placement(self._lattice, key, dryness))
        for wall in range(WALLS):
            other = self.slots.get(ChunkKey(*beside(size, *key, wall)), NO_SLOT)
            back = wall_back(size, *key, wall)
            graph.beyond[slot, wall], graph.back[slot, wall] = other, back
            if other != NO_SLOT:
                graph.beyond[other, back] = slot
        return slot

    def _upload(self, slot: int, mesh: ChunkMesh) -> ResidentChunk:
        arena, split = self._arena, int(mesh.starts[TRANSLUCENT_GROUP * SECTIONS])
        opaque = arena.allocate(OPAQUE_POOLS, mesh.quads[:split], slot)
        clear = arena.allocate(TRANSLUCENT_POOLS, mesh.quads[split:], slot)
        self.rows.addresses[slot] = (opaque.pool, opaque.first), (clear.pool, clear.first - split)
        self.rows.is_sorted[slot] = sorts = mesh.tints and clear.quads > 0
        order = (
            SortedQuads(arena, clear, self._lattice, mesh.key, mesh.quads[split:])
            if sorts
            else None
        )
        return ResidentChunk(mesh.key, (opaque, clear), order)

    def _free(self, chunk: ResidentChunk) -> None:
        for allocation in chunk.allocations:
            self._arena.free(allocation)

    def _sunlit_box(self, corners: Floats, starts: Ints, sunlit: int) -> Floats:
        filled = (starts[1:] != starts[:-1]).nonzero()[0] % SECTIONS
        sections = (sunlit & -sunlit).bit_length() - 1, int(filled.max()) + 1
        ups = np.array([up_at(self._lattice, corner) for corner in corners.tolist()])
        altitudes = (altitude_from_layer(self._lattice, section * CHUNK) for section in sections)
        return np.concatenate([corners + ups * altitude for altitude in altitudes])
