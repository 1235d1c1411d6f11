"""The ways of dressing stone, and which stones are dressed in them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from scripts.tiles import built, ground
from scripts.tiles.canvas import EVERYWHERE, RIM, Canvas, Painters, X, Y, courses, rectangle

Dressing = Callable[[Canvas, str], None]


def smooth(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.45, 0.55), wide=6, tall=4))


def speckled(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 2 + canvas.blotches((0.5, 0.5), wide=3, tall=3))
    canvas.scatter(ramp, 10, ["11", ".1"], ["44", "1."], ["0"], [".4", "11"])


def layered(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, 1 + canvas.blotches((0.25, 0.45, 0.3), wide=7, tall=1.4))
    canvas.scatter(ramp, 5, ["4444", "0000"], ["333.", ".000"])


def polished(canvas: Canvas, ramp: str) -> None:
    smooth(canvas, ramp)
    canvas.bevel(ramp, EVERYWHERE, dark=0)


def cut(canvas: Canvas, ramp: str) -> None:
    smooth(canvas, ramp)
    for top in (0, 8):
        canvas.bevel(ramp, rectangle(0, top, 16, 8))


def squares(canvas: Canvas, ramp: str) -> None:
    smooth(canvas, ramp)
    for left, top in np.ndindex(2, 2):
        canvas.bevel(ramp, rectangle(8 * left, 8 * top, 8, 8))


def small_bricks(canvas: Canvas, ramp: str) -> None:
    canvas.pieces(ramp, courses(4, 8), (1, 2, 2, 3))


def chiseled(canvas: Canvas, ramp: str) -> None:
    polished(canvas, ramp)
    canvas.bevel(ramp, RIM >= 2, light=0, dark=4)
    diamond = np.abs(X - 7.5) + np.abs(Y - 7.5)
    canvas.paint(ramp, np.where(Y < 8, 4, 0), diamond == 4)
    canvas.paint(ramp, 1, diamond == 1)


def fluted(canvas: Canvas, ramp: str) -> None:
    canvas.paint(ramp, np.array([4, 3, 2, 1])[X % 4] - (canvas.blotches((0.85, 0.15), 1, 6) > 0))


def cracked(canvas: Canvas, ramp: str, whole: Dressing = built.stone_brick) -> None:
    whole(canvas, ramp)
    canvas.scatter(ramp, 3, ["0...", ".0..", ".00.", "...0", "..0."], ["..0", "00.", "0..", ".0."])


def mossy_stone_brick(canvas: Canvas) -> None:
    built.stone_brick(canvas)
    canvas.paint("moor grass", canvas.blotches((0.4, 0.6), 2, 2), canvas.blotches((0.68, 0.32)) > 0)


def gilded_blackstone(canvas: Canvas) -> None:
    speckled(canvas, "blackstone")
    canvas.scatter("gold", 6, ["32.", ".21"], ["3", "1"], [".3", "21"])


def calcite(canvas: Canvas) -> None:
    canvas.paint("marble", 2 + canvas.blotches((0.25, 0.6, 0.15), wide=4, tall=3))


def magma_block(canvas: Canvas) -> None:
    canvas.paint("fire", 1 + X % 2, canvas.pieces("red nether", canvas.cells(8), (1, 2, 2)))


def dirt_path(canvas: Canvas) -> None:
    smooth(canvas, "oak")
    canvas.scatter("mud", 12, ["43", "11"], ["2"], ["22"])


def farmland(canvas: Canvas) -> None:
    canvas.paint("dirt", np.array([0, 2, 3, 1])[X % 4] - canvas.blotches((0.7, 0.3), 2, 3))


_STONES: dict[Dressing, dict[str, str]] = {
    ground.stone: {
        "andesite": "andesite",
        "tuff": "tuff",
        "netherrack": "mangrove",
        "soul_soil": "bark",
    },
    speckled: {
        **{
            "diorite": "diorite",
            "blackstone": "blackstone",
            "end_stone": "end",
        },
        **{"coarse_dirt": "dirt", "packed_mud": "mud", "soul_sand": "bark", "sponge": "bamboo"},
        **{"nether_wart_block": "red nether", "warped_wart_block": "warped"},
    },
    smooth: {
        **{
            "smooth_sandstone": "sand",
            "smooth_red_sandstone": "red sand",
            "smooth_quartz": "marble",
        },
        **{"smooth_basalt": "deepslate", "mud": "basalt", "blue_ice": "ice"},
    },
    layered: {"deepslate": "deepslate", "dripstone_block": "mud", "dried_kelp_block": "pine leaf"},
    polished: {
        f"polished_{it}": it
        for it in ("granite", "diorite", "andesite", "deepslate", "tuff", "blackstone")
    },
    cut: {"cut_sandstone": "sand", "cut_red_sandstone": "red sand"},
    squares: {"dark_prismarine": "dark prismarine", "purpur_block": "purpur"},
    built.cobblestone: {
        "cobbled_deepslate": "deepslate",
        "prismarine": "prismarine",
        "amethyst_block": "violet",
    },
    built.sandstone: {"red_sandstone": "red sand"},
    built.sandstone_top: {"red_sandstone_top": "red sand"},
    built.stone_brick: {
        **{"deepslate_brick": "deepslate", "tuff_brick": "tuff", "quartz_brick": "marble"},
        **{"polished_blackstone_brick": "blackstone", "prismarine_brick": "prismarine"},
        "end_stone_brick": "end",
    },
    small_bricks: {"mud_brick": "mud", "nether_brick": "nether", "red_nether_brick": "red nether"},
    cracked: {
        **{"cracked_stone_brick": "stone", "cracked_deepslate_brick": "deepslate"},
        "cracked_polished_blackstone_brick": "blackstone",
    },
    partial(cracked, whole=small_bricks): {"cracked_nether_brick": "nether"},
    partial(cracked, whole=built.shingles): {"cracked_slate": "slate"},
    chiseled: {
        **{"chiseled_stone_brick": "stone", "chiseled_sandstone": "sand", "chiseled_tuff": "tuff"},
        **{"chiseled_red_sandstone": "red sand", "chiseled_deepslate": "deepslate"},
        **{"chiseled_polished_blackstone": "blackstone", "chiseled_quartz": "marble"},
        **{"chiseled_nether_brick": "nether", "polished_basalt_top": "deepslate"},
        "bone_block_top": "birch",
    },
    fluted: {
        "quartz_pillar": "marble",
        "purpur_pillar": "purpur",
        "polished_basalt": "deepslate",
        "bone_block": "end",
    },
}
TILES: Painters = {
    paint.__name__: paint
    for paint in (mossy_stone_brick, gilded_blackstone, calcite, magma_block, dirt_path, farmland)
}
for dressing, stones in _STONES.items():
    TILES |= {name: partial(dressing, ramp=ramp) for name, ramp in stones.items()}  # type: ignore[call-arg]
