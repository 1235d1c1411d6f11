"""The blocks of one body: joins a store, a source, a light engine and a change log.

`ChunkReader` documents the half that reads. Only the simulation's tick uses the half that writes.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Set
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import Light, States
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.tables import AIR, BlockTable
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.changes import CellReader, ChangeLog, ChangeReader
from planetcraft.world.columns import column_in_slot
from planetcraft.world.light_engine import LightEngine
from planetcraft.world.light_flood import BLOCK, SKY, level_of, light_alone
from planetcraft.world.padding import pad_chunk
from planetcraft.world.source import ChunkSource
from planetcraft.world.store import ChunkStore
from planetcraft.world.surface_diff import SurfaceDiff
from planetcraft.world.volume import BlockData, Offset, Replaced, Volume


class _Loaded(NamedTuple):
    contents: Volume
    light: Light


class Chunks:
    """Used from one thread."""

    def __init__(self, terrain: Terrain) -> None:
        self.terrain, self.lattice, self.blocks = terrain, terrain.lattice, terrain.blocks
        self.store, self.source = ChunkStore(terrain.lattice), ChunkSource(terrain)
        self.ceiling = terrain.ceiling
        self.executor: Executor | None = None
        """Without one, a chunk that is requested loads at once."""
        self._light, self._log = LightEngine(self.blocks.table, self.store), ChangeLog()
        self._jobs: dict[ChunkKey, Future[_Loaded]] = {}
        self._kept: dict[Hashable, Set[ChunkKey]] = {}
        self._surrounded: set[ChunkKey] = set()
        self._bedrock = self.blocks.id_of("bedrock")

    def __contains__(self, key: ChunkKey) -> bool:
        return key in self.store.slots

    def __len__(self) -> int:
        return len(self.store.slots)

    def block(self, cell: Cell) -> int:
        if not 0 <= cell.layer < self.ceiling:
            return self._bedrock if cell.layer < 0 else AIR
        # Before the array is named, since loading a chunk may put another in its place.
        column = self._column(cell)
        return self.store.columns.blocks.item(column, cell.layer)

    def block_data(self, cell: Cell) -> BlockData:
        self._require(key := chunk_of(cell))
        return self.store.data[key].get(_offset(cell), b"")

    def data_in(self, key: ChunkKey) -> Mapping[Offset, BlockData]:
        if key not in self and (key in self.source.versions or self.is_saved(key)):
            self._require(key)
        return self.store.data.get(key, {})

    def light(self, cell: Cell) -> tuple[int, int]:
        if not 0 <= cell.layer < min(self.ceiling + MAX_LIGHT, LAYERS):
            return (0 if cell.layer < 0 else MAX_LIGHT), 0
        self.require_around(chunk_of(cell))
        column = self._column(cell)
        light = int(self.store.columns.light[column, cell.layer])
        return level_of(light, SKY), level_of(light, BLOCK)

    def surface(self, face: int, i: int, j: int) -> Cell:
        states = self.column_states(Cell(face, i, j, 0))
        return Cell(face, i, j, int(np.flatnonzero(self.blocks.table.solid[states])[-1]))

    def column_states(self, cell: Cell) -> States:
        column = self._column(cell)
        return np.asarray(self.store.columns.blocks[column])

    def snapshot(self, key: ChunkKey) -> Volume:
        self._require(key)
        return Volume(self.store.states(key).copy(), dict(self.store.data[key]))

    def padded(self, key: ChunkKey) -> tuple[States, Light]:
        self.require_around(key)
        return pad_chunk(self.lattice, self.blocks, self.store.columns, self.store.directory, key)

    def subscribe(self) -> ChangeReader:
        return self._log.subscribe()

    def subscribe_to_cells(self) -> CellReader:
        self._log.cell_readers.add(reader := CellReader())
        return reader

    def edited(self) -> Iterable[ChunkKey]:
        return self.source.versions.keys()

    def is_saved(self, key: ChunkKey) -> bool:
        return self.source.is_saved(key)

    def saved_diffs(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]:
        if archive := self.source.archive:
            yield from archive.surface_diffs(first, side, skipped)

    def set_block(
        self, cell: Cell, state: int, data: BlockData = b"", by_player: bool = True
    ) -> None:
        old, key = self.block(cell), chunk_of(cell)
        if old == state and self.block_data(cell) == data:
            return
        self.require_around(key)
        self._log.record_cell(Replaced(cell, old, self.block_data(cell)))
        column = self._column(cell)
        self.store.columns.blocks[column, cell.layer] = state
        self.store.data[key].pop(_offset(cell), None)
        if data:
            self.store.data[key][_offset(cell)] = data
        self.ceiling = max(self.ceiling, cell.layer + 1)
        self.source.note_edit(key)
        self._log.record(
            (key,), self._light.relight_cell(column, cell.layer, old, state), by_player
        )

    def set_data(self, cell: Cell, data: BlockData) -> None:
        """For data that does not show, so nothing is lit or meshed again."""
        if (old := self.block_data(cell)) != data:
            self._log.record_cell(Replaced(cell, self.block(cell), old))
            self.store.data[key := chunk_of(cell)][_offset(cell)] = data
            self.source.note_edit(key)
            self._log.record((key,), (), by_player=True)

    def put(self, chunks: Mapping[ChunkKey, Volume], by_player: bool = True) -> None:
        """Replace whole chunks."""
        for key, contents in chunks.items():
            self._require(key)
            self.store.overwrite(key, contents)
            self._raise_ceiling(contents.states)
            self.source.note_edit(key)
        self._log.record(chunks, self._relight_around(chunks), by_player)
        for reader in self._log.cell_readers:
            reader.whole.update(chunks)

    def contents(self, key: ChunkKey) -> Volume:
        """A copy, without loading it."""
        return self.snapshot(key) if key in self else self.source.job(key)()

    def replace(self, key: ChunkKey, contents: Volume) -> None:
        """With a server's copy, without loading it."""
        if key in self:
            self.put({key: contents}, by_player=False)
            return
        self._jobs.pop(key, None)
        self.source.note_edit(key, contents.packed())
        self._raise_ceiling(contents.states)
        self._log.record((key,), self._relight_around([key]), by_player=False)

    def forget(self, key: ChunkKey) -> None:
        """Drop a server's copy that is out of date. Its archive has the view from above."""
        if key in self.source.versions:
            if key in self:
                self.unload(key)
            self._jobs.pop(key, None)
            self.source.forget(key)
            self._log.record((), self._relight_around([key]), by_player=False)
        self._log.record_distant(key)

    def _relight_around(self, keys: Iterable[ChunkKey]) -> set[ChunkKey]:
        """A chunk's light stays in its neighbours even after it has been unloaded."""
        around = {other for key in keys for other in chunks_around(self.lattice, key)}
        self._light.relight_chunks([key for key in around if key in self])
        return around

    @property
    def loading(self) -> int:
        return len(self._jobs)

    def require_around(self, key: ChunkKey) -> None:
        """Load a chunk and those that touch it, now."""
        if key not in self._surrounded:
            for other in chunks_around(self.lattice, key):
                self._require(other)
            self._surrounded.add(key)

    def request(self, key: ChunkKey) -> None:
        if self.executor is None:
            self._require(key)
        elif key not in self and key not in self._jobs:
            self._jobs[key] = self.executor.submit(self._loader(key))

    def prefetch_around(self, key: ChunkKey) -> None:
        """Have these ready before they are needed, if there is an executor to load them."""
        if self.executor and key not in self._surrounded:
            for other in chunks_around(self.lattice, key):
                self.request(other)

    def receive(self, has_time: Callable[[], bool]) -> None:
        for key in [key for key, job in self._jobs.items() if job.done()]:
            self._insert(key, self._jobs.pop(key).result())
            if not has_time():
                break

    def keep_around(self, owner: Hashable, keys: Set[ChunkKey]) -> None:
        before = self._kept.pop(owner, frozenset())
        for key in keys - before:
            self.store.pin(chunks_around(self.lattice, key))
        for key in before - keys:
            self.store.unpin(chunks_around(self.lattice, key))
        if keys:
            self._kept[owner] = keys

    def release(self, has_time: Callable[[], bool]) -> bool:
        if self.store.pinned or self._jobs:
            return False
        for key in list(self.store.slots):
            self.unload(key)
            if not has_time():
                return False
        self.store.renew_pool()
        return True

    def unload(self, key: ChunkKey) -> None:
        self.source.keep_if_unsaved(key, self.snapshot)
        self.store.remove(key)
        self._surrounded.difference_update(chunks_around(self.lattice, key))

    def _require(self, key: ChunkKey) -> None:
        if key in self.store.slots:
            self.store.touch(key)
            return
        # A job is never left in flight for a loaded chunk, so none can bring back old blocks.
        job = self._jobs.pop(key, None)
        if job and job.done():
            self._insert(key, job.result())
        else:
            if job:
                job.cancel()
            self._insert(key, self._loader(key)())

    def _loader(self, key: ChunkKey) -> Callable[[], _Loaded]:
        return partial(_load, self.blocks.table, self.source.job(key))

    def _insert(self, key: ChunkKey, loaded: _Loaded) -> None:
        while oldest := self.store.next_to_evict():
            self.unload(oldest)
        self.store.add(key, *loaded)
        # A world that is only being read may meet what its writer has built since.
        if self.source.is_saved(key):
            self._raise_ceiling(loaded.contents.states)
        # No mesh that exists can show this light: it would have needed this chunk to be built.
        self._light.join(key)

    def _raise_ceiling(self, states: States) -> None:
        filled = np.flatnonzero(states.reshape(-1, LAYERS).any(axis=0))
        self.ceiling = max(self.ceiling, int(filled.max(initial=0)) + 1)

    def _column(self, cell: Cell) -> int:
        face, i, j, _ = cell
        # The rules come here more than anywhere, and a plain tuple is the same key for less.
        key: Any = face, i // CHUNK, j // CHUNK
        if key not in self.store.pinned or key not in self.store.slots:
            self._require(ChunkKey(*key))
        return column_in_slot(self.store.slots[key], i, j)


def _offset(cell: Cell) -> Offset:
    return cell.i % CHUNK, cell.j % CHUNK, cell.layer


def _load(table: BlockTable, job: Callable[[], Volume]) -> _Loaded:
    contents = job()
    return _Loaded(contents, light_alone(table, contents.states))
