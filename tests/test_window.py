import math
import signal
import subprocess
import sys
from contextlib import closing
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from desktop import PATIENCE, SCREEN, display, playing, wait_until
from scenes import REGISTRY, long_for

from planetcraft.desktop.window import Window
from planetcraft.game.constants import LOCAL_PLAYER
from planetcraft.storage import world_list
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.saves import Save
from planetcraft.storage.settings_file import read_settings

POINT_AT_RESUME = "mousemove 200 100 sleep 0.1 mousemove 240 72"
LOOK_DOWN = "mousemove_relative 0 1 sleep 0.3" + " mousemove_relative 0 50 sleep 0.1" * 5


def is_grass(color):
    return color[1] > 1.2 * color[0]


@pytest.mark.parametrize("shape", long_for(["--size=64", "--flat"], "--flat"))
def test_a_player_builds_quits_and_finds_the_build_again(shape):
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

        # The click on Resume breaks nothing, and the way there turns nothing.
        game.do("click 3 sleep 0.3")
        before = game.middle()
        game.do(f"key Escape sleep 0.3 {POINT_AT_RESUME} sleep 0.2 click 1 sleep 0.5")
        assert game.middle() == pytest.approx(before, abs=3)
        game.do("key Escape sleep 0.3 key shift+Tab Return")
        assert game.process.wait(PATIENCE) == 0
    with playing(shape) as game:
        assert game.middle() == pytest.approx(before, abs=6)


def test_a_player_fills_a_selection_and_takes_it_back():
    with playing("--terrain", "level", "--size", "64") as game:
        game.do("mousemove 100 100")
        game.screenshot()
        game.do(f"{LOOK_DOWN} key c sleep 0.2 key c sleep 0.2")
        game.command("fill brick")
        assert not is_grass(game.middle())
        game.do("key ctrl+z sleep 0.3")
        assert is_grass(game.middle())
        game.do("key ctrl+y sleep 0.3")
        assert not is_grass(game.middle())


def test_a_survivor_digs_and_moves_what_they_get_into_the_pack():
    with playing("--mode", "survival", "--terrain", "level", "--size", "64") as game:
        game.do("mousemove 100 100")
        game.screenshot()
        game.do("mousemove_relative 0 1 sleep 0.3 mousemove_relative 0 900 key f mousedown 1")
        # A wide patch, since a flying chip can cover a small one before the block has gone.
        wait_until(lambda: not is_grass(game.screenshot()[110:170, 200:270].mean(axis=(0, 1))))
        game.do("mouseup 1 sleep 1.5 key e sleep 0.3 key shift+Return e")
        game.screenshot()
        game.process.terminate()
        assert game.process.wait(PATIENCE) == 143
    with closing(Save.open(world_list.find_world("Survival").path, REGISTRY)) as save:
        player = save.simulation.join(LOCAL_PLAYER)
        assert (player.slots[0], player.slots[9].item, player.flying) == (None, "dirt", False)


def test_a_player_rebinds_a_key_and_makes_a_world(home):
    with playing("--terrain", "level", "--size", "64") as game:
        game.screenshot()
        game.do("key Escape Down Return sleep 0.3 key shift+Tab shift+Tab Return sleep 0.3")
        game.do("key Return i Escape Escape sleep 0.3 key Down Return sleep 0.5")
        game.do("key Down Return sleep 0.3")
        game.type("AC/DC")
        game.do("key Tab 7 Tab Right shift+Tab Return")
        wait_until(lambda: world_list.find_world("AC/DC"))
        game.screenshot()
        game.do("keydown i sleep 1 keyup i")
        game.process.terminate()
        assert game.process.wait(PATIENCE) == 143
    assert read_settings(home / "settings.toml").keys["forward"] == ("i",)
    with closing(Save.open(world_list.find_world("AC/DC").path, REGISTRY)) as save:
        player = save.game.absent[LOCAL_PLAYER]
        assert save.metadata == WorldMetadata("AC/DC", 0, 7, "v2")
        assert math.dist(player.pose.ground, player.home.ground) > 0.5


def test_a_refused_command_comes_back_in_the_console_even_in_a_tiny_window():
    with playing("--terrain", "level", "--flat") as game:
        game.screenshot()
        game.command("waypoint Here")
        game.command("waypoint here")
        game.do(f"windowsize {game.window()} 15 15 sleep 1")
        game.type("waypoint There")
        game.do("key Return sleep 0.5")
        game.process.terminate()
        assert game.process.wait(PATIENCE) == 143
    with closing(Save.open(world_list.list_worlds()[0].path, REGISTRY)) as save:
        assert list(save.game.absent[LOCAL_PLAYER].waypoints) == ["Here", "There"]


