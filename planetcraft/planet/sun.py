"""Where the sun is. It circles the equator, so the hour depends on the longitude."""

import math

from planetcraft.planet.lattice import Lattice, is_round
from planetcraft.planet.places import place_from_position
from planetcraft.planet.vectors import Vector, advanced, cross, scaled

# A flat world has the sky of this latitude, so that noon does not light all walls alike.
_FLAT_LATITUDE = math.radians(24)


def _hours_ahead(lattice: Lattice, position: Vector) -> float:
    return place_from_position(lattice, position)[1] / 15 if is_round(lattice) else 0.0


def local_hour(lattice: Lattice, position: Vector, hour: float) -> float:
    """Solar time at `position` when it is `hour` at longitude 0."""
    return (hour + _hours_ahead(lattice, position)) % 24


def prime_hour(lattice: Lattice, position: Vector, hour: float) -> float:
    """Solar time at longitude 0 when it is `hour` at `position`."""
    return (hour - _hours_ahead(lattice, position)) % 24


def describe_hour(hour: float) -> str:
    hours, minutes = divmod(int(hour * 60 + 1e-6), 60)
    return f"{hours % 24:02}:{minutes:02}"


def heavens(lattice: Lattice, hour: float) -> tuple[Vector, Vector, Vector]:
    """The axes that the sky turns with: towards the sun, square to it, and the pole."""
    noon, east, pole = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    if not is_round(lattice):
        sine, cosine = math.sin(_FLAT_LATITUDE), math.cos(_FLAT_LATITUDE)
        noon, east, pole = (0.0, -sine, cosine), (1.0, 0.0, 0.0), (0.0, cosine, sine)
    angle = (12 - hour) * math.pi / 12
    sun = advanced(scaled(noon, math.cos(angle)), east, math.sin(angle))
    return sun, cross(pole, sun), pole
