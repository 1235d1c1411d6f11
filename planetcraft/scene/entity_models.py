"""Poses animals, monsters and objects, as boxes for the renderer."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.entities import VARIETIES, EntityType, Movement
from planetcraft.content.registry import Registry
from planetcraft.game.constants import TICK
from planetcraft.game.state import Entities, GameState
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import Lattice, scale_at
from planetcraft.planet.noise import chance, mix, scramble, smoothstep
from planetcraft.planet.vectors import dot, length, subtract, unit, vector_of
from planetcraft.render.view import GLOWS, Boxes
from planetcraft.scene.models.basis import (
    Basis,
    basis_at,
    entity_basis,
    moved,
    parked_heading,
    rotated,
)
from planetcraft.scene.models.parts import (
    ALL_ROUND,
    Box,
    Sight,
    boxes_of,
    filled,
    model_of,
    put_box,
    room_for,
)
from planetcraft.world.light_flood import BLOCK, SKY, level_of

_MOVEMENTS = get_args(Movement)
_STILL, _LEFT, _RIGHT, _HEAD, _WING, _FLAP, _FLAP_TIP, _TAIL, _BLINK = range(9)
_CLAW, _JAW, _BEAT, _SCUTTLE, _TRAIL, _SPIN, _LOVE = range(9, len(_MOVEMENTS))
_MIRRORED = {"left": "right", "right": "left"}
# A light stays a few pixels wide, or it would be lost between them. In layers, and in radians.
_BLINK_GROWS_BEYOND, _LEAST_GLOW = 9.0, 0.006
# In layers from its feet to any part of it.
_LONGEST = 5.5
_YOUNG, _SECONDS_GROWING = 0.55, 4.0
_TICKS_FLASHING = 18
# The block light that a monster has at least, so that its shape shows in the dark.
_OWN_LIGHT = 0.4

_JOINT = np.dtype(
    [
        ("pivot", "f8", 3),
        ("extent", "f8"),
        *((name, "i8") for name in ("movement", "varies")),
        ("only", "i8"),  # a bit for each variety that has it
        ("carrier", "i8"),  # how many rows before it, or 0
    ],
    align=True,
)
_KIND = np.dtype(
    [
        *((name, "i8") for name in ("first", "end")),
        *((name, "f8") for name in ("height", "stride", "rears")),
        *((name, "?") for name in ("walks", "stands", "is_monster", "is_mortal")),
    ],
    align=True,
)


class _Models(NamedTuple):
    """Of every kind. Each box has a joint."""

    kinds: NDArray[np.void]
    boxes: Boxes
    joints: NDArray[np.void]


@lru_cache(maxsize=2)
def _models(registry: Registry) -> _Models:
    kinds, parts = [], list[tuple[Box, Any]]()
    for it in registry.entities.values():
        first = len(parts)
        parts += _parts_of(it, registry.blocks.tile_names)
        traits = it.walks, it.gait == "stand", it.is_monster, it.health > 0
        sizes = it.height / 16, it.stride / 16, math.radians(it.rears)
        kinds.append((first, len(parts), *sizes, *traits))
    joints = np.array([joint for _, joint in parts], _JOINT)
    return _Models(np.array(kinds, _KIND), model_of(box for box, _ in parts), joints)


def _parts_of(kind: EntityType, tile_names: tuple[str, ...]) -> Iterator[tuple[Box, Any]]:
    for before, part in zip((*kind.parts[:1], *kind.parts), kind.parts, strict=False):
        for image, mirror in enumerate((1, -1)[: 1 + part.paired]):
            moves = _MIRRORED.get(part.moves, part.moves) if image else part.moves
            pivot, only = np.multiply(part.pivot, (mirror, 1, 1)) / 16, set(part.only)
            carrier = part.carried * (2 if before.paired else 1 + image)
            choice = _MOVEMENTS.index(moves), part.varies, sum(1 << it for it in only), carrier
            for box in boxes_of(part, tile_names, mirror):
                yield box, (pivot, max(part.size) / 16, *choice)


def rigid_model(registry: Registry, kind: str) -> Boxes:
    models = _models(registry)
    row = models.kinds[list(registry.entities).index(kind)]
    return Boxes._make(it[row["first"] : row["end"]] for it in models.boxes)


def animal_boxes(
    game: GameState, body: str, sight: Sight = ALL_ROUND, rows: Entities | None = None
) -> tuple[Boxes, ...]:
    """A caller that has the body's `rows` can save another copy of them."""
    rows, models = game.entities_on(body) if rows is None else rows, _models(game.registry)
    if not len(rows):
        return ()
    boxes = room_for(int((models.kinds["end"] - models.kinds["first"])[rows["kind"]].sum()))
    times = game.progress, game.seconds, game.ticks
    return filled(boxes, _pose(game.bodies[body].lattice, rows, models, sight, *times, boxes))


