"""Several in one rocket. Each flies the same course by themselves, and the pilot steers for all."""

import math

from msgspec.structs import replace

from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import SEATS
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.survivor import COUNTDOWN
from planetcraft.planet.vectors import dot, subtract

_BOARDED_WITHIN, _AWAITED_WITHIN = 6.0, 16.0


def passengers_of(game: Game, pilot: Player) -> list[Player]:
    return [it for it in game.players.values() if it.ride and it.ride.pilot == pilot.id]


def is_awaited(game: Game, pilot: Player) -> bool:
    """Whether someone is near who could still come aboard."""
    return len(passengers_of(game, pilot)) + 1 < SEATS and any(
        it is not pilot and not it.ride and _apart(it, pilot) < _AWAITED_WITHIN
        for it in game.players.values()
    )


def pilot_ahead(game: Game, player: Player) -> Player | None:
    """Of a rocket that has not left yet."""
    for it in game.players.values():
        is_on_pad = it.ride and not it.ride.pilot and it.ride.seconds < COUNTDOWN
        if is_on_pad and _apart(it, player) < _BOARDED_WITHIN:
            if (
                dot(subtract(it.collider.ground, player.collider.ground), player.collider.forward)
                < 0
            ):
                continue
            if len(passengers_of(game, it)) + 1 >= SEATS:
                raise PlanetcraftError(f"a rocket has {SEATS} seats")
            return it
    return None


def steer_for_all(game: Game, pilot: Player) -> None:
    assert pilot.ride
    ride = pilot.ride = replace(
        pilot.ride,
        waits=pilot.ride.waits and not pilot.controls.jump and is_awaited(game, pilot),
        hovers=bool(pilot.controls.jump),
    )
    for it in passengers_of(game, pilot):
        assert it.ride
        it.ride = replace(it.ride, spot=ride.spot, waits=ride.waits, hovers=ride.hovers)


def hand_over(game: Game, pilot: Player) -> None:
    """To a passenger, if there is one. There is still just one rocket."""
    if pilot.ride and (crew := passengers_of(game, pilot)):
        for it in (*crew, pilot):
            assert it.ride
            it.ride = replace(it.ride, pilot=0 if it is crew[0] else crew[0].id)
    if pilot.ride and pilot.ride.pilot:
        # Nobody will steer for them when they come back.
        pilot.ride = replace(pilot.ride, waits=False, hovers=False)


def _apart(first: Player, second: Player) -> float:
    a, b = first.collider, second.collider
    is_same_body = first.body is second.body
    return math.dist((*a.ground, a.layer), (*b.ground, b.layer)) if is_same_body else math.inf
