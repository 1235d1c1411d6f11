"""Displays with no screen behind them. Each gives the environment that leads a program to it."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scripts.platform_checks.steps import Environment, logged, require, wait_until

WAYLAND_SCALE = 2
_WAYLAND_POINTS = (500, 320)


class Display(NamedTuple):
    environment: dict[str, str]  # for the game
    x11: dict[str, str]  # for whatever types on it and looks at it
    point_at_game: str = "search --onlyvisible --name ^planetcraft$ mousemove --window %1 100 80"


@contextmanager
def x_display(size: tuple[int, int] = (1000, 640)) -> Iterator[Display]:
    require("Xvfb", "xdotool")
    screen = "{}x{}x24".format(*size)
    # A server resets when its last client leaves, and drops any that is just connecting.
    command = "Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            environment = _without(os.environ, "WAYLAND_DISPLAY") | {
                "DISPLAY": ":" + server.stdout.readline().strip(),
                "XDG_SESSION_TYPE": "x11",
            }
            yield Display(environment, environment)
        finally:
            server.terminate()


@contextmanager
def wayland_display(log: Path) -> Iterator[Display]:
    """Weston, nested in X11, as its headless backend has no keyboard and crashes glfw."""
    require("weston")
    width, height = _WAYLAND_POINTS
    command = (
        *("weston", "--backend=x11-backend.so", "--use-pixman", "--no-config", "--idle-time=0"),
        *("--socket=nested", f"--width={width}", f"--height={height}", f"--scale={WAYLAND_SCALE}"),
    )
    # Not in the checkout, since a socket's path is limited to 108 bytes.
    with tempfile.TemporaryDirectory() as sockets, x_display() as outer:
        environment = outer.x11 | {"XDG_RUNTIME_DIR": sockets}
        with logged(command, log, environment):
            wait_until((Path(sockets) / "nested").exists, "Weston to start")
            # Weston has no window manager to give it the keyboard.
            xdotool(outer, "search --sync --onlyvisible --class weston windowfocus --sync")
            # The session's type is what makes pyGLFW load its Wayland build.
            nested = {"WAYLAND_DISPLAY": "nested", "XDG_SESSION_TYPE": "wayland"}
            # Wherever Weston puts the window, it covers the middle of so small a desktop.
            middle = "mousemove 498 338 sleep 0.2 mousemove 500 340"
            # Weston's pointer follows by relative moves, so a corner brings the two into step.
            xdotool(outer, f"sleep 0.5 mousemove 0 0 sleep 0.2 {middle}")
            yield Display(_without(environment, "DISPLAY") | nested, outer.x11, middle)


def xdotool(display: Display, actions: str) -> None:
    subprocess.run(["xdotool", *actions.split()], env=display.x11, check=True, timeout=60)


def _without(environment: Environment, name: str) -> dict[str, str]:
    return {key: value for key, value in environment.items() if key != name}
