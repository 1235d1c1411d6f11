"""Bark, rings, planks and leaves."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, SIZE, Canvas, X, Y


def bark(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.55, 0.45), wide=1.5, tall=7))
    for x in range(0, SIZE, 4):
        y = int(canvas.random.integers(SIZE))
        canvas.stamp(ramp, x, y, ["14"] + ["04"] * 2 + ["03"] * 3 + [".1"] + [".03"] * 4 + [".1"])


def rings(canvas: Canvas, ramp: str, skin: str) -> None:
    radius = (np.abs(X - 7.5) ** 3.5 + np.abs(Y - 7.5) ** 3.5) ** (1 / 3.5)
    canvas.paint(ramp, np.array([1, 3, 4, 2, 3, 4, 2, 3, 2, 2])[radius.astype(int)])
    canvas.paint(skin, 1 + canvas.blotches((0.5, 0.5), wide=2, tall=2), RIM == 0)


def planks(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.5, 0.5), wide=9, tall=1))
    for board, joint in enumerate((11, 3, 14, 7)):
        canvas.stamp(ramp, joint + 4, 4 * board + 1 + board % 2, ["1111" if board % 2 else "111"])
        canvas.stamp(ramp, joint, 4 * board, ["0444444", "04", "03"])
    canvas.paint(ramp, 0, Y % 4 == 3)


def leaves(canvas: Canvas, ramp: str) -> None:
    canvas.paint(
        ramp, 1 + canvas.blotches((0.6, 0.4), 2, 2), canvas.blotches((0.36, 0.64), 1.6, 1.6) > 0
    )
    canvas.scatter(ramp, 19, [".43", "332", "21."], ["43.", "332", ".10"], [".4.", "332", ".1."])


def birch_bark(canvas: Canvas) -> None:
    canvas.paint("marble", 2 + canvas.blotches((0.5, 0.5), wide=6, tall=2))
    canvas.scatter("basalt", 7, ["2112"], ["311", ".23"], ["43"])


def cactus(canvas: Canvas) -> None:
    canvas.paint("leaf", np.array([1, 3, 4, 3])[X % 4])
    canvas.paint("sand", 4, (X % 4 == 2) & ((Y + X // 4 * 2) % 4 == 0))


def cactus_top(canvas: Canvas) -> None:
    canvas.paint("leaf", np.array([1, 3, 4, 3])[RIM % 4])
    canvas.stamp("blossom", 6, 6, [".22.", "2442", "2442", ".22."])


# For each tree: the ramps of its bark, its wood and its leaves.
_TREES = {
    "": ("bark", "oak", "leaf"),
    "birch_": ("marble", "birch", "birch leaf"),
    "pine_": ("pine", "pine", "pine leaf"),
    "cherry_": ("cherry bark", "cherry", "blossom"),
    "jungle_": ("dirt", "teak", "jungle leaf"),
}
TILES: dict[str, Callable[[Canvas], None]] = {"cactus": cactus, "cactus_top": cactus_top}
for tree, (outside, inside, foliage) in _TREES.items():
    TILES[f"{tree}log"] = birch_bark if tree == "birch_" else partial(bark, ramp=outside)
    TILES[f"{tree}log_end"] = partial(rings, ramp=inside, skin=outside)
    TILES[f"{tree}planks"] = partial(planks, ramp=inside)
    TILES[f"{tree}leaves"] = partial(leaves, ramp=foliage)
