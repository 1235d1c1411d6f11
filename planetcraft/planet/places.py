"""Places and bearings: latitude and longitude on a planet, x and y in a flat world."""

import math

from planetcraft.errors import PlanetcraftError
from planetcraft.limits import FLAT_REACH
from planetcraft.planet.lattice import SEA_LEVEL, Lattice, is_round, up_at
from planetcraft.planet.vectors import Vector, advanced, cross, dot, scaled, subtract

COMPASS_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


def ground_from_place(lattice: Lattice, a: float, b: float) -> Vector:
    if not is_round(lattice):
        if not (abs(a) <= FLAT_REACH and abs(b) <= FLAT_REACH):
            raise PlanetcraftError(f"x and y must be within {FLAT_REACH:,} of 0, not {a:g},{b:g}")
        return float(a), float(b), float(SEA_LEVEL)
    if not (abs(a) <= 90 and math.isfinite(b)):
        raise PlanetcraftError(
            f"a place is a latitude from -90 to 90 and a longitude, not {a:g},{b:g}"
        )
    latitude, longitude = math.radians(a), math.radians(b)
    ring = math.cos(latitude)
    up = ring * math.cos(longitude), ring * math.sin(longitude), math.sin(latitude)
    return scaled(up, lattice.radius)


def place_from_position(lattice: Lattice, position: Vector) -> tuple[float, float]:
    x, y, z = position
    if not is_round(lattice):
        return x, y
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


def east_and_north(lattice: Lattice, position: Vector) -> tuple[Vector, Vector]:
    east = (1.0, 0.0, 0.0)
    if is_round(lattice):
        longitude = math.atan2(position[1], position[0])
        east = (-math.sin(longitude), math.cos(longitude), 0.0)
    return east, cross(up_at(lattice, position), east)


def forward_from_heading(lattice: Lattice, position: Vector, heading: float) -> Vector:
    """`heading` is in degrees: 0 is north and 90 is east."""
    east, north = east_and_north(lattice, position)
    angle = math.radians(heading)
    return advanced(scaled(north, math.cos(angle)), east, math.sin(angle))


def heading_from_forward(lattice: Lattice, position: Vector, forward: Vector) -> float:
    east, north = east_and_north(lattice, position)
    return math.degrees(math.atan2(dot(forward, east), dot(forward, north))) % 360


def describe_place(lattice: Lattice, position: Vector) -> str:
    a, b = place_from_position(lattice, position)
    if not is_round(lattice):
        return f"x {a:.1f}, y {b:.1f}"
    return f"{abs(a):.2f}° {'N' if a >= 0 else 'S'}, {abs(b):.2f}° {'E' if b >= 0 else 'W'}"


def describe_way(lattice: Lattice, start: Vector, goal: Vector) -> str:
    """How far it is over the ground, and which way."""
    distance = math.dist(start, goal)
    if is_round(lattice):
        distance = 2 * lattice.radius * math.asin(min(distance / (2 * lattice.radius), 1))
    point = round(heading_from_forward(lattice, start, subtract(goal, start)) / 45) % 8
    return f"{distance:,.0f} m {COMPASS_POINTS[point]}" if distance >= 1 else "here"


def describe_distance(metres: float) -> str:
    if metres < 1000:
        return f"{metres:.0f} m"
    return f"{metres / 1000:,.{int(metres < 100_000)}f} km"
