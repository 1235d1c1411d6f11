"""Animals on foot: they rest, graze, wander or stroll, on the same physics as the player."""

import math
from typing import Any

from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import STROLL
from planetcraft.game.entities.senses import (
    HEEDLESS,
    Surroundings,
    bearing,
    clamped,
    column_at,
    eased,
    fanned,
    move_seconds,
    nearest_player,
    note_collider,
    roll,
    rows_around,
    set_vector,
    turned,
)
from planetcraft.game.players.velocity import JUMP_SPEED
from planetcraft.game.state import Entities
from planetcraft.jit import helper
from planetcraft.physics.collider import Collider, move_collider
from planetcraft.physics.collision import CollisionGrid, clearance, gather
from planetcraft.planet.lattice import LAYERS, up_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
    unit,
    vector_of,
)
from planetcraft.world.columns import MISSING

RESTING, GRAZING, WALKING = range(3)
_SAFE, _OFF_STREET, _WATER, _CLIFF, _LAVA = range(5)
_LONGEST_DROP, _PANIC = 2, 2.8
# In radians: how far a head turns, and how far round it sees.
_NECK, _SIGHT = 1.1, 2.0
# These steps must end within the chunks that are loaded round a walker, some 12 blocks each way.
_STREET_STEPS, _STREET_STEP = 9, 0.7
_STREET_WAYS, _NO_STREET = 13, -1
_WHIMS = 0.03  # a decision
_AT_REST = 0.01


@helper
def walk(around: Surroundings, animals: Entities, index: int, decides: bool) -> None:
    animal = animals[index]
    kind = around.kinds[animal["kind"]]
    animal["ticks_left"] -= animal["steps"]
    if animal["ticks_left"] <= 0:
        _change_mood(animal, kind)
        if kind["strays"] > 0:
            _keep_with_herd(animals, index, kind, _up(around, animal))
    if decides:
        if kind["gait"] == STROLL and animal["mood"] == WALKING and abs(animal["turn"]) < 0.3:
            _follow_street(around, animal)
        if kind["notices"] > 0:
            _mind_others(around, animals, index)
    if decides or not _is_still(animal):
        _move(around, animal)
    else:
        set_vector(animal["last_ground"], vector_of(animal["ground"]))
        animal["last_layer"] = animal["layer"]
    grazes = animal["mood"] == GRAZING and animal["on_ground"]
    animal["bow"] = eased(animal, animal["bow"], 1.0 if grazes else 0.0, 0.09)
    animal["glance"] = eased(animal, animal["glance"], animal["wanted_glance"], 0.1)


@helper
def _is_still(animal: Any) -> bool:
    """Then it need only look now and then whether its floor is still there."""
    is_idle = animal["mood"] != WALKING and animal["turn"] == 0 and animal["on_ground"]
    return bool(is_idle and length(vector_of(animal["velocity"])) < _AT_REST)


@helper
def _up(around: Surroundings, animal: Any) -> Vector:
    return up_at(around.grid.lattice, vector_of(animal["ground"]))


@helper
def _change_mood(animal: Any, kind: Any) -> None:
    luck, seconds = roll(animal), mix(1.5, 5.0, roll(animal))
    if kind["gait"] == STROLL:
        animal["mood"] = RESTING if animal["mood"] == WALKING else WALKING
        seconds *= 3.0 if animal["mood"] == WALKING else 1.0
    else:
        animal["mood"] = WALKING if luck < 0.5 else GRAZING if luck < 0.8 else RESTING
    animal["ticks_left"] = int(seconds / TICK)
    if animal["mood"] == WALKING:
        animal["turn"] = mix(-2.2, 2.2, roll(animal)) * (0.4 if kind["gait"] == STROLL else 1.0)