@kernel
def _pose(
    lattice: Lattice,
    animals: Entities,
    models: _Models,
    sight: Sight,
    progress: float,
    now: float,
    ticks: int,
    boxes: Boxes,
) -> int:
    box = 0
    for animal in animals:
        kind = models.kinds[animal["kind"]]
        if animal["size"] == 0 or kind["first"] == kind["end"]:
            continue
        body = _body_basis(lattice, animal, kind, progress, now, ticks)
        depth = dot(subtract(body.origin, sight.eye), sight.direction)
        depth /= scale_at(lattice, animal["layer"])
        if depth < -sight.behind - _LONGEST:
            continue
        motions = _motions(animal, math.tau * animal["stride"] / kind["stride"], now, ticks)
        # A school is all of one colour.
        varieties = scramble(animal["id"] if kind["walks"] else animal["group"])
        for row in range(kind["first"], kind["end"]):
            joint, basis, glows = models.joints[row], body, models.boxes.light[row, 1] > 0
            variety = (varieties >> 2 * joint["varies"]) % VARIETIES if joint["varies"] else 0
            size = _size_of(joint, motions, glows, depth, animal["warning"])
            if size == 0 or not joint["only"] >> variety & 1:
                continue
            if joint["carrier"]:
                basis = _jointed(basis, models, row - joint["carrier"], motions, animal["glance"])
            basis = _jointed(basis, models, row, motions, animal["glance"])
            put_box(boxes, box, models.boxes, row, basis, size)
            boxes.windows[box, 0] += variety % 2 / 2
            boxes.windows[box, 1] += variety // 2 / 2
            boxes.light[box, 0] = level_of(animal["light"], SKY) / MAX_LIGHT
            boxes.light[box, 1] = _block_light(animal, kind, glows)
            box += 1
    return box


@helper
def _body_basis(
    lattice: Lattice, animal: Any, kind: Any, progress: float, now: float, ticks: int
) -> Basis:
    height, warning, lunge = kind["height"], animal["warning"], animal["lunge"]
    size, bank = animal["size"], animal["bank"]
    if kind["is_mortal"] and animal["health"] == 0:
        # It keels over before it shrinks.
        size, bank = smoothstep(0.0, 0.55, size), 1.5 * smoothstep(1.0, 0.65, size)
    size *= mix(_YOUNG, 1.0, smoothstep(_SECONDS_GROWING / TICK, 0.0, animal["grown_at"] - ticks))
    # One that lies on its side rests on the ground.
    basis = entity_basis(lattice, animal, progress, size, -0.3 * height * abs(math.sin(bank)))
    reel = math.sin(math.pi * min(animal["hurt"] / _TICKS_FLASHING, 1.0))
    if kind["stands"]:
        up = unit(basis.up)
        basis, reel = basis_at(basis.origin, parked_heading(up), up, length(basis.up)), 0.1 * reel
    basis = moved(basis, (0.0, 0.35 * lunge - 0.15 * warning, 0.0), 1.0 + 0.08 * warning)
    pitch = animal["pitch"] + kind["rears"] * smoothstep(0.0, 0.7, warning)
    tremble = 0.05 * warning * math.sin(55 * now)
    angles = 0.0, pitch + 0.4 * reel - 0.3 * lunge, tremble + 0.15 * reel - bank
    return rotated(basis, (0.0, 0.0, height / 2), angles)


