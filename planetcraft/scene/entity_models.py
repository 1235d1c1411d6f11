"""Poses the animals, as boxes for the renderer."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Floats
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.entities import VARIETIES, EntityType, Movement
from planetcraft.content.registry import Registry
from planetcraft.content.tiles import TILE_SIZE
from planetcraft.errors import PlanetcraftError
from planetcraft.game.state import Entities, GameState
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import Lattice, position_from_ground, scale_at, up_at
from planetcraft.planet.noise import chance, mix, scramble, smoothstep
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
    vector_of,
)
from planetcraft.render.view import Boxes
from planetcraft.world.light_flood import BLOCK, SKY, level_of

_MOVEMENTS = get_args(Movement)
_STILL, _LEFT, _RIGHT, _HEAD, _WING, _FLAP, _FLAP_TIP, _TAIL, _BLINK = range(len(_MOVEMENTS))
_MIRRORED = {"left": "right", "right": "left"}
# In the place of block light, for a box that shines by itself.
_GLOWING = 2.0
# In layers. A light stays a few pixels wide, or it would be lost between them.
_GLOW_GROWS_BEYOND = 9.0
# In layers from its feet to any part of an animal.
_LONGEST = 3.0
# Of a tile. It keeps the texels beyond a window off the edges of a box.
_WINDOW_MARGIN = 0.004

_PART = np.dtype(
    [
        *((name, "f8", 3) for name in ("size", "at", "pivot", "tiles", "window")),
        *((name, "i8") for name in ("movement", "varies")),
        ("only", "i8"),  # a bit for each variety that has it
        ("carrier", "i8"),  # how many rows before it, or 0
        ("glows", "?"),
    ],
    align=True,
)
_MODEL = np.dtype(
    [("first", "i8"), ("end", "i8"), ("height", "f8"), ("stride", "f8"), ("walks", "?")], align=True
)


class Sight(NamedTuple):
    """What is farther than `behind` layers behind the eye is left out."""

    eye: Vector
    direction: Vector
    behind: float


_ALL_ROUND = Sight((0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0.0)


class _Frame(NamedTuple):
    """Where a model's origin and axes are in the world."""

    origin: Vector
    right: Vector
    ahead: Vector
    up: Vector


@lru_cache(maxsize=2)
def _models(registry: Registry) -> tuple[NDArray[np.void], NDArray[np.void], int]:
    """A row for each kind; one for each part of any, in layers; and the most parts that one has."""
    models, parts = [], list[tuple[Any, ...]]()
    for animal in registry.entities.values():
        first = len(parts)
        parts += _parts_of(animal, registry.blocks.tile_names)
        models.append((first, len(parts), animal.height / 16, animal.stride / 16, animal.walks))
    most = max((end - first for first, end, *_ in models), default=0)
    return np.array(models, _MODEL), np.array(parts, _PART), most


def _parts_of(animal: EntityType, tile_names: tuple[str, ...]) -> Iterator[tuple[Any, ...]]:
    for before, part in zip((*animal.parts[:1], *animal.parts), animal.parts, strict=False):
        skins = part.flanks or part.skin, part.face or part.skin, part.skin
        if missing := set(skins) - set(tile_names):
            raise PlanetcraftError(f"animals.toml needs the tile {missing.pop()}.png")
        tiles, window = [tile_names.index(it) for it in skins], np.divide(part.window, TILE_SIZE)
        if part.varies:
            window /= 2
        if window[2] < 1:
            window += _WINDOW_MARGIN, _WINDOW_MARGIN, -2 * _WINDOW_MARGIN
        for image, mirror in enumerate((1, -1)[: 1 + part.paired]):
            moves = _MIRRORED.get(part.moves, part.moves) if image else part.moves
            at, pivot = (np.multiply(it, (mirror, 1, 1)) / 16 for it in (part.at, part.pivot))
            carrier = part.carried * (2 if before.paired else 1 + image)
            only = sum(1 << it for it in set(part.only))
            shape = np.divide(part.size, 16), at, pivot, tiles, window
            yield *shape, _MOVEMENTS.index(moves), part.varies, only, carrier, part.glows


def animal_boxes(game: GameState, body: str, sight: Sight = _ALL_ROUND) -> tuple[Boxes, ...]:
    animals, (models, parts, most) = game.entities_on(body), _models(game.registry)
    if not len(animals):
        return ()
    places, looks = np.empty((most * len(animals), 4, 3)), np.empty((most * len(animals), 8))
    lattice, now = game.bodies[body].lattice, game.seconds
    count = _pose(lattice, animals, models, parts, *sight, game.progress, now, places, looks)
    if not count:
        return ()
    places, looks = places[:count], looks[:count]
    return (Boxes(places[:, 0], places[:, 1:], looks[:, :3], looks[:, 3:6], looks[:, 6:]),)


