"""The beds and valleys that rivers carve. A reach is a row of (start, end, half width, valley)."""

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.jit import inlined
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.vectors import Vector, advanced, dot, length, subtract

NO_REACHES = np.empty((0, 8))
WIDTH, VALLEY = 6, 7


@inlined
def carved(reaches: Floats, ground: Vector, height: float, scale: float) -> float:
    """Lower a height, given in a default planet's layers, into the beds and valleys near it."""
    lowest = height
    for row in range(len(reaches)):
        start = reaches[row, 0], reaches[row, 1], reaches[row, 2]
        along = subtract((reaches[row, 3], reaches[row, 4], reaches[row, 5]), start)
        offset, width, valley = subtract(ground, start), reaches[row, WIDTH], reaches[row, VALLEY]
        offset = advanced(
            offset, along, -min(max(dot(offset, along) / dot(along, along), 0.0), 1.0)
        )
        if dot(offset, offset) < (width + valley) * (width + valley):
            outside = length(offset) - width
            bank = mix(0.3, max(height, 0.3), smoothstep(-0.15 * valley, valley, outside))
            lowest = min(lowest, bank if outside > 0 else (-0.9 + 0.7 * outside) / min(scale, 1.0))
    return lowest
