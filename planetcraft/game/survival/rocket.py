"""Standing a rocket up, boarding it, and climbing out. It needs no fuel, so it strands nobody."""

import math
from typing import Any

from msgspec.structs import replace

from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.game import Game
from planetcraft.game.players import crew
from planetcraft.game.players.motion import face
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.space import transform
from planetcraft.game.survival import journal
from planetcraft.game.survival.night import sun_over
from planetcraft.game.survival.reports import report, tell
from planetcraft.game.survival.shelter import safe_cell, stand_in
from planetcraft.game.survival.vitals import is_protected
from planetcraft.game.survivor import COUNTDOWN, Ride
from planetcraft.planet.lattice import Cell, column_from_position, ground_from_position, up_at
from planetcraft.planet.orientation import turned_toward
from planetcraft.planet.vectors import Vector, cross, dot, subtract, unit
from planetcraft.world.nearby import columns_near

# From the point under the planet, so that it hangs low enough to be seen.
_FROM_THE_MIDDLE = math.radians(58)


def stand(game: Game, body: Body, kind: str, cell: Cell) -> None:
    _check_sky(body, cell)
    game.entities.spawn(kind, body, cell)


def board(game: Game, player: Player, row: Any) -> None:
    body, store = player.body, game.entities
    if not game.orbit:
        raise PlanetcraftError("a flat world has no moon to fly to")
    ground, layer = store.collider_of(row)[:2]
    _check_sky(body, cell := Cell(*column_from_position(body.lattice, ground), math.ceil(layer)))
    player.history.check(body, [cell])
    if body.name == PLANET:
        goal, spot, pad = MOON, _landing_site(game), ground
    else:
        # One that has never been at home goes to where its pilot's is.
        home = player.home.ground if player.home else transform(game, PLANET, MOON).origin
        pad = tuple(row["pad"].tolist()) if row["pad"].any() else home
        goal, spot = PLANET, ground_from_position(game.body(PLANET).lattice, pad)
    store.remove(store.rows["id"] == row["id"])
    ride = Ride(goal, spot, pad, up_at(body.lattice, ground), waits=crew.is_awaited(game, player))
    _take_seat(game, player, ground, layer, ride)


def join_crew(game: Game, player: Player, pilot: Player) -> None:
    assert pilot.ride
    _take_seat(game, player, *pilot.collider[:2], replace(pilot.ride, pilot=pilot.id))


def _take_seat(game: Game, player: Player, ground: Vector, layer: float, ride: Ride) -> None:
    player.place(player.body, Pose(ground, layer, player.collider.forward, player.pitch, True))
    player.ride, player.opened = ride, ()
    report(game, player, "board")
    if ride.goal == MOON and not is_protected(game, player, "vacuum"):
        tell(game, player, "You are not wearing a space helmet")


def follow(game: Game, player: Player, was_on: Body) -> None:
    """After a rider's move."""
    ride, body = player.ride, player.body
    assert ride
    if body is not was_on:
        player.ride = replace(
            ride, nose=transform(game, body.name, was_on.name).direction(ride.nose)
        )
    if not ride.pilot:
        crew.steer_for_all(game, player)
    is_afloat = body.chunks.blocks.table.liquid[body.chunks.block(player.cell)]
    if ride.seconds < COUNTDOWN and player.controls.sneak:
        crew.hand_over(game, player)
        climb_out(game, player)
    elif COUNTDOWN <= ride.seconds < COUNTDOWN + TICK:
        report(game, player, "lift_off")
    elif body.name == ride.goal and (player.collider.on_ground or is_afloat):
        report(game, player, "land")
        climb_out(game, player)
        journal.review(game, player, "moon" if body.name == MOON else None)


def climb_out(game: Game, player: Player) -> None:
    ride, body, store = player.ride, player.body, game.entities
    assert ride
    pose = Pose(*player.collider[:3])
    if not ride.pilot:
        store.add(store.next_id, "rocket", body, pose)["pad"] = ride.pad
        for it in crew.passengers_of(game, player):
            # They are a moment behind, and have only to come down.
            it.ride = it.ride and replace(it.ride, pilot=-1, hovers=False)
    player.ride = None
    stand_in(player, body, safe_cell(game, body, player.cell, beyond=3.5))
    face(
        player,
        subtract(pose.ground, player.collider.ground)
        if pose.ground != player.collider.ground
        else pose.forward,
    )


def _check_sky(body: Body, cell: Cell) -> None:
    """Its neighbours too, at the height of its nose, since it is wider than a column."""
    for distance, column in columns_near(body.lattice, cell, 1):
        if body.chunks.surface(*column[:3]).layer >= cell.layer + 3 * bool(distance):
            raise PlanetcraftError("a rocket needs open sky above it, and a block's room all round")


def _landing_site(game: Game) -> Vector:
    """On the side that faces the planet, and as far into the sunlight as that allows."""
    moon, under = game.body(MOON), unit(transform(game, MOON, PLANET).origin)
    side = unit(cross((0.0, 0.0, 1.0), under))
    angle = math.copysign(_FROM_THE_MIDDLE, dot(side, sun_over(game, moon)))
    return ground_from_position(moon.lattice, turned_toward(under, side, angle))
