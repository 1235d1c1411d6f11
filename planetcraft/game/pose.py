"""Where someone is and how they are turned."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from planetcraft.game.constants import PLANET
from planetcraft.limits import FLAT_REACH

_Metres = Annotated[float, Meta(ge=-2 * FLAT_REACH, le=2 * FLAT_REACH)]
Point = tuple[_Metres, _Metres, _Metres]


class Pose(Struct, frozen=True):
    """Saves hold its fields under these names."""

    ground: Point
    layer: Annotated[float, Meta(ge=-(2**24), le=1e8)]
    forward: Point
    pitch: Annotated[float, Meta(ge=-1.6, le=1.6)] = 0.0
    flying: bool = False
    body: str = PLANET
    roll: Annotated[float, Meta(ge=-3.2, le=3.2)] = 0.0


class Gaze(NamedTuple):
    """Of a camera."""

    eye: tuple[float, float, float]
    forward: tuple[float, float, float]  # level
    pitch: float  # radians above level
    roll: float = 0.0
