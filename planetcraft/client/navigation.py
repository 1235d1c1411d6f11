"""What the HUD says of where a player is: the compass, and in space the way to each body."""

import math
import time
from collections.abc import Callable

from planetcraft.game.constants import PLANET
from planetcraft.game.space import is_in_space, transform
from planetcraft.game.state import GameState, PlayerState
from planetcraft.game.survivor import COUNTDOWN
from planetcraft.planet.lattice import altitude_from_position, position_from_ground, scale_at
from planetcraft.planet.places import describe_distance, describe_place, heading_from_forward
from planetcraft.planet.sun import describe_hour, local_hour
from planetcraft.planet.vectors import Vector, subtract
from planetcraft.render.camera import camera_for
from planetcraft.render.gl.context import Size
from planetcraft.render.view import View
from planetcraft.ui.compass import Bearings
from planetcraft.ui.markers import Mark, Marker, on_screen

# Painting text is slow, and nobody reads digits that change faster.
_TEXT_SECONDS = 0.2
_WAYPOINTS_ON_COMPASS, _MARKS_ON_COMPASS = 12, 8


class Navigation:
    def __init__(
        self, game: GameState, player: PlayerState, marks: Callable[[], list[Mark]] = list
    ) -> None:
        self._game, self._player, self._find_marks = game, player, marks
        self._marks: list[Mark] = []
        self._caption, self._distances, self._text_ends = "", dict[str, str](), 0.0

    def bearings(self) -> Bearings:
        self._refresh_text()
        player = self._player
        lattice, here = player.body.lattice, player.collider.ground
        goals = [it for it in player.waypoints.values() if it.body == player.body.name]
        return Bearings(
            round(heading_from_forward(lattice, here, player.collider.forward), 1),
            self._caption,
            tuple(
                heading_from_forward(lattice, here, subtract(it.ground, here))
                for it in goals[-_WAYPOINTS_ON_COMPASS:]
                if it.ground != here
            ),
            tuple(
                (
                    round(heading_from_forward(lattice, here, subtract(it.ground, here)), 1),
                    it.glyph,
                    it.color,
                )
                for it in self._marks[:_MARKS_ON_COMPASS]
                if it.ground != here
            ),
        )

    def markers(self, view: View, size: Size) -> tuple[Marker, ...]:
        if not self._is_travelling:
            return ()
        self._refresh_text()
        camera, markers = camera_for(view, size), []
        for name, (position, _) in self._goals().items():
            text = f"{name}  {self._distances.get(name, '')}"
            markers.append(Marker(text, *on_screen(camera, position)))
        return tuple(markers)

    @property
    def _is_travelling(self) -> bool:
        player = self._player
        is_aloft = player.ride is not None and player.ride.seconds > COUNTDOWN
        return is_aloft or (player.flying and player.controls.cruise) or is_in_space(player)

    def _goals(self) -> dict[str, tuple[Vector, float]]:
        """Each as a ball, in the player's axes."""
        game, here = self._game, self._player.body.name
        goals = {
            name.title(): (transform(game, here, name).origin, body.lattice.radius)
            for name, body in game.bodies.items()
        }
        if ride := self._player.ride:
            return {ride.goal.title(): goals[ride.goal.title()]} if ride.goal != here else {}
        if home := self._player.home:
            position = position_from_ground(game.bodies[home.body].lattice, home.ground, home.layer)
            goals["Home"] = transform(game, here, home.body).point(position), 0.0
        return goals

    def _refresh_text(self) -> None:
        if (now := time.perf_counter()) < self._text_ends:
            return
        game, player, self._text_ends = self._game, self._player, now + _TEXT_SECONDS
        lattice, collider = player.body.lattice, player.collider
        self._marks = [] if player.ride else self._find_marks()
        if self._is_travelling:
            speed = math.hypot(*collider.velocity, collider.rise) * scale_at(
                lattice, collider.layer
            )
            altitude = describe_distance(altitude_from_position(lattice, player.position))
            self._caption = (
                f"{altitude} over the {player.body.name}   ·   {describe_distance(speed)}/s"
            )
            self._distances = {
                name: describe_distance(math.dist(position, player.position) - radius)
                for name, (position, radius) in self._goals().items()
            }
        else:
            hour = local_hour(
                lattice, collider.ground, game.hour, transform(game, player.body.name, PLANET)
            )
            self._caption = (
                f"{describe_place(lattice, collider.ground)}   ·   {describe_hour(hour)}"
            )
