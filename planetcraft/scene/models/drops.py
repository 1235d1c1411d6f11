"""Poses the items that lie in the world, which turn and bob."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.registry import Registry
from planetcraft.content.tiles import Textures
from planetcraft.game.state import Entities, GameState
from planetcraft.jit import kernel
from planetcraft.planet.lattice import Lattice, scale_at
from planetcraft.planet.noise import chance, scramble
from planetcraft.planet.vectors import dot, length, subtract
from planetcraft.render.view import Boxes
from planetcraft.scene.models.basis import ORIGIN, entity_basis, moved, rotated
from planetcraft.scene.models.items import item_model
from planetcraft.scene.models.parts import ALL_ROUND, Sight, filled, put_box, room_for
from planetcraft.world.light_flood import BLOCK, SKY, level_of

DROP_SIZE, DROP_HOVER = 0.46, 0.3
# Within so many layers an icon has a rim and a stack looks like one, until the boxes are spent.
_DETAIL_WITHIN, _DETAIL_BOXES = 9.0, 600


class _Models(NamedTuple):
    spans: Longs  # [item, (first box, first that is not of the rim, end)]
    boxes: Boxes


def drop_boxes(
    game: GameState, body: str, textures: Textures, sight: Sight, rows: Entities
) -> tuple[Boxes, ...]:
    if not game.item_names or not len(drops := np.flatnonzero(rows["count"])):
        return ()
    models = _models(game.registry, textures, tuple(game.item_names))
    most = (models.spans[:, 2] - models.spans[:, 1])[rows["item"][drops]].sum()
    boxes, times = room_for(int(most) + _DETAIL_BOXES), (game.progress, game.seconds)
    return filled(
        boxes, _pose(game.bodies[body].lattice, rows, drops, models, sight, *times, boxes)
    )


def compile_drops(lattice: Lattice, rows: Entities) -> None:
    models, none = _Models(np.zeros((0, 3), np.int64), room_for(0)), np.zeros(0, np.int64)
    _pose(lattice, rows, none, models, ALL_ROUND, 0.0, 0.0, room_for(0))


@lru_cache(maxsize=1)
def _models(registry: Registry, textures: Textures, names: tuple[str, ...]) -> _Models:
    models = [item_model(registry.survival.items, textures, it) for it in names]
    ends = np.cumsum([0, *(len(it.boxes.middles) for it in models)])
    spans = np.column_stack([ends[:-1], ends[:-1] + [it.rim for it in models], ends[1:]])
    columns = zip(*(it.boxes for it in models), strict=True)
    return _Models(spans.astype(np.int64), Boxes._make(map(np.concatenate, columns)))


@kernel
def _pose(
    lattice: Lattice,
    rows: Entities,
    drops: Longs,
    models: _Models,
    sight: Sight,
    progress: float,
    now: float,
    boxes: Boxes,
) -> int:
    box, spare = 0, _DETAIL_BOXES
    for index in drops:
        drop = rows[index]
        own = math.tau * chance(scramble(drop["id"]))
        hover = DROP_HOVER + 0.05 * math.sin(2.4 * now + own)
        basis = entity_basis(lattice, drop, progress, DROP_SIZE * drop["size"], hover)
        offset, scale = subtract(basis.origin, sight.eye), scale_at(lattice, drop["layer"])
        if drop["size"] == 0 or dot(offset, sight.direction) < -2 * scale:
            continue
        span, copies = models.spans[drop["item"]], 1 + (drop["count"] > 1) + (drop["count"] > 15)
        first, end = span[0], span[2]
        extra = copies * (end - first) - (end - span[1])
        if length(offset) < _DETAIL_WITHIN * scale and extra <= spare:
            spare -= extra
        else:
            first, copies = span[1], 1
        basis = rotated(basis, ORIGIN, (1.3 * now + own, 0.0, 0.0))
        for _ in range(copies):
            for row in range(first, end):
                put_box(boxes, box, models.boxes, row, basis, 1.0)
                lamplight = level_of(drop["light"], BLOCK) / MAX_LIGHT
                boxes.light[box, 0] = level_of(drop["light"], SKY) / MAX_LIGHT
                boxes.light[box, 1] = max(lamplight, models.boxes.light[row, 1])
                box += 1
            basis = moved(basis, (0.13, 0.12, 0.1), 1.0)
    return box
