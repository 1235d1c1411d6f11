"""A world's SQLite file: checksummed records and chunks, written all at once or not at all.

This module knows nothing of what the bytes mean.
"""

import os
import re
import secrets
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from planetcraft.content.arrays import Longs
from planetcraft.errors import BusyError, DamagedError, PlanetcraftError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"PLNT")
LARGEST_RECORD = 64 * 2**20
_SCHEMA = [
    "CREATE TABLE chunks (key INTEGER PRIMARY KEY, crc INTEGER, marks BLOB, data BLOB)",
    "CREATE TABLE records (name TEXT PRIMARY KEY, crc INTEGER, data BLOB)",
]
_BUSY_SECONDS = 20
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_TOOBIG")


class ChunkRow(NamedTuple):
    key: int
    data: bytes
    marks: bytes


class WorldFile:
    """Any thread may read, while one at a time writes. A new one has no file until it writes."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        # Resolved, so that two names for one file share one lock.
        self.path, self.read_only = Path(os.path.realpath(path)), read_only
        self.keys: Longs = np.empty(0, np.int64)
        """Of the saved chunks, sorted. A chunk that has vanished is noticed because it is here."""
        self._claim = FileLock(beside(self.path, "lock"), blocking=False, thread_local=False)
        self._reader: sqlite3.Connection | None = None
        self._reading, self._revision = threading.RLock(), b""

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
            file._attach()
        except BaseException:
            file.close()
            raise
        return file

    @classmethod
    def salvage(cls, path: Path) -> "WorldFile":
        """Open for reading whatever is left, even if it is cut short or has lost its index."""
        file = cls(path, read_only=True)
        with ExitStack() as on_failure, file._explained("open"):
            on_failure.callback(file.close)
            file._reader = _connect(file.path, "rw", "PRAGMA writable_schema = ON")
            file._reader.execute("PRAGMA query_only = ON")
            file._check_kind()
            keys = set[int]()
            with suppress(DamagedError):
                keys.update(file._index().tolist())
            for order in ("ASC", "DESC"):  # from each end, as far as the damage
                with suppress(sqlite3.DatabaseError):
                    for (key,) in file._reader.execute(
                        f"SELECT key FROM chunks ORDER BY 1 {order}"
                    ):
                        keys.add(key)
            file.keys = np.array(sorted(keys), np.int64)
            on_failure.pop_all()
        return file

    @property
    def exists(self) -> bool:
        return self._reader is not None

    def close(self) -> None:
        with self._reading:
            if self._reader:
                self._reader.close()
        if self._claim.is_locked:
            with suppress(OSError):
                beside(self.path, "lock").unlink()
        self._claim.release(force=True)

    def __contains__(self, key: int) -> bool:
        keys = self.keys
        at = np.searchsorted(keys, key)
        return bool(at < len(keys) and keys[at] == key)

    def record_names(self) -> list[str]:
        return [name for (name,) in self._query("SELECT name FROM records ORDER BY name")]

    def record(self, name: str) -> bytes:
        rows = self._query("SELECT crc, CAST(data AS BLOB) FROM records WHERE name = ?", name)
        data = self._verified(name, rows, f"its {name}")
        return self.inflate(data, LARGEST_RECORD, f"its {name}")

    def chunk(self, key: int, described: str = "a chunk") -> ChunkRow:
        rows = self._query("SELECT crc, CAST(data AS BLOB) FROM chunks WHERE key = ?", key)
        return ChunkRow(key, self._verified(key, rows, described), self.marks(key))

    def marks(self, key: int) -> bytes:
        rows = self._query("SELECT CAST(marks AS BLOB) FROM chunks WHERE key = ?", key)
        return _blob(rows[0][0]) if rows else b""

    def inflate(self, data: bytes, limit: int, described: str) -> bytes:
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            inflated = inflater.decompress(data, limit)
            if inflater.eof:
                return inflated
        raise self.damaged(f"{described} does not unpack to {limit:,} bytes or fewer")

    def damaged(self, cause: str) -> DamagedError:
        return DamagedError(f"{self.path} is damaged: {cause}")

    def write(
        self,
        records: Mapping[str, bytes],
        chunks: Iterable[ChunkRow] = (),
        base: "WorldFile | None" = None,
    ) -> None:
        """Store these. A new file also gets whatever else `base` holds."""
        if self.read_only:
            raise PlanetcraftError(f"{self.path} was opened read-only")
        with self._explained("save"):
            self.claim()
            if self._reader and self.path.exists():
                self._update(records, chunks)
            else:
                # A file that was deleted during play can still be read, and is made again.
                self._create(records, chunks, self if self._reader else base)

    def _update(self, records: Mapping[str, bytes], chunks: Iterable[ChunkRow]) -> None:
        with closing(_connect(self.path)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            found = writer.execute("SELECT data FROM records WHERE name = 'revision'").fetchall()
            if [self.inflate(_blob(it), 64, "its revision") for (it,) in found] != [self._revision]:
                raise PlanetcraftError(f"cannot save {self.path}: something else has changed it")
            keys, revision = _store(writer, self.keys, records, chunks, is_new=False)
        self.keys, self._revision = keys, revision

    def _create(
        self, records: Mapping[str, bytes], chunks: Iterable[ChunkRow], base: "WorldFile | None"
    ) -> None:
        if self.path.exists():
            raise PlanetcraftError(f"cannot save as {self.path}: it exists; choose another name")
        part, known = beside(self.path, "part"), np.empty(0, np.int64)
        if base and base.exists:
            records = _with_other_records(records, base)
            chunks, known = _with_other_chunks(chunks, base), base.keys
        try:
            # A journal that has outlived its file would be played back into the new one.
            for leftover in (part, Path(f"{self.path}-journal")):
                leftover.unlink(missing_ok=True)
            with closing(_connect(part, "rwc")) as writer:
                writer.executescript(
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
                    f"BEGIN; {';'.join(_SCHEMA)};"
                )
                _store(writer, known, records, chunks, is_new=True)
            part.rename(self.path)
        finally:
            part.unlink(missing_ok=True)
        self._attach()

    def claim(self) -> None:
        """Become the only writer, until `close`."""
        if self.read_only or self._claim.is_locked:
            return
        try:
            self._claim.acquire()
        except Timeout:
            raise BusyError(f"{self.path} is open in another game or script") from None

    def _attach(self) -> None:
        with self._reading, self._explained("open"):
            if self._reader:
                self._reader.close()
            self._reader = _connect(self.path)
            self._reader.executescript("PRAGMA query_only = ON; PRAGMA cache_size = -512; BEGIN")
            self._check_kind()
            ((pages,),), ((page,),) = map(self._query, ("PRAGMA page_count", "PRAGMA page_size"))
            if self.path.stat().st_size < pages * page:
                raise self.damaged("it is cut short")
            self._revision, self.keys = self.record("revision"), self._index()
            self._query("COMMIT")

    def _index(self) -> Longs:
        index = self.record("index")
        return np.frombuffer(index, "<i8", len(index) // 8)

    def _check_kind(self) -> None:
        owner, version, pages = (
            self._query(f"PRAGMA {name}")[0][0]
            for name in ("application_id", "user_version", "page_count")
        )
        if not pages:
            raise self.damaged("it is empty")
        if owner != APPLICATION_ID:
            raise DamagedError(f"{self.path} is another program's database, not a world")
        if version > FORMAT:
            raise PlanetcraftError(
                f"{self.path} is from a newer version (format {version}); update planetcraft"
            )
        # Exactly these tables, so that no view or trigger from a stranger's file can run.
        found = self._query("SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name")
        if version != FORMAT or found != [(table,) for table in _SCHEMA]:
            raise self.damaged("its tables are not those of a world")

    def _verified(self, name: str | int, rows: list[Any], described: str) -> bytes:
        if not rows:
            raise self.damaged(f"{described} is missing")
        if rows[0][0] != _checksum(name, data := _blob(rows[0][1])):
            raise self.damaged(f"{described} fails its checksum")
        return data

    def _query(self, statement: str, *values: str | int) -> list[Any]:
        with self._reading, self._explained("read"):
            assert self._reader
            return self._reader.execute(statement, values).fetchall()

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise PlanetcraftError(f"cannot {doing} {self.path}: {error.strerror}") from error
        except (sqlite3.Error, UnicodeError) as error:
            kind = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
            if kind == "SQLITE_NOTADB":
                raise DamagedError(f"{self.path} is not a world, or is damaged") from error
            # SQLite quotes what it could not read, which may be anything.
            cause = ascii(str(error)[:100])[1:-1]
            if isinstance(error, sqlite3.ProgrammingError) or not kind.startswith(_DAMAGE):
                raise PlanetcraftError(f"cannot {doing} {self.path}: {cause}") from error
            raise self.damaged(cause) from error


def beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.name}.{ending}")


def uri_of(path: PurePath) -> str:
    """SQLite takes no host, so that of a Windows network folder goes into the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())


