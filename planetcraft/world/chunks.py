"""The blocks of one world: made on demand, edited in place, and unloaded without losing edits."""

import zlib
from collections import OrderedDict
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from planetcraft.content.arrays import Bytes
from planetcraft.content.blocks import AIR, MAX_LIGHT, Blocks, BlockTable
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.columns import (
    PER_CHUNK,
    Directory,
    column_in_slot,
    empty_columns,
    link_chunk,
    packed_key,
)
from planetcraft.world.light import (
    BLOCK,
    SKY,
    join_light,
    level_of,
    light_alone,
    new_queues,
    relight,
)
from planetcraft.world.padding import pad_chunk
from planetcraft.world.surface_diff import SurfaceDiff

CHUNK_SHAPE = CHUNK, CHUNK, LAYERS
_FIRST_CAPACITY = 1024
# How many chunks may stay loaded, the least recently used going first: this many in all, or the
# pinned ones and a few besides.
SPARE_CHUNKS, _BESIDES_PINNED = 160, 48


class LoadedChunk(NamedTuple):
    """A chunk made ready away from the main thread."""

    key: ChunkKey
    edits: int  # how often it had been edited; the result is stale if that has changed
    blocks: Bytes
    light: Bytes


class Unsaved(NamedTuple):
    """A copy of an edited chunk."""

    edits: int
    data: Bytes | bytes  # compressed if it is bytes

    def blocks(self) -> Bytes:
        if not isinstance(self.data, bytes):
            return self.data
        return np.frombuffer(bytearray(zlib.decompress(self.data)), np.uint8).reshape(CHUNK_SHAPE)


class Archive(Protocol):
    """Where saved chunks come from. Any thread may use it."""

    def __contains__(self, key: ChunkKey) -> bool: ...

    def blocks(self, key: ChunkKey) -> Bytes: ...

    def marks(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]: ...


class Changes(NamedTuple):
    edited: set[ChunkKey]
    restyled: set[ChunkKey]  # all that look different, which must show at once
    unhurried: set[ChunkKey]  # the same, where a frame or two of delay would not be noticed


