"""What grows in caves, and the dust of dead ground."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import SIZE, Canvas, Painters, X, Y


def spikes(canvas: Canvas, ramp: str, hang: bool = False, blunt: int = 3) -> None:
    """Three, each lit on its left. They widen by a pixel in every `blunt` from the tip."""
    rise = Y if hang else SIZE - 1 - Y
    for x, tall, lean in ((4, 9, -0.3), (12, 11, 0.2), (8, 16, 0.0)):
        aside = X - x - np.round(lean * rise * (blunt < 3))
        within = (rise < tall) & (np.abs(aside) <= np.minimum((tall - 1 - rise) // blunt, 2))
        shade = np.where(aside < 0, 3, np.where(aside > 0, 1, 2)) + (rise > tall - 5)
        canvas.paint(ramp, shade.astype(int), within)


def cave_vine(canvas: Canvas, berries: bool = False) -> None:
    end = 12 if berries else SIZE
    canvas.paint("leaf", 1, np.equal(X, 7 + Y // 4 % 2) & np.less(Y, end))
    for y in range(0, end - 2, 4):
        canvas.stamp("jungle leaf", 4 + y % 8, y + 1, [".33.", "2342", ".21."])
    for x, y in ((4, 6), (9, 9), (6, 12)) if berries else ():
        canvas.stamp("glow", x, y, [".2.", "241", ".1."])


def moss(canvas: Canvas) -> None:
    """Cushions, each lit on top."""
    canvas.paint("moss", 1 + canvas.blotches((0.2, 0.55, 0.25), wide=5, tall=4))
    canvas.scatter("moss", 6, [".43.", "3332", ".11."], ["43", "21"], ["4"])


def glowing_mushroom(canvas: Canvas) -> None:
    for x, tall, cap in ((4, 4, [".343.", "22322"]), (10, 7, ["..343..", ".34332.", "2232221"])):
        canvas.paint("clay", 3, np.equal(X, x) & np.greater_equal(Y, SIZE - tall))
        canvas.stamp("gem", x - len(cap[0]) // 2, SIZE - tall - len(cap), cap)


def glowing_mushroom_block(canvas: Canvas) -> None:
    canvas.paint("gem", canvas.blotches((0.3, 0.7)))
    canvas.scatter("gem", 5, [".33.", "3443", ".32."], ["33", "32"])


def crystal_block(canvas: Canvas) -> None:
    canvas.pieces("violet", canvas.cells(6, squash=0.5), (2, 3, 3), gap=1)


def dust(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.55, 0.45), wide=6, tall=4))
    canvas.scatter(ramp, 6, [".11", "1.4", ".4."], ["4", "1"], ["44.", ".11"])


def anorthosite(canvas: Canvas) -> None:
    canvas.paint("moon rock", 1 + canvas.blotches((0.25, 0.5, 0.25), wide=5, tall=3))
    canvas.scatter("moon rock", 6, ["44.", ".33"], ["0", "1"], ["001"])


def moonstone_ore(canvas: Canvas) -> None:
    anorthosite(canvas)
    canvas.scatter("moonstone", 5, [".4.", "342", ".1."], ["43", "20"], ["4.", "31", ".0"])


def moonstone(canvas: Canvas) -> None:
    canvas.pieces("moonstone", canvas.cells(5), (2, 3, 3), gap=1)


TILES: Painters = {
    "crystal": partial(spikes, ramp="violet", blunt=2),
    "core_crystal": partial(spikes, ramp="gem", blunt=2),
    "stalagmite": partial(spikes, ramp="mud", blunt=4),
    "stalactite": partial(spikes, ramp="mud", hang=True, blunt=4),
    "moss": moss,
    "cave_vine": cave_vine,
    "glow_berries": partial(cave_vine, berries=True),
    "glowing_mushroom": glowing_mushroom,
    "glowing_mushroom_block": glowing_mushroom_block,
    "crystal_block": crystal_block,
    "red_sand": partial(dust, ramp="red sand"),
    "ash": partial(dust, ramp="deepslate"),
    "regolith": partial(dust, ramp="andesite"),
    "bright_regolith": partial(dust, ramp="diorite"),
    "grey_regolith": partial(dust, ramp="crater"),
    "dark_regolith": partial(dust, ramp="mare"),
    "anorthosite": anorthosite,
    "moonstone_ore": moonstone_ore,
    "moonstone": moonstone,
}
