"""Reads a file of format 1 as if it were of today's, so that nothing else need know of it.

Its chunks and records are described in docs/saves.md. The structures here must never change.
"""

import re
import zlib
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from planetcraft.content.recipe import Recipe
from planetcraft.errors import DamagedError
from planetcraft.game.constants import LOCAL_PLAYER, PLANET
from planetcraft.game.pose import Pose
from planetcraft.storage import records
from planetcraft.storage.database import as_bytes
from planetcraft.storage.records import Count, SavedCell, WorldMetadata, decoded
from planetcraft.storage.tables import ChunkRow, Index, Tables, keys_in

_GRAVITY = 32.0
_CELLS, _LONGEST_PALETTE = 2**16, 2**14
# It was written with no limit on the length of its queue of flow.
_LARGEST_STATE = 2**30
_SURFACE_NUMBERS = 7
_RENAMED = {"label": "label", "thumbnail": "thumbnail"} | {
    f"{PLANET}/elevations/{face}": f"elevations {face}" for face in range(6)
}
_NAME = re.compile(r"\w{1,48}(\[flow=\d+\])?")
_TERRAIN = f"{PLANET}/terrain"


class _Avatar(Struct):
    pose: Pose | None
    home: Pose | None
    waypoints: dict[str, Pose]
    hotbar: tuple[str, ...]
    slot: int


class _Animal(Struct):
    kind: str
    pose: Pose


class _State(Struct):
    ticks: Count
    hour: Annotated[float, Meta(ge=0, le=24)]
    ceiling: Annotated[int, Meta(ge=0, le=256)]
    avatar: _Avatar
    animals: list[_Animal]
    disturbed: list[SavedCell]
    due: list[tuple[Count, SavedCell]]


class Format1Tables(Tables):
    version = 1
    schema = (
        "CREATE TABLE chunks (key INTEGER PRIMARY KEY, crc INTEGER, marks BLOB, data BLOB)",
        "CREATE TABLE records (name TEXT PRIMARY KEY, crc INTEGER, data BLOB)",
    )

    def record_names(self) -> list[str]:
        return sorted({*self._renamed_records(), _TERRAIN, "palette", *self._state_records})

    def scan_record_names(self) -> set[str]:
        names = {*self._renamed_records(), _TERRAIN}
        with suppress(DamagedError):
            names.update(self._state_records)
        return names

    def index(self) -> Index:
        return {PLANET: keys_in(self.stored_record("index"))}

    def record(self, name: str) -> bytes:
        if name in _RENAMED:
            return self.stored_record(_RENAMED[name])
        if name == _TERRAIN:
            recipe = decoded(self.database, self.stored_record("recipe"), Recipe, "recipe")
            size, seed, heightmap = (
                self._metadata.size,
                self._metadata.seed,
                self._metadata.heightmap,
            )
            return msgspec.json.encode(
                records.SavedBody(size, seed, recipe, bool(heightmap), _GRAVITY)
            )
        if name == "palette":
            return msgspec.json.encode(sorted(self._palette()))
        if name not in self._state_records:
            raise self.database.damaged(f"its {name} is missing")
        return self._state_records[name]

    def chunk(self, body: str, key: int, described: str = "a chunk") -> ChunkRow:
        select = "SELECT crc, CAST(data AS BLOB) FROM chunks WHERE key = ?"
        rows = self.database.query(select, key) if body == PLANET else []
        palette, indices = self._split(self.database.verified(key, rows, described), described)
        data = records.packed(records.SavedChunk(palette, indices))
        return ChunkRow(body, key, data, self.surface(body, key))

    def surface(self, body: str, key: int) -> bytes:
        with suppress(DamagedError, IndexError, ValueError):
            rows = self.database.query("SELECT CAST(marks AS BLOB) FROM chunks WHERE key = ?", key)
            palette, rest = self._split(as_bytes(rows[0][0]), "a far view")
            count = len(rest) // (1 + 2 * _SURFACE_NUMBERS)
            numbers = np.frombuffer(rest[count:], "<u2").reshape(_SURFACE_NUMBERS, count)
            columns = np.insert(numbers, 3, np.frombuffer(rest[:count], np.uint8), axis=0)
            return records.packed(records.SavedSurface(palette, columns.tobytes()))
        return b""

    def scan_chunks(self) -> set[tuple[str, int]]:
        found = set()
        for key, *row in self.database.scan("chunks", "key, crc, CAST(data AS BLOB)"):
            with suppress(DamagedError):
                self.database.verified(key, [row], "")
                found.add((PLANET, key))
        return found

    def _renamed_records(self) -> list[str]:
        stored = {"label", *super().scan_record_names()}
        return [name for name, old in _RENAMED.items() if old in stored]

    def _split(self, data: bytes, described: str) -> tuple[list[str], bytes]:
        inflated = self.database.inflate(data, described, _CELLS + _LONGEST_PALETTE)
        line, _, rest = inflated.partition(b"\n")
        return _state_names(line), rest

    def _palette(self) -> set[str]:
        """It has no list of the blocks that it uses, so each chunk's first line is read."""
        lines = set()
        for (data,) in self.database.scan("chunks", "CAST(data AS BLOB)"):
            with suppress(zlib.error):
                start = zlib.decompressobj().decompress(as_bytes(data), _LONGEST_PALETTE)
                lines.add(start.partition(b"\n")[0])
        return {name for line in lines for name in _state_names(line) if _NAME.fullmatch(name)}

    @cached_property
    def _metadata(self) -> WorldMetadata:
        return decoded(self.database, self.stored_record("label"), WorldMetadata, "label")

    @cached_property
    def _state_records(self) -> dict[str, bytes]:
        # Imported here because it loads numba, which the list of worlds does not wait for.
        from planetcraft.planet import lattice

        state = decoded(self.database, self.stored_record("state", _LARGEST_STATE), _State, "state")
        shape, entities = lattice.lattice_of(self._metadata.size), defaultdict(list)
        for number, animal in enumerate(state.animals, 1):
            face, i, j = lattice.column_from_position(shape, animal.pose.ground)
            key = records.chunk_number(face, i // lattice.CHUNK, j // lattice.CHUNK)
            entities[f"{PLANET}/entities/{key}"].append(
                records.SavedEntity(number, animal.kind, animal.pose)
            )
        found: dict[str, object] = {
            "state": records.SavedState(state.ticks, state.hour, {PLANET: state.ceiling}),
            **entities,
        }
        # With no pose it has never been played.
        if state.avatar.pose:
            found["players/1"] = records.SavedPlayer(
                1, LOCAL_PLAYER, *msgspec.structs.astuple(state.avatar)
            )
        updates = records.update_records(PLANET, records.SavedUpdates(state.disturbed, state.due))
        return {name: msgspec.json.encode(it) for name, it in found.items()} | updates


def _state_names(line: bytes) -> list[str]:
    """A flow was written as `water:3`."""
    return re.sub(r":(\d+)", r"[flow=\1]", line.decode(errors="replace")).split(",") if line else []
