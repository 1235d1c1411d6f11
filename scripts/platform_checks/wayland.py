"""Wayland, on a dense display."""

import sys
from pathlib import Path

from scripts.platform_checks.displays import WAYLAND_SCALE, wayland_display
from scripts.platform_checks.playthrough import play_through
from scripts.platform_checks.steps import require
from scripts.platform_checks.suite import PYTEST, run_pytest


def run_tests(folder: Path) -> str:
    require("weston", "Xvfb", "xdotool")
    return run_pytest([*PYTEST, "tests/test_wayland.py"], folder)


def play(folder: Path) -> str:
    with wayland_display(folder / "weston.log") as display:
        game = [sys.executable, "-m", "planetcraft"]
        return play_through(game, display, folder, "low", WAYLAND_SCALE)
