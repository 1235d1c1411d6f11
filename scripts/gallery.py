"""Renders the pictures in `docs/gallery/`. Run it with `python -m scripts.gallery`."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from planetcraft import Cell, World
from planetcraft.planet.lattice import planet_lattice, up_at
from planetcraft.planet.places import forward_from_heading
from planetcraft.planet.vectors import advanced, pitched

FOLDER = Path(__file__).parents[1] / "docs" / "gallery"
SEED, SIZE = 2, 512


class Shot(NamedTuple):
    cell: Cell
    heading: float
    pitch: float
    altitude: float = 0.0
    options: dict[str, Any] = {}  # noqa: RUF012


def shots(world: World) -> dict[str, Shot]:
    ground = world.surface(33.3, -14.2)
    return {"ground": Shot(ground, 220, -5, 4, {"hour": 14})}


def main() -> None:
    world, lattice = World.planet(SEED, SIZE), planet_lattice(SIZE)
    for name, (cell, heading, pitch, altitude, options) in shots(world).items():
        up = up_at(lattice, world.center(cell))
        eye = advanced(world.center(cell), up, altitude)
        direction = pitched(forward_from_heading(lattice, eye, heading), up, math.radians(pitch))
        world.photo(eye, direction, **options).save(FOLDER / f"{name}.jpg", quality=88)


if __name__ == "__main__":
    main()
