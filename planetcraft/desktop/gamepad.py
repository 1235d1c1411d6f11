"""Reads the first gamepad, and reports its buttons as if they were keys."""

import math

import glfw

from planetcraft.desktop.input_events import InputEvents, KeyPress

# In glfw's order.
_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_left_bumper", "pad_right_bumper", "pad_back"),
    *("pad_start", "pad_guide", "pad_left_thumb", "pad_right_thumb"),
    *("pad_up", "pad_right", "pad_down", "pad_left"),
)
_DEAD_ZONE, _PUSHED = 0.2, 0.6
_FIRST_REPEAT, _REPEAT = 0.4, 0.09


class Gamepad:
    def __init__(self) -> None:
        self._repeat_at: dict[str, float] = {}
        self._number: int | None = None
        self._must_search = True

    def add_to(self, events: InputEvents) -> InputEvents:
        if self._must_search:
            self._search()
        if self._number is None or not (state := glfw.get_gamepad_state(self._number)):
            self._repeat_at = {}
            return events
        now = glfw.get_time()
        x, y, look_x, look_y, left_trigger, right_trigger = state.axes
        pushes = {"stick_left": -x, "stick_right": x, "stick_up": -y, "stick_down": y}
        # A trigger rests at -1.
        pushes |= {"pad_left_trigger": left_trigger + 1, "pad_right_trigger": right_trigger + 1}
        pushes |= zip(_BUTTONS, state.buttons, strict=True)
        waits = {key: self._repeat_at.get(key, 0.0) for key in pushes if pushes[key] > _PUSHED}
        presses = [
            KeyPress(key, repeated=at > 0, time=now) for key, at in waits.items() if at <= now
        ]
        self._repeat_at = waits | {
            press.key: now + (_REPEAT if press.repeated else _FIRST_REPEAT) for press in presses
        }
        return events._replace(
            presses=(*events.presses, *presses),
            held=events.held.union(waits),
            sticks=(*_beyond_dead_zone(x, y), *_beyond_dead_zone(look_x, look_y)),
        )

    def _search(self) -> None:
        # Not before the first poll: it starts glfw's joysticks, which the window need not wait for.
        glfw.set_joystick_callback(self._on_plug)
        self._must_search = False
        self._number = next(filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1)), None)

    def _on_plug(self, number: int, event: int) -> None:
        self._must_search = True


def _beyond_dead_zone(x: float, y: float) -> tuple[float, float]:
    tilt = math.hypot(x, y)
    if tilt <= _DEAD_ZONE:
        return 0.0, 0.0
    gain = (min(tilt, 1.0) - _DEAD_ZONE) / (1 - _DEAD_ZONE) / tilt
    return gain * x, gain * y
