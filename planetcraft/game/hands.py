"""What a player does to blocks: aiming, breaking, placing and picking, from a hotbar."""

from planetcraft.content.blocks import AIR, CUBE, LIQUID, NO_SHAPE
from planetcraft.game.player import Gaze
from planetcraft.game.simulation import Simulation
from planetcraft.physics.ray import Hit, cast_ray
from planetcraft.planet.lattice import LAYERS, layer_from_position, scale_at, up_at
from planetcraft.planet.vectors import pitched

REACH = 5.5
STARTING_HOTBAR = (
    *("grass", "stone", "planks", "log", "brick"),
    *("glass", "lamp", "torch", "water"),
)


class Hands:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._chunks = simulation, simulation.chunks
        self.hotbar = [self._chunks.kinds.id_of(name) for name in STARTING_HOTBAR]
        self.slot = 0
        self.target: Hit | None = None

    @property
    def held(self) -> int:
        return self.hotbar[self.slot]

    def aim(self, gaze: Gaze) -> None:
        lattice = self._chunks.lattice
        direction = pitched(gaze.forward, up_at(lattice, gaze.eye), gaze.pitch)
        layer = layer_from_position(lattice, gaze.eye)
        self.target = None
        if layer < LAYERS + REACH:
            self.target = cast_ray(
                self._chunks, gaze.eye, direction, REACH * scale_at(lattice, layer)
            )

    def choose(self, slot: int) -> None:
        self.slot = slot % len(self.hotbar)

    def break_block(self) -> bool:
        """Like `place_block`, return whether anything changed."""
        chunks = self._chunks
        if not self.target or chunks.kinds.entries[chunks.block(self.target.cell)].unbreakable:
            return False
        chunks.set_block(self.target.cell, AIR)
        return True

    def place_block(self) -> bool:
        if not self.target or not 0 <= self.target.before.layer < LAYERS:
            return False
        cell, shapes = self.target.before, self._chunks.kinds.table.shape
        there = self._chunks.block(cell)
        if there == self.held or shapes[there] not in (NO_SHAPE, LIQUID):
            return False
        if shapes[self.held] == CUBE and self._simulation.is_occupied(cell):
            return False
        self._chunks.set_block(cell, self.held)
        return True

    def pick_block(self) -> None:
        if not self.target:
            return
        block = self._chunks.block(self.target.cell)
        if block in self.hotbar:
            self.slot = self.hotbar.index(block)
        elif not self._chunks.kinds.entries[block].unbreakable:
            self.hotbar[self.slot] = block
