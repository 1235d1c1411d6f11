import glfw
import pytest
from PIL import Image

from planetcraft import Controls
from planetcraft.app.bindings import Bindings
from planetcraft.app.screenshots import save_screenshot
from planetcraft.app.window import Events
from planetcraft.content.blocks import builtin_blocks
from planetcraft.ui.hud import Hud, hud_panels


def events(pressed=(), held=(), wheel=0.0):
    return Events(list(pressed), frozenset(held), (0.0, 0.0), wheel)


def test_a_tap_between_two_frames_is_held_until_a_tick_has_seen_it():
    bindings = Bindings()
    assert bindings.read(events([glfw.KEY_SPACE]), 0.001).controls == Controls(jump=True)
    assert bindings.read(events(), 0.001).controls == Controls(jump=True)
    bindings.settle()
    assert bindings.read(events(), 0.001).controls == Controls()


@pytest.mark.parametrize(("gap", "flies"), [(0.2, True), (0.5, False)])
def test_a_quick_second_jump_toggles_flight(gap, flies):
    bindings = Bindings()
    bindings.read(events([glfw.KEY_SPACE]), 0.01)
    assert ("fly" in bindings.read(events([glfw.KEY_SPACE]), gap).actions) == flies


def test_a_held_button_repeats_unless_it_was_the_click_that_resumed_play():
    for forgets, expected in ((False, 4), (True, 0)):
        bindings, button = Bindings(), [glfw.MOUSE_BUTTON_LEFT]
        bindings.read(events(button, button), 0.01)
        if forgets:
            bindings.forget()
        assert (
            sum(len(bindings.read(events(held=button), 0.01).actions) for _ in range(100))
            == expected
        )


def test_a_touchpad_s_fractions_add_up_to_one_slot():
    bindings = Bindings()
    assert [bindings.read(events(wheel=-0.4), 0.01).slots for _ in range(3)] == [0, 0, 1]


def test_arrow_keys_look():
    right, up = Bindings().read(events(held=[glfw.KEY_LEFT, glfw.KEY_UP]), 0.1).turn
    assert -right == up > 0


@pytest.mark.parametrize(
    "size", [(640, 360), (1280, 720), (1920, 1080), (2560, 1440), (800, 1200), (300, 600)]
)
def test_the_hud_fits_and_the_crosshair_is_central(size):
    hud = Hud(
        tuple(range(1, 10)),
        8,
        "Saved " + "long/" * 90,
        controls=(("Space", "Jump"),),
        shows_controls=True,
    )
    panels = hud_panels(builtin_blocks(), hud, size)
    for picture, x, y in panels:
        assert 0 <= x <= size[0] - picture.width
        assert 0 <= y <= size[1] - picture.height
    assert 2 * panels[1].x + panels[1].picture.width == pytest.approx(size[0], abs=1)


def test_screenshots_in_the_same_second_are_all_kept(home):
    messages = [save_screenshot(Image.new("RGB", (2, 2))) for _ in range(3)]
    assert sorted(messages) == sorted(f"Saved {path}" for path in home.glob("screenshots/*.png"))
