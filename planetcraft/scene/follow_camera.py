"""Where a player's camera is: at their eye, over their shoulder, or chasing their rocket."""

import math
from typing import NamedTuple

from planetcraft.game.pose import Gaze
from planetcraft.game.state import GameState
from planetcraft.planet.lattice import up_at
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.orientation import Orientation, orientation_of, turned_toward
from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
)
from planetcraft.scene.camera_boom import free_share
from planetcraft.scene.effects.exhaust import air_at, height_over_land
from planetcraft.scene.models.avatar import ROCKET_MIDDLE, Avatar, model_scale

# In layers. The view crosses the player's own aim at `_FOCUS`, about the middle of their reach.
_BEHIND, _ASIDE, _ABOVE, _FOCUS = 3.3, 0.85, 0.35, 3.2
_CHASE, _CHASE_AT_FULL_THRUST = 8.5, 11.0
# In radians. The chase looks down a little, to keep the land in view.
_TILT, _STEEPEST = 0.22, 1.56
_GLIDE_SECONDS, _RIDE_GLIDE_SECONDS, _RECOVERY = 0.3, 1.4, 4.0
_SHAKE, _KICK = 0.0035, 0.06


class _Shot(NamedTuple):
    eye: Vector
    orientation: Orientation


class FollowCamera:
    def __init__(self, game: GameState, avatar: Avatar) -> None:
        self._game, self._avatar, self._player = game, avatar, avatar.player
        self._mode, self._body = "eye", avatar.player.body
        self._last: Gaze | None = None
        self._left: tuple[Vector, Orientation] | None = None
        """How far off the camera was when its mode changed, and how it was turned."""
        self._glide = self._glide_seconds = self._boom = 1.0

    @property
    def is_at_eye(self) -> bool:
        return self._mode == "eye" and self._glide >= 1

    def animate(self, seconds: float) -> None:
        self._glide = min(self._glide + seconds / self._glide_seconds, 1.0)
        self._boom = mix(self._boom, 1.0, -math.expm1(-_RECOVERY * seconds))

    def gaze(self, third_person: bool, shakes: bool) -> Gaze:
        player, lattice = self._player, self._player.body.lattice
        own, was = player.gaze(self._game.progress), self._mode
        self._mode = "chase" if player.ride else "shoulder" if third_person else "eye"
        if player.body is not self._body:
            self._body, self._last, self._glide = player.body, None, 1.0
        is_new = self._mode != was and self._last
        if self.is_at_eye and not is_new:
            self._last = gaze = own
        else:
            pivot, shot = self._wanted(own)
            if is_new and self._last:
                self._left = subtract(self._last.eye, shot.eye), self._orientation(self._last)
                is_ride = "chase" in (was, self._mode)
                self._glide_seconds = _RIDE_GLIDE_SECONDS if is_ride else _GLIDE_SECONDS
                # After a death or a teleport there is nothing to glide from.
                far = 3 * _CHASE_AT_FULL_THRUST * model_scale(lattice, pivot)
                self._glide, self._boom = float(length(self._left[0]) > far), 1.0
            eye, orientation = self._gliding(shot)
            eye = self._clear_of_blocks(pivot, eye)
            self._last = gaze = Gaze(eye, *orientation.angles(up_at(lattice, eye)))
        return self._shaken(gaze) if shakes and (player.ride or self._avatar.hurt < 1) else gaze

    def _orientation(self, gaze: Gaze) -> Orientation:
        return orientation_of(up_at(self._body.lattice, gaze.eye), *gaze[1:])

    def _wanted(self, own: Gaze) -> tuple[Vector, _Shot]:
        """With the point that it must keep in sight."""
        lattice, orientation = self._body.lattice, self._orientation(own)
        scale, up = model_scale(lattice, own.eye), up_at(lattice, own.eye)
        if ride := self._player.ride:
            rocket = self._avatar.basis()
            pivot = advanced(rocket.origin, rocket.up, ROCKET_MIDDLE)
            boom, orientation = (
                mix(_CHASE, _CHASE_AT_FULL_THRUST, ride.thrust),
                orientation.turned(0, -_TILT),
            )
            # Looking up from the pad, it stays over the ground rather than closing in.
            room = (height_over_land(self._body.chunks, rocket.origin) + ROCKET_MIDDLE - 1) / boom
            back = advanced(orientation.gaze, up, min(room - dot(orientation.gaze, up), 0.0))
            return pivot, _Shot(advanced(pivot, back, -boom * scale), orientation)
        if self._mode == "eye":
            return own.eye, _Shot(own.eye, orientation)
        ahead, right = orientation
        offset = advanced(
            advanced(scaled(ahead, -_BEHIND), right, _ASIDE), cross(right, ahead), _ABOVE
        )
        # It is turned about the vertical, which keeps the horizon level.
        span = _FOCUS + self._boom * _BEHIND
        leftward, down = (math.atan(self._boom * it / span) for it in (_ASIDE, _ABOVE))
        forward = turned_toward(own.forward, cross(up, own.forward), leftward)
        orientation = orientation_of(up, forward, max(own.pitch - down, -_STEEPEST), own.roll)
        return own.eye, _Shot(advanced(own.eye, offset, scale), orientation)

    def _gliding(self, shot: _Shot) -> _Shot:
        if self._glide >= 1 or not self._left:
            return shot
        (offset, before), left = self._left, smoothstep(1.0, 0.0, self._glide)
        # Round the vertical, since the two views may be opposite.
        up = up_at(self._body.lattice, shot.eye)
        old, new = before.angles(up), shot.orientation.angles(up)
        leftward = cross(up, new.forward)
        turn = left * math.atan2(dot(old.forward, leftward), dot(old.forward, new.forward))
        angles = mix(new.pitch, old.pitch, left), mix(new.roll, old.roll, left)
        orientation = orientation_of(up, turned_toward(new.forward, leftward, turn), *angles)
        return _Shot(advanced(shot.eye, offset, left), orientation)

    def _clear_of_blocks(self, pivot: Vector, eye: Vector) -> Vector:
        """It closes in at once, and backs off gently."""
        way, scale = subtract(eye, pivot), model_scale(self._body.lattice, pivot)
        self._boom = free_share(self._body.chunks, pivot, way, scale, self._boom)
        return advanced(pivot, way, self._boom)

    def _shaken(self, gaze: Gaze) -> Gaze:
        now, hurt, ride = self._game.seconds, self._avatar.hurt, self._player.ride
        kick = _KICK * math.sin(math.pi * hurt**0.5) * (1 - hurt)
        shake = (
            _SHAKE * ride.thrust * (0.25 + 0.75 * air_at(self._body.chunks, gaze.eye))
            if ride
            else 0
        )
        return gaze._replace(
            pitch=gaze.pitch + 0.4 * kick + shake * (math.sin(47 * now) + math.sin(29 * now)) / 2,
            roll=gaze.roll + kick + shake * math.sin(37 * now),
        )
