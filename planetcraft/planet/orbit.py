"""Where the moon is. That depends on the two sizes and the world's clock alone."""

import math
from functools import lru_cache
from typing import NamedTuple

from planetcraft.limits import SIZES
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import Lattice
from planetcraft.planet.transform import Transform
from planetcraft.planet.vectors import cross, leveled, scaled, unit

_HALF_WIDTH = math.radians(2)  # from the ground beneath it
# It falls behind the sun by one turn in eight days of the usual length.
_SECONDS_A_TURN = 20 * 60 * 8 / 7
# It swings north and south a little faster than its phases go, so only some are eclipses.
_INCLINATION, _SECONDS_A_SWING = math.radians(14), 20 * 60 * 6.9
_FIRST_LONGITUDE, _FIRST_SWING = 2.4, 0.6
_ARRIVAL_IN_RADII, _HYSTERESIS = 6.0, 1.15
CLEAR_OF_SPACE = 1.2
"""A traveller changes bodies at least this many times as far out as either's edge of space."""


def moon_size(planet_size: int) -> int:
    return max(planet_size // 4, SIZES[0])


class Orbit(NamedTuple):
    """In metres from the moon's centre."""

    distance: float  # to the planet's
    arrival: float  # a traveller who comes this close is on the moon
    departure: float  # until they are this far away

    def planet_from_moon(self, seconds: float) -> Transform:
        """The moon's longitude 0 faces the planet."""
        return _transforms(self.distance, seconds)[0]

    def moon_from_planet(self, seconds: float) -> Transform:
        return _transforms(self.distance, seconds)[1]


def orbit_of(planet: Lattice, moon: Lattice) -> Orbit:
    arrival = max(_ARRIVAL_IN_RADII * moon.radius, CLEAR_OF_SPACE * edge_of_space(moon))
    departure = _HYSTERESIS * arrival
    # The layers of a tiny body reach many radii up, so its moon has to look a little smaller.
    least = departure + CLEAR_OF_SPACE * edge_of_space(planet)
    return Orbit(
        max(planet.radius + moon.radius / math.sin(_HALF_WIDTH), least), arrival, departure
    )


@lru_cache(maxsize=4)
def _transforms(distance: float, seconds: float) -> tuple[Transform, Transform]:
    longitude = _FIRST_LONGITUDE - math.tau * seconds / _SECONDS_A_TURN
    latitude = _INCLINATION * math.sin(_FIRST_SWING + math.tau * seconds / _SECONDS_A_SWING)
    ring = math.cos(latitude)
    x = -ring * math.cos(longitude), -ring * math.sin(longitude), -math.sin(latitude)
    z = unit(leveled((0.0, 0.0, 1.0), x))
    planet_from_moon = Transform(x, cross(z, x), z, scaled(x, -distance))
    return planet_from_moon, planet_from_moon.inverse()
