"""The console's commands for finding one's way."""

import math
import re
from difflib import get_close_matches

from planetcraft import arguments
from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import (
    AddWaypoint,
    RemoveWaypoint,
    Send,
    SetHome,
    SetHour,
    Teleport,
    Travel,
)
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.pose import Pose
from planetcraft.game.space import transform
from planetcraft.game.state import GameState, PlayerState
from planetcraft.limits import FLAT_REACH
from planetcraft.names import find_name
from planetcraft.planet.lattice import Lattice, ground_from_position, is_round
from planetcraft.planet.orientation import turned_toward
from planetcraft.planet.places import describe_place, describe_way, ground_from_place
from planetcraft.planet.sun import describe_hour, heavens, local_hour, prime_hour
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.locate import locate, place_finders
from planetcraft.planet.transform import Transform
from planetcraft.planet.vectors import cross, dot, unit

_HOURS = {"dawn": 6, "morning": 9, "day": 10, "noon": 12, "dusk": 18, "night": 22, "midnight": 0}
_NUMBER = r"(?:[xy] *)?([-+]?(?:\d{1,12}\.?\d*|\.\d+)) *°? *([nsew]?)"
_PLACE = re.compile(rf"{_NUMBER}[ ,]+{_NUMBER}(?:[ ,]+(\d{{1,12}}\.?\d*))?")
_WAYPOINTS_LISTED = 16
_ASIDE = math.radians(75)


