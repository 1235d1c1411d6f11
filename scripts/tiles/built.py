"""The plainest masonry, glass and lights."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, Canvas, Painters, X, Y, courses


def cobblestone(canvas: Canvas, ramp: str = "stone") -> None:
    canvas.pieces(ramp, canvas.cells(11, squash=1.2), (2, 3, 3))


def stone_brick(canvas: Canvas, ramp: str = "stone") -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.5, 0.5), wide=4, tall=2.5))
    along = (X + Y // 8 * 8) % 16
    canvas.paint(ramp, 4, (Y % 8 == 0) | (along == 0))
    canvas.paint(ramp, 1, (Y % 8 == 6) | (along == 14))
    canvas.paint(ramp, 0, (Y % 8 == 7) | (along == 15))


def brick(canvas: Canvas) -> None:
    joints = canvas.pieces("brick", courses(4, 8), (1, 2, 2, 3))
    canvas.paint("mortar", 1 + canvas.blotches((0.5, 0.5), 3, 3), joints)


def sandstone(canvas: Canvas, ramp: str = "sand") -> None:
    strata = np.array([4, 3, 3, 1, 2, 3, 2, 2, 1, 3, 2, 2, 3, 2, 1, 0])
    sag = canvas.blotches((0.5, 0.5), wide=5, tall=6) * ((Y > 3) & (Y < 13))
    canvas.paint(ramp, strata[Y + sag])


def sandstone_top(canvas: Canvas, ramp: str = "sand") -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.3, 0.7), wide=6, tall=6))
    canvas.paint(ramp, np.where(X + Y < 15, 4, 1), RIM == 0)


def glass(canvas: Canvas) -> None:
    canvas.paint("ice", 3, alpha=26)
    canvas.paint("ice", np.where(X + Y < 15, 4, 2), RIM == 0, alpha=235)
    canvas.stamp("ice", 2, 2, ["...4", "..4.", ".4..", "4..4", "..4."], alpha=150)
    canvas.stamp("ice", 12, 12, [".4", "4."], alpha=150)


def lamp(canvas: Canvas) -> None:
    canvas.paint("glow", (5.6 - np.hypot(X - 7.5, Y - 7.5) / 1.9).astype(int))
    canvas.paint("glow", 0, np.abs(X - 7.5) + np.abs(Y - 7.5) == 8)
    canvas.paint("bark", np.where(X + Y < 15, 3, 1), RIM == 0)


def torch(canvas: Canvas) -> None:
    canvas.stamp("oak", 7, 9, ["10", "31", "21", "31", "21", "21", "10"])
    canvas.stamp("fire", 7, 6, ["44", "43", "21"])


def torch_top(canvas: Canvas) -> None:
    canvas.stamp("glow", 7, 7, ["43", "34"])


def mossy_cobblestone(canvas: Canvas) -> None:
    cobblestone(canvas)
    canvas.paint("moor grass", canvas.blotches((0.4, 0.6), 2, 2), canvas.blotches((0.62, 0.38)) > 0)


def shingles(canvas: Canvas, ramp: str) -> None:
    along = (X + Y // 4 * 2) % 4
    canvas.paint(ramp, np.array([1, 2, 3, 3])[Y % 4] + (along == 1) - (along == 3))
    canvas.paint(ramp, 0, (Y % 4 == 3) & (along == 3))


def pavement(canvas: Canvas) -> None:
    canvas.pieces("mortar", Y // 8 * 2 + X // 8, (2, 2, 3), gap=1)


def asphalt(canvas: Canvas) -> None:
    canvas.paint("grey dye", canvas.blotches((0.6, 0.4), wide=4, tall=4))
    canvas.scatter("grey dye", 9, ["4"], ["33"], ["3", "0"])


def unknown(canvas: Canvas) -> None:
    """For a block that a save has and the game lacks."""
    canvas.paint("violet", np.where(RIM == 0, 0, 1 + (X + Y) // 2 % 2))
    mark = [".4444.", "44..44", "....44", "...44.", "..44..", "..44..", "", "..44..", "..44.."]
    canvas.stamp("marble", 5, 3, mark)


TILES: Painters = {
    paint.__name__: paint
    for paint in (
        *(cobblestone, stone_brick, brick, sandstone, sandstone_top),
        *(glass, lamp, torch, torch_top, mossy_cobblestone, pavement, asphalt, unknown),
    )
}
TILES |= {"roof_tile": partial(shingles, ramp="brick"), "slate": partial(shingles, ramp="slate")}
