"""A chunk's translucent quads in order of distance, for stained glass to tint what is behind it."""

import moderngl
import numpy as np

from planetcraft.content.sides import FINE
from planetcraft.meshing import layout
from planetcraft.meshing.chunk import ChunkMesh
from planetcraft.meshing.layout import SECTIONS, TRANSLUCENT_GROUP
from planetcraft.planet.lattice import CHUNK, Cell, Lattice, offset_in_cell
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.meshes import QUAD_INDICES, MeshDrawer

# The eye's place is rounded to this share of a block, so that most frames need no new order.
_STEP = 0.5


class SortedQuads:
    def __init__(self, gl: moderngl.Context, lattice: Lattice, mesh: ChunkMesh) -> None:
        self._lattice, self._first = lattice, int(mesh.starts[TRANSLUCENT_GROUP * SECTIONS])
        self._corner = Cell(mesh.key.face, mesh.key.i * CHUNK - 1, mesh.key.j * CHUNK - 1, 0)
        words, fields = mesh.quads[self._first :, :, 0], (layout.AT_I, layout.AT_J, layout.AT_LAYER)
        places = [words >> field.shift & (1 << field.bits) - 1 for field in fields]
        self._middles = np.mean(places, axis=2, dtype=np.float32) / FINE
        self._low, self._high = self._middles.min(axis=1) - 1, self._middles.max(axis=1) + 1
        self.count, self._sorted_for = len(words), [np.inf] * 3
        self._indices = gl.buffer(reserve=4 * len(QUAD_INDICES) * self.count, dynamic=True)
        self._drawers: dict[moderngl.Program, MeshDrawer] = {}

    def drawer(self, program: moderngl.Program, eye: Vector) -> MeshDrawer:
        """With the farthest first.

        Distance is summed over the axes. On a grid that is exact, and it gives the same order for
        every eye beyond the quads on one side.
        """
        place = np.clip(offset_in_cell(self._lattice, self._corner, eye), self._low, self._high)
        place = (np.floor(place / _STEP) + 0.5) * _STEP
        if place.tolist() != self._sorted_for:
            self._sorted_for = place.tolist()
            order = np.argsort(-np.abs(self._middles - place[:, None]).sum(axis=0), kind="stable")
            self._indices.write((4 * (self._first + order)[:, None] + QUAD_INDICES).astype("u4"))
        if program not in self._drawers:
            self._drawers[program] = MeshDrawer(program, self._indices)
        return self._drawers[program]
