"""Keeps the light of a store's chunks up to date. `light_flood.py` has the kernels."""

from collections.abc import Collection

import numpy as np

from planetcraft.content.blocks.tables import BlockTable
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.light_flood import LightQueues, join_light, light_alone, new_queues, relight
from planetcraft.world.store import ChunkStore


class LightEngine:
    def __init__(self, table: BlockTable, store: ChunkStore) -> None:
        self._table, self._store, self._queues = table, store, new_queues(store.capacity)

    def join(self, key: ChunkKey) -> None:
        """Let light cross the borders of a chunk that was lit alone."""
        join_light(self._table, self._store.columns, self._cleared(), self._store.slots[key])

    def relight_cell(self, column: int, layer: int, old: int, new: int) -> list[ChunkKey]:
        """Return the chunks in which the new block or its light shows."""
        table, queues = self._table, self._cleared()
        alters_light = any(
            it[old] != it[new] for it in (table.opaque, table.seals, table.shades, table.light)
        )
        relight(table, self._store.columns, queues, column, layer, alters_light)
        return [self._store.keys[slot] for slot in queues.touched.nonzero()[0].tolist()]

    def relight_chunks(self, keys: Collection[ChunkKey]) -> None:
        """From scratch."""
        for key in keys:
            self._store.light(key)[:] = light_alone(self._table, self._store.states(key))
        for key in keys:
            self.join(key)

    def _cleared(self) -> LightQueues:
        if len(self._queues.touched) != self._store.capacity:
            self._queues = self._queues._replace(touched=np.zeros(self._store.capacity, np.bool_))
        self._queues.touched.fill(False)
        return self._queues
