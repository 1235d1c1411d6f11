"""The interface's colours, type and scale. Lengths are in units: pixels of a 1280 x 720 window."""

from collections.abc import Sequence
from functools import cache, lru_cache

import font_source_sans_pro
from PIL import Image, ImageDraw, ImageFont

from planetcraft.render.context import Size

Color = tuple[int, int, int, int]
TEXT, FAINT, ACCENT = (240, 242, 246, 255), (170, 178, 194, 255), (255, 214, 122, 255)
BACKING, NIGHT = (14, 17, 26, 168), (11, 12, 22, 255)
_SMALLEST_UNIT = 0.7
# Shapes are painted this much larger and shrunk, since Pillow does not smooth their edges.
_SUPERSAMPLE = 3


def unit_for(size: Size) -> float:
    """Pixels per unit, in steps, so that dragging a window's edge does not repaint everything."""
    unit = max(round(min(size[0] / 1280, size[1] / 720) * 8) / 8, _SMALLEST_UNIT)
    return min(unit, max(size[0] // 65, 2) / 8)  # the hotbar is about 520 units wide


@cache
def font(pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_source_sans_pro.font_files_ttf["SourceSansProSemibold"], pixels)


def plate(
    size: Size, radius: float, fill: Color, rim: Color | None = None, width: float = 0
) -> Image.Image:
    """A rounded rectangle."""
    large = Image.new(
        "RGBA", (size[0] * _SUPERSAMPLE, size[1] * _SUPERSAMPLE), (*(rim or fill)[:3], 0)
    )
    box = 0, 0, large.width - 1, large.height - 1
    ImageDraw.Draw(large).rounded_rectangle(
        box, radius * _SUPERSAMPLE, fill, rim, round(width * _SUPERSAMPLE)
    )
    return large.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=16)
def label(rows: Sequence[tuple[str, ...]], unit: float, points: int = 17) -> Image.Image:
    """Rows of text on a plate. With two columns, the first is the fainter."""
    face, margin, line = font(round(points * unit)), round(10 * unit), round(1.35 * points * unit)
    widths = [max(map(face.getlength, column)) + margin for column in zip(*rows, strict=True)]
    picture = plate((round(sum(widths)) + margin, line * len(rows) + margin), 6 * unit, BACKING)
    pen = ImageDraw.Draw(picture)
    for index, row in enumerate(rows):
        for column, text in enumerate(row):
            at = margin + round(sum(widths[:column])), margin // 2 + round((index + 0.5) * line)
            pen.text(at, text, FAINT if column + 1 < len(row) else TEXT, face, anchor="lm")
    return picture


def shortened(text: str, unit: float, pixels: float, points: int = 17) -> str:
    """Cut the middle out of a line until it fits."""
    face, kept = font(round(points * unit)), len(text)
    line = text
    while face.getlength(line) > pixels and kept > 8:
        kept -= 2
        line = f"{text[: kept // 2]}…{text[-(kept // 2) :]}"
    return line
