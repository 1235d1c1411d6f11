"""An upright cylinder, marched through blocks in its own frame so that it skips nothing."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.jit import helper, kernel
from planetcraft.physics.footprints import Space, away_from, clearance, gather, trace_outline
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


class Body(NamedTuple):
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


def standing_in(lattice: Lattice, cell: Cell, radius: float, height: float) -> Body:
    """A body in the middle of a cell's floor, facing along +i."""
    ground = ground_from_grid(lattice, cell.face, cell.i + 0.5, cell.j + 0.5)
    ahead = subtract(ground_from_grid(lattice, cell.face, cell.i + 1.0, cell.j + 0.5), ground)
    forward = unit(leveled(ahead, up_at(lattice, ground)))
    return Body(ground, float(cell.layer), forward, radius, height)


def moved_to(lattice: Lattice, body: Body, ground: Vector, layer: float, forward: Vector) -> Body:
    """At rest somewhere else. `forward` need not be level there."""
    ground = ground_from_position(lattice, ground)
    level = leveled(forward, up_at(lattice, ground))
    level = unit(level) if length(level) > 1e-6 else east_and_north(lattice, ground)[1]
    return Body(ground, layer, level, body.radius, body.height)


def overlaps(lattice: Lattice, body: Body, cell: Cell) -> bool:
    if not body.layer - 1 < cell.layer < body.layer + body.height - _SKIN:
        return False
    if math.dist(ground_from_grid(lattice, *cell[:3]), body.ground) > 3:
        return False
    outline = np.empty((4, 2))
    trace_outline(lattice, body.ground, body.forward, cell[:3], outline)
    return math.hypot(*away_from(outline, 0.0, 0.0)) < body.radius - _SKIN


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


@kernel
def move_body(space: Space, body: Body, seconds: float, keeps_footing: bool) -> Body:
    """Move at the body's velocity, which loses whatever part of it runs into a block.

    With `keeps_footing`, a body on the ground stops at a ledge as it would at a wall.
    """
    track = _Track(body.ground, body.forward, body.velocity, False)
    lift = _Lift(body.layer, body.rise, body.on_ground)
    while seconds > 0:
        speed = max(length(track.velocity), abs(lift.rise), 1e-9)
        unhindered = (lift.layer - space.ceiling) / max(-lift.rise, 1e-9)
        if unhindered * speed > _STRIDE:
            step = min(seconds, unhindered)
            track = _shifted(space.lattice, track, scaled(track.velocity, step))
            lift = _Lift(lift.layer + lift.rise * step, lift.rise, False)
        else:
            step = min(seconds, _STRIDE / speed)
            gather(space, track.ground, track.forward)
            lift = _climb(space, body, lift, step)
            track = _slide(space, body, track, lift.layer, step, keeps_footing and lift.on_ground)
        seconds -= step
    ground, forward, velocity, blocked = track
    layer, rise, on_ground = lift
    return Body(
        ground, layer, forward, body.radius, body.height, velocity, rise, on_ground, blocked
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
def _is_stuck(space: Space, body: Body, layer: float) -> bool:
    return clearance(space, 0.0, 0.0, layer, layer + body.height)[0] < body.radius - _SKIN


@helper
def _climb(space: Space, body: Body, lift: _Lift, seconds: float) -> _Lift:
    if _is_stuck(space, body, lift.layer):
        # A script can put a body in the ground, or the ground in a body. It comes out on top.
        layer = max(math.floor(lift.layer), 0) + 1.0
        while _is_stuck(space, body, layer):
            layer += 1.0
        return _Lift(layer, 0.0, True)
    layer = lift.layer + lift.rise * seconds
    if not _is_stuck(space, body, layer):
        return _Lift(layer, lift.rise, lift.on_ground and lift.rise == 0)
    if lift.rise < 0:
        return _Lift(float(math.floor(lift.layer)), 0.0, True)
    ceiling = math.floor(layer + body.height)
    return _Lift(max(ceiling - body.height - _SKIN, lift.layer), 0.0, False)


@helper
def _obstacle(space: Space, body: Body, at: Vector, footed: bool) -> Vector:
    """How far into a wall or past a ledge the body is at (x, y, layer), and the way back."""
    x, y, layer = at
    distance, away_x, away_y = clearance(space, x, y, layer, layer + body.height)
    if distance >= body.radius and footed:
        distance, away_x, away_y = clearance(space, x, y, layer - 1.0, layer)
        return distance - _LEDGE_GRIP * body.radius, -away_x, -away_y
    return body.radius - distance, away_x, away_y


@helper
def _slide(
    space: Space, body: Body, track: _Track, layer: float, seconds: float, footed: bool
) -> _Track:
    """March sideways. At each contact, go on with the part of the move that runs along it."""
    forward, blocked = track.forward, track.blocked
    right = cross(forward, up_at(space.lattice, track.ground))
    at, speed = (0.0, 0.0, layer), (dot(track.velocity, right), dot(track.velocity, forward), 0.0)
    for _ in range(_SLIDES):
        allowed = max(_obstacle(space, body, at, footed)[0], 0.0)
        free, hit = 0.0, seconds
        if _obstacle(space, body, advanced(at, speed, hit), footed)[0] <= allowed:
            at = advanced(at, speed, hit)
            break
        for _ in range(_REFINEMENTS):
            middle = 0.5 * (free + hit)
            depth = _obstacle(space, body, advanced(at, speed, middle), footed)[0]
            free, hit = (middle, hit) if depth <= allowed else (free, middle)
        _, away_x, away_y = _obstacle(space, body, advanced(at, speed, hit), footed)
        away = away_x, away_y, 0.0
        at, seconds, blocked = advanced(at, speed, free), seconds - free, True
        # A hair more than the part that runs into the wall, so that rounding never grips it.
        speed = advanced(speed, away, -1.001 * dot(speed, away) / (dot(away, away) + 1e-12))
    velocity = advanced(scaled(right, speed[0]), forward, speed[1])
    step = advanced(scaled(right, at[0]), forward, at[1])
    return _shifted(space.lattice, _Track(track.ground, forward, velocity, blocked), step)
