"""Lines of sight against the curve of the ground."""

import math

from planetcraft.jit import helper
from planetcraft.planet.lattice import (
    Lattice,
    altitude_from_layer,
    altitude_from_position,
    is_round,
    up_at,
)
from planetcraft.planet.vectors import Vector, dot, length, subtract, unit


@helper
def _angle_to_horizon(lattice: Lattice, radius: float) -> float:
    return math.acos(min(lattice.radius / radius, 1.0))


@helper
def is_below_horizon(
    lattice: Lattice, eye: Vector, ground: Vector, spread: float, top: float
) -> bool:
    """Whether the sea hides all within `spread` metres of `ground`, up to the altitude `top`."""
    if not is_round(lattice) or length(eye) == 0:
        return False
    apart = 2 * math.asin(min(0.5 * length(subtract(unit(eye), unit(ground))), 1.0))
    nearest = apart - 2 * math.asin(min(0.5 * spread / lattice.radius, 1.0))
    # The margin allows for waves, which lower the sea, and for coarse tiles, which sag below it.
    sight = _angle_to_horizon(lattice, length(eye) + 1.0)
    return nearest > sight + _angle_to_horizon(lattice, lattice.radius + top + 1.0)


def horizon_dip(lattice: Lattice, eye: Vector) -> float:
    """How many radians the sea's horizon lies below level."""
    return _angle_to_horizon(lattice, length(eye)) if is_round(lattice) else 0.0


def distance_down_to(lattice: Lattice, point: Vector, direction: Vector, layer: float) -> float:
    """How far a ray goes before it has sunk to a layer. Infinite if it never does."""
    here, there = altitude_from_position(lattice, point), altitude_from_layer(lattice, layer)
    sink = -dot(direction, up_at(lattice, point))
    if not is_round(lattice):
        return (here - there) / sink if sink > 0 else math.inf
    along, excess = (
        sink * (lattice.radius + here),
        (here - there) * (2 * lattice.radius + here + there),
    )
    if sink <= 0 or along * along < excess:
        return math.inf
    return excess / (along + math.sqrt(along * along - excess))