def _connect(path: Path, mode: str = "rw", first: str = "") -> sqlite3.Connection:
    # Readers ask for "rw" too: only that can roll back a save that was killed halfway.
    connection = sqlite3.connect(
        f"{uri_of(path)}?mode={mode}",
        _BUSY_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_RECORD)
        connection.executescript(
            f"{first}; PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON;"
            "PRAGMA synchronous = EXTRA"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _store(
    writer: sqlite3.Connection,
    known: Longs,
    records: Mapping[str, bytes],
    chunks: Iterable[ChunkRow],
    is_new: bool,
) -> tuple[Longs, bytes]:
    """Finish the transaction. Return the keys and the revision that the file now has."""
    written = []
    for key, data, marks in chunks:
        row = key, _checksum(key, data), marks, data
        writer.execute("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?)", row)
        written.append(key)
    keys = np.union1d(known, np.array(written, np.int64))
    own = {"revision": secrets.token_bytes(8)}
    if is_new or len(keys) > len(known):
        own["index"] = keys.astype("<i8").tobytes()
    for name, record in {**records, **own}.items():
        data = zlib.compress(record)
        writer.execute(
            "INSERT OR REPLACE INTO records VALUES (?, ?, ?)", (name, _checksum(name, data), data)
        )
    writer.execute("COMMIT")
    return keys, own["revision"]


def _with_other_records(records: Mapping[str, bytes], base: WorldFile) -> dict[str, bytes]:
    merged = dict(records)
    for name in set(base.record_names()) - {*records, "index", "revision"}:
        try:
            merged[name] = base.record(name)
        except DamagedError:
            if name != "thumbnail":
                raise
    return merged


def _with_other_chunks(chunks: Iterable[ChunkRow], base: WorldFile) -> Iterator[ChunkRow]:
    """A damaged one stays in the copy's index, so it is reported there too, and stops no other."""
    newer = {row.key: row for row in chunks}
    yield from newer.values()
    for key in base.keys.tolist():
        if key not in newer:
            with suppress(DamagedError):
                yield base.chunk(key)


def _checksum(name: str | int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(str(name).encode()))


def _blob(value: object) -> bytes:
    return value if isinstance(value, bytes) else b""
