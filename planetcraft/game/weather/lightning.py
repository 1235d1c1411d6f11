"""When and where lightning strikes. Each cell of space throws its own dice for each few seconds."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from planetcraft.game.weather.conditions import storminess
from planetcraft.game.weather.fronts import severity_at
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import altitude_from_position, ground_from_position
from planetcraft.planet.noise import HashRandom, hash_point, scramble
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.vectors import Vector

_CELL_IN_CLOUD_HEIGHTS = 1.4
_SLOT_SECONDS, _CHANCE = 2.0, 0.06
# A low sky has small storms, with few cells in them.
_LOW_CLOUDS, _CHANCE_UNDER_LOW_CLOUDS = 100.0, 0.14


class Strike(NamedTuple):
    seconds: float
    ground: Vector
    seed: int  # for its shape


def strikes_near(terrain: Terrain, position: Vector, start: float, end: float) -> Iterator[Strike]:
    """Those after `start` and up to `end`, within a few times the clouds' height."""
    side = _CELL_IN_CLOUD_HEIGHTS * cloud_layer(terrain.lattice).base
    x, y, z = (math.floor(it / side) for it in ground_from_position(terrain.lattice, position))
    for slot in range(math.floor(start / _SLOT_SECONDS), math.floor(end / _SLOT_SECONDS) + 1):
        yield from (it for it in _strikes(terrain, (x, y, z), slot) if start < it.seconds <= end)


@lru_cache(32)
def _strikes(terrain: Terrain, middle: tuple[int, int, int], slot: int) -> list[Strike]:
    lattice, base, strikes = terrain.lattice, cloud_layer(terrain.lattice).base, []
    side, seed = _CELL_IN_CLOUD_HEIGHTS * base, scramble(terrain.cloud_seed + slot)
    chance = _CHANCE_UNDER_LOW_CLOUDS if base < _LOW_CLOUDS else _CHANCE
    for x, y, z in product(*(range(it - 1, it + 2) for it in middle)):
        random = HashRandom(bits := hash_point(seed, x, y, z))
        if (luck := random.roll() / chance) >= 1:
            continue
        point = side * (x + random.roll()), side * (y + random.roll()), side * (z + random.roll())
        seconds = _SLOT_SECONDS * (slot + random.roll())
        # A slab one cell thick gives every part of the ground the same chance.
        is_in_slab = abs(altitude_from_position(lattice, point)) < side / 2
        if is_in_slab and luck < storminess(severity_at(terrain, point, seconds)):
            strikes.append(Strike(seconds, ground_from_position(lattice, point), bits))
    return strikes
