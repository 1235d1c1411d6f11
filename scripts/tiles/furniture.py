"""What stands in a house, a workshop or a barn."""

from functools import partial

import numpy as np

from scripts.tiles import built, masonry, wood
from scripts.tiles.canvas import RIM, Canvas, Painters, X, Y, rectangle

_BINDINGS = "red dye", "blue dye", "green dye", "straw", "purple dye", "teak", "cyan dye"


def ladder(canvas: Canvas) -> None:
    """Dark rails and pale rungs, so that it shows against any wood."""
    rungs = (X > 0) & (X < 15)
    canvas.paint("bark", 1 + 2 * (X % 2 == 0), np.isin(X, (2, 3, 12, 13)))
    canvas.paint("birch", 3, rungs & (Y % 4 == 1))
    canvas.paint("bark", 1, rungs & (Y % 4 == 2))


def chest(canvas: Canvas) -> None:
    """Its box is 14 high, and its lid parts at 9."""
    canvas.paint("teak", 2 + canvas.blotches((0.5, 0.5), wide=9, tall=1))
    canvas.paint("teak", 1, Y == 11)
    canvas.paint("dark oak", 2, np.isin(Y, (2, 6, 15)))
    canvas.paint("basalt", 3, np.isin(X, (3, 12)))


def chest_top(canvas: Canvas) -> None:
    wood.planks(canvas, "teak")
    canvas.paint("dark oak", 2, RIM == 1)


def barrel(canvas: Canvas) -> None:
    canvas.paint("pine", np.array([1, 4, 3, 3])[X % 4] - canvas.blotches((0.7, 0.3), 1, 6))
    canvas.paint("basalt", 4 - Y % 2, np.isin(Y, (2, 3, 12, 13)))


def barrel_top(canvas: Canvas) -> None:
    wood.planks(canvas, "pine")
    canvas.paint("pine", np.where(RIM == 0, 4, 0), RIM < 2)
    canvas.stamp("dark oak", 7, 8, ["01", "14"])


def bookshelf(canvas: Canvas) -> None:
    wood.planks(canvas, "oak")
    for top in (1, 9):
        canvas.paint("dark oak", 0, rectangle(1, top, 14, 6))
        left = 1
        while left < 15:
            wide, gap = (
                min(int(canvas.random.integers(1, 3)), 15 - left),
                int(canvas.random.integers(3)),
            )
            binding = str(canvas.random.choice(_BINDINGS))
            canvas.paint(binding, 3 - 3 * (left < X), rectangle(left, top + gap, wide, 6 - gap))
            canvas.paint("gold", 2, rectangle(left, top + 3, wide * (wide > 1), 1))
            left += wide + (canvas.random.random() < 0.15)


def crafting_table(canvas: Canvas) -> None:
    wood.planks(canvas, "oak")
    canvas.paint("pine", 2 + (Y == 0), (Y < 3) | (X < 2) | (X > 13))
    canvas.stamp("pine", 4, 6, [".1"] * 7)
    canvas.stamp("iron", 4, 5, ["321", "100"])
    canvas.stamp("iron", 9, 7, ["321", "321", "32", "31", "3", "2"])
    canvas.stamp("scarlet", 9, 5, ["111", "1.1"])


def crafting_table_top(canvas: Canvas) -> None:
    masonry.polished(canvas, "oak")
    canvas.paint("pine", 2, (RIM >= 3) & ((X % 3 == 0) | (Y % 3 == 0)))


def stove(canvas: Canvas, ramp: str, lit: bool) -> None:
    masonry.polished(canvas, ramp)
    mouth = rectangle(3, 8, 10, 6) | rectangle(5, 7, 6, 1)
    canvas.paint("basalt", 0, mouth | (rectangle(4, 3, 8, 2) & (X % 3 != 0)))
    canvas.paint(ramp, 4, rectangle(2, 14, 12, 1))
    if lit:
        canvas.stamp("fire", 4, 9, ["..1...1.", ".12.1.2.", "1232123.", "23433432", "34444443"])


