"""The compass at the top of the screen, with the place and the time under it."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.planet.places import COMPASS_POINTS
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import font
from planetcraft.ui.glyphs import glyph
from planetcraft.ui.style import ACCENT, BACKING, FAINT, NIGHT, TEXT, Color, plate

HEIGHT = 50
WIDTH, _DEGREES_SHOWN = 280, 150
_REACH, _GLYPH = WIDTH / 2 - 15, 18


class Bearings(NamedTuple):
    heading: float
    caption: str
    waypoints: tuple[float, ...] = ()  # the heading of each
    landmarks: tuple[
        tuple[float, str, Color | None], ...
    ] = ()  # the heading, glyph and tint of each


def compass_panels(bearings: Bearings, middle: int, top: int, unit: float) -> list[Panel]:
    def centred(picture: Image.Image, aside: float, lower: float) -> Panel:
        x, y = middle + aside * unit - picture.width / 2, top + lower * unit - picture.height / 2
        return Panel(picture, round(x), round(y))

    def across(heading: float) -> float:
        return ((heading - bearings.heading + 180) % 360 - 180) * 2 * _REACH / _DEGREES_SHOWN

    marks = [
        (45.0 * n, _text(name, unit, 13 if n % 2 else 18, FAINT if n % 2 else TEXT))
        for n, name in enumerate(COMPASS_POINTS)
    ]
    marks += [(heading, pin(unit)) for heading in bearings.waypoints]
    panels = [centred(_backing(unit), 0, HEIGHT / 2)]
    for heading, picture in marks:
        if abs(aside := across(heading)) < _REACH:
            panels.append(centred(picture, aside, 17))
    # One that is out of view waits at the end that it lies beyond.
    low, high = -_REACH, _REACH
    for heading, name, tint in bearings.landmarks:
        aside = min(max(across(heading), low), high)
        low, high = low + _GLYPH * (aside == low), high - _GLYPH * (aside == high)
        panels.append(centred(glyph(name, round(_GLYPH * unit), tint=tint), aside, 17))
    return [*panels, centred(_text(bearings.caption, unit, 14, TEXT), 0, 38)]


@lru_cache(maxsize=4)
def pin(unit: float) -> Image.Image:
    side = max(round(11 * unit), 3)
    return plate((side, side), side / 2, ACCENT, NIGHT, 1.5 * unit)


@lru_cache(maxsize=2)
def _backing(unit: float) -> Image.Image:
    picture = plate((round(WIDTH * unit / 2) * 2, round(HEIGHT * unit)), 8 * unit, BACKING)
    middle, half = picture.width // 2, max(round(unit), 1)
    ImageDraw.Draw(picture).rectangle((middle - half, 0, middle + half - 1, 6 * unit), ACCENT)
    return picture


@lru_cache(maxsize=32)
def _text(text: str, unit: float, points: int, color: Color) -> Image.Image:
    face = font(points * unit)
    size = round(face.getlength(text)) + 2, round(1.4 * points * unit) + 1
    picture = Image.new("RGBA", size, (*color[:3], 0))
    ImageDraw.Draw(picture).text((1, size[1] // 2), text, color, face, "lm")
    return picture
