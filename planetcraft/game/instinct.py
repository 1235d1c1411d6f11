"""What animals do in one tick: rest, graze or wander, on the same physics as the player."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Bytes, Floats
from planetcraft.game.movement import GRAVITY, JUMP_SPEED, TICK
from planetcraft.jit import helper, kernel
from planetcraft.physics.collider import Collider, move_collider
from planetcraft.physics.collision import CollisionGrid
from planetcraft.planet.lattice import CHUNK, LAYERS, column_from_position, up_at
from planetcraft.planet.noise import chance, mix, scramble
from planetcraft.planet.vectors import Vector, advanced, cross, length, scaled, unit, vector_of
from planetcraft.world.columns import MISSING, find_column

RESTING, GRAZING, WALKING = range(3)
_LONGEST_DROP = 2
_TURN_A_TICK = 2.6 * TICK
_CALLS_A_TICK = TICK / 22
# For a plain False, numba would compile a second copy of the physics.
_HEEDLESS: Any = np.False_

ANIMAL = np.dtype(
    [
        *((name, "f8", 3) for name in ("ground", "last_ground", "forward", "velocity")),
        *((name, "f8") for name in ("layer", "last_layer", "rise")),
        ("turn", "f8"),  # radians to the left that it has yet to turn
        ("stride", "f8"),  # layers walked
        ("bow", "f8"),  # from 0 with its head up to 1 with its nose in the grass
        ("chunk", "i8", 3),
        *((name, "i8") for name in ("breed", "mood", "ticks_left", "luck", "light")),
        *((name, "?") for name in ("on_ground", "blocked", "calls")),
    ],
    align=True,
)
Animals = NDArray[np.void]


class Senses(NamedTuple):
    space: CollisionGrid
    light: Bytes  # [column, layer]
    liquid: Bytes  # [block]
    glow: Bytes  # [block]
    breeds: Floats  # [breed, (radius, height, speed, fastest fall)]


@kernel
def live(senses: Senses, animals: Animals) -> None:
    for animal in animals:
        animal["calls"] = _roll(animal) < _CALLS_A_TICK
        animal["ticks_left"] -= 1
        if animal["ticks_left"] <= 0:
            _change_mood(animal)
        _move(senses, animal)


@helper
def _roll(animal: Any) -> float:
    animal["luck"] += 1
    return chance(scramble(animal["luck"]))


@helper
def _change_mood(animal: Any) -> None:
    roll = _roll(animal)
    animal["mood"] = WALKING if roll < 0.5 else GRAZING if roll < 0.8 else RESTING
    animal["ticks_left"] = int(mix(1.5, 5.0, _roll(animal)) / TICK)
    if animal["mood"] == WALKING:
        animal["turn"] = mix(-2.2, 2.2, _roll(animal))


@helper
def _store(values: Floats, vector: Vector) -> None:
    values[0], values[1], values[2] = vector


@helper
def _column_at(space: CollisionGrid, ground: Vector) -> int:
    face, i, j = column_from_position(space.lattice, ground)
    return find_column(space.directory, face, i, j)


@helper
def _danger(senses: Senses, ground: Vector, layer: float) -> int:
    """What stepping onto a column would mean: 0 nothing, 1 water, 2 a cliff, 3 lava."""
    column, first = _column_at(senses.space, ground), min(math.floor(layer) + 1, LAYERS - 1)
    if column == MISSING:
        return 2
    for below in range(first, max(first - _LONGEST_DROP - 3, -1), -1):
        block = senses.space.blocks[column, below]
        if senses.liquid[block]:
            return 3 if senses.glow[block] else 1
        if senses.space.solid[block] and below < first:
            return 0
    return 2


@helper
def _move(senses: Senses, animal: Any) -> None:
    space, ground, layer = senses.space, vector_of(animal["ground"]), animal["layer"]
    radius, height, speed, fastest_fall = senses.breeds[animal["breed"]]
    column, waist = _column_at(space, ground), min(math.floor(layer + 0.45 * height), LAYERS - 1)
    swims = senses.liquid[space.blocks[column, waist]] != 0
    animal["light"] = senses.light[column, waist]

    turn = min(max(animal["turn"], -_TURN_A_TICK), _TURN_A_TICK)
    forward = vector_of(animal["forward"])
    forward = unit(advanced(forward, cross(up_at(space.lattice, ground), forward), turn))
    animal["turn"] -= turn
    danger = _danger(senses, ground, layer)
    wary = _danger(senses, advanced(ground, forward, radius + 0.35), layer) > danger
    walks = swims or animal["mood"] == WALKING
    if walks and wary and animal["turn"] == 0:
        animal["turn"] = mix(1.4, 3.0, _roll(animal)) * (1.0 if _roll(animal) < 0.5 else -1.0)
    wanted = scaled(forward, speed if walks and not wary else 0.0)
    velocity = advanced(scaled(vector_of(animal["velocity"]), 0.8), wanted, 0.2)

    rise = (
        mix(animal["rise"], 1.2, 0.15)
        if swims
        else max(animal["rise"] - GRAVITY * TICK, -fastest_fall)
    )
    if animal["blocked"] and walks and (animal["on_ground"] or swims):
        if _has_room(
            space, advanced(ground, forward, radius + 0.35), layer + 1.0 + 0.5 * swims, height
        ):
            rise = JUMP_SPEED
        elif animal["turn"] == 0:
            animal["turn"] = mix(-3.0, 3.0, _roll(animal))
    stands = animal["on_ground"]
    before = Collider(ground, layer, forward, radius, height, velocity, rise, stands, False)
    body = move_collider(space, before, TICK, _HEEDLESS)
    # Sliding along a wall can carry it where it never looked.
    if _danger(senses, body.ground, layer) > danger:
        held = Collider(
            ground, layer, forward, radius, height, (0.0, 0.0, 0.0), rise, stands, False
        )
        body = move_collider(space, held, TICK, _HEEDLESS)
    _remember(space, animal, body)


@helper
def _has_room(space: CollisionGrid, ground: Vector, layer: float, height: float) -> bool:
    column, free = _column_at(space, ground), True
    for above in range(math.floor(layer), min(math.ceil(layer + height), LAYERS)):
        free &= column != MISSING and not space.solid[space.blocks[column, above]]
    return free


@helper
def _remember(space: CollisionGrid, animal: Any, body: Collider) -> None:
    _store(animal["last_ground"], vector_of(animal["ground"]))
    _store(animal["ground"], body.ground)
    _store(animal["forward"], body.forward)
    _store(animal["velocity"], body.velocity)
    animal["last_layer"], animal["layer"], animal["rise"] = animal["layer"], body.layer, body.rise
    animal["on_ground"], animal["blocked"] = body.on_ground, body.blocked
    animal["stride"] += length(body.velocity) * TICK
    animal["bow"] = mix(
        animal["bow"], 1.0 if animal["mood"] == GRAZING and body.on_ground else 0.0, 0.09
    )
    face, i, j = column_from_position(space.lattice, body.ground)
    animal["chunk"][0], animal["chunk"][1], animal["chunk"][2] = face, i // CHUNK, j // CHUNK
