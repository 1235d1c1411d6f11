"""Bark, rings, planks, doors and leaves."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, SIZE, Canvas, Painters, X, Y, rectangle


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


def stripped(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.45, 0.55), wide=1.2, tall=9))
    canvas.scatter(ramp, 4, ["1"] * 5, ["4"] * 4)


def board(canvas: Canvas, ramp: str) -> None:
    """Plain enough to write on."""
    canvas.paint(ramp, 3 - canvas.blotches((0.8, 0.2), wide=9, tall=1))
    canvas.paint(ramp, 1, (X == 0) | (X == 15))


def _boards(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.5, 0.5), wide=1, tall=9))
    canvas.paint(ramp, np.where(X == 0, 3, 1), (X == 0) | (X == 15))


def door(canvas: Canvas, ramp: str, panes: bool) -> None:
    """The lower half, with its hinges on the left. One without `panes` is boarded and strapped."""
    _boards(canvas, ramp)
    if panes:
        for left in (3, 9):
            canvas.bevel(ramp, rectangle(left, 3, 4, 10), light=0, dark=4)
    else:
        canvas.paint(ramp, 0, np.isin(X, (5, 10)))
        canvas.stamp("basalt", 0, 10, ["333333333334", "22222222222"])
    canvas.paint(ramp, 1, Y == 15)
    canvas.stamp("basalt", 0, 11, ["3", "2"])


def door_top(canvas: Canvas, ramp: str, panes: bool) -> None:
    _boards(canvas, ramp)
    canvas.paint(ramp, 4, Y == 0)
    if panes:
        _window(canvas, ramp, 3)
    else:
        canvas.paint(ramp, 0, np.isin(X, (5, 10)))
        canvas.stamp("basalt", 0, 4, ["333333333334", "22222222222"])
    canvas.stamp("basalt", 0, 3, ["3", "2"])
    canvas.stamp("gold" if panes else "iron", 12, 14, ["32", "10"])


def trapdoor(canvas: Canvas, ramp: str, panes: bool) -> None:
    _boards(canvas, ramp)
    if panes:
        _window(canvas, ramp, 3)
    else:
        canvas.paint(ramp, 0, np.isin(X, (5, 10)))
        canvas.paint("basalt", 3 - Y % 2, np.isin(Y, (4, 5, 10, 11)) & (RIM > 0))
    canvas.bevel(ramp, RIM >= 0)


def _window(canvas: Canvas, ramp: str, top: int) -> None:
    canvas.bevel(ramp, rectangle(2, top - 1, 12, 12), light=0, dark=4)
    for across, down in np.ndindex(2, 2):
        canvas.erase(rectangle(3 + 6 * across, top + 6 * down, 4, 4))


def canes(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, np.array([1, 4, 3, 2])[X % 4])
    canvas.paint(ramp, 0, (Y + X // 4 * 5) % 8 == 0)


def bamboo_mosaic(canvas: Canvas) -> None:
    canvas.paint("bamboo", np.array([4, 3, 2, 0])[np.where((X // 8 + Y // 8) % 2, X, Y) % 4])


def flowering_azalea_leaves(canvas: Canvas) -> None:
    leaves(canvas, "birch leaf")
    canvas.scatter("magenta dye", 5, [".4.", "414", ".3."], ["43", "31"])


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
    "dark_oak_": ("dark bark", "dark oak", "leaf"),
    "acacia_": ("ash bark", "acacia", "moor grass"),
    "mangrove_": ("bark", "mangrove", "jungle grass"),
    "pale_oak_": ("ash bark", "pale oak", "sage"),
}
_FUNGI = {"crimson_": ("red nether", "crimson", ""), "warped_": ("obsidian", "warped", "")}
_BOARDED = "pine_", "dark_oak_", "mangrove_", "crimson_", "warped_"
TILES: Painters = {"cactus": cactus, "cactus_top": cactus_top}
TILES |= {it.__name__: it for it in (bamboo_mosaic, flowering_azalea_leaves)}
TILES["azalea_leaves"] = partial(leaves, ramp="birch leaf")
for tree, (outside, inside, foliage) in (_TREES | _FUNGI).items():
    log, stem = "stem" if tree in _FUNGI else "log", tree or "oak_"
    TILES[f"{tree}{log}"] = birch_bark if tree == "birch_" else partial(bark, ramp=outside)
    TILES[f"{tree}{log}_end"] = partial(rings, ramp=inside, skin=outside)
    TILES[f"stripped_{stem}{log}"] = partial(stripped, ramp=inside)
    TILES[f"stripped_{stem}{log}_end"] = partial(rings, ramp=inside, skin=inside)
    TILES |= {f"{tree}leaves": partial(leaves, ramp=foliage)} if foliage else {}
for tree, (_, inside, _) in (_TREES | _FUNGI | {"bamboo_": ("", "bamboo", "")}).items():
    TILES[f"{tree}planks"] = partial(planks, ramp=inside)
    TILES[f"{tree or 'oak_'}board"] = partial(board, ramp=inside)
    for paint in (door, door_top, trapdoor):
        TILES[f"{tree or 'oak_'}{paint.__name__}"] = partial(
            paint, ramp=inside, panes=tree not in _BOARDED
        )
TILES["bamboo_block"] = partial(canes, ramp="birch leaf")
TILES["stripped_bamboo_block"] = partial(canes, ramp="bamboo")
