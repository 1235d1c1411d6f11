"""Every block, to browse or search and to put in the hotbar."""

from functools import lru_cache, partial

from planetcraft.content.blocks.search import find_blocks
from planetcraft.content.tiles import Textures
from planetcraft.game.commands import SelectSlot, Send, SetHeld, ShiftSlot
from planetcraft.game.state import PlayerState
from planetcraft.ui.menus.base import MARGIN, Box, Handlers, Input, Menu, Widget, scroll_bar
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Button, Slot, Text
from planetcraft.ui.style import ACCENT, FAINT

_COLUMNS, _ROWS, _PITCH, _TOP = 15, 6, 53, 102
_ALL = "All"


class BlockMenu(Menu):
    size = 840, 524
    title, toggle = "Blocks", "blocks"

    def __init__(self, textures: Textures, player: PlayerState, send: Send) -> None:
        super().__init__()
        self._textures, self._player, self._send, self._first_row = textures, player, send, 0
        self._search, self.focus = TextField(hint="Type to search"), str(player.held)
        blocks = textures.blocks
        self._categories = [
            _ALL,
            *dict.fromkeys(blocks.entries[it].category for it in blocks.placeable),
        ]
        self._category, self._list = _ALL, lru_cache(maxsize=1)(self._listed)

    def widgets(self) -> list[Widget]:
        found, textures, player = self._found(), self._textures, self._player
        first = self._first_row * _COLUMNS
        # What Enter would take from a search.
        offered = found[0] if found and self._search.text else player.held
        on: Handlers = {"accept": lambda: self._take(found[0]) if found else None}
        widgets = [
            Widget(Box(516, 16, 298, 38), self._search.visual, "search", on, line=self._search)
        ]
        width = _COLUMNS * _PITCH / len(self._categories)
        for index, name in enumerate(self._categories):
            is_open = name == self._category and not self._search.text
            box, tab = (
                Box(MARGIN + width * index, 62, width - 5, 32),
                Button(name, points=15, chosen=is_open),
            )
            widgets.append(Widget(box, tab, name, {"accept": partial(self._open, name)}))
        for index, block in enumerate(found[first : first + _COLUMNS * _ROWS]):
            row, column = divmod(index, _COLUMNS)
            box = Box(MARGIN + _PITCH * column, _TOP + _PITCH * row, 48, 48)
            on = {"accept": partial(self._take, block), "reach": partial(self._reveal, row)}
            widgets.append(Widget(box, Slot(textures, block, block == offered), str(block), on))
        for slot, block in enumerate(player.hotbar):
            box, visual = (
                Box(MARGIN + _PITCH * slot, 454, 48, 48),
                Slot(textures, block, slot == player.slot),
            )
            widgets.append(
                Widget(
                    box, visual, f"slot {slot}", {"accept": partial(self._send, SelectSlot(slot))}
                )
            )
        named = textures.blocks.title(int(self.focus) if self.focus.isdigit() else offered)
        hint = "Click puts it in the slot. 1 to 9 change slots."
        return [
            *widgets,
            *scroll_bar(Box(822, _TOP, 4, _ROWS * _PITCH), self._first_row, _ROWS, self._rows()),
            Widget(
                Box(516, 452, 298, 28), Text(named if found else "No such block", 20, ACCENT, "r")
            ),
            Widget(Box(506, 482, 308, 22), Text(hint, 15, FAINT, "r")),
        ]

    def obey(self, given: Input) -> None:
        # The key that closes the menu is a letter, unless it is typed as a capital.
        typing = self.focus == "search" or given.text.isupper()
        if given.action.startswith("slot_"):
            self._send(SelectSlot(int(given.action[-1]) - 1))
        elif given.action in ("previous_slot", "next_slot"):
            self._send(ShiftSlot(1 if given.action == "next_slot" else -1))
        elif given.command in ("type", "erase") and (typing or given.action != self.toggle):
            self._search.edit(given.command, given.text)
            self.focus, self._first_row = "search", 0
        else:
            super().obey(given)
            self.scroll(0)  # since that may have shortened the list

    def _open(self, category: str) -> None:
        self._category, self._first_row = category, 0
        self._search.replace("")

    def scroll(self, rows: int) -> None:
        self._first_row = max(min(self._first_row + rows, self._rows() - _ROWS), 0)

    def _reveal(self, row: int) -> None:
        self.scroll((row == _ROWS - 1) - (row == 0))

    def _rows(self) -> int:
        return -(-len(self._found()) // _COLUMNS)

    def _found(self) -> list[int]:
        return self._list(self._search.text, self._category)

    def _listed(self, text: str, category: str) -> list[int]:
        """A search looks in every category."""
        blocks = self._textures.blocks
        return [
            it
            for it in find_blocks(blocks, text)
            if text or category in (_ALL, blocks.entries[it].category)
        ]

    def _take(self, block: int) -> None:
        self._send(SetHeld(block))
        self.focus = str(block)
        self._search.edit("select_all")
