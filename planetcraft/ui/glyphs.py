"""Small pixel-art signs, for a survivor's meters and for places on the compass and the map."""

from functools import lru_cache

import numpy as np
from PIL import Image

from planetcraft.ui.style import ACCENT, NIGHT, Color

_SUPERSAMPLE = 4
_EMPTY = (52, 56, 74, 190)
# A colour, and rows in which # is that, + is lighter and - is darker. Each gets a dark outline.
_GLYPHS = {
    "heart": ((236, 72, 88), ".##.##. #+##### ####### -#####- .-###-. ..-#-.. ...-..."),
    "food": ((226, 160, 78), "....... .#####. #+#+#+# ####### -#####- .-----. ......."),
    "armour": ((186, 198, 218), "####### #++###- #+####- ######- .####-. ..##-.. ...-..."),
    "breath": ((104, 190, 250), "..###.. .#+###. #+##### ####### ######- .####-. ..---.."),
    "cold": ((176, 228, 255), "...#... .#.#.#. ..#+#.. ##+++## ..#+#.. .#.#.#. ...#..."),
    "heat": ((255, 132, 52), "...#... ..##... ..###.# .###### ###+### ##+++## .#+++#."),
    "grave": ((200, 204, 216), "..###.. .#+-##. .#---#. .##-##. .##-##. .#####. -------"),
    "rocket": ((236, 240, 246), "...#... ..###.. ..#-#.. ..###.. .-###-. .-###-. .-...-."),
    "friend": ((236, 240, 246), "..###.. ..#+#.. ..###.. ....... .#####. #+####- ######-"),
    "goal": (ACCENT[:3], "...#... ..#+#.. .#+###. #+####- .####-. ..##-.. ...-..."),
}


@lru_cache(maxsize=64)
def glyph(name: str, pixels: int, halves: int = 2, tint: Color | None = None) -> Image.Image:
    """With so many of its two halves filled, from the left."""
    color, rows = _GLYPHS[name]
    marks = np.pad([list(row) for row in rows.split()], 1, constant_values=".")
    inside, base = marks != ".", np.array(tint[:3] if tint else color)
    texels = np.full((*marks.shape, 4), (*NIGHT[:3], 0), np.uint8)
    for axis in (0, 1):
        texels[np.roll(inside, 1, axis) | np.roll(inside, -1, axis)] = NIGHT
    for mark, shade in (("#", base), ("+", (base + 2 * 255) // 3), ("-", base * 2 // 3)):
        texels[marks == mark] = *shade, 255
    texels[inside & (np.arange(len(marks)) >= 5 * halves)] = _EMPTY
    large = (max(pixels, 1) * _SUPERSAMPLE,) * 2
    return Image.fromarray(texels).resize(large, Image.Resampling.NEAREST).reduce(_SUPERSAMPLE)
