"""The settings, and the keys. Each change applies at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from planetcraft.keys import ACTIONS, DEFAULT_KEYS, KEY_NAMES, conflicts
from planetcraft.names import player_name
from planetcraft.paths import packs_folder
from planetcraft.settings import OPTIONS, Settings
from planetcraft.ui.menus.base import MARGIN, Box, Handlers, Input, Menu, Point, Widget
from planetcraft.ui.menus.dialogs import Naming, Question
from planetcraft.ui.menus.visuals import INSET, Choice
from planetcraft.ui.style import ACCENT, ALARM, TEXT

_OPTIONS_A_COLUMN, _KEYS_A_COLUMN = 8, 14


class Preferences(Protocol):
    @property
    def settings(self) -> Settings: ...

    def change(self, **values: Any) -> None: ...


def slider(
    box: Box, title: str, shown: str, steps: Sequence[Any], value: Any, put: Callable[[Any], object]
) -> Widget:
    index, last = min(range(len(steps)), key=lambda n: abs(steps[n] - value)), len(steps) - 1

    def drag(at: Point) -> None:
        share = (at[0] * box.width - INSET) / (box.width - 2 * INSET)
        put(steps[min(max(round(share * last), 0), last)])

    on: Handlers = {
        "left": partial(put, steps[max(index - 1, 0)]),
        "right": partial(put, steps[min(index + 1, last)]),
    }
    return Widget(box, Choice(title, shown, index / last), title, on, drag)


class SettingsMenu(Menu):
    title = "Settings"

    def __init__(
        self, preferences: Preferences, key_label: Callable[[str], str], packs: Sequence[str]
    ) -> None:
        super().__init__()
        self._preferences, self._key_label, self._packs = preferences, key_label, ["", *packs]

    def widgets(self) -> list[Widget]:
        keys = "Keys", lambda: KeysMenu(self._preferences, self._key_label).open_on(self.stack)
        rows = [self._row(name, *divmod(n, _OPTIONS_A_COLUMN)) for n, name in enumerate(OPTIONS)]
        # Left and right change a value, so up and down have to lead from column to column.
        before, after = rows[_OPTIONS_A_COLUMN - 1 : _OPTIONS_A_COLUMN + 1]
        before.on["down"] = partial(self.focus_on, after.name)
        after.on["up"] = partial(self.focus_on, before.name)
        rows[-1].on["down"] = partial(self.focus_on, "Done")
        hints = {
            "texture_pack": f"Drop a pack on the window, or put it in {packs_folder()}",
            "day_length": "In survival, time never stands. A shared world goes by its host's.",
            "name": "What friends see, from the next time that you invite or join.",
        }
        hint = next((text for name, text in hints.items() if OPTIONS[name].title == self.focus), "")
        return rows + self.footer(keys, ("Done", self.close), hint=hint)

    def _row(self, name: str, column: int, row: int) -> Widget:
        option, value = OPTIONS[name], getattr(self._preferences.settings, name)
        box, steps = Box(MARGIN + 402 * column, 62 + 45 * row, 390, 40), option.steps or self._packs

        def put(new: Any) -> None:
            self._preferences.change(**{name: option.accepted(new)})

        if name == "name":
            naming = partial(Naming, option.title, value, lambda it: put(player_name(it)), "Done")
            ask: Handlers = {"accept": lambda: naming().open_on(self.stack)}
            return Widget(box, Choice(option.title, option.describe(value)), option.title, ask)
        if not isinstance(value, str | bool):
            return slider(box, option.title, option.describe(value), steps, value, put)
        index = next((n for n, step in enumerate(steps) if step == value), 0)
        following = partial(put, steps[(index + 1) % len(steps)])
        on: Handlers = {
            "accept": following,
            "right": following,
            "left": partial(put, steps[index - 1]),
        }
        return Widget(box, Choice(option.title, option.describe(value)), option.title, on)


class KeysMenu(Menu):
    title = "Keys"

    def __init__(self, preferences: Preferences, key_label: Callable[[str], str]) -> None:
        super().__init__()
        self._preferences, self._key_label, self._listening = preferences, key_label, ""

    @property
    def wants_any_key(self) -> bool:
        return bool(self._listening)

    def widgets(self) -> list[Widget]:
        keys, widgets = self._preferences.settings.keys, []
        clashes = conflicts(keys)
        for index, (name, action) in enumerate(ACTIONS.items()):
            column, row = divmod(index, _KEYS_A_COLUMN)
            labels = dict.fromkeys(map(self._key_label, keys[name]))
            shown, color = ", ".join(labels) or "None", ALARM if name in clashes else ACCENT
            if name == self._listening:
                shown, color = "Press a key…", TEXT
            visual = Choice(action.title, shown, None, color, 15)
            on: Handlers = {"accept": partial(setattr, self, "_listening", name)}
            widgets.append(
                Widget(Box(MARGIN + 267 * column, 58 + 26 * row, 258, 24), visual, name, on)
            )
        reset = "Reset all", self._ask_to_reset
        self.problem, hint = "", "Choose an action, then press its new key or mouse button."
        if self._listening:
            hint = "Esc keeps the old key."
        elif clashes:
            name = self.focus if self.focus in clashes else next(iter(clashes))
            others = " and ".join(f"“{ACTIONS[other].title}”" for other in clashes[name])
            self.problem = f"“{ACTIONS[name].title}” has the same key as {others}."
        return widgets + self.footer(reset, ("Done", self.close), hint=hint)

    def _ask_to_reset(self) -> None:
        def reset() -> None:
            self._preferences.change(keys=DEFAULT_KEYS)
            question.close()

        text = "Every key that you have changed will go back to what it was at first."
        question = Question("Reset all keys?", text, "Keep them", [("Reset", reset)])
        question.open_on(self.stack)

    def obey(self, given: Input) -> None:
        if not self._listening:
            super().obey(given)
        elif given.key in KEY_NAMES:
            keys = {**self._preferences.settings.keys, self._listening: (given.key,)}
            self._preferences.change(keys=keys)
            self._listening = ""
        elif given.command == "back":
            self._listening = ""
