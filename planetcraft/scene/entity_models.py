"""Poses the animals, as boxes for the renderer."""

import math
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np

from planetcraft.content.animals import Movement
from planetcraft.content.arrays import Floats, Longs
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.state import Entities, GameState
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import Lattice, position_from_ground, scale_at, up_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    length,
    scaled,
    subtract,
    vector_of,
)
from planetcraft.render.view import Boxes
from planetcraft.world.light_flood import BLOCK, SKY, level_of

_MOVEMENTS = get_args(Movement)
_WING = _MOVEMENTS.index("wing")
_MIRRORED = {"left": "right", "right": "left"}
_RADIANS_A_LAYER = 7.0
_Axes = tuple[Vector, Vector, Vector]


class _Parts(NamedTuple):
    """Every part of every kind, in layers."""

    kind: Longs
    movement: Longs
    size: Floats
    at: Floats
    pivot: Floats
    tiles: Floats


@lru_cache(maxsize=2)
def _parts(registry: Registry) -> _Parts:
    rows, blocks = [], registry.blocks
    for kind, parts in enumerate(kind.parts for kind in registry.animals.values()):
        for part in parts:
            skins = part.flanks or part.skin, part.face or part.skin, part.skin
            if missing := set(skins) - set(blocks.tile_names):
                raise PlanetcraftError(f"animals.toml needs the tile {missing.pop()}.png")
            tiles = [blocks.tile_names.index(name) for name in skins]
            for mirror in (1, -1)[: 1 + part.paired]:
                moves = _MIRRORED.get(part.moves, part.moves) if mirror < 0 else part.moves
                at, pivot = (
                    np.multiply(point, (mirror, 1, 1)) / 16 for point in (part.at, part.pivot)
                )
                rows.append(
                    (kind, _MOVEMENTS.index(moves), np.divide(part.size, 16), at, pivot, tiles)
                )
    return _Parts(*map(np.array, zip(*rows, strict=True)))


def animal_boxes(game: GameState, body: str) -> tuple[Boxes, ...]:
    animals, parts = game.entities_on(body), _parts(game.registry)
    if not len(animals):
        return ()
    most = len(animals) * len(parts.kind)
    places, looks = np.empty((most, 4, 3)), np.empty((most, 8))
    lattice, now = game.bodies[body].lattice, game.seconds
    count = _pose(lattice, animals, parts, game.progress, now, places, looks)
    places, looks = places[:count], looks[:count]
    return (Boxes(places[:, 0], places[:, 1:], looks[:, :3], looks[:, 3:6], looks[:, 6:]),)


@kernel
def _pose(
    lattice: Lattice,
    animals: Entities,
    parts: _Parts,
    progress: float,
    now: float,
    places: Floats,
    looks: Floats,
) -> int:
    """Fill [box, (middle, right, ahead, up), axis] and [box, tiles, window and light]."""
    box = 0
    for animal in animals:
        last, forward = vector_of(animal["last_ground"]), vector_of(animal["forward"])
        ground = advanced(last, subtract(vector_of(animal["ground"]), last), progress)
        layer = mix(animal["last_layer"], animal["layer"], progress)
        up, scale = up_at(lattice, ground), scale_at(lattice, layer)
        feet = position_from_ground(lattice, ground, layer)
        body = scaled(cross(forward, up), scale), scaled(forward, scale), scaled(up, scale)
        angles = _angles(animal, now)
        for part in range(len(parts.kind)):
            if parts.kind[part] == animal["kind"]:
                at, pivot = vector_of(parts.at[part]), vector_of(parts.pivot[part])
                angle, is_wing = angles[parts.movement[part]], parts.movement[part] == _WING
                axes = _turned(body, -angle if is_wing and at[0] < 0 else angle, is_wing)
                middle = add(add(feet, _along(body, pivot)), _along(axes, subtract(at, pivot)))
                for axis in range(3):
                    places[box, 0, axis] = middle[axis]
                    for edge in range(3):
                        places[box, 1 + edge, axis] = axes[edge][axis] * parts.size[part, edge]
                    looks[box, axis], looks[box, 3 + axis] = parts.tiles[part, axis], axis == 2
                looks[box, 6] = level_of(animal["light"], SKY) / MAX_LIGHT
                looks[box, 7] = level_of(animal["light"], BLOCK) / MAX_LIGHT
                box += 1
    return box


@helper
def _angles(animal: Any, now: float) -> tuple[float, float, float, float, float]:
    """One for each kind of movement."""
    swing = 0.55 * math.sin(_RADIANS_A_LAYER * animal["stride"])
    swing *= length(vector_of(animal["velocity"]))
    beat = now + animal["stride"]
    nod = -animal["bow"] * (1.15 + 0.1 * math.sin(9 * beat)) + 0.1 * swing
    return 0.0, swing, -swing, nod, 0.0 if animal["on_ground"] else 0.8 + 0.6 * math.sin(28 * beat)


@helper
def _turned(axes: _Axes, angle: float, is_wing: bool) -> _Axes:
    """Wings lift outwards, and all else tips forward and back."""
    (right, ahead, up), cosine, sine = axes, math.cos(angle), math.sin(angle)
    level = right if is_wing else ahead
    lifted = advanced(scaled(level, cosine), up, sine)
    up = advanced(scaled(up, cosine), level, -sine)
    return (lifted, ahead, up) if is_wing else (right, lifted, up)


@helper
def _along(axes: _Axes, by: Vector) -> Vector:
    return advanced(advanced(scaled(axes[0], by[0]), axes[1], by[1]), axes[2], by[2])
