"""An abandoned mine: a shaft with a ladder, down to timbered galleries on a grid."""

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.content.terrain.sites import Mine
from planetcraft.planet.terrain.sites.drafts import (
    EAST,
    NORTH,
    SOUTH,
    Setting,
    Stamp,
    blank,
    centered,
)

_GALLERY, _RINGS, _GALLERIES = 12, 2, 17
_LEAST_DEPTH = 6


def design_mine(mine: Mine, setting: Setting) -> list[Stamp]:
    depth = max(setting.layer - setting.between(*sorted(mine.layers)), _LEAST_DEPTH)
    ends, found, stamps = {(0, 0)}, [(0, 0)], []
    while len(found) <= _GALLERIES:
        (a, b), side = setting.random.choice(found[-4:] + found[::4]), setting.between(0, WALLS - 1)
        end = a + SIDE_STEPS[side][0], b + SIDE_STEPS[side][1]
        if max(map(abs, end)) > _RINGS or end in found:
            # Old junctions are tried again, so that a walk which has boxed itself in goes on.
            found.append(found.pop(0))
            continue
        ends = ends - {(a, b)} | {end}
        found.append(end)
        stamps.append(
            _gallery(mine, setting).turned(setting.blocks, side).moved(a * _GALLERY, b * _GALLERY)
        )
    stamps += [
        _junction(mine, setting, it in ends).moved(it[0] * _GALLERY, it[1] * _GALLERY)
        for it in found
    ]
    return [*(it.moved(0, 0, -depth) for it in stamps), _shaft(mine, setting, depth)]


def _gallery(mine: Mine, setting: Setting) -> Stamp:
    """Along +i, from one junction to the next. Its planks bridge any cave that it crosses."""
    long, state = _GALLERY - 3, setting.state
    box = blank(long, 5, 4)
    box[:, 1:4] = state(mine.planks), AIR, AIR, AIR
    box[:, 2, 1][setting.rolls((long,)) < 0.8] = state(mine.rail, facing=EAST)
    box[:, 1:4:2, 3][setting.rolls((long, 2)) < 0.18] = state(mine.web)
    box[:, ::4, 1:3][setting.rolls((long, 2, 2)) < 0.08] = state(setting.random.choice(mine.ores))
    box[::4, 1:4:2, 1:3], box[::4, 1:4, 3] = state(mine.post), state(mine.planks)
    return Stamp(2, -2, -1, box)


def _junction(mine: Mine, setting: Setting, is_end: bool) -> Stamp:
    box = blank(3, 3, 6)
    box[..., :5] = setting.state(mine.planks), AIR, AIR, AIR, AIR
    if is_end:
        box[1, 1, 1] = setting.state(mine.chest, facing=setting.between(0, WALLS - 1))
    if is_end or setting.random.roll() < 0.7:
        box[1, 1, 4:] = setting.state(mine.lamp, hanging=True), setting.state(mine.planks)
    return centered(box, -1)


def _shaft(mine: Mine, setting: Setting, depth: int) -> Stamp:
    """With a roof over its head, to be found by."""
    box, state = blank(5, 5, depth + 6), setting.state
    box[..., depth - 1] = state(mine.planks)
    box[1:4, 1:4, :depth] = AIR
    box[3, 3, :depth] = state(mine.planks)
    box[2, 3, :depth] = state(mine.ladder, facing=EAST)
    box[::4, ::4, depth : depth + 3] = box[::4, :, depth] = box[:, 0, depth] = state(mine.post)
    head = box[..., depth + 3 :]
    for rise in range(2):
        head[:, rise, rise], head[:, -1 - rise, rise] = (
            state(mine.roof, facing=NORTH),
            state(mine.roof, facing=SOUTH),
        )
    head[:, 2, 1], head[2, 2, 0] = state(mine.planks), state(mine.lamp, hanging=True)
    return centered(box, -depth)
