"""Draws animals and particles: many boxes, from one cube."""

from collections.abc import Sequence

import moderngl
import numpy as np

from planetcraft.content.arrays import Singles
from planetcraft.content.sides import CORNERS, SIDE_STEPS
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.batches import QUAD_INDICES
from planetcraft.render.view import Boxes

CUBE_LAYOUT = ("3f 3f 3f", "corner", "corner_texel", "corner_normal")
_BOX_LAYOUT = ("3f 9f 3f 3f 2f/i", "middle", "axes", "box_tiles", "window", "box_light")
_BOX_FLOATS = 20
_TEXELS = ((0, 1), (1, 1), (1, 0), (0, 0))


def cube_vertices() -> Singles:
    """Six vertices for each side in turn. The third number of a texel is the side."""
    rows = [
        (*CORNERS[side, corner], *_TEXELS[corner], side, *SIDE_STEPS[side])
        for side in range(6)
        for corner in QUAD_INDICES
    ]
    return np.array(rows, np.float32)


class BoxBuffer:
    def __init__(self, gl: moderngl.Context) -> None:
        self._cube, self._boxes = gl.buffer(cube_vertices()), gl.buffer(reserve=4, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}
        self.count = 0

    def fill(self, boxes: Sequence[Boxes], eye: Vector) -> None:
        self.count = sum(len(it.middles) for it in boxes)
        if self.count:
            rows, first = np.empty((self.count, _BOX_FLOATS), np.float32), 0
            for it in boxes:
                columns = it.middles - eye, it.axes.reshape(-1, 9), *it[2:]
                np.concatenate(columns, axis=1, out=rows[first : first + len(it.middles)])
                first += len(it.middles)
            self._boxes.orphan(rows.nbytes)
            self._boxes.write(rows)

    def draw(self, program: moderngl.Program) -> None:
        if not self.count:
            return
        if program not in self._arrays:
            content = [(self._cube, *CUBE_LAYOUT), (self._boxes, *_BOX_LAYOUT)]
            self._arrays[program] = program.ctx.vertex_array(program, content, skip_errors=True)
        self._arrays[program].render(vertices=36, instances=self.count)
