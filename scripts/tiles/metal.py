"""Blocks of metal and gems, ironwork, and lights in metal frames."""

from functools import partial

import numpy as np

from scripts.tiles import masonry
from scripts.tiles.canvas import RIM, Canvas, Painters, X, Y, rectangle
from scripts.tiles.wood import door, door_top, trapdoor


def plate(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + np.isin(X + Y, (7, 8, 9, 10, 13, 22, 23)))
    canvas.bevel(ramp, RIM >= 0, dark=0)
    for x, y in np.ndindex(2, 2):
        canvas.stamp(ramp, 2 + 10 * x, 2 + 10 * y, ["43", "31"])


def gem(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, np.where(X + Y < 15, 3, 1) + (X > Y))
    canvas.paint(ramp, 2 + np.isin(X + Y, (11, 12, 15)), RIM >= 3)
    canvas.paint(ramp, 0, RIM == 0)


def grate(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + (Y % 4 == 0) - (Y % 4 == 3))
    canvas.erase(np.isin(X % 4, (1, 2)) & np.isin(Y % 4, (1, 2)))


def bulb(canvas: Canvas, ramp: str, lit: bool) -> None:
    masonry.polished(canvas, ramp)
    glow = (5.4 - np.hypot(X - 7.5, Y - 7.5) / 1.5).astype(int)
    canvas.paint("glow" if lit else "bark", glow, RIM >= 3)
    canvas.paint(ramp, 1, (RIM >= 3) & ((X == Y) | (X + Y == 15)) & (RIM < 6))


def sea_lantern(canvas: Canvas) -> None:
    canvas.paint("snow", np.minimum(RIM, 4))
    canvas.paint("prismarine", np.where(RIM == 0, 2, 4), (RIM == 0) | (RIM == 3))


def iron_bars(canvas: Canvas) -> None:
    canvas.paint("stone", 3 - 2 * (X % 5 == 3), np.isin(X % 5, (2, 3)))
    canvas.paint("stone", 1, np.isin(Y, (2, 13)))


def chain(canvas: Canvas, top: int) -> None:
    """Two of these cross, with their links between each other's."""
    for y in (top, top + 8):
        canvas.stamp("slate", 6, y, [".43.", "4..2", "3..1", "3..1", "3..1", ".21."])


def lantern(canvas: Canvas, ramp: str, top: int) -> None:
    """Where the sides of its box lie over the tile."""
    canvas.paint("basalt", 2)
    canvas.stamp(ramp, 6, top + 1, ["1221", "2332", "3443", "3443", "2332"])


def rail(canvas: Canvas) -> None:
    canvas.paint("pine", 3 - 2 * (X % 4 == 2), np.isin(X % 4, (1, 2)) & (Y > 0) & (Y < 15))
    canvas.paint("iron", 2 - 2 * (Y % 2), np.isin(Y, (2, 3, 12, 13)))


def dark_iron(canvas: Canvas) -> None:
    masonry.smooth(canvas, "basalt")
    canvas.paint("basalt", 4, rectangle(0, 0, 16, 1))


TILES: Painters = {it.__name__: it for it in (sea_lantern, iron_bars, rail, dark_iron)}
TILES |= {"chain": partial(chain, top=1), "chain_across": partial(chain, top=5)}
for name, flame in {"lantern": "glow", "soul_lantern": "gem"}.items():
    TILES[name] = partial(lantern, ramp=flame, top=9)
    TILES[f"hanging_{name}"] = partial(lantern, ramp=flame, top=7)
for name, shades in {
    "iron": "iron",
    "gold": "gold",
    "copper": "copper",
    "netherite": "basalt",
}.items():
    TILES[f"{name}_block"] = partial(plate, ramp=shades)
for name, shades in {
    "diamond": "gem",
    "emerald": "emerald",
    "lapis": "cobalt",
    "redstone": "scarlet",
}.items():
    TILES[f"{name}_block"] = partial(gem, ramp=shades)
TILES["coal_block"] = partial(masonry.layered, ramp="black dye")
for suffix, is_lit in {"": False, "_lit": True}.items():
    TILES[f"redstone_lamp{suffix}"] = partial(bulb, ramp="teak", lit=is_lit)
for age in ("", "exposed_", "weathered_", "oxidized_"):
    shades = f"{age}copper".replace("_", " ")
    TILES |= {f"{age}copper": partial(plate, ramp=shades)} if age else {}
    TILES[f"{age}cut_copper"] = partial(masonry.squares, ramp=shades)
    TILES[f"{age}chiseled_copper"] = partial(masonry.chiseled, ramp=shades)
    TILES[f"{age}copper_grate"] = partial(grate, ramp=shades)
    TILES[f"{age}copper_bulb"] = partial(bulb, ramp=shades, lit=False)
    TILES[f"{age}copper_bulb_lit"] = partial(bulb, ramp=shades, lit=True)
for name in ("iron", "copper", "exposed_copper", "weathered_copper", "oxidized_copper"):
    for paint in (door, door_top, trapdoor):
        TILES[f"{name}_{paint.__name__}"] = partial(paint, ramp=name.replace("_", " "), panes=True)
