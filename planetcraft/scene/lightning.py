"""How a stroke of lightning looks."""

import math
from functools import lru_cache

import numpy as np

from planetcraft.game.weather.lightning import Strike
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import Lattice, up_at
from planetcraft.planet.places import east_and_north
from planetcraft.planet.vectors import Vector
from planetcraft.render.view import Lines

FLASH_SECONDS = 0.35
_COLOR = (4.0, 4.2, 6.0)
_KINKS, _FORKS = 36, 5


def brightness_of(lattice: Lattice, strike: Strike, eye: Vector, age: float) -> float:
    """It flickers once as it dies away."""
    remoteness = math.dist(strike.ground, eye) / (2 * cloud_layer(lattice).base)
    share = age / FLASH_SECONDS
    return (1 - share) * (0.7 + 0.3 * math.cos(11 * share)) / (1 + remoteness**2)


@lru_cache(4)
def bolt_of(lattice: Lattice, strike: Strike) -> Lines:
    """A crooked path from the clouds to the sea's level, with forks that end in the air."""
    random, down = np.random.default_rng(strike.seed), np.array([0.0, 0.0, -1.0])
    trunk = np.cumsum(down + random.normal(0, (0.6, 0.6, 0.15), (_KINKS, 3)), axis=0)
    paths = [trunk]
    for start in random.integers(2, 2 * _KINKS // 3, _FORKS):
        way = 0.7 * down + random.normal(0, (0.6, 0.6, 0), 3)
        steps = way + random.normal(0, 0.4, (random.integers(4, 11), 3))
        paths.append(np.cumsum([trunk[start], *steps], axis=0))
    segments = np.concatenate([np.stack([it[:-1], it[1:]], axis=1) for it in paths]) - trunk[-1]
    axes = np.array([*east_and_north(lattice, strike.ground), up_at(lattice, strike.ground)])
    scale = cloud_layer(lattice).base / (trunk[0, 2] - trunk[-1, 2])
    return Lines(strike.ground + scale * segments @ axes, _COLOR, shows_through=False)
