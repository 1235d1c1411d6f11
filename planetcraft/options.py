"""What `settings.toml` can hold. One table serves both the checks and the settings menu."""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from planetcraft.settings import QUALITIES, STYLES, VIEW_DISTANCES, Look

Keys = Mapping[str, tuple[str, ...]]


class Action(NamedTuple):
    title: str
    keys: tuple[str, ...]


ACTIONS = {
    "forward": Action("Walk forward", ("w",)),
    "back": Action("Walk back", ("s",)),
    "left": Action("Walk left", ("a",)),
    "right": Action("Walk right", ("d",)),
    "jump": Action("Jump or rise", ("space",)),
    "sneak": Action("Sneak or descend", ("left_shift", "right_shift")),
    "sprint": Action("Sprint", ("left_control", "right_control")),
    "fly": Action("Fly", ("f",)),
    "break": Action("Break", ("mouse_left",)),
    "place": Action("Place", ("mouse_right",)),
    "pick": Action("Pick", ("mouse_middle",)),
    "blocks": Action("All blocks", ("e",)),
    "map": Action("Map", ("m",)),
    "console": Action("Console", ("slash",)),
    "select": Action("Select a corner", ("c",)),
    "turn": Action("Turn a model", ("r",)),
    "undo": Action("Undo, with Ctrl", ("z",)),
    "redo": Action("Redo, with Ctrl", ("y",)),
    "hud": Action("Hide the HUD", ("f1",)),
    "screenshot": Action("Screenshot", ("f2",)),
    "stats": Action("Figures", ("f3",)),
    "view": Action("Next view", ("f4",)),
    "ink": Action("Ink style", ("f6",)),
    "fullscreen": Action("Fullscreen", ("f11",)),
    **{f"look_{way}": Action(f"Look {way}", (way,)) for way in ("up", "down", "left", "right")},
    **{f"slot_{slot}": Action(f"Slot {slot}", (str(slot),)) for slot in range(1, 10)},
}
DEFAULT_KEYS: Keys = {name: action.keys for name, action in ACTIONS.items()}
WITH_CONTROL = ("undo", "redo")

# Physical places, named as on a US keyboard. Escape is left out: it always opens the menu.
KEY_NAMES = (
    *string.ascii_lowercase,
    *string.digits,
    *(f"f{number}" for number in range(1, 26)),
    *("space", "tab", "enter", "backspace", "insert", "delete", "home", "end", "menu", "pause"),
    *("page_up", "page_down", "up", "down", "left", "right", "caps_lock", "world_1", "world_2"),
    *("apostrophe", "comma", "minus", "period", "slash", "semicolon", "equal", "backslash"),
    *("left_bracket", "right_bracket", "grave_accent"),
    *(
        f"{side}_{key}"
        for side in ("left", "right")
        for key in ("shift", "control", "alt", "super")
    ),
    *(f"kp_{key}" for key in (*string.digits, "decimal", "divide", "multiply", "subtract")),
    *("kp_add", "kp_enter"),
    *(f"mouse_{button}" for button in ("left", "right", "middle", "4", "5")),
)


@dataclass(frozen=True)
class Settings:
    quality: str = "auto"
    style: str = Look.style
    view_distance: int = Look.view_distance
    fov: float = Look.fov
    render_scale: float = 1.0
    vsync: bool = True
    frame_cap: int = 0
    texture_pack: str = ""
    mouse_sensitivity: float = 1.0
    invert_mouse: bool = False
    volume: float = 1.0
    day_length: float = 20.0
    interface_scale: float = 1.0
    reduced_motion: bool = False
    keys: Keys = field(default_factory=lambda: DEFAULT_KEYS)

    def look(self, suited_quality: str, view: str = "lit") -> Look:
        quality = suited_quality if self.quality == "auto" else self.quality
        return Look(
            quality, self.style, view, self.view_distance, float(self.fov), self.reduced_motion
        )


class Option(NamedTuple):
    """The file may hold any number between the least and the greatest of `steps`."""

    title: str
    steps: tuple[Any, ...]  # what the menu offers; none for free text
    shown: str = "{}"
    zero: str = ""  # what the menu calls a value that means there is none

    def describe(self, value: Any) -> str:
        if isinstance(value, bool):
            return "On" if value else "Off"
        if isinstance(value, str) and self.steps:
            return value.capitalize()
        return self.zero if self.zero and not value else self.shown.format(value)

    def allowed(self) -> str:
        if not self.steps:
            return "text in quotes"
        if isinstance(first := self.steps[0], bool):
            return "true or false"
        if isinstance(first, str):
            return "one of " + ", ".join(f'"{step}"' for step in self.steps)
        kind = "a whole number" if isinstance(first, int) else "a number"
        return f"{kind} from {min(self.steps):g} to {max(self.steps):g}"

    def accepted(self, value: Any) -> Any:
        """The value in its usual form, or None if it is not allowed."""
        kind = type(self.steps[0]) if self.steps else str
        if kind is str and self.steps:
            value = isinstance(value, str) and value.strip().lower()
            return value if value in self.steps else None
        if kind in (str, bool):
            return value if type(value) is kind else None
        in_range = type(value) in (int, float) and min(self.steps) <= value <= max(self.steps)
        return kind(value) if in_range and kind(value) == value else None


def _hundredths(first: int, last: int, step: int) -> tuple[float, ...]:
    return tuple(number / 100 for number in range(first, last + 1, step))


_SWITCH = (False, True)
OPTIONS = {
    "quality": Option("Quality", ("auto", *QUALITIES)),
    "style": Option("Style", STYLES),
    "view_distance": Option("View distance", tuple(VIEW_DISTANCES[::16]), "{} blocks"),
    "fov": Option("Field of view", _hundredths(3000, 11000, 500), "{:g}°"),
    "render_scale": Option("Render scale", _hundredths(25, 200, 5), "{:.0%}"),
    "vsync": Option("Vsync", _SWITCH),
    "frame_cap": Option(
        "Frame cap", (30, 60, 75, 90, 120, 144, 165, 240, 500, 0), "{} fps", "None"
    ),
    "texture_pack": Option("Texture pack", (), zero="None"),
    "mouse_sensitivity": Option("Mouse sensitivity", _hundredths(10, 400, 10), "{:.0%}"),
    "invert_mouse": Option("Invert mouse", _SWITCH),
    "volume": Option("Volume", _hundredths(0, 100, 5), "{:.0%}", "Off"),
    "day_length": Option(
        "Day length", (1.0, 2, 5, 10, 20, 30, 60, 120, 360, 1440, 0), "{:g} min", "Time stands"
    ),
    "interface_scale": Option("Interface scale", _hundredths(50, 200, 10), "{:.0%}"),
    "reduced_motion": Option("Reduced motion", _SWITCH),
}


def conflicts(keys: Keys) -> dict[str, list[str]]:
    """For each action that shares a key, the actions that it shares one with."""

    def chords(action: str) -> set[tuple[str, bool]]:
        return {(key, action in WITH_CONTROL) for key in keys[action]}

    shared = {a: [b for b in keys if b != a and chords(a) & chords(b)] for a in keys}
    return {action: others for action, others in shared.items() if others}
