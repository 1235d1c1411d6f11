"""What survival adds to the HUD: the goal, pickups, banners, and tints over the view."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from planetcraft.content.survival.items import title_of
from planetcraft.game.items.stacks import Stack
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import font, shortened, wrapped
from planetcraft.ui.glyphs import glyph
from planetcraft.ui.style import ACCENT, BACKING, FAINT, GOOD, TEXT, Color, plate
from planetcraft.ui.survival.goals import GoalText
from planetcraft.ui.survival.items import ItemArt
from planetcraft.ui.survival.meters import Meters

_GOAL_WIDTH = 264
_NO_TINT = (0, 0, 0, 0)


class GoalCard(NamedTuple):
    goal: GoalText | None = None
    met: str = ""  # the title of one that has just been met
    ways: tuple[tuple[str, str], ...] = ()  # a glyph, and the way to its place


class Banner(NamedTuple):
    title: str
    text: str = ""
    points: int = 30
    height: float = 0.33  # of its middle, as a share of the way down the screen


class Status(NamedTuple):
    art: ItemArt
    hotbar: tuple[Stack | None, ...]
    meters: Meters
    card: GoalCard = GoalCard()
    pickups: tuple[tuple[str, int], ...] = ()
    edges: Color = _NO_TINT
    veil: Color = _NO_TINT


def tint_panels(status: Status, size: Size) -> list[Panel]:
    """The edges are four strips, since blending the whole screen is slow without a GPU."""
    (width, height), panels = size, []
    if status.edges[3]:
        depth = max(min(size) // 5, 1)
        top, bottom, left, right = _strips(status.edges, depth)
        panels += [
            Panel(top, 0, 0, (width, depth)),
            Panel(bottom, 0, height - depth, (width, depth)),
            Panel(left, 0, 0, (depth, height)),
            Panel(right, width - depth, 0, (depth, height)),
        ]
    return panels + [Panel(_dot(status.veil), 0, 0, size)] * bool(status.veil[3])


def pickup_panels(status: Status, right: int, foot: int, unit: float) -> list[Panel]:
    rows = [_pickup(status.art, *it, unit) for it in reversed(status.pickups)]
    pitch = round(31 * unit)
    return [Panel(it, right - it.width, foot - pitch * (n + 1)) for n, it in enumerate(rows)]


@lru_cache(maxsize=2)
def goal_picture(card: GoalCard, unit: float) -> Image.Image:
    """No wider than its lines need."""
    goal, inset = card.goal or GoalText(""), round(10 * unit)
    room = _GOAL_WIDTH * unit - 2 * inset
    # Each is a text, its size in points, its colour, a glyph before it and a text after it.
    lines = [(f"Done: {card.met}", 15, GOOD, "", "")] * bool(card.met)
    lines += [(goal.title, 15, ACCENT, "", goal.progress)] * bool(goal.title)
    lines += [(it, 14, TEXT, "", "") for it in wrapped(goal.text, 14 * unit, room)]
    lines += [(text, 14, TEXT, sign, "") for sign, text in card.ways]
    pitch, indent = round(19 * unit), round(22 * unit)
    widths = (
        font(points * unit).getlength(f"{text}     {after}".strip()) + indent * bool(sign)
        for text, points, _, sign, after in lines
    )
    size = round(min(max(widths), room)) + 2 * inset + 1, pitch * len(lines) + inset
    picture = plate(size, 6 * unit, BACKING)
    draw = ImageDraw.Draw(picture)
    for row, (text, points, color, sign, after) in enumerate(lines):
        top, face, left = inset // 2 + row * pitch, font(points * unit), indent * bool(sign)
        if sign:
            picture.alpha_composite(glyph(sign, round(18 * unit)), (inset, top))
        line = shortened(text, points * unit, room - left - face.getlength(after))
        draw.text((inset + left, top + pitch // 2), line, color, face, "lm")
        draw.text((size[0] - inset, top + pitch // 2), after, FAINT, face, "rm")
    return picture


@lru_cache(maxsize=2)
def banner_picture(banner: Banner, unit: float, room: int) -> Image.Image:
    inset, pitch, head = round(18 * unit), round(23 * unit), round(1.3 * banner.points * unit)
    large, small = font(banner.points * unit), font(17 * unit)
    lines = wrapped(banner.text, 17 * unit, room - 4 * inset)
    width = max(large.getlength(banner.title), *map(small.getlength, lines), head - inset)
    picture = plate((round(width) + 2 * inset, head + pitch * len(lines) + inset), inset, BACKING)
    draw, middle = ImageDraw.Draw(picture), picture.width // 2
    draw.text((middle, (inset + head) // 2), banner.title, TEXT, large, "mm")
    for row, line in enumerate(lines):
        draw.text((middle, head + (inset + pitch) // 2 + row * pitch), line, FAINT, small, "mm")
    return picture


@lru_cache(maxsize=8)
def _pickup(art: ItemArt, item: str, count: int, unit: float) -> Image.Image:
    text, face = f"+{count}  {title_of(item)}", font(14 * unit)
    size = round(face.getlength(text) + 43 * unit), round(28 * unit)
    picture, side = plate(size, 6 * unit, BACKING), max(round(22 * unit), 1)
    picture.alpha_composite(art.icon(item, side), (round(5 * unit), (size[1] - side) // 2))
    ImageDraw.Draw(picture).text((round(33 * unit), size[1] // 2), text, TEXT, face, "lm")
    return picture


@lru_cache(maxsize=32)
def _strips(color: Color, depth: int) -> list[Image.Image]:
    ramp = np.full((depth, 1, 4), color, np.uint8)
    ramp[:, 0, 3] = color[3] * np.linspace(1, 0, depth) ** 2
    across = ramp.swapaxes(0, 1)
    return [Image.fromarray(it.copy()) for it in (ramp, ramp[::-1], across, across[:, ::-1])]


@lru_cache(maxsize=2)
def _dot(color: Color) -> Image.Image:
    return Image.new("RGBA", (1, 1), color)
