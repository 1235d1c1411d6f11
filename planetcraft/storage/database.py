"""An SQLite file with checksummed rows, whose faults become plain messages."""

import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from planetcraft.errors import DamagedError, PlanetcraftError

LARGEST_ROW = 80 * 2**20
"""Packed or unpacked."""

_BUSY_SECONDS = 20
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_ERROR", "SQLITE_TOOBIG")


class Database:
    """Any thread may query it."""

    def __init__(self, path: Path, create: bool = False, salvage: bool = False) -> None:
        self.path, self._lock = path, threading.RLock()
        # Readers ask for "rw" too: only that can roll back a save that was killed halfway.
        self.connection = sqlite3.connect(
            f"{uri_of(path)}?mode={'rwc' if create else 'rw'}",
            timeout=_BUSY_SECONDS,
            uri=True,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            self.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_ROW)
            # The first lets a file that is cut short be read. The last matters on macOS, where a
            # plain sync stops at the drive's cache.
            self.connection.executescript(
                f"PRAGMA writable_schema = {salvage:d}; PRAGMA trusted_schema = OFF;"
                "PRAGMA cell_size_check = ON; PRAGMA cache_size = -512;"
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON"
            )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def query(self, statement: str, *values: str | int) -> list[Any]:
        with self._lock, explained("read", self.path):
            return self.connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Queries within it see one moment of the file."""
        self.query("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    def scan(self, table: str, columns: str) -> Iterator[Any]:
        """The rows that can be reached from either end of a damaged table. Some may be rubbish."""
        for order in ("ASC", "DESC"):
            with suppress(sqlite3.DatabaseError, UnicodeError):
                statement = f"SELECT {columns} FROM {table} NOT INDEXED ORDER BY rowid {order}"
                yield from self.connection.execute(statement)
                return

    def verified(self, name: str | int, rows: list[Any], described: str) -> bytes:
        """The data of the first of some rows of (crc, data)."""
        if not rows:
            raise self.damaged(f"{described} is missing")
        if rows[0][0] != checksum(name, data := as_bytes(rows[0][1])):
            raise self.damaged(f"{described} fails its checksum")
        return data

    def inflate(self, data: bytes, described: str, limit: int = LARGEST_ROW) -> bytes:
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            inflated = inflater.decompress(data, limit + 1)
            if inflater.eof and len(inflated) <= limit:
                return inflated
        raise self.damaged(f"{described} does not unpack to {limit:,} bytes or fewer")

    def __str__(self) -> str:
        return str(self.path)

    def damaged(self, cause: str) -> DamagedError:
        return DamagedError(f"{self.path} is damaged: {cause}")


@contextmanager
def explained(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PlanetcraftError(f"cannot {doing} {path}: {error.strerror}") from error
    except (sqlite3.Error, UnicodeError) as error:
        kind = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
        if kind == "SQLITE_NOTADB":
            raise DamagedError(f"{path} is not a world, or is damaged") from error
        # SQLite quotes what it could not read, which may be anything.
        cause = ascii(str(error)[:100])[1:-1]
        if isinstance(error, sqlite3.ProgrammingError) or not kind.startswith(_DAMAGE):
            raise PlanetcraftError(f"cannot {doing} {path}: {cause}") from error
        raise DamagedError(f"{path} is damaged: {cause}") from error


def uri_of(path: PurePath) -> str:
    """SQLite takes no host, so that of a Windows network folder goes into the path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())


def checksum(name: str | int, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(str(name).encode()))


def as_bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else b""
