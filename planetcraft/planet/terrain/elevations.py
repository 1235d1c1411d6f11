"""A real planet's heights, as one grid for each face of the cube.

A grid's points are the corners of its cells, so two faces agree along their seam, and it has a
border of one point for smooth sampling.
"""

import math

import numpy as np
from numpy.typing import NDArray

from planetcraft.jit import helper
from planetcraft.planet.lattice import Lattice, grid_from_position
from planetcraft.planet.vectors import Vector

Elevations = NDArray[np.int16]
"""[face, i, j], over the sea, in `STEPS_A_LAYER`ths of a default planet's layers."""
STEPS_A_LAYER = 256
MOST_CELLS_ACROSS = 2048
NO_ELEVATIONS: Elevations = np.zeros((0, 0, 0), np.int16)
_UNIT_CUBE = Lattice(1, 1.0, 0.0)


@helper
def cells_across(elevations: Elevations) -> int:
    return elevations.shape[1] - 3


@helper
def elevation_at(elevations: Elevations, ground: Vector) -> float:
    face, x, y = grid_from_position(_UNIT_CUBE, ground)
    cells = cells_across(elevations)
    i, j = (
        min(max(math.floor(x * cells), 0), cells - 1),
        min(max(math.floor(y * cells), 0), cells - 1),
    )
    rows, along = elevations[face, i : i + 4, j : j + 4], y * cells - j
    steps = _cubic(
        _cubic(rows[0, 0], rows[0, 1], rows[0, 2], rows[0, 3], along),
        _cubic(rows[1, 0], rows[1, 1], rows[1, 2], rows[1, 3], along),
        _cubic(rows[2, 0], rows[2, 1], rows[2, 2], rows[2, 3], along),
        _cubic(rows[3, 0], rows[3, 1], rows[3, 2], rows[3, 3], along),
        x * cells - i,
    )
    return steps / STEPS_A_LAYER


@helper
def _cubic(before: float, start: float, end: float, after: float, share: float) -> float:
    """Catmull-Rom, held between its ends: an overshoot would sink the plain below a mountain."""
    before, start, end, after = 1.0 * before, 1.0 * start, 1.0 * end, 1.0 * after
    bend = 2 * before - 5 * start + 4 * end - after + share * (3 * (start - end) + after - before)
    value = start + 0.5 * share * (end - before + share * bend)
    return min(max(value, min(start, end)), max(start, end))
