"""An upright cylinder, marched through blocks in its own frame so that it skips nothing."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from planetcraft.content.blocks.forms import Bounds
from planetcraft.content.sides import FINE
from planetcraft.jit import brief_kernel, helper
from planetcraft.physics.collision import (
    CollisionGrid,
    away_from,
    clearance,
    gather,
    has_boxes,
    overlap,
    trace_box,
    trace_outline,
)
from planetcraft.planet.lattice import (
    Cell,
    Lattice,
    ground_from_grid,
    ground_from_position,
    up_at,
)
from planetcraft.planet.places import east_and_north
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
)

# A stride and a radius together must stay inside the columns that touch the body's own.
_STRIDE = 0.25
# Walls hold a body off by this much more than floors reach, so that it never catches on a wall.
_SKIN = 1e-3
_REFINEMENTS = 12
_SLIDES = 3
_LEDGE_GRIP = 0.6
STEP_HEIGHT = 0.6
# A fence reaches this far above its cell.
_OVERHANG = 0.5
_NUDGES, _NUDGE, _NUDGE_WAYS = 5, 0.1, 8


class Collider(NamedTuple):
    """Lengths are in layers at the body's own height, and speeds in those per second."""

    ground: Vector
    layer: float  # of the feet
    forward: Vector  # level, and of unit length
    radius: float
    height: float
    velocity: Vector = (0.0, 0.0, 0.0)  # level
    rise: float = 0.0
    on_ground: bool = False
    blocked: bool = False  # a wall was in the way of its last move


def standing_in(lattice: Lattice, cell: Cell, radius: float, height: float) -> Collider:
    """A body in the middle of a cell's floor, facing along +i."""
    ground = ground_from_grid(lattice, cell.face, cell.i + 0.5, cell.j + 0.5)
    ahead = subtract(ground_from_grid(lattice, cell.face, cell.i + 1.0, cell.j + 0.5), ground)
    forward = unit(leveled(ahead, up_at(lattice, ground)))
    return Collider(ground, float(cell.layer), forward, radius, height)


def moved_to(
    lattice: Lattice, collider: Collider, ground: Vector, layer: float, forward: Vector
) -> Collider:
    """At rest somewhere else. `forward` need not be level there."""
    ground = ground_from_position(lattice, ground)
    level = leveled(forward, up_at(lattice, ground))
    level = unit(level) if length(level) > 1e-6 else east_and_north(lattice, ground)[1]
    return Collider(ground, layer, level, collider.radius, collider.height)


def overlaps(lattice: Lattice, collider: Collider, cell: Cell, boxes: Iterable[Bounds]) -> bool:
    if math.dist(ground_from_grid(lattice, *cell[:3]), collider.ground) > 3:
        return False
    (column, outline), feet = np.empty((2, 4, 2)), collider.layer - cell.layer
    trace_outline(lattice, collider.ground, collider.forward, cell[:3], column)
    for box in boxes:
        if box[5] / FINE > feet and box[2] / FINE < feet + collider.height - _SKIN:
            trace_box(column, box, outline)
            if math.hypot(*away_from(outline, 0.0, 0.0)) < collider.radius - _SKIN:
                return True
    return False


class _Track(NamedTuple):
    """The level part of a body's motion."""

    ground: Vector
    forward: Vector
    velocity: Vector
    blocked: bool


class _Lift(NamedTuple):
    """The upright part."""

    layer: float
    rise: float
    on_ground: bool


@brief_kernel
def move_collider(
    grid: CollisionGrid, collider: Collider, seconds: float, keeps_footing: bool
) -> Collider:
    """Move at the body's velocity, which loses whatever part of it runs into a block.

    On the ground it walks up a step of up to `STEP_HEIGHT`.
    With `keeps_footing`, a body on the ground stops at a ledge as it would at a wall.
    """
    track = _Track(collider.ground, collider.forward, collider.velocity, False)
    lift = _Lift(collider.layer, collider.rise, collider.on_ground)
    while seconds > 0:
        speed = max(length(track.velocity), abs(lift.rise), 1e-9)
        unhindered = (lift.layer - grid.ceiling - _OVERHANG) / max(-lift.rise, 1e-9)
        if unhindered * speed > _STRIDE:
            step = min(seconds, unhindered)
            track = _shifted(grid.lattice, track, scaled(track.velocity, step))
            lift = _Lift(lift.layer + lift.rise * step, lift.rise, False)
        else:
            step = min(seconds, _STRIDE / speed)
            _look_around(grid, collider, track, lift.layer)
            if _is_stuck(grid, collider, lift.layer):
                track, lift = _freed(grid, collider, track, lift)
            else:
                lift = _climb(grid, collider, lift, step)
            track, lift = _walk(grid, collider, track, lift, step, keeps_footing and lift.on_ground)
        seconds -= step
    ground, forward, velocity, blocked = track
    layer, rise, on_ground = lift
    return Collider(
        ground, layer, forward, collider.radius, collider.height, velocity, rise, on_ground, blocked
    )


@helper
def _shifted(lattice: Lattice, track: _Track, step: Vector) -> _Track:
    """Carry the heading and the velocity along, so that they follow a great circle."""
    ground = ground_from_position(lattice, add(track.ground, step))
    up = up_at(lattice, ground)
    return _Track(
        ground, unit(leveled(track.forward, up)), leveled(track.velocity, up), track.blocked
    )


@helper
def _is_stuck(grid: CollisionGrid, collider: Collider, layer: float) -> bool:
    return clearance(grid, 0.0, 0.0, layer, layer + collider.height)[0] < collider.radius - _SKIN


