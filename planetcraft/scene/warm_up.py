"""Runs every kernel once before play, so that none compiles in mid-frame.

Numba compiles on one thread. So on a first start this module also runs as a second process, which
leaves the kernels for drawing in the cache while the game compiles the rest.
"""

import subprocess
import sys

import numpy as np
from msgspec import structs

from planetcraft import jit
from planetcraft.content.blocks import AIR, builtin_blocks
from planetcraft.content.recipe import builtin_recipe
from planetcraft.game.hands import Hands
from planetcraft.game.simulation import Simulation
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.meshing.far import Node, Overview, mesh_far
from planetcraft.meshing.layout import FAR_CELLS
from planetcraft.planet.lattice import FLAT, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.render.camera import camera_for
from planetcraft.render.culling import compile_culling
from planetcraft.render.pyramid import DepthReader
from planetcraft.render.sieve import compile_sieve
from planetcraft.render.view import View, Weather
from planetcraft.scene.chart import find_columns
from planetcraft.scene.figures import animal_boxes
from planetcraft.scene.overview import overview_of
from planetcraft.scene.quadtree import Focus, grow_tree, quarters_to_draw
from planetcraft.settings import Look
from planetcraft.world.padding import PADDED, PADDED_LAYERS


class WarmUp:
    def __init__(self) -> None:
        self._second: subprocess.Popen[bytes] | None = None
        if jit.CACHE_IS_NEW:
            # -P: a folder of the player's that happens to be current must not be imported from.
            command, silent = (sys.executable, "-P", "-m", __name__), subprocess.DEVNULL
            self._second = subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)

    def finish(self) -> None:
        """Makes no OpenGL call, so any thread may run it."""
        _compile_the_world()
        if self._second:
            self._second.wait()
        _compile_drawing()

    def close(self) -> None:
        if self._second:
            self._second.kill()
            self._second.wait()


def _compile_the_world() -> None:
    # Rivers take time to draw, and have no kernel of their own.
    recipe = structs.replace(builtin_recipe("default"), rivers=None)
    terrain = Terrain(FLAT, recipe, builtin_blocks(), seed=0)
    simulation, cell = Simulation(terrain), Cell(0, 24, 24, 5)
    chunks, player = simulation.chunks, simulation.spawn(cell)
    chunks.set_block(cell, chunks.kinds.id_of("glass"))
    chunks.set_block(cell, AIR)
    simulation.herd.add(simulation.herd.kinds[0], cell)
    Hands(simulation).aim(player.gaze())
    simulation.step(0.1)
    animal_boxes(simulation)
    chunks.padded(chunk_of(cell))
    for level in (1, 3):
        overview_of(terrain, Node(level, 0, 0, 0), 32, [])
    terrain.compile_rare_stages()


def _compile_drawing() -> None:
    table, eye = builtin_blocks().table, (0.0, 0.0, 0.0)
    mesh_chunk(table, ChunkKey(0, 0, 0), *np.zeros((2, PADDED, PADDED, PADDED_LAYERS), np.uint8))
    layers, blocks = (np.zeros((FAR_CELLS, FAR_CELLS), kind) for kind in (np.int32, np.uint8))
    bare = Overview(layers, blocks, layers, blocks, blocks, np.stack([layers, layers]))
    mesh_far(FLAT, table, Node(1, 0, 0, 0), bare)
    find_columns(FLAT, np.zeros((1, 3)), np.zeros((1, 3), np.int64))
    tree = grow_tree(Focus(FLAT, eye, 32.0, 1.0, 256.0))
    quarters_to_draw(tree, tree.remoteness > 0)
    view = View(FLAT, Weather(0, 0), Look(), eye, (1.0, 0.0, 0.0), 0, 0, 0, (0, 0))
    camera = camera_for(view, (8, 8))
    compile_sieve(compile_culling(FLAT, camera), DepthReader((8, 8)).build(camera))


if __name__ == "__main__":
    _compile_drawing()
