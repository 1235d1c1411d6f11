"""The skins of animals. A tile covers one side of one box, whatever the box's shape.

Some hold four pictures of 8 x 8, for four varieties or for several small parts.
"""

from collections.abc import Sequence

import numpy as np

from scripts.tiles.canvas import Canvas, X, Y, rectangle

Inks = dict[str, tuple[str, int]]
"""The ramp and shade of each letter in a picture."""

_EYES: Inks = {"w": ("snow", 4), "e": ("basalt", 0)}
_COW: Inks = _EYES | {
    **{"H": ("teak", 1), "h": ("teak", 0), "W": ("marble", 4), "v": ("marble", 3)},
    **{"P": ("cherry", 3), "p": ("cherry", 2), "n": ("cherry", 0), "B": ("birch", 4)},
    "b": ("birch", 2),
}
# Skin, its shadow, lips, hair, and its sheen.
_COMPLEXIONS = [
    _EYES | dict(zip("SsmHh", inks, strict=True))
    for inks in (
        (("cherry", 4), ("cherry", 3), ("cherry", 1), ("bark", 1), ("bark", 2)),
        (("white clay", 4), ("white clay", 2), ("cherry", 1), ("acacia", 1), ("acacia", 2)),
        (("teak", 4), ("teak", 3), ("brick", 2), ("basalt", 1), ("basalt", 2)),
        (("dirt", 2), ("dirt", 1), ("mangrove", 1), ("basalt", 0), ("basalt", 1)),
    )
]
# Cloth, its shadow, trim, and a belt or a hat.
_OUTFITS = [
    dict(zip("Cctb", inks, strict=True))
    for inks in (
        (("cobalt", 2), ("cobalt", 1), ("marble", 4), ("bark", 1)),
        (("red dye", 3), ("red dye", 1), ("marble", 4), ("gold", 2)),
        (("gold", 2), ("gold", 1), ("bark", 2), ("bark", 0)),
        (("warped", 3), ("warped", 2), ("birch", 4), ("straw", 4)),
    )
]


