"""Runs every kernel and shader once before play, so that none compiles in mid-frame."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from planetcraft.content.blocks import AIR, builtin_blocks
from planetcraft.content.recipe import builtin_recipe
from planetcraft.game.hands import Hands
from planetcraft.game.simulation import Simulation
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.meshing.far import Node
from planetcraft.planet.lattice import (
    FLAT,
    LAYERS,
    Cell,
    ground_from_position,
    position_from_ground,
)
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.render.camera import camera_for
from planetcraft.render.context import Framebuffer
from planetcraft.render.culling import find_visible
from planetcraft.render.land import Land
from planetcraft.render.pyramid import DepthReader
from planetcraft.render.renderer import Renderer
from planetcraft.render.sieve import compile_sieve
from planetcraft.render.view import Boxes, Held, Immersion, PointLight, View, Wires
from planetcraft.scene.chart import find_columns
from planetcraft.scene.overview import far_tile
from planetcraft.scene.quadtree import Focus, grow_tree, quarters_to_draw
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import Look


def warm_up(land: Land) -> None:
    """Uses a world of its own, and makes no OpenGL call, so any thread may run it."""
    terrain = Terrain(FLAT, builtin_recipe("default"), builtin_blocks(), seed=0)
    simulation, cell = Simulation(terrain), Cell(0, 24, 24, 5)
    chunks, player = simulation.chunks, simulation.spawn(cell)
    chunks.set_block(cell, chunks.kinds.id_of("glass"))
    chunks.set_block(cell, AIR)
    simulation.herd.add(simulation.herd.kinds[0], cell)
    Hands(simulation).aim(player.gaze())
    simulation.step(0.1)
    mesh_chunk(chunks.kinds.table, chunk_of(cell), *chunks.padded(chunk_of(cell)))
    for level in (1, 3):
        far_tile(terrain, Node(level, 0, 0, 0), 32, [])
    find_columns(FLAT, np.zeros((1, 3)), np.zeros((1, 3), np.int64))
    terrain.compile_rare_stages()
    tree = grow_tree(Focus(FLAT, player.position, 32.0, 1.0, 256.0))
    quarters_to_draw(tree, tree.remoteness > 0)
    camera = camera_for(view_from(simulation, player.gaze(), Look()), (8, 8))
    compile_sieve(find_visible(land, camera).sight, DepthReader((8, 8)).build(camera))


def rehearse(renderer: Renderer, land: Land, view: View, target: Framebuffer) -> Iterator[None]:
    """Draw tiny frames of everything that play can lead to at this quality, yielding after each."""
    aloft = position_from_ground(view.lattice, ground_from_position(view.lattice, view.eye), LAYERS)
    box = Boxes(
        np.array([view.eye]), np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.zeros((1, 2))
    )
    lit = replace(
        view, look=replace(view.look, view="lit"), target=Cell(0, 0, 0, 0), held=Held(1, 0, 0)
    )
    lit = replace(lit, wires=(Wires(np.eye(3)[None, :2], (0, 0, 0)),))
    lamp = PointLight(view.eye, (0, 0, 0), 1)
    views = [
        *(
            replace(lit, eye=eye, lights=lights, boxes=boxes)
            for eye, lights, boxes in product((view.eye, aloft), ((), (lamp,)), ((), (box,)))
        ),
        replace(lit, hour=view.hour + 12, immersion=Immersion(False, 1.0)),
        replace(lit, look=replace(lit.look, style="ink")),
        replace(lit, look=replace(lit.look, style="ink"), immersion=Immersion(False, 1.0)),
        replace(view, look=replace(view.look, view="albedo")),
    ]
    renderer.rehearsing = True
    for each in views:
        target.viewport = 0, 0, 4, 4
        renderer.draw(land, each, target)
        yield
    renderer.rehearsing = False
