"""Where the fronts are. The world moves through a cube of severities, which repeats.

A severity runs from 0, which is fair, through `RAIN` and `STORM` to 1. A cube has no seams and no
poles, and it serves both shapes of world.
"""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Floats
from planetcraft.game.weather.noise import noise_cube
from planetcraft.planet.lattice import ground_from_position, is_round, up_at
from planetcraft.planet.noise import HashRandom, smoothstep
from planetcraft.planet.places import east_and_north
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.vectors import Vector, vector_of

RAIN, STORM = 0.4, 0.72
_SIDE = 64
# The share of the world that is milder than each severity.
_SHARES = {0.0: 0.68, RAIN: 0.86, STORM: 0.96, 1.0: 0.992}
# A new world is fair until the first of these seconds, and its fronts are full grown at the second.
_FIRST_FRONTS, _GROWN = 150.0, 450.0
# Like the sun, fronts take as long to go round a large planet as a small one.
_LAP_SECONDS, _CUBE_IN_RADII = 4200.0, 2.7
_FLAT_CUBE, _FLAT_WIND = 9000.0, 4.0  # metres, and metres a second
# The world also drifts through the cube, so that no lap is like the last. In sides a second.
_DRIFT = np.array([0.31, 0.53, 0.79]) / 8400
_CORNERS = np.array(list(product((0, 1), repeat=3)))
_BEARINGS, _RINGS = 72, 160


class Fronts(NamedTuple):
    """At one moment. The severity over some ground is `cube` at `axes @ ground + offset`."""

    cube: Bytes  # [x, y, z], with 255 for 1 and a side of 1
    axes: Floats
    offset: Floats
    calm: float  # taken off every severity

    def severities(self, grounds: Floats) -> Floats:
        texels = (grounds @ self.axes.T + self.offset) * _SIDE - 0.5
        first = np.floor(texels)[:, None]
        within = texels[:, None] - first
        x, y, z = ((first.astype(np.int64) + _CORNERS) % _SIDE).transpose(2, 0, 1)
        weights = np.where(_CORNERS, within, 1 - within).prod(axis=2)
        severities = (self.cube[x, y, z] * weights).sum(axis=1) / 255
        return np.clip(severities - self.calm, 0.0, 1.0 - self.calm)


def fronts_at(terrain: Terrain, seconds: float) -> Fronts | None:
    """None for a world with no clouds."""
    if terrain.recipe.cloud_cover <= 0:
        return None
    lattice, (cube, tilt) = terrain.lattice, _cube_and_tilt(terrain.cloud_seed)
    offset = _DRIFT * seconds
    if is_round(lattice):
        angle = math.tau * seconds / _LAP_SECONDS
        cosine, sine = math.cos(angle), math.sin(angle)
        westward = np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])
        axes = tilt @ westward / (_CUBE_IN_RADII * lattice.radius)
    else:
        axes = tilt / _FLAT_CUBE
        offset -= axes[:, 0] * _FLAT_WIND * seconds
    return Fronts(cube, axes, offset, smoothstep(_GROWN, _FIRST_FRONTS, seconds))


def severity_at(terrain: Terrain, position: Vector, seconds: float) -> float:
    if not (fronts := fronts_at(terrain, seconds)) or fronts.calm == 1:
        return 0.0
    return float(fronts.severities(np.array([ground_from_position(terrain.lattice, position)]))[0])


def nearest_front(
    terrain: Terrain, position: Vector, seconds: float, severity: float
) -> Vector | None:
    """The nearest ground where it is at least that bad, if there is any."""
    if not (fronts := fronts_at(terrain, seconds)):
        return None
    lattice, bearings = terrain.lattice, np.arange(_BEARINGS) * math.tau / _BEARINGS
    ways = np.c_[np.cos(bearings), np.sin(bearings)] @ np.array(east_and_north(lattice, position))
    rings = np.linspace(0, 1, _RINGS)[:, None, None] ** 1.5
    if is_round(lattice):
        up = np.array(up_at(lattice, position))
        grounds = (np.cos(math.pi * rings) * up + np.sin(math.pi * rings) * ways) * lattice.radius
    else:
        grounds = np.array(ground_from_position(lattice, position)) + _FLAT_CUBE * rings * ways
    grounds = grounds.reshape(-1, 3)
    found = np.flatnonzero(fronts.severities(grounds) >= severity)
    return vector_of(grounds[found[0]]) if len(found) else None


@lru_cache(8)
def _cube_and_tilt(seed: int) -> tuple[Bytes, Floats]:
    """The tilt keeps a flat world from seeing the cube repeat."""
    noise, random = noise_cube(seed, _SIDE), HashRandom(seed)
    # Fronts are long bands where the noise passes zero, and a turned copy of it breaks them up.
    strength = np.roll(noise, _SIDE // 2, (0, 1, 2)).transpose(1, 2, 0)
    score = strength - 3.2 * np.sqrt(noise * noise + 0.03)
    knots = np.quantile(score[::2, ::2, ::2], list(_SHARES.values()))
    cube = np.round(255 * np.interp(score, knots, list(_SHARES))).astype(np.uint8)
    first, second = ([random.roll() - 0.5 for _ in range(3)] for _ in range(2))
    third = np.cross(first, second)
    tilt = np.array([first, np.cross(third, first), third])
    return cube, tilt / np.linalg.norm(tilt, axis=1, keepdims=True)
