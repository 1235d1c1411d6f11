"""What the planet's own bulk hides."""

import math

from planetcraft.jit import helper
from planetcraft.planet.lattice import Lattice, is_round
from planetcraft.planet.vectors import Vector, length, subtract, unit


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