@helper
def _look_around(grid: CollisionGrid, collider: Collider, track: _Track, layer: float) -> None:
    gather(grid, track.ground, track.forward, layer, layer + collider.height)


@helper
def _overlap(grid: CollisionGrid, collider: Collider, layer: float) -> tuple[float, float]:
    return overlap(grid, (0.0, 0.0, layer), collider.radius - _SKIN, collider.height, math.inf)


@helper
def _freed(
    grid: CollisionGrid, collider: Collider, track: _Track, lift: _Lift
) -> tuple[_Track, _Lift]:
    """A script can put a body in the ground, or the ground in a body. It comes out on top.

    But a door that is shut on it only pushes it aside.
    """
    layer, right = lift.layer, cross(track.forward, up_at(grid.lattice, track.ground))
    if has_boxes(grid) and _overlap(grid, collider, layer)[1] > layer + STEP_HEIGHT:
        for nudge in range(_NUDGES * _NUDGE_WAYS):
            reach, angle = _NUDGE * (1 + nudge // _NUDGE_WAYS), math.tau * nudge / _NUDGE_WAYS
            x, y = reach * math.cos(angle), reach * math.sin(angle)
            if clearance(grid, x, y, layer, layer + collider.height)[0] >= collider.radius:
                track = _shifted(grid.lattice, track, advanced(scaled(right, x), track.forward, y))
                _look_around(grid, collider, track, layer)
                return track, lift
    layer = max(layer, 0.0)
    _look_around(grid, collider, track, layer)
    while _is_stuck(grid, collider, layer):
        layer = _overlap(grid, collider, layer)[1]
        _look_around(grid, collider, track, layer)
    return track, _Lift(layer, 0.0, True)


@helper
def _climb(grid: CollisionGrid, collider: Collider, lift: _Lift, seconds: float) -> _Lift:
    layer = lift.layer + lift.rise * seconds
    bottom, top = _overlap(grid, collider, layer)
    if bottom > top:
        return _Lift(layer, lift.rise, lift.on_ground and lift.rise == 0)
    if lift.rise < 0:
        return _Lift(top, 0.0, True)
    return _Lift(max(bottom - collider.height - _SKIN, lift.layer), 0.0, False)


@helper
def _walk(
    grid: CollisionGrid,
    collider: Collider,
    track: _Track,
    lift: _Lift,
    seconds: float,
    footed: bool,
) -> tuple[_Track, _Lift]:
    """Slide along the top of any step that is ahead, if that ends on it. Else along the floor."""
    if lift.on_ground and has_boxes(grid):
        right = cross(track.forward, up_at(grid.lattice, track.ground))
        x, y = dot(track.velocity, right) * seconds, dot(track.velocity, track.forward) * seconds
        limit = lift.layer + STEP_HEIGHT
        step = overlap(grid, (x, y, lift.layer), collider.radius, STEP_HEIGHT, limit)[1]
        if step > lift.layer and not _is_stuck(grid, collider, step):
            raised = _slide(grid, collider, track, step, seconds, footed)
            _look_around(grid, collider, raised, step)
            if _is_stuck(grid, collider, step - _SKIN):
                return raised, _Lift(step, 0.0, True)
            _look_around(grid, collider, track, lift.layer)
    return _slide(grid, collider, track, lift.layer, seconds, footed), lift


@helper
def _obstacle(grid: CollisionGrid, collider: Collider, at: Vector, footed: bool) -> Vector:
    """How far into a wall or past a ledge the body is at (x, y, layer), and the way back."""
    x, y, layer = at
    distance, away_x, away_y = clearance(grid, x, y, layer, layer + collider.height)
    if distance >= collider.radius and footed:
        distance, away_x, away_y = clearance(grid, x, y, layer - STEP_HEIGHT, layer)
        return distance - _LEDGE_GRIP * collider.radius, -away_x, -away_y
    return collider.radius - distance, away_x, away_y


@helper
def _slide(
    grid: CollisionGrid,
    collider: Collider,
    track: _Track,
    layer: float,
    seconds: float,
    footed: bool,
) -> _Track:
    """March sideways. At each contact, go on with the part of the move that runs along it."""
    forward, blocked = track.forward, track.blocked
    right = cross(forward, up_at(grid.lattice, track.ground))
    at, speed = (0.0, 0.0, layer), (dot(track.velocity, right), dot(track.velocity, forward), 0.0)
    for _ in range(_SLIDES):
        allowed = max(_obstacle(grid, collider, at, footed)[0], 0.0)
        free, hit = 0.0, seconds
        if _obstacle(grid, collider, advanced(at, speed, hit), footed)[0] <= allowed:
            at = advanced(at, speed, hit)
            break
        for _ in range(_REFINEMENTS):
            middle = 0.5 * (free + hit)
            depth = _obstacle(grid, collider, advanced(at, speed, middle), footed)[0]
            free, hit = (middle, hit) if depth <= allowed else (free, middle)
        _, away_x, away_y = _obstacle(grid, collider, advanced(at, speed, hit), footed)
        away = away_x, away_y, 0.0
        at, seconds, blocked = advanced(at, speed, free), seconds - free, True
        # A hair more than the part that runs into the wall, so that rounding never grips it.
        speed = advanced(speed, away, -1.001 * dot(speed, away) / (dot(away, away) + 1e-12))
    velocity = advanced(scaled(right, speed[0]), forward, speed[1])
    step = advanced(scaled(right, at[0]), forward, at[1])
    return _shifted(grid.lattice, _Track(track.ground, forward, velocity, blocked), step)
