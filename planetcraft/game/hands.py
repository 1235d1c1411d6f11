"""What a player does to blocks: aiming, breaking, placing and picking, from a hotbar."""

from typing import Literal

from planetcraft.content.blocks import CUBE, PLANT, TORCH
from planetcraft.game.happenings import GameEvent
from planetcraft.game.player import Gaze
from planetcraft.game.simulation import Simulation
from planetcraft.physics.ray import Hit, cast_ray
from planetcraft.planet.lattice import LAYERS, Cell, center_of, layer_from_position, scale_at, up_at
from planetcraft.planet.vectors import pitched

REACH = 5.5


class Hands:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._chunks = simulation, simulation.chunks
        self.hotbar = [self._chunks.kinds.id_of(name) for name in simulation.avatar.hotbar]
        self.slot = simulation.avatar.slot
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
        block = chunks.block(self.target.cell)
        self._change("break", self.target.cell, int(chunks.kinds.table.liquid[block]), block)
        return True

    def place_block(self) -> bool:
        if not self.target:
            return False
        chunks, table, held = self._chunks, self._chunks.kinds.table, self.held
        # Grass and flowers give way, rather than being built on.
        onto_plant = (
            table.shape[chunks.block(self.target.cell)] == PLANT
            and chunks.block(self.target.cell) != held
        )
        cell = self.target.cell if onto_plant else self.target.before
        there = chunks.block(cell)
        if not 0 <= cell.layer < LAYERS or there == held or table.shape[there] in (CUBE, TORCH):
            return False
        if table.shape[held] == CUBE and self._simulation.is_occupied(cell):
            return False
        misplaced = (
            table.shape[held] in (PLANT, TORCH) and table.liquid[held] != table.liquid[there]
        )
        if misplaced or not self._simulation.updates.supports(cell, held):
            return False
        self._change("place", cell, held, held)
        return True

    def _change(self, what: Literal["break", "place"], cell: Cell, new: int, heard: int) -> None:
        self._simulation.editor.set_block(cell, new)
        self._simulation.events.append(
            GameEvent(what, center_of(self._chunks.lattice, cell), heard)
        )

    def pick_block(self) -> None:
        if self.target:
            self.take(self._chunks.block(self.target.cell))

    def take(self, block: int) -> None:
        if block in self.hotbar:
            self.slot = self.hotbar.index(block)
        elif not self._chunks.kinds.entries[block].unbreakable:
            self.hotbar[self.slot] = block
