"""A planet, a moon or a flat world: one lattice and its blocks."""

from collections.abc import Sequence

from planetcraft.content.registry import Registry
from planetcraft.game.constants import GRAVITY, MOON, MOON_GRAVITY, TICK
from planetcraft.planet.lattice import is_round, planet_lattice
from planetcraft.planet.orbit import moon_size
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.block_updates import BlockUpdates
from planetcraft.world.chunks import Chunks
from planetcraft.world.timers import Timers


class Body:
    def __init__(self, name: str, terrain: Terrain, gravity: float = GRAVITY) -> None:
        self.name, self.lattice, self.gravity = name, terrain.lattice, gravity
        self.chunks = Chunks(terrain)
        self.updates = BlockUpdates(self.chunks, TICK)
        self.timers = Timers()


def with_moon(registry: Registry, bodies: Sequence[Body]) -> list[Body]:
    """The first is the planet. If it is round and has no moon yet, it gets one."""
    planet = bodies[0].chunks.terrain
    if not is_round(planet.lattice) or any(body.name == MOON for body in bodies):
        return list(bodies)
    lattice = planet_lattice(moon_size(planet.lattice.size))
    terrain = Terrain(lattice, registry.recipe(MOON), registry.blocks, planet.seed)
    return [*bodies, Body(MOON, terrain, MOON_GRAVITY)]
