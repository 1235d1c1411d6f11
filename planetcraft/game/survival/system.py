"""Survival's part of a tick. In a world that nobody has survived in, it does next to nothing."""

from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.game.events import Refusal
from planetcraft.game.game import Game
from planetcraft.game.players.motion import move_player
from planetcraft.game.players.player import Player
from planetcraft.game.survival import (
    actions,
    death,
    drops,
    husbandry,
    journal,
    night,
    rocket,
    sleep,
    slots,
    vitals,
)
from planetcraft.game.survival.growth import GrowthSystem
from planetcraft.game.survival.harvest import forget, spill
from planetcraft.game.survival.monsters import MonsterSystem
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import chunk_of

_TICKS_A_PICKUP, _TICKS_A_ROUND = 5, 30


def move(game: Game, player: Player) -> None:
    """Any player, with what may come of it."""
    body, before = player.body, player.collider
    move_player(game, player)
    if player.ride:
        rocket.follow(game, player, body)
    elif player.mode == "survival" and player.collider.on_ground and not before.on_ground:
        vitals.land(game, player, max(-before.rise, 0.0))
    if not player.controls.attack or player.ride or player.asleep:
        player.digging = None
        return
    try:
        actions.attack(game, player)
    except DamagedError:
        raise
    except PlanetcraftError as error:
        game.events.emit(Refusal(player.id, 0, error))


class SurvivalSystem:
    def __init__(self, game: Game) -> None:
        self._game, self._monsters, self._growth = game, MonsterSystem(game), GrowthSystem(game)

    def tick(self) -> None:
        game = self._game
        self._monsters.tick()
        self._growth.tick()
        if game.ticks % _TICKS_A_ROUND == 2:
            self._forget_what_is_gone()
        if not (survivors := game.survivors):
            return
        for body in game.bodies.values():
            spill(game, body, body.updates.destroyed)
        if game.ticks % _TICKS_A_ROUND == 3:
            drops.merge(game)
            husbandry.breed(game)
        sleep.doze(game)
        for player in survivors:
            self._look_after(player)

    def _look_after(self, player: Player) -> None:
        game = self._game
        # Each in ticks of their own, so that a crowd makes no spike.
        turn = game.ticks + player.id
        if turn % vitals.TICKS_A_STEP == 0:
            vitals.step(game, player)
            slots.shut_if_gone(game, player)
        if not player.vitals.health:
            death.die(game, player)
        if turn % _TICKS_A_PICKUP == 0 and not player.ride:
            drops.draw_in(game, player)
        if turn % _TICKS_A_ROUND == 7:
            night.visit(game, player)
            husbandry.lure(game, player)
            journal.review(game, player)

    def _forget_what_is_gone(self) -> None:
        """A builder or a script may have taken a beacon or a grave away."""
        game = self._game
        graves = (it for player in game.players.values() for it in player.graves)
        for place in (*game.beacons, *graves):
            chunks, cell = game.body(place.body).chunks, Cell(*place.cell)
            if chunk_of(cell) in chunks and chunks.blocks.names[chunks.block(cell)] not in (
                journal.BEACON,
                "grave",
            ):
                forget(game, place)
