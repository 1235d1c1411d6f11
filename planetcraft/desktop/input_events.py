"""What the player has done since the last frame, with keys under their names in the settings."""

from pathlib import Path
from typing import NamedTuple


class KeyPress(NamedTuple):
    """A key or button going down, with any text that it typed."""

    key: str
    text: str = ""
    control: bool = False
    shift: bool = False
    repeated: bool = False  # because it is being held
    pointer: tuple[float, float] = (0.0, 0.0)
    time: float = 0.0


class InputEvents(NamedTuple):
    presses: tuple[KeyPress, ...] = ()
    held: frozenset[str] = frozenset()
    motion: tuple[float, float] = (0.0, 0.0)  # of a captured mouse: right and down
    pointer: tuple[float, float] | None = None  # where a free mouse has moved to, in pixels
    notches: int = 0  # of the wheel, towards the player
    sticks: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # right and down, of the left and right one
    dropped: tuple[Path, ...] = ()
    lost_focus: bool = False
    released_at: tuple[float, float] | None = None  # where the last mouse button went up
