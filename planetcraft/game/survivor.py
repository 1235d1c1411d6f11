"""What survival adds to a player, as values. Saves hold their fields under these names."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from planetcraft.game.pose import Point
from planetcraft.planet.lattice import Cell
from planetcraft.planet.vectors import Vector

FULL = 20.0
"""Of health, and of food."""
COUNTDOWN = 5.0
SLEEP_SECONDS = 2.5

_Points = Annotated[float, Meta(ge=0, le=FULL)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class Place(Struct, frozen=True):
    body: str
    cell: tuple[int, int, int, int]


class Vitals(Struct, frozen=True):
    health: _Points = FULL
    food: _Points = FULL
    breath: _Share = 1.0
    cold: _Share = 0.0
    heat: _Share = 0.0
    burning: _Seconds = 0.0
    safe: _Seconds = 0.0
    """For which nothing hurts them, and monsters leave them alone."""


class Ride(Struct, frozen=True):
    """In a rocket, which stands where the player does."""

    goal: str
    spot: Point
    """The ground of that body on which it will land."""
    pad: Point
    """The ground of the planet from which it last took off."""
    nose: Point
    seconds: _Seconds = 0.0
    """Since boarding. It lifts off after `COUNTDOWN`."""
    thrust: _Share = 0.0
    pilot: int = 0
    """The id of whoever steers it and leaves it standing at the end, if that is someone else."""
    waits: bool = False
    """For friends who are near and not aboard."""
    hovers: bool = False


class Digging(NamedTuple):
    cell: Cell
    state: int
    share: float


class Landmark(NamedTuple):
    body: str
    ground: Vector
    layer: float
