"""Flies a rocket: straight up, across to the other body, and down to its spot. In layers.

A rider moves as any flyer does, so `spaceflight.py` takes them over the border between bodies.
"""

import math

import numpy as np
from msgspec.structs import replace

from planetcraft.game.constants import MOON, TICK
from planetcraft.game.game import Game
from planetcraft.game.players import flight
from planetcraft.game.players.player import Player
from planetcraft.game.players.velocity import approach
from planetcraft.game.space import transform
from planetcraft.game.survivor import COUNTDOWN, Ride
from planetcraft.physics.collider import Collider
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    altitude_from_layer,
    ground_from_position,
    scale_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.orientation import turned_toward
from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    leveled,
    scaled,
    subtract,
    unit,
)

_GRIP, _TURN = 7.0, 1.1
_TOUCHDOWN, _BRAKING = 1.6, 0.7
# It closes on its spot this much faster than on the ground, so that it ends up going straight down.
_HOMING, _LEAST_DESCENT, _LEAST_CLIMB = 1.5, 0.15, 0.2
_STEERING = 5.0


def drive(game: Game, player: Player) -> Collider:
    ride, collider, up = player.ride, player.collider, player.up
    assert ride
    if ride.waits:
        return collider._replace(velocity=(0.0, 0.0, 0.0), rise=0.0)
    flown = ride.seconds + TICK - COUNTDOWN
    if flown <= 0:
        player.ride = replace(
            ride, seconds=ride.seconds + TICK, thrust=0.4 * smoothstep(-2.5, 0, flown)
        )
        return collider._replace(velocity=(0.0, 0.0, 0.0), rise=0.0)
    height, is_arriving = _height(player), player.body.name == ride.goal
    ride = _steered(player, ride, height) if is_arriving and not ride.pilot else ride
    way = _way(game, player, ride, height)
    speed = min(
        flight.cruising_speed(game, player), 3 * math.expm1(min(0.3 * flown + 0.02 * flown**2, 30))
    )
    if is_arriving:
        speed = min(speed, _TOUCHDOWN + max(_BRAKING, flight.climb_rate(game)) * height)
    wanted = scaled(way, speed)
    if is_arriving and ride.hovers and height < player.body.lattice.radius:
        wanted = advanced(leveled(wanted, up), up, _STEERING)
    is_braking = is_arriving and (
        ride.goal == MOON or length(player.position) < 3 * player.body.lattice.radius
    )
    thrust = approach(ride.thrust, 0.6 if is_braking else 0.15 if is_arriving else 1.0, 2.0)
    nose = _turned(ride.nose, up if is_braking else way)
    player.ride = replace(ride, seconds=ride.seconds + TICK, thrust=thrust, nose=nose)
    x, y, z = (
        approach(*it, _GRIP) for it in zip(collider.velocity, leveled(wanted, up), strict=True)
    )
    return collider._replace(
        velocity=(x, y, z), rise=approach(collider.rise, dot(wanted, up), _GRIP)
    )


def _height(player: Player) -> float:
    """Above whatever it would come down on, in layers as thick as its own."""
    chunks, layer, floor = player.body.chunks, player.collider.layer, SEA_LEVEL
    if layer < chunks.ceiling + 8:
        table, states = (
            chunks.blocks.table,
            chunks.column_states(player.cell)[: max(int(layer), 0) + 1],
        )
        floor = (
            int(np.flatnonzero(table.solid[states] | (table.liquid[states] != 0)).max(initial=0))
            + 1
        )
    lattice = chunks.lattice
    return max(
        altitude_from_layer(lattice, layer) - altitude_from_layer(lattice, floor), 0.0
    ) / scale_at(lattice, layer)


def _steered(player: Player, ride: Ride, height: float) -> Ride:
    """The keys move the spot, as the pilot faces."""
    controls, forward = player.controls, player.collider.forward
    if not (controls.forward or controls.right):
        return ride
    way = advanced(
        scaled(forward, float(controls.forward)), cross(forward, player.up), float(controls.right)
    )
    spot = advanced(ride.spot, way, (_STEERING + 0.3 * height) * TICK)
    return replace(ride, spot=ground_from_position(player.body.lattice, spot))


def _way(game: Game, player: Player, ride: Ride, height: float) -> Vector:
    """Of unit length."""
    body, goal = player.body, game.bodies[ride.goal].lattice
    here = transform(game, ride.goal, body.name).point(player.position)
    over, spot = unit(here), unit(ride.spot)
    aside = math.atan2(length(cross(over, spot)), dot(over, spot)) * min(
        length(here), 2 * goal.radius
    )
    above = (
        height * scale_at(goal, player.collider.layer)
        if body.name == ride.goal
        else length(here) - goal.radius
    )
    way = scaled(over, -max(above - aside, _LEAST_DESCENT * above, 0.2))
    if length(toward := leveled(subtract(spot, over), over)) > 1e-12:
        way = advanced(way, unit(toward), _HOMING * aside)
    way = unit(transform(game, body.name, ride.goal).direction(way))
    if body.name == ride.goal:
        return way
    # Round the body that it is leaving, and never back down to it.
    way = unit(advanced(way, player.up, max(_LEAST_CLIMB - dot(way, player.up), 0.0)))
    free = smoothstep(1.0, 1.3, length(player.position) / edge_of_space(body.lattice))
    return unit(advanced(scaled(player.up, 1 - free), way, free))


def _turned(nose: Vector, goal: Vector) -> Vector:
    angle, aside = math.acos(min(max(dot(nose, goal), -1.0), 1.0)), leveled(goal, nose)
    if angle < _TURN * TICK:
        return goal
    if length(aside) < 1e-9:
        aside = cross(nose, (nose[1], nose[2], -nose[0]))
    return unit(turned_toward(nose, unit(aside), _TURN * TICK))
