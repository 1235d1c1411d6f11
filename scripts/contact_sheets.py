"""Renders sheets for judging the land by eye: `python -m scripts.contact_sheets FOLDER`.

Each has a column for each seed. One shows a size of planet from ever higher over the start, and one
shows its caves and core.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product, takewhile
from pathlib import Path

from PIL import Image

from planetcraft import World
from planetcraft.game.constants import EYE_HEIGHT
from planetcraft.game.players.start import world_start
from planetcraft.planet.horizon import horizon_dip
from planetcraft.planet.lattice import position_from_ground, up_at
from planetcraft.planet.vectors import Vector, advanced, pitched, unit
from scripts.gallery import Camera, facing, looking

_FRAME, _HOUR = (800, 450), 9
_CAVES = "lush_cave", "crystal_cave", "mushroom_cave", "core"
_HEIGHTS, _DOWN = (0, 200, 2_000, 50_000), math.radians(20)
_SIGHT, _TURNS = 60, range(0, 360, 15)


def above_start(world: World, metres: float) -> Camera:
    lattice, start = world._lattice, world_start(world._game)
    eye = position_from_ground(lattice, start.ground, start.layer + EYE_HEIGHT)
    up = up_at(lattice, eye)
    eye = advanced(eye, up, metres)
    pitch = -min(_DOWN + 1.2 * horizon_dip(lattice, eye), math.pi / 2) if metres else start.pitch
    return eye, pitched(unit(start.forward), up, pitch)


def inside(world: World, place: str) -> Camera:
    """From over where `locate` puts it, the way with the most room and light."""
    low, up = facing(place, 0, 3, 0, 90)(world)

    def room(view: tuple[Vector, int]) -> float:
        rays = (looking(world, view[0], view[1] + it, -8) for it in range(-45, 46, 15))
        return sum(_interest(world, *ray) for ray in rays)

    return looking(world, *max(product((low, advanced(low, up, 4)), _TURNS), key=room), -8)


def _interest(world: World, eye: Vector, direction: Vector) -> float:
    cells = (world.cell_at(advanced(eye, direction, it)) for it in range(_SIGHT))
    clear = takewhile(lambda cell: world.block(cell) == "air", cells)
    return math.sqrt(sum(1 + world.light(cell)[1] for cell in clear))


def sheet(worlds: Sequence[World], stages: Sequence[Callable[[World], Camera]]) -> Image.Image:
    found = Image.new("RGB", (_FRAME[0] * len(worlds), _FRAME[1] * len(stages)))
    for (column, world), (row, stage) in product(enumerate(worlds), enumerate(stages)):
        found.paste(
            world.photo(*stage(world), _FRAME, _HOUR), (column * _FRAME[0], row * _FRAME[1])
        )
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[512, 4096, 2**23])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for size in options.sizes:
        planets = [World.planet(seed, size) for seed in options.seeds]
        orbit = 1.1 * planets[0]._lattice.radius
        heights = [*(it for it in _HEIGHTS if it < orbit), orbit]
        stages = [partial(above_start, metres=it) for it in heights]
        sheet(planets, stages).save(options.folder / f"{size}.png")
        caves = [partial(inside, place=it) for it in _CAVES]
        sheet(planets, caves).save(options.folder / f"{size}-caves.png")
