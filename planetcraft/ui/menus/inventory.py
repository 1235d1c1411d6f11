"""A survivor's slots, and beside them an open chest or else the crafting list."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from planetcraft.content.survival.items import WORN_ON, title_of
from planetcraft.game import commands as c
from planetcraft.game.items.containers import contents_at, opened_slots
from planetcraft.game.items.crafting import FURNACE
from planetcraft.game.items.scope import current_goal
from planetcraft.game.items.stacks import CURSOR, HOTBAR, OWN_SLOTS, PACK, WORN, Stack
from planetcraft.game.state import GameState, PlayerState
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.menus.base import MARGIN, WAYS, Box, Handlers, Input, Menu, Point, Widget
from planetcraft.ui.menus.crafting import LEFT, SEARCH, WIDTH, CraftingList
from planetcraft.ui.menus.item_visuals import ItemSlot, Tooltip
from planetcraft.ui.menus.journal import goal_widgets
from planetcraft.ui.menus.slot_gestures import SlotGestures
from planetcraft.ui.menus.visuals import Button, Text
from planetcraft.ui.style import FAINT
from planetcraft.ui.survival.goals import Named, describe_goal
from planetcraft.ui.survival.items import ItemArt, describe_stack, stack_picture

_COLUMNS, _PITCH, _SIDE = 9, 46, 42
_WORN_TOP, _PACK_TOP, _HOTBAR_TOP = 178, 236, 382
_DRAG_STEP = 12  # a fast drag is followed in steps of this length, so that it skips no slot
_PAD_COMMANDS = {
    "pad_x": "split",
    "pad_y": "quick",
    "pad_left_thumb": "gather",
    "pad_right_thumb": "drop",
}
_PAGES = {"page_up": -1, "page_down": 1, "pad_left_trigger": -1, "pad_right_trigger": 1}
_PAD_HINT = (
    "A takes or crafts, and X splits. Y moves a stack or crafts all. The bumpers change sides."
    " Press the left stick to gather, and the right to drop."
)


class InventoryMenu(Menu):
    size = 896, 506
    title, toggle = "Inventory", "blocks"

    def __init__(
        self,
        game: GameState,
        player: PlayerState,
        art: ItemArt,
        send: c.Send,
        named: Named,
        block: str = "",
    ) -> None:
        """`block` is the name of the container or station that was opened."""
        super().__init__()
        self._game, self._player, self._art, self._send = game, player, art, send
        self._named, self._block, self._gestures = named, block, SlotGestures(player, send)
        self._use = game.registry.survival.rules.by_name[block].use if block else None
        station = FURNACE if self._use == FURNACE else ""
        self._crafting = CraftingList(game, player, art, send, self.focus_on, station)
        self._device, self.focus = "", _name_of(player.slot)
        self._slot_boxes: dict[int, Box] = {}

    @property
    def _slots(self) -> Sequence[Stack | None]:
        return [*self._player.slots, *opened_slots(self._game, self._player)]

    @property
    def _shows_chest(self) -> bool:
        return self._use == "container" and bool(self._player.opened)

    def widgets(self) -> list[Widget]:
        game, player, slots = self._game, self._player, self._slots
        self._slot_boxes = dict(self._layout(len(slots)))
        widgets = [self._slot(slot, slots[slot], box) for slot, box in self._slot_boxes.items()]
        widgets.append(self._sort_button(MARGIN, _WORN_TOP + 10, container=False))
        if goal := current_goal(game, player):
            text = describe_goal(game, player, goal, self._named)
            widgets += goal_widgets(text, Box(MARGIN, 62, WIDTH, 102))
        widgets.append(Widget(Box(MARGIN, 436, WIDTH, 58), Text(self._hint(), 14, FAINT)))
        if self._shows_chest:
            title = Widget(Box(LEFT, 16, 300, 36), Text(title_of(self._block), 26))
            return [*widgets, title, self._sort_button(LEFT, 20, container=True)]
        if player.opened:
            heat = contents_at(game, player.body.chunks, player.opened[0]).heat
            text_box = Box(MARGIN + 5 * _PITCH + 12, _WORN_TOP + 2, 90, 40)
            about = f"Heat for {heat} more" if heat else "The furnace is cold"
            widgets.append(Widget(text_box, Text(about, 15, FAINT)))
        return widgets + self._crafting.widgets(slots[OWN_SLOTS:])

    def panels(self, screen: Size) -> list[Panel]:
        panels, widgets = super().panels(screen), self._shown
        by_mouse = self._device == "mouse"
        target = self._under_pointer(widgets) if by_mouse else self._focused(widgets)
        x, y = self.pointer
        if target and not by_mouse:
            x, y = target.box.x + target.box.width - 4, target.box.y + 4
        if held := self._player.slots[CURSOR]:
            picture = stack_picture(self._art, held, max(round(_SIDE * self.unit), 1))
            panels.append(Panel(picture, *self.pixel((x - _SIDE / 2, y - _SIDE / 2))))
        elif self._device and target and (tip := self._tooltip(target.name)):
            width, height = tip.size
            # A recipe's goes beside the list, so that it hides no other.
            x = x + 14 if _slot_of(target.name) is not None else LEFT - width - 6
            y = y + 14 if y + 14 + height < self.size[1] - 20 else y - height - 24
            x = min(x, self.size[0] - width)
            panels.append(self.panel(Box(x, y, width, height), tip))
        return panels

    def point(self, pixel: Point) -> None:
        before = self.pointer
        super().point(pixel)
        self._device = "mouse"
        steps = math.ceil(math.dist(before, self.pointer) / _DRAG_STEP) * self._gestures.is_dragging
        for step in range(1, steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(before, self.pointer, strict=True))
            if (slot := self._slot_at((x, y))) is not None:
                self._gestures.cross(slot)

    def release(self) -> None:
        super().release()
        self._gestures.release(self._slot_at(self.pointer))

    def scroll(self, rows: int) -> None:
        if rows and not self._shows_chest:
            self._crafting.scroll(rows)
            super().point(self.pixel(self.pointer))

    def close(self) -> None:
        self._send(c.CloseInventory())
        super().close()

    def obey(self, given: Input) -> None:
        widgets = self.widgets()
        if given.key in ("mouse_left", "mouse_right"):
            self._click(given, self._under_pointer(widgets))
            return
        is_pad = given.key.startswith(("pad_", "stick_"))
        if is_pad or given.command in (*WAYS, "next", "previous", "accept"):
            self._device = "pad" if is_pad else "keys"
        focused = self._focused(widgets)
        target = self._under_pointer(widgets) if self._device == "mouse" else focused
        command = "quick" if given.command == "accept" and given.shift else ""
        if command := _PAD_COMMANDS.get(given.key, command):
            if focused and command in focused.on:
                focused.on[command]()
        elif given.command in ("next", "previous"):
            self._change_sides(focused)
        elif not (self._slot_key(given, target) or self._crafting_key(given)):
            super().obey(given)

    def _click(self, given: Input, under: Widget | None) -> None:
        splits = given.key == "mouse_right"
        if (slot := self._slot_at(self.pointer)) is not None:
            self.focus = _name_of(slot)
            self._gestures.press(slot, given)
        elif not all(0 <= it <= 1 for it in Box(0, 0, *self.size).share(self.pointer)):
            if self._player.slots[CURSOR]:
                self._send(c.DropItem(CURSOR, whole=not splits))
        elif splits:
            return
        elif under and (way := "quick" if given.shift else "double" * given.double) in under.on:
            under.on[way]()
        else:
            super().obey(given._replace(action=""))

    def _slot_key(self, given: Input, target: Widget | None) -> bool:
        """Return whether it was a number or the drop key, over a slot."""
        if not target or (slot := _slot_of(target.name)) is None:
            return False
        if given.action.startswith("slot_"):
            self._send(c.SwapSlots(slot, int(given.action[-1]) - 1))
            return True
        if drops := given.action == "drop" and self.focus != SEARCH:
            self._drop(slot, whole=given.control)
        return drops

    def _crafting_key(self, given: Input) -> bool:
        """Return whether it was one for the list."""
        if self._shows_chest:
            return False
        if given.key in _PAGES:
            self._crafting.turn_page(_PAGES[given.key])
            return True
        # The key that closes the menu is a letter too, and one that is held for walking repeats.
        begins = given.key and (given.action != self.toggle or given.text.isupper())
        begins = begins and not given.text.isdigit()
        if given.command in ("type", "erase") and (self.focus == SEARCH or begins):
            if self.focus != SEARCH:
                self._crafting.search.edit("select_all")
            self._crafting.search.edit(given.command, given.text)
            self.focus = SEARCH
            return True
        return False

    def _change_sides(self, focused: Widget | None) -> None:
        if focused and focused.box.x >= LEFT:
            self.focus = _name_of(self._player.slot)
        elif self._shows_chest:
            self.focus = _name_of(OWN_SLOTS)
        else:
            self._crafting.focus()

    def _drop(self, slot: int, whole: bool = False) -> None:
        """What is on the cursor comes first."""
        holds = self._player.slots[CURSOR] is not None
        self._send(
            c.DropItem(CURSOR if holds else slot, whole or (holds and self._device == "pad"))
        )

    def _layout(self, count: int) -> Iterator[tuple[int, Box]]:
        groups = [
            (WORN, MARGIN, _WORN_TOP),
            (PACK[HOTBAR.stop :], MARGIN, _PACK_TOP),
            (HOTBAR, MARGIN, _HOTBAR_TOP),
            (
                range(OWN_SLOTS, count),
                *((LEFT, 62) if self._shows_chest else (MARGIN + 4 * _PITCH + 10, _WORN_TOP)),
            ),
        ]
        for slots, left, top in groups:
            for index, slot in enumerate(slots):
                row, column = divmod(index, _COLUMNS)
                yield slot, Box(left + _PITCH * column, top + _PITCH * row, _SIDE, _SIDE)

    def _slot(self, slot: int, stack: Stack | None, box: Box) -> Widget:
        purpose = WORN_ON[slot - WORN.start].capitalize() if slot in WORN else ""
        purpose = "Fuel" if slot >= OWN_SLOTS and self._use == FURNACE else purpose
        on: Handlers = {
            "accept": lambda: self._send(c.ClickSlot(slot)),
            "split": lambda: self._send(c.ClickSlot(slot, splits=True)),
            "quick": lambda: self._send(c.QuickMove(slot)),
            "gather": lambda: self._send(c.GatherStack()),
            "drop": lambda: self._drop(slot),
        }
        visual = ItemSlot(self._art, stack, slot in self._gestures.spread_over, purpose)
        return Widget(box, visual, _name_of(slot), on)

    def _slot_at(self, point: Point) -> int | None:
        """The gap between two slots counts too, so that no click is lost in it."""
        for slot, box in self._slot_boxes.items():
            if (
                max(abs(at - it - _SIDE / 2) for at, it in zip(point, box, strict=False))
                <= _PITCH / 2
            ):
                return slot
        return None

    def _sort_button(self, left: float, top: float, container: bool) -> Widget:
        on: Handlers = {"accept": partial(self._send, c.SortSlots(container))}
        name = "Sort chest" if container else "Sort"
        return Widget(Box(left + WIDTH - 66, top, 66, 32), Button("Sort", points=16), name, on)

    def _tooltip(self, name: str) -> Tooltip | None:
        if (slot := _slot_of(name)) is not None:
            stack = self._slots[slot]
            return Tooltip(describe_stack(self._art.items, stack)) if stack else None
        item = "" if self._shows_chest else self._crafting.item_of(name)
        lines = describe_stack(self._art.items, Stack(item))
        return Tooltip(lines) if item and lines[1:] else None

    def _hint(self) -> str:
        if self._device == "pad":
            return _PAD_HINT
        drops = f", and {key} drops" if (key := self._named("drop")) else ""
        crafts = " Double-click a recipe to craft it, or Shift-click for all."
        return (
            "Right click splits, Shift-click moves, a drag spreads and a double click gathers."
            f" Over a slot, a number swaps{drops}.{'' if self._shows_chest else crafts}"
        )


def _name_of(slot: int) -> str:
    return f"slot {slot}"


def _slot_of(name: str) -> int | None:
    return int(name.removeprefix("slot ")) if name.startswith("slot ") else None