class Chunks:
    """Used from one thread, apart from the functions that `loader` returns."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.lattice, self.kinds = terrain, terrain.lattice, terrain.blocks
        self.columns = empty_columns(_FIRST_CAPACITY)
        self.directory = Directory(np.empty(0, np.int64), np.empty(0, np.int64))
        self.ceiling = terrain.ceiling
        """There is only air from this layer up, so nothing need be loaded to know it."""
        self.edits: dict[ChunkKey, int] = {}
        """How often each chunk has been edited since the world was opened."""
        self.archive: Archive | None = None
        self._unsaved: set[ChunkKey] = set()
        self._slots: OrderedDict[ChunkKey, int] = OrderedDict()
        self._keys: dict[int, ChunkKey] = {}
        self._free = list(reversed(range(_FIRST_CAPACITY)))
        self._queues = new_queues(_FIRST_CAPACITY)
        self._shelved: dict[ChunkKey, Unsaved] = {}
        self._pins: dict[str, set[ChunkKey]] = {}
        self._pinned: set[ChunkKey] = set()
        self._limit = SPARE_CHUNKS
        self._surrounded: set[ChunkKey] = set()
        self._changes, self._hurried = Changes(set(), set(), set()), True
        self._bedrock = self.kinds.id_of("bedrock")

    def __contains__(self, key: ChunkKey) -> bool:
        return key in self._slots

    def __len__(self) -> int:
        return len(self._slots)

    def block(self, cell: Cell) -> int:
        if not 0 <= cell.layer < self.ceiling:
            return self._bedrock if cell.layer < 0 else AIR
        column = self._column(cell)
        return int(self.columns.blocks[column, cell.layer])

    def light(self, cell: Cell) -> tuple[int, int]:
        """Return (sky, block)."""
        if not 0 <= cell.layer < min(self.ceiling + MAX_LIGHT, LAYERS):
            return (0 if cell.layer < 0 else MAX_LIGHT), 0
        self.require_around(chunk_of(cell))
        column = self._column(cell)
        light = int(self.columns.light[column, cell.layer])
        return level_of(light, SKY), level_of(light, BLOCK)

    def set_block(self, cell: Cell, block: int, hurried: bool = True) -> None:
        old = self.block(cell)
        if old == block:
            return
        key = chunk_of(cell)
        self.require_around(key)
        column = self._column(cell)
        self.columns.blocks[column, cell.layer] = block
        self._note_edit(key)
        if hurried != self._hurried:
            self._collect_touched()
            self._hurried = hurried
        self.ceiling = max(self.ceiling, cell.layer + 1)
        table = self.kinds.table
        traits = table.opaque, table.shades, table.light
        alters_light = any(trait[old] != trait[block] for trait in traits)
        relight(table, self.columns, self._queues, column, cell.layer, alters_light)

    def put(self, chunks: Mapping[ChunkKey, Bytes]) -> None:
        """Replace whole chunks. They and those around them are lit from scratch."""
        for key, blocks in chunks.items():
            rows = _rows(self._slot(key))
            self.columns.blocks[rows] = blocks.reshape(PER_CHUNK, LAYERS)
            self._make_headroom(blocks)
            self._note_edit(key)
        around = {other for key in chunks for other in chunks_around(self.lattice, key)}
        slots, table = [self._slots[key] for key in around if key in self], self.kinds.table
        for rows in map(_rows, slots):
            self.columns.light[rows] = light_alone(table, self.columns.blocks[rows])
        for slot in slots:
            self._join_light(slot)
        self._changes.restyled.update(around)

    def surface(self, face: int, i: int, j: int) -> Cell:
        """The highest block of a column that a body could stand on."""
        blocks = self.column_blocks(Cell(face, i, j, 0))
        return Cell(face, i, j, int(np.flatnonzero(self.kinds.table.solid[blocks])[-1]))

    def column_blocks(self, cell: Cell) -> Bytes:
        """A view, by layer, that is good until another chunk loads."""
        column = self._column(cell)
        return np.asarray(self.columns.blocks[column])

    def snapshot(self, key: ChunkKey) -> Bytes:
        """A copy of a chunk's blocks, as [i, j, layer]."""
        rows = _rows(self._slot(key))
        return self.columns.blocks[rows].reshape(CHUNK_SHAPE).copy()

    def padded(self, key: ChunkKey) -> tuple[Bytes, Bytes]:
        self.require_around(key)
        return pad_chunk(self.lattice, self.columns, self.directory, key)

    def take_changes(self) -> Changes:
        """What has changed since the last call."""
        self._collect_touched()
        changes, self._changes = self._changes, Changes(set(), set(), set())
        return changes

    def require_around(self, key: ChunkKey) -> None:
        """Load a chunk and those that touch it, now."""
        if key not in self._surrounded:
            for other in chunks_around(self.lattice, key):
                self._slot(other)
            self._surrounded.add(key)

    def loader(self, key: ChunkKey) -> Callable[[], LoadedChunk]:
        """Return a job for any thread, whose result goes to `insert`."""
        if key in self._shelved:
            source = self._shelved[key].blocks
        elif self.archive and key in self.archive:
            source = partial(self.archive.blocks, key)
        else:
            source = partial(self.terrain.generate, key)
        return partial(_load, self.kinds.table, key, self.edits.get(key, 0), source)

    def unsaved(self) -> dict[ChunkKey, Unsaved]:
        return {
            key: Unsaved(self.edits[key], self.snapshot(key)) if key in self else self._shelved[key]
            for key in self._unsaved
        }

    def mark_saved(self, saved: Mapping[ChunkKey, Unsaved]) -> None:
        """The archive now has these. One that has been edited since still waits."""
        for key, copy in saved.items():
            if copy.edits == self.edits[key]:
                self._unsaved.discard(key)
                self._shelved.pop(key, None)

    def insert(self, chunk: LoadedChunk) -> None:
        key = chunk.key
        if key in self._slots or chunk.edits != self.edits.get(key, 0):
            return
        self._trim()
        if not self._free:
            self._grow()
        slot = self._slots[key] = self._free.pop()
        self._keys[slot] = key
        rows = _rows(slot)
        self.columns.blocks[rows] = chunk.blocks.reshape(PER_CHUNK, LAYERS)
        self.columns.light[rows] = chunk.light
        # A world that is only being read may meet what its writer has built since.
        if self.archive and key in self.archive:
            self._make_headroom(chunk.blocks)
        keys, slots = self.directory
        at = np.searchsorted(keys, packed_key(*key))
        self.directory = Directory(
            np.concatenate([keys[:at], [packed_key(*key)], keys[at:]]),
            np.concatenate([slots[:at], [slot], slots[at:]]),
        )
        link_chunk(self.lattice, self.directory, self.columns.links, key, True)
        # No mesh that exists can show this light: it would have needed this chunk to be built.
        self._join_light(slot)

    def retile(self, kinds: Blocks) -> None:
        """`kinds` differs from the present ones in its tiles alone."""
        self.kinds = self.terrain.blocks = kinds

    def pin(self, purpose: str, keys: set[ChunkKey]) -> None:
        """Keep these chunks loaded once they are, in place of the purpose's last ones."""
        self._pins[purpose] = keys
        self._pinned = set().union(*self._pins.values())
        self._limit = max(len(self._pinned) + _BESIDES_PINNED, SPARE_CHUNKS)

    def unload(self, key: ChunkKey) -> None:
        self._collect_touched()
        if key in self._unsaved:
            packed = zlib.compress(self.snapshot(key).tobytes(), 1)
            self._shelved[key] = Unsaved(self.edits[key], packed)
        link_chunk(self.lattice, self.directory, self.columns.links, key, False)
        slot = self._slots.pop(key)
        del self._keys[slot]
        self._free.append(slot)
        kept = self.directory.slots != slot
        self.directory = Directory(self.directory.keys[kept], self.directory.slots[kept])
        self._surrounded.difference_update(chunks_around(self.lattice, key))

    def _join_light(self, slot: int) -> None:
        """It marks no mesh as changed."""
        unseen = self._queues._replace(touched=self._queues.touched.copy())
        join_light(self.kinds.table, self.columns, unseen, slot)

    def _make_headroom(self, blocks: Bytes) -> None:
        filled = np.flatnonzero(blocks.reshape(PER_CHUNK, LAYERS).any(axis=0))
        self.ceiling = max(self.ceiling, int(filled.max(initial=0)) + 1)

    def _note_edit(self, key: ChunkKey) -> None:
        self.edits[key] = self.edits.get(key, 0) + 1
        self._changes.edited.add(key)
        self._unsaved.add(key)

    def _slot(self, key: ChunkKey) -> int:
        if key not in self._slots:
            self.insert(self.loader(key)())
        self._slots.move_to_end(key)
        return self._slots[key]

    def _column(self, cell: Cell) -> int:
        return column_in_slot(self._slot(chunk_of(cell)), cell.i, cell.j)

    def _trim(self) -> None:
        while len(self._slots) >= self._limit:
            oldest = next(iter(self._slots))
            if oldest in self._pinned:
                self._slots.move_to_end(oldest)
            else:
                self.unload(oldest)

    def _grow(self) -> None:
        self._collect_touched()
        used = len(self._slots)
        larger = empty_columns(2 * used)
        rows = slice(used * PER_CHUNK)
        larger.blocks[rows], larger.light[rows], larger.links[rows] = self.columns
        self.columns, self._queues = larger, new_queues(2 * used)
        self._free = list(reversed(range(used, 2 * used)))

    def _collect_touched(self) -> None:
        touched = self._queues.touched
        found = self._changes.restyled if self._hurried else self._changes.unhurried
        found.update(self._keys[slot] for slot in np.flatnonzero(touched).tolist())
        touched[:] = False


def _rows(slot: int) -> slice:
    return slice(slot * PER_CHUNK, (slot + 1) * PER_CHUNK)


def _load(table: BlockTable, key: ChunkKey, edits: int, source: Callable[[], Bytes]) -> LoadedChunk:
    blocks = source()
    return LoadedChunk(key, edits, blocks, light_alone(table, blocks))
