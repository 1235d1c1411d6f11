"""The kinds of entity, and what blocks mean to them, as arrays for kernels."""

from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Bools, Bytes
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.entities import Attack, EntityType, Gait, Hours
from planetcraft.game.constants import TICK
from planetcraft.jit import helper
from planetcraft.planet.vectors import Vector, dot

WALK, STROLL, SWIM, FLY, DRIFT, HUNT, HOVER, TUMBLE, SHOOT, STAND = range(len(get_args(Gait)))
ALWAYS, BY_DAY, BY_NIGHT = range(len(get_args(Hours)))
OPEN, WATER, CLOSED = range(3)
# In sixteenths. A flow that is any thinner is too shallow to swim in.
_LEAST_FULLNESS = 12
# The sine of the sun's height when day turns to night.
_DUSK = -0.08

_COPIED = ("speed", "fastest_fall", "turns", "strays", "spacing", "notices", "leaves_beyond")
_ATTACK = ("range", "warning", "lasts", "rests", "speed", "rise", "reach")
_HARMLESS = Attack(0, 0, 0, 0, 0)
_KIND = np.dtype(
    [
        *((name, "f8") for name in ("radius", "height", "low", "high", "calls_a_tick", *_COPIED)),
        *((name, "i8") for name in ("gait", "hours")),
        *((name, "?") for name in ("walks", "swarms", "is_monster", "is_obstacle", "shuns_sun")),
        *((f"attack_{name}", "f8") for name in _ATTACK),
    ],
    align=True,
)
Traits = NDArray[np.void]


def traits_of(animals: Iterable[EntityType]) -> Traits:
    """A row for each kind, with its lengths in layers."""
    rows = [
        (
            *(it.width / 32, it.height / 16, *it.heights),
            TICK / it.calls_every if it.calls_every else 0.0,
            *(getattr(it, name) for name in _COPIED),
            *(get_args(Gait).index(it.gait), get_args(Hours).index(it.hours)),
            *(it.walks, it.swarms, it.is_monster, it.walks or it.gait in ("hunt", "stand")),
            it.habitat not in (None, "core"),
            *(getattr(it.attack or _HARMLESS, name) for name in _ATTACK),
        )
        for it in animals
    ]
    return np.array(rows, _KIND)


def footing_of(animals: Iterable[EntityType], blocks: Blocks) -> Bools:
    """[kind, state]: whether it appears on that."""
    owners = blocks.rules.block
    rows = [np.isin(owners, [blocks.id_of(name) for name in it.appears_on]) for it in animals]
    return np.array(rows, np.bool_).reshape(-1, len(owners))


def media_of(blocks: Blocks) -> Bytes:
    """[state]: `OPEN` to fly through, `WATER` to swim through, or `CLOSED`."""
    table = blocks.table
    deep = (table.liquid != AIR) & (table.fullness >= _LEAST_FULLNESS)
    closed = table.solid | blocks.rules.burns[table.liquid]
    return np.select([closed, deep], [CLOSED, WATER], OPEN).astype(np.uint8)


@helper
def keeps_hours(hours: int, sun: Vector, up: Vector) -> bool:
    """Whether a kind is about, where the sky has that zenith."""
    return bool(hours == ALWAYS or (dot(sun, up) < _DUSK) == (hours == BY_NIGHT))
