"""The actions that keys can be bound to, and the names of the keys."""

import string
from collections.abc import Mapping
from typing import NamedTuple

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
    "break": Action("Break or hit", ("mouse_left",)),
    "place": Action("Place or use", ("mouse_right",)),
    "pick": Action("Pick", ("mouse_middle",)),
    "blocks": Action("Blocks or inventory", ("e",)),
    "drop": Action("Drop an item", ("q",)),
    "journal": Action("Journal", ("j",)),
    "map": Action("Map", ("m",)),
    "chat": Action("Chat", ("t",)),
    "console": Action("Console", ("slash",)),
    "select": Action("Select a corner", ("c",)),
    "turn": Action("Turn a model", ("r",)),
    "undo": Action("Undo, with Ctrl", ("z",)),
    "redo": Action("Redo, with Ctrl", ("y",)),
    "hud": Action("Hide the HUD", ("f1",)),
    "screenshot": Action("Screenshot", ("f2",)),
    "stats": Action("Figures", ("f3",)),
    "view": Action("Next view", ("f4",)),
    "third_person": Action("Third person", ("f5",)),
    "ink": Action("Ink style", ("f6",)),
    "fullscreen": Action("Fullscreen", ("f11",)),
    **{f"look_{way}": Action(f"Look {way}", (way,)) for way in ("up", "down", "left", "right")},
    **{f"slot_{slot}": Action(f"Slot {slot}", (str(slot),)) for slot in range(1, 10)},
}
DEFAULT_KEYS: Keys = {name: action.keys for name, action in ACTIONS.items()}
WITH_CONTROL = ("undo", "redo")
# A settings file from before these existed may have given their keys to something else.
_UNBOUND_ON_CONFLICT = ("drop", "journal", "third_person", "chat")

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


def with_defaults(bound: Keys) -> Keys:
    """For every action that is not bound. A newer one does without a key that is taken."""
    keys = {**DEFAULT_KEYS, **bound}
    return keys | {
        it: () for it in conflicts(keys) if it in _UNBOUND_ON_CONFLICT and it not in bound
    }


def conflicts(keys: Keys) -> dict[str, list[str]]:
    """For each action that shares a key, the actions that it shares one with."""

    def chords(action: str) -> set[tuple[str, bool]]:
        return {(key, action in WITH_CONTROL) for key in keys[action]}

    shared = {a: [b for b in keys if b != a and chords(a) & chords(b)] for a in keys}
    return {action: others for action, others in shared.items() if others}
