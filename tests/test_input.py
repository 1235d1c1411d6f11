from types import SimpleNamespace

import glfw
import pytest
from PIL import Image

from planetcraft import Controls
from planetcraft.client.bindings import Bindings
from planetcraft.client.screenshots import save_screenshot
from planetcraft.desktop.gamepad import Gamepad
from planetcraft.desktop.input_events import InputEvents, KeyPress
from planetcraft.keys import DEFAULT_KEYS
from planetcraft.settings import Settings


def holding(*keys, **changes):
    bindings = Bindings(Settings(**changes))
    for key in keys:
        bindings.press(KeyPress(key))
    return bindings, InputEvents(held=frozenset(keys))


def test_a_tap_between_two_frames_is_held_until_a_tick_has_seen_it():
    bindings, _ = holding("space")
    for _ in range(2):
        assert bindings.hold(InputEvents(), 0.001).controls == Controls(jump=True)
    bindings.settle()
    assert bindings.hold(InputEvents(), 0.001).controls == Controls()


@pytest.mark.parametrize(("gap", "flies"), [(0.2, True), (0.5, False)])
def test_a_quick_second_jump_toggles_flight(gap, flies):
    bindings, _ = holding("space")
    assert ("fly" in bindings.press(KeyPress("space", time=gap))) == flies


@pytest.mark.parametrize(("forgets", "repeats"), [(False, 4), (True, 0)])
def test_a_held_button_repeats_unless_it_was_the_click_that_resumed_play(forgets, repeats):
    bindings, events = holding("mouse_left")
    if forgets:
        bindings.forget()
    assert sum(len(bindings.hold(events, 0.01).repeats) for _ in range(100)) == repeats


def test_arrow_keys_look():
    bindings, events = holding("left", "up")
    right, up = bindings.hold(events, 0.1).turn
    assert -right == up > 0


def test_the_mouse_follows_its_settings():
    plain, changed = (
        holding(**changes)[0].hold(InputEvents(motion=(10, 10)), 0.1).turn
        for changes in ({}, {"mouse_sensitivity": 2.0, "invert_mouse": True})
    )
    assert changed == (2 * plain[0], -2 * plain[1])
    assert plain[0] > 0 > plain[1]


def test_a_rebound_key_acts_and_undo_needs_ctrl():
    bindings, _ = holding(keys={**DEFAULT_KEYS, "fly": ("g",)})
    presses = KeyPress("g"), KeyPress("f"), KeyPress("z"), KeyPress("z", control=True)
    assert [bindings.press(it) for it in presses] == [["fly"], [], [], ["undo"]]


def test_a_gamepad_walks_looks_breaks_and_works_the_menus(monkeypatch):
    state = SimpleNamespace(axes=[0.0, -1.0, 0.1, 0.1, -1.0, 1.0], buttons=[1] + [0] * 14)
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda number: number == 2)
    monkeypatch.setattr(glfw, "get_gamepad_state", lambda number: state)
    monkeypatch.setattr(glfw, "set_joystick_callback", lambda callback: None)
    monkeypatch.setattr(glfw, "get_time", iter([1.0, 1.1]).__next__)
    gamepad, (bindings, _) = Gamepad(), holding()
    events = gamepad.add_to(InputEvents())
    assert [action for it in events.presses for action in bindings.press(it)] == ["break", "jump"]
    assert [bindings.for_menu(it).command for it in events.presses] == ["up", "", "accept"]
    assert bindings.hold(events, 0.1)[1:] == (Controls(forward=1, jump=True), (0, 0), True)
    state.axes[2] = 1.0
    events = gamepad.add_to(InputEvents())
    assert not events.presses
    assert bindings.hold(events, 0.1).turn[0] > 0.3


def test_gamepads_are_searched_for_only_when_one_is_plugged_or_unplugged(monkeypatch):
    plugged, asked, callbacks = set(), [], []
    state = SimpleNamespace(axes=[0.0, 0.0, 0.0, 0.0, -1.0, -1.0], buttons=[1] + [0] * 14)
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda it: asked.append(it) or it in plugged)
    monkeypatch.setattr(glfw, "get_gamepad_state", lambda it: state if it in plugged else None)
    monkeypatch.setattr(glfw, "set_joystick_callback", callbacks.append)
    monkeypatch.setattr(glfw, "get_time", lambda: 1.0)
    gamepad = Gamepad()

    def held_after(number, event):
        plugged.symmetric_difference_update({number})
        callbacks[-1](number, event)
        return gamepad.add_to(InputEvents()).held

    assert [gamepad.add_to(InputEvents()) for _ in range(5)] == [InputEvents()] * 5
    assert len(asked) == 16
    assert held_after(0, glfw.CONNECTED) == held_after(3, glfw.CONNECTED) == {"pad_a"}
    assert held_after(0, glfw.DISCONNECTED) == {"pad_a"}
    assert not held_after(3, glfw.DISCONNECTED)


def test_screenshots_in_the_same_second_are_all_kept(home):
    messages = [save_screenshot(Image.new("RGB", (2, 2))) for _ in range(3)]
    assert sorted(messages) == sorted(f"Saved {path}" for path in home.glob("screenshots/*.png"))
