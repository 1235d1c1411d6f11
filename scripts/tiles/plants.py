"""Grass, flowers and water plants, drawn on clear sheets."""

from collections.abc import Callable, Sequence
from functools import partial

from scripts.tiles.canvas import SIZE, Canvas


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


TILES: dict[str, Callable[[Canvas], None]] = {
    "tall_grass": partial(tuft, ramp="grass", tallest=12),
    "sea_grass": partial(tuft, ramp="jungle grass", tallest=15),
    "poppy": partial(flower, ramp="scarlet", head=[".343.", "32223", ".121."], heart="obsidian"),
    "dandelion": partial(flower, ramp="gold", head=["343", "333", ".2."], heart=None),
    "cornflower": partial(flower, ramp="cobalt", head=["3.4.3", ".323.", "2.1.2"], heart="violet"),
    "daisy": partial(
        flower, ramp="snow", head=["..4..", ".444.", "44.33", ".332.", "..2.."], heart="gold"
    ),
} | {paint.__name__: paint for paint in (fern, heather, dead_bush, kelp, sea_fan)}
