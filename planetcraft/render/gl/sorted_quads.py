"""A chunk's translucent quads in order of distance, for stained glass to tint what is behind it."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Words
from planetcraft.content.sides import FINE
from planetcraft.meshing import layout
from planetcraft.planet.lattice import CHUNK, Cell, Lattice, offset_in_cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.arena import Allocation, QuadArena
from planetcraft.render.gl.batches import QUAD_INDICES

# The eye's place is rounded to this share of a block, so that most frames need no new order.
_STEP = 0.5


class SortedQuads:
    def __init__(
        self,
        arena: QuadArena,
        allocation: Allocation,
        lattice: Lattice,
        key: ChunkKey,
        quads: Words,
    ) -> None:
        self._arena, self._allocation, self._lattice = arena, allocation, lattice
        self._corner = Cell(key.face, key.i * CHUNK - 1, key.j * CHUNK - 1, 0)
        words, fields = quads[..., 0], (layout.AT_I, layout.AT_J, layout.AT_LAYER)
        places = [words >> field.shift & (1 << field.bits) - 1 for field in fields]
        self._middles = np.mean(places, axis=2, dtype=np.float32) / FINE
        self._low, self._high = self._middles.min(axis=1) - 1, self._middles.max(axis=1) + 1
        self._sorted_for = [np.inf] * 3
        self._indices = arena.indices.ctx.buffer(
            reserve=4 * len(QUAD_INDICES) * len(quads), dynamic=True
        )
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, program: moderngl.Program, eye: Vector) -> None:
        """With the farthest first.

        Distance is summed over the axes. On a grid that is exact, and it gives the same order for
        every eye beyond the quads on one side.
        """
        place = np.clip(offset_in_cell(self._lattice, self._corner, eye), self._low, self._high)
        place = (np.floor(place / _STEP) + 0.5) * _STEP
        if place.tolist() != self._sorted_for:
            self._sorted_for = place.tolist()
            order = np.argsort(-np.abs(self._middles - place[:, None]).sum(axis=0), kind="stable")
            self._indices.write(
                (4 * (self._allocation.first + order)[:, None] + QUAD_INDICES).astype("u4")
            )
        if program not in self._arrays:
            self._arrays[program] = self._arena.array_for(
                program, self._indices, self._allocation.pool
            )
        self._arena.bind_pages(self._allocation.pool)
        self._arrays[program].render(vertices=len(QUAD_INDICES) * self._allocation.quads)
