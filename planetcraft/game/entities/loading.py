"""Keeps the chunks round one body's entities loaded."""

import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.chunks import Chunks
from planetcraft.world.columns import packed_key

# For so many ticks after it crosses a border, none can get near the end of its old surroundings.
_GRACE = 30


class EntityLoader:
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._last: tuple[Longs, Longs] = np.empty(0, np.int64), np.empty(0, np.int64)
        self._occupied: dict[int, ChunkKey] = {}  # by the packed key
        # With the tick at which each is to be loaded, or let go.
        self._entered: dict[ChunkKey, int] = {}
        self._left: dict[ChunkKey, int] = {}

    def follow(self, tick: int, ids: Longs, anchors: Longs) -> None:
        """A newcomer's are loaded now. For one that has walked on, workers are given a moment."""
        if not (len(ids) or self._occupied or self._left or self._entered):
            return
        numbers, chunks = np.asarray(packed_key(*anchors.T)), self._chunks
        is_changed = not all(map(np.array_equal, (ids, numbers), self._last))
        if is_changed:
            self._note(tick, numbers, anchors)
        for key in [key for key, due in self._left.items() if due <= tick]:
            del self._left[key]
            is_changed = True
        if is_changed:
            chunks.keep_around("entities", {*self._occupied.values(), *self._left})
            if not np.array_equal(ids, self._last[0]):
                for number in numbers[~np.isin(ids, self._last[0])].tolist():
                    chunks.require_around(self._occupied[number])
            self._last = ids, numbers
        for key in [key for key, due in self._entered.items() if due <= tick]:
            del self._entered[key]
            chunks.require_around(key)

    def _note(self, tick: int, numbers: Longs, anchors: Longs) -> None:
        before, (unique, rows) = self._occupied, np.unique(numbers, return_index=True)
        now = self._occupied = {
            number: before.get(number) or ChunkKey(*anchors[row].tolist())
            for number, row in zip(unique.tolist(), rows.tolist(), strict=True)
        }
        for number in now.keys() - before.keys():
            self._entered.setdefault(now[number], tick + _GRACE)
            self._chunks.prefetch_around(now[number])
        for number in before.keys() - now.keys():
            self._left[before[number]] = tick + _GRACE
