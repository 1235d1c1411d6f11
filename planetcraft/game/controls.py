"""What a player is asking for, as a value."""

from dataclasses import dataclass

from planetcraft import arguments


@dataclass(frozen=True)
class Controls:
    """`forward` and `right` run from -1 to 1.

    `jump` also swims and flies upwards, and `sneak` downwards. With `cruise`, flying `forward`
    follows the gaze instead of staying level. `attack` breaks or hits what is aimed at.
    """

    forward: float = 0
    right: float = 0
    jump: bool = False
    sneak: bool = False
    sprint: bool = False
    cruise: bool = False
    attack: bool = False

    def __post_init__(self) -> None:
        for name in ("forward", "right"):
            arguments.real(name, getattr(self, name), -1, 1)
        for name in ("jump", "sneak", "sprint", "cruise", "attack"):
            arguments.switch(name, getattr(self, name))