def _draw(canvas: Canvas, quarter: int, inks: Inks, picture: str) -> None:
    """The rows of a picture are parted by spaces."""
    for down, row in enumerate(picture.split()):
        for across, mark in enumerate(row):
            at = rectangle(quarter % 2 * 8 + across, quarter // 2 * 8 + down, 1, 1)
            canvas.paint(*inks[mark], at)


def _varieties(canvas: Canvas, inks: Sequence[Inks], *pictures: str) -> None:
    for quarter, own in enumerate(inks):
        _draw(canvas, quarter, own, pictures[quarter % len(pictures)])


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


def cow_hide(canvas: Canvas) -> None:
    canvas.paint("teak", 1)
    canvas.scatter("terracotta", 10, ["22"], ["2", "2"])
    # The first quarter stays plain, for the head.
    for x, y, wide, tall in ((11.5, 2, 3.6, 7.5), (4, 14, 4.4, 5.4)):
        edge = np.hypot((X - x) / wide, (Y - y) / tall) + 0.14 * np.sin(1.3 * X + 0.9 * Y)
        canvas.paint("marble", 4 - (edge > 0.75), (edge < 1) & ~rectangle(0, 0, 8, 8))


def cow_face(canvas: Canvas) -> None:
    """The face, an ear, the muzzle and a horn."""
    _varieties(
        canvas,
        [_COW] * 4,
        "HHWWWWHH HHHWWHHH weHWWHew eeHWWHee HHWWWWHH HvWWWWvH HvWWWWvH hvvvvvvh",
        "hhhhhhhh hhhhhhhh hhhhhhhh hhHHHHhh hhHHHHhh hhhhhhhh hhhhhhhh hhhhhhhh",
        "PPPPPPPP PPPPPPPP PnnPPnnP PnnPPnnP PPPPPPPP PPPPPPPP pppppppp pppppppp",
        "BBBBBBBB BBBBBBBB BBBBBBBB BBBBBBBB BBBBBBBB bbbbbbbb bbbbbbbb bbbbbbbb",
    )


def cow_leg(canvas: Canvas) -> None:
    canvas.paint("teak", 1)
    canvas.paint("marble", 4 - (Y > 10), Y > 6 + X // 6 % 2)
    canvas.paint("basalt", 2, Y > 13)


def _fish(*ramps: str) -> list[Inks]:
    """A back, a side and a belly."""
    return [
        _EYES | {"D": (it, 1), "d": (it, 2), "M": (it, 4), "L": ("iron", 3), "W": ("snow", 3)}
        for it in ramps
    ]


_FISH = _fish("water", "moor grass", "prismarine", "copper")
_REEF_FISH: list[Inks] = [
    _EYES | dict(zip("ABFf", inks, strict=True))
    for inks in (
        (("fire", 2), ("snow", 4), ("fire", 2), ("fire", 1)),
        (("cobalt", 2), ("cobalt", 0), ("gold", 3), ("gold", 2)),
        (("gold", 3), ("basalt", 1), ("gold", 3), ("gold", 2)),
        (("magenta dye", 4), ("gold", 3), ("violet", 3), ("violet", 2)),
    )
]


def fish_flank(canvas: Canvas) -> None:
    picture = "DDDDDDDD dDdDdddd MdMdMdeM MMMMMdeM LMLMLMLL LLLLLMLL WWWWWWWd WWWWWWWW"
    _varieties(canvas, _FISH, picture)


def fish_fin(canvas: Canvas) -> None:
    _varieties(canvas, _FISH, "DDDDDDDD DDDDDDDD " + "DDdddddd " * 4 + "DDDDDDDD DDDDDDDD")


def reef_fish_flank(canvas: Canvas) -> None:
    _varieties(
        canvas,
        _REEF_FISH,
        "BAABBAAA BAABBAAA BAABBAeA BABBBAeA BABBAAAA BAABAAAA BAABBAAA BAABBAAA",
        "AAAAAAAA ABBBBBAA BBAABBeA FBBBAAwA FFAAAAAA AAAAAAAA AAAAFAAA AAAAAAAA",
        "ABAAwwBw ABAAwwBw ABAAAwew AABAAwBw AABAAwBw AABAAwBw AABAAwBw AAAAAwBw",
        "BBBAAAAA BBBBAAAA BBBAAAeA BBBBAAeA BBBAAAAA BBBBAAAA BBBAAAAA BBBBAAAA",
    )


def reef_fish_fin(canvas: Canvas) -> None:
    _varieties(canvas, _REEF_FISH, "ffffffff " + "fFFFFFFF " * 6 + "ffffffff")


def bird_wing(canvas: Canvas) -> None:
    """The inner wing, and then the darker tip. Each has a white edge."""
    canvas.paint("clay", 3 + X % 2 * (Y % 8 > 3))
    canvas.paint("slate", 1 + X % 2 * (Y % 8 > 3), X >= 8)
    canvas.paint("snow", 4, (Y % 8 == 7) & (X < 8))


def firefly(canvas: Canvas) -> None:
    canvas.paint("lime dye", 4)
    canvas.paint("birch leaf", 4, rectangle(2, 2, 12, 12))


def person_face(canvas: Canvas) -> None:
    _varieties(
        canvas,
        _COMPLEXIONS,
        "HhhHHhHH HHHHhHHH HSSSSHHH SSSSSSSS SweSSewS SSSssSSS SSSmmSSS sSSSSSSs",
        "HHhhhHHH HhHHHHhH HHHSSSHH HSSSSSSH HweSSewH HSSSSSSH HSSmmSSH HsSSSSsH",
        "HhHHHHhH HHHSSHHH HHSSSSHH HSSSSSSH HweSSewH SSSssSSS SSSmmSSS sSSSSSSs",
        "HhHhHhHh hHHHHHHH HSSSSSSH SSSSSSSS SweSSewS SSSssSSS HSSmmSSH HHHHHHHH",
    )


def person_cheek(canvas: Canvas) -> None:
    short = "HHhHHhHH HhHHHHhH HHHHHHHH HHHHHSSS HHHsHSSS HHHsSSSS HSSSSSSS sSSSSSSS"
    long = "HHhHHhHH HhHHHHhH HHHHhHHH HHhHHHHH HHHHHHSH HhHHHSSS HHHHHSSS HHHHSSSS"
    _varieties(canvas, _COMPLEXIONS, short, long, long, short)


def person_hair(canvas: Canvas) -> None:
    picture = "HHhHHHhH HhhHHhHH HHHHhHHH hHHHhHHh HHhHHHHH HHhHHhHH HHHHHhHH HHHHHHHH"
    _varieties(canvas, _COMPLEXIONS, picture)


def person_hand(canvas: Canvas) -> None:
    _varieties(canvas, _COMPLEXIONS, "SSSSSSSS " * 6 + "ssssssss " * 2)


def person_shirt(canvas: Canvas) -> None:
    picture = "CCCCCCCC " * 3 + "CCCCCcCC CCcCCcCC CCcCCCCC cccccccc bbbbbbbb"
    _varieties(canvas, _OUTFITS, picture)


def person_shirt_front(canvas: Canvas) -> None:
    """A jacket, a dress with an apron, braces, and a smock."""
    _varieties(
        canvas,
        _OUTFITS,
        "CCttttCC CCcttcCC CCcttcCC CCCttCCC CCCccCCC CcCCCCcC cccccccc bbbttbbb",
        "CCttttCC CCCttCCC CCCCCCCC CCttttCC CCttttCC CCttttCC ccttttcc bbbbbbbb",
        "CtCccCtC CtCCCCtC CtCcCCtC CtCCCCtC CtCcCCtC CtCCCCtC ctcccctc bbbbbbbb",
        "CttttttC CCttttCC CCCttCCC CCCCCCCC CccCCccC CccCCccC cccccccc bbbbbbbb",
    )


def person_trousers(canvas: Canvas) -> None:
    inks = [
        {"C": (it, shade), "c": (it, shade - 1), "b": ("dark oak", 1)}
        for it, shade in (("slate", 3), ("bark", 3), ("mortar", 2), ("deepslate", 2))
    ]
    _varieties(canvas, inks, "CCCCCCCC " * 3 + "CCcccCCC CCCCCCCC CCCCCCCC cccccccc bbbbbbbb")


TILES = {
    paint.__name__: paint
    for paint in (
        *(fleece, sheep_cheek, sheep_face, sheep_leg, feathers, chicken_cheek, beak, comb),
        *(cow_hide, cow_face, cow_leg, bird_wing, firefly),
        *(fish_flank, fish_fin, reef_fish_flank, reef_fish_fin),
        *(person_face, person_cheek, person_hair, person_hand),
        *(person_shirt, person_shirt_front, person_trousers),
    )
}
