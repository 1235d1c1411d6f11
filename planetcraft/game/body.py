"""A planet, a moon or a flat world: one lattice and its blocks."""

from planetcraft.game.constants import GRAVITY, TICK
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.block_updates import BlockUpdates
from planetcraft.world.chunks import Chunks


class Body:
    def __init__(self, name: str, terrain: Terrain, gravity: float = GRAVITY) -> None:
        self.name, self.lattice, self.gravity = name, terrain.lattice, gravity
        self.chunks = Chunks(terrain)
        self.updates = BlockUpdates(self.chunks, TICK)
