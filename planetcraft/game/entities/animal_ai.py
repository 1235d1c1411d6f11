"""What animals do in one tick: rest, graze or wander, on the same physics as the player."""

import math
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Light, States
from planetcraft.game.constants import TICK
from planetcraft.game.players.velocity import JUMP_SPEED
from planetcraft.game.state import Entities
from planetcraft.jit import helper, kernel
from planetcraft.physics.collider import Collider, move_collider
from planetcraft.physics.collision import CollisionGrid, clearance, gather
from planetcraft.planet.lattice import CHUNK, LAYERS, column_from_position, up_at
from planetcraft.planet.noise import chance, mix, scramble
from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
    unit,
    vector_of,
)
from planetcraft.world.columns import MISSING, find_column

RESTING, GRAZING, WALKING = range(3)
_LONGEST_DROP = 2
_TURN_A_TICK = 2.6 * TICK
_CALLS_A_TICK = TICK / 22
# For a plain False, numba would compile a second copy of the physics.
_HEEDLESS: Any = np.False_


class Surroundings(NamedTuple):
    grid: CollisionGrid
    body: int
    gravity: float
    light: Light  # [column, layer]
    liquid: States  # [state]
    burns: Bools  # [state]
    kinds: Floats  # [kind, (radius, height, speed, fastest fall)]


@kernel
def move_animals(around: Surroundings, animals: Entities) -> None:
    """Those on one body."""
    for animal in animals:
        if animal["body"] != around.body:
            continue
        animal["calls"] = _roll(animal) < _CALLS_A_TICK
        animal["ticks_left"] -= 1
        if animal["ticks_left"] <= 0:
            _change_mood(animal)
        _move(around, animal)


@kernel
def find_near(
    animals: Entities, body: int, ground: Vector, layer: float, reach: float, near: Bools
) -> None:
    """Height counts for half."""
    for index in range(len(animals)):
        animal = animals[index]
        apart, above = subtract(vector_of(animal["ground"]), ground), animal["layer"] - layer
        near[index] = animal["body"] == body and dot(apart, apart) + above**2 / 4 < reach**2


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
def _column_at(grid: CollisionGrid, ground: Vector) -> int:
    face, i, j = column_from_position(grid.lattice, ground)
    return find_column(grid.directory, face, i, j)


@helper
def _danger(around: Surroundings, ground: Vector, layer: float) -> int:
    """What stepping onto a column would mean: 0 nothing, 1 water, 2 a cliff, 3 lava."""
    column, first = _column_at(around.grid, ground), min(math.floor(layer) + 1, LAYERS - 1)
    if column == MISSING:
        return 2
    for below in range(first, max(first - _LONGEST_DROP - 3, -1), -1):
        block = around.grid.blocks[column, below]
        if around.liquid[block]:
            return 3 if around.burns[block] else 1
        if around.grid.solid[block] and below < first:
            return 0
    return 2


@helper
def _move(around: Surroundings, animal: Any) -> None:
    grid, ground, layer = around.grid, vector_of(animal["ground"]), animal["layer"]
    radius, height, speed, fastest_fall = around.kinds[animal["kind"]]
    column, waist = _column_at(grid, ground), min(math.floor(layer + 0.45 * height), LAYERS - 1)
    swims = around.liquid[grid.blocks[column, waist]] != 0
    animal["light"] = around.light[column, waist]

    turn = min(max(animal["turn"], -_TURN_A_TICK), _TURN_A_TICK)
    forward = vector_of(animal["forward"])
    forward = unit(advanced(forward, cross(up_at(grid.lattice, ground), forward), turn))
    animal["turn"] -= turn
    danger = _danger(around, ground, layer)
    wary = _danger(around, advanced(ground, forward, radius + 0.35), layer) > danger
    walks = swims or animal["mood"] == WALKING
    if walks and wary and animal["turn"] == 0:
        animal["turn"] = mix(1.4, 3.0, _roll(animal)) * (1.0 if _roll(animal) < 0.5 else -1.0)
    wanted = scaled(forward, speed if walks and not wary else 0.0)
    velocity = advanced(scaled(vector_of(animal["velocity"]), 0.8), wanted, 0.2)

    rise = (
        mix(animal["rise"], 1.2, 0.15)
        if swims
        else max(animal["rise"] - around.gravity * TICK, -fastest_fall)
    )
    if animal["blocked"] and walks and (animal["on_ground"] or swims):
        if _has_room(
            grid,
            advanced(ground, forward, radius + 0.2),
            forward,
            layer + 1.0 + 0.5 * swims,
            height,
        ):
            rise = JUMP_SPEED
        elif animal["turn"] == 0:
            animal["turn"] = mix(-3.0, 3.0, _roll(animal))
    stands = animal["on_ground"]
    before = Collider(ground, layer, forward, radius, height, velocity, rise, stands, False)
    collider = move_collider(grid, before, TICK, _HEEDLESS)
    # Sliding along a wall can carry it where it never looked.
    if _danger(around, collider.ground, layer) > danger:
        held = Collider(
            ground, layer, forward, radius, height, (0.0, 0.0, 0.0), rise, stands, False
        )
        collider = move_collider(grid, held, TICK, _HEEDLESS)
    _remember(grid, animal, collider)


@helper
def _has_room(
    grid: CollisionGrid, ground: Vector, forward: Vector, layer: float, height: float
) -> bool:
    gather(grid, ground, forward, layer, layer + height)
    return clearance(grid, 0.0, 0.0, layer, layer + height)[0] > 0.1


@helper
def _remember(grid: CollisionGrid, animal: Any, collider: Collider) -> None:
    _store(animal["last_ground"], vector_of(animal["ground"]))
    _store(animal["ground"], collider.ground)
    _store(animal["forward"], collider.forward)
    _store(animal["velocity"], collider.velocity)
    animal["last_layer"], animal["layer"], animal["rise"] = (
        animal["layer"],
        collider.layer,
        collider.rise,
    )
    animal["on_ground"], animal["blocked"] = collider.on_ground, collider.blocked
    animal["stride"] += length(collider.velocity) * TICK
    animal["bow"] = mix(
        animal["bow"], 1.0 if animal["mood"] == GRAZING and collider.on_ground else 0.0, 0.09
    )
    face, i, j = column_from_position(grid.lattice, collider.ground)
    animal["chunk"][0], animal["chunk"][1], animal["chunk"][2] = face, i // CHUNK, j // CHUNK
