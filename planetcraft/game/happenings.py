"""What the rules report to whoever shows and sounds the game."""

from typing import Literal, NamedTuple

from planetcraft.planet.vectors import Vector


class GameEvent(NamedTuple):
    what: Literal["break", "place", "step", "splash", "swim", "call"]
    position: Vector
    block: int = 0
    animal: str = ""
    strength: float = 1.0
