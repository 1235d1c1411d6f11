"""The real game in a real window, on a display of its own, driven by xdotool."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

SCREEN = (800, 450)
PATIENCE = 120


def cache_in(folder):
    """The environment that moves the user's cache folder, on any system."""
    return dict.fromkeys(("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))


@contextmanager
def started(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def display():
    if sys.platform != "linux":
        pytest.skip("it drives the window through Xvfb and xdotool, which is X11")
    screen = "{}x{}x24".format(*SCREEN)
    # A server resets when its last client leaves, and drops any that is just connecting.
    options = "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"
    with started("Xvfb", *options) as server:
        number = server.stdout.readline().strip()
        # In a Wayland session the game would open on the real desktop instead.
        yield os.environ | {"DISPLAY": f":{number}", "XDG_SESSION_TYPE": "x11"}


@contextmanager
def playing(*flags):
    command = (
        sys.executable,
        "-m",
        "planetcraft",
        "--window",
        "480x270",
        "--view-distance",
        "32",
        *flags,
    )
    with display() as environment, started(*command, env=environment) as process:
        os.set_blocking(process.stdout.fileno(), False)
        yield Game(process, environment)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


class Game:
    def __init__(self, process, environment):
        self.process, self.environment = process, environment

    def do(self, actions):
        return subprocess.check_output(
            ["xdotool", *actions.split()], env=self.environment, text=True
        )

    def type(self, text):
        subprocess.run(["xdotool", "type", "--", text], env=self.environment, check=True)

    def command(self, line):
        self.do("key slash sleep 0.3")
        self.type(line)
        self.do("key Return sleep 0.3")

    def window(self):
        return self.do("search --name ^planetcraft$").strip()

    def press_f2(self):
        """Return what the game says. F2 does nothing while it loads, so it may take many tries."""
        self.process.stdout.readlines()
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            self.do("key F2")
            for _ in range(40):
                time.sleep(0.05)
                if lines := self.process.stdout.readlines():
                    return lines[-1].strip()
        raise AssertionError("the game has ended, or does not answer")

    def screenshot(self):
        return np.asarray(Image.open(Path(self.press_f2().removeprefix("Saved "))), float)

    def on_screen(self):
        """What the window really shows, which F2 does not read."""
        place = dict(
            line.split("=")
            for line in self.do(f"getwindowgeometry --shell {self.window()}").split()
        )
        x, y, width, height = (int(place[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        box = x, y, x + width, y + height
        return np.asarray(ImageGrab.grab(box, xdisplay=self.environment["DISPLAY"]), float)

    def middle(self):
        """The colour beside the crosshair."""
        picture = self.screenshot()
        y, x = picture.shape[0] // 2, picture.shape[1] // 2
        return picture[y + 8 : y + 16, x + 8 : x + 16].mean(axis=(0, 1))
