"""The rocket and what comes out of it, what players wear, and the cracks that they make."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, SIZE, Canvas, Painters, X, Y, rectangle


def clear(canvas: Canvas) -> None:
    """For the sides of a box that are not to show."""


def plate(canvas: Canvas, ramp: str, shade: int = 3) -> None:
    canvas.paint(ramp, shade - (Y == SIZE - 1) - (X == 0))


def rocket_hull(canvas: Canvas) -> None:
    canvas.paint("marble", 4 - (X == 0) - 2 * (Y == SIZE - 1))
    canvas.paint("marble", 1, np.isin(Y, (1, 13)) & np.isin(X, (3, 4, 11, 12)))


def rocket_porthole(canvas: Canvas) -> None:
    apart = np.hypot(X - 7.5, Y - 7.5)
    canvas.paint("gold", 3 - (X + Y > 15), apart < 8)
    canvas.paint("cobalt", 3 - (X + Y) // 11 + 2 * np.isin(X + Y, (10, 11)), apart < 5.7)


def smoke(canvas: Canvas) -> None:
    canvas.paint("marble", 3 + canvas.blotches((0.4, 0.6), wide=9, tall=9))


def exhaust(canvas: Canvas) -> None:
    canvas.paint("fire", 5 - Y // 3)
    canvas.paint("glow", 4 - Y // 2, Y < 4)


def cracks(canvas: Canvas) -> None:
    """They spread from the middle. The more opaque a texel is, the earlier it breaks."""
    born = np.full(X.shape, np.inf)
    for branch in range(9):
        first = 0 if branch < 5 else 3
        angle = 1.257 * branch + 0.6 * (branch > 4) + canvas.random.uniform(-0.2, 0.2)
        x, y = 7.5 + first * np.cos(angle), 7.5 + first * np.sin(angle)
        for step in range(first, 11):
            if 0 <= round(x) < SIZE and 0 <= round(y) < SIZE:
                at = round(y), round(x)
                born[at] = min(born[at], 0.01 + step / 14 + 0.03 * branch)
            way = angle + canvas.random.uniform(-0.8, 0.8)
            x, y = x + np.cos(way), y + np.sin(way)
    for ramp, times in (("snow", np.roll(born, 1, 0)), ("basalt", born)):
        for time in np.unique(times[times < 1]):
            canvas.paint(ramp, 0, times == time, int(255 * (1 - time)))


def armour(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + (X - Y > 2) * (X - Y < 7))
    canvas.bevel(ramp, RIM >= 0, 4, 0)
    canvas.paint(ramp, 0, np.isin(X, (2, 13)) & np.isin(Y, (2, 13)))


def quilted(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, np.array([3, 2, 2, 1])[Y % 4])


def visor(canvas: Canvas) -> None:
    plate(canvas, "marble", 4)
    canvas.paint("gold", 2, rectangle(1, 4, 14, 10))
    canvas.erase(rectangle(3, 5, 10, 8) | rectangle(2, 6, 12, 6))


def leather(canvas: Canvas) -> None:
    canvas.paint("teak", 1 + (RIM > 1) - (Y == 7))


TILES: Painters = {
    **{it.__name__: it for it in (clear, rocket_hull, rocket_porthole, smoke, exhaust, cracks)},
    **{it.__name__: it for it in (visor, leather)},
    "rocket_red": partial(plate, ramp="scarlet", shade=2),
    "rocket_steel": partial(plate, ramp="slate"),
    "armour_iron": partial(armour, ramp="iron"),
    "armour_diamond": partial(armour, ramp="gem"),
    "coat": partial(quilted, ramp="scarlet"),
    "heat_foil": partial(quilted, ramp="copper"),
}
