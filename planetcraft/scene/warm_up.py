"""Runs every kernel once before play, so that none compiles in mid-frame.

Numba compiles on one thread, and never gives back the memory that it took. So on a first start this
module runs as two other processes, which leave the kernels in the cache for the game to load.
"""

import subprocess
import sys
from functools import lru_cache

import numpy as np
from msgspec import structs

from planetcraft import jit
from planetcraft.content.registry import Registry
from planetcraft.game.constants import PLANET
from planetcraft.game.warm_up import warm_up_rules
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.meshing.far import Node, Overview, mesh_far
from planetcraft.meshing.layout import FAR_CELLS
from planetcraft.planet.lattice import FLAT
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.render.camera import camera_for
from planetcraft.render.software.depth_pyramid import DepthReader
from planetcraft.render.software.occlusion import compile_occlusion
from planetcraft.render.software.quad_bounds import corners_of
from planetcraft.render.view import View, Weather
from planetcraft.render.visibility.culling import compile_culling
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.map_painter import find_columns
from planetcraft.scene.overview import overview_of
from planetcraft.scene.quadtree import Focus, grow_tree, quarters_to_draw
from planetcraft.settings import RenderSettings
from planetcraft.world.joins import form_numbers
from planetcraft.world.padding import PADDED_SHAPE


class Compilers:
    """The processes that fill the cache. There are none if it is full."""

    def __init__(self) -> None:
        # -P: a folder of the player's that happens to be current must not be imported from.
        command, silent = (sys.executable, "-P", "-m", __name__), subprocess.DEVNULL
        self._processes = [
            subprocess.Popen((*command, part), stdin=silent, stdout=silent, stderr=silent)
            for part in (_PARTS if jit.HAS_CACHE and jit.share_compiled() < 1 else ())
        ]

    def wait(self) -> None:
        for process in self._processes:
            process.wait()

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self.wait()


def warm_up(registry: Registry) -> None:
    """Load every kernel, compiling any that the cache lacks. Any thread may run it."""
    for part in _PARTS.values():
        part(registry)


@lru_cache(maxsize=1)
def _terrain(registry: Registry) -> Terrain:
    # Rivers take time to draw, and their kernels are among the rare stages.
    recipe = structs.replace(registry.recipe("default"), rivers=None)
    return Terrain(FLAT, recipe, registry.blocks, seed=0)


def _compile_the_world(registry: Registry) -> None:
    animal_boxes(warm_up_rules(registry, _terrain(registry)), PLANET)


def _compile_drawing(registry: Registry) -> None:
    states, eye = np.zeros(PADDED_SHAPE, np.uint16), (0.0, 0.0, 0.0)
    states[1, 1, 1] = registry.blocks.id_of("torch")
    mesh_chunk(registry.blocks, ChunkKey(0, 0, 0), states, np.zeros(PADDED_SHAPE, np.uint8))
    form_numbers(registry.blocks.joins, states[:2, :2, :2])
    layers, blocks, small = (np.zeros((FAR_CELLS, FAR_CELLS), it) for it in ("i4", "u2", "u1"))
    bare = Overview(layers, blocks, layers, small, small, np.stack([layers, layers]))
    tile = mesh_far(FLAT, registry.textures.colors, Node(1, 0, 0, 0), bare)
    corners_of(FLAT, tile.node, tile.quads[:0])
    find_columns(FLAT, np.zeros((1, 3)), np.zeros((1, 3), np.int64))
    tree = grow_tree(Focus(FLAT, eye, 32.0, 1.0, 256.0))
    quarters_to_draw(tree, tree.remoteness > 0)
    view = View(
        FLAT,
        registry.textures,
        registry.sky,
        Weather(0, 0),
        RenderSettings(),
        eye,
        (1.0, 0.0, 0.0),
        0,
        0,
        0,
        (0, 0),
    )
    camera = camera_for(view, (8, 8))
    compile_culling(FLAT, camera)
    compile_occlusion(FLAT, camera, DepthReader((8, 8)).build(camera))
    # Last, since by now the other process has compiled the terrain that these need.
    for level in (1, 3):
        overview_of(_terrain(registry), Node(level, 0, 0, 0), 32, [])
    _terrain(registry).compile_rare_stages()


_PARTS = {"world": _compile_the_world, "drawing": _compile_drawing}

if __name__ == "__main__":
    from planetcraft.content.builtin import builtin_registry

    _PARTS[sys.argv[1]](builtin_registry())
