"""The hearts and food that stand on a survivor's hotbar, and the meters that come and go."""

import math
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.game.survivor import FULL, Vitals
from planetcraft.ui.glyphs import glyph
from planetcraft.ui.style import BACKING, TRACK, plate

HEIGHT = 42
_SIDE, _PITCH, _STEPS = 18, 17, 20
_CLIMATES = {"cold": (150, 214, 255, 255), "heat": (255, 140, 70, 255)}


class Meters(NamedTuple):
    """Each from 0 to 20, which is as finely as they are drawn."""

    health: int
    food: int
    armour: int = 0
    breath: int = _STEPS
    cold: int = 0
    heat: int = 0


def meters_of(vitals: Vitals, armour: int) -> Meters:
    shares = vitals.health / FULL, vitals.food / FULL, vitals.breath, vitals.cold, vitals.heat
    health, food, *others = (math.ceil(round(_STEPS * it, 6)) for it in shares)
    return Meters(health, food, min(armour, _STEPS), *others)


@lru_cache(maxsize=4)
def meters_picture(meters: Meters, width: int, unit: float) -> Image.Image:
    side, pitch = max(round(_SIDE * unit), 1), round(_PITCH * unit)
    picture = Image.new("RGBA", (width, max(round(HEIGHT * unit), side)))
    right, lower = width - side - 9 * pitch, picture.height - side
    rows = [("heart", meters.health, 0, lower), ("food", meters.food, right, lower)]
    upper = lower - round(20 * unit)
    rows += [("armour", meters.armour, 0, upper)] * (meters.armour > 0)
    rows += [("breath", meters.breath, right, upper)] * (meters.breath < _STEPS)
    for name, points, left, top in rows:
        for index in range(10):
            sign = glyph(name, side, min(max(points - 2 * index, 0), 2))
            picture.alpha_composite(sign, (left + index * pitch, top))
    climates = [(name, it) for name in _CLIMATES if (it := getattr(meters, name))]
    for (name, points), top in zip(climates, (lower, upper), strict=False):
        gauge = _gauge(name, points / _STEPS, side, unit)
        picture.alpha_composite(gauge, ((width - gauge.width) // 2, top))
    return picture


def _gauge(name: str, share: float, side: int, unit: float) -> Image.Image:
    picture = plate((round(104 * unit), side), 6 * unit, BACKING)
    picture.alpha_composite(glyph(name, side), (round(3 * unit), 0))
    left, length, top, foot = 26 * unit, 70 * unit, round(7 * unit), round(10 * unit)
    for color, part in ((TRACK, 1), (_CLIMATES[name], share)):
        ImageDraw.Draw(picture).rectangle((left, top, left + part * length, foot), color)
    return picture
