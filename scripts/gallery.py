"""Renders the pictures in `docs/gallery/`. Run it with `python -m scripts.gallery`."""

import math
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from planetcraft import Cell, Controls, World
from planetcraft.game.commands import SetBlock
from planetcraft.game.constants import PLANET
from planetcraft.game.weather.fronts import severity_at
from planetcraft.game.weather.lightning import strikes_near
from planetcraft.limits import DEFAULT_SIZE, SIZES
from planetcraft.planet.box import Box, cell_beyond
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    column_from_position,
    ground_from_position,
    position_from_ground,
    up_at,
)
from planetcraft.planet.places import forward_from_heading, ground_from_place, heading_from_forward
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.locate import locate
from planetcraft.planet.vectors import Vector, advanced, pitched, subtract
from planetcraft.scene.effects.actors import Actors
from planetcraft.scene.photo import gaze_along, headless_renderer
from planetcraft.settings import RenderSettings
from scripts.cottage import cottage

FOLDER = Path(__file__).parents[1] / "docs" / "gallery"
_COTTAGE_CORNER = Cell(0, 504, 272, 131)
_LAUNCH_SEED, _PAD, _FLIGHT_SECONDS, _LAUNCH_HOUR = 3, (2, 198, 124), 8.4, 18.65
# In cells from the pad.
_FRIEND, _LAUNCH_CAMERA = (0, 8), ((5, 15, 3), (-2, 0, 6))
Camera = tuple[Vector, Vector]
Stage = Callable[[World], Camera]


class Shot(NamedTuple):
    seed: int
    stage: Stage
    hour: float
    style: str = "natural"
    size: int = DEFAULT_SIZE
    terrain: str = "default"
    on_moon: bool = False


def looking(world: World, eye: Vector, heading: float, pitch: float) -> Camera:
    forward = forward_from_heading(world._lattice, eye, heading)
    return eye, pitched(forward, up_at(world._lattice, eye), math.radians(pitch))


def over(latitude: float, longitude: float, altitude: float, heading: float, pitch: float) -> Stage:
    """`altitude` is in metres above the sea."""

    def stage(world: World) -> Camera:
        ground = ground_from_place(world._lattice, latitude, longitude)
        return looking(
            world, advanced(ground, up_at(world._lattice, ground), altitude), heading, pitch
        )

    return stage


def facing(place: str, away: float, above: float, turn: float, pitch: float) -> Stage:
    """The nearest place of a kind, from so many blocks before it and above it.

    The heading is `turn` from that towards its front, or else from north.
    """

    def stage(world: World) -> Camera:
        lattice = world._lattice
        ground, layer, front = locate(
            world._chunks.terrain, place, ground_from_place(lattice, 0, 0)
        )
        layer = (
            layer
            or world._chunks.terrain.survey(
                Patch(*column_from_position(lattice, ground), 1, 1)
            ).height[0, 0]
        )
        heading = turn + (
            heading_from_forward(lattice, ground, subtract(ground, front)) if front else 0
        )
        back = ground_from_position(
            lattice, advanced(ground, forward_from_heading(lattice, ground, heading), -away)
        )
        return looking(
            world, position_from_ground(lattice, back, float(layer + above)), heading, pitch
        )

    return stage


def among_animals(stage: Stage, seconds: float) -> Stage:
    """They appear round a player, who waits where the camera is."""

    def with_player(world: World) -> Camera:
        eye, direction = stage(world)
        top = world._chunks.surface(*column_from_position(world._lattice, eye))
        world.spawn(top._replace(layer=top.layer + 1))
        world.step(seconds)
        return eye, direction

    return with_player


def in_a_storm(stage: Stage) -> Stage:
    """At the next one, facing a bolt."""

    def at_a_strike(world: World) -> Camera:
        terrain, (eye, _) = world._chunks.terrain, stage(world)
        start = next(it for it in count(500, 5) if severity_at(terrain, eye, it) > 0.9)
        strikes = strikes_near(terrain, eye, start, start + 30)
        strike = min(strikes, key=lambda it: abs(math.dist(it.ground, eye) - 60))
        world._game.ticks = int(strike.seconds * 60) + 9
        heading = heading_from_forward(world._lattice, eye, subtract(strike.ground, eye))
        return looking(world, eye, heading + 12, 2)

    return at_a_strike


