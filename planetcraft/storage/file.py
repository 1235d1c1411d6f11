"""A world's file while it is open: one writer, and saves that happen all at once or not at all.

Sync tools replace files and write over them. So each save first checks that the file is the one
that was last written, and this run's chunks are kept, packed, for a save elsewhere to draw on.
"""

import filecmp
import hashlib
import os
import re
import shutil
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import count
from operator import methodcaller
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from planetcraft.errors import BusyError, DamagedError, PlanetcraftError, ReplacedError
from planetcraft.files import move_into_place
from planetcraft.storage.database import Database, explained
from planetcraft.storage.opening import beside, open_tables
from planetcraft.storage.salvage import copies_of, first_whole
from planetcraft.storage.tables import FORMAT, ChunkRow, Index, Tables

Records = Mapping[str, bytes | Callable[[], bytes]]
"""All that a world has. One that never changes is a function, called if the file lacks it."""
InMemory = Callable[[str, int], ChunkRow | None]
Gaps = Counter[str]
"""How many chunks of a copy are "older" than they should be, and how many are "lost"."""


class WorldFile:
    """Any thread may read, while one at a time writes. A new one has no file until it writes."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        # Resolved, so that two names for one file share one lock.
        self.path, self.read_only = Path(os.path.realpath(path)), read_only
        self.index: Index = {}
        self._claim = FileLock(beside(self.path, "lock"), blocking=False, thread_local=False)
        self._tables: Tables | None = None
        self._reading = threading.RLock()
        self._revision = b""
        self._revisions: set[bytes] = set()  # in all of these, only `_written` chunks differ
        self._written: dict[tuple[str, int], ChunkRow] = {}
        self._digests: dict[str, bytes] = {}

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> "WorldFile":
        file = cls(path, read_only)
        if not os.path.isfile(file.path):  # noqa: PTH113 (Path.is_file raises for a long name)
            raise PlanetcraftError(f"there is no world at {path}")
        if not read_only and re.fullmatch(r"\.backup\d", file.path.suffix):
            raise PlanetcraftError(
                f"{path} is a backup, which a newer one will replace; play a copy of it instead"
            )
        try:
            # In a folder that cannot be written, play goes on and each save tries again.
            with suppress(OSError):
                file.claim()
            file._tables = tables = open_tables(file.path)
            file._note(tables.index(), tables.revision())
        except BaseException:
            file.close()
            raise
        return file

    @property
    def exists(self) -> bool:
        return self._tables is not None

    def claim(self) -> None:
        """Become the only writer, until `close`."""
        if self.read_only or self._claim.is_locked:
            return
        try:
            self._claim.acquire()
        except Timeout:
            raise BusyError(f"{self.path} is open in another game or script") from None

    def close(self) -> None:
        with self._reading:
            if self._tables:
                self._tables.close()
        if self._claim.is_locked:
            with suppress(OSError):
                beside(self.path, "lock").unlink()
        self._claim.release(force=True)

    def has(self, body: str, key: int) -> bool:
        keys = self.index.get(body, ())
        at = np.searchsorted(keys, key)
        return bool(at < len(keys) and keys[at] == key)

    def record_names(self) -> list[str]:
        with self._reading:
            return self.tables.record_names()

    def record(self, name: str) -> bytes:
        with self._reading:
            return self.tables.record(name)

    def chunk(self, body: str, key: int, described: str = "a chunk") -> ChunkRow:
        with self._reading:
            return self._written.get((body, key)) or self.tables.chunk(body, key, described)

    def surface(self, body: str, key: int) -> bytes:
        with self._reading:
            return self.tables.surface(body, key)

    @property
    def tables(self) -> Tables:
        assert self._tables
        return self._tables

    @property
    def database(self) -> Database:
        return self.tables.database

    def write(self, records: Records, chunks: Sequence[ChunkRow] = ()) -> Gaps:
        """Store all of the world's records, and the chunks that have changed."""
        if self.read_only:
            raise PlanetcraftError(f"{self.path} was opened read-only")
        gaps, existed = Gaps(), self.exists
        with explained("save", self.path):
            self.claim()
            if not (existed and self.path.exists()):
                # A file that was deleted during play can still be read, and is made again.
                self.create(records, self.completed(chunks, gaps) if existed else chunks)
            elif self.tables.version < FORMAT:
                self._migrate(records, self.completed(chunks, gaps))
            else:
                self._update(records, chunks)
        if existed:
            self._written.update(((row.body, row.key), row) for row in chunks)
        return gaps

    def create(self, records: Records, chunks: Iterable[ChunkRow]) -> None:
        """Write a whole world where there is no file."""
        with explained("save", self.path):
            self.claim()
            if self.path.exists():
                raise PlanetcraftError(
                    f"cannot save as {self.path}: it exists; choose another name"
                )
            # A journal that has outlived its file would be played back into the new one.
            Path(f"{self.path}-journal").unlink(missing_ok=True)
            self._replace_with(records, chunks)

    def completed(
        self, newer: Sequence[ChunkRow], gaps: Gaps, in_memory: InMemory = lambda body, key: None
    ) -> Iterator[ChunkRow]:
        """Those chunks, and the best copy of every other. What falls short goes in `gaps`."""
        rows = self._written | {(row.body, row.key): row for row in newer}
        yield from rows.values()
        with copies_of(self.path) as copies:
            copies = [self.tables, *copies]
            current = [it for it in copies if self._is_current(it)]
            for body, key in ((b, key) for b, keys in self.index.items() for key in keys.tolist()):
                read = methodcaller("chunk", body, key)
                if (body, key) in rows:
                    continue
                if row := first_whole(current, read) or in_memory(body, key):
                    yield row
                elif row := first_whole(copies, read):
                    gaps["older"] += 1
                    yield row
                else:
                    gaps["lost"] += 1

    def _is_current(self, tables: Tables) -> bool:
        # One that is only being read follows its writer.
        follows = self.read_only and tables is self._tables
        return follows or first_whole([tables], Tables.revision) in self._revisions

    def _opened_to_write(self) -> Tables:
        """Whatever is at the path now, in a transaction, if it is what was last written."""
        with suppress(DamagedError):
            tables = open_tables(self.path)
            try:
                tables.database.connection.execute("BEGIN IMMEDIATE")
                if tables.revision() == self._revision:
                    return tables
            except BaseException:
                tables.close()
                raise
            tables.close()
        raise ReplacedError(f"cannot save {self.path}: something else has changed or damaged it")

    def _update(self, records: Records, chunks: Sequence[ChunkRow]) -> None:
        digests = _digests_of(records)
        changed = {
            name: record
            for name, record in records.items()
            if isinstance(record, bytes) and digests[name] != self._digests.get(name)
        }
        before, tables = self.path.stat(), self._opened_to_write()
        try:
            for name in records.keys() - changed.keys() - set(tables.record_names()):
                changed[name] = _whole(records[name])
            written = tables.commit(changed, set(records), chunks, self.index)
        except BaseException:
            tables.close()
            raise
        # From now on read what was written to, which is another file if a copy has taken the path.
        self._read_from(tables)
        self._note(*written, digests)
        if not os.path.samestat(before, self.path.stat()):
            self._written.update(((row.body, row.key), row) for row in chunks)
            raise ReplacedError(f"cannot save {self.path}: something else has just replaced it")

    def _migrate(self, records: Records, chunks: Iterable[ChunkRow]) -> None:
        self._opened_to_write().close()
        ending, part = f"format{self.tables.version}", beside(self.path, "part")
        names = (beside(self.path, f"{ending}-{n}" if n > 1 else ending) for n in count(1))
        # One that differs is from an earlier migration, since when the world has been played on.
        kept = next(it for it in names if not it.exists() or filecmp.cmp(it, self.path, False))
        try:
            shutil.copyfile(self.path, part)
            move_into_place(part, kept)
        finally:
            part.unlink(missing_ok=True)
        self._replace_with(records, chunks)

    def _replace_with(self, records: Records, chunks: Iterable[ChunkRow]) -> None:
        """Write a new file in one transaction, and only then give it the world's name."""
        part = beside(self.path, "part")
        whole = {name: _whole(it) for name, it in records.items()}
        try:
            for leftover in (part, Path(f"{part}-journal")):
                leftover.unlink(missing_ok=True)
            with closing(Tables(Database(part, create=True))) as tables:
                tables.begin_new()
                written = tables.commit(whole, set(whole), chunks, None)
            with self._reading:
                self._take_over(part)
                self._note(*written, _digests_of(records))
        finally:
            part.unlink(missing_ok=True)

    def _take_over(self, part: Path) -> None:
        if self._tables and self.path.exists():
            self._opened_to_write().close()
            with suppress(OSError):
                shutil.copymode(self.path, part)
            # Windows cannot replace a file that is open.
            self._tables.close()
        try:
            move_into_place(part, self.path)
        finally:
            if self.path.exists():
                self._read_from(open_tables(self.path))

    def _read_from(self, tables: Tables) -> None:
        with self._reading:
            if self._tables:
                self._tables.close()
            self._tables = tables

    def _note(self, index: Index, revision: bytes, digests: Mapping[str, bytes] = {}) -> None:
        self.index, self._revision, self._digests = index, revision, dict(digests)
        self._revisions.add(revision)


def _whole(record: bytes | Callable[[], bytes]) -> bytes:
    return record if isinstance(record, bytes) else record()


def _digests_of(records: Records) -> dict[str, bytes]:
    return {n: hashlib.sha256(it).digest() for n, it in records.items() if isinstance(it, bytes)}
