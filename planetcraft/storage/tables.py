"""The two tables of a world's file: records by name, and chunks by body and key."""

import secrets
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.storage.database import LARGEST_ROW, Database, as_bytes, checksum

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"PLNT")
_OWN_RECORDS = {"revision", "manifest", "index"}

_Decoded = TypeVar("_Decoded")
Index = Mapping[str, Longs]
"""The sorted keys of each body's chunks."""


class ChunkRow(NamedTuple):
    body: str
    key: int
    data: bytes
    surface: bytes


class Tables:
    version = FORMAT
    schema = (
        "CREATE TABLE chunks (body TEXT, key INTEGER, crc INTEGER, surface BLOB, data BLOB,"
        " PRIMARY KEY (body, key))",
        "CREATE TABLE records (name TEXT PRIMARY KEY, crc INTEGER, data BLOB)",
    )

    def __init__(self, database: Database) -> None:
        self.database = database
        self._row_ids: dict[tuple[str, int], int] = {}

    def close(self) -> None:
        self.database.close()

    def revision(self) -> bytes:
        """As it is on the disk now, even if the file has been written over."""
        self.database.query("PRAGMA shrink_memory")
        return self.stored_record("revision")

    def record_names(self) -> list[str]:
        """A record that has vanished is noticed because it is here."""
        return self._decoded("manifest", list[str])

    def index(self) -> Index:
        """A chunk that has vanished is noticed because it is here."""
        return {body: keys_in(it) for body, it in self._decoded("index", dict[str, bytes]).items()}

    def record(self, name: str) -> bytes:
        return self.stored_record(name)

    def stored_record(self, name: str, limit: int = LARGEST_ROW) -> bytes:
        database, described = self.database, f"its {name}"
        rows = database.query("SELECT crc, CAST(data AS BLOB) FROM records WHERE name = ?", name)
        return database.inflate(database.verified(name, rows, described), described, limit)

    def chunk(self, body: str, key: int, described: str = "a chunk") -> ChunkRow:
        select = "SELECT crc, CAST(data AS BLOB), CAST(surface AS BLOB) FROM chunks WHERE"
        if row_id := self._row_ids.get((body, key)):
            rows = self.database.query(f"{select} rowid = ?", row_id)
        else:
            rows = self.database.query(f"{select} body = ? AND key = ?", body, key)
        data = self.database.verified(f"{body}/{key}", rows, described)
        return ChunkRow(body, key, data, as_bytes(rows[0][2]))

    def surface(self, body: str, key: int) -> bytes:
        select = "SELECT CAST(surface AS BLOB) FROM chunks WHERE body = ? AND key = ?"
        return b"".join(as_bytes(it) for (it,) in self.database.query(select, body, key))

    def scan_record_names(self) -> set[str]:
        """For a file whose manifest is lost."""
        found = self.database.scan("records", "name")
        return {name for (name,) in found if isinstance(name, str)} - _OWN_RECORDS

    def scan_chunks(self) -> set[tuple[str, int]]:
        """Those that are whole. From now on they can be read even if SQLite's own index cannot."""
        columns = "rowid, CAST(body AS BLOB), key, crc, CAST(data AS BLOB)"
        for row_id, name, key, *row in self.database.scan("chunks", columns):
            with suppress(DamagedError, UnicodeError):
                self.database.verified(f"{(body := as_bytes(name).decode())}/{key}", [row], "")
                self._row_ids[body, key] = row_id
        return set(self._row_ids)

    def begin_new(self) -> None:
        self.database.connection.executescript(
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            f"BEGIN; {';'.join(self.schema)};"
        )

    def commit(
        self,
        records: Mapping[str, bytes],
        manifest: set[str],
        chunks: Iterable[ChunkRow],
        index: Index | None,
    ) -> tuple[Index, bytes]:
        """Store these, drop any record that is not in `manifest`, and end the transaction.

        `index` is the file's until now, or None in a new one. Return its new index and revision.
        """
        execute, added = self.database.connection.execute, dict[str, list[int]]()
        for body, key, data, surface in chunks:
            row = body, key, checksum(f"{body}/{key}", data), surface, data
            execute("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)", row)
            added.setdefault(body, []).append(key)
        before = index or {}
        after = {**before, **{b: np.union1d(before.get(b, it), it) for b, it in added.items()}}
        own = {
            "revision": secrets.token_bytes(8),
            "manifest": msgspec.msgpack.encode(sorted(manifest)),
        }
        if index is None or any(len(after[it]) > len(before.get(it, ())) for it in added):
            packed = {body: keys.astype("<i8").tobytes() for body, keys in after.items()}
            own["index"] = msgspec.msgpack.encode(packed)
        for (name,) in execute("SELECT name FROM records").fetchall():
            if name not in manifest and name not in _OWN_RECORDS:
                execute("DELETE FROM records WHERE name = ?", (name,))
        for name, record in {**records, **own}.items():
            if len(record) > LARGEST_ROW:
                raise PlanetcraftError(f"cannot save: the world's {name} is too large to read back")
            data = zlib.compress(record)
            execute(
                "INSERT OR REPLACE INTO records VALUES (?, ?, ?)",
                (name, checksum(name, data), data),
            )
        execute("COMMIT")
        return after, own["revision"]

    def _decoded(self, name: str, kind: type[_Decoded]) -> _Decoded:
        try:
            return msgspec.msgpack.decode(self.stored_record(name), type=kind)
        except (msgspec.MsgspecError, UnicodeError) as error:
            raise self.database.damaged(f"its {name} makes no sense ({error})") from error


def keys_in(packed: bytes) -> Longs:
    return np.frombuffer(packed, "<i8", len(packed) // 8)
