"""Gathers a window's events. It uses callbacks, as polling misses a tap between two frames."""

import math
import os
from pathlib import Path
from typing import Any

import glfw

from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.desktop.window_state import WindowState
from planetcraft.keys import KEY_NAMES

# Keys and mouse buttons share glfw's one numbering.
_CODES = {
    name: getattr(glfw, f"KEY_{name.upper()}".replace("KEY_MOUSE", "MOUSE_BUTTON"))
    for name in (*KEY_NAMES, "escape")
}
_NAMES = {code: name for name, code in _CODES.items()}
_SHIFTS = {"left_shift", "right_shift"}
_LABELS = {
    "mouse_left": "Left click",
    "mouse_right": "Right click",
    "mouse_middle": "Middle click",
    "left_control": "Ctrl",
    "right_control": "Right Ctrl",
    "left_shift": "Shift",
}


def key_label(name: str) -> str:
    """What is printed on the key, in the player's own layout."""
    plain = not name.startswith(("mouse_", "kp_")) and not name.isdigit()
    printed = plain and glfw.get_key_name(_CODES[name], 0)
    spelled = name.replace("kp_", "keypad_").replace("_", " ").capitalize()
    return str(printed).upper() if printed else _LABELS.get(name, spelled)


class InputListener:
    def __init__(self, handle: Any, window: WindowState) -> None:
        self._handle, self._window = handle, window
        self._presses: list[KeyPress] = []
        self._held = frozenset[str]()
        self._cursor: tuple[float, float] | None = None
        self._cursor_within = window.points
        self._motion, self._wheel = (0.0, 0.0), 0.0
        self._pointer: tuple[float, float] | None = None
        self._released_at: tuple[float, float] | None = None
        self._dropped: tuple[Path, ...] = ()
        self._captured, self._had_focus = False, window.focused
        glfw.set_key_callback(handle, lambda _, key, scan, act, mods: self._on_key(key, act, mods))
        glfw.set_mouse_button_callback(handle, lambda _, *event: self._on_key(*event))
        glfw.set_char_callback(handle, lambda _, code: self._on_text(chr(code)))
        glfw.set_cursor_pos_callback(handle, lambda _, x, y: self._on_cursor(x, y))
        glfw.set_scroll_callback(handle, lambda _, x, y: self._on_wheel(x, y))
        glfw.set_drop_callback(handle, self._on_drop)

    def take(self) -> InputEvents:
        # A touchpad scrolls in fractions of a notch.
        self._wheel, notches = math.modf(self._wheel)
        events = InputEvents(
            tuple(self._presses),
            self._held,
            self._motion,
            self._pointer,
            -int(notches),
            dropped=self._dropped,
            lost_focus=self._had_focus and not self._window.focused,
            released_at=self._released_at,
        )
        self._presses, self._motion, self._pointer, self._dropped = [], (0.0, 0.0), None, ()
        self._had_focus, self._released_at = self._window.focused, None
        return events

    def capture(self, captured: bool) -> None:
        if captured != self._captured:
            self._captured = captured
            self.forget_cursor()
            mode = glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
            glfw.set_input_mode(self._handle, glfw.CURSOR, mode)

    def forget_cursor(self) -> None:
        """Drop the next motion, which would be a leap from wherever the cursor was."""
        self._cursor = None

    def _last_cursor(self) -> tuple[float, float] | None:
        """Resizing moves the window under it."""
        return self._cursor if self._cursor_within == self._window.points else None

    def _on_key(self, code: int, action: int, mods: int) -> None:
        key, control = _NAMES.get(code, ""), bool(mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER))
        cursor = self._last_cursor() or glfw.get_cursor_pos(self._handle)
        pointer = self._window.pixel_from_point(*cursor)
        if key.startswith("mouse_"):
            self._released_at = pointer if action == glfw.RELEASE else None
        if action == glfw.RELEASE:
            self._held -= {key}
            return
        self._held |= {key}
        pastes = control and key == "v" and not mods & glfw.MOD_ALT
        pasted = (glfw.get_clipboard_string(self._handle) or b"") if pastes else b""
        self._presses.append(
            KeyPress(
                key,
                os.fsdecode(pasted),
                control,
                bool(mods & glfw.MOD_SHIFT),
                action == glfw.REPEAT,
                pointer,
                glfw.get_time(),
            )
        )

    def _on_text(self, text: str) -> None:
        # Joined to its key, so that the key which opens the console does not also type in it.
        if self._presses and not self._presses[-1].text:
            self._presses[-1] = self._presses[-1]._replace(text=text)
        else:
            self._presses.append(KeyPress("", text))

    def _on_cursor(self, x: float, y: float) -> None:
        last = self._last_cursor()
        if last and self._captured:
            self._motion = self._motion[0] + x - last[0], self._motion[1] + y - last[1]
        elif last and last != (x, y):
            self._pointer = self._window.pixel_from_point(x, y)
        self._cursor, self._cursor_within = (x, y), self._window.points

    def _on_drop(self, *event: Any) -> None:
        self._dropped = tuple(map(Path, event[1]))

    def _on_wheel(self, sideways: float, up: float) -> None:
        # macOS turns the wheel sideways while Shift is held, as it is by a player who sneaks.
        self._wheel += up or (sideways if self._held & _SHIFTS else 0.0)
