"""The skins of animals. A tile covers one side of one box, whatever the box's shape."""

import numpy as np

from scripts.tiles.canvas import Canvas, X, Y


def fleece(canvas: Canvas) -> None:
    canvas.paint("marble", 3 + canvas.blotches((0.55, 0.45), wide=4, tall=4))
    canvas.scatter("marble", 9, ["44.", "..2", ".22"], ["2..", "22."])


def sheep_cheek(canvas: Canvas) -> None:
    canvas.paint("grey dye", 1 + canvas.blotches((0.5, 0.5), wide=8, tall=8))


def sheep_face(canvas: Canvas) -> None:
    sheep_cheek(canvas)
    eyes = (Y >= 6) & (Y < 9) & (np.abs(X - 7.5) > 3)
    canvas.paint("snow", 4, eyes)
    canvas.paint("basalt", 0, eyes & (np.abs(X - 7.5) < 6))
    canvas.stamp("blossom", 6, 11, ["2222", ".11.", ".00."])


def sheep_leg(canvas: Canvas) -> None:
    sheep_cheek(canvas)
    canvas.paint("basalt", 1, Y > 12)


def feathers(canvas: Canvas) -> None:
    canvas.paint("snow", 4 - ((Y + np.abs(X % 8 - 3.5).astype(int)) % 5 == 0) * 3)


def chicken_cheek(canvas: Canvas) -> None:
    canvas.paint("snow", 4)
    canvas.paint("basalt", 0, (Y >= 4) & (Y < 7) & (np.abs(X - 7.5) < 2.5))


def beak(canvas: Canvas) -> None:
    canvas.paint("gold", 2 - (Y > 8))


def comb(canvas: Canvas) -> None:
    canvas.paint("scarlet", 3 - Y // 6)


TILES = {
    paint.__name__: paint
    for paint in (fleece, sheep_cheek, sheep_face, sheep_leg, feathers, chicken_cheek, beak, comb)
}
