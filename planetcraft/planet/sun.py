"""Where the sun is. It circles the planet's equator, so the hour depends on the longitude.

On the moon, each function also needs the transform from the planet's axes.
"""

import math

from planetcraft.planet.lattice import Lattice, is_round
from planetcraft.planet.places import east_and_north, place_from_position
from planetcraft.planet.transform import IDENTITY, Transform
from planetcraft.planet.vectors import Vector, advanced, cross, scaled

# A flat world has the sky of this latitude, so that noon does not light all walls alike.
_FLAT_LATITUDE = math.radians(24)


def _hours_ahead(lattice: Lattice, position: Vector) -> float:
    return place_from_position(lattice, position)[1] / 15 if is_round(lattice) else 0.0


def local_hour(
    lattice: Lattice, position: Vector, hour: float, from_planet: Transform = IDENTITY
) -> float:
    """Solar time at `position` when it is `hour` at the planet's longitude 0."""
    if from_planet is not IDENTITY:
        hour = 12 - _hours_ahead(lattice, heavens(lattice, hour, from_planet)[0])
    return (hour + _hours_ahead(lattice, position)) % 24


def prime_hour(
    lattice: Lattice, position: Vector, hour: float, from_planet: Transform = IDENTITY
) -> float:
    """Solar time at the planet's longitude 0 when it is `hour` at `position`."""
    hour -= _hours_ahead(lattice, position)
    if from_planet is not IDENTITY:
        # The sun lies where the plane of its meridian here meets the planet's equator.
        east = east_and_north(lattice, heavens(lattice, hour)[0])[0]
        sun = from_planet.inverse().direction(cross(east, from_planet.z))
        hour = 12 - _hours_ahead(lattice, sun)
    return hour % 24


def describe_hour(hour: float) -> str:
    hours, minutes = divmod(int(hour * 60 + 1e-6), 60)
    return f"{hours % 24:02}:{minutes:02}"


def heavens(
    lattice: Lattice, hour: float, from_planet: Transform = IDENTITY
) -> tuple[Vector, Vector, Vector]:
    """The axes that the sky turns with: towards the sun, square to it, and the pole."""
    noon, east, pole, _ = from_planet
    if not is_round(lattice):
        sine, cosine = math.sin(_FLAT_LATITUDE), math.cos(_FLAT_LATITUDE)
        noon, east, pole = (0.0, -sine, cosine), (1.0, 0.0, 0.0), (0.0, cosine, sine)
    angle = (12 - hour) * math.pi / 12
    sun = advanced(scaled(noon, math.cos(angle)), east, math.sin(angle))
    return sun, cross(pole, sun), pole
