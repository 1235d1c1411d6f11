"""Animals that swim, fly or drift, in a group that keeps round its home.

Each is a point that steers. It sees only the chunks that are kept loaded round its home, and takes
all else for a wall, so its moves load nothing and never depend on what else is loaded.
"""

import math
from typing import Any, NamedTuple

from planetcraft.content.arrays import Bytes, Floats, Light, States
from planetcraft.game.body import Body
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import CLOSED, DRIFT, FLY, OPEN, SWIM, WATER, Traits
from planetcraft.game.entities.senses import (
    bearing,
    clamped,
    eased,
    fanned,
    move_seconds,
    nearest_player,
    note_move,
    roll,
    rows_around,
    set_vector,
    turned,
)
from planetcraft.game.state import Entities
from planetcraft.jit import brief_kernel, helper
from planetcraft.planet.lattice import (
    CHUNK,
    LAYERS,
    Lattice,
    column_from_position,
    ground_from_position,
    up_at,
)
from planetcraft.planet.noise import chance, mix, scramble
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    dot,
    length,
    leveled,
    scaled,
    subtract,
    unit,
    vector_of,
)
from planetcraft.world.columns import MISSING, Directory, find_column, packed_key

# Keeps a fin under the waves.
_HEADROOM = 0.3
_FARTHEST_LOOK = 24
_WAYS, _PROBES = 11, 4
_SLIPS, _SLIP = 5, 0.6
_FRIGHT_TICKS, _FLEEING_PACE = 45, 2.8
_STRANDED_TICKS = round(8 / TICK)
_FLOP_RISE, _FLOP_SPEED = 5.5, 2.4
# In layers a decision. A flock that has cleared a tree is still high when it comes round again.
_FLOOR_SINKS = 0.025


class _Space(NamedTuple):
    """Little, since it is passed to the helpers that are called most."""

    lattice: Lattice
    directory: Directory
    blocks: States
    media: Bytes


class SwarmSurroundings(NamedTuple):
    space: _Space
    body: int
    gravity: float
    ticks: int
    players: Floats
    light: Light
    kinds: Traits


class _Mates(NamedTuple):
    """The others of a group, as one of them sees them."""

    middle: Vector  # the step to it
    heading: Vector  # their mean
    apart: Vector  # away from those that are too close
    floor: float  # the highest that any has seen


def swarm_surroundings(
    body: Body, number: int, ticks: int, players: Floats, media: Bytes, kinds: Traits
) -> SwarmSurroundings:
    """Good until another chunk loads."""
    store = body.chunks.store
    space = _Space(body.lattice, store.directory, store.columns.blocks, media)
    light = store.columns.light
    return SwarmSurroundings(space, number, body.gravity, ticks, players, light, kinds)


@brief_kernel
def move_swarms(around: SwarmSurroundings, animals: Entities) -> None:
    """A kernel apart from the walkers', so that another process can compile it meanwhile."""
    for index in range(len(animals)):
        animal = animals[index]
        if (
            animal["body"] == around.body
            and animal["steps"]
            and around.kinds[animal["kind"]]["swarms"]
        ):
            _move(around, animals, index)


@helper
def _move(around: SwarmSurroundings, animals: Entities, index: int) -> None:
    animal, space, decides = animals[index], around.space, animals[index]["decides"]
    kind, ground = around.kinds[animal["kind"]], vector_of(animal["ground"])
    column, swims = _column_at(space, animal, ground), kind["gait"] == SWIM
    # Blocks may have been put where it is. It comes out on top.
    while animal["layer"] < LAYERS and (
        _medium(space, column, animal["layer"]) == CLOSED
        if swims
        else not _fits(space, kind, column, animal["layer"])
    ):
        animal["layer"] = math.floor(animal["layer"]) + 1.0
    if column != MISSING:
        animal["light"] = around.light[column, min(int(animal["layer"]), LAYERS - 1)]
    if swims and not _fits(space, kind, column, animal["layer"]):
        _flounder(space, animal, around.gravity, decides)
        return
    animal["stranded"], animal["on_ground"] = 0, False
    animal["ticks_left"] = max(animal["ticks_left"] - animal["steps"], 0)
    if decides:
        _decide(around, animal, _mates(animals, index, kind["spacing"]))
    _advance(space, animal, kind)


