"""How each kind of widget looks. A visual is a value, so its picture is kept until it changes."""

from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from typing import Protocol

from PIL import Image, ImageDraw, ImageOps

from planetcraft.content.tiles import Textures
from planetcraft.render.gl.context import Size
from planetcraft.ui.fonts import font, shortened, wrapped
from planetcraft.ui.icons import block_icon
from planetcraft.ui.style import (
    ACCENT,
    LIT,
    PANEL,
    RAISED,
    SUNKEN,
    TEXT,
    TRACK,
    Color,
    plate,
)

INSET = 12
_LARGEST_THUMBNAIL = 1024


class Visual(Protocol):
    def __hash__(self) -> int: ...

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image: ...


@lru_cache(maxsize=384)
def painted(visual: Visual, size: Size, unit: float, focused: bool) -> Image.Image:
    return visual.paint(size, unit, focused)


@dataclass(frozen=True)
class Background:
    color: Color = PANEL
    radius: float = 14

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        return plate(size, self.radius * unit, self.color)


@dataclass(frozen=True)
class Text:
    """Wrapped to as many lines as there is room for."""

    text: str
    points: int = 17
    color: Color = TEXT
    align: str = "l"  # or "m" or "r"

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture, pixels = Image.new("RGBA", size, (*self.color[:3], 0)), self.points * unit
        room = max(int(size[1] / (1.25 * pixels)), 1)
        lines = wrapped(self.text, pixels, size[0])
        lines = *lines[: room - 1], " ".join(lines[room - 1 :])
        x = size[0] * "lmr".index(self.align) / 2
        for row, line in enumerate(lines):
            at = x, (row + 0.55) * 1.25 * pixels
            write(picture, at, line, pixels, size[0], self.color, self.align)
        return picture


@dataclass(frozen=True)
class Button:
    text: str
    color: Color = TEXT
    points: int = 18
    chosen: bool = False

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture, middle = ground(size, unit, focused, self.chosen), (size[0] / 2, size[1] / 2)
        write(picture, middle, self.text, self.points * unit, size[0] - 8 * unit, self.color, "m")
        return picture


@dataclass(frozen=True)
class Choice:
    """A title and its value, over a slider if there is a `share`."""

    title: str
    value: str
    share: float | None = None
    color: Color = ACCENT
    points: int = 17
    title_color: Color = TEXT

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture, pixels, inset = ground(size, unit, focused), self.points * unit, INSET * unit
        y, room = size[1] * (0.5 if self.share is None else 0.39), size[0] - 2 * inset
        room -= write(picture, (inset, y), self.title, pixels, room, self.title_color) + inset / 2
        write(picture, (size[0] - inset, y), self.value, pixels, room, self.color, "r")
        if self.share is not None:
            draw, top = ImageDraw.Draw(picture), round(0.77 * size[1])
            at, thick = inset + self.share * (size[0] - 2 * inset), max(round(3 * unit), 2) - 1
            draw.rectangle((inset, top, size[0] - inset, top + thick), TRACK)
            draw.rectangle((inset, top, at, top + thick), ACCENT)
            side = thick + 1 + 2 * round(3 * unit)
            knob = plate((side, side), side / 2, ACCENT)
            picture.alpha_composite(knob, (round(at - side / 2), top - round(3 * unit)))
        return picture


@dataclass(frozen=True)
class Line:
    """A line that can be typed in."""

    text: str
    caret: int
    hint: str = ""
    selected: bool = False

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture = plate(size, 7 * unit, SUNKEN, ACCENT if focused else TRACK, 1.5 * unit)
        inset, typeface = round(INSET * unit), font(18 * unit, self.text)
        inner = Image.new("RGBA", (max(size[0] - 2 * inset, 1), size[1]), (*TEXT[:3], 0))
        caret, draw = typeface.getlength(self.text[: self.caret]), ImageDraw.Draw(inner)
        left, top, foot = min(inner.width - 3 * unit - caret, 0), 0.22 * size[1], 0.78 * size[1]
        if focused and self.selected:
            draw.rectangle((0, top, typeface.getlength(self.text), foot), LIT)
        shown, color = (self.text, TEXT) if self.text else (f" {self.hint}", TRACK)
        draw.text((left, size[1] / 2), shown, color, typeface, anchor="lm")
        if focused:
            draw.rectangle((left + caret, top, left + caret + unit, foot), ACCENT)
        picture.alpha_composite(inner, (inset, 0))
        return picture


@dataclass(frozen=True)
class Slot:
    textures: Textures
    block: int
    chosen: bool = False

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture, side = ground(size, unit, focused, self.chosen), round(0.74 * size[0])
        corner = (size[0] - side) // 2, (size[1] - side) // 2
        picture.alpha_composite(block_icon(self.textures, self.block, side), corner)
        return picture


@dataclass(frozen=True)
class Thumbnail:
    jpeg: bytes

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture = plate(size, 6 * unit, SUNKEN)
        try:
            found = Image.open(BytesIO(self.jpeg), formats=["JPEG"])
            if max(found.size) > _LARGEST_THUMBNAIL:
                return picture
            fitted = ImageOps.fit(found.convert("RGBA"), size, Image.Resampling.LANCZOS)
        except (OSError, Image.DecompressionBombError):
            return picture
        fitted.putalpha(picture.getchannel("A"))
        return fitted


@dataclass(frozen=True)
class Card:
    """A row of the world list."""

    jpeg: bytes
    title: str
    detail: str
    color: Color
    chosen: bool

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture, gap = ground(size, unit, focused, self.chosen), round(6 * unit)
        height = max(size[1] - 2 * gap, 1)
        thumbnail = Thumbnail(self.jpeg).paint((height * 16 // 9, height), unit, False)
        picture.alpha_composite(thumbnail, (gap, gap))
        left = thumbnail.width + 3 * gap
        room = size[0] - left - gap
        write(picture, (left, 0.33 * size[1]), self.title, 19 * unit, room)
        write(picture, (left, 0.69 * size[1]), self.detail, 15 * unit, room, self.color)
        return picture


def ground(size: Size, unit: float, focused: bool, chosen: bool = False) -> Image.Image:
    rim = ACCENT if focused else TEXT if chosen else None
    return plate(size, 7 * unit, LIT if rim else RAISED, rim, 1.5 * unit if rim else 0)


def write(
    picture: Image.Image,
    at: tuple[float, float],
    text: str,
    pixels: float,
    room: float,
    color: Color = TEXT,
    align: str = "l",
) -> float:
    """Return how wide it came out."""
    line, typeface = shortened(text, pixels, room), font(pixels, text)
    ImageDraw.Draw(picture).text((round(at[0]), round(at[1])), line, color, typeface, f"{align}m")
    return typeface.getlength(line)
