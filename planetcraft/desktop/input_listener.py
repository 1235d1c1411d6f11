"""Gathers a window's events. It uses callbacks, as polling misses a tap between two frames."""

import math
import os
from pathlib import Path
from typing import Any

import glfw

from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.keys import KEY_NAMES

# Keys and mouse buttons share glfw's one numbering.
_CODES = {
    name: getattr(glfw, f"KEY_{name.upper()}".replace("KEY_MOUSE", "MOUSE_BUTTON"))
    for name in (*KEY_NAMES, "escape")
}
_NAMES = {code: name for name, code in _CODES.items()}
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
    def __init__(self, handle: Any) -> None:
        self._handle, self._events = handle, InputEvents()
        self._presses: list[KeyPress] = []
        self._held: set[str] = set()
        self._cursor: tuple[float, float] | None = None
        self._wheel = 0.0
        glfw.set_key_callback(handle, lambda _, key, scan, act, mods: self._on_key(key, act, mods))
        glfw.set_mouse_button_callback(handle, lambda _, *event: self._on_key(*event))
        glfw.set_char_callback(handle, lambda _, code: self._on_text(chr(code)))
        glfw.set_cursor_pos_callback(handle, lambda _, x, y: self._on_cursor(x, y))
        glfw.set_scroll_callback(handle, lambda _, x, y: self._on_wheel(y))
        glfw.set_drop_callback(handle, self._on_drop)
        glfw.set_window_focus_callback(handle, lambda _, has: self._note(lost_focus=not has))
        glfw.set_window_size_callback(handle, lambda _, width, height: self.forget_cursor())

    def take(self) -> InputEvents:
        # A touchpad scrolls in fractions of a notch.
        self._wheel, notches = math.modf(self._wheel)
        self._note(presses=tuple(self._presses), held=frozenset(self._held), notches=-int(notches))
        events, self._events, self._presses = self._events, InputEvents(), []
        return events

    def forget_cursor(self) -> None:
        """Drop the next motion, which would be a leap from wherever the cursor was."""
        self._cursor = None

    def _note(self, **changes: Any) -> None:
        self._events = self._events._replace(**changes)

    def _on_key(self, code: int, action: int, mods: int) -> None:
        key, control = _NAMES.get(code, ""), bool(mods & (glfw.MOD_CONTROL | glfw.MOD_SUPER))
        if action == glfw.RELEASE:
            self._held.discard(key)
            return
        self._held.add(key)
        pastes = control and key == "v" and not mods & glfw.MOD_ALT
        pasted = (glfw.get_clipboard_string(self._handle) or b"") if pastes else b""
        self._presses.append(
            KeyPress(
                key,
                os.fsdecode(pasted),
                control,
                bool(mods & glfw.MOD_SHIFT),
                action == glfw.REPEAT,
                self._in_pixels(*(self._cursor or glfw.get_cursor_pos(self._handle))),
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
        if self._cursor and glfw.get_input_mode(self._handle, glfw.CURSOR) == glfw.CURSOR_DISABLED:
            right, down = self._events.motion
            self._note(motion=(right + x - self._cursor[0], down + y - self._cursor[1]))
        elif self._cursor and self._cursor != (x, y):
            self._note(pointer=self._in_pixels(x, y))
        self._cursor = x, y

    def _on_drop(self, *event: Any) -> None:
        self._note(dropped=tuple(map(Path, event[1])))

    def _on_wheel(self, amount: float) -> None:
        self._wheel += amount

    def _in_pixels(self, x: float, y: float) -> tuple[float, float]:
        """On a dense display the framebuffer has more pixels than the window has points."""
        pixels, points = glfw.get_framebuffer_size(self._handle), glfw.get_window_size(self._handle)
        return x * pixels[0] / max(points[0], 1), y * pixels[1] / max(points[1], 1)
