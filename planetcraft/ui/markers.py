"""Marks far places on the screen. One that is out of view sits at the edge, and points the way."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.planet.vectors import Vector, dot, subtract
from planetcraft.render.camera import Camera
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import font
from planetcraft.ui.style import ACCENT, BACKING, NIGHT, TEXT, Color, faded, label, plate

# The shares of half the screen that markers keep within, clear of the compass and the hotbar.
_ACROSS, _UP = 0.86, 0.68
_LOW = 0.7  # from here down the screen, words stack upwards, away from the hotbar
_ARROWS, _SUPERSAMPLE = 32, 3


class Marker(NamedTuple):
    """Where it is ahead, its place on the screen is (right, up) / ahead, from -1 to 1."""

    text: str
    right: float
    up: float
    ahead: float
    color: Color | None = None


class NameTag(NamedTuple):
    """Its foot is at that place on the screen, from -1 to 1."""

    name: str
    color: Color
    right: float
    up: float
    opacity: int


class Mark(NamedTuple):
    """A place on the compass and the map."""

    glyph: str
    title: str
    ground: Vector
    color: Color | None = None


def on_screen(camera: Camera, position: Vector) -> tuple[float, float, float]:
    """As a `Marker` has it."""
    offset = subtract(position, camera.eye)
    right, up = dot(offset, camera.right), dot(offset, camera.screen_up)
    return right / camera.slopes[0], up / camera.slopes[1], dot(offset, camera.gaze)


def name_panels(tags: Sequence[NameTag], size: Size, unit: float) -> list[Panel]:
    """A name gives way upwards to those before it."""
    panels = list[Panel]()
    for name, color, right, up, opacity in tags:
        picture = _name(name, color, opacity, unit)
        x, y = (1 + right) * size[0] / 2, (1 - up) * size[1] / 2
        panel = Panel(picture, round(x - picture.width / 2), round(y) - picture.height)
        while other := next((it for it in panels if _overlaps(panel, it)), None):
            panel = panel._replace(y=other.y - picture.height - 1)
        panels.append(panel)
    return panels


def marker_panels(markers: Sequence[Marker], size: Size, unit: float) -> list[Panel]:
    signs, texts = list[Panel](), list[Panel]()
    for text, right, up, ahead, color in markers:
        # Straight behind, any way will do.
        edge = max(abs(right) / _ACROSS, abs(up := up or -1e-9) / _UP)
        x, y = (
            (1 + at / max(edge, ahead)) * side / 2
            for at, side in zip((right, -up), size, strict=True)
        )
        turn = round(math.atan2(-up * size[1], right * size[0]) / math.tau * _ARROWS)
        sign = (
            _ring(unit, color or ACCENT) if ahead >= edge else _arrow(unit, turn, color or ACCENT)
        )
        signs.append(Panel(sign, round(x - sign.width / 2), round(y - sign.height / 2)))
        words = label(((text,),), unit, 13, color or TEXT)
        panel = Panel(words, round(x - words.width / 2), round(y + 12 * unit))
        # Home lies on a body, so from afar their words would coincide.
        while other := next((it for it in texts if _overlaps(panel, it)), None):
            below = other.y + other.picture.height + round(2 * unit)
            above = min(other.y, round(y - 10 * unit)) - words.height - round(2 * unit)
            panel = panel._replace(y=above if y > _LOW * size[1] else below)
        texts.append(panel)
    return signs + texts


def _overlaps(a: Panel, b: Panel) -> bool:
    return (
        -a.picture.width < a.x - b.x < b.picture.width
        and -a.picture.height < a.y - b.y < b.picture.height
    )


@lru_cache(maxsize=64)
def _name(name: str, color: Color, opacity: int, unit: float) -> Image.Image:
    face, inset = font(16 * unit, name), round(7 * unit)
    picture = plate((round(face.getlength(name)) + 2 * inset, round(24 * unit)), 6 * unit, BACKING)
    ImageDraw.Draw(picture).text((inset, picture.height // 2), name, color, face, "lm")
    return faded(picture, opacity)


@lru_cache(maxsize=8)
def _ring(unit: float, color: Color) -> Image.Image:
    side = max(round(14 * unit), 3)
    return plate((side, side), side / 2, (*color[:3], 0), color, 1.5 * unit)


@lru_cache(maxsize=2 * _ARROWS)
def _arrow(unit: float, turn: int, color: Color) -> Image.Image:
    half = max(round(10 * unit), 2) * _SUPERSAMPLE
    picture = Image.new("RGBA", (2 * half, 2 * half), (*color[:3], 0))
    angles = (math.tau * (turn / _ARROWS + aside) for aside in (0, 0.39, 0.5, 0.61))
    corners = [
        (half * (1 + reach * math.cos(it)), half * (1 + reach * math.sin(it)))
        for it, reach in zip(angles, (1, 1, 0.35, 1), strict=True)
    ]
    ImageDraw.Draw(picture).polygon(corners, color, NIGHT, _SUPERSAMPLE)
    return picture.reduce(_SUPERSAMPLE)
