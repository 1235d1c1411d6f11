"""A script's player."""

from collections.abc import Iterable
from typing import Protocol

from planetcraft import arguments
from planetcraft.api.cells import checked_cell
from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR
from planetcraft.game.controls import Controls
from planetcraft.game.items.stacks import counts_in
from planetcraft.game.state import GameState, PlayerState
from planetcraft.limits import MOST_GIVEN
from planetcraft.planet.lattice import Cell
from planetcraft.planet.vectors import Vector


class _Simulation(Protocol):
    """This machine's, or a server's."""

    @property
    def game(self) -> GameState: ...

    def send(self, sender: int, command: c.Command) -> int: ...

    def execute(self, sender: int, command: c.Command) -> str: ...

    def finish(self) -> None: ...


class Player:
    """From `World.spawn` or a `Client`. Positions are in metres, and directions of unit length."""

    def __init__(self, simulation: _Simulation, player: PlayerState) -> None:
        self._simulation, self._player = simulation, player

    @property
    def body(self) -> str:
        """Either "planet" or "moon". The player's vectors are in its axes."""
        return self._player.body.name

    @property
    def position(self) -> Vector:
        """The feet."""
        return self._player.position

    @property
    def eye(self) -> Vector:
        return self._player.gaze().eye

    @property
    def up(self) -> Vector:
        return self._player.up

    @property
    def forward(self) -> Vector:
        """The heading, which is level whatever the pitch."""
        return self._player.collider.forward

    @property
    def on_ground(self) -> bool:
        return self._player.collider.on_ground

    @property
    def flying(self) -> bool:
        return self._player.flying

    @flying.setter
    def flying(self, flying: bool) -> None:
        self._send(c.SetFlying(arguments.switch("flying", flying)))
        self._simulation.finish()

    @property
    def controls(self) -> Controls:
        """Held until they are replaced."""
        return self._player.controls

    @controls.setter
    def controls(self, controls: Controls) -> None:
        if not isinstance(controls, Controls):
            raise PlanetcraftError(f"controls must be a Controls, not {arguments.shown(controls)}")
        self._simulation.execute(self._player.id, c.SetControls(controls))

    def face(self, direction: Iterable[float]) -> None:
        """Set the heading and the pitch."""
        self._simulation.execute(self._player.id, c.Face(arguments.direction(direction)))

    @property
    def health(self) -> float:
        """From 0 to 20."""
        return self._player.vitals.health

    @property
    def inventory(self) -> dict[str, int]:
        """How many of each item they carry or wear."""
        return dict(counts_in(self._player.slots))

    # Each of these takes effect on the next tick, and does nothing where the rules forbid it.

    def use(self) -> None:
        """One right click."""
        self._send(c.Use())

    def hold(self, item: str) -> None:
        """Take an item in hand. In creative it can be any block."""
        blocks = self._simulation.game.registry.blocks
        is_block = self._player.mode == "creative" and isinstance(item, str) and item in blocks
        self._send(c.HoldItem(item if is_block else self._item(item)))

    def craft(self, item: str, count: int = 1) -> None:
        """Make its recipe that many times, if all that it takes is carried and in reach."""
        self._send(c.Craft(self._item(item), _count(count)))

    def store(self, cell: Cell, item: str, count: int) -> None:
        """Put as many as can be, up to `count`, into a container in reach."""
        self._transfer(cell, item, count, stores=True)

    def take(self, cell: Cell, item: str, count: int) -> None:
        self._transfer(cell, item, count, stores=False)

    def give(self, item: str, count: int = 1) -> None:
        """What there is no room for lies at their feet."""
        if _count(count) > MOST_GIVEN:
            raise PlanetcraftError(f"count must be at most {MOST_GIVEN:,}, not {count:,}")
        self._simulation.send(OPERATOR, c.Give(self._player.id, self._item(item), _count(count)))

    def _transfer(self, cell: Cell, item: str, count: int, stores: bool) -> None:
        checked = checked_cell(self._player.body.lattice, cell)
        self._send(c.Transfer(checked, self._item(item), _count(count), stores))

    def _item(self, name: str) -> str:
        return self._simulation.game.registry.survival.items.checked(name)

    def _send(self, command: c.Command) -> None:
        self._simulation.send(self._player.id, command)


def _count(count: int) -> int:
    return arguments.whole("count", count, range(2**63), "a whole number from 0")
