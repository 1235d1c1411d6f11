"""How vertices are packed and quads are ordered. The shaders are given these same definitions."""

from typing import NamedTuple

from planetcraft.content.blocks.forms import SHEET
from planetcraft.jit import inlined
from planetcraft.limits import MOST_TILES
from planetcraft.planet.lattice import CHUNK, LAYERS

SECTIONS = LAYERS // CHUNK


class Field(NamedTuple):
    shift: int
    bits: int


def _fields(*widths: int) -> list[Field]:
    assert sum(widths) <= 32, "the fields must fit in one word"
    return [Field(sum(widths[:index]), bits) for index, bits in enumerate(widths)]


# A chunk's vertex is two words: where it is, and its attributes. It may overhang by one block.
AT_I, AT_J, AT_LAYER, SUBMERGED = _fields(9, 9, 13, 1)
TILE, SIDE, CORNER, MOVES, OPENNESS, SKY_LIGHT, BLOCK_LIGHT, FINISH = _fields(
    (MOST_TILES - 1).bit_length(), 3, 2, 1, 2, 6, 6, 2
)
# A face shows the part of its tile that it lies over. With this for its side, it shows all of it.
SPRITE_SIDE = SHEET
# A far tile's vertex is two words too.
# FAR_ALONG is 1, or 0 or 2 to move the foot of a wall along it by FAR_FLARE of a cell.
# FAR_ALTITUDE counts steps of FAR_GRAIN metres, with the sea at FAR_SEA.
FAR_I, FAR_J, FAR_SIDE, FAR_RED, FAR_GREEN, FAR_BLUE, FAR_BANK = _fields(5, 5, 3, 6, 6, 6, 1)
FAR_ALONG, FAR_ALTITUDE = _fields(2, 30)
FAR_FLARE, FAR_GRAIN, FAR_SEA = 0.04, 1 / 128, 2**29

# A liquid's surface swings this far each way, about a level this far below its vertices.
WAVE_HEIGHT = 0.05
MATTE, GLOWING, FOLIAGE, WATERY = range(4)

# A chunk's quads are sorted by group, then by section. Solid and cut-out quads have one group for
# each side they can face, so that those turned away from the camera are never sent.
SOLID_GROUPS, CUTOUT_GROUPS, SPRITE_GROUP, TRANSLUCENT_GROUP = 0, 6, 12, 13
GROUPS = 14

# A far tile has this many cells along a side. The alpha of its texture is 0 for plain land, rises
# with lamplight up to FAR_WATER, and from there on counts the depth of water in quarter blocks.
FAR_CELLS = 16
FAR_WATER = 16


@inlined
def put(field: Field, value: int) -> int:
    return value << field.shift


@inlined
def get(field: Field, word: int) -> int:
    return int(word) >> field.shift & (1 << field.bits) - 1
