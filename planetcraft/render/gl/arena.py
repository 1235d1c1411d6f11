"""Keeps every mesh's quads in a few large buffers, so that one call can draw many meshes.

OpenGL 3.3 does not tell a shader which draw of a call it is in. So a buffer is handed out in pages,
and `shaders/include/placement.glsl` finds a vertex's mesh from the page that its number falls in.
"""

from functools import cache
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.arrays import Words
from planetcraft.render.gl.batches import QUAD_INDICES, Call
from planetcraft.render.gl.programs import bind
from planetcraft.render.gl.raw import multi_draw
from planetcraft.render.gl.uniforms import PAGE_QUADS, TABLE_WIDTH

# Translucent quads are drawn in order of distance, which takes a call for each change of buffer.
# They are few, so in buffers of their own they seldom need a second.
OPAQUE_POOLS, TRANSLUCENT_POOLS = range(2)
_POOL_PAGES = 2048, 512
_QUAD_BYTES = 32
_FREE, _TAKEN = b"\0", b"\1"


class Allocation(NamedTuple):
    pool: int
    first: int
    quads: int


class _Pool:
    def __init__(self, gl: moderngl.Context, kind: int, pages: int) -> None:
        rows = -(-pages // TABLE_WIDTH)
        self.kind, self.pages = kind, bytearray(rows * TABLE_WIDTH)
        self.slots = np.zeros(len(self.pages), np.uint16)
        self.slot_table = gl.texture((TABLE_WIDTH, rows), 1, dtype="u2")
        self.is_table_stale = True
        self.arrays: dict[tuple[moderngl.Program, moderngl.Buffer], moderngl.VertexArray] = {}
        self.vertices = gl.buffer(reserve=len(self.pages) * PAGE_QUADS * _QUAD_BYTES, dynamic=True)


@cache
def _shared_indices(gl: moderngl.Context) -> moderngl.Buffer:
    """They take 6 MB, and are the same for every body."""
    return gl.buffer(reserve=4)


class QuadArena:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self.pools = gl, dict[int, _Pool]()
        self.indices = _shared_indices(gl)
        """Every quad of a pool, in order."""
        self._staging = gl.buffer(reserve=4, dynamic=True)

    def allocate(self, kind: int, quads: Words, slot: int) -> Allocation:
        """`slot` is the row of the placements that these quads are drawn with."""
        if not (pages := -(-len(quads) // PAGE_QUADS)):
            return Allocation(0, 0, 0)
        number, page = self._find_room(kind, pages)
        pool = self.pools[number]
        pool.pages[page : page + pages], pool.slots[page : page + pages] = _TAKEN * pages, slot
        pool.is_table_stale = True
        # Some drivers would wait for the frame that is reading the pool. A copy takes its turn.
        self._staging.orphan(quads.nbytes)
        self._staging.write(quads)
        self._gl.copy_buffer(
            pool.vertices, self._staging, write_offset=page * PAGE_QUADS * _QUAD_BYTES
        )
        return Allocation(number, page * PAGE_QUADS, len(quads))

    def free(self, allocation: Allocation) -> None:
        page, pages = allocation.first // PAGE_QUADS, -(-allocation.quads // PAGE_QUADS)
        if pages:
            pool = self.pools[allocation.pool]
            pool.pages[page : page + pages] = _FREE * pages
            if _TAKEN not in pool.pages:
                del self.pools[allocation.pool]

    def read(self, *allocations: Allocation) -> Words:
        """Back from the GPU, since a copy of every mesh would be large and mostly unused."""
        quads, done = np.empty((sum(it.quads for it in allocations), 4, 2), np.uint32), 0
        for pool, first, count in allocations:
            if count:
                size, offset = count * _QUAD_BYTES, first * _QUAD_BYTES
                self.pools[pool].vertices.read_into(quads[done:], size, offset)
            done += count
        return quads

    def draw(self, program: moderngl.Program, indices: moderngl.Buffer, call: Call) -> None:
        pool = self.pools[call.pool]
        if not (array := pool.arrays.get((program, indices))):
            array = pool.arrays[program, indices] = self.array_for(program, indices, call.pool)
        self.bind_pages(call.pool)
        multi_draw(array, call.counts, call.offsets)

    def array_for(
        self, program: moderngl.Program, indices: moderngl.Buffer, pool: int
    ) -> moderngl.VertexArray:
        content = [(self.pools[pool].vertices, "2u4", "packed_vertex")]
        return self._gl.vertex_array(program, content, indices)

    def bind_pages(self, number: int) -> None:
        pool = self.pools[number]
        if pool.is_table_stale:
            pool.slot_table.write(pool.slots)
            pool.is_table_stale = False
        bind("page_slots", pool.slot_table)

    def _find_room(self, kind: int, pages: int) -> tuple[int, int]:
        """The oldest pool is tried first, so that the others can drain and be freed."""
        for number, pool in self.pools.items():
            if pool.kind == kind and (page := pool.pages.find(_FREE * pages)) >= 0:
                return number, page
        number = min(set(range(len(self.pools) + 1)) - set(self.pools))
        self.pools[number] = _Pool(self._gl, kind, max(pages, _POOL_PAGES[kind]))
        self._index(len(self.pools[number].pages) * PAGE_QUADS)
        return number, 0

    def _index(self, quads: int) -> None:
        if self.indices.size < quads * len(QUAD_INDICES) * 4:
            firsts = np.arange(0, 4 * quads, 4, dtype=np.uint32)
            indices = firsts[:, None] + np.array(QUAD_INDICES, np.uint32)
            self.indices.orphan(indices.nbytes)
            self.indices.write(indices)
