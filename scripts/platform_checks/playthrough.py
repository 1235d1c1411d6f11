"""Plays the real window as a player would, and then looks in the save."""

import math
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageGrab

from planetcraft import World
from planetcraft.content.builtin import builtin_registry
from planetcraft.game.constants import LOCAL_PLAYER
from planetcraft.planet.lattice import position_from_ground
from planetcraft.storage.saves import Save
from scripts.platform_checks.displays import Display, xdotool
from scripts.platform_checks.steps import Command, expect, logged, tail, wait_until

_WINDOW = (320, 180)
_FLAGS = "--terrain", "level", "--size", "64", "--view-distance", "32"
_FIRST_START = 600  # seconds, which may go to compiling
_QUIT = "key Escape sleep 0.5 key Down Down Down Down Down Return"
_REACH = 8


def play_through(
    game: Command,
    display: Display,
    folder: Path,
    quality: str = "high",
    scale: float = 1,
    quit_by: str = _QUIT,
) -> str:
    """`scale` is the display's, so the picture must have that many pixels to a point."""
    log, home, (width, height) = folder / "game.log", folder / "home", _WINDOW
    command = [*game, *_FLAGS, "--quality", quality, "--window", f"{width}x{height}"]
    environment = display.environment | {"PLANETCRAFT_HOME": str(home)}
    with logged(command, log, environment, folder) as process:
        player = _Player(process, display, home / "screenshots", log)
        first = player.screenshot(_FIRST_START)
        size = first.shape[1], first.shape[0]
        expect(size == (width * scale, height * scale), f"{size} pixels at a scale of {scale}")
        xdotool(display, display.point_at_game)
        xdotool(display, "key F1 keydown w sleep 1 keyup w sleep 0.5")
        xdotool(display, "keydown Down sleep 2 keyup Down keydown Up sleep 0.45 keyup Up")
        red, green, _ = _middle(player.screenshot())
        expect(green > 1.2 * red, "looking down showed no grass")
        xdotool(display, "key 5 sleep 0.2 click 3 sleep 0.5")
        last = player.screenshot()
        red, green, _ = _middle(last)
        expect(red > 1.2 * green, "a right click showed no brick")
        _check_screen(display, last, folder / "screen.png")
        xdotool(display, quit_by)
        wait_until(lambda: process.poll() is not None, "the game to quit", 30)
        expect(process.returncode == 0, f"quitting gave status {process.returncode}:\n{tail(log)}")
    expect("Traceback" not in log.read_text(errors="replace"), f"it complained:\n{tail(log)}")
    walked = _check_save(home)
    return f"{size[0]}x{size[1]} at {quality}: walked {walked:.1f} m, placed a brick, saved, quit"


class _Player:
    def __init__(
        self, process: subprocess.Popen[bytes], display: Display, pictures: Path, log: Path
    ) -> None:
        self._process, self._display, self._pictures, self._log = process, display, pictures, log

    def screenshot(self, seconds: float = 60) -> NDArray[np.float64]:
        before = self._count_saved()

        def is_answered() -> bool:
            """F2 does nothing while the game loads, so it may take many tries."""
            expect(self._process.poll() is None, f"the game ended:\n{tail(self._log)}")
            xdotool(self._display, "key F2 sleep 1")
            return self._count_saved() > before

        wait_until(is_answered, "a screenshot", seconds)
        wait_until(lambda: self._count_saved() == len(self._paths()), "every screenshot")
        return np.asarray(Image.open(max(self._paths(), key=lambda it: it.stat().st_mtime)), float)

    def _paths(self) -> list[Path]:
        return list(self._pictures.glob("*.png"))

    def _count_saved(self) -> int:
        return self._log.read_bytes().count(b"Saved ")


def _middle(picture: NDArray[np.float64]) -> NDArray[np.float64]:
    """The colour round the crosshair."""
    y, x, reach = picture.shape[0] // 2, picture.shape[1] // 2, picture.shape[0] // 10
    return np.median(picture[y - reach : y + reach, x - reach : x + reach], axis=(0, 1))


def _check_screen(display: Display, picture: NDArray[np.float64], path: Path) -> None:
    """F2 draws off screen, so it would not notice a window that shows nothing."""

    def brick_pixels(pixels: NDArray[np.float64]) -> int:
        return int((np.abs(pixels - _middle(picture)).max(axis=2) < 12).sum())

    screen = ImageGrab.grab(xdisplay=display.x11["DISPLAY"])
    screen.save(path)
    shown = brick_pixels(np.asarray(screen, float))
    expect(shown > brick_pixels(picture) / 2, "the window does not show what F2 saved")


def _check_save(home: Path) -> float:
    """Return how far the player has walked."""
    paths = list((home / "worlds").glob("*.planetcraft"))
    expect(len(paths) == 1, f"{len(paths)} worlds were saved")
    with closing(Save.open(paths[0], builtin_registry(), read_only=True)) as save:
        player = save.game.absent[LOCAL_PLAYER]
    expect(player.home, "the save has no starting place")
    assert player.home
    with World.open(paths[0], read_only=True) as world:
        start, end = (
            position_from_ground(world._chunks.lattice, it.ground, it.layer)
            for it in (player.home, player.pose)
        )
        near = {world.cell_at(end)}
        for _ in range(_REACH):
            near |= {neighbor for cell in near for neighbor in world.neighbors(cell)}
        bricks = sum(world.block(cell) == "brick" for cell in near)
    expect(bricks == 1, f"the save has {bricks} bricks near the player")
    expect(math.dist(start, end) > 1, "in the save the player has not moved")
    return math.dist(start, end)