@kernel
def _pose(
    lattice: Lattice,
    animals: Entities,
    models: NDArray[np.void],
    parts: NDArray[np.void],
    eye: Vector,
    direction: Vector,
    behind: float,
    progress: float,
    now: float,
    places: Floats,
    looks: Floats,
) -> int:
    """Fill [box, (middle, right, ahead, up), axis] and [box, tiles, window and light]."""
    box = 0
    for animal in animals:
        if animal["size"] == 0:
            continue
        model = models[animal["kind"]]
        body = _body_frame(lattice, animal, model["height"], progress)
        depth = dot(subtract(body.origin, eye), direction) / scale_at(lattice, animal["layer"])
        if depth < -behind - _LONGEST:
            continue
        motions = _motions(animal, math.tau * animal["stride"] / model["stride"], now)
        # A school is all of one colour.
        varieties = scramble(animal["id"] if model["walks"] else animal["group"])
        for row in range(model["first"], model["end"]):
            part, frame = parts[row], body
            variety = (varieties >> 2 * part["varies"]) % VARIETIES if part["varies"] else 0
            size = motions[_BLINK] if part["movement"] == _BLINK else 1.0
            size *= max(depth / _GLOW_GROWS_BEYOND, 1.0) if part["glows"] else 1.0
            if size == 0 or not part["only"] >> variety & 1:
                continue
            if part["carrier"]:
                frame = _jointed(frame, parts[row - part["carrier"]], motions, animal["glance"])
            frame = _jointed(frame, part, motions, animal["glance"])
            middle = add(frame.origin, _along(frame, vector_of(part["at"])))
            for axis in range(3):
                places[box, 0, axis] = middle[axis]
                places[box, 1, axis] = frame.right[axis] * size * part["size"][0]
                places[box, 2, axis] = frame.ahead[axis] * size * part["size"][1]
                places[box, 3, axis] = frame.up[axis] * size * part["size"][2]
                looks[box, axis], looks[box, 3 + axis] = part["tiles"][axis], part["window"][axis]
            looks[box, 3] += variety % 2 / 2
            looks[box, 4] += variety // 2 / 2
            looks[box, 6] = level_of(animal["light"], SKY) / MAX_LIGHT
            lamplight = level_of(animal["light"], BLOCK) / MAX_LIGHT
            looks[box, 7] = _GLOWING if part["glows"] else lamplight
            box += 1
    return box


@helper
def _body_frame(lattice: Lattice, animal: Any, height: float, progress: float) -> _Frame:
    last, forward = vector_of(animal["last_ground"]), vector_of(animal["forward"])
    ground = advanced(last, subtract(vector_of(animal["ground"]), last), progress)
    layer = mix(animal["last_layer"], animal["layer"], progress)
    # One that lies on its side rests on the ground.
    layer -= 0.3 * height * abs(math.sin(animal["bank"]))
    up, scale = up_at(lattice, ground), scale_at(lattice, layer) * animal["size"]
    feet = position_from_ground(lattice, ground, layer)
    frame = _Frame(
        feet, scaled(cross(forward, up), scale), scaled(forward, scale), scaled(up, scale)
    )
    return _rotated(frame, (0.0, 0.0, height / 2), (0.0, animal["pitch"], -animal["bank"]))


@helper
def _motions(animal: Any, phase: float, now: float) -> tuple[float, ...]:
    """One for each kind of movement: an angle, or for a blink a size."""
    swing = 0.55 * math.sin(phase) * length(vector_of(animal["velocity"]))
    beat, own = now + animal["stride"], chance(scramble(animal["id"]))
    nod = -animal["bow"] * (1.15 + 0.1 * math.sin(9 * beat)) + 0.1 * swing
    flutter = 0.0 if animal["on_ground"] else 0.8 + 0.6 * math.sin(28 * beat)
    phase += math.tau * own
    flap = mix(0.3, 0.15 + 0.7 * math.sin(phase), animal["effort"])
    tip = mix(-0.42, -0.15 + 0.5 * math.sin(phase - 1.3), animal["effort"])
    blink = smoothstep(-0.45, 0.2, math.sin(mix(1.6, 2.6, own) * now + 40 * own))
    return 0.0, swing, -swing, nod, flutter, flap, tip, 0.5 * math.sin(phase), blink


@helper
def _jointed(frame: _Frame, part: Any, motions: tuple[float, ...], glance: float) -> _Frame:
    """Wings lift outwards, tails swing sideways, and all else tips forward and back."""
    movement, angle = part["movement"], motions[part["movement"]]
    if movement in (_STILL, _BLINK):
        return frame
    angles = glance if movement == _HEAD else 0.0, angle, 0.0
    if movement == _TAIL:
        angles = angle, 0.0, 0.0
    elif movement in (_WING, _FLAP, _FLAP_TIP):
        angles = 0.0, 0.0, -angle if part["at"][0] < 0 else angle
    return _rotated(frame, vector_of(part["pivot"]), angles)


@helper
def _rotated(frame: _Frame, pivot: Vector, angles: Vector) -> _Frame:
    """To the left, then nose up, then right side up."""
    origin, right, ahead, up = frame
    right, ahead = _toward(right, ahead, angles[0])
    ahead, up = _toward(ahead, up, angles[1])
    right, up = _toward(right, up, angles[2])
    shift = subtract(_along(frame, pivot), _along(_Frame(origin, right, ahead, up), pivot))
    return _Frame(add(origin, shift), right, ahead, up)


@helper
def _toward(first: Vector, second: Vector, angle: float) -> tuple[Vector, Vector]:
    """Turn two axes in their plane, the first towards the second."""
    if angle == 0:
        return first, second
    cosine, sine = math.cos(angle), math.sin(angle)
    return (
        advanced(scaled(first, cosine), second, sine),
        advanced(scaled(second, cosine), first, -sine),
    )


@helper
def _along(frame: _Frame, by: Vector) -> Vector:
    return advanced(advanced(scaled(frame.right, by[0]), frame.ahead, by[1]), frame.up, by[2])
