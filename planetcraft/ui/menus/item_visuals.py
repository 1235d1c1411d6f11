"""How slots, recipes and tooltips look."""

from dataclasses import dataclass

from PIL import Image

from planetcraft.game.items.stacks import Stack
from planetcraft.render.gl.context import Size
from planetcraft.ui.fonts import font
from planetcraft.ui.glyphs import glyph
from planetcraft.ui.menus.visuals import ground, write
from planetcraft.ui.style import ALARM, FAINT, LIT, SUNKEN, TEXT, TRACK, plate
from planetcraft.ui.survival.items import ItemArt, stack_picture

_MOST_NEEDS_SHOWN = 3


@dataclass(frozen=True)
class ItemSlot:
    art: ItemArt
    stack: Stack | None
    chosen: bool = False
    purpose: str = ""  # shown while it is empty

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture = ground(size, unit, focused, self.chosen)
        if self.stack:
            picture.alpha_composite(stack_picture(self.art, self.stack, size[0]))
        else:
            middle = size[0] / 2, size[1] / 2
            write(picture, middle, self.purpose, 13 * unit, size[0], FAINT, "m")
        return picture


@dataclass(frozen=True)
class Ingredient:
    """A need or a station of the chosen recipe."""

    art: ItemArt
    item: str
    title: str
    amount: str
    is_missing: bool

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture = plate(size, 5 * unit, LIT if focused else SUNKEN)
        side, gap, middle = max(size[1] - 2 * round(2 * unit), 1), round(5 * unit), size[1] / 2
        picture.alpha_composite(self.art.icon(self.item, side), (gap, round(2 * unit)))
        color, room = ALARM if self.is_missing else FAINT, size[0] - side - 4.0 * gap
        room -= write(picture, (size[0] - gap, middle), self.amount, 15 * unit, room, color, "r")
        write(picture, (side + 2 * gap, middle), self.title, 15 * unit, room)
        return picture


@dataclass(frozen=True)
class RecipeRow:
    art: ItemArt
    item: str
    title: str
    needs: tuple[tuple[str, str, bool], ...]  # an item, how many, and whether it is missing
    can_be_made: bool
    is_wanted: bool
    chosen: bool

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        is_raised = focused or self.chosen or self.can_be_made
        picture = (
            ground(size, unit, focused, self.chosen) if is_raised else plate(size, 7 * unit, SUNKEN)
        )
        gap, middle, right = round(6 * unit), size[1] / 2, size[0] - 9 * unit

        def stamp(icon: Image.Image, left: float) -> None:
            picture.alpha_composite(icon, (round(left), round(middle - icon.height / 2)))

        stamp(self.art.icon(self.item, max(round(30 * unit), 1)), gap)
        # Of a long list, those that are missing matter most.
        shown = sorted(self.needs, key=lambda it: not it[2])[:_MOST_NEEDS_SHOWN]
        for item, amount, is_missing in (it for it in reversed(self.needs) if it in shown):
            icon = self.art.icon(item, max(round(22 * unit), 1))
            stamp(icon, right := right - icon.width)
            color, at = ALARM if is_missing else FAINT, (right - 2 * unit, middle)
            right -= write(picture, at, amount, 15 * unit, size[0], color, "r") + 2 * gap
        left, color = 44 * unit, TEXT if self.can_be_made else FAINT
        room = right - left - 22 * unit * self.is_wanted
        left += write(picture, (left, middle), self.title, 17 * unit, room, color)
        if self.is_wanted:
            stamp(glyph("goal", round(16 * unit)), left + gap)
        return picture


@dataclass(frozen=True)
class Tooltip:
    lines: tuple[str, ...]

    @property
    def size(self) -> tuple[float, float]:
        """In units, with a little to spare, since small type is relatively wider."""
        widths = (font(15 if n else 17).getlength(it) for n, it in enumerate(self.lines))
        return 1.08 * max(widths) + 20, 20 * len(self.lines) + 14

    def paint(self, size: Size, unit: float, focused: bool) -> Image.Image:
        picture = plate(size, 6 * unit, SUNKEN, TRACK, unit)
        for row, line in enumerate(self.lines):
            points, color = (15, FAINT) if row else (17, TEXT)
            write(picture, (10 * unit, (17 + 20 * row) * unit), line, points * unit, size[0], color)
        return picture
