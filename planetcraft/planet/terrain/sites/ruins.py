"""What is left of a hall with a tower, and of a ship. Each has a chest."""

import numpy as np

from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.content.terrain.sites import Ruin, Wreck
from planetcraft.planet.terrain.sites.drafts import EAST, WEST, Setting, Stamp, blank, centered

_TOWER = 5
_BEAMS = 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 1, 1, 0
"""Half the width of a hull's deck, from the stern to the bow."""


def design_ruin(ruin: Ruin, setting: Setting) -> list[Stamp]:
    long, wide, state = (
        setting.random.choice((13, 15)),
        setting.random.choice((9, 11)),
        setting.state,
    )
    # Walls fall away from the tower's corner, with one more corner left standing.
    i, j, up = np.ogrid[:long, :wide, :16]
    from_tower, from_corner = (
        np.maximum(i, j),
        np.maximum(long - 1 - i, (wide - 1 - j) * setting.between(1, 2)),
    )
    standing = np.maximum(setting.between(12, 15) - 1.4 * from_tower, 7 - 0.8 * from_corner)
    is_wall = (i % (long - 1) == 0) | (j % (wide - 1) == 0) | (from_tower == _TOWER - 1)
    built = is_wall & (up < np.maximum(standing, 0.5) + 2.2 * setting.rolls((long, wide, 1)))
    built |= (up == 0) & (setting.rolls((long, wide, 1)) < 0.75)
    stones = np.array([state(name) for name in ruin.walls], np.uint16)
    box = np.where(
        built, stones[(setting.rolls(built.shape) * len(stones)).astype(int)], KEEP
    ).astype(np.uint16)
    box[1:-1, 1:-1, 1][~is_wall[1:-1, 1:-1, 0] & (setting.rolls((long - 2, wide - 2)) < 0.08)] = (
        state(ruin.rubble)
    )
    box[2, :: wide - 1, 3:5] = box[0, 2, 6:8] = box[2, 0, 8:10] = box[-3, -1, 2:4] = AIR
    box[_TOWER - 1 : _TOWER + 1, 2, 1:3] = box[-1, 1:3, 1:] = AIR
    for along in range(_TOWER + 1, long - 2, 3):
        for across in (3, wide - 3):
            box[along, across, : setting.between(2, 7)] = state(ruin.pillar)
    box[1, _TOWER + 1, 1:4] = state(ruin.creeper, facing=WEST)
    box[-2, -2, 1:5] = state(ruin.creeper, facing=EAST)
    box[1:4, 1:4, 0], box[1:4, 1:4, 1] = stones[0], AIR
    box[1, 2, 1], box[1, 1, 1] = state(ruin.chest, facing=EAST), state(ruin.lamp)
    return [centered(box, -1)]


def design_wreck(wreck: Wreck, setting: Setting) -> list[Stamp]:
    box, state = blank(len(_BEAMS) + 3, 7, 16), setting.state
    hull, deck, rail = state(wreck.hull), state(wreck.deck), state(wreck.rail, wet=True)
    for i, beam in enumerate(_BEAMS):
        sheer = 4 + (i < 5 or i > 16)
        for up in range(max(i - 16, 0), sheer + 1):
            half = max(beam - max(2 - up, 0), 0)
            box[i, 3 - half : 4 + half, up] = hull
            if 0 < i < 16 and up > 1:
                box[i, 4 - half : 3 + half, up] = deck if up == sheer else KEEP
        box[i, [3 - beam, 3 + beam], sheer + 1] = rail
    box[-3:, 3, 5] = state(wreck.mast, axis="i")
    hole, side = setting.between(6, 10), setting.random.choice((slice(0, 3), slice(4, 7)))
    box[hole : hole + 3, side, 2:] = box[hole + 3, side, 3:] = box[hole - 1, side, 4:] = KEEP
    for along, tall in ((12, setting.between(10, 15)), (5, setting.between(6, 9))):
        box[along, 3, 1:tall] = state(wreck.mast)
        if tall > 9:
            box[along, :, tall - 2] = state(wreck.mast, axis="j")
    box[2, 3, 2], box[1, 3, 1] = state(wreck.chest, facing=EAST, wet=True), state(wreck.lamp)
    box[0, 3, 3] = state(wreck.lamp)
    return [centered(box, -1).turned(setting.blocks, 1)]
