"""What an entity knows of its surroundings, whatever its gait."""

import math
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Light, States
from planetcraft.content.entities import LARGEST_GROUP
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import Traits
from planetcraft.jit import helper
from planetcraft.physics.collider import Collider
from planetcraft.physics.collision import CollisionGrid
from planetcraft.planet.lattice import CHUNK, Lattice, column_from_position
from planetcraft.planet.noise import chance, mix, scramble
from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
    vector_of,
)
from planetcraft.world.columns import find_column

# For a plain False, numba would compile a second copy of the physics.
HEEDLESS: Any = np.False_


class Surroundings(NamedTuple):
    grid: CollisionGrid
    body: int
    gravity: float
    ticks: int
    ticks_a_move: int  # of an animal
    sun: Vector
    players: Floats  # [player, (ground, then the layer of the waist)], of those on this body
    light: Light  # [column, layer]
    liquid: States  # [state]
    burns: Bools  # [state]
    footing: Bools  # [kind, state]
    kinds: Traits


@helper
def roll(animal: Any) -> float:
    animal["luck"] += 1
    return chance(scramble(animal["luck"]))


@helper
def move_seconds(entity: Any) -> float:
    return float(entity["steps"] * TICK)


@helper
def eased(animal: Any, value: float, wanted: float, share_a_tick: float) -> float:
    return mix(value, wanted, share_a_tick * animal["steps"])


@helper
def clamped(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@helper
def set_vector(values: Floats, vector: Vector) -> None:
    values[0], values[1], values[2] = vector


@helper
def bearing(forward: Vector, up: Vector, toward: Vector) -> float:
    """Radians to the left."""
    return math.atan2(dot(toward, cross(up, forward)), dot(toward, forward))


@helper
def turned(forward: Vector, up: Vector, angle: float) -> Vector:
    return advanced(scaled(forward, math.cos(angle)), cross(up, forward), math.sin(angle))


@helper
def fanned(number: int) -> int:
    """0, 1, -1, 2, -2 and so on."""
    return (number + 1) // 2 * (1 if number % 2 else -1)


@helper
def rows_around(index: int, count: int) -> tuple[int, int]:
    """A group arrives together, so its rows lie together, and none need search the whole store."""
    return max(index - LARGEST_GROUP, 0), min(index + LARGEST_GROUP + 1, count)


@helper
def nearest_player(players: Floats, ground: Vector, layer: float) -> tuple[float, Vector, float]:
    """How far off they are, the step to their ground, and how much higher they are."""
    found = math.inf, (0.0, 0.0, 0.0), 0.0
    for player in range(len(players)):
        toward, above = subtract(vector_of(players[player]), ground), players[player, 3] - layer
        distance = math.sqrt(dot(toward, toward) + above * above)
        if distance < found[0]:
            found = distance, toward, above
    return found


@helper
def note_move(lattice: Lattice, animal: Any, ground: Vector, layer: float) -> None:
    set_vector(animal["last_ground"], vector_of(animal["ground"]))
    set_vector(animal["ground"], ground)
    animal["last_layer"], animal["layer"] = animal["layer"], layer
    face, i, j = column_from_position(lattice, ground)
    animal["chunk"][0], animal["chunk"][1], animal["chunk"][2] = face, i // CHUNK, j // CHUNK


@helper
def note_collider(lattice: Lattice, entity: Any, collider: Collider) -> None:
    note_move(lattice, entity, collider.ground, collider.layer)
    for axis in range(3):
        entity["anchor"][axis] = entity["chunk"][axis]
    set_vector(entity["forward"], collider.forward)
    set_vector(entity["velocity"], collider.velocity)
    entity["rise"] = collider.rise
    entity["on_ground"], entity["blocked"] = collider.on_ground, collider.blocked
    entity["stride"] += length(collider.velocity) * move_seconds(entity)


@helper
def column_at(grid: CollisionGrid, ground: Vector) -> int:
    face, i, j = column_from_position(grid.lattice, ground)
    return find_column(grid.directory, face, i, j)
