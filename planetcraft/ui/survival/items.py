"""How an item is shown: its icon with a count and a wear bar, and the lines of its tooltip."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from planetcraft.content.survival.items import Items, title_of
from planetcraft.content.tiles import Textures
from planetcraft.game.items.stacks import Stack
from planetcraft.ui.fonts import font
from planetcraft.ui.icons import block_icon, tile_icon
from planetcraft.ui.style import ACCENT, ALARM, GOOD, NIGHT, TEXT


class ItemArt(NamedTuple):
    items: Items
    textures: Textures

    def icon(self, item: str, pixels: int) -> Image.Image:
        blocks = self.textures.blocks
        if self.items.is_block(item):
            return block_icon(self.textures, blocks.id_of(item), pixels)
        tile = self.items.tile_of(item)
        tile = tile if tile in blocks.tile_names else "unknown"
        return tile_icon(self.textures, blocks.tile_names.index(tile), pixels)


@lru_cache(maxsize=256)
def stack_picture(art: ItemArt, stack: Stack, side: int) -> Image.Image:
    """To lay over a slot with that side."""
    picture, inset = Image.new("RGBA", (side, side)), round(0.13 * side)
    picture.alpha_composite(art.icon(stack.item, max(side - 2 * inset, 1)), (inset, inset))
    draw, rim = ImageDraw.Draw(picture), max(round(side / 44), 1)
    if stack.count > 1:
        at, face = (round(0.92 * side), round(0.89 * side)), font(0.35 * side)
        draw.text(at, str(stack.count), TEXT, face, "rs", stroke_width=rim, stroke_fill=NIGHT)
    if stack.wear and (uses := art.items[stack.item].uses):
        share, top, foot = max(1 - stack.wear / uses, 0), round(0.83 * side), round(0.88 * side)
        color = GOOD if share > 0.5 else ACCENT if share > 0.2 else ALARM
        draw.rectangle((inset - rim, top - rim, side - inset + rim, foot + rim), NIGHT)
        draw.rectangle((inset, top, inset + share * (side - 2 * inset), foot), color)
    return picture


def describe_stack(items: Items, stack: Stack) -> tuple[str, ...]:
    """Its name, and then a line for each thing that it is good for."""
    item = items[stack.item]
    lines = (
        title_of(stack.item),
        item.about,
        f"Damage {item.damage}" * (item.damage > 1),
        f"Digs {item.speed:g} times as fast as a hand" * (item.tool not in (None, "sword")),
        f"Armour {item.armour}, worn on the {item.worn}" * bool(item.worn),
        f"Food {item.food}" * bool(item.food),
        f"Fuel: smelts {item.fuel}" * bool(item.fuel),
        f"{item.uses - stack.wear:,} of {item.uses:,} uses left" * bool(item.uses),
    )
    return tuple(filter(None, lines))