@helper
def _size_of(
    joint: Any, motions: tuple[float, ...], glows: bool, depth: float, warning: float
) -> float:
    if joint["movement"] == _BLINK:
        return motions[_BLINK] * (max(depth / _BLINK_GROWS_BEYOND, 1.0) if glows else 1.0)
    if joint["movement"] == _LOVE:
        return motions[_LOVE]
    least = (_LEAST_GLOW * depth + 0.08 * warning) / joint["extent"]
    return float(max(least, 1.0 + 0.07 * warning / joint["extent"])) if glows else 1.0


@helper
def _block_light(animal: Any, kind: Any, glows: bool) -> float:
    if animal["hurt"] > 0.55 * _TICKS_FLASHING and not kind["stands"]:
        return float(GLOWS + 0.7 * animal["hurt"] / _TICKS_FLASHING)
    if glows:
        return float(GLOWS + 0.8 * animal["warning"])
    own = (_OWN_LIGHT + 0.3 * animal["warning"]) * kind["is_monster"]
    return float(max(level_of(animal["light"], BLOCK) / MAX_LIGHT, own))


@helper
def _motions(animal: Any, phase: float, now: float, ticks: int) -> tuple[float, ...]:
    """One for each kind of movement: an angle, or for a blink or a heart a size."""
    speed, lunge = length(vector_of(animal["velocity"])), animal["lunge"]
    swing, warning = 0.55 * math.sin(phase) * min(speed, 1.4), smoothstep(0, 0.6, animal["warning"])
    beat, own = now + animal["stride"], chance(scramble(animal["id"]))
    nod = -animal["bow"] * (1.15 + 0.1 * math.sin(9 * beat)) + 0.1 * swing
    flutter = 0.0 if animal["on_ground"] else 0.8 + 0.6 * math.sin(28 * beat)
    phase += math.tau * own
    flap = mix(0.3, 0.15 + 0.7 * math.sin(phase), animal["effort"])
    tip = mix(-0.42, -0.15 + 0.5 * math.sin(phase - 1.3), animal["effort"])
    blink = smoothstep(-0.45, 0.2, math.sin(mix(1.6, 2.6, own) * now + 40 * own))
    claw = mix(mix(0.25 + 0.25 * swing, 2.5, warning), 1.3, lunge)
    jaw = 0.1 * math.sin(7 * now + 40 * own) - 0.6 * max(warning, lunge)
    wingbeat = mix(0.2 + 0.65 * math.sin(11 * now + 40 * own), 0.15, max(warning, lunge))
    trail = 0.2 * math.sin(3 * now + 40 * own) - 0.15 * min(speed, 4.0) - 0.6 * warning
    love = smoothstep(0.0, 20.0, animal["loves_until"] - ticks) * (1 + 0.15 * math.sin(8 * now))
    tail, spin = 0.5 * math.sin(phase), 2.2 * now + 40 * own
    of_animals = 0.0, swing, -swing, nod, flutter, flap, tip, tail, blink
    return (*of_animals, claw, jaw, wingbeat, 0.55 * swing, trail, spin, love)


@helper
def _jointed(
    basis: Basis, models: _Models, row: int, motions: tuple[float, ...], glance: float
) -> Basis:
    """Wings lift outwards, tails and the like swing sideways, and all else nods."""
    joint = models.joints[row]
    movement, angle = joint["movement"], motions[joint["movement"]]
    if movement in (_STILL, _BLINK):
        return basis
    angles = glance if movement == _HEAD else 0.0, angle, 0.0
    if movement in (_TAIL, _SPIN, _LOVE):
        angles = motions[_SPIN] if movement == _LOVE else angle, 0.0, 0.0
    elif movement == _SCUTTLE:
        # Each leg goes against the next.
        angles = angle if row // 2 % 2 else -angle, 0.0, 0.0
    elif movement in (_WING, _FLAP, _FLAP_TIP, _BEAT):
        angles = 0.0, 0.0, -angle if models.boxes.middles[row, 0] < 0 else angle
    return rotated(basis, vector_of(joint["pivot"]), angles)
