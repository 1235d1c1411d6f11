"""Grass, flowers and water plants, drawn on clear sheets."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from scripts.tiles.canvas import SIZE, Canvas, Painters, X, Y


def blade(canvas: Canvas, ramp: str, x: int, tall: int, lean: float) -> tuple[int, int]:
    """Draw a stalk that bends as it rises and pales towards its tip. Return the tip."""
    for rise in range(tall):
        across, share = x + round(lean * (rise / tall) ** 2), rise / tall
        canvas.stamp(ramp, across, SIZE - 1 - rise, [str(1 + int(3.6 * share))])
    return across, SIZE - tall


def tuft(canvas: Canvas, ramp: str, tallest: int) -> None:
    for x in (2, 4, 5, 7, 8, 10, 11, 13):
        tall = int(tallest - abs(x - 7.5) * 0.6 - canvas.random.integers(4))
        blade(canvas, ramp, x, tall, (x - 7.5) * 0.35 + canvas.random.uniform(-1, 1))


def fern(canvas: Canvas) -> None:
    for x, tall, lean in ((6, 9, -5), (9, 10, 5), (8, 14, -1)):
        for rise in range(3, tall - 1, 2):
            across = x + round(lean * (rise / tall) ** 2)
            wide = "32123" if rise < tall - 4 and abs(lean) < 3 else "313"
            canvas.stamp("jungle grass", across - len(wide) // 2, SIZE - 1 - rise, [wide])
        blade(canvas, "jungle grass", x, tall, lean)


def heather(canvas: Canvas) -> None:
    for x, tall in ((3, 6), (6, 9), (9, 10), (12, 7)):
        across, top = blade(canvas, "moor grass", x, tall, (x - 7.5) * 0.3)
        canvas.stamp("violet", across - 1, top - 1, [".4.", "33.", ".32", "21.", ".1."])


def flower(canvas: Canvas, ramp: str, head: Sequence[str], heart: str | None) -> None:
    for x, tall, lean in ((4, 6, -1), (10, 9, 1)):
        across, top = blade(canvas, "grass", x, tall, lean)
        canvas.stamp("grass", x - 2, SIZE - 4, ["3...3", ".2.2."])
        canvas.stamp(ramp, across - len(head[0]) // 2, top - len(head) // 2, head)
        if heart:
            canvas.stamp(heart, across, top, ["2"])


def dead_bush(canvas: Canvas) -> None:
    for x, tall, lean in ((7, 8, -5), (8, 11, -2), (8, 10, 3), (9, 6, 5)):
        across, top = blade(canvas, "oak", x, tall, lean)
        canvas.stamp("oak", across - 1, top - 1, ["3.3"])


def kelp(canvas: Canvas) -> None:
    """Its stem leaves the top where it enters the bottom, so that tiles stack."""
    for y in range(SIZE):
        canvas.stamp("moor grass", 7 + (0, 1, 1, 0)[y // 2 % 4], y, ["10"])
    for y in (0, 8):
        canvas.stamp("birch leaf", 2, y, ["22...", "1221.", ".1121", "...10"])
        canvas.stamp("birch leaf", 9, y + 4, ["...22", ".1221", "1211.", "01..."])


def sea_fan(canvas: Canvas) -> None:
    for lean in (-6, -3, 0, 3, 6):
        across, top = blade(canvas, "scarlet", 8, 12 - abs(lean) // 2, lean)
        canvas.stamp("fire", across - 1, top, ["3.3", ".2."])


def stems(canvas: Canvas, ramp: str, leafy: bool = True) -> None:
    """The lower half of a tall plant. They reach the top, where the upper half goes on."""
    for x in (4, 7, 10) if leafy else (2, 4, 5, 7, 8, 10, 11, 13):
        canvas.paint(ramp, 1 + (Y + x) // 5 % 2, np.equal(X, x))
        for y in range(x % 3 + 1, 14, 5) if leafy else ():
            canvas.stamp(ramp, x - 3, y, ["33...43", ".22.32."])


def blooms(canvas: Canvas, ramp: str, head: Sequence[str]) -> None:
    for x, tall in ((4, 7), (10, 8), (7, 12)):
        across, top = blade(canvas, "leaf", x, tall, 0)
        canvas.stamp("leaf", x - 2, 13, ["3...4", ".2.3."])
        canvas.stamp(ramp, across - len(head[0]) // 2, top - len(head) // 2, head)


def sunflower(canvas: Canvas) -> None:
    blade(canvas, "leaf", 7, 8, 0)
    canvas.stamp("leaf", 4, 13, ["33...43", ".22.32."])
    apart = np.hypot(X - 7, Y - 6)
    canvas.paint("gold", 2 + (X + Y) % 2, apart < 5.2)
    canvas.paint("bark", 1 + (X + Y) % 2, apart < 2.5)


def sapling(canvas: Canvas, ramp: str, crown: Sequence[str], bark: str = "bark") -> None:
    blade(canvas, bark, 7, 7, 0)
    canvas.stamp(ramp, 7 - len(crown[-2]) // 2, 13 - len(crown), crown)


def mushroom(canvas: Canvas, ramp: str) -> None:
    canvas.stamp("mortar", 7, 12, ["32", "43", "43", "32"])
    canvas.stamp(ramp, 5, 9, [".3432.", "342321", "111111"])


def crop(canvas: Canvas, ramp: str, tall: int, fruit: str, at: int) -> None:
    for x in (2, 5, 8, 11, 14):
        across, top = blade(canvas, ramp, x, tall - x % 3, canvas.random.uniform(-1, 1))
        canvas.stamp(ramp, across - 1, top + 1, ["3.4", "", "2.3"])
        canvas.stamp(fruit, (x if at > 12 else across) - 1, at + x % 3 * (at < 13), ["43", "21"])


def shoots(canvas: Canvas, ramp: str, tall: int, leaves: Sequence[str]) -> None:
    """A crop that is still growing, in the rows of the ripe one."""
    for x in (2, 5, 8, 11, 14) if tall > 4 else (3, 8, 12):
        across, top = blade(canvas, ramp, x, tall - x % 2, canvas.random.uniform(-1, 1))
        canvas.stamp(ramp, across - 1, top - 1, leaves)


def sugar_cane(canvas: Canvas) -> None:
    for x in (3, 7, 12):
        canvas.paint("birch leaf", 4 - (x < X) - 3 * ((Y + x) % 8 == 0), (x <= X) & (x + 2 > X))
        canvas.stamp("grass", x + 2, (6 - x) % 8, [".3", "2."])


def vine(canvas: Canvas) -> None:
    for x in (2, 7, 12):
        canvas.paint("leaf", 1, np.equal(X, x + (Y + x) // 4 % 2))
    canvas.scatter("leaf", 14, ["43", "32"], [".4", "32"], ["343", ".2."])


def glow_lichen(canvas: Canvas) -> None:
    canvas.scatter("prismarine", 10, [".21", "142", "11."], ["21", "10"])


def lily_pad(canvas: Canvas) -> None:
    apart = np.hypot(X - 7.5, Y - 7.5)
    canvas.paint("leaf", 3 - (apart > 6) + (abs(X - 7.5) == abs(Y - 7.5)), apart < 7.2)
    canvas.erase(abs(Y - 7.5) * 3 < X - 7)


def cobweb(canvas: Canvas) -> None:
    across, down = abs(X - 8), abs(Y - 8)
    threads = (across == down) | (across * down == 0)
    canvas.paint(
        "snow", 1 + threads, threads | ((across + down + abs(across - down) // 2) % 5 == 0)
    )


_CUP = ["4.3", "332", "321", ".1."]
TILES: Painters = {
    **{
        f"{name}_tulip": partial(flower, ramp=f"{name} dye", head=_CUP, heart=None)
        for name in ("red", "orange", "white", "pink")
    },
    "blue_orchid": partial(flower, ramp="sky dye", head=["4.4", ".1.", "3.3"], heart="snow"),
    "azure_bluet": partial(flower, ramp="snow", head=[".4.", "4.2", ".2."], heart="gold"),
    "lily_of_the_valley": partial(
        flower, ramp="snow", head=["..4..", "4.2..", "2...4", "....2"], heart=None
    ),
    "flower_stems": partial(stems, ramp="leaf"),
    "long_grass": partial(stems, ramp="grass", leafy=False),
    "large_fern": partial(stems, ramp="jungle grass"),
    "lilac": partial(blooms, ramp="violet", head=[".4.", "434", "343", "232", ".2."]),
    "rose_bush": partial(blooms, ramp="scarlet", head=[".33.", "3122", "2211", ".10."]),
    "peony": partial(blooms, ramp="blossom", head=[".443.", "43433", "33232", ".221."]),
    "oak_sapling": partial(
        sapling,
        ramp="leaf",
        crown=["...43..", ".44332.", "4332321", "3.321.1", "432.321", ".1...1."],
    ),
    "pine_sapling": partial(
        sapling,
        ramp="pine leaf",
        crown=["...4", "..432", "...3", ".43321", "..321", "4332211", ".2...1"],
    ),
    "birch_sapling": partial(
        sapling,
        ramp="birch leaf",
        crown=["..4..", ".443.", ".3432", "43.21", ".432.", "43.32", ".2.1.", "3...2"],
        bark="marble",
    ),
    "cherry_sapling": partial(
        sapling,
        ramp="blossom",
        crown=["..43.43..", ".4433432.", "43323.321", ".21.432..", "43..21.32", "2.......1"],
        bark="cherry bark",
    ),
    "jungle_sapling": partial(
        sapling,
        ramp="jungle leaf",
        crown=[
            ".443...433.",
            "43323.43221",
            "3...232...1",
            "..443.332..",
            ".432...221.",
            ".2.......1.",
        ],
        bark="teak",
    ),
    "acacia_sapling": partial(
        sapling,
        ramp="moor grass",
        crown=[
            "...44433...",
            ".443333221.",
            "..11.0.11..",
            ".....0.....",
            "4432.0.....",
            ".110.......",
        ],
        bark="ash bark",
    ),
    "red_mushroom": partial(mushroom, ramp="scarlet"),
    "brown_mushroom": partial(mushroom, ramp="mud"),
    "berry_bush": partial(crop, ramp="pine leaf", tall=12, fruit="scarlet", at=8),
    "wheat": partial(crop, ramp="straw", tall=14, fruit="gold", at=2),
    "carrots": partial(crop, ramp="grass", tall=9, fruit="orange dye", at=14),
    "potatoes": partial(crop, ramp="leaf", tall=8, fruit="oak", at=14),
    "beetroots": partial(crop, ramp="leaf", tall=8, fruit="crimson", at=14),
    "tall_grass": partial(tuft, ramp="grass", tallest=12),
    "sea_grass": partial(tuft, ramp="jungle grass", tallest=15),
    "poppy": partial(flower, ramp="scarlet", head=[".343.", "32223", ".121."], heart="obsidian"),
    "dandelion": partial(flower, ramp="gold", head=["343", "333", ".2."], heart=None),
    "cornflower": partial(flower, ramp="cobalt", head=["3.4.3", ".323.", "2.1.2"], heart="violet"),
    "daisy": partial(
        flower, ramp="snow", head=["..4..", ".444.", "44.33", ".332.", "..2.."], heart="gold"
    ),
} | {paint.__name__: paint for paint in (fern, heather, dead_bush, kelp, sea_fan)}
for _crop, _ramp, _tall, _leaves in (
    ("wheat", "birch leaf", 9, ["..4", "3..", "..3"]),
    ("carrots", "grass", 6, ["4.4", ".3.", "3.2"]),
    ("potatoes", "leaf", 5, ["434", "3.2"]),
    ("beetroots", "pine leaf", 5, [".4.", "443", "3.2"]),
):
    TILES[f"{_crop}_seedling"] = partial(shoots, ramp=_ramp, tall=3, leaves=_leaves[:2])
    TILES[f"young_{_crop}"] = partial(shoots, ramp=_ramp, tall=_tall, leaves=_leaves)
TILES |= {it.__name__: it for it in (sunflower, sugar_cane, vine, glow_lichen, lily_pad, cobweb)}
