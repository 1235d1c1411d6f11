"""One chunk or far tile on the GPU, and the outlines of its quads that the sieve tests."""

import moderngl
import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Text
from planetcraft.jit import inlined, kernel
from planetcraft.meshing import layout
from planetcraft.meshing.far import FarTile
from planetcraft.meshing.layout import FINE, Field, get
from planetcraft.planet.lattice import Lattice
from planetcraft.render.placement import tile_placement

QUAD_INDICES = (0, 1, 2, 0, 2, 3)
BUNCH = 8
QuadBounds = NDArray[np.int16]
"""[quad, (i, j, layer of its middle, then its half widths)], in half steps of the fine grid."""
# In steps of the fine grid: rounding, and the farthest that waves or wind move a vertex.
_STILL_MARGIN, _MOVING_MARGIN = 0.5, 2.5


class Mesh:
    def __init__(self, gl: moderngl.Context, quads: Text) -> None:
        self.vertices = gl.buffer(quads)
        self.marks = np.zeros(len(quads), np.uint8)
        self.has_marks = False

    def read_quads(self) -> Text:
        """Back from the GPU, since a copy of every mesh would be large and mostly unused."""
        quads = np.empty((len(self.marks), 4, 2), np.uint32)
        self.vertices.read_into(quads)
        return quads


class ResidentTile(Mesh):
    def __init__(self, gl: moderngl.Context, lattice: Lattice, tile: FarTile) -> None:
        super().__init__(gl, tile.quads)
        self.node, self.bounds, self.starts = tile.node, tile.bounds, tile.starts
        self.placement = tile_placement(lattice, tile.node)
        self.picture = gl.texture(tile.picture.shape[:2], 4, tile.picture)
        self.picture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.picture.repeat_x = self.picture.repeat_y = False


class MeshDrawer:
    """Draws any mesh with one program, through one list of indices.

    A vertex array for each mesh would come to thousands, of 4 KB each in Mesa.
    """

    def __init__(self, program: moderngl.Program, indices: moderngl.Buffer) -> None:
        self._array = program.ctx.vertex_array(program, [], indices)

    def take(self, mesh: Mesh) -> None:
        self._array.bind(0, "i", mesh.vertices, "2u4")

    def draw(self, first: int, count: int) -> None:
        self._array.render(vertices=count * len(QUAD_INDICES), first=first * len(QUAD_INDICES))


def bounds_of(quads: Text) -> tuple[QuadBounds, QuadBounds]:
    """Of each quad, and of each bunch of them."""
    bounds, bunches = (np.empty((-(-len(quads) // each), 6), np.int16) for each in (1, BUNCH))
    _fill_bounds(quads, bounds, bunches)
    return bounds, bunches


@kernel
def _fill_bounds(quads: Text, bounds: QuadBounds, bunches: QuadBounds) -> None:
    for number in range(len(quads)):
        quad, box = quads[number], bounds[number]
        moves = get(layout.MOTION, quad[0, 1] | quad[1, 1] | quad[2, 1] | quad[3, 1])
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
def _span(quad: Text, field: Field, zero: int, margin: int) -> tuple[int, int]:
    a, b = get(field, quad[0, 0]), get(field, quad[1, 0])
    c, d = get(field, quad[2, 0]), get(field, quad[3, 0])
    low, high = min(a, b, c, d), max(a, b, c, d)
    return low + high - 2 * zero, high - low + margin
