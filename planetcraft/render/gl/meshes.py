"""One chunk or far tile on the GPU."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Words
from planetcraft.meshing.far import FarTile
from planetcraft.planet.lattice import Lattice
from planetcraft.render.placement import tile_placement

QUAD_INDICES = (0, 1, 2, 0, 2, 3)


class Mesh:
    def __init__(self, gl: moderngl.Context, quads: Words) -> None:
        self.vertices, self.quad_count = gl.buffer(quads), len(quads)

    def read_quads(self) -> Words:
        """Back from the GPU, since a copy of every mesh would be large and mostly unused."""
        quads = np.empty((self.quad_count, 4, 2), np.uint32)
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
