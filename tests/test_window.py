import signal
import subprocess
import sys
from types import SimpleNamespace

import glfw
import numpy as np
import pytest
from desktop import PATIENCE, SCREEN, display, playing

from planetcraft.app.window import Window

LOOK_DOWN = "mousemove_relative 0 1 sleep 0.3" + " mousemove_relative 0 50 sleep 0.1" * 5


def is_grass(color):
    return color[1] > 1.2 * color[0]


@pytest.mark.parametrize("shape", ["--size=64", "--flat"])
def test_a_player_breaks_and_places_a_block(shape):
    with playing(shape, "--terrain", "level") as game:
        game.do("mousemove 100 100")
        game.screenshot()
        game.do(LOOK_DOWN)
        assert is_grass(game.middle())
        game.do("key 5 click 3 sleep 0.3")
        red, green, _ = game.middle()
        assert red > 1.2 * green
        game.do("click 1 sleep 2")  # until its chips have gone
        assert is_grass(game.middle())

        # Esc frees the mouse, and the click that takes it back breaks nothing and turns nothing.
        game.do("click 3 sleep 0.3")
        before = game.middle()
        game.do("key Escape sleep 0.3 mousemove 30 30 sleep 0.2 click 1 sleep 0.5")
        assert game.middle() == pytest.approx(before, abs=3)


def test_the_window_survives_resizing_fullscreen_and_every_view():
    with playing("--seed", "1", "--quality", "medium") as game:
        game.screenshot()
        window = game.window()
        for width, height in ((1, 1), (700, 1), (600, 300)):
            game.do(f"windowsize {window} {width} {height} sleep 0.5")
            assert game.screenshot().shape == (height, width, 3)
        assert np.abs(game.screenshot() - game.on_screen()).mean() < 8
        game.do(f"windowunmap {window} sleep 0.5 windowmap {window} sleep 0.3 windowfocus {window}")
        game.do("key F11 sleep 1")
        assert game.screenshot().shape[1::-1] == SCREEN
        game.do("key F11 sleep 1 key F3")
        views = []
        for key in ("F6", "F4", "F4", "F4", "F4"):
            game.do(f"key {key} sleep 0.2")
            views.append(game.screenshot())
        assert views[0].shape == (300, 600, 3)
        assert len({round(view.mean()) for view in views}) == 5


def test_a_failed_screenshot_is_explained_and_play_goes_on(home):
    home.touch()
    with playing("--terrain", "level") as game:
        assert f"cannot write in {home}" in game.press_f2()
        home.unlink()
        assert game.screenshot().shape == (270, 480, 3)


def test_a_refused_context_gets_a_plain_message():
    with display() as environment:
        environment["MESA_GL_VERSION_OVERRIDE"] = "2.1"
        command = [sys.executable, "-m", "planetcraft"]
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=False
        )
    (line,) = result.stderr.splitlines()
    assert "OpenGL 3.3 is not available" in line


def test_ctrl_c_ends_the_game_quietly(capfd):
    with playing("--terrain", "level") as game:
        game.screenshot()
        game.process.send_signal(signal.SIGINT)
        assert game.process.wait(PATIENCE) == 130
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize(
    ("pixels", "viewport"),
    [((0, 0), None), ((800, 0), None), ((1920, 1080), (0, 0, 1920, 1080))],
    ids=["minimised", "rolled up", "dense display"],
)
def test_the_framebuffer_and_not_the_window_decides_what_is_drawn(pixels, viewport, monkeypatch):
    window = Window.__new__(Window)
    window._handle, window.gl = None, SimpleNamespace(screen=SimpleNamespace())
    monkeypatch.setattr(glfw, "get_framebuffer_size", lambda handle: pixels)
    monkeypatch.setattr(glfw, "get_window_attrib", lambda handle, attribute: 0)
    assert getattr(window.screen(), "viewport", None) == viewport
