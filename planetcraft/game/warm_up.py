"""Runs each of the rules' kernels once, in a game that is then thrown away."""

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.registry import Registry
from planetcraft.game.body import Body
from planetcraft.game.commands import Pick, SetBlock, Spawn
from planetcraft.game.constants import OPERATOR, PLANET
from planetcraft.game.game import Game
from planetcraft.game.simulation import Simulation
from planetcraft.game.state import GameState
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.generator import Terrain


def warm_up_rules(registry: Registry, terrain: Terrain) -> GameState:
    body, cell = Body(PLANET, terrain), Cell(0, 24, 24, 5)
    simulation = Simulation(Game(registry, [body]))
    for state in (registry.blocks.id_of("glass"), AIR):
        simulation.send(OPERATOR, SetBlock(PLANET, cell, state))
    simulation.send(OPERATOR, Spawn(PLANET, cell, next(iter(registry.animals))))
    simulation.send(simulation.join(at=(PLANET, cell)).id, Pick())
    simulation.step(0.1)
    body.chunks.padded(chunk_of(cell))
    return simulation.game
