"""Finds the nearest stretch of a biome."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import (
    column_from_position,
    ground_from_grid,
)
from planetcraft.planet.seams import NO_FACE
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch, columns_of
from planetcraft.planet.vectors import Vector

_SAMPLES = 96
_SEARCH_STEPS = (4, 16, 64, 256, 2048)
_TRIED_IN_A_ROUND = 24


def locate(terrain: Terrain, name: str, start: Vector) -> Vector:
    """The ground of a nearby place that lies well inside a biome."""
    names = [biome.name for biome in terrain.recipe.biomes]
    if name not in names:
        raise PlanetcraftError(f"there is no biome named {name!r}; there are {', '.join(names)}")
    lattice, wanted = terrain.lattice, names.index(name)
    for patches in _search_rounds(terrain, start):
        found = []
        for patch in patches:
            inside = terrain.survey(patch).biome == wanted
            company = sliding_window_view(np.pad(inside, 5), (11, 11)).sum(axis=(2, 3)) * inside
            chosen = (company >= max(0.9 * company.max(), 1)).ravel()
            found += [it for it in columns_of(lattice, patch)[chosen].tolist() if it[0] != NO_FACE]
        grounds = {(f, i, j): ground_from_grid(lattice, f, i + 0.5, j + 0.5) for f, i, j in found}
        nearest = sorted(grounds, key=lambda column: math.dist(grounds[column], start))
        # A coarse survey leaves out fine noise, so each find is checked.
        for column in nearest[:_TRIED_IN_A_ROUND]:
            if terrain.biome(*column) == wanted:
                return grounds[column]
    raise PlanetcraftError(f"no {name} was found on this world")


def _search_rounds(terrain: Terrain, start: Vector) -> Iterator[list[Patch]]:
    size, (face, i, j) = terrain.lattice.size, column_from_position(terrain.lattice, start)
    for step in _SEARCH_STEPS:
        if not size or step * _SAMPLES <= size:
            half = step * _SAMPLES // 2
            yield [Patch(face, i - half, j - half, step, _SAMPLES)]
    if size:
        count = min(size, 128)
        yield [Patch(face, 0, 0, size // count, count) for face in range(6)]
