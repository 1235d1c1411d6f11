"""A script's world. Each change is a command, carried out before the call returns."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self, cast

from planetcraft import arguments
from planetcraft.api.cells import checked_cell
from planetcraft.api.player import Player
from planetcraft.arguments import FilePath
from planetcraft.content.builtin import builtin_registry
from planetcraft.content.recipe import recipe_names
from planetcraft.errors import PlanetcraftError
from planetcraft.formats.models import check_export_path, read_model, write_model
from planetcraft.game.commands import Command, Paste, Redo, SetBlock, SetHour, Undo
from planetcraft.game.constants import MODES, MOON, OPERATOR, PLANET, Mode
from planetcraft.game.game import Game
from planetcraft.game.items.containers import contents_at
from planetcraft.game.items.scope import recipes_of
from planetcraft.game.items.stacks import counts_in
from planetcraft.game.simulation import Simulation
from planetcraft.game.space import transform
from planetcraft.limits import DEFAULT_SIZE, FLAT_REACH, PICTURE_SIDES, SEEDS, SIZES
from planetcraft.physics.ray import Hit, cast_ray
from planetcraft.planet import lattice, seams
from planetcraft.planet.box import Box, check_fit
from planetcraft.planet.lattice import Cell
from planetcraft.planet.places import ground_from_place
from planetcraft.planet.vectors import Vector
from planetcraft.settings import RenderSettings
from planetcraft.storage.real_planets import with_heightmap
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.saves import Save
from planetcraft.storage.world_list import WorldRequest
from planetcraft.world.chunks import Chunks
from planetcraft.world.reader import read_box_now

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_STEP = 24 * 3600.0


@dataclass(frozen=True)
class Animal:
    kind: str
    position: Vector
    """Of its feet, in metres."""


@dataclass(frozen=True)
class Recipe:
    item: str
    count: int
    needs: dict[str, int]
    """Where any of a kind will do, as with planks, this names the commonest."""
    station: str | None
    """The block that must be in reach."""


@dataclass(frozen=True)
class Pasted:
    """Made by `World.paste`."""

    placed: int
    """How many blocks the model has, air aside."""
    substituted: dict[str, str]
    """Our block for each foreign name or colour that has no exact match."""


class World:
    """A planet, a moon or a flat world. Make one with `planet` or `flat`, not the constructor."""

    def __init__(self, save: Save, body: str = PLANET) -> None:
        self._save, self._body, self._lattice = save, body, save.game.body(body).lattice

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    @classmethod
    def planet(
        cls,
        seed: int = 0,
        size: int = DEFAULT_SIZE,
        terrain: str = "default",
        heightmap: FilePath | None = None,
        ocean: float | None = None,
        left_longitude: float | None = None,
        mode: str = "creative",
    ) -> Self:
        """A new round world, with `size` columns along each side of its six faces.

        With a `heightmap`, it has that image's land, and `ocean` is the share that is sea.
        `left_longitude` is that of the image's left edge: -180, unless a GeoTIFF says otherwise.
        """
        limits = f"a power of two from {SIZES[0]} to {SIZES[-1]:,}"
        request = _new_world(arguments.whole("size", size, SIZES, limits), seed, terrain, mode)
        share = None if ocean is None else arguments.real("ocean", ocean, 0, 1)
        left = (
            None
            if left_longitude is None
            else arguments.real("left_longitude", left_longitude, -360, 360)
        )
        if heightmap is not None:
            request = with_heightmap(
                request, arguments.path(heightmap), share, builtin_registry(), left
            )
        elif share is not None or left is not None:
            raise PlanetcraftError(
                f"{'left_longitude' if share is None else 'ocean'} needs a heightmap"
            )
        return cls(Save.of(request, builtin_registry()))

    @classmethod
    def flat(cls, seed: int = 0, terrain: str = "default", mode: str = "creative") -> Self:
        """A new endless world."""
        return cls(Save.of(_new_world(0, seed, terrain, mode), builtin_registry()))

    @classmethod
    def open(cls, path: FilePath, read_only: bool = False) -> Self:
        """A saved world. Only one game or script at a time can have it, unless `read_only`."""
        return cls(
            Save.open(
                arguments.path(path), builtin_registry(), arguments.switch("read_only", read_only)
            )
        )

    def save(self, path: FilePath | None = None) -> None:
        """Write what has changed. A `path` moves the world to a new file, which must not exist."""
        self._opened.save(None if path is None else arguments.path(path))

    def close(self) -> None:
        """Let go of the file. What was not saved is discarded."""
        self._save.close()

    @cached_property
    def moon(self) -> "World | None":
        """It has its own cells and axes, and shares the clock, the history and the save."""
        has_one = self._body == PLANET and self._game.orbit
        return World(self._save, MOON) if has_one else None

    @property
    def moon_position(self) -> Vector | None:
        """Of its centre, now."""
        return transform(self._game, PLANET, MOON).origin if self.moon else None

    @property
    def animals(self) -> tuple[Animal, ...]:
        """The animals near players, as they are now."""
        return self._entities("walks", "swarms")

    @property
    def monsters(self) -> tuple[Animal, ...]:
        return self._entities("is_monster")

    @property
    def hour(self) -> float:
        """Solar time at the planet's longitude 0."""
        return self._game.hour

    @hour.setter
    def hour(self, hour: float) -> None:
        self._execute(SetHour(arguments.real("hour", hour) % 24))

    @property
    def recipes(self) -> tuple[Recipe, ...]:
        return tuple(
            Recipe(
                it.item, it.amount, {need.items[0]: need.amount for need in it.needs}, it.station
            )
            for it in recipes_of(self._game)
        )

    def contents(self, cell: Cell) -> dict[str, int]:
        """How many of each item the container there holds."""
        return dict(counts_in(contents_at(self._game, self._chunks, self._checked(cell)).slots))

    def cell_at(self, position: Iterable[float]) -> Cell:
        return lattice.cell_from_position(self._lattice, arguments.vector("position", position))

    def center(self, cell: Cell) -> Vector:
        return lattice.center_of(self._lattice, self._placed(cell))

    def neighbors(self, cell: Cell) -> tuple[Cell, ...]:
        """Four cells sideways, in order around; then the one below, then the one above."""
        return seams.neighbors(self._lattice, self._checked(cell))

    def surface(self, a: float, b: float) -> Cell:
        """The highest block to stand on at a latitude and longitude, or at an x and y."""
        ground = ground_from_place(self._lattice, arguments.real("a", a), arguments.real("b", b))
        return self._chunks.surface(*lattice.column_from_position(self._lattice, ground))

    def block(self, cell: Cell) -> str:
        return self._chunks.blocks.names[self._chunks.block(self._checked(cell))]

    def state(self, cell: Cell) -> dict[str, int | str | bool]:
        """How the block there lies. It is empty for a plain cube."""
        return dict(self._chunks.blocks.values(self._chunks.block(self._checked(cell))))

    def set_block(self, cell: Cell, name: str, **state: int | str | bool) -> None:
        """Properties that are left out take their defaults. A door or a bed sets both its cells."""
        checked = self._checked(cell)
        self._execute(SetBlock(self._body, checked, self._chunks.blocks.checked_state(name, state)))

    def paste(self, path: FilePath, cell: Cell, turns: int = 0) -> Pasted:
        """Lay a model from that cell along +i, +j and up. Its air overwrites.

        `turns` are quarter turns anticlockwise, after which its lowest corner is again at the cell.
        """
        corner, file = self._checked(cell), arguments.path(path)
        turns = arguments.whole("turns", turns, SEEDS, "a whole number")
        volume, substituted = read_model(
            file, self._game.registry.mappings, lattice.LAYERS - corner.layer
        )
        self._execute(
            Paste(self._body, corner, volume.turned(self._chunks.blocks, turns), str(file))
        )
        return Pasted(volume.count_blocks(), substituted)

    def export(self, path: FilePath, cell: Cell, extent: tuple[int, int, int]) -> None:
        """Write the box of (along i, along j, up) cells from that corner as `.schem` or `.glb`."""
        along_i, along_j, height = (
            arguments.whole("each side of extent", side, range(1, 2**63), "a whole number above 0")
            for side in arguments.several("extent", extent, 3)
        )
        box, file = Box(self._checked(cell), (along_i, along_j, height)), arguments.path(path)
        check_export_path(file)
        check_fit(self._lattice, box, f"the box for {file}")
        registry = self._game.registry
        write_model(file, read_box_now(self._chunks, box), registry.textures, registry.mappings)

    def undo(self) -> bool:
        """Take back one edit or one whole paste. Return whether there was one."""
        possible = bool(self._game.operator.history.done)
        self._execute(Undo())
        return possible

    def redo(self) -> bool:
        possible = bool(self._game.operator.history.undone)
        self._execute(Redo())
        return possible

    def light(self, cell: Cell) -> tuple[int, int]:
        """Sky light and block light, each from 0 to 15."""
        return self._chunks.light(self._checked(cell))

    def biome(self, cell: Cell) -> str:
        """The name of the biome of a cell's column. Building does not change it."""
        terrain = self._chunks.terrain
        return terrain.recipe.biomes[terrain.biome(*self._checked(cell)[:3])].name

    def raycast(
        self, origin: Iterable[float], direction: Iterable[float], reach: float
    ) -> Hit | None:
        """The first block within `reach` metres, by its real shape. Liquids are passed through."""
        reach = arguments.real("reach", reach, 0, math.inf)
        start = self._within_reach("origin", origin)
        return cast_ray(self._chunks, start, arguments.direction(direction), reach)

    def spawn(self, cell: Cell) -> Player:
        """Add a player who stands in the middle of that cell's floor."""
        return Player(self._simulation, self._simulation.join(at=(self._body, self._placed(cell))))

    def step(self, seconds: float) -> None:
        """Run that much game time in fixed ticks. The remainder counts towards the next call."""
        self._simulation.step(arguments.real("seconds", seconds, 0, _LONGEST_STEP))

    def photo(
        self,
        position: Iterable[float],
        direction: Iterable[float],
        size: tuple[int, int] = (1280, 720),
        hour: float = 12,
        view: str = "lit",
        style: str = "natural",
        quality: str = "high",
    ) -> "Image":
        """A picture from the game's renderer, 70 degrees tall. `hour` is the time at the camera."""
        # Imported here because nothing else needs OpenGL.
        from planetcraft.scene.photo import gaze_along, headless_renderer

        limits = f"from {PICTURE_SIDES[0]} to {PICTURE_SIDES[-1]}"
        width, height = (
            arguments.whole("each side of size", side, PICTURE_SIDES, limits)
            for side in arguments.several("size", size, 2)
        )
        eye = self._within_reach("position", position)
        gaze = gaze_along(self._lattice, eye, arguments.direction(direction))
        settings = RenderSettings(quality=quality, style=style, view=view)
        return headless_renderer().photo(
            self._game, self._body, gaze, (width, height), arguments.real("hour", hour), settings
        )

    @property
    def _opened(self) -> Save:
        if self._save.is_closed:
            raise PlanetcraftError("this world has been closed")
        return self._save

    @property
    def _simulation(self) -> Simulation:
        return self._opened.simulation

    @property
    def _chunks(self) -> Chunks:
        return self._game.body(self._body).chunks

    @property
    def _game(self) -> Game:
        return self._opened.game

    def _entities(self, *traits: str) -> tuple[Animal, ...]:
        store = self._game.entities
        return tuple(
            Animal(
                store.kinds[row["kind"]],
                lattice.position_from_ground(self._lattice, *store.collider_of(row)[:2]),
            )
            for row in store.on(self._body)
            if any(store.traits[row["kind"]][it] for it in traits)
        )

    def _execute(self, command: Command) -> None:
        self._simulation.execute(OPERATOR, command)

    def _within_reach(self, name: str, position: Iterable[float]) -> Vector:
        point = arguments.vector(name, position)
        if max(map(abs, point)) > FLAT_REACH:
            raise PlanetcraftError(f"{name} must be within {FLAT_REACH:,} m of 0, not {point}")
        return point

    def _placed(self, cell: Cell) -> Cell:
        """A planet's layers thicken with height, and soon outgrow any number."""
        checked, highest = self._checked(cell), lattice.layer_from_altitude(self._lattice, 2.0**40)
        if checked.layer > highest:
            raise PlanetcraftError(f"layer must be at most {highest:,.0f}, not {checked.layer}")
        return checked

    def _checked(self, cell: Cell) -> Cell:
        return checked_cell(self._lattice, cell)


def _new_world(size: int, seed: int, terrain: str, mode: str) -> WorldRequest:
    seed = arguments.whole("seed", seed, SEEDS, "a whole number that fits in 64 bits")
    return WorldRequest(
        None,
        WorldMetadata(
            "",
            size,
            seed,
            arguments.one_of("terrain", terrain, recipe_names(builtin_registry().folder)),
            mode=cast(Mode, arguments.one_of("mode", mode, MODES)),
        ),
    )
