"""What each player has done to blocks, for `who` and `rollback`. The oldest pages are dropped."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.game.body import Body
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.world.volume import CHUNK_SHAPE, BlockData, Replaced, Volume

MOST_BYTES = 32 * 2**20
_PAGE_BYTES, _ENTRY_BYTES = 2**15, 32
_CELLS = CHUNK * CHUNK * LAYERS


class Entry(Struct, array_like=True):
    """One edit's share of one chunk. Saves hold its fields in this order."""

    tick: int
    author: int
    body: str
    key: ChunkKey
    cells: bytes
    """Zlib of three rows of uint16: steps from one cell's index to the next, old, and new."""
    data: list[tuple[int, BlockData]]
    """What the old blocks held, by index."""


class Page(Struct, array_like=True):
    palette: list[str]
    entries: list[Entry]


class Change(NamedTuple):
    """An entry, unpacked. A state that the content lacks is `KEEP`."""

    cells: States  # indices into a chunk
    old: States
    new: States


def index_of(cell: Cell) -> int:
    return (cell.i % CHUNK * CHUNK + cell.j % CHUNK) * LAYERS + cell.layer


class EditLog:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self.is_on = blocks, False
        self.sealed: dict[int, bytes] = {}
        """Pages by their number, from the oldest."""
        self._open, self._size = Page([], []), 0
        self._places: dict[int, int] = {}  # of states, in the open page's palette

    def records(self) -> dict[int, bytes]:
        last = {self._number: msgspec.msgpack.encode(self._open)} if self._open.entries else {}
        return self.sealed | last

    def pages(self) -> Iterator[Page]:
        """From the newest. One that makes no sense is passed over: no block depends on it."""
        for data in reversed(self.records().values()):
            with suppress(msgspec.MsgspecError, UnicodeError):
                yield msgspec.msgpack.decode(data, type=Page)

    def unpacked(self, page: Page, entry: Entry) -> Change:
        blocks = self._blocks
        states = np.array([blocks.id_of(it) if it in blocks else KEEP for it in page.palette], "u2")
        with suppress(zlib.error, ValueError, IndexError):
            data = zlib.decompressobj().decompress(entry.cells, 6 * _CELLS)
            steps, old, new = np.frombuffer(data, "<u2").reshape(3, -1)
            return Change(np.cumsum(steps, dtype=np.uint16), states[old], states[new])
        return Change(*np.empty((3, 0), np.uint16))

    def add_cells(self, tick: int, author: int, body: Body, before: Iterable[Replaced]) -> None:
        by_chunk = defaultdict(list)
        for old in sorted(before):
            by_chunk[chunk_of(old.cell)].append(old)
        for key, its in by_chunk.items():
            rows = [(index_of(it.cell), it.state, body.chunks.block(it.cell)) for it in its]
            data = [(index_of(it.cell), it.data) for it in its if it.data]
            self._add(Entry(tick, author, body.name, key, b"", data), np.array(rows, "u2").T)

    def add_chunk(
        self, tick: int, author: int, body: str, key: ChunkKey, before: Volume, after: Volume
    ) -> None:
        differs, data = before.states != after.states, []
        for at, held in before.data.items():
            differs[at] |= after.data.get(at) != held
            if differs[at]:
                data.append((int(np.ravel_multi_index(at, CHUNK_SHAPE)), held))
        rows = np.flatnonzero(differs), before.states[differs], after.states[differs]
        self._add(Entry(tick, author, body, key, b"", data), np.array(rows, "u2"))

    @property
    def _number(self) -> int:
        return next(reversed(self.sealed), 0) + 1

    def _add(self, entry: Entry, rows: States) -> None:
        used, inverse = np.unique(rows[1:], return_inverse=True)
        for state in (it for it in used.tolist() if it not in self._places):
            self._places[state] = len(self._open.palette)
            self._open.palette.append(self._blocks.state_names[state])
        places = np.array([self._places[it] for it in used.tolist()], "u2")
        steps = np.diff(rows[:1], prepend=np.uint16(0))
        stored = np.concatenate([steps, places[inverse].reshape(2, -1)])
        entry.cells = zlib.compress(stored.astype("<u2").tobytes(), 1)
        self._open.entries.append(entry)
        self._size += _ENTRY_BYTES + len(entry.cells) + sum(len(it) for _, it in entry.data)
        if self._size > _PAGE_BYTES:
            self.sealed = self.records()
            self._open, self._size, self._places = Page([], []), 0, {}
            while sum(map(len, self.sealed.values())) > MOST_BYTES:
                del self.sealed[next(iter(self.sealed))]
