"""Turns keys and buttons into actions. Keys are physical places, whatever is printed on them."""

import math
from functools import lru_cache
from typing import NamedTuple

from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.game.controls import Controls
from planetcraft.keys import WITH_CONTROL
from planetcraft.settings import Settings
from planetcraft.ui.menus.base import WAYS, Input

_FIXED_ACTIONS = {
    "escape": "pause",
    "pad_start": "pause",
    "pad_back": "map",
    "pad_a": "jump",
    "pad_b": "sneak",
    "pad_x": "pick",
    "pad_y": "blocks",
    "pad_left_bumper": "previous_slot",
    "pad_right_bumper": "next_slot",
    "pad_left_trigger": "place",
    "pad_right_trigger": "break",
    "pad_left_thumb": "sprint",
    "pad_right_thumb": "fly",
    "pad_up": "third_person",
    "pad_left": "journal",
    "pad_down": "drop",
    "pad_right": "drop_stack",
}
_COMMANDS = {
    **{
        f"{by}{way}": way
        for by in ("", "pad_", "stick_")
        for way in ("up", "down", "left", "right")
    },
    **dict.fromkeys(("enter", "kp_enter", "pad_a"), "accept"),
    **dict.fromkeys(("escape", "pad_b", "pad_start"), "back"),
    **{key: key for key in ("delete", "home", "end")},
    "backspace": "erase",
    "tab": "next",
    "pad_left_bumper": "previous",
    "pad_right_bumper": "next",
    "mouse_left": "click",
}
_RADIANS_A_PIXEL = math.radians(0.14)
_RADIANS_A_SECOND, _STICK_GAIN = math.radians(120), 1.6
_DOUBLE_TAP = 0.3
_FIRST_REPEAT, _REPEAT = 0.32, 0.2
# Most frames ask for the same, and need not have it checked again.
_controls = lru_cache(maxsize=1)(Controls)


class Intent(NamedTuple):
    """What the player is asking for by holding things."""

    repeats: list[str]
    controls: Controls
    turn: tuple[float, float]  # radians right and up
    attacks: bool = False


class Bindings:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._tapped: set[str] = set()
        self._down: set[str] = set()  # keys that went down during play, and not in a menu
        self._last_jump = -math.inf
        self._repeating: dict[str, float] = {}  # seconds until a held button acts again

    def press(self, press: KeyPress) -> list[str]:
        self._down.add(press.key)
        actions = [] if press.repeated else self._actions(press.key, press.control)
        self._tapped.update(actions)
        self._repeating |= {it: math.inf for it in ("break", "place") if it in actions}
        if "jump" in actions:
            doubled = press.time - self._last_jump < _DOUBLE_TAP
            self._last_jump = -math.inf if doubled else press.time
            actions += ["fly"] * doubled
        return ["drop_stack" if it == "drop" and press.control else it for it in actions]

    def hold(self, events: InputEvents, seconds: float) -> Intent:
        self._down &= events.held
        held = {action for key in self._down for action in self._actions(key)}
        down, (aside, back, look_right, look_down) = held | self._tapped, events.sticks

        def axis(positive: str, negative: str, stick: float) -> float:
            return min(max((positive in down) - (negative in down) + stick, -1), 1)

        moves = axis("forward", "back", -back), axis("right", "left", aside)
        controls = _controls(*moves, "jump" in down, "sneak" in down, "sprint" in down)
        gain, flip = self.settings.mouse_sensitivity, -1 if self.settings.invert_mouse else 1
        # The square of a stick's tilt leaves room for fine aim.
        stick = _STICK_GAIN * math.hypot(look_right, look_down) * _RADIANS_A_SECOND * seconds
        right, lower = (
            gain * (pixels * _RADIANS_A_PIXEL + tilt * stick)
            for pixels, tilt in zip(events.motion, (look_right, look_down), strict=True)
        )
        arrows = _RADIANS_A_SECOND * seconds
        turn = (
            right + axis("look_right", "look_left", 0) * arrows,
            -flip * lower + axis("look_up", "look_down", 0) * arrows,
        )
        return Intent(self._repeats(held, seconds), controls, turn, "break" in down)

    def for_menu(self, press: KeyPress) -> Input:
        command = "type" if press.text else _COMMANDS.get(press.key, "")
        if press.key == "tab" and press.shift:
            command = "previous"
        elif press.control and not press.text:
            command = {"backspace": "erase_word", "a": "select_all"}.get(press.key, command)
        if press.repeated:
            return Input("" if command in ("accept", "back") else command, press.text)
        # In a menu the pad's arrows only move.
        moves = press.key in _FIXED_ACTIONS and command in WAYS
        action = "" if moves else "".join(self._actions(press.key)[:1])
        return Input(command, press.text, press.key, action, press.shift, press.control)

    def settle(self) -> None:
        """A tap counts as held until this is called, so that at least one tick sees it."""
        self._tapped.clear()

    def stop_repeating(self) -> None:
        self._repeating.clear()

    def forget(self) -> None:
        """Let no button that is down now go on to act."""
        self._tapped.clear()
        self._down.clear()
        self._repeating.clear()

    def _actions(self, key: str, control: bool = False) -> list[str]:
        bound = [action for action, keys in self.settings.keys.items() if key in keys]
        chords = [action for action in bound if action in WITH_CONTROL and control]
        plain = [action for action in bound if action not in WITH_CONTROL]
        return [_FIXED_ACTIONS[key]] if key in _FIXED_ACTIONS else chords + plain

    def _repeats(self, held: set[str], seconds: float) -> list[str]:
        waits = {
            action: min(wait - seconds, _FIRST_REPEAT)
            for action, wait in self._repeating.items()
            if action in held
        }
        due = [action for action, wait in waits.items() if wait <= 0]
        self._repeating = waits | dict.fromkeys(due, _REPEAT)
        return due