@helper
def _keep_with_herd(animals: Entities, index: int, kind: Any, up: Vector) -> None:
    """One that has strayed walks back, and the rest take their time over the grass."""
    animal, toward, mates = animals[index], (0.0, 0.0, 0.0), 0
    first, end = rows_around(index, len(animals))
    for other in range(first, end):
        if other != index and animals[other]["group"] == animal["group"]:
            step = subtract(vector_of(animals[other]["ground"]), vector_of(animal["ground"]))
            toward, mates = add(toward, step), mates + 1
    if length(toward) > kind["strays"] * mates:
        animal["mood"] = WALKING
        animal["turn"] = bearing(vector_of(animal["forward"]), up, toward)
    elif animal["mood"] == GRAZING:
        animal["ticks_left"] *= 3


@helper
def _mind_others(around: Surroundings, animals: Entities, index: int) -> None:
    """Look at a player who is near, and step round whoever is in the way."""
    animal, up = animals[index], _up(around, animals[index])
    kind, ground = around.kinds[animal["kind"]], vector_of(animal["ground"])
    distance, toward, _ = nearest_player(around.players, ground, animal["layer"] + 1.0)
    angle, is_near = bearing(vector_of(animal["forward"]), up, toward), distance < kind["notices"]
    sees = is_near and abs(angle) < _SIGHT and animal["mood"] != GRAZING
    animal["wanted_glance"] = clamped(angle, _NECK) if sees else 0.0
    if is_near and animal["mood"] == RESTING and abs(angle) > _NECK:
        animal["turn"] = angle
    if animal["mood"] != WALKING:
        return
    if is_near:
        _step_round(animal, kind, up, toward)
    first, end = rows_around(index, len(animals))
    for row in range(first, end):
        other = animals[row]
        is_level = other["body"] == animal["body"] and abs(other["layer"] - animal["layer"]) < 2
        if row != index and is_level and around.kinds[other["kind"]]["walks"]:
            _step_round(animal, kind, up, subtract(vector_of(other["ground"]), ground))


@helper
def _step_round(animal: Any, kind: Any, up: Vector, toward: Vector) -> None:
    forward, spacing = vector_of(animal["forward"]), kind["spacing"]
    ahead, left = dot(toward, forward), dot(toward, cross(up, forward))
    if 0 < ahead < spacing + 1.5 and abs(left) < spacing:
        animal["turn"] = -math.copysign(0.5 if ahead > spacing else 1.0, left)


@helper
def _follow_street(around: Surroundings, animal: Any) -> None:
    """Take the way that has the most street ahead, and the straighter of two that are alike."""
    ground, up, best = vector_of(animal["ground"]), _up(around, animal), -math.inf
    # Now and then it looks for a side street, or all would end up at the edge of town.
    luck = roll(animal)
    whim = math.copysign(0.5 * math.pi, luck - 0.5) if abs(luck - 0.5) < _WHIMS / 2 else 0.0
    for way in range(_STREET_WAYS):
        angle = math.copysign(0.2 * abs(fanned(way)) ** 1.5, fanned(way))
        heading, layer = turned(vector_of(animal["forward"]), up, angle), animal["layer"]
        score, is_on = -1.8 * abs(angle - whim), False
        for step in range(1, _STREET_STEPS + 1):
            ahead = advanced(ground, heading, step * _STREET_STEP)
            floor = _street_floor(around, animal["kind"], ahead, layer)
            if floor != _NO_STREET:
                score, layer, is_on = score + 1, float(floor), True
            elif is_on or (step == 1 and animal["on_street"]):
                break
        if score > best:
            best, animal["turn"] = score, angle
        if score >= _STREET_STEPS:
            return


@helper
def _street_floor(around: Surroundings, kind: int, ground: Vector, layer: float) -> int:
    """The layer that feet would be in, a step up or down from `layer`."""
    column, level = column_at(around.grid, ground), math.floor(layer + 0.1)
    if column == MISSING:
        return _NO_STREET
    for below in range(min(level + 2, LAYERS - 1), max(level - 4, -1), -1):
        block = around.grid.blocks[column, below]
        # What is two layers up is overhead, unless the feet would be one up as well.
        if (around.grid.solid[block] and below < level + 2) or around.liquid[block]:
            return below + 1 if below <= level and around.footing[kind, block] else _NO_STREET
    return _NO_STREET


