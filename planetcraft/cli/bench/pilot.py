"""Flies from one body to the other, by the keys that a player would hold."""

import math
from collections.abc import Iterator
from itertools import count

from planetcraft.client.game_loop import GameLoop
from planetcraft.desktop.input_events import KeyPress
from planetcraft.game.commands import Face, SetFlying
from planetcraft.game.space import is_in_space, transform
from planetcraft.game.state import PlayerState
from planetcraft.planet.vectors import Vector, advanced, dot, pitched, subtract, unit

_TURN_A_FRAME, _AIMED = 0.1, math.cos(0.2)


def flight_to(loop: GameLoop, goal: str, place: Vector) -> Iterator[None]:
    """Yield for each frame: up above the air, round to face the goal, and straight for it.

    The `place` to make for is in the goal's axes.
    """
    session, keys = loop.session, loop.frontend.preferences.settings.keys
    game, player, presses = session.game, session.player, count()

    def hold(action: str) -> None:
        # Whole seconds apart, or two would be a double tap.
        loop.frontend.bindings.press(KeyPress(keys[action][0], time=next(presses)))

    session.send(SetFlying(True))
    while not is_in_space(player):
        hold("jump")
        yield
    while not _has_landed(player, goal):
        gaze = pitched(player.collider.forward, player.up, player.pose.pitch)
        wanted = unit(
            subtract(transform(game, player.body.name, goal).point(place), player.position)
        )
        session.send(
            Face(
                advanced(gaze, wanted, _TURN_A_FRAME / max(math.dist(gaze, wanted), _TURN_A_FRAME))
            )
        )
        if dot(gaze, wanted) > _AIMED:
            hold("forward")
        yield


def _has_landed(player: PlayerState, goal: str) -> bool:
    collider = player.collider
    return player.body.name == goal and (collider.on_ground or collider.blocked)