def test_a_kill_loses_only_the_last_seconds():
    def waypoints():
        with closing(Save.open(world_list.list_worlds()[0].path, REGISTRY, read_only=True)) as save:
            return list(save.game.absent[LOCAL_PLAYER].waypoints)

    with playing("--terrain", "level", "--flat") as game:
        game.screenshot()
        game.command("waypoint Here")
        wait_until(lambda: world_list.list_worlds() and waypoints())
    assert waypoints() == ["Here"]


def test_the_window_survives_resizing_fullscreen_and_every_view():
    with playing("--seed", "1", "--quality", "medium") as game:
        game.screenshot()
        window = game.window()
        for width, height in ((1, 1), (700, 1), (600, 300)):
            game.do(f"windowsize {window} {width} {height} sleep 0.5")
            assert game.screenshot().shape == (height, width, 3)
        # Only the screen shows where the picture was saved, in words as long as the path.
        assert np.median(np.abs(game.screenshot() - game.on_screen())) < 3
        game.do(f"windowunmap {window} sleep 0.5 windowmap {window} sleep 0.3 windowfocus {window}")
        game.do("sleep 0.5 key Escape F11 sleep 1")  # losing the focus paused it
        assert game.screenshot().shape[1::-1] == SCREEN
        game.do("key F11 sleep 1 key F3")
        views = []
        for key in ("F6", "F4", "F4", "F4", "F4"):
            game.do(f"key {key} sleep 0.2")
            views.append(game.screenshot())
        assert views[0].shape == (300, 600, 3)
        assert all(np.abs(a - b).mean() > 5 for a, b in combinations(views, 2))


def test_a_fused_frame_in_the_window_matches_its_screenshot():
    with playing("--terrain", "level", "--quality", "low") as game:
        game.do("mousemove 100 100")
        game.screenshot()
        game.do(f"key F1 {LOOK_DOWN}")
        wait_until(lambda: np.abs(game.screenshot() - game.on_screen()).mean() < 2)
        dry = game.middle()
        game.do("key 9 click 3 sleep 0.3")
        wait_until(lambda: game.middle()[2] > dry[2] + 20)
        wait_until(lambda: np.abs(game.screenshot() - game.on_screen()).mean() < 4)


def test_what_is_dropped_on_the_window_is_taken_by_its_kind():
    script = """
from pathlib import Path
from PIL import Image
from planetcraft import Cell, World
from planetcraft.cli.bench import scenes
from planetcraft.cli.bench import runner
from planetcraft.cli.bench import command
from planetcraft.ui.menus.worlds import NewWorld

World.flat(1, "level").export("Små hus.SCHEM", Cell(0, 0, 0, 120), (2, 3, 4))
Path("cut.vox").write_bytes(b"VOX ")
Image.new("L", (64, 32)).save("moon.png")
window = command.Window((160, 90), fullscreen=False)
frontend = command.Frontend(window, command.Preferences(command.Settings("low", view_distance=32)))
launcher = command.Launcher(frontend, command.LoadingScreen(frontend), command.builtin_registry())
with runner.running(launcher, scenes.SCENES["flat"]) as game:
    def drop(name):
        window._input._on_drop(None, [name])
        game.loop.frame(0.0)
        game.loop.files.finish()
        game.loop.frame(0.0)
        return game.loop.session.player.clipboard
    assert drop("cut.vox") is None and "cut.vox" in frontend._notice.lower()
    assert drop("Små hus.SCHEM").volume.extent == (2, 3, 4)
    drop("moon.png")
    assert isinstance(frontend.menus[-1], NewWorld)
"""
    with display() as environment:
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)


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
def test_the_framebuffer_and_not_the_window_decides_what_is_drawn(pixels, viewport):
    window = Window.__new__(Window)
    window.gl = SimpleNamespace(screen=SimpleNamespace())
    window._state = SimpleNamespace(pixels=pixels, points=(960, 540), minimised=False)
    window._swapper = SimpleNamespace(wants_frame=lambda: True)
    assert getattr(window.screen(), "viewport", None) == viewport


