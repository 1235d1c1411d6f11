"""The far tiles that are on the GPU."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Ints, Longs
from planetcraft.meshing.far import FarTile, Node
from planetcraft.planet.lattice import Lattice
from planetcraft.render.gl.arena import OPAQUE_POOLS, Allocation, QuadArena
from planetcraft.render.gl.tables import PictureAtlas, PlacementTable
from planetcraft.render.placement import tile_placement
from planetcraft.render.slots import FIRST_CAPACITY, Slots, doubled


class TileRows(NamedTuple):
    """By slot."""

    quarters: Longs  # a bit for each that is shown
    bounds: Floats  # as a `FarTile` has them
    starts: Ints
    addresses: Longs  # [slot, (pool, first quad)]
    shown_since: Longs  # a revision


def empty_rows(slots: int) -> TileRows:
    return TileRows(
        np.zeros(slots, np.int64),
        np.zeros((slots, 4, 6)),
        np.zeros((slots, 5), np.int32),
        np.zeros((slots, 2), np.int64),
        np.zeros(slots, np.int64),
    )


@dataclass(eq=False)
class ResidentTile:
    node: Node
    allocations: tuple[Allocation, ...]


class TileMeshes:
    def __init__(self, arena: QuadArena, lattice: Lattice) -> None:
        self._arena, self._lattice, gl = arena, lattice, arena.indices.ctx
        self.slots, self.resident = Slots[Node](), dict[int, ResidentTile]()
        self.rows = empty_rows(FIRST_CAPACITY)
        self.placements, self.pictures = PlacementTable(gl, points=1), PictureAtlas(gl)

    def put(self, tile: FarTile, revision: int) -> None:
        slot = self.slots[tile.node] if tile.node in self.slots else self.slots.admit(tile.node)
        if slot == len(self.rows.quarters):
            self.rows = doubled(self.rows)
        rows, allocation = self.rows, self._arena.allocate(OPAQUE_POOLS, tile.quads, slot)
        if slot in self.resident:
            self._arena.free(*self.resident[slot].allocations)
        self.resident[slot] = ResidentTile(tile.node, (allocation,))
        rows.bounds[slot], rows.starts[slot] = tile.bounds, tile.starts
        rows.addresses[slot], rows.shown_since[slot] = allocation[:2], revision
        self.placements.put(slot, tile_placement(self._lattice, tile.node, len(tile.picture)))
        self.pictures.put(slot, tile.picture)

    def drop(self, node: Node) -> None:
        slot = self.slots.release(node)
        self._arena.free(*self.resident.pop(slot).allocations)
        self.rows.quarters[slot] = 0

    def show(self, slots: Longs, quarters: Longs, revision: int) -> None:
        self.rows.shown_since[slots[quarters & ~self.rows.quarters[slots] != 0]] = revision
        self.rows.quarters[:] = 0
        self.rows.quarters[slots] = quarters
