"""Turns an idle rider's view, so that where they are going stays in the picture."""

import math

from planetcraft.game.space import transform
from planetcraft.game.state import GameState, PlayerState
from planetcraft.game.survivor import COUNTDOWN
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.vectors import cross, dot, length, subtract, unit

# In seconds: since the view was last turned by hand, and since lifting off.
_IDLE, _CLIMB = 2.0, 2.5
# The share of what is left that is turned in a second, and the most radians.
_EASE, _FASTEST = 1.6, 0.6
# The rocket is in the middle of the picture, so the goal is kept a little over or under that.
_UNDER_THE_GOAL, _OF_THE_DIP = 0.08, 0.72
_LEVEL = 0.25


class RiderView:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self._player, self._idle = game, player, 0.0

    def turn(self, seconds: float, is_looking: bool) -> tuple[float, float]:
        """In radians, right and up."""
        ride = self._player.ride
        self._idle = 0.0 if is_looking or not ride else self._idle + seconds
        if not ride or self._idle < _IDLE or ride.seconds < COUNTDOWN + _CLIMB:
            return 0.0, 0.0
        begun = min(self._idle - _IDLE, ride.seconds - COUNTDOWN - _CLIMB)
        most, ease = _FASTEST * smoothstep(0.0, 1.0, begun) * seconds, -math.expm1(-_EASE * seconds)
        right, up = (min(max(ease * it, -most), most) for it in self._wanted(ride.goal))
        return right, up

    def _wanted(self, goal: str) -> tuple[float, float]:
        player, (_, forward, pitch, roll) = self._player, self._player.gaze()
        if goal == player.body.name:
            # Looking straight down, the roll that a change of body leaves goes unseen.
            if abs(roll) > _LEVEL:
                return 0.0, -math.pi / 2 - pitch
            dip = math.acos(min(player.body.lattice.radius / length(player.position), 1.0))
            return 0.0, -_OF_THE_DIP * dip - pitch
        way = unit(subtract(transform(self._game, player.body.name, goal).origin, player.position))
        right, ahead = dot(way, cross(forward, player.up)), dot(way, forward)
        level = math.hypot(right, ahead)
        # Overhead, a turn would spin the picture and bring it no nearer.
        rightward = math.atan2(right, ahead) * smoothstep(0.1, 0.6, level)
        elevation = math.atan2(dot(way, player.up), level)
        return rightward, elevation - _UNDER_THE_GOAL - pitch
