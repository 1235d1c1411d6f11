"""The places that a survivor is shown the way to: their graves, the rocket, and the goal's."""

import math
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from planetcraft.client.loading import in_background
from planetcraft.content.survival.items import title_of
from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import PLANET
from planetcraft.game.items.scope import current_goal, is_replaced
from planetcraft.game.state import GameState, PlayerState
from planetcraft.game.survivor import Place
from planetcraft.planet.lattice import ground_from_grid
from planetcraft.planet.places import describe_way
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.locate import locate
from planetcraft.planet.vectors import Vector
from planetcraft.ui.markers import Mark

_CORE = "core"
_MOST_GRAVES = 3
_LEAST_WALK = 128.0  # metres, before a nearer place is looked for


class Landmarks:
    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._game, self._player = game, player
        self._sought, self._sought_from = "", player.collider.ground
        self._search: Future[Vector | None] | None = None
        self._found: Vector | None = None

    def marks(self) -> list[Mark]:
        """On the player's body. The goal's is among them once it has been found."""
        player = self._player
        if player.mode != "survival":
            return []
        body = player.body.name
        graves = [it for it in player.graves if it.body == body][-_MOST_GRAVES:]
        marks = [Mark("grave", "Grave", self._ground_of(it)) for it in graves]
        marks += [
            Mark("rocket", "Rocket", it.ground) for it in self._game.rockets() if it.body == body
        ]
        if (place := self._goal_place()) and place != _CORE and (ground := self._nearest(place)):
            marks.append(Mark("goal", title_of(place), ground))
        return marks

    def ways(self) -> tuple[tuple[str, str], ...]:
        """A glyph and some words for the goal's place, and for the last grave."""
        player, ways = self._player, []
        if (place := self._goal_place()) == _CORE:
            core = player.body.chunks.terrain.recipe.core
            if core and player.collider.layer > max(it[1] for it in core.ceiling):
                ways.append(("goal", "The core is straight down"))
        elif place and (ground := self._nearest(place)):
            way = describe_way(player.body.lattice, player.collider.ground, ground)
            ways.append(("goal", f"{title_of(place)}: {way}"))
        ways += [("grave", f"Grave: {self.way_to(it)}") for it in player.graves[-1:]]
        return tuple(ways)

    def way_to(self, place: Place) -> str:
        body, collider = self._player.body, self._player.collider
        if place.body != body.name:
            return f"on the {place.body}"
        rise = round(place.cell[3] - collider.layer)
        way = describe_way(body.lattice, collider.ground, self._ground_of(place))
        return way + f", {abs(rise)} {'up' if rise > 0 else 'down'}" * (abs(rise) > 3)

    def _ground_of(self, place: Place) -> Vector:
        face, i, j, _ = place.cell
        return ground_from_grid(self._player.body.lattice, face, i + 0.5, j + 0.5)

    def _goal_place(self) -> str:
        player, goal = self._player, current_goal(self._game, self._player)
        if not goal or player.body.name != PLANET or player.ride or is_replaced(self._game, goal):
            return ""
        return goal.place

    def _nearest(self, place: str) -> Vector | None:
        """A search can take seconds, so it has a thread to itself, and nothing waits for it."""
        here, start = self._player.collider.ground, self._sought_from
        if self._search and self._search.done():
            self._found, self._search = self._search.result() or self._found, None
        has_walked = self._found and math.dist(here, start) > max(
            math.dist(self._found, start), _LEAST_WALK
        )
        if place != self._sought or (has_walked and not self._search):
            self._found = self._found if place == self._sought else None
            self._sought, self._sought_from = place, here
            terrain = self._player.body.chunks.terrain
            self._search = in_background(partial(_located, terrain, place, here))
        return self._found


def _located(terrain: Terrain, place: str, start: Vector) -> Vector | None:
    with suppress(PlanetcraftError):
        return locate(terrain, place, start).ground
    return None