@helper
def _danger(around: Surroundings, kind: int, ground: Vector, layer: float) -> int:
    """What stepping onto a column would mean. The worse it is, the higher."""
    column, first = column_at(around.grid, ground), min(math.floor(layer) + 1, LAYERS - 1)
    if column == MISSING:
        return _CLIFF
    for below in range(first, max(first - _LONGEST_DROP - 3, -1), -1):
        block = around.grid.blocks[column, below]
        if around.liquid[block]:
            return _LAVA if around.burns[block] else _WATER
        if around.grid.solid[block] and below < first:
            strolls = around.kinds[kind]["gait"] == STROLL
            is_off = strolls and _street_floor(around, kind, ground, layer) == _NO_STREET
            return _OFF_STREET if is_off else _SAFE
    return _CLIFF


@helper
def _move(around: Surroundings, animal: Any) -> None:
    grid, ground, layer = around.grid, vector_of(animal["ground"]), animal["layer"]
    number, kind = animal["kind"], around.kinds[animal["kind"]]
    radius, height = kind["radius"], kind["height"]
    column, waist = column_at(grid, ground), min(math.floor(layer + 0.45 * height), LAYERS - 1)
    swims = around.liquid[grid.blocks[column, waist]] != 0
    animal["light"] = around.light[column, waist]

    seconds = move_seconds(animal)
    turn = clamped(animal["turn"], kind["turns"] * seconds)
    forward = vector_of(animal["forward"])
    forward = unit(advanced(forward, cross(up_at(grid.lattice, ground), forward), turn))
    animal["turn"] -= turn
    danger = _danger(around, number, ground, layer)
    animal["on_street"] = danger == _SAFE
    wary = _danger(around, number, advanced(ground, forward, radius + 0.35), layer) > danger
    walks = swims or animal["mood"] == WALKING
    if walks and wary and animal["turn"] == 0:
        animal["turn"] = mix(1.4, 3.0, roll(animal)) * (1.0 if roll(animal) < 0.5 else -1.0)
    haste = _PANIC if around.ticks < animal["flees_until"] else 1.0
    wanted = scaled(forward, haste * kind["speed"] if walks and not wary else 0.0)
    grip = (0.04 if animal["hurt"] else 0.2) * animal["steps"]
    velocity = advanced(scaled(vector_of(animal["velocity"]), 1 - grip), wanted, grip)

    rise = (
        eased(animal, animal["rise"], 1.2, 0.15)
        if swims
        else max(animal["rise"] - around.gravity * seconds, -kind["fastest_fall"])
    )
    if animal["blocked"] and walks and (animal["on_ground"] or swims):
        ahead = advanced(ground, forward, radius + 0.2)
        if _has_room(grid, ahead, forward, layer + 1.0 + 0.5 * swims, height):
            # One who only brushes a wall would look foolish hopping along it.
            if (
                kind["gait"] != STROLL
                or length(vector_of(animal["velocity"])) < 0.6 * kind["speed"]
            ):
                rise = JUMP_SPEED
        elif animal["turn"] == 0:
            animal["turn"] = mix(-3.0, 3.0, roll(animal))
    stands = animal["on_ground"]
    before = Collider(ground, layer, forward, radius, height, velocity, rise, stands, False)
    collider = move_collider(grid, before, seconds, HEEDLESS)
    # Sliding along a wall can carry it where it never looked.
    if _danger(around, number, collider.ground, layer) > danger:
        held = Collider(
            ground, layer, forward, radius, height, (0.0, 0.0, 0.0), rise, stands, False
        )
        collider = move_collider(grid, held, seconds, HEEDLESS)
    note_collider(grid.lattice, animal, collider)


@helper
def _has_room(
    grid: CollisionGrid, ground: Vector, forward: Vector, layer: float, height: float
) -> bool:
    gather(grid, ground, forward, layer, layer + height)
    return clearance(grid, 0.0, 0.0, layer, layer + height)[0] > 0.1
