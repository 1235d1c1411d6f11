"""Every block, to search and to put in the hotbar."""

from functools import partial

from planetcraft.content.blocks import AIR, Blocks
from planetcraft.game.hands import Hands
from planetcraft.ui.menus.base import MARGIN, Box, Handlers, Input, Menu, Widget, scroll_bar
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Slot, Text
from planetcraft.ui.style import ACCENT, FAINT

_COLUMNS, _ROWS, _PITCH, _TOP = 15, 6, 53, 66


def block_title(blocks: Blocks, block: int) -> str:
    return blocks.names[block].replace("_", " ").capitalize()


class BlockMenu(Menu):
    title, toggle = "Blocks", "blocks"

    def __init__(self, blocks: Blocks, hands: Hands) -> None:
        super().__init__()
        self._blocks, self._hands, self._first_row = blocks, hands, 0
        self._search = TextField(hint="Type to search")
        ids = map(blocks.id_of, dict.fromkeys(blocks.names))
        self._all = [it for it in ids if it != AIR and not blocks.entries[it].unbreakable]
        self.focus = str(hands.held)

    def widgets(self) -> list[Widget]:
        found, blocks, hands = self._found(), self._blocks, self._hands
        first = self._first_row * _COLUMNS
        on: Handlers = {"accept": lambda: self._take(found[0]) if found else None}
        widgets = [
            Widget(Box(516, 16, 298, 38), self._search.visual, "search", on, line=self._search)
        ]
        for index, block in enumerate(found[first : first + _COLUMNS * _ROWS]):
            row, column = divmod(index, _COLUMNS)
            box = Box(MARGIN + _PITCH * column, _TOP + _PITCH * row, 48, 48)
            on = {"accept": partial(self._take, block), "reach": partial(self._reveal, row)}
            widgets.append(Widget(box, Slot(blocks, block), str(block), on))
        for slot, block in enumerate(hands.hotbar):
            box, visual = (
                Box(MARGIN + _PITCH * slot, 420, 48, 48),
                Slot(blocks, block, slot == hands.slot),
            )
            widgets.append(
                Widget(box, visual, f"slot {slot}", {"accept": partial(hands.choose, slot)})
            )
        named = block_title(blocks, int(self.focus) if self.focus.isdigit() else hands.held)
        hint = "Click puts it in the slot. 1 to 9 change slots."
        return [
            *widgets,
            *scroll_bar(Box(822, _TOP, 4, _ROWS * _PITCH), self._first_row, _ROWS, self._rows()),
            Widget(
                Box(516, 418, 298, 28), Text(named if found else "No such block", 20, ACCENT, "r")
            ),
            Widget(Box(506, 448, 308, 22), Text(hint, 15, FAINT, "r")),
        ]

    def obey(self, given: Input) -> None:
        typing = self.focus == "search" or self._search.text
        if given.action.startswith("slot_"):
            self._hands.choose(int(given.action[-1]) - 1)
        elif given.action in ("previous_slot", "next_slot"):
            self._hands.choose(self._hands.slot + (1 if given.action == "next_slot" else -1))
        elif given.command in ("type", "erase") and (typing or given.action != self.toggle):
            self._search.edit(given.command, given.text)
            self.focus, self._first_row = "search", 0
        else:
            super().obey(given)

    def scroll(self, rows: int) -> None:
        self._first_row = max(min(self._first_row + rows, self._rows() - _ROWS), 0)

    def _reveal(self, row: int) -> None:
        self.scroll((row == _ROWS - 1) - (row == 0))

    def _rows(self) -> int:
        return -(-len(self._found()) // _COLUMNS)

    def _found(self) -> list[int]:
        words, names = self._search.text.lower().replace("_", " ").split(), self._blocks.names
        found = [block for block in self._all if all(word in names[block] for word in words)]
        return sorted(found, key=lambda block: names[block] != "_".join(words))

    def _take(self, block: int) -> None:
        self._hands.hotbar[self._hands.slot], self.focus = block, str(block)
        self._search.edit("select_all")
