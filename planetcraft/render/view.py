"""Everything that the renderer is told about a frame."""

from dataclasses import dataclass
from typing import NamedTuple

from planetcraft.content.arrays import Floats
from planetcraft.content.sky import Color, Palettes
from planetcraft.content.tiles import Textures
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.vectors import Vector
from planetcraft.settings import RenderSettings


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


class Boxes(NamedTuple):
    """Animals and particles, as textured boxes."""

    middles: Floats  # [box, axis]
    axes: Floats  # [box, (right, ahead, up), axis], each as long as the box is that way
    tiles: Floats  # [box, (flanks, front, other sides)]
    windows: Floats  # [box, (left, top, size)]: the part of the tile that shows
    light: Floats  # [box, (sky, block)], from 0 to 1


class Lines(NamedTuple):
    segments: Floats  # [segment, end, axis]
    color: Color


class Held(NamedTuple):
    block: int
    swing: float  # from 0 to 1 through a blow
    stride: float  # in radians


@dataclass(frozen=True)
class View:
    lattice: Lattice
    textures: Textures
    palettes: Palettes
    weather: Weather
    settings: RenderSettings
    eye: Vector
    forward: Vector  # level
    pitch: float
    hour: float  # at longitude 0
    seconds: float  # drives waves, wind and clouds
    eye_light: tuple[float, float]  # sky and block, from 0 to 1
    immersion: Immersion | None = None
    at_waterline: bool = False
    boxes: tuple[Boxes, ...] = ()
    lines: tuple[Lines, ...] = ()
    lights: tuple[PointLight, ...] = ()
    target: Cell | None = None
    held: Held | None = None
    still: bool = False
    """Make everything afresh for this one frame, with nothing carried over from the last."""
