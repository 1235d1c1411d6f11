"""Takes a player between the planet and its moon, with no jump in place, velocity or view.

The moon's axes turn about the planet. Towards the moon, space itself is made to move with them
more and more, so at the border a player's motion reads the same from either side.
"""

import math

from planetcraft.game.body import Body
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.space import transform
from planetcraft.game.state import Selection
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import (
    Lattice,
    ground_from_position,
    is_round,
    layer_from_position,
    position_from_ground,
    scale_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.orbit import CLEAR_OF_SPACE
from planetcraft.planet.orientation import Orientation, turned_toward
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

_DRAGGING_FROM = 0.3  # of the way from the planet's edge of space to the moon's border
# The share of a roll that is taken out in a second, and the most radians.
_LEVELLING, _LEVELLING_IN_SPACE, _FASTEST_LEVELLING = 2.5, 1.2, 1.8
_RIDERS_LEVELLING = 0.4  # the most radians a second by which their picture turns
_LEVEL = 1e-4


def depth_in_space(lattice: Lattice, position: Vector) -> float:
    """0 up to the edge of space, and 1 from well before a change of body."""
    if not is_round(lattice):
        return 0.0
    return smoothstep(1.0, (1 + CLEAR_OF_SPACE) / 2, length(position) / edge_of_space(lattice))


def cross_space(game: Game, player: Player) -> None:
    """After a tick's move."""
    if not (orbit := game.orbit):
        return
    position = player.position
    if player.body.name == MOON:
        if length(position) > orbit.departure:
            _change_body(game, player, game.bodies[PLANET])
    elif (behind := length(position) - edge_of_space(player.body.lattice)) > 0:
        apart = math.dist(position, transform(game, PLANET, MOON).origin)
        way = behind / (behind + max(apart - orbit.departure, 0.0))
        _drag(game, player, smoothstep(_DRAGGING_FROM, 1.0, way))
        if apart < orbit.arrival:
            _change_body(game, player, game.bodies[MOON])


def level_view(player: Player) -> None:
    """Take out some of a roll. In space that never moves the gaze, and waits for a horizon."""
    if not player.roll:
        return
    free = depth_in_space(player.body.lattice, player.position) * player.controls.cruise
    rates = _LEVELLING * (1 - free), _LEVELLING_IN_SPACE * free * math.cos(player.pitch) ** 2
    fastest = _FASTEST_LEVELLING
    if player.ride:
        fastest = min(fastest, _RIDERS_LEVELLING / max(math.cos(player.pitch), _LEVEL))
    most = fastest / max(sum(rates) * abs(player.roll), fastest)
    by_turning, by_rolling = (rate * most * player.roll * TICK for rate in rates)
    # Looking nearly up or down, a roll can be traded for a heading, and the picture hardly moves.
    ahead = player.collider.forward
    forward = turned_toward(ahead, cross(ahead, player.up), by_turning * math.sin(player.pitch))
    player.collider = player.collider._replace(forward=unit(forward))
    player.roll -= by_turning + by_rolling
    player.roll *= abs(player.roll) > _LEVEL


def _drag(game: Game, player: Player, share: float) -> None:
    if not share:
        return
    back, forth = transform(game, MOON, PLANET, ticks_ago=1), transform(game, PLANET, MOON)

    # Both frames have the planet's centre at rest, so a position turns as a direction does.
    def dragged(vector: Vector) -> Vector:
        return advanced(vector, subtract(forth.direction(back.direction(vector)), vector), share)

    gaze, right = map(dragged, player.orientation)
    motion = dragged(player.position), dragged(_velocity(player))
    _put(player, *motion, Orientation(unit(gaze), unit(right)))


def _change_body(game: Game, player: Player, body: Body) -> None:
    now, before = (transform(game, body.name, player.body.name, ago) for ago in (0, 1))
    last_eye = before.point(position_from_ground(player.body.lattice, *player.last_eye))
    motion = now.point(player.position), now.direction(_velocity(player))
    orientation = Orientation._make(map(now.direction, player.orientation))
    player.body, player.selection = body, Selection()
    _put(player, *motion, orientation)
    player.last_eye = _ground_and_layer(body.lattice, last_eye)


def _ground_and_layer(lattice: Lattice, position: Vector) -> tuple[Vector, float]:
    return ground_from_position(lattice, position), layer_from_position(lattice, position)


def _velocity(player: Player) -> Vector:
    """In metres a second."""
    collider = player.collider
    in_layers = advanced(collider.velocity, player.up, collider.rise)
    return scaled(in_layers, scale_at(player.body.lattice, collider.layer))


def _put(player: Player, position: Vector, velocity: Vector, orientation: Orientation) -> None:
    ground, layer = _ground_and_layer(player.body.lattice, position)
    up, in_layers = unit(ground), scaled(velocity, 1 / scale_at(player.body.lattice, layer))
    player.collider = player.collider._replace(
        ground=ground, layer=layer, velocity=leveled(in_layers, up), rise=dot(in_layers, up)
    )
    player.orient(orientation)
