"""Everything that the renderer is told about a frame."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from planetcraft.content.arrays import Bytes, Floats, Pixels
from planetcraft.content.blocks.forms import Bounds
from planetcraft.content.sky import Color, Palettes
from planetcraft.content.tiles import Textures
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.terrain.underground.styles import CaveAir
from planetcraft.planet.transform import IDENTITY, Transform
from planetcraft.planet.vectors import Vector
from planetcraft.settings import RenderSettings

GLOWS = 2.0
"""As a box's block light, it shines by itself. Up to 1 more makes it flash red."""


class PointLight(NamedTuple):
    position: Vector
    color: Color
    reach: float  # in layers


class Immersion(NamedTuple):
    molten: bool
    surface_above: float  # in layers


class Clouds(NamedTuple):
    cover: float
    seed: int


class Boxes(NamedTuple):
    """Animals and particles, as textured boxes."""

    middles: Floats  # [box, axis]
    axes: Floats  # [box, (right, ahead, up), axis], each as long as the box is that way
    tiles: Floats  # [box, (flanks, front, other sides)]
    windows: Floats  # [box, (left, top, size)]: the part of the tile that shows
    light: Floats  # [box, (sky, block)], from 0 to 1, or `GLOWS`


class Glow(NamedTuple):
    """Light in the air: a beam that fades towards its end, or a disc if that is its start."""

    start: Vector
    end: Vector
    radius: float  # in metres
    color: Color
    least_angle: float = 0.0  # of its radius, however far off it is
    opacity: float = 0.0  # without any, it only adds light
    is_in_sky: bool = False  # then clouds hide it


class Lines(NamedTuple):
    segments: Floats  # [segment, end, axis]
    color: Color
    shows_through: bool = True  # faintly, where something hides them


class FrontMap(NamedTuple):
    """How severe the weather is over some ground: `cube` at `axes @ ground + offset`."""

    cube: Bytes  # [x, y, z], which repeats with a side of 1
    axes: Floats
    offset: Floats
    clouding: tuple[float, float]  # the severities at which the sky starts to fill, and is full


class Weather(NamedTuple):
    """The fronts, and what they bring where the eye is, each from 0 to 1."""

    fronts: FrontMap | None = None
    overcast: float = 0.0
    rain: float = 0.0
    snow: float = 0.0
    storm: float = 0.0
    flash: float = 0.0
    columns: Floats | None = None
    """That rain or snow falls down, as [column, (where it lands, its two sides, luck), axis]."""
    bolts: tuple[Lines, ...] = ()


class Signs(NamedTuple):
    """Text, as thin boxes whose tiles are these pictures. The first of those is blank."""

    boxes: Boxes
    pictures: Pixels


class Outline(NamedTuple):
    cell: Cell
    boxes: tuple[Bounds, ...]


class Held(NamedTuple):
    block: int
    swing: float  # from 0 to 1 through a blow
    stride: float  # in radians
    bite: float = 1.0  # from 0 to 1 through a meal
    model: Boxes | None = None
    """In the place of the block. Its boxes are in the order to draw them."""
    grip: Literal["item", "tool", "bare"] = "item"


FAIR = Weather()


class Companion(NamedTuple):
    """The other body in the sky. The first fields are those that a view from there would have."""

    lattice: Lattice
    palettes: Palettes
    clouds: Clouds
    has_air: bool
    from_planet: Transform
    weather: Weather
    ceiling: int  # the layer from which it has no blocks
    placement: Transform  # into the view's axes


@dataclass(frozen=True)
class View:
    lattice: Lattice
    textures: Textures
    palettes: Palettes
    clouds: Clouds
    settings: RenderSettings
    eye: Vector
    forward: Vector  # level
    pitch: float
    hour: float  # at the planet's longitude 0
    seconds: float  # drives waves, wind and clouds
    eye_light: tuple[float, float]  # sky and block, from 0 to 1
    roll: float = 0.0
    has_air: bool = True
    from_planet: Transform = IDENTITY
    companion: Companion | None = None
    """Without one, the sky has a painted moon."""
    weather: Weather = FAIR
    immersion: Immersion | None = None
    cave_air: CaveAir | None = None
    at_waterline: bool = False
    boxes: tuple[Boxes, ...] = ()
    lines: tuple[Lines, ...] = ()
    glows: tuple[Glow, ...] = ()
    lights: tuple[PointLight, ...] = ()
    signs: Signs | None = None
    target: Outline | None = None
    cracks: tuple[tuple[Outline, float], ...] = ()
    """Each with the share of it that is dug."""
    held: Held | None = None
    nearest: float = math.inf
    """In metres. However high the eye is, what is this near must show."""
    still: bool = False
    """Make everything afresh for this one frame, with nothing carried over from the last."""
