"""The icons of items. Tools point to the top right, from a grip at the bottom left."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import SIZE, Canvas, Painters
from scripts.tiles.palette import DYES


def icon(canvas: Canvas, picture: str, ramps: tuple[str, ...]) -> None:
    """Centred, in an outline that is darkest away from the light."""
    rows = picture.split()
    left, top = (SIZE - max(map(len, rows))) // 2, (SIZE - len(rows)) // 2
    parts = canvas.draw(picture, ramps, left, top)
    drawn = np.any(parts, axis=0)
    for ramp, part in zip(ramps, parts, strict=True):
        canvas.paint(ramp, 0, (np.roll(part, -1, 0) | np.roll(part, -1, 1)) & ~drawn)
    canvas.paint("basalt", 1, (np.roll(drawn, 1, 0) | np.roll(drawn, 1, 1)) & ~drawn)


_TOOLS = {
    "pickaxe": """..344443...... .32222243.de.. ......1224d... .......e324... ......dc1224..
        .....dc..123.. ....dc....23.. ...dc.....23.. ..BC......23.. .BC.......13..
        dc........2... c.............""",
    "axe": """.........de... ......44dc.... ......4dc433.. ......dc33333. .....dc.322224
        ....dc..222234 ...dc...12234. ..dc.....134..
        .BC......44... BC............ c.............""",
    "shovel": """.........4443 ........43332 .......433222 .......332221 .......d2221.
        ......dc.11.. .....dc...... ....dc....... ...dc........ ..BC......... dBC..........
        cc........... .cb..........""",
    "sword": """...........443 ..........4432 .........44321 ........44321. .......44321..
        ......44321... ..e..44321.... ..de44321..... ...dd321...... ...Cdc1.......
        ..BC.cc....... .BC...cb...... eC............ db............""",
}
_ARMOUR = {
    "helmet": """....4443.... ..44443322.. .4433432221. .4333432221. 433334322211
        222224211111 32...32...21 32...21...21 332......221 .21......11.""",
    "chestplate": """.443....332. 44334..43221 433334432221 322333322111 ...433221...
        ...434321... ...433221... ...332221... ...bbdcbb... ..43322221.. ..22111111..""",
    "leggings": """bbbbdcbbbb 4333333221 4333222221 4332..3221 4332..3221 4442..4431
        3221..2211 4332..3221 4332..3221 4332..3221 2211..2111""",
    "boots": """.4443..4432. .2221..2211. .4332..3221. .4332..3221. .4332..3221. 44332..33221
        43322..32221 bbbbb..bbbbb""",
}
_COAT = """....eeed.... ...ed..dc... .43edddcc21. 44333dc32221 43233dc22121 43233eB22121
    43233dc22121 ed233eB221dc ..333dc222.. ..433dc221.. .eeeeddddcc."""
_SUIT = """...bb..bb... .443bbbb321. 44333cc32221 43233cc22121 edd33cc22ddc 432eeddcc121
    bb.33CD22.bb ...33cc22... ...bbbbbb... ...433321... ...43..21... ...ed..dc... ...bb..bb..."""
_SPACE_HELMET = """...444433... ..44433332.. .44bbbbbb21. 44bedccbba21 43bdccbbba21
    D3bccbbbba1C C3bcbbbbaa1B 33bbbbbaaa11 .32aaaaaa11. ..32222111.. ..DDCCCCBB.."""
_BUCKET = """...111111... ..1......1.. .1.444433.1. .44bbccbb32. 43bcdeddcb21 .44bbccbb21.
    .4444333221. .4343222211. ..43322221.. ..43322211.. ..33222111.. ...221111..."""
_MEAT = """.....33332... ...3344332221 ..33443322221 ..34332332221 ..33322322211
    ..33222222111 ...222222111. ...dc211111.. ..edc........ eedc......... edc.......... .dc"""
_FISH = """.......1111... .....22333321. 21..2333333321 3212333232a332 .3333323233332
    321244444444.. 21..3444443... ......21......"""
_POTATO = """....33332.. ..33443322. .3443313221 33433333221 33133322211 3333222121.
    .22222111.. ..11111...."""
_INGOT = """.......444... ....44443333. .444433333332 4433333332221 4443332221111
    3334221111111 33321111111.. .2221111..... ...11........"""
_DYE = """....ed.... ....dc.... ...EDDC... ....DC.... ..E4433C.. .E443332C. E44333322B
    E43333222B D33332221B .D222111B. ..CBBBBB.."""

# Each has a picture, and the ramps of its digits, small letters and capitals.
_ITEMS: dict[str, tuple[str, ...]] = {
    "warm_coat": (_COAT, "scarlet", "marble", "gold"),
    "heat_suit": (_SUIT, "copper", "slate", "glow"),
    "space_helmet": (_SPACE_HELMET, "marble", "cobalt", "fire"),
    "bucket": (_BUCKET, "iron", "deepslate"),
    "water_bucket": (_BUCKET, "iron", "water"),
    "lava_bucket": (_BUCKET, "iron", "fire"),
    "milk_bucket": (_BUCKET, "iron", "snow"),
    "apple": (
        """......dee. .....Cdc.. .....B.... .3332B222. 3443322221 3433222221 3332222221
        3322222211 2222222211 .22222111. ..11.111..""",
        *("scarlet", "leaf", "bark"),
    ),
    "berries": (
        """...dee..... ..dccb.ed.. ....b.bdcc. ...b.b..... .43b..43... 4321.4321..
        3221.3221.. .11.43 ...4321.... ...3221.... ....11.....""",
        *("scarlet", "leaf"),
    ),
    "bread": (
        """........4443.. ......44e3332. ....443ed3d321 ..443e33d32d21 .43e3ed3322211
        433ed3d322211. 4333d3222111.. 332222211..... .2211111......""",
        *("teak", "dune"),
    ),
    "raw_meat": (_MEAT, "scarlet", "marble"),
    "cooked_meat": (_MEAT, "teak", "birch"),
    "raw_fish": (_FISH, "ice", "basalt"),
    "cooked_fish": (_FISH, "dune", "basalt"),
    "potatoes": (_POTATO, "oak"),
    "baked_potato": (
        """....33332.. ..33deed22. .3deeEEdc21 3deedDDcc21 33ddccc2211 3333222121.
        .22222111.. ..11111....""",
        *("teak", "sand", "gold"),
    ),
    "seeds": (
        """.....43.... .....21.... 43.......4. 32...4...32 .1...32...1 ......1....
        ........... ..43....43. ..21...321.""",
        "straw",
    ),
    "wheat": (
        """......4..43.. .....43.432.. ....432432.43 ....32432.432 ....2132.4321
        .....c2.3321. .....cdc221.. ....CCdc..... ...dcBC...... .ddcdcB...... dc.dc........
        ..dc.........""",
        *("gold", "straw", "scarlet"),
    ),
    "carrots": (
        """........e.e.. ........d.d.e ........cdcd. ......44bcdde .....4432bc.. ....443221...
        ....423211... ...433211.... ...3221...... ..4211....... .421......... .21.......... 2""",
        *("orange dye", "grass"),
    ),
    "beetroots": (
        """.ee...ed. .ddc.edcc ..cb.dcb. ...2.2... ...221... .4433221. 443333221
        433332221 333322211 .3222111. ..22111.. ....1.... .....1...""",
        *("crimson", "leaf"),
    ),
    "stick": (
        """..........43 .........432 ....4...431. ....32.431.. .....3431... .....431....
        ....431..... ...431...... ..431....... .431........ 431......... 21..........""",
        "oak",
    ),
    "fibre": (
        """...444433... .44322.2332. 432.443..232 43.43.232.32 32.32..21.21 332.2211.221
        .3322..2221. ..dcd22111.. ..cbc....... .43.32...... 43...321....""",
        *("moor grass", "straw"),
    ),
    "coal": (
        """....4432... ..4443221.. .443332211. 4433442211. 43324321211 33223212211
        .3222112110 .221111100. ...11100...""",
        "basalt",
    ),
    "iron_ingot": (_INGOT, "iron"),
    "gold_ingot": (_INGOT, "gold"),
    "diamond": (
        """..44444332.. .4434443232. 443344332221 222344321111 .3323332211. ..32332211..
        ...233211... ....3321.... .....21.....""",
        "gem",
    ),
    "star_shard": (
        """......4...... ......4...... .....443..... ..d..443..d.. ....44433.... ..444444332..
        4444444432221 ..333443221.. ....33322.... ..d..321..d.. .....321..... ......2......
        ......1......""",
        *("glow", "moonstone"),
    ),
    "rocket": (
        """....d.... ...edc... ..edccb.. ..44321.. ..4DC21.. ..4CB21.. ..44321.. ..44321..
        ..ddcbb.. .d44321b. ed44321cb dc.BAA.cb d.......b""",
        *("marble", "scarlet", "cobalt"),
    ),
}
for _material, _ramp, _trim in (
    ("wooden", "birch", "bark"),
    ("stone", "stone", "bark"),
    ("iron", "iron", "scarlet"),
    ("diamond", "gem", "violet"),
):
    _ITEMS |= {f"{_material}_{it}": (_TOOLS[it], _ramp, "oak", _trim) for it in _TOOLS}
_ITEMS |= {f"iron_{it}": (picture, "iron", "teak") for it, picture in _ARMOUR.items()}
_ITEMS |= {f"diamond_{it}": (picture, "gem", "gold") for it, picture in _ARMOUR.items()}
_ITEMS |= {f"{it}_dye": (_DYE, f"{it} dye", "oak", "ice") for it in DYES}

TILES: Painters = {
    f"item_{name}": partial(icon, picture=it[0], ramps=it[1:]) for name, it in _ITEMS.items()
}
