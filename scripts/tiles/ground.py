"""Rock, soil, ice and liquids."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import Canvas, Painters, X, Y


def stone(canvas: Canvas, ramp: str = "stone") -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.62, 0.38), wide=5, tall=2.4))
    canvas.scatter(ramp, 7, ["1111", ".333"], [".11", "1343"], ["11..", "3111", "..33"], ["11"])


def bedrock(canvas: Canvas) -> None:
    canvas.pieces("basalt", canvas.cells(13, squash=1.6), (1, 2, 3))


def obsidian(canvas: Canvas) -> None:
    canvas.pieces("obsidian", canvas.cells(7), (1, 1, 2))
    canvas.scatter("obsidian", 4, ["..4", ".3.", "3.."], [".4", "3."])


def dirt(canvas: Canvas) -> None:
    canvas.paint("dirt", 1 + canvas.blotches((0.16, 0.6, 0.24), wide=3, tall=2.5))
    canvas.scatter("dirt", 8, ["43", "10"], ["33", "11"], ["4", "1"], [".3", "31"])
    canvas.scatter("stone", 2, ["32"])


def grass(canvas: Canvas, ramp: str = "grass") -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.6, 0.4), wide=3, tall=3))
    canvas.scatter(ramp, 15, ["4.", "31"], ["3.3", "131"], [".3", "11"], ["4", "1"], ["3", "1"])


def grass_side(canvas: Canvas, ramp: str = "grass") -> None:
    dirt(canvas)
    fringe = np.array([6, 5, 6, 8, 7, 5, 5, 6, 9, 7, 5, 6, 5, 7, 8, 6])[X]
    canvas.paint("dirt", 0, fringe == Y)
    shade = 2 + canvas.blotches((0.6, 0.4), wide=1.5, tall=4) - 2 * (fringe - 1 == Y)
    canvas.paint(ramp, shade, fringe > Y)


def sand(canvas: Canvas, ramp: str = "sand") -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.55, 0.45), wide=5, tall=2.5))
    canvas.scatter(ramp, 8, [".44.", "1..1"], ["4", "1"], ["44", ".1"], ["1"])


def gravel(canvas: Canvas) -> None:
    labels = canvas.cells(22)
    joints = canvas.pieces("stone", labels, (1, 2, 3))
    canvas.paint("mortar", labels % 2 + np.roll(joints, 1, 0), (labels % 3 == 0) & ~joints)


def clay(canvas: Canvas) -> None:
    canvas.paint("clay", 1 + canvas.blotches((0.12, 0.58, 0.3), wide=7, tall=3))
    canvas.scatter("clay", 3, ["444", "111"], ["44", "11"])


def snow(canvas: Canvas) -> None:
    canvas.paint("snow", 2 + canvas.blotches((0.4, 0.6), wide=5, tall=3))
    canvas.scatter("snow", 6, [".444", "11.."], ["4"], ["44.", ".11"])


def ice(canvas: Canvas) -> None:
    canvas.paint("ice", 1 + canvas.blotches((0.25, 0.55, 0.2)), alpha=190)
    for length, (x, y) in enumerate(canvas.spots(4), start=2):
        canvas.stamp("ice", x, y, ["." * (length - n) + "4" for n in range(length)], alpha=220)


def water(canvas: Canvas) -> None:
    canvas.paint("water", 1 + canvas.blotches((0.3, 0.45, 0.25), wide=6, tall=2.5), alpha=200)
    for x, y in canvas.spots(4):
        canvas.stamp("water", x, y, [".44.", "3..3"], alpha=200)


def lava(canvas: Canvas) -> None:
    canvas.paint("fire", 1 + canvas.blotches((0.34, 0.5, 0.16), wide=5, tall=5))
    canvas.scatter(
        "fire", 4, [".11.", "1001", "1011", ".1.."], [".3.", "343", ".3."], ["111", "101"]
    )


def petal_grass(canvas: Canvas) -> None:
    grass(canvas)
    canvas.scatter("blossom", 6, ["43", "2."], ["3"], [".3", "32"])


def pack_ice(canvas: Canvas) -> None:
    labels = canvas.cells(3)
    canvas.paint("snow", 1 + canvas.blotches((0.4, 0.6), wide=6, tall=4))
    canvas.paint("ice", 3, labels != np.roll(labels, 1, 0))


def granite(canvas: Canvas) -> None:
    canvas.paint("granite", 1 + canvas.blotches((0.2, 0.5, 0.3), wide=3, tall=3))
    canvas.scatter("granite", 9, ["44", "30"], ["4", "0"], ["00"])


def marble(canvas: Canvas) -> None:
    canvas.paint("marble", 2 + canvas.blotches((0.35, 0.65), wide=7, tall=7))
    canvas.scatter("marble", 3, ["....11", "..10..", ".1....", "1....."], ["1..", ".01", "...1"])


def ore(canvas: Canvas, ramp: str) -> None:
    stone(canvas)
    canvas.scatter(ramp, 5, [".43.", "3221", ".10."], ["43", "21"], ["33.", "121"])


def coral(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 1 + canvas.blotches((0.4, 0.6), wide=3, tall=3))
    canvas.scatter(ramp, 11, [".4.", "303", ".2."], ["43", "32"])


TILES: Painters = {
    paint.__name__: paint
    for paint in (
        *(stone, bedrock, obsidian, dirt, grass, grass_side, sand),
        *(gravel, clay, snow, ice, water, lava),
        *(petal_grass, pack_ice, granite, marble),
    )
}
TILES |= {
    "petal_grass_side": grass_side,
    "dune_sand": partial(sand, ramp="dune"),
    "basalt": partial(stone, ramp="basalt"),
}
for kind in ("jungle", "moor", "dry"):
    TILES[f"{kind}_grass"] = partial(grass, ramp=f"{kind} grass")
    TILES[f"{kind}_grass_side"] = partial(grass_side, ramp=f"{kind} grass")
for kind, shades in {"coal": "obsidian", "iron": "teak", "gold": "gold", "diamond": "gem"}.items():
    TILES[f"{kind}_ore"] = partial(ore, ramp=shades)
for kind, shades in {"": "blossom", "blue_": "cobalt", "yellow_": "gold"}.items():
    TILES[f"{kind}coral"] = partial(coral, ramp=shades)