def furnished_cottage(world: World) -> Camera:
    """Across one of the cube's edges, on a levelled plot."""
    corner, plain = _COTTAGE_CORNER, World.flat(terrain="level")
    for (i, j, up), (name, state) in sorted(cottage().items(), key=lambda it: it[0][2]):
        plain.set_block(Cell(0, i, j, SEA_LEVEL + up), name, **state)
    sign = Cell(0, 4, -1, SEA_LEVEL + 3)
    plain._execute(SetBlock(PLANET, sign, plain._chunks.block(sign), b"Rose\nCottage"))
    with TemporaryDirectory() as folder:
        plain.export(
            model := Path(folder, "cottage.schem"), Cell(0, -3, -11, SEA_LEVEL - 3), (15, 20, 16)
        )
        world.paste(model, corner)
    eye, goal = (
        world.center(cell_beyond(world._lattice, Box(corner, (1, 1, 1)).moved(it).corner))
        for it in ((0, 1, 6), (8, 12, 7))
    )
    return eye, subtract(goal, eye)


def launch(size: tuple[int, int]) -> Image.Image:
    """A few seconds into a real flight, at dusk, with a friend to watch it."""
    world = World.planet(_LAUNCH_SEED, mode="survival")
    game, lattice = world._game, world._lattice
    pad = world._chunks.surface(*_PAD)
    game.difficulty = "peaceful"
    pilot, friend = (
        world.spawn(top._replace(layer=top.layer + 1))
        for top in (
            world._chunks.surface(pad.face, pad.i + i, pad.j + j) for i, j in ((2, 0), _FRIEND)
        )
    )
    pilot.give("rocket")
    pilot.hold("rocket")
    for aim in (0.45, 2.0):
        pilot.face(subtract(advanced(world.center(pad), pilot.up, aim), pilot.eye))
        pilot.use()
        world.step(0.2)
    # Or it would wait for the friend to board.
    pilot.controls = Controls(jump=True)
    world.step(1 / 30)
    pilot.controls = Controls()
    actors = Actors(game, PLANET)
    for _ in range(round(30 * _FLIGHT_SECONDS)):
        friend.face(subtract(pilot.eye, friend.eye))
        world.step(1 / 30)
        actors.step(1 / 30)
    eye, goal = (
        world.center(Cell(pad.face, pad.i + i, pad.j + j, pad.layer + up))
        for i, j, up in _LAUNCH_CAMERA
    )
    gaze, settings = (
        gaze_along(lattice, eye, subtract(goal, eye)),
        RenderSettings(quality="high", fov=54),
    )
    return headless_renderer().photo(
        game, PLANET, gaze, size, _LAUNCH_HOUR, settings, actors=actors
    )


SHOTS = {
    "town": Shot(3, facing("town", 60, 20, 200, -15), 15.5),
    "orbit": Shot(3, over(8, 150, 390, 0, -90), 14),
    "earth": Shot(1, over(10, 0, 5.2e6, 0, -90), 13, size=SIZES[-1]),
    "core": Shot(1, facing("core", 0, 11, 15, -12), 12),
    "cave": Shot(2, over(-16.21, 64.64, -55.6, 311, -3), 12),
    "arch": Shot(3, facing("arch", 40, 10, 20, -5), 16),
    "volcano": Shot(2, facing("volcano", 125, 2, 0, -18), 17.3),
    "aurora": Shot(2, over(56, 90, 14, 0, 14), 0),
    "storm": Shot(3, in_a_storm(facing("town", 50, 14, 200, 0)), 17),
    "reef": Shot(3, among_animals(facing("reef", 0, 4, 200, -12), 25), 11),
    "ink": Shot(3, facing("cliff", 60, 8, 100, -14), 10, "ink"),
    "planetrise": Shot(3, over(12, -98, 45, 83, -22), 16.3, size=2048, on_moon=True),
    "cottage": Shot(18, furnished_cottage, 15, terrain="v1"),
}


def picture(shot: Shot, size: tuple[int, int] = (1280, 720)) -> Image.Image:
    world = World.planet(shot.seed, shot.size, shot.terrain)
    world = (shot.on_moon and world.moon) or world
    return world.photo(*shot.stage(world), size, shot.hour, style=shot.style)


if __name__ == "__main__":
    for name, shot in SHOTS.items():
        picture(shot).save(FOLDER / f"{name}.jpg", quality=86)
    launch((1280, 720)).save(FOLDER / "launch.jpg", quality=86)
