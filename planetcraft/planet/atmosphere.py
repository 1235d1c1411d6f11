"""How deep the air is, and where space begins."""

from planetcraft.planet.lattice import LAYERS, Lattice, altitude_from_layer

USUAL_RADIUS = 358.4
"""Heights are given for a planet of this radius, and grow more slowly than larger ones do."""
_AIR_HEIGHT, _SCALE_HEIGHTS_TO_SPACE = 57.0, 3


def air_height(radius: float) -> float:
    """The metres in which it thins by a factor of e."""
    return float(min(_AIR_HEIGHT * (radius / USUAL_RADIUS) ** 0.45, 0.2 * radius))


def edge_of_space(lattice: Lattice) -> float:
    """In metres from a round body's centre. It is above the air, and above anything built."""
    air = _SCALE_HEIGHTS_TO_SPACE * air_height(lattice.radius)
    return lattice.radius + max(air, altitude_from_layer(lattice, LAYERS))
