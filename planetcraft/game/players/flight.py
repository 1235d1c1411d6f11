"""How fast a player flies, and how high. Lengths are in layers at the player's own height."""

import math

from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.players.velocity import approach, steered
from planetcraft.game.space import companion_of, transform
from planetcraft.game.state import BodyState
from planetcraft.physics.collider import Collider
from planetcraft.planet.lattice import (
    LAYERS,
    SEA_LEVEL,
    Cell,
    altitude_from_layer,
    is_round,
    layer_from_altitude,
    scale_at,
)
from planetcraft.planet.vectors import advanced, dot, leveled, scaled

_FLY, _FLY_UP, _GRIP = 11.0, 8.0, 7.0
# Below this clearance flight is slow enough to build by.
_BUILDING_CLEARANCE = 12.0
_SECONDS_TO_ORBIT, _SECONDS_TO_FULL_THRUST = 10.0, 1.5
_FASTEST_ORBIT = 0.3  # radians a second
_HIGHEST_ORBIT = 6.0  # in radii above the sea
_FLAT_CEILING, _FLAT_RADIUS = 640.0, 256.0
_BRAKING = 1.5  # the share of its headroom that a climb may use in a second


def highest_layer(game: Game, body: BodyState) -> float:
    """The planet's holds the moon's whole orbit. Only a cruise can pass the moon's."""
    lattice, orbit = body.lattice, game.orbit
    if not is_round(lattice):
        return _FLAT_CEILING
    if orbit and body.name == MOON:
        return layer_from_altitude(lattice, (orbit.arrival + orbit.departure) / 2 - lattice.radius)
    beyond_moon = orbit.distance + 1.1 * orbit.departure - lattice.radius if orbit else 0.0
    altitude = max(_HIGHEST_ORBIT * lattice.radius, beyond_moon)
    return max(layer_from_altitude(lattice, altitude), LAYERS + 8.0)


def fly(game: Game, player: Player, column: Cell) -> Collider:
    """Thrust builds up while keys are held, which keeps a tap short at any height."""
    lattice, collider, controls = player.body.lattice, player.collider, player.controls
    held = controls.forward or controls.right or controls.jump or controls.sneak
    player.thrust = min(player.thrust + TICK / _SECONDS_TO_FULL_THRUST, 1.0) if held else 0.0
    boost, hurry = player.thrust**2 * _boost(game, player, column), 2.0 if controls.sprint else 1.0
    speed = hurry * (_FLY + min(boost, _FASTEST_ORBIT * (lattice.radius or _FLAT_RADIUS)))
    rise = (hurry * _FLY_UP + boost) * (bool(controls.jump) - bool(controls.sneak))
    if player.body.name == MOON:
        headroom = max(highest_layer(game, player.body) - collider.layer, 0.0)
        rise = min(rise, _BRAKING * headroom)
    if controls.cruise:
        (gaze, right), share = (
            player.orientation,
            max(math.hypot(controls.forward, controls.right), 1),
        )
        wanted = scaled(gaze, float(controls.forward * (hurry * _FLY + boost) / share))
        wanted = advanced(wanted, right, float(controls.right * speed / share))
        rise += dot(wanted, player.up)
        x, y, z = (
            approach(now, goal, _GRIP)
            for now, goal in zip(collider.velocity, leveled(wanted, player.up), strict=True)
        )
        velocity = x, y, z
    else:
        velocity = steered(lattice, collider, controls, speed, _GRIP)
    return collider._replace(velocity=velocity, rise=approach(collider.rise, rise, _GRIP))


def cruising_speed(game: Game, player: Player) -> float:
    return _FLY + _boost(game, player, player.cell)


def climb_rate(game: Game) -> float:
    """The share of their clearance by which a flyer's speed exceeds the lowest."""
    radius = game.bodies[PLANET].lattice.radius or _FLAT_RADIUS
    return math.log1p(radius / _BUILDING_CLEARANCE) / _SECONDS_TO_ORBIT


def _boost(game: Game, player: Player, column: Cell) -> float:
    """It grows in step with the clearance, so a climb is exponential and an approach slows.

    Each body allows some speed in metres, and the least counts, whichever body the player is on.
    """
    rate = climb_rate(game)

    def allowed(clearance: float, scale: float) -> float:
        return _FLY * scale + rate * max(clearance - _BUILDING_CLEARANCE * scale, 0.0)

    own_scale = scale_at(player.body.lattice, player.collider.layer)
    speed = allowed(_clearance(player, column), own_scale)
    if other := companion_of(game, player.body.name):
        apart = math.dist(player.position, transform(game, player.body.name, other.name).origin)
        speed = min(speed, allowed(apart - other.lattice.radius, apart / other.lattice.radius))
    return speed / own_scale - _FLY


def _clearance(player: Player, column: Cell) -> float:
    """Metres above the highest block, or the sea."""
    chunks, layer, floor = player.body.chunks, player.collider.layer, SEA_LEVEL
    if layer < chunks.ceiling:
        floor = max(chunks.surface(*column[:3]).layer, floor)
    return altitude_from_layer(chunks.lattice, layer) - altitude_from_layer(chunks.lattice, floor)
