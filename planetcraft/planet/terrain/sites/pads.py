"""The ground that a site shapes for itself: a disc with a profile, which fades into the land.

A pad is a row of the values named here, and then its profile from the middle outwards, in layers.
"""

import math

import numpy as np

from planetcraft.content.arrays import Floats, Longs
from planetcraft.jit import inlined
from planetcraft.planet.noise import mix, smoothstep

_FACE, _I, _J, _RADIUS, _LEVEL, _RAGGED, _BIOME, _PROFILE = range(8)
STEPS = 40
NO_PADS = np.empty((0, _PROFILE + STEPS + 1))


def pad_row(
    column: tuple[int, int, int],
    radius: int,
    level: float,
    ragged: float,
    biome: int,
    profile: Floats,
) -> Floats:
    """The share `level` of the radius follows the profile alone."""
    return np.concatenate([(*column, radius, level, ragged, biome), profile])


@inlined
def padded(
    pads: Floats, column: Longs, ragged: float, height: float, biome: int
) -> tuple[float, int, bool]:
    """Return a column's height in layers, its biome, and whether a site has it."""
    taken = False
    for row in range(len(pads)):
        di, dj, radius = column[1] - pads[row, _I], column[2] - pads[row, _J], pads[row, _RADIUS]
        if column[0] != pads[row, _FACE] or di * di + dj * dj >= radius * radius:
            continue
        out, level = math.sqrt(di * di + dj * dj) / radius, pads[row, _LEVEL]
        step = int(out * STEPS)
        own = mix(pads[row, _PROFILE + step], pads[row, _PROFILE + step + 1], out * STEPS - step)
        # Gullies begin outside the summit, so that a crater keeps its rim.
        own -= pads[row, _RAGGED] * smoothstep(0.2, 0.4, out) * (0.7 - min(abs(ragged), 0.7))
        height = mix(height, own, smoothstep(1.0, level, out))
        if out < 0.5 * (1.0 + level) + 0.05 * min(max(ragged, -1.0), 1.0):
            taken, biome = True, int(pads[row, _BIOME]) if pads[row, _BIOME] >= 0 else biome
    return height, biome, taken
