"""Where each quad of a mesh lies, in the forms that the occlusion culler tests."""

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Singles, Words
from planetcraft.content.sides import FINE
from planetcraft.jit import inlined, kernel
from planetcraft.meshing import layout
from planetcraft.meshing.far import Node, ground_in_tile
from planetcraft.meshing.layout import FAR_CELLS, FAR_FLARE, FAR_GRAIN, FAR_SEA, Field, get
from planetcraft.planet.lattice import Lattice, up_at
from planetcraft.planet.vectors import advanced, subtract

BUNCH = 8
QuadBounds = NDArray[np.int16]
"""[quad, (i, j, layer of its middle, then its half widths)], in half steps of the fine grid."""
# In steps of the fine grid: rounding, and the farthest that waves or wind move a vertex.
_STILL_MARGIN, _MOVING_MARGIN = 0.5, 2.5


def bounds_of(quads: Words) -> tuple[QuadBounds, QuadBounds]:
    """Of each quad, and of each bunch of them."""
    bounds, bunches = (np.empty((-(-len(quads) // each), 6), np.int16) for each in (1, BUNCH))
    _fill_bounds(quads, bounds, bunches)
    return bounds, bunches


@kernel
def _fill_bounds(quads: Words, bounds: QuadBounds, bunches: QuadBounds) -> None:
    for number in range(len(quads)):
        quad, box = quads[number], bounds[number]
        moves = get(layout.MOVES, quad[0, 1] | quad[1, 1] | quad[2, 1] | quad[3, 1])
        margin = int(2 * (_MOVING_MARGIN if moves else _STILL_MARGIN))
        box[0], box[3] = _span(quad, layout.AT_I, FINE, margin)
        box[1], box[4] = _span(quad, layout.AT_J, FINE, margin)
        box[2], box[5] = _span(quad, layout.AT_LAYER, 0, margin)
    for bunch in range(len(bunches)):
        for axis in range(3):
            low, high = 2**15, -(2**15)
            for box in bounds[bunch * BUNCH : (bunch + 1) * BUNCH]:
                low = min(low, box[axis] - box[axis + 3])
                high = max(high, box[axis] + box[axis + 3])
            bunches[bunch, axis], bunches[bunch, axis + 3] = low + high >> 1, high - low + 1 >> 1


@inlined
def _span(quad: Words, field: Field, zero: int, margin: int) -> tuple[int, int]:
    a, b = get(field, quad[0, 0]), get(field, quad[1, 0])
    c, d = get(field, quad[2, 0]), get(field, quad[3, 0])
    low, high = min(a, b, c, d), max(a, b, c, d)
    return low + high - 2 * zero, high - low + margin


def corners_of(lattice: Lattice, node: Node, quads: Words) -> Singles:
    """[quad, corner, axis], from the middle of the tile at sea level. The twin of `far.vert`."""
    corners = np.empty((len(quads), 4, 3), np.float32)
    _fill_corners(lattice, node, quads, corners)
    return corners


@kernel
def _fill_corners(lattice: Lattice, node: Node, quads: Words, corners: Singles) -> None:
    middle = ground_in_tile(lattice, node, FAR_CELLS / 2, FAR_CELLS / 2)
    for quad in range(len(quads)):
        for corner in range(4):
            attributes, place = quads[quad, corner]
            flare = FAR_FLARE * (get(layout.FAR_ALONG, place) - 1)
            faces_j = get(layout.FAR_SIDE, attributes) & 1
            i = get(layout.FAR_I, attributes) + flare * faces_j
            j = get(layout.FAR_J, attributes) + flare * (1 - faces_j)
            altitude = FAR_GRAIN * (get(layout.FAR_ALTITUDE, place) - FAR_SEA)
            ground = ground_in_tile(lattice, node, i, j)
            point = advanced(ground, up_at(lattice, ground), altitude)
            for axis, offset in enumerate(subtract(point, middle)):
                corners[quad, corner, axis] = offset
