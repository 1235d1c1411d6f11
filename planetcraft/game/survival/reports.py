"""Tells a survivor's screen and ears what has happened."""

from planetcraft.game.events import Reply, SurvivalAction, SurvivalEvent
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.planet.vectors import Vector


def report(
    game: Game,
    player: Player,
    action: SurvivalAction,
    subject: str = "",
    amount: float = 1,
    at: Vector | None = None,
) -> None:
    body, position = player.body.name, at or player.position
    game.events.emit(SurvivalEvent(action, player.id, body, position, subject, amount))


def tell(game: Game, player: Player, text: str) -> None:
    game.events.emit(Reply(player.id, 0, text))
