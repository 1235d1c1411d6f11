"""Ties a running world to its file.

Saving has three steps, so that the slow one can leave the main thread: `snapshot` copies what has
changed, `write` stores it, and `confirm` lets the world forget those copies.
"""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from planetcraft.content.blocks import builtin_blocks
from planetcraft.content.recipe import Recipe, fixed_name
from planetcraft.errors import PlanetcraftError
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import FLAT, Cell, has_cell, planet_lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS, Elevations
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.archive import FileArchive, chunk_row
from planetcraft.storage.file import WorldFile
from planetcraft.storage.real_planets import elevation_records, read_elevations
from planetcraft.storage.records import (
    SavedAnimal,
    State,
    WorldMetadata,
    encoded,
    read_record,
    usual_recipe,
)
from planetcraft.storage.world_list import WorldRequest
from planetcraft.world.chunks import Unsaved


class Snapshot(NamedTuple):
    records: dict[str, bytes]
    chunks: Mapping[ChunkKey, Unsaved]


class Save:
    def __init__(
        self, simulation: Simulation, metadata: WorldMetadata, file: WorldFile | None
    ) -> None:
        self.simulation, self.metadata = simulation, metadata
        self.file: WorldFile | None = None
        if file:
            self._bind(file)

    @classmethod
    def of(cls, request: WorldRequest, read_only: bool = False) -> "Save":
        """A new world is not written until it is saved."""
        if request.metadata is None:
            assert request.path
            return cls.open(request.path, read_only)
        metadata = replace(request.metadata, terrain=fixed_name(request.metadata.terrain))
        elevations = NO_ELEVATIONS if request.elevations is None else request.elevations
        simulation = _simulation(metadata, usual_recipe(metadata), elevations)
        if file := WorldFile(request.path) if request.path else None:
            with suppress(OSError):
                file.claim()
        return cls(simulation, metadata, file)

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> "Save":
        with ExitStack() as on_failure:
            file = WorldFile.open(path, read_only)
            on_failure.callback(file.close)
            metadata, state = read_record(file, WorldMetadata), read_record(file, State)
            recipe = read_record(file, Recipe)
            elevations = read_elevations(file) if metadata.heightmap else NO_ELEVATIONS
            try:
                simulation = _simulation(metadata, recipe, elevations)
                _restore(simulation, state)
            except PlanetcraftError as error:
                raise PlanetcraftError(f"cannot open {file.path}: {error}") from error
            on_failure.pop_all()
        return cls(simulation, metadata, file)

    def close(self) -> None:
        if self.file:
            self.file.close()

    def save(self, path: Path | None = None) -> None:
        """With a path, go on in a new file there and leave the old one as it was."""
        snapshot, moved = self.snapshot(), path and WorldFile(path)
        if moved and not (self.file and self.file.path == moved.path):
            with ExitStack() as on_failure:
                on_failure.callback(moved.close)
                self._write(moved, snapshot, self.file)
                on_failure.pop_all()
            self.close()
            self._bind(moved)
        else:
            self.write(snapshot)
        self.confirm(snapshot)

    def snapshot(self) -> Snapshot:
        simulation = self.simulation
        disturbed, due = simulation.updates.pending()
        state = State(
            simulation.ticks,
            simulation.hour,
            simulation.chunks.ceiling,
            simulation.avatar,
            [SavedAnimal(kind, pose) for kind, pose in simulation.herd.poses()],
            list(disturbed),
            list(due),
        )
        return Snapshot(encoded(self.metadata, state), simulation.chunks.unsaved())

    def write(self, snapshot: Snapshot) -> None:
        """Any one thread may call this."""
        if self.file is None:
            raise PlanetcraftError("this world has no file yet, so save needs a path")
        self._write(self.file, snapshot, None)

    def confirm(self, snapshot: Snapshot) -> None:
        self.simulation.chunks.mark_saved(snapshot.chunks)

    def _write(self, file: WorldFile, snapshot: Snapshot, base: WorldFile | None) -> None:
        terrain = self.simulation.chunks.terrain
        rows = (
            chunk_row(terrain, key, unsaved.blocks()) for key, unsaved in snapshot.chunks.items()
        )
        fixed = (
            {} if file.exists else encoded(terrain.recipe) | elevation_records(terrain.elevations)
        )
        file.write(fixed | snapshot.records, rows, base)

    def _bind(self, file: WorldFile) -> None:
        self.file, chunks = file, self.simulation.chunks
        chunks.archive = FileArchive(file, chunks.kinds)


def _simulation(metadata: WorldMetadata, recipe: Recipe, elevations: Elevations) -> Simulation:
    lattice = planet_lattice(metadata.size) if metadata.size else FLAT
    return Simulation(Terrain(lattice, recipe, builtin_blocks(), metadata.seed, elevations))


def _restore(simulation: Simulation, state: State) -> None:
    simulation.ticks, simulation.hour, simulation.avatar = state.ticks, state.hour, state.avatar
    simulation.chunks.ceiling = max(simulation.chunks.ceiling, state.ceiling)
    for name in state.avatar.hotbar:
        simulation.chunks.kinds.id_of(name)
    for animal in state.animals:
        simulation.herd.put(animal.kind, animal.pose)
    disturbed = [Cell(*cell) for cell in state.disturbed]
    due = [(delay, Cell(*cell)) for delay, cell in state.due]
    if not all(has_cell(simulation.lattice, cell) for cell in disturbed + [it[1] for it in due]):
        raise PlanetcraftError("it has liquid flowing outside the world")
    simulation.updates.resume(disturbed, due)
