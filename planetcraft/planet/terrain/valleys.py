"""The beds and valleys that rivers carve. A reach is a row of (start, end, half width, valley)."""

import math

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.jit import inlined
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.vectors import Vector, advanced, dot, length, subtract

NO_REACHES = np.empty((0, 8))
WIDTH, VALLEY = 6, 7


@inlined
def from_bank(reaches: Floats, ground: Vector) -> float:
    """How far outside the nearest river a place is. Infinite if it is in no valley."""
    nearest = math.inf
    for row in range(len(reaches)):
        start = reaches[row, 0], reaches[row, 1], reaches[row, 2]
        offset, width = subtract(ground, start), reaches[row, WIDTH]
        widest = width + reaches[row, VALLEY]
        along = subtract((reaches[row, 3], reaches[row, 4], reaches[row, 5]), start)
        # Most are far off, and are spared the division.
        if dot(offset, offset) < 2.0 * (dot(along, along) + widest * widest):
            offset = advanced(
                offset, along, -min(max(dot(offset, along) / dot(along, along), 0.0), 1.0)
            )
            if dot(offset, offset) < widest * widest:
                nearest = min(nearest, length(offset) - width)
    return nearest


@inlined
def carved(reaches: Floats, outside: float, height: float, scale: float) -> float:
    """Lower a height, given in a default planet's layers, by how far it is `from_bank`."""
    if outside == math.inf:
        return height
    valley = reaches[0, VALLEY]
    bank = mix(0.3, max(height, 0.3), smoothstep(-0.15 * valley, valley, outside))
    return min(height, bank if outside > 0 else (-0.9 + 0.7 * outside) / min(scale, 1.0))
