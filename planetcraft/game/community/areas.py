"""Protected areas. Each is a circle of columns, so that seams and corners are nothing to it."""

import math
from typing import Annotated

from msgspec import Meta, Struct

from planetcraft.game.pose import Point
from planetcraft.limits import AREA_RADII
from planetcraft.planet.vectors import Vector


class Area(Struct, frozen=True):
    """Saves hold its fields under these names."""

    body: str
    middle: Point
    radius: Annotated[int, Meta(ge=AREA_RADII[0], le=AREA_RADII[-1])]
    owner: str
    builders: Annotated[tuple[int, ...], Meta(min_length=1)]
    """The ids of its owner, and then of those whom they trust."""

    def covers(self, body: str, ground: Vector, margin: float = 0.0) -> bool:
        return body == self.body and math.dist(ground, self.middle) <= self.radius + margin
