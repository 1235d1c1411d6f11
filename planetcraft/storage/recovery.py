"""Makes a new world of the newest whole copy of each part of a damaged one."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import GRAVITY, PLANET
from planetcraft.storage.file import WorldFile
from planetcraft.storage.records import (
    SavedBody,
    SavedChunk,
    SavedState,
    WorldMetadata,
    encoded,
    read_record,
    unpacked,
    usual_recipe,
)
from planetcraft.storage.salvage import copies_of, first_whole
from planetcraft.storage.tables import ChunkRow, Tables


class Recovery(NamedTuple):
    whole: int  # chunks that came from the world's own file
    older: int  # from a backup
    lost: int
    is_exact: bool  # the file's list of its chunks could be read, so no other is lost

    def describe(self) -> str:
        lost = f"{self.lost:,} could not be found and are untouched land again"
        if not self.is_exact:
            known = f"at least {self.lost:,} are" if self.lost else "others may be"
            lost = f"{known} lost: the list of them was damaged too"
        return (
            f"Of its edited chunks, {self.whole:,} came from the world's own file, "
            f"{self.older:,} came from a backup, and {lost}."
        )


def recover(path: Path, into: Path, title: str, registry: Registry) -> Recovery:
    """The old files stay as they are."""
    path = WorldFile(path).path
    with copies_of(path) as copies:
        own = [copy for copy in copies if copy.database.path == path]
        records = _records(path, copies, own, title, registry)
        keys: set[tuple[str, int]] = set()
        for copy in copies:
            index = first_whole([copy], methodcaller("index")) or {}
            keys.update(copy.scan_chunks(), ((b, k) for b in index for k in index[b].tolist()))
        rows, whole, palette = [], 0, set[str]()
        for body, key in sorted(keys):
            if found := first_whole(copies, partial(_chunk, body, key, palette)):
                rows.append(found[0])
                whole += found[1] in own
        with closing(WorldFile(into)) as file:
            file.create(records | {"palette": msgspec.json.encode(sorted(palette))}, rows)
        is_exact = first_whole(own, methodcaller("index")) is not None
        return Recovery(whole, len(rows) - whole, len(keys) - len(rows), is_exact)


def _records(
    path: Path, copies: Sequence[Tables], own: Sequence[Tables], title: str, registry: Registry
) -> dict[str, bytes]:
    metadata = first_whole(copies, partial(read_record, name="label", kind=WorldMetadata))
    if metadata is None:
        raise PlanetcraftError(f"{path} cannot be read, and has no backup that can")
    names = first_whole(own, methodcaller("record_names")) or set[str]().union(
        *(
            first_whole([it], methodcaller("record_names")) or it.scan_record_names()
            for it in copies
        )
    )
    found = {
        name: first_whole(copies, methodcaller("record", name)) for name in set(names) - {"palette"}
    }
    records = {name: record for name, record in found.items() if record is not None}
    if metadata.heightmap and any(f"{PLANET}/elevations/{n}" not in records for n in range(6)):
        raise PlanetcraftError(f"the heights of {path} are lost, and it has no backup with them")
    if f"{PLANET}/terrain" not in records:
        recipe, has_elevations = usual_recipe(metadata, registry), bool(metadata.heightmap)
        records[f"{PLANET}/terrain"] = encoded(
            SavedBody(metadata.size, metadata.seed, recipe, has_elevations, GRAVITY)
        )
    state = first_whole(copies, partial(read_record, name="state", kind=SavedState)) or SavedState()
    # Chunks may be newer than the state, and reach higher than it knows.
    return records | {
        "label": encoded(replace(metadata, title=title)),
        "state": encoded(replace(state, ceilings={})),
    }


def _chunk(body: str, key: int, palette: set[str], copy: Tables) -> tuple[ChunkRow, Tables]:
    row = copy.chunk(body, key)
    palette.update(unpacked(copy.database, row.data, SavedChunk, "a chunk").palette)
    return row, copy