def in_a_bare_window(script, size=(160, 90), dots_per_inch=96):
    """Return what the script prints. Its `do` runs xdotool, and returns the events that came."""
    prelude = f"""
import subprocess, glfw
from planetcraft.desktop.window import Window
window = Window({size}, fullscreen=False)
def do(actions):
    subprocess.run(["xdotool", *actions.split(), "sleep", "0.2"], check=True)
    glfw.poll_events()  # one poll may only empty Xlib's queue, and not read on
    return window.poll()
"""
    with display() as environment:
        if dots_per_inch != 96:
            setting = "-format", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER"
            command = "xprop", "-root", *setting, f"Xft.dpi: {dots_per_inch}"
            subprocess.run(command, env=environment, check=True)
        command = sys.executable, "-c", prelude + script
        return subprocess.check_output(command, env=environment, text=True).strip()


@pytest.mark.parametrize(
    ("asked", "dots_per_inch", "pixels"),
    [
        ((320, 180), 144, (480, 270)),
        ((640, 360), 192, (720, 405)),
        ((960, 540), 192, (960, 540)),
        ((960, 540), 96, (960, 540)),
    ],
    ids=["scaled", "as far as it fits", "never under what was asked", "not scaled"],
)
def test_the_window_follows_the_display_scaling(asked, dots_per_inch, pixels):
    script = "window.poll(0.2); print(window.screen().viewport[2:])"
    assert in_a_bare_window(script, asked, dots_per_inch) == str(pixels)


def test_with_shift_held_a_sideways_scroll_is_the_wheel():
    # Buttons 4 to 7 scroll up, down, left and right. macOS turns up into left.
    script = """
do("mousemove 50 50")
print([do(f"click {button}").notches for button in (4, 5, 6, 7)])
do("keydown shift")
print([do(f"click {button}").notches for button in (4, 5, 6, 7)])
"""
    assert in_a_bare_window(script).splitlines() == ["[-1, 1, 0, 0]", "[-1, 1, -1, 1]"]


def test_a_quiet_frame_asks_glfw_nothing():
    script = """
import sys
def frame():
    window.poll(), window.screen(), window.focused, window.take_close_request()
    window.capture(True), window.set_vsync(True), window.show_frame()
def note(frame, event, argument):
    if event == "call" and frame.f_globals["__name__"] == "glfw":
        called.add(frame.f_code.co_name)
frame(), do("mousemove_relative 1 1"), frame()
assert window.focused
called = set()
sys.setprofile(note)
frame()
sys.setprofile(None)
print(*sorted(called - {"errcheck"}))
"""
    assert in_a_bare_window(script) == "poll_events swap_buffers"


def test_focus_and_a_request_to_close_are_each_reported_once():
    script = """
import ctypes
assert not window.poll().lost_focus and window.focused
mine = "search --name ^planetcraft$"
print(do(f"{mine} windowunmap").lost_focus, window.focused, window.poll().lost_focus)
print(do(f"{mine} windowmap sleep 0.2 windowfocus").lost_focus, window.focused)

# What a window manager sends for the close button: a ClientMessage, in 64-bit words.
x11, handle = ctypes.CDLL("libX11.so.6"), glfw.get_x11_window(window._handle)
server = ctypes.c_void_p(glfw.get_x11_display())
kind, delete = (x11.XInternAtom(server, it, 0) for it in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
x11.XSendEvent(server, handle, 0, 0, (ctypes.c_long * 24)(33, 0, 0, 0, handle, kind, 32, delete))
x11.XSync(server, 0)
print(window.take_close_request(), end=" ")
window.poll()
print(window.take_close_request(), window.take_close_request())
"""
    lines = ["True False False", "False True", "False True False"]
    assert in_a_bare_window(script).splitlines() == lines


def test_a_double_click_does_not_reach_the_menu_that_it_opens(home):
    home.mkdir()
    (settings := home / "settings.toml").write_text('[keys]\nfly = "g"\n')
    with playing("--terrain", "level", "--flat") as game:
        game.screenshot()
        game.do("key Escape sleep 0.3 key Down Return sleep 0.3")
        # "Keys" lies where "Reset all" will.
        game.do(f"mousemove --window {game.window()} 338 244 sleep 0.2 click 1 sleep 0.6")
        keys = game.screenshot()
        game.do("key Escape sleep 0.6 click --repeat 2 --delay 120 1 sleep 0.6")
        assert np.abs(game.screenshot() - keys).mean() < 1
        game.do("click 1 sleep 0.6")
        assert np.abs(game.screenshot() - keys).mean() > 2
    assert '"g"' in settings.read_text()