class TravelCommands:
    def __init__(self, game: GameState, player: PlayerState, send: Send) -> None:
        self._game, self._player, self._send = game, player, send

    @property
    def _terrain(self) -> Terrain:
        return self._player.body.chunks.terrain

    @property
    def _lattice(self) -> Lattice:
        return self._player.body.lattice

    @property
    def _places(self) -> list[str]:
        return list(place_finders(self._terrain))

    @property
    def _bodies(self) -> list[str]:
        return list(self._game.bodies) if self._game.orbit else []

    @property
    def _friends(self) -> dict[str, PlayerState]:
        return {it.name: it for it in self._game.players.values() if it is not self._player}

    @property
    def _from_planet(self) -> Transform:
        return transform(self._game, self._player.body.name, PLANET)

    def all(self) -> list[ConsoleCommand]:
        place = "LATITUDE LONGITUDE" if is_round(self._lattice) else "X Y"
        return [
            ConsoleCommand(
                f"tp {place} [HEIGHT] | NAME",
                "Go to a place (HEIGHT metres up), waypoint, friend, body or kind of place",
                self._teleport,
                lambda _: [*self._player.waypoints, *self._friends, *self._bodies, *self._places],
                is_creative=True,
            ),
            ConsoleCommand(
                "time [HH:MM | noon | …]",
                "Tell or set the local time",
                self._time,
                lambda _: _HOURS,
            ),
            ConsoleCommand(
                "locate PLACE",
                "Find the nearest biome, town, cave or the like",
                self._locate,
                lambda _: self._places,
            ),
            ConsoleCommand(
                "waypoint [NAME | remove NAME]",
                "List waypoints, mark this place, or remove one",
                self._waypoint,
                lambda _: [f"remove {name}" for name in self._player.waypoints],
            ),
            ConsoleCommand(
                "home [set]",
                "Go home, or make this place home",
                self._home,
                lambda _: ["set"],
                is_creative=True,
            ),
            ConsoleCommand(
                "seed", "Tell this world's seed", lambda _: f"Seed\t{self._terrain.seed}"
            ),
        ]

    def _go(self, pose: Pose) -> str:
        self._send(Teleport(pose))
        return f"Arrived at {describe_place(self._game.bodies[pose.body].lattice, pose.ground)}"

    def _go_to_body(self, name: str) -> str:
        if name not in self._bodies:
            raise PlanetcraftError(f"a flat world has no {name} to go to")
        lattice, home = self._game.bodies[name].lattice, self._player.home
        if home and home.body == name:
            return self._go(home)
        # Where the other body hangs low in the sky, on whichever side is nearer the sun.
        sun = heavens(lattice, self._game.hour, transform(self._game, name, PLANET))[0]
        other = transform(self._game, name, PLANET if name == MOON else MOON).origin
        toward = unit(other)
        side = cross((0.0, 0.0, 1.0), toward)
        place = turned_toward(toward, side, math.copysign(_ASIDE, dot(side, sun)))
        ground, faces = (ground_from_position(lattice, it) for it in (place, other))
        self._send(Travel(ground, faces=faces, body=name))
        return ""

    def _teleport(self, words: str) -> str:
        if name := find_name(words, self._player.waypoints):
            return self._go(self._player.waypoints[name])
        if (kind := _place_name(words)).removeprefix("the_") in (MOON, PLANET):
            return self._go_to_body(kind.removeprefix("the_"))
        if kind in self._places:
            ground, layer, seen_from = locate(self._terrain, kind, self._player.collider.ground)
            if seen_from:
                self._send(Travel(seen_from, faces=ground))
            else:
                # Facing onward, since the nearest part of a region has the rest of it ahead.
                self._send(Travel(ground, faces_onward=True, layer=layer))
            return ""
        if match := _PLACE.fullmatch(words.lower().replace("\N{MINUS SIGN}", "-")):
            a, b = (float(match[n]) * (-1 if match[n + 1] in ("s", "w") else 1) for n in (1, 3))
            a, b = (b, a) if match[2] in ("e", "w") and is_round(self._lattice) else (a, b)
            for value in (a, b):
                arguments.real("each coordinate", value, -FLAT_REACH // 2, FLAT_REACH // 2)
            self._send(Travel(ground_from_place(self._lattice, a, b), float(match[5] or 0) or None))
            return ""
        if name := find_name(words, self._friends):
            return self._go(self._friends[name].pose)
        if re.match(r"[^\W\d]", words):
            close = get_close_matches(
                kind, [*self._places, *self._bodies, *self._player.waypoints], n=1
            )
            hint = f"; did you mean {close[0]}?" if close else ""
            raise PlanetcraftError(
                f"there is no waypoint or place named {words!r}{hint or '.'} "
                f"The kinds of place are {', '.join(self._places)}"
            )
        raise UsageError("HEIGHT is in metres over the ground or water")

    def _time(self, words: str) -> str:
        here, hour, words = (
            self._player.position,
            self._game.hour,
            words.lower().removeprefix("set "),
        )
        if match := re.fullmatch(r"([01]?\d|2[0-4])(?::([0-5]\d)|(\.\d+))?", words):
            local = int(match[1]) + int(match[2] or 0) / 60 + float(match[3] or 0)
            self._send(SetHour(hour := prime_hour(self._lattice, here, local, self._from_planet)))
        elif words in _HOURS:
            self._send(
                SetHour(hour := prime_hour(self._lattice, here, _HOURS[words], self._from_planet))
            )
        elif words:
            raise UsageError
        hour = local_hour(self._lattice, here, hour, self._from_planet)
        return f"It is {describe_hour(hour)} here"

    def _locate(self, words: str) -> str:
        if not words:
            raise UsageError
        here, kind = self._player.collider.ground, _place_name(words)
        found, lattice = locate(self._terrain, kind, here).ground, self._lattice
        way = f"{describe_place(lattice, found)}, {describe_way(lattice, here, found)}"
        how = f"\nTo go there\ttp {kind}" * (self._player.mode == "creative")
        return f"Nearest {kind.replace('_', ' ')}\t{way}{how}"

    def _waypoint(self, words: str) -> str:
        verb, _, rest = words.partition(" ")
        if words.lower() in ("", "list"):
            return self._list_waypoints()
        if verb.lower() in ("remove", "delete"):
            self._send(RemoveWaypoint(rest))
        else:
            self._send(AddWaypoint(rest if verb.lower() in ("add", "set") else words))
        return ""

    def _list_waypoints(self) -> str:
        here, waypoints = self._player.collider.ground, list(self._player.waypoints.items())
        rows = [
            f"{name}\t{describe_way(self._lattice, here, it.ground)}"
            if it.body == self._player.body.name
            else f"{name}\ton the {it.body}"
            for name, it in waypoints
        ]
        if len(rows) > _WAYPOINTS_LISTED:
            rows[:-_WAYPOINTS_LISTED] = [f"{len(rows) - _WAYPOINTS_LISTED} older\tsee the map"]
        return "\n".join(rows) or "There are no waypoints yet. To mark this place: waypoint NAME"

    def _home(self, words: str) -> str:
        if words.lower() == "set":
            self._send(SetHome())
            return ""
        if words or not self._player.home:
            raise UsageError
        return self._go(self._player.home)


def _place_name(words: str) -> str:
    return "_".join(words.lower().removeprefix("biome ").split())
