"""A bed is where one wakes, and it passes the night once every survivor is in one."""

from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import PLANET, TICK
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.survival import journal
from planetcraft.game.survival.night import is_night
from planetcraft.game.survival.reports import tell
from planetcraft.game.survivor import SLEEP_SECONDS, Place
from planetcraft.planet.lattice import Cell
from planetcraft.planet.sun import prime_hour

_WAKING_HOUR = 6.5


def lie_down(game: Game, player: Player, cell: Cell) -> None:
    if player.body.name != PLANET:
        raise PlanetcraftError("nobody can sleep without air")
    player.bed, player.home = Place(PLANET, cell), player.pose
    journal.review(game, player, "bed")
    if is_night(game, player.body, player.collider.ground):
        player.asleep = TICK
    else:
        tell(game, player, "You will wake here. At night, a bed brings the morning")


def doze(game: Game) -> None:
    """One tick of it. Those on the moon have no night to share."""
    survivors = [it for it in game.survivors if it.body.name == PLANET and not it.ride]
    for player in survivors:
        controls = player.controls
        is_woken = player.asleep > 2 * SLEEP_SECONDS and (
            controls.jump or controls.forward or controls.right
        )
        player.asleep = player.asleep + TICK if player.asleep and not is_woken else 0.0
    if survivors and all(it.asleep > SLEEP_SECONDS for it in survivors):
        game.hour = prime_hour(survivors[0].body.lattice, survivors[0].position, _WAKING_HOUR)
        for player in survivors:
            player.asleep = 0.0
