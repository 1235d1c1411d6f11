"""Runs every kernel once before play, so that none is compiled in the middle of a frame."""

from planetcraft.content.blocks import AIR, builtin_blocks
from planetcraft.content.recipe import builtin_recipe
from planetcraft.game.hands import Hands
from planetcraft.game.simulation import Simulation
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.meshing.far import Node
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.render.camera import camera_for
from planetcraft.render.culling import find_visible
from planetcraft.render.land import Land
from planetcraft.scene.overview import far_tile
from planetcraft.scene.quadtree import Focus, grow_tree, quarters_to_draw
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import Look


def warm_up(land: Land) -> None:
    """Uses a world of its own, and makes no OpenGL call, so any thread may run it."""
    terrain = Terrain(land.lattice, builtin_recipe("default"), builtin_blocks(), seed=0)
    simulation, cell = Simulation(terrain), Cell(0, 24, 24, 5)
    chunks, player = simulation.chunks, simulation.spawn(cell)
    chunks.set_block(cell, chunks.kinds.id_of("glass"))
    chunks.set_block(cell, AIR)
    Hands(simulation).aim(player.gaze())
    simulation.step(0.1)
    mesh_chunk(chunks.kinds.table, chunk_of(cell), *chunks.padded(chunk_of(cell)))
    far_tile(terrain, Node(1, 0, 0, 0), 32, [])
    tree = grow_tree(Focus(land.lattice, player.position, 32.0, 1.0, 256.0))
    quarters_to_draw(tree, tree.remoteness > 0)
    find_visible(land, camera_for(view_from(simulation, player.gaze(), Look()), (1, 1)))
