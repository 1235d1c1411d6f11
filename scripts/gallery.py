"""Renders the pictures in `docs/gallery/`. Run it with `python -m scripts.gallery`."""

import math
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from planetcraft import Cell, World
from planetcraft.game.commands import SetBlock, Spawn
from planetcraft.game.constants import PLANET
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.box import Box, cell_beyond
from planetcraft.planet.lattice import SEA_LEVEL, planet_lattice, up_at
from planetcraft.planet.places import forward_from_heading
from planetcraft.planet.vectors import Vector, advanced, pitched, subtract
from scripts.cottage import cottage

FOLDER = Path(__file__).parents[1] / "docs" / "gallery"
LATTICE = planet_lattice(DEFAULT_SIZE)
_COTTAGE_CORNER = Cell(0, 504, 272, 131)
Camera = tuple[Vector, Vector]


class Shot(NamedTuple):
    seed: int
    stage: Callable[[World], Camera]
    hour: float
    style: str = "natural"


def looking(eye: Vector, heading: float, pitch: float) -> Camera:
    forward = forward_from_heading(LATTICE, eye, heading)
    return eye, pitched(forward, up_at(LATTICE, eye), math.radians(pitch))


def over(
    latitude: float, longitude: float, altitude: float, heading: float, pitch: float
) -> Callable[[World], Camera]:
    """`altitude` is in metres above the sea."""

    def stage(world: World) -> Camera:
        shore = world.center(world.surface(latitude, longitude)._replace(layer=SEA_LEVEL))
        return looking(advanced(shore, up_at(LATTICE, shore), altitude), heading, pitch)

    return stage


def cave(world: World) -> Camera:
    for cell in (Cell(0, i, j, 21) for i in range(8, 400, 5) for j in range(8, 400, 5)):
        column = [world.block(cell._replace(layer=layer)) for layer in range(15, 30)]
        if column == ["lava"] + ["air"] * 14:
            return looking(world.center(cell), 48, -10)
    raise LookupError("this world has no tall cave over lava")


def animals(world: World) -> Camera:
    for kind, latitude, longitude in (
        *(("sheep", 29.0, -6.3), ("sheep", 29.1, -5.7), ("sheep", 29.9, -5.6)),
        *(("chicken", 28.8, -6.2), ("chicken", 29.0, -6.6)),
    ):
        top = world.surface(latitude, longitude)
        world._execute(Spawn(PLANET, top._replace(layer=top.layer + 1), kind))
    world.step(1.1)
    top = world.surface(28.5, -6.7)
    return looking(world.center(top._replace(layer=top.layer + 2)), 42, -10)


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
        world.center(cell_beyond(LATTICE, Box(corner, (1, 1, 1)).moved(it).corner))
        for it in ((0, 1, 6), (8, 12, 7))
    )
    return eye, subtract(goal, eye)


SHOTS = {
    "ground": Shot(1, over(-0.6, -155.52, 19, 326, -17), 14.5),
    "sunset": Shot(7, over(-7.02, -148.6, 9, 255, -6), 18.05),
    "night": Shot(3, over(-1.3, 103.7, 20, 45, -16), 21.5),
    "cave": Shot(3, cave, 12),
    "reef": Shot(8, over(10.2, 154.4, -2.6, 345, -10), 11),
    "orbit": Shot(3, over(8, 88, 370, 0, -90), 15.6),
    "ink": Shot(8, over(9.13, 157.12, 9, 313, -8), 10, "ink"),
    "delta": Shot(3, over(12, 92.8, 62, 0, -48), 11),
    "cottage": Shot(18, furnished_cottage, 15),
    "animals": Shot(3, animals, 9),
}


def picture(shot: Shot, size: tuple[int, int] = (1280, 720)) -> Image.Image:
    world = World.planet(shot.seed)
    return world.photo(*shot.stage(world), size, shot.hour, style=shot.style)


if __name__ == "__main__":
    for name, shot in SHOTS.items():
        picture(shot).save(FOLDER / f"{name}.jpg", quality=86)
