"""What comes in sixteen colours."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, Canvas, Painters, X, Y
from scripts.tiles.palette import DYES


def wool(canvas: Canvas, dye: str) -> None:
    """Columns of knitted Vs."""
    stitch = np.array([[4, 2, 2, 3], [3, 4, 3, 1], [3, 2, 2, 3], [1, 3, 3, 1]])
    canvas.paint(f"{dye} dye", stitch[Y % 4, X % 4])


def concrete(canvas: Canvas, dye: str) -> None:
    canvas.paint(f"{dye} dye", 2)
    canvas.scatter(f"{dye} dye", 6, ["333"], ["33", ".3"], ["3"])


def concrete_powder(canvas: Canvas, dye: str) -> None:
    canvas.paint(f"{dye} dye", 3)
    canvas.scatter(f"{dye} dye", 22, ["44", ".1"], ["4", "2"], ["22"])


def fired(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.55, 0.45), wide=6, tall=3))


def terracotta(canvas: Canvas, dye: str) -> None:
    fired(canvas, f"{dye} clay")


def glazed_terracotta(canvas: Canvas, dye: str) -> None:
    """Arcs round one corner, so that four tiles make a rosette."""
    ring = np.hypot(X + 0.5, Y + 0.5).astype(int)
    canvas.paint(f"{dye} dye", np.where(ring % 7 < 3, 4, 1))
    if dye in ("silver", "grey", "black"):
        canvas.paint("stone", 3, np.isin(ring, (3, 10)))
        return
    canvas.paint("sky dye" if dye == "white" else "marble", 3, np.isin(ring, (3, 10)))
    canvas.paint("gold", 2, (ring < 2) | (X + Y > 25) | ((ring == 15) & (abs(X - Y) % 6 < 3)))


def pane(canvas: Canvas, ramp: str, alpha: int = 120) -> None:
    canvas.paint(ramp, 3, alpha=alpha)
    canvas.paint(ramp, np.where(X + Y < 15, 4, 1), RIM == 0, alpha=215)
    canvas.stamp(ramp, 2, 2, ["...4", "..4.", ".4..", "4..4", "..4."], alpha=alpha + 50)


def stained_glass(canvas: Canvas, dye: str) -> None:
    pane(canvas, f"{dye} dye")


TILES: Painters = {
    f"{dye}_{paint.__name__}": partial(paint, dye=dye)
    for paint in (wool, concrete, concrete_powder, terracotta, glazed_terracotta, stained_glass)
    for dye in DYES
}
TILES["terracotta"] = partial(fired, ramp="terracotta")
TILES["tinted_glass"] = partial(pane, ramp="obsidian", alpha=185)
