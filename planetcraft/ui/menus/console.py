"""The line that commands are typed in, with its history and what they answered."""

import os
from collections.abc import Callable

from planetcraft.errors import PlanetcraftError
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.fonts import shortened, wrapped
from planetcraft.ui.menus.base import Input, Menu, Widget, sentence
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import painted
from planetcraft.ui.style import ALARM, TEXT, label

_HINT = "A command, or help. Tab completes"
_MOST_OFFERED, _MOST_LINES = 40, 28
_PAGES = {"page_up": -12, "page_down": 12}


class Console(Menu):
    """A command that has something to show, or a mistake, leaves it open."""

    hides_world, is_centred = False, True

    def __init__(
        self, run: Callable[[str], str], complete: Callable[[str], list[str]], history: list[str]
    ) -> None:
        super().__init__()
        self._run, self._complete, self._history = run, complete, history
        self._line, self._back = TextField(hint=_HINT, longest=1000), 0
        self._answer, self._color = "", TEXT
        self._first = 0  # of the answer's lines

    def widgets(self) -> list[Widget]:
        return []

    def panels(self, screen: Size) -> list[Panel]:
        unit, margin = self.unit, round(12 * self.unit)
        size = max(min(screen[0] - 2 * margin, round(820 * unit)), 1), max(round(40 * unit), 1)
        left = (screen[0] - size[0]) // 2 if self.is_centred else margin
        top = screen[1] - size[1] - margin
        panels = [Panel(painted(self._line.visual, size, unit, True), left, top)]
        if self._answer:
            room, rows = (
                size[0] - 2 * margin,
                [row.split("\t") for row in self._answer.splitlines()],
            )
            lines: tuple[tuple[str, ...], ...]
            if all(len(row) == 2 for row in rows):
                lines = tuple(
                    (shortened(a, 15 * unit, 0.42 * room), shortened(b, 15 * unit, 0.58 * room))
                    for a, b in rows
                )
            else:
                lines = tuple((line,) for line in wrapped(self._answer, 15 * unit, room))
            picture = label(self._page_of(lines), unit, 15, self._color)
            panels.append(Panel(picture, left, top - picture.height - margin // 2))
        return panels

    def obey(self, given: Input) -> None:
        match given.command:
            case _ if given.key in _PAGES:
                self.scroll(_PAGES[given.key])
            case "back":
                self.close()
            case "accept":
                self._submit(self._line.text.strip())
            case "up" | "down":
                step = 1 if given.command == "up" else -1
                self._back = min(max(self._back + step, 0), len(self._history))
                self._line.replace(self._history[-self._back] if self._back else "")
            case "next":
                self._offer(self._complete(self._line.text))
            case _:
                self._line.edit(given.command, given.text)

    def scroll(self, rows: int) -> None:
        self._first = max(self._first + rows, 0)

    def _page_of(self, lines: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], ...]:
        self._first = min(self._first, max(len(lines) - _MOST_LINES, 0))
        if len(rest := lines[self._first :]) <= _MOST_LINES:
            return rest
        more = f"{len(rest) - _MOST_LINES + 1} more", "The wheel, or Page Down"
        return *rest[: _MOST_LINES - 1], more[: len(rest[0])]

    def show_mistake(self, error: PlanetcraftError) -> None:
        """Of the last line, which is put back to be corrected."""
        self._answer, self._color = sentence(str(error)), ALARM
        self._line.replace("".join(self._history[-1:]))
        self._line.edit("select_all")

    def _offer(self, lines: list[str]) -> None:
        shared = os.path.commonprefix(lines)  # noqa: RUF071
        if len(shared) >= len(self._line.text):
            self._line.replace(shared)
        start = max(shared.rfind(" "), shared.rfind(os.sep)) + 1
        words = [line[start:].strip() for line in lines[:_MOST_OFFERED]]
        self._answer, self._color = "   ".join(words) * (len(lines) > 1), TEXT

    def _submit(self, text: str) -> None:
        if text and [text] != self._history[-1:]:
            self._history.append(text)
        self._back = self._first = 0
        try:
            self._answer, self._color = self._run(text) if text else "", TEXT
        except PlanetcraftError as error:
            self.show_mistake(error)
            return
        self._line.replace("")
        if not self._answer:
            self.close()
