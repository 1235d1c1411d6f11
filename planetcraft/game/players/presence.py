"""Players joining and leaving."""

from collections import deque

from planetcraft.errors import PlanetcraftError
from planetcraft.game.community.guard import Guard
from planetcraft.game.constants import PLANET, STARTING_HOUR
from planetcraft.game.controls import Controls
from planetcraft.game.game import Game
from planetcraft.game.players.crew import hand_over
from planetcraft.game.players.player import HEIGHT, RADIUS, STARTING_HOTBAR, Player
from planetcraft.game.players.start import world_start
from planetcraft.game.pose import Pose
from planetcraft.game.state import Selection
from planetcraft.physics.collider import standing_in
from planetcraft.planet.lattice import Cell
from planetcraft.planet.sun import prime_hour

# Undo outlasts a dropped link, but neither guests nor those who have left can fill the memory.
_STEPS_KEPT_REMOTE, _STEPS_KEPT_AWAY = 500, 32


def join(game: Game, name: str, at: tuple[str, Cell] | None, key: str) -> None:
    if name and any(player.name == name for player in game.players.values()):
        raise PlanetcraftError(f"{name} is already playing")
    role = game.members.enrol(name, key).role if key else "owner"
    player = game.absent.get(name) or _new_player(game, name)
    if at:
        _stand(game, player, *at)
    elif name not in game.absent:
        _start(game, player)
    player.role, player.is_remote, player.history.guard = role, bool(key), Guard(game, player)
    if key:
        player.history.done = deque(player.history.done, _STEPS_KEPT_REMOTE)
    game.absent.pop(name, None)
    game.players[player.id] = player


def leave(game: Game, number: int) -> None:
    if player := game.players.pop(number, None):
        # A large edit that was under way stays as far as it got, as one step of the history.
        if player.job:
            player.job.work.close()
        player.job, player.job_progress, player.controls = None, None, Controls()
        player.opened, player.digging, player.asleep = (), None, 0.0
        player.clipboard, player.selection = None, Selection()
        player.history.undone.clear()
        while len(player.history.done) > _STEPS_KEPT_AWAY:
            player.history.done.popleft()
        hand_over(game, player)
        if player.name:
            game.absent[player.name] = player


def _new_player(game: Game, name: str) -> Player:
    game.next_player_id += 1
    hotbar = list(map(game.registry.blocks.id_of, STARTING_HOTBAR))
    return Player(
        id=game.next_player_id - 1, name=name, body=game.body(PLANET), hotbar=hotbar, mode=game.mode
    )


def _stand(game: Game, player: Player, body_name: str, cell: Cell) -> None:
    body = game.body(body_name)
    player.place(body, Pose(*standing_in(body.lattice, cell, RADIUS, HEIGHT)[:3]))
    below = body.chunks.block(cell._replace(layer=cell.layer - 1))
    player.collider = player.collider._replace(
        on_ground=bool(game.registry.blocks.table.solid[below])
    )


def _start(game: Game, player: Player) -> None:
    """The starting place becomes home, and for a world's first player it is morning there."""
    lattice = player.body.lattice
    player.place(player.body, world_start(game))
    player.collider = player.collider._replace(on_ground=True)
    player.home = player.pose
    if not (game.players or game.absent):
        game.hour = prime_hour(lattice, player.position, STARTING_HOUR)
