"""What is drawn over the world during play."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.content.tiles import Textures
from planetcraft.game.items.stacks import Stack
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui import compass
from planetcraft.ui.chat import ChatEntry, chat_panels
from planetcraft.ui.compass import Bearings, compass_panels
from planetcraft.ui.fonts import font
from planetcraft.ui.icons import block_icon
from planetcraft.ui.markers import Marker, NameTag, marker_panels, name_panels
from planetcraft.ui.style import BACKING, FAINT, TEXT, label, plate
from planetcraft.ui.survival.items import ItemArt, stack_picture
from planetcraft.ui.survival.meters import meters_picture
from planetcraft.ui.survival.status import (
    Banner,
    Status,
    banner_picture,
    goal_picture,
    pickup_panels,
    tint_panels,
)

Rows = tuple[tuple[str, ...], ...]
_CHAT_FOOT = 150  # clear of the hotbar, the meters and a notice


class Hud(NamedTuple):
    hotbar: tuple[int, ...]
    slot: int
    bearings: Bearings | None = None
    stats: Rows = ()
    controls: Rows = ()
    markers: tuple[Marker, ...] = ()
    status: Status | None = None  # of a survivor
    banner: Banner | None = None
    has_hands: bool = True  # not in a rocket, or asleep
    names: tuple[NameTag, ...] = ()
    chat: tuple[ChatEntry, ...] = ()


@lru_cache(maxsize=1)
def hud_panels(textures: Textures, hud: Hud, size: Size, unit: float) -> Sequence[Panel]:
    (width, height), margin, status = size, round(12 * unit), hud.status

    def corner_top(picture: Image.Image) -> int:
        """In a narrow window, what stands in a corner gives way to the compass."""
        is_crowded = picture.width + 2 * margin > (width - compass.WIDTH * unit) / 2
        return margin + is_crowded * round((compass.HEIGHT + 8) * unit)

    panels = [
        *(tint_panels(status, size) if status else ()),
        *name_panels(hud.names, size, unit),
        *marker_panels(hud.markers, size, unit),
        *(_hand_panels(textures, hud, size, unit) if hud.has_hands else ()),
    ]
    if hud.chat:
        panels += chat_panels(hud.chat, width, height // 3, height - round(_CHAT_FOOT * unit), unit)
    if hud.bearings:
        panels += compass_panels(hud.bearings, width // 2, margin, unit)
    if hud.stats:
        panels.append(Panel(label(hud.stats, unit, 15), margin, margin))
    elif status and any(status.card):
        card = goal_picture(status.card, unit)
        panels.append(Panel(card, margin, corner_top(card)))
    if hud.controls:
        controls = label(hud.controls, unit, 15)
        panels.append(Panel(controls, width - controls.width - margin, corner_top(controls)))
    if hud.banner:
        banner = banner_picture(hud.banner, unit, width)
        top = max(round(hud.banner.height * height) - banner.height // 2, 0)
        panels.append(Panel(banner, (width - banner.width) // 2, top))
    return panels


def _hand_panels(textures: Textures, hud: Hud, size: Size, unit: float) -> list[Panel]:
    """The hotbar and the crosshair, and what stands on a survivor's hotbar."""
    (width, height), margin, status = size, round(12 * unit), hud.status
    art, held = (status.art, status.hotbar) if status else (None, hud.hotbar)
    bar, cross = _hotbar(textures, art, held, hud.slot, unit), _crosshair(unit)
    left, top, inset = (width - bar.width) // 2, height - bar.height - margin, round(4 * unit)
    panels = [
        Panel(bar, left, top),
        Panel(cross, (width - cross.width) // 2, (height - cross.height) // 2),
    ]
    if status:
        meters = meters_picture(status.meters, max(bar.width - 2 * inset, 1), unit)
        top -= meters.height + inset
        panels.append(Panel(meters, left + inset, top))
        panels += pickup_panels(status, width - margin, top, unit)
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
def _hotbar(
    textures: Textures,
    art: ItemArt | None,
    hotbar: Sequence[int | Stack | None],
    chosen: int,
    unit: float,
) -> Image.Image:
    """Of blocks, or with `art` of a survivor's stacks."""
    slot, margin, icon = round(54 * unit), round(4 * unit), round(38 * unit)
    picture = plate((slot * len(hotbar) + 2 * margin, slot + 2 * margin), 10 * unit, BACKING)
    highlight = plate((slot, slot), 7 * unit, (255, 255, 255, 46), TEXT, 2 * unit)
    picture.alpha_composite(highlight, (margin + chosen * slot, margin))
    for index, held in enumerate(hotbar):
        left, inset = margin + index * slot, (slot - icon) // 2
        if isinstance(held, int):
            picture.alpha_composite(
                block_icon(textures, held, icon), (left + inset, margin + inset)
            )
        elif held and art:
            picture.alpha_composite(
                stack_picture(art, held, slot - margin), (left + margin // 2, margin + margin // 2)
            )
        corner = left + round(5 * unit), margin + round(2 * unit)
        color = TEXT if index == chosen else FAINT
        ImageDraw.Draw(picture).text(corner, str(index + 1), color, font(12 * unit))
    return picture
