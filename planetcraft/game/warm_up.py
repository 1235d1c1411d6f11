"""Runs each of the rules' kernels once, in a game that is then thrown away."""

import numpy as np

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.registry import Registry
from planetcraft.game.body import Body
from planetcraft.game.commands import Pick, SetBlock, Spawn
from planetcraft.game.constants import OPERATOR, PLANET
from planetcraft.game.entities.kinds import media_of
from planetcraft.game.entities.packing import MOST_PACKED, PACKED, Viewer, pack_entities
from planetcraft.game.entities.swarming import move_swarms, swarm_surroundings
from planetcraft.game.game import Game
from planetcraft.game.simulation import Simulation
from planetcraft.game.state import GameState
from planetcraft.physics.collider import move_collider, standing_in
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.chunks import Chunks

_CELL = Cell(0, 24, 24, 5)


def warm_up_light(terrain: Terrain) -> None:
    chunks = Chunks(terrain)
    chunks.set_block(_CELL, AIR)
    chunks.padded(chunk_of(_CELL))


def warm_up_rules(registry: Registry, terrain: Terrain) -> None:
    body, cell = Body(PLANET, terrain), _CELL
    # First, since it is the slowest and needs no chunk. Another process may see to light meanwhile.
    move_collider(
        collision_grid(body.chunks), standing_in(body.lattice, cell, 1.0, 1.0), 0.0, False
    )
    simulation = Simulation(Game(registry, [body]))
    simulation.send(OPERATOR, SetBlock(PLANET, cell, AIR))
    simulation.send(OPERATOR, Spawn(PLANET, cell, next(iter(registry.animals))))
    simulation.send(simulation.join(at=(PLANET, cell)).id, Pick())
    simulation.step(0.1)


def warm_up_swarms(registry: Registry, terrain: Terrain) -> GameState:
    """It loads no chunk, so it needs no other job's kernels. The game has an animal to pose."""
    body = Body(PLANET, terrain)
    game = Game(registry, [body])
    store, media = game.entities, media_of(registry.blocks)
    move_swarms(swarm_surroundings(body, 0, 0, np.zeros((0, 4)), media, store.traits), store.rows)
    store.spawn(store.kinds[0], body, _CELL)
    ids = np.zeros(MOST_PACKED, np.int64)
    viewer = Viewer(0, (0.0, 0.0, 0.0), 0.0, 0, 0, ids[:0], ids, ids)
    pack_entities(store.rows, store.traits, viewer, np.zeros(MOST_PACKED, PACKED))
    return game


def warm_up_survival(registry: Registry, terrain: Terrain) -> None:
    body = Body(PLANET, terrain)
    game = Game(registry, [body])
    game.mode, simulation = "survival", Simulation(game)
    monster = next(name for name, it in registry.entities.items() if it.gait == "hunt")
    top = body.chunks.surface(*_CELL[:3])
    simulation.join(at=(PLANET, cell := top._replace(layer=top.layer + 1)))
    game.hour = 0.0
    simulation.send(OPERATOR, Spawn(PLANET, cell, monster))
    simulation.step(0.5)
