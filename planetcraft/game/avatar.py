"""What a world remembers of the person who plays it. Saves hold these under the same names."""

from typing import Annotated

from msgspec import Meta, Struct, field

from planetcraft.limits import FLAT_REACH

MOST_WAYPOINTS, LONGEST_NAME = 500, 60
STARTING_HOTBAR = ("grass", "stone", "planks", "log", "brick", "glass", "lamp", "torch", "water")

_Metres = Annotated[float, Meta(ge=-2 * FLAT_REACH, le=2 * FLAT_REACH)]
_Vector = tuple[_Metres, _Metres, _Metres]


class Pose(Struct, frozen=True):
    ground: _Vector
    layer: Annotated[float, Meta(ge=-1, le=1e8)]
    forward: _Vector
    pitch: Annotated[float, Meta(ge=-1.6, le=1.6)] = 0.0
    flying: bool = False


class Avatar(Struct):
    """A script that opens a world leaves all of this as it was."""

    pose: Pose | None = None
    home: Pose | None = None
    waypoints: Annotated[dict[str, Pose], Meta(max_length=MOST_WAYPOINTS)] = field(
        default_factory=dict
    )
    hotbar: Annotated[tuple[str, ...], Meta(min_length=9, max_length=9)] = STARTING_HOTBAR
    slot: Annotated[int, Meta(ge=0, le=8)] = 0