@helper
def _column_at(space: _Space, animal: Any, ground: Vector) -> int:
    face, i, j = column_from_position(space.lattice, ground)
    key = packed_key(face, i // CHUNK, j // CHUNK)
    for index in range(len(animal["territory"])):
        if animal["territory"][index] == key:
            return find_column(space.directory, face, i, j)
    return MISSING


@helper
def _medium(space: _Space, column: int, layer: float) -> int:
    if column == MISSING or layer < 0:
        return CLOSED
    return OPEN if layer >= LAYERS else int(space.media[space.blocks[column, int(layer)]])


@helper
def _fits(space: _Space, kind: Any, column: int, layer: float) -> bool:
    own, top = WATER if kind["gait"] == SWIM else OPEN, layer + kind["height"] + _HEADROOM
    return _medium(space, column, layer) == own and _medium(space, column, top) == own


@helper
def _end_of(space: _Space, column: int, layer: float, medium: int, step: int) -> float:
    """How far a medium goes on, up or down from a layer."""
    at = math.floor(layer) + 0.5
    while abs(at - layer) < _FARTHEST_LOOK and _medium(space, column, at) == medium:
        at += step
    return at - 0.5 * step


@helper
def _mates(animals: Entities, index: int, spacing: float) -> _Mates:
    animal, count, floor = animals[index], 0, animals[index]["floor"]
    middle = heading = apart = 0.0, 0.0, 0.0
    first, end = rows_around(index, len(animals))
    for row in range(first, end):
        other = animals[row]
        if row != index and other["group"] == animal["group"]:
            step = subtract(vector_of(other["ground"]), vector_of(animal["ground"]))
            distance = math.sqrt(dot(step, step) + (other["layer"] - animal["layer"]) ** 2)
            apart = advanced(apart, step, min(distance / spacing - 1.0, 0.0) / (distance + 1e-6))
            middle, heading = add(middle, step), add(heading, vector_of(other["forward"]))
            count, floor = count + 1, max(floor, other["floor"])
    share = 1.0 / max(count, 1)
    return _Mates(scaled(middle, share), scaled(heading, share), apart, floor)


@helper
def _decide(around: SwarmSurroundings, animal: Any, mates: _Mates) -> None:
    space, kind, ground = around.space, around.kinds[animal["kind"]], vector_of(animal["ground"])
    up, forward = up_at(space.lattice, ground), vector_of(animal["forward"])
    # A group shares a clock, so that it turns and dives as one.
    seed = animal["id"] if kind["gait"] == DRIFT else animal["group"]
    clock = around.ticks * TICK + 1000 * chance(scramble(seed))
    distance, toward, above = nearest_player(around.players, ground, animal["layer"])
    wish, pace = _course(animal, kind, mates, up, clock)
    rise = 0.9 * (_level(space, animal, kind, mates, clock) - animal["layer"])
    if animal["ticks_left"] > 0:
        wish, pace, rise = turned(forward, up, animal["turn"]), _FLEEING_PACE, animal["wanted_rise"]
    elif distance < kind["notices"]:
        # Each to its own side, so that they scatter.
        wish = turned(forward, up, bearing(forward, up, toward) + math.pi + 2 * roll(animal) - 1)
        pace, rise = _FLEEING_PACE, -math.copysign(kind["speed"] * roll(animal), above)
        animal["ticks_left"] = _FRIGHT_TICKS
    animal["wanted_speed"] = kind["speed"] * (min(pace, 1.4) if kind["gait"] == FLY else pace)
    animal["wanted_rise"] = clamped(rise, 0.45 * animal["wanted_speed"])
    # Probes can miss the corner of a block that has stopped it.
    swerve = 3 * roll(animal) - 1.5 if animal["blocked"] else 0.0
    animal["turn"] = _clear_turn(space, animal, kind, bearing(forward, up, wish) + swerve)
    if kind["gait"] == SWIM:
        # Slowly, it can turn round in a creek.
        animal["wanted_speed"] *= 1.0 - 0.2 * abs(animal["turn"])
    is_gliding = rise < 0.7 and math.sin(0.8 * clock + 0.9 * animal["id"]) < 0.1
    animal["wanted_effort"] = 0.0 if is_gliding else 1.0


@helper
def _course(
    animal: Any, kind: Any, mates: _Mates, up: Vector, clock: float
) -> tuple[Vector, float]:
    """The way that it would go if nothing were in it, and how fast against its usual speed."""
    forward = vector_of(animal["forward"])
    # The middle of its round wanders, so that no two rounds are alike.
    wander = math.sin(0.11 * clock), math.sin(0.15 * clock), math.sin(0.19 * clock)
    home = advanced(vector_of(animal["home"]), wander, 0.3 * kind["strays"])
    home = leveled(subtract(home, vector_of(animal["ground"])), up)
    distance = length(home)
    inward = scaled(home, 1.0 / distance) if distance > 1e-6 else forward
    whim = turned(forward, up, math.tau * roll(animal))
    if kind["gait"] == DRIFT:
        pull = max(distance - kind["strays"], 0.0)
        return advanced(advanced(forward, whim, 0.9), inward, pull), 0.4 + 1.2 * roll(animal)
    radius = kind["strays"] * (0.72 + 0.2 * math.sin(0.21 * clock))
    way = math.copysign(1.0, math.sin((0.13 if kind["gait"] == SWIM else 0.04) * clock))
    wish = advanced(scaled(cross(inward, up), way), inward, clamped(0.4 * (distance - radius), 1.5))
    wish = advanced(advanced(wish, mates.heading, 0.9), mates.middle, 0.18 / kind["spacing"])
    wish = advanced(advanced(wish, mates.apart, 2.0), whim, 0.15)
    behind = 0.1 * dot(mates.middle, forward) / kind["spacing"] + 0.4 * dot(mates.apart, forward)
    return wish, 1.0 + clamped(behind, 0.35)


@helper
def _level(space: _Space, animal: Any, kind: Any, mates: _Mates, clock: float) -> float:
    """The layer that it would be in."""
    ground, layer, forward = vector_of(animal["ground"]), animal["layer"], animal["forward"]
    column = _column_at(space, animal, ground)
    height = mix(kind["low"], kind["high"], 0.5 + 0.5 * math.sin(0.17 * clock))
    if kind["gait"] == DRIFT:
        return _end_of(space, column, layer, OPEN, -1) + height + 0.3 * math.sin(1.7 * clock)
    own = kind["spacing"] * chance(scramble(animal["id"]))
    if kind["gait"] == SWIM:
        bed, top = _end_of(space, column, layer, WATER, -1), _end_of(space, column, layer, WATER, 1)
        return min(max(top - height, bed + 0.5) + own, top - kind["height"] - 1.5 * _HEADROOM)
    floor = mates.floor - _FLOOR_SINKS
    for probe in range(_PROBES):
        ahead = advanced(ground, vector_of(forward), 0.6 * kind["speed"] * probe)
        column = _column_at(space, animal, ahead)
        if column != MISSING:
            floor = max(floor, _end_of(space, column, layer + 6, OPEN, -1))
    animal["floor"] = floor
    return floor + height + own


@helper
def _clear_turn(space: _Space, animal: Any, kind: Any, wanted: float) -> float:
    """The turn nearest to the one that is wanted, of those with the most room ahead."""
    ground, forward = vector_of(animal["ground"]), vector_of(animal["forward"])
    up, reach = up_at(space.lattice, ground), 0.6 + 0.7 * animal["wanted_speed"]
    best, most = wanted, -1
    for way in range(_WAYS):
        # Its own side first, or it would dither before a wall.
        angle = wanted - math.copysign(math.tau / _WAYS, wanted) * fanned(way)
        heading, room = turned(forward, up, angle), 0
        while room < _PROBES:
            ahead = advanced(ground, heading, mix(kind["radius"], reach, room / (_PROBES - 1)))
            if not _fits(space, kind, _column_at(space, animal, ahead), animal["layer"]):
                break
            room += 1
        if room > most:
            best, most = bearing(forward, up, heading), room
        if room == _PROBES:
            break
    return best


@helper
def _advance(space: _Space, animal: Any, kind: Any) -> None:
    ground, layer, seconds = vector_of(animal["ground"]), animal["layer"], move_seconds(animal)
    is_frightened = animal["ticks_left"] > 0 and kind["gait"] == SWIM
    fastest = kind["turns"] * (_FLEEING_PACE if is_frightened else 1.0)
    animal["spin"] = eased(
        animal, animal["spin"], clamped(1.5 * fastest * animal["turn"], fastest), 0.2
    )
    animal["turn"] -= animal["spin"] * seconds
    up = up_at(space.lattice, ground)
    forward = turned(vector_of(animal["forward"]), up, animal["spin"] * seconds)
    speed = eased(animal, length(vector_of(animal["velocity"])), animal["wanted_speed"], 0.07)
    rise = eased(animal, animal["rise"], animal["wanted_rise"], 0.06)

    column = MISSING
    # Where its nose would touch, it slips along the wall while it turns.
    for way in range(_SLIPS):
        slip = math.copysign(_SLIP, animal["turn"]) * fanned(way)
        heading = turned(forward, up, slip)
        step = speed * seconds * math.cos(slip)
        ahead = ground_from_position(space.lattice, advanced(ground, heading, step))
        nose = _column_at(space, animal, advanced(ahead, heading, kind["radius"]))
        column = _column_at(space, animal, ahead)
        animal["blocked"] = not (
            _fits(space, kind, nose, layer) and _fits(space, kind, column, layer)
        )
        if not animal["blocked"]:
            ground = ahead
            break
    if animal["blocked"]:
        column, speed = _column_at(space, animal, ground), 0.8 * speed
    if _fits(space, kind, column, layer + rise * seconds):
        layer += rise * seconds
    else:
        rise = 0.0
    _remember(space.lattice, animal, ground, layer, forward, speed)
    bank = clamped(-0.8 * animal["spin"], 0.8) if kind["gait"] == FLY else 0.0
    animal["rise"], animal["bank"] = rise, eased(animal, animal["bank"], bank, 0.06)
    animal["pitch"] = eased(animal, animal["pitch"], clamped(0.7 * rise / kind["speed"], 0.6), 0.1)
    animal["effort"] = eased(animal, animal["effort"], animal["wanted_effort"], 0.08)
    animal["stride"] += mix(kind["speed"], speed, 0.7) * seconds


@helper
def _flounder(space: _Space, animal: Any, gravity: float, decides: bool) -> None:
    """Out of water it falls, and flops towards any that is near. If it finds none, it goes."""
    ground, layer, seconds = vector_of(animal["ground"]), animal["layer"], move_seconds(animal)
    forward, speed = vector_of(animal["forward"]), length(vector_of(animal["velocity"]))
    rise = max(animal["rise"] - gravity * seconds, -0.9 / seconds)
    if animal["on_ground"] and decides and roll(animal) < 0.35:
        forward, speed, rise = _way_to_water(space, animal), _FLOP_SPEED, _FLOP_RISE
    ahead = ground_from_position(space.lattice, advanced(ground, forward, speed * seconds))
    if _medium(space, _column_at(space, animal, ahead), layer) != CLOSED:
        ground = ahead
    is_stopped = _medium(space, _column_at(space, animal, ground), layer + rise * seconds) == CLOSED
    animal["on_ground"] = is_stopped and rise < 0
    if animal["on_ground"]:
        layer, speed = float(math.floor(layer)), 0.0
    animal["rise"] = 0.0 if is_stopped else rise
    _remember(space.lattice, animal, ground, layer + animal["rise"] * seconds, forward, speed)
    animal["bank"] = eased(animal, animal["bank"], 0.5 * math.pi, 0.1)
    animal["stride"] += _FLOP_SPEED * seconds
    animal["stranded"] += animal["steps"]
    animal["leaves"] |= animal["stranded"] > _STRANDED_TICKS


@helper
def _way_to_water(space: _Space, animal: Any) -> Vector:
    ground, forward = vector_of(animal["ground"]), vector_of(animal["forward"])
    up = up_at(space.lattice, ground)
    for probe in range(6 * _WAYS):
        heading = turned(forward, up, math.tau * fanned(probe % _WAYS) / _WAYS)
        column = _column_at(space, animal, advanced(ground, heading, 1.0 + probe // _WAYS))
        top = _end_of(space, column, animal["layer"], OPEN, -1)
        if _medium(space, column, top - 0.5) == WATER:
            return heading
    return turned(forward, up, math.tau * roll(animal))


@helper
def _remember(
    lattice: Lattice, animal: Any, ground: Vector, layer: float, forward: Vector, speed: float
) -> None:
    note_move(lattice, animal, ground, layer)
    forward = unit(leveled(forward, up_at(lattice, ground)))
    set_vector(animal["forward"], forward)
    set_vector(animal["velocity"], scaled(forward, speed))
