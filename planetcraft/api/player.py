"""A script's player."""

from collections.abc import Iterable

from planetcraft import arguments
from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import Face, SetControls, SetFlying
from planetcraft.game.controls import Controls
from planetcraft.game.simulation import Simulation
from planetcraft.game.state import PlayerState
from planetcraft.planet.vectors import Vector


class Player:
    """Made by `World.spawn`. Positions are in metres, and directions have unit length."""

    def __init__(self, simulation: Simulation, player: PlayerState) -> None:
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
        self._simulation.execute(self._player.id, SetFlying(arguments.switch("flying", flying)))

    @property
    def controls(self) -> Controls:
        """Held until they are replaced."""
        return self._player.controls

    @controls.setter
    def controls(self, controls: Controls) -> None:
        if not isinstance(controls, Controls):
            raise PlanetcraftError(f"controls must be a Controls, not {arguments.shown(controls)}")
        self._simulation.execute(self._player.id, SetControls(controls))

    def face(self, direction: Iterable[float]) -> None:
        """Set the heading and the pitch."""
        self._simulation.execute(self._player.id, Face(arguments.direction(direction)))
