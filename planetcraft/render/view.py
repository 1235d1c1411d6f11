"""Everything that the renderer is told about a frame."""

from dataclasses import dataclass
from typing import NamedTuple

from planetcraft.content.sky import Color
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.vectors import Vector
from planetcraft.settings import Look


class PointLight(NamedTuple):
    position: Vector
    color: Color
    reach: float  # in layers


class Immersion(NamedTuple):
    molten: bool
    surface_above: float  # in layers


class Weather(NamedTuple):
    cloud_cover: float
    seed: int


class Held(NamedTuple):
    block: int
    swing: float  # from 0 to 1 through a blow
    stride: float  # in radians


@dataclass(frozen=True)
class View:
    lattice: Lattice
    weather: Weather
    look: Look
    eye: Vector
    forward: Vector  # level
    pitch: float
    hour: float  # at longitude 0
    seconds: float  # drives waves, wind and clouds
    eye_light: tuple[float, float]  # sky and block, from 0 to 1
    immersion: Immersion | None = None
    lights: tuple[PointLight, ...] = ()
    target: Cell | None = None
    held: Held | None = None
    still: bool = False
    """Make everything afresh for this one frame, with nothing carried over from the last."""
