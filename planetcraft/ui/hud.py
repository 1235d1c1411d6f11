"""What is drawn over the world during play."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.content.tiles import Textures
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui import compass
from planetcraft.ui.compass import Bearings, compass_panels
from planetcraft.ui.fonts import font
from planetcraft.ui.icons import block_icon
from planetcraft.ui.markers import Marker, marker_panels
from planetcraft.ui.style import BACKING, FAINT, TEXT, label, plate

Rows = tuple[tuple[str, ...], ...]


class Hud(NamedTuple):
    hotbar: tuple[int, ...]
    slot: int
    bearings: Bearings | None = None
    stats: Rows = ()
    controls: Rows = ()
    markers: tuple[Marker, ...] = ()


@lru_cache(maxsize=1)
def hud_panels(textures: Textures, hud: Hud, size: Size, unit: float) -> Sequence[Panel]:
    (width, height), margin = size, round(12 * unit)
    bar, cross = _hotbar(textures, hud.hotbar, hud.slot, unit), _crosshair(unit)
    panels = [
        *marker_panels(hud.markers, size, unit),
        Panel(bar, (width - bar.width) // 2, height - bar.height - margin),
        Panel(cross, (width - cross.width) // 2, (height - cross.height) // 2),
    ]
    if hud.bearings:
        panels += compass_panels(hud.bearings, width // 2, margin, unit)
    if hud.stats:
        panels.append(Panel(label(hud.stats, unit, 15), margin, margin))
    if hud.controls:
        controls = label(hud.controls, unit, 15)
        left = width - controls.width - margin
        is_crowded = left < (width + compass.WIDTH * unit) / 2 + margin
        panels.append(
            Panel(controls, left, margin + is_crowded * round((compass.HEIGHT + 8) * unit))
        )
    return panels


@lru_cache(maxsize=2)
def _crosshair(unit: float) -> Image.Image:
    """White with a dark rim, so that it shows against snow and night alike."""
    thick, arm = max(round(2 * unit), 2), round(7 * unit)
    rim = max(round(unit), 1)
    side = 2 * (arm + rim) + thick
    picture = Image.new("RGBA", (side, side))
    for grow, color in ((rim, (10, 12, 20, 235)), (0, (255, 255, 255, 255))):
        near, far = arm + rim - grow, arm + rim + thick - 1 + grow
        ImageDraw.Draw(picture).rectangle((rim - grow, near, side - 1 - rim + grow, far), color)
        ImageDraw.Draw(picture).rectangle((near, rim - grow, far, side - 1 - rim + grow), color)
    return picture


@lru_cache(maxsize=18)
def _hotbar(textures: Textures, hotbar: Sequence[int], chosen: int, unit: float) -> Image.Image:
    slot, margin, icon = round(54 * unit), round(4 * unit), round(38 * unit)
    picture = plate((slot * len(hotbar) + 2 * margin, slot + 2 * margin), 10 * unit, BACKING)
    highlight = plate((slot, slot), 7 * unit, (255, 255, 255, 46), TEXT, 2 * unit)
    picture.alpha_composite(highlight, (margin + chosen * slot, margin))
    for index, block in enumerate(hotbar):
        left, inset = margin + index * slot, (slot - icon) // 2
        picture.alpha_composite(block_icon(textures, block, icon), (left + inset, margin + inset))
        corner = left + round(5 * unit), margin + round(2 * unit)
        color = TEXT if index == chosen else FAINT
        ImageDraw.Draw(picture).text(corner, str(index + 1), color, font(12 * unit))
    return picture
