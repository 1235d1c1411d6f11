"""Describes the world around a camera to the renderer."""

from planetcraft.content.blocks import AIR, MAX_LIGHT
from planetcraft.game.player import Gaze
from planetcraft.game.simulation import Simulation
from planetcraft.meshing.layout import FINE
from planetcraft.planet.lattice import LAYERS, Cell, cell_from_position, layer_from_position
from planetcraft.render.view import Immersion, View, Weather
from planetcraft.settings import Look
from planetcraft.world.chunks import Chunks


def view_from(simulation: Simulation, gaze: Gaze, look: Look) -> View:
    chunks, lattice = simulation.chunks, simulation.lattice
    cell = cell_from_position(lattice, gaze.eye)
    sky, block = chunks.light(cell)
    return View(
        lattice=lattice,
        weather=Weather(chunks.terrain.recipe.cloud_cover, chunks.terrain.cloud_seed),
        look=look,
        eye=gaze.eye,
        forward=gaze.forward,
        pitch=gaze.pitch,
        hour=simulation.hour,
        seconds=simulation.seconds,
        eye_light=(sky / MAX_LIGHT, block / MAX_LIGHT),
        immersion=_immersion(chunks, cell, layer_from_position(lattice, gaze.eye)),
    )


def _immersion(chunks: Chunks, cell: Cell, layer: float) -> Immersion | None:
    table = chunks.kinds.table
    liquid = table.liquid[chunks.block(cell)]
    if liquid == AIR:
        return None
    column, top = chunks.column_blocks(cell), cell.layer
    while top + 1 < LAYERS and table.liquid[column[top + 1]] == liquid:
        top += 1
    # Less the half of a wave by which the surface is lower on average.
    above = top + int(table.fullness[column[top]]) / FINE - 0.05 - layer
    return Immersion(bool(table.light[liquid]), above) if above > 0 else None
