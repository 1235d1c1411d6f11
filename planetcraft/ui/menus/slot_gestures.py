"""Turns clicks and drags over slots into commands."""

from typing import Literal

from planetcraft.game import commands as c
from planetcraft.game.items.stacks import CURSOR
from planetcraft.game.state import PlayerState
from planetcraft.ui.menus.base import Input

_Drag = Literal["carry", "spread", "deal", "quick"]


class SlotGestures:
    def __init__(self, player: PlayerState, send: c.Send) -> None:
        self._player, self._send = player, send
        self._drag: _Drag | None = None
        self._crossed: list[int] = []
        self._picked_up = False  # by the last click

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def spread_over(self) -> list[int]:
        return self._crossed if self._drag == "spread" else []

    def press(self, slot: int, given: Input) -> None:
        """Of a mouse button."""
        holds, send = self._player.slots[CURSOR] is not None, self._send
        self._crossed, self._drag = [slot], None
        if given.shift:
            send(c.QuickMove(slot))
            self._drag = "quick"
        elif given.key == "mouse_right":
            send(c.ClickSlot(slot, splits=True))
            self._drag = "deal" if holds else None
        elif given.double:
            if not self._picked_up:
                send(c.ClickSlot(slot))
            send(c.GatherStack())
        elif holds:
            self._drag = "spread"
        else:
            send(c.ClickSlot(slot))
            self._drag = "carry"
        self._picked_up = self._drag == "carry"

    def cross(self, slot: int) -> None:
        if self._drag and slot not in self._crossed:
            self._crossed.append(slot)
            if self._drag == "quick":
                self._send(c.QuickMove(slot))
            elif self._drag == "deal":
                self._send(c.SpreadStack((slot,), one_each=True))

    def release(self, slot: int | None) -> None:
        """Over that slot, or over none."""
        drag, crossed, self._drag = self._drag, self._crossed, None
        if drag == "spread":
            self._send(c.SpreadStack(tuple(crossed)) if crossed[1:] else c.ClickSlot(crossed[0]))
        elif drag == "carry" and slot is not None and slot != crossed[0]:
            self._send(c.ClickSlot(slot))
