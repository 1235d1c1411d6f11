"""One world in motion: its blocks, players, animals and clock."""

from collections import deque

from planetcraft.game.avatar import Avatar
from planetcraft.game.editor import Editor
from planetcraft.game.happenings import GameEvent
from planetcraft.game.herd import Herd
from planetcraft.game.movement import TICK
from planetcraft.game.player import Player
from planetcraft.physics.collider import overlaps
from planetcraft.planet.lattice import Cell
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.block_updates import BlockUpdates
from planetcraft.world.chunks import Chunks

DAY_SECONDS = 20 * 60
_MOST_HAPPENINGS = 256


class Simulation:
    def __init__(self, terrain: Terrain) -> None:
        self.chunks, self.lattice = Chunks(terrain), terrain.lattice
        self.players: list[Player] = []
        self.updates, self.herd = BlockUpdates(self.chunks, TICK), Herd(self.chunks)
        self.editor = Editor(self.chunks, self.updates)
        self.events: deque[GameEvent] = deque(maxlen=_MOST_HAPPENINGS)
        """The latest, until someone takes them."""
        self.ticks = 0
        self.hour = 12.0
        """Solar time at longitude 0."""
        self.day_seconds: float = DAY_SECONDS
        """0 stops the sun."""
        self.avatar = Avatar()
        self._owed = 0.0

    @property
    def progress(self) -> float:
        """How much of the next tick has passed, from 0 to 1."""
        return max(self._owed / TICK, 0.0)

    @property
    def seconds(self) -> float:
        return self.ticks * TICK + self._owed

    def spawn(self, cell: Cell) -> Player:
        self.players.append(Player(self.chunks, cell, self.events.append))
        return self.players[-1]

    def step(self, seconds: float) -> None:
        self._owed += seconds
        # The margin keeps sixty steps of a sixtieth from rounding down to fifty-nine ticks.
        while self._owed > TICK * (1 - 1e-6):
            self._owed -= TICK
            self._tick()

    def is_occupied(self, cell: Cell) -> bool:
        bodies = [player.body for player in self.players] + self.herd.bodies()
        return any(overlaps(self.lattice, body, cell) for body in bodies)

    def _tick(self) -> None:
        self.ticks += 1
        if self.day_seconds:
            self.hour = (self.hour + 24 * TICK / self.day_seconds) % 24
        for player in self.players:
            player.tick()
        self.updates.tick()
        self.herd.tick(self.ticks, [player.body for player in self.players])
        for index in self.herd.animals["calls"].nonzero()[0]:
            animal = self.herd.census()[index]
            self.events.append(GameEvent("call", animal.position, animal=animal.kind))
