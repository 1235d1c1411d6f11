"""Turns keys and buttons into actions. Keys are physical places, whatever is printed on them."""

import math
from typing import NamedTuple

import glfw

from planetcraft.app.window import Events
from planetcraft.game.controls import Controls

ACTIONS: dict[int, str] = {
    glfw.KEY_W: "forward",
    glfw.KEY_S: "back",
    glfw.KEY_A: "left",
    glfw.KEY_D: "right",
    glfw.KEY_SPACE: "jump",
    glfw.KEY_LEFT_SHIFT: "sneak",
    glfw.KEY_RIGHT_SHIFT: "sneak",
    glfw.KEY_LEFT_CONTROL: "sprint",
    glfw.KEY_RIGHT_CONTROL: "sprint",
    glfw.KEY_F: "fly",
    glfw.KEY_UP: "look up",
    glfw.KEY_DOWN: "look down",
    glfw.KEY_LEFT: "look left",
    glfw.KEY_RIGHT: "look right",
    glfw.MOUSE_BUTTON_LEFT: "break",
    glfw.MOUSE_BUTTON_RIGHT: "place",
    glfw.MOUSE_BUTTON_MIDDLE: "pick",
    glfw.KEY_ESCAPE: "pause",
    glfw.KEY_F1: "hud",
    glfw.KEY_F2: "screenshot",
    glfw.KEY_F3: "stats",
    glfw.KEY_F4: "view",
    glfw.KEY_F6: "ink",
    glfw.KEY_F11: "fullscreen",
} | {glfw.KEY_1 + slot: f"slot {slot}" for slot in range(9)}

_RADIANS_A_PIXEL = math.radians(0.14)
_RADIANS_A_SECOND = math.radians(120)
_DOUBLE_TAP = 0.3
_FIRST_REPEAT, _REPEAT = 0.32, 0.2


class Intent(NamedTuple):
    """What the player asked for in one frame."""

    actions: list[str]
    controls: Controls
    turn: tuple[float, float]  # radians right and up
    slots: int  # how far along the hotbar to move


class Bindings:
    def __init__(self) -> None:
        self._tapped: set[str] = set()
        self._since_jump = math.inf
        self._repeating: dict[str, float] = {}  # seconds until a held button acts again
        self._wheel = 0.0

    def read(self, events: Events, seconds: float) -> Intent:
        actions = [ACTIONS[key] for key in events.pressed if key in ACTIONS]
        held = {ACTIONS[key] for key in events.held if key in ACTIONS}
        self._tapped.update(actions)
        actions += self._repeats(actions, held, seconds)
        self._since_jump += seconds
        for _ in range(actions.count("jump")):
            doubled = self._since_jump < _DOUBLE_TAP
            actions += ["fly"] * doubled
            self._since_jump = math.inf if doubled else 0.0
        # A touchpad scrolls in fractions of a notch.
        self._wheel, notches = math.modf(self._wheel + events.wheel)
        down = held | self._tapped

        def axis(positive: str, negative: str) -> int:
            return (positive in down) - (negative in down)

        moves = axis("forward", "back"), axis("right", "left")
        controls = Controls(*moves, "jump" in down, "sneak" in down, "sprint" in down)
        arrows, (right, lower) = _RADIANS_A_SECOND * seconds, events.motion
        turn = (
            right * _RADIANS_A_PIXEL + axis("look right", "look left") * arrows,
            -lower * _RADIANS_A_PIXEL + axis("look up", "look down") * arrows,
        )
        return Intent(actions, controls, turn, -int(notches))

    def settle(self) -> None:
        """A tap counts as held until this is called, so that at least one tick sees it."""
        self._tapped.clear()

    def forget(self) -> None:
        """Let no button that is down now go on to act."""
        self._tapped.clear()
        self._repeating.clear()

    def _repeats(self, pressed: list[str], held: set[str], seconds: float) -> list[str]:
        waits = {
            action: wait - seconds for action, wait in self._repeating.items() if action in held
        }
        waits |= {action: _FIRST_REPEAT for action in ("break", "place") if action in pressed}
        due = [action for action, wait in waits.items() if wait <= 0]
        self._repeating = waits | dict.fromkeys(due, _REPEAT)
        return due


def describe_controls() -> tuple[tuple[str, str], ...]:
    """Letters are named as the player's keyboard layout has them."""
    places = glfw.KEY_W, glfw.KEY_A, glfw.KEY_S, glfw.KEY_D, glfw.KEY_F
    *walk, fly = ((glfw.get_key_name(key, 0) or chr(key)).upper() for key in places)
    return (
        (" ".join(walk), "Walk; Ctrl sprints, Shift sneaks"),
        ("Space", "Jump or swim"),
        (fly, "Fly; hold Space to climb to orbit"),
        ("Left, right click", "Break, place"),
        ("Middle click", "Pick"),
        ("1 to 9, wheel", "Choose a block"),
        ("F2", "Screenshot"),
        ("Esc", "Free the mouse"),
    )
