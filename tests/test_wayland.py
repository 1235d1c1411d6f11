"""The window under Weston, where a minimised one hears nothing more from the compositor."""

import shutil
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from desktop import PATIENCE, started, wait_until
from scenes import REGISTRY

from planetcraft.game.constants import LOCAL_PLAYER
from planetcraft.storage import world_list
from planetcraft.storage.saves import Save
from scripts.platform_checks.displays import wayland_display, xdotool

pytestmark = pytest.mark.skipif(not shutil.which("weston"), reason="Weston is not installed")

_WINDOW = """
import subprocess, sys, time, glfw
from planetcraft.desktop.window import Window

def frames_in_a_second():
    frames, end = 0, time.monotonic() + 1
    while time.monotonic() < end:
        window.poll()
        if screen := window.screen():
            screen.clear(frames % 2, 0, 0)
            window.show_frame()
            frames += 1
        else:
            window.wait_a_moment()
    return frames

window = Window((64, 64), fullscreen=False)
assert glfw.get_platform() == glfw.PLATFORM_WAYLAND
window.set_vsync(sys.argv[1] == "True")
frames_in_a_second()
print(frames_in_a_second(), flush=True)
glfw.iconify_window(window._handle)
frames_in_a_second()
print(frames_in_a_second(), flush=True)
input()
frames_in_a_second()
print(frames_in_a_second(), flush=True)
window.close()
"""

# Weston has no key that minimises, so a signal asks for it as the title bar's button would.
_GAME = """
import glfw, signal, sys
from planetcraft.cli.main import main
signal.signal(signal.SIGUSR1, lambda *_: glfw.iconify_window(glfw.get_current_context()))
sys.exit(main("--terrain level --flat --window 160x90 --view-distance 32".split()))
"""


@pytest.fixture
def weston(tmp_path):
    with wayland_display(tmp_path / "weston.log") as display:
        yield display


@pytest.mark.parametrize("vsync", [True, False])
def test_a_minimised_window_draws_next_to_nothing_and_comes_back(weston, vsync):
    command = "timeout", "-s", "KILL", "30", sys.executable, "-c", _WINDOW, str(vsync)
    with started(*command, env=weston.environment, stdin=subprocess.PIPE) as window:
        shown, hidden = window.stdout.readline(), window.stdout.readline()
        assert hidden, "it blocked"
        xdotool(weston, "key super+Tab")
        back, _ = window.communicate("\n")
    assert window.returncode == 0
    assert int(hidden) <= 2
    # Weston's output refreshes 60 times a second at most.
    assert min(int(shown), int(back)) > (5 if vsync else 62)
    assert not vsync or max(int(shown), int(back)) <= 62


def test_a_minimised_game_saves_and_obeys_a_signal(weston, home):
    def saved_slot():
        with closing(Save.open(world_list.list_worlds()[0].path, REGISTRY, read_only=True)) as save:
            return save.game.absent[LOCAL_PLAYER].slot

    def has_taken_a_screenshot():
        assert game.poll() is None
        xdotool(weston, "key F2 sleep 0.5")
        return any(home.glob("screenshots/*.png"))

    environment = weston.environment | {"PLANETCRAFT_HOME": str(home)}
    with started(sys.executable, "-c", _GAME, env=environment) as game:
        wait_until(has_taken_a_screenshot)
        xdotool(weston, "key 4 sleep 0.2")
        game.send_signal(signal.SIGUSR1)
        wait_until(lambda: world_list.list_worlds() and saved_slot() == 3)
        xdotool(weston, "sleep 1")
        game.terminate()
        assert game.wait(PATIENCE) == 143
