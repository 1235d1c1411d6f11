"""Runs every kernel once, in jobs that can be shared between processes."""

from collections.abc import Callable, Iterable

import numpy as np
from msgspec import structs

from planetcraft.content.arrays import States
from planetcraft.content.recipe import DEFAULTS
from planetcraft.content.registry import Registry
from planetcraft.game.constants import PLANET
from planetcraft.game.warm_up import warm_up_light, warm_up_rules, warm_up_survival, warm_up_swarms
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.meshing.far import Node, Overview, mesh_far
from planetcraft.meshing.layout import FAR_CELLS
from planetcraft.planet.lattice import FLAT, SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.device import DeviceProfile
from planetcraft.render.software.depth_pyramid import DepthReader
from planetcraft.render.software.occlusion import compile_occlusion
from planetcraft.render.software.quad_bounds import corners_of
from planetcraft.render.visibility.culling import compile_culling
from planetcraft.scene.camera_boom import cells_of
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.map_painter import find_columns
from planetcraft.scene.models.drops import compile_drops
from planetcraft.scene.overview import overview_of
from planetcraft.scene.quadtree import Focus, chunks_far_below, grow_tree, quarters_to_draw
from planetcraft.scene.shader_warm_up import stand_in_view
from planetcraft.settings import RenderSettings
from planetcraft.world.joins import form_numbers
from planetcraft.world.padding import PADDED_SHAPE
from planetcraft.world.volume import CHUNK_SHAPE

SURVIVAL = "survival"
SERVER_JOBS = "terrain", "light", "rules", "swarms", SURVIVAL


def warm_up(registry: Registry, jobs: Iterable[str]) -> None:
    """Load these jobs' kernels, compiling any that the cache lacks. Any thread may run it."""
    for job in jobs:
        JOBS[job](registry)


def jobs_for(profile: DeviceProfile) -> list[str]:
    """Those that any world needs."""
    unneeded = (SURVIVAL,) if profile.culls_occluded else (SURVIVAL, "occlusion")
    return [job for job in JOBS if job not in unneeded]


class _Rock(Terrain):
    """It needs none of the terrain's kernels, which another process may still be compiling."""

    def __init__(self, registry: Registry) -> None:
        self.lattice, self.recipe, self.blocks = FLAT, registry.recipe("level"), registry.blocks
        self.ceiling, self.animal_seed = SEA_LEVEL, 0

    def generate(self, key: ChunkKey) -> States:
        states = np.zeros(CHUNK_SHAPE, np.uint16)
        states[..., :SEA_LEVEL] = self.blocks.id_of("stone")
        return states


def _run_terrain(registry: Registry) -> None:
    for name in DEFAULTS:
        # Rivers take time to draw, and their kernels are among the rare stages.
        recipe = structs.replace(registry.recipe(name), rivers=None)
        terrain = Terrain(FLAT, recipe, registry.blocks, seed=0)
        terrain.compile_rare_stages()
    for level in (1, 3, 5):
        overview_of(terrain, registry.textures, Node(level, 0, 0, 0), 32, [])


def _run_rules(registry: Registry) -> None:
    warm_up_rules(registry, _Rock(registry))


def _run_swarms(registry: Registry) -> None:
    animal_boxes(game := warm_up_swarms(registry, _Rock(registry)), PLANET)
    cells_of(FLAT, np.zeros((1, 3)))
    compile_drops(FLAT, game.entities_on(PLANET))


def _run_survival(registry: Registry) -> None:
    warm_up_survival(registry, _Rock(registry))


def _run_light(registry: Registry) -> None:
    warm_up_light(_Rock(registry))


def _run_mesher(registry: Registry) -> None:
    states = np.zeros(PADDED_SHAPE, np.uint16)
    states[1, 1, 1] = registry.blocks.id_of("torch")
    mesh_chunk(registry.blocks, ChunkKey(0, 0, 0), states, np.zeros(PADDED_SHAPE, np.uint8))
    form_numbers(registry.blocks.joins, states[:2, :2, :2])


def _run_far_land(registry: Registry) -> None:
    layers, blocks, small = (np.zeros((FAR_CELLS, FAR_CELLS), it) for it in ("i4", "u2", "u1"))
    bare = Overview(
        layers,
        blocks,
        np.stack([small] * 3, axis=2),
        layers,
        small,
        small,
        np.stack([layers, layers]),
    )
    mesh_far(FLAT, registry.textures.colors, Node(1, 0, 0, 0), bare)
    find_columns(FLAT, np.zeros((1, 3)), np.zeros((1, 3), np.int64))
    tree = grow_tree(focus := Focus(FLAT, (0.0, 0.0, 0.0), 32.0, 1.0, 256.0))
    chunks_far_below(focus, tree, np.full(len(tree.nodes), -1, np.int64), np.zeros((1, 4, 6)))
    quarters_to_draw(tree, tree.remoteness > 0)


def _run_culling(registry: Registry) -> None:
    compile_culling(FLAT, _camera(registry))


def _run_occlusion(registry: Registry) -> None:
    corners_of(FLAT, Node(1, 0, 0, 0), np.empty((0, 4, 2), np.uint32))
    compile_occlusion(FLAT, _camera(registry), DepthReader((8, 8)).build(_camera(registry)))


def _camera(registry: Registry) -> Camera:
    return camera_for(stand_in_view(registry, FLAT, RenderSettings()), (8, 8))


# The longest come first, so that processes which take them in turn finish together. But the rules
# need light, so that has to be under way by the time their own kernels are done.
JOBS: dict[str, Callable[[Registry], None]] = {
    "terrain": _run_terrain,
    "light": _run_light,
    "rules": _run_rules,
    "swarms": _run_swarms,
    "mesher": _run_mesher,
    "culling": _run_culling,
    "occlusion": _run_occlusion,
    "far land": _run_far_land,
    SURVIVAL: _run_survival,
}
