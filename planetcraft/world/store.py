"""The chunks that are in memory: which slot of the pool each has, and which should go next."""

from collections import Counter, OrderedDict
from collections.abc import Iterable

import numpy as np

from planetcraft.content.arrays import Light, States
from planetcraft.planet.lattice import LAYERS, Lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.columns import PER_CHUNK, Directory, empty_columns, link_chunk, packed_key
from planetcraft.world.volume import CHUNK_SHAPE, BlockData, Offset, Volume

_FIRST_CAPACITY = 1024
# How many chunks may stay loaded: this many in all, or the pinned ones and a few besides.
SPARE_CHUNKS, _BESIDES_PINNED = 160, 48


class ChunkStore:
    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self.directory = Directory(np.empty(0, np.int64), np.empty(0, np.int64))
        self.slots: dict[ChunkKey, int] = {}
        self.keys: dict[int, ChunkKey] = {}
        self.data: dict[ChunkKey, dict[Offset, BlockData]] = {}
        self.renew_pool()
        self.pinned = Counter[ChunkKey]()
        self._unpinned: OrderedDict[ChunkKey, None] = OrderedDict()  # least recently used first

    @property
    def capacity(self) -> int:
        return len(self.slots) + len(self._free)

    def renew_pool(self) -> None:
        """A slot keeps its memory once it has been used, so an empty pool is worth replacing."""
        assert not self.slots
        self.columns = empty_columns(_FIRST_CAPACITY)
        self._free = list(reversed(range(_FIRST_CAPACITY)))

    def states(self, key: ChunkKey) -> States:
        """A view, as [i, j, layer]."""
        return self.columns.blocks[self._rows(key)].reshape(CHUNK_SHAPE)

    def light(self, key: ChunkKey) -> Light:
        """A view, as [column, layer]."""
        return self.columns.light[self._rows(key)]

    def add(self, key: ChunkKey, contents: Volume, light: Light) -> None:
        if not self._free:
            self._grow()
        slot = self.slots[key] = self._free.pop()
        self.keys[slot], self.light(key)[:] = key, light
        self.overwrite(key, contents)
        if key not in self.pinned:
            self._unpinned[key] = None
        keys, slots = self.directory
        at = np.searchsorted(keys, packed_key(*key))
        self.directory = Directory(
            np.concatenate([keys[:at], [packed_key(*key)], keys[at:]]),
            np.concatenate([slots[:at], [slot], slots[at:]]),
        )
        link_chunk(self._lattice, self.directory, self.columns.links, key, True)

    def overwrite(self, key: ChunkKey, contents: Volume) -> None:
        self.columns.blocks[self._rows(key)] = contents.states.reshape(PER_CHUNK, LAYERS)
        self.data[key] = dict(contents.data)

    def remove(self, key: ChunkKey) -> None:
        link_chunk(self._lattice, self.directory, self.columns.links, key, False)
        slot = self.slots.pop(key)
        del self.keys[slot], self.data[key]
        self._unpinned.pop(key, None)
        self._free.append(slot)
        kept = self.directory.slots != slot
        self.directory = Directory(self.directory.keys[kept], self.directory.slots[kept])

    def touch(self, key: ChunkKey) -> None:
        if key in self._unpinned:
            self._unpinned.move_to_end(key)

    def pin(self, keys: Iterable[ChunkKey]) -> None:
        """Keep these once they are loaded, until each has been unpinned as often."""
        for key in keys:
            self.pinned[key] += 1
            self._unpinned.pop(key, None)

    def unpin(self, keys: Iterable[ChunkKey]) -> None:
        for key in keys:
            self.pinned[key] -= 1
            if not self.pinned[key]:
                del self.pinned[key]
                if key in self.slots:
                    self._unpinned[key] = None

    def next_to_evict(self) -> ChunkKey | None:
        """None while there is room for another."""
        is_full = len(self.slots) >= max(len(self.pinned) + _BESIDES_PINNED, SPARE_CHUNKS)
        return next(iter(self._unpinned)) if is_full else None

    def _rows(self, key: ChunkKey) -> slice:
        first = self.slots[key] * PER_CHUNK
        return slice(first, first + PER_CHUNK)

    def _grow(self) -> None:
        used = len(self.slots)
        larger, rows = empty_columns(2 * used), slice(used * PER_CHUNK)
        larger.blocks[rows], larger.light[rows], larger.links[rows] = self.columns
        self.columns, self._free = larger, list(reversed(range(used, 2 * used)))
