"""The interface's colours, type and scale. Lengths are in units: pixels of a 1280 x 720 window."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw

from planetcraft.render.gl.context import Size
from planetcraft.ui.fonts import font

Color = tuple[int, int, int, int]
TEXT, FAINT, ACCENT = (240, 242, 246, 255), (180, 188, 204, 255), (255, 214, 122, 255)
BACKING, NIGHT = (14, 17, 26, 196), (11, 12, 22, 255)
PANEL, RAISED, SUNKEN = (17, 20, 31, 240), (43, 49, 68, 255), (8, 10, 17, 255)
LIT, TRACK, ALARM = (62, 71, 98, 255), (88, 97, 124, 255), (255, 138, 122, 255)
GOOD = (148, 222, 142, 255)
FADE_STEPS = 8
"""Of opacity. There are few, since each is a picture of its own."""
_SMALLEST_UNIT = 0.7
# Shapes are painted this much larger and shrunk, since Pillow does not smooth their edges.
_SUPERSAMPLE = 3


def unit_for(size: Size, scale: float = 1.0) -> float:
    """Pixels per unit, in steps, so that dragging a window's edge does not repaint everything."""
    unit = max(round(min(size[0] / 1280, size[1] / 720) * 8) / 8, _SMALLEST_UNIT) * scale
    return min(unit, max(size[0] // 65, 2) / 8)  # the hotbar is about 520 units wide


def legible(color: tuple[int, int, int]) -> Color:
    """The same hue, light enough to read on a dark plate."""
    red, green, blue = (round(70 + 185 * it / max(*color, 1)) for it in color)
    return red, green, blue, 255


def faded(picture: Image.Image, opacity: int) -> Image.Image:
    copy = picture.copy()
    copy.putalpha(picture.getchannel("A").point([it * opacity // FADE_STEPS for it in range(256)]))
    return copy


def plate(
    size: Size, radius: float, fill: Color, rim: Color | None = None, width: float = 0
) -> Image.Image:
    """A rounded rectangle, to paint on. It has a pixel at least, however small the window."""
    return _plate((max(size[0], 1), max(size[1], 1)), radius, fill, rim, width).copy()


@lru_cache(maxsize=48)
def _plate(size: Size, radius: float, fill: Color, rim: Color | None, width: float) -> Image.Image:
    large = Image.new(
        "RGBA", (size[0] * _SUPERSAMPLE, size[1] * _SUPERSAMPLE), (*(rim or fill)[:3], 0)
    )
    box = 0, 0, large.width - 1, large.height - 1
    ImageDraw.Draw(large).rounded_rectangle(
        box, radius * _SUPERSAMPLE, fill, rim, round(width * _SUPERSAMPLE)
    )
    return large.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=64)
def label(
    rows: Sequence[tuple[str, ...]], unit: float, points: int = 17, color: Color = TEXT
) -> Image.Image:
    """Rows of text on a plate. With two columns, the first is the fainter."""
    face = font(points * unit, "".join(map("".join, rows)))
    margin, line = round(10 * unit), round(1.35 * points * unit)
    widths = [max(map(face.getlength, column)) + margin for column in zip(*rows, strict=True)]
    picture = plate((round(sum(widths)) + margin, line * len(rows) + margin), 6 * unit, BACKING)
    draw = ImageDraw.Draw(picture)
    for index, row in enumerate(rows):
        for column, text in enumerate(row):
            at = margin + round(sum(widths[:column])), margin // 2 + round((index + 0.5) * line)
            draw.text(at, text, FAINT if column + 1 < len(row) else color, face, anchor="lm")
    return picture
