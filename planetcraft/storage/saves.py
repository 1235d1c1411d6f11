"""Ties a running world to its file.

Saving has three steps, so that the slow one can leave the main thread: `snapshot` copies what has
changed, `write` stores it, and `confirm` lets the world forget those copies.
"""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from planetcraft.content.recipe import fixed_name
from planetcraft.content.registry import Registry
from planetcraft.errors import DamagedError, IncompleteError, PlanetcraftError
from planetcraft.game.body import Body, with_moon
from planetcraft.game.constants import PLANET
from planetcraft.game.game import Game
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import lattice_of
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.archive import FileArchive, chunk_row
from planetcraft.storage.entity_records import EntityRecords
from planetcraft.storage.file import Gaps, Records, WorldFile
from planetcraft.storage.game_records import read_game, records_of
from planetcraft.storage.records import (
    LoadedRecords,
    WorldMetadata,
    chunk_from_number,
    encoded,
    read_record,
    usual_recipe,
)
from planetcraft.storage.tables import ChunkRow
from planetcraft.storage.world_list import WorldRequest
from planetcraft.world.source import UnsavedChunk


class Snapshot(NamedTuple):
    records: Records
    chunks: Mapping[str, Mapping[ChunkKey, UnsavedChunk]]  # by body

    @property
    def has_edits(self) -> bool:
        return any(self.chunks.values())


class Save:
    def __init__(self, game: Game, metadata: WorldMetadata, file: WorldFile | None = None) -> None:
        self.game, self.simulation, self.metadata = game, Simulation(game), metadata
        game.mode, game.difficulty = metadata.mode, metadata.difficulty
        self._entities = EntityRecords(game)
        self.thumbnail, self.is_closed = b"", False
        self.file: WorldFile | None = None
        self._palette: set[str] = set()  # every state that a saved chunk has had
        if file:
            self._bind(file)

    @classmethod
    def of(cls, request: WorldRequest, registry: Registry, read_only: bool = False) -> "Save":
        """A new world is not written until it is saved."""
        if request.metadata is None:
            assert request.path
            return cls.open(request.path, registry, read_only)
        metadata = replace(request.metadata, terrain=fixed_name(request.metadata.terrain))
        elevations = NO_ELEVATIONS if request.elevations is None else request.elevations
        recipe, lattice = usual_recipe(metadata, registry), lattice_of(metadata.size)
        body = Body(PLANET, Terrain(lattice, recipe, registry.blocks, metadata.seed, elevations))
        if file := WorldFile(request.path) if request.path else None:
            with suppress(OSError):
                file.claim()
        return cls(Game(registry, with_moon(registry, [body])), metadata, file)

    @classmethod
    def open(cls, path: Path, registry: Registry, read_only: bool = False) -> "Save":
        with ExitStack() as on_failure:
            file = WorldFile.open(path, read_only)
            on_failure.callback(file.close)
            # As one moment's records, since a writer may be adding and dropping some.
            with file.database.transaction():
                names = set(file.record_names()) - {"thumbnail"}
                records = LoadedRecords(
                    {name: file.record(name) for name in sorted(names)}, file.database
                )
            metadata = read_record(records, "label", WorldMetadata)
            palette = read_record(records, "palette", list[str])
            try:
                game = read_game(records, registry, palette)
            except DamagedError:
                raise
            except PlanetcraftError as error:
                raise PlanetcraftError(f"cannot open {file.path}: {error}") from error
            save = cls(game, metadata, file)
            save._palette.update(palette)
            with suppress(DamagedError):
                save.thumbnail = file.record("thumbnail")
            on_failure.pop_all()
        return save

    def close(self) -> None:
        if self.file and not self.is_closed:
            self.file.close()
        self.is_closed = True

    def save(self, path: Path | None = None) -> None:
        """With a path, go on in a new file there and leave the old one as it was."""
        snapshot, moved = self.snapshot(), path and WorldFile(path)
        if moved and not (self.file and self.file.path == moved.path):
            shortfall = self._move_to(moved, snapshot)
        else:
            shortfall = self.write(snapshot)
        self.confirm(snapshot)
        if shortfall:
            raise IncompleteError(shortfall)

    def snapshot(self, is_exact: bool = True) -> Snapshot:
        self.metadata = replace(self.metadata, mode=self.game.mode, difficulty=self.game.difficulty)
        records = records_of(self.game, self._entities.records(is_exact)) | {
            "label": encoded(self.metadata)
        }
        chunks = {name: body.chunks for name, body in self.game.bodies.items()}
        return Snapshot(
            records, {name: it.source.unsaved(it.snapshot) for name, it in chunks.items()}
        )

    def write(self, snapshot: Snapshot) -> str:
        """Any one thread may call this. Return what had to be left out, if anything."""
        if self.file is None:
            raise PlanetcraftError("this world has no file yet, so save needs a path")
        rows = self._rows(snapshot)
        return _shortfall(self.file, self.file.write(self._records(snapshot), rows))

    def confirm(self, snapshot: Snapshot) -> None:
        for name, saved in snapshot.chunks.items():
            self.game.bodies[name].chunks.source.mark_saved(saved)

    def _move_to(self, moved: WorldFile, snapshot: Snapshot) -> str:
        old, rows, gaps = self.file, self._rows(snapshot), Gaps()
        with ExitStack() as on_failure:
            on_failure.callback(moved.close)
            whole = old.completed(rows, gaps, self._in_memory) if old and old.exists else rows
            moved.create(self._records(snapshot), whole)
            on_failure.pop_all()
        self._bind(moved)
        if old:
            old.close()
        return _shortfall(moved, gaps)

    def _rows(self, snapshot: Snapshot) -> list[ChunkRow]:
        return [
            chunk_row(
                name, self.game.bodies[name].chunks.terrain, key, it.contents(), self._palette
            )
            for name, unsaved in snapshot.chunks.items()
            for key, it in unsaved.items()
        ]

    def _records(self, snapshot: Snapshot) -> Records:
        records = {**snapshot.records, "palette": msgspec.json.encode(sorted(self._palette))}
        return records | ({"thumbnail": self.thumbnail} if self.thumbnail else {})

    def _in_memory(self, body: str, number: int) -> ChunkRow | None:
        chunks, key = self.game.body(body).chunks, ChunkKey(*chunk_from_number(number))
        return (
            chunk_row(body, chunks.terrain, key, chunks.snapshot(key), set())
            if key in chunks
            else None
        )

    def _bind(self, file: WorldFile) -> None:
        self.file = file
        for name, body in self.game.bodies.items():
            if isinstance(archive := body.chunks.source.archive, FileArchive):
                # The same one, since workers may be about to read from it.
                archive.file = file
            else:
                body.chunks.source.archive = FileArchive(file, name, self.game.registry.blocks)


def _shortfall(file: WorldFile, gaps: Gaps) -> str:
    if not gaps:
        return ""
    return (
        f"{file.path} is saved, but its old file had been damaged or written over. Of its edited "
        f"chunks, {gaps['older']:,} may be older than they were, and {gaps['lost']:,} are "
        "untouched land again"
    )