def fitted(canvas: Canvas, ramp: str, inner: str, picture: list[str]) -> None:
    masonry.polished(canvas, ramp)
    canvas.stamp(inner, 8 - len(picture[0]) // 2, 8 - len(picture) // 2, picture)


def note_block(canvas: Canvas) -> None:
    masonry.polished(canvas, "teak")
    canvas.paint("dark oak", 1, (RIM >= 2) & ((X + Y) % 2 == 0))


def pumpkin(canvas: Canvas, face: str = "") -> None:
    canvas.paint("orange dye", np.array([0, 3, 4, 2])[X % 4] - 2 * (Y % 15 == 0))
    eyes = [".3......3.", "343....343", "", "....33....", ""]
    rows = [*eyes, "3.333333.3", "3444444443", ".33.33.33."]
    if face:
        canvas.stamp(face, 3, 4, rows)


def pumpkin_top(canvas: Canvas) -> None:
    canvas.paint("orange dye", np.where((np.arctan2(Y - 7.5, X - 7.5) * 6 / np.pi) % 1 < 0.3, 0, 3))
    canvas.stamp("moor grass", 6, 6, [".00.", "0320", "0210", ".00."])


def melon(canvas: Canvas) -> None:
    canvas.paint("birch leaf", np.array([0, 1, 3, 2])[(X + Y // 3 % 2) % 4])


def hay_block(canvas: Canvas) -> None:
    canvas.paint("straw", 1 + canvas.blotches((0.2, 0.4, 0.3, 0.1), wide=0.8, tall=5))
    canvas.paint("teak", 2 - Y % 2, np.isin(Y, (3, 4, 11, 12)))


def red_mushroom_block(canvas: Canvas) -> None:
    masonry.smooth(canvas, "red dye")
    canvas.scatter("marble", 5, [".33.", "3443", ".32."], ["43", "32"])


def honeycomb_block(canvas: Canvas) -> None:
    canvas.pieces("gold", np.asarray(Y // 4 * 4 + (X + Y // 4 % 2 * 2) % 16 // 4), (1, 2))


def flame(canvas: Canvas) -> None:
    tips = np.array([16, 14, 10, 7, 9, 5, 2, 0, 3, 6, 4, 7, 10, 9, 13, 16])[X]
    canvas.paint("fire", 2 + (Y - tips - abs(X - 8) // 2) // 4, tips <= Y)


def pot_top(canvas: Canvas) -> None:
    canvas.paint("terracotta", 4)
    canvas.paint("dirt", 0, RIM >= 6)


def grave(canvas: Canvas) -> None:
    """A carved star, over two lines of writing."""
    canvas.paint("andesite", 2 + canvas.blotches((0.6, 0.4)))
    canvas.draw("..43.. ..43.. 444332 333221 ..31.. ..21..", ["gold"], 5, 2)
    canvas.draw("1101.011 ........ .10.101.", ["deepslate"], 4, 9)


def beacon_lens(canvas: Canvas) -> None:
    apart = (np.abs(X - 7.5) + np.abs(Y - 6.5)).astype(int)
    canvas.paint("moonstone", np.maximum(5 - apart // 2, 1 + apart % 2))


def beacon_base(canvas: Canvas) -> None:
    canvas.paint("slate", 2 + (Y == 13) - (Y == 15))
    canvas.paint("moonstone", 3, (Y == 14) & np.isin(X % 4, (1, 2)))


TILES: Painters = {
    paint.__name__: paint
    for paint in (
        *(ladder, chest, chest_top, barrel, barrel_top, bookshelf, crafting_table),
        *(crafting_table_top, note_block, pumpkin, pumpkin_top, melon, hay_block),
        *(red_mushroom_block, honeycomb_block, flame, pot_top),
        *(grave, beacon_lens, beacon_base),
    )
}
TILES |= {
    "carved_pumpkin": partial(pumpkin, face="nether"),
    "jack_o_lantern": partial(pumpkin, face="glow"),
    "hay_block_top": partial(masonry.speckled, ramp="straw"),
    "mushroom_stem": partial(wood.stripped, ramp="mortar"),
    "brown_mushroom_block": partial(masonry.smooth, ramp="mud"),
    "shroomlight": partial(built.cobblestone, ramp="glow"),
    "observer": partial(
        fitted,
        ramp="tuff",
        inner="basalt",
        picture=["0000..0000", "0440..0440", "", "", "0000000000"],
    ),
    "dispenser": partial(
        fitted, ramp="stone", inner="basalt", picture=[".1111.", "100001", "100001", ".3333."]
    ),
    "beehive": partial(fitted, ramp="oak", inner="dark oak", picture=["000000", "011110"]),
    "loom": partial(fitted, ramp="birch", inner="marble", picture=["4040404040"] * 10),
}
for name, shades in {"furnace": "stone", "smoker": "deepslate"}.items():
    TILES[name] = partial(stove, ramp=shades, lit=False)
    TILES[f"{name}_lit"] = partial(stove, ramp=shades, lit=True)
