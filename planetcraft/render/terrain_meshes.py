"""The meshes of one world on the GPU, and which of them make up the picture."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.meshing.chunk import ChunkMesh
from planetcraft.meshing.far import FarTile, Node
from planetcraft.planet.lattice import Lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.render.chunk_meshes import ChunkMeshes
from planetcraft.render.gl.arena import QuadArena
from planetcraft.render.tile_meshes import TileMeshes


class TerrainMeshes:
    def __init__(self, gl: moderngl.Context, lattice: Lattice) -> None:
        self.lattice, self.arena = lattice, QuadArena(gl)
        self.chunks, self.tiles = ChunkMeshes(self.arena, lattice), TileMeshes(self.arena, lattice)
        self.revision = 0
        """Counts the changes to the meshes, and to which are shown."""
        self.reopened_at = 0
        """The last of them that changed the lines of sight through a chunk that was shown."""

    def put(self, mesh: ChunkMesh | FarTile) -> int:
        """Return its slot, among the chunks or among the tiles."""
        self.revision += 1
        if isinstance(mesh, FarTile):
            self.tiles.put(mesh, self.revision)
            return self.tiles.slots[mesh.node]
        if self.chunks.put(mesh):
            self.reopened_at = self.revision
        return self.chunks.slots[mesh.key]

    def drop(self, node: Node) -> None:
        self.revision += 1
        if node.level > 0:
            self.tiles.drop(node)
        else:
            self.chunks.drop(ChunkKey(*node[1:]))

    def show(self, chunks: Longs, tiles: Longs, quarters: Longs) -> None:
        """These slots and no others. `quarters` has a bit for each quarter of a tile to draw."""
        self.revision += 1
        self.chunks.show(chunks, self.revision)
        self.tiles.show(tiles, quarters, self.revision)

    @property
    def shown_chunks(self) -> Longs:
        return np.flatnonzero(self.chunks.graph.shown)

    @property
    def shown_tiles(self) -> Longs:
        return np.flatnonzero(self.tiles.rows.quarters)
