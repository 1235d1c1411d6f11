"""The console's commands for finding one's way."""

import re
from difflib import get_close_matches

from planetcraft import arguments
from planetcraft.client.commands import Command, UsageError
from planetcraft.errors import PlanetcraftError
from planetcraft.game.avatar import MOST_WAYPOINTS, Pose
from planetcraft.game.player import Player
from planetcraft.game.simulation import Simulation
from planetcraft.game.travel import locate, travel
from planetcraft.limits import FLAT_REACH
from planetcraft.planet.lattice import is_round
from planetcraft.planet.places import describe_place, describe_way, ground_from_place
from planetcraft.planet.sun import describe_hour, local_hour, prime_hour
from planetcraft.planet.vectors import Vector, length, leveled, subtract
from planetcraft.storage.world_list import folded, tidy_name

_HOURS = {"dawn": 6, "morning": 9, "day": 10, "noon": 12, "dusk": 18, "night": 22, "midnight": 0}
_NUMBER = r"(?:[xy] *)?([-+]?(?:\d{1,12}\.?\d*|\.\d+)) *°? *([nsew]?)"
_PLACE = re.compile(rf"{_NUMBER}[ ,]+{_NUMBER}(?:[ ,]+(\d{{1,12}}\.?\d*))?")
_WAYPOINTS_LISTED = 16


class TravelCommands:
    def __init__(self, simulation: Simulation, player: Player) -> None:
        self._simulation, self._player, self._avatar = simulation, player, simulation.avatar
        self._lattice, self._terrain = simulation.lattice, simulation.chunks.terrain
        self._biomes = [biome.name for biome in self._terrain.recipe.biomes]

    def all(self) -> list[Command]:
        place = "LATITUDE LONGITUDE" if is_round(self._lattice) else "X Y"
        return [
            Command(
                f"tp {place} [HEIGHT] | NAME",
                "Go to a place, a waypoint or a biome",
                self._teleport,
                lambda _: [*self._avatar.waypoints, *self._biomes],
            ),
            Command(
                "time [HH:MM | noon | …]",
                "Tell or set the local time",
                self._time,
                lambda _: _HOURS,
            ),
            Command("locate BIOME", "Find the nearest one", self._locate, lambda _: self._biomes),
            Command(
                "waypoint [NAME | remove NAME]",
                "List waypoints, mark this place, or remove one",
                self._waypoint,
                lambda _: [f"remove {name}" for name in self._avatar.waypoints],
            ),
            Command(
                "home [set]", "Go home, or make this place home", self._home, lambda _: ["set"]
            ),
            Command("seed", "Tell this world's seed", lambda _: f"Seed\t{self._terrain.seed}"),
        ]

    def go(self, goal: Vector | Pose, altitude: float | None = None) -> str:
        if isinstance(goal, Pose):
            self._player.take_pose(goal)
        else:
            travel(self._player, goal, altitude)
        return f"Arrived at {describe_place(self._lattice, self._player.body.ground)}"

    def _teleport(self, words: str) -> str:
        if name := self._waypoint_named(words):
            return self.go(self._avatar.waypoints[name])
        if (biome := _biome_name(words)) in self._biomes:
            return self._enter(biome)
        if match := _PLACE.fullmatch(words.lower().replace("\N{MINUS SIGN}", "-")):
            a, b = (float(match[n]) * (-1 if match[n + 1] in ("s", "w") else 1) for n in (1, 3))
            a, b = (b, a) if match[2] in ("e", "w") and is_round(self._lattice) else (a, b)
            for value in (a, b):
                arguments.real("each coordinate", value, -FLAT_REACH // 2, FLAT_REACH // 2)
            return self.go(ground_from_place(self._lattice, a, b), float(match[5] or 0) or None)
        if re.match(r"[^\W\d]", words):
            close = get_close_matches(biome, [*self._biomes, *self._avatar.waypoints], n=1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise PlanetcraftError(f"there is no waypoint or biome named {words!r}{hint}")
        raise UsageError

    def _enter(self, biome: str) -> str:
        """Facing onward, since the nearest part of a biome has the rest of it ahead."""
        player, start = self._player, self._player.body.ground
        told = self.go(locate(self._terrain, biome, start))
        onward = leveled(subtract(player.body.ground, start), player.up)
        if length(onward) > 1:
            player.face(onward)
        return told

    def _time(self, words: str) -> str:
        simulation, here, words = (
            self._simulation,
            self._player.position,
            words.lower().removeprefix("set "),
        )
        if match := re.fullmatch(r"([01]?\d|2[0-4])(?::([0-5]\d)|(\.\d+))?", words):
            hour = int(match[1]) + int(match[2] or 0) / 60 + float(match[3] or 0)
            simulation.hour = prime_hour(self._lattice, here, hour)
        elif words in _HOURS:
            simulation.hour = prime_hour(self._lattice, here, _HOURS[words])
        elif words:
            raise UsageError
        return f"It is {describe_hour(local_hour(self._lattice, here, simulation.hour))} here"

    def _locate(self, words: str) -> str:
        if not words:
            raise UsageError
        here, biome = self._player.body.ground, _biome_name(words)
        found, lattice = locate(self._terrain, biome, here), self._lattice
        way = f"{describe_place(lattice, found)}, {describe_way(lattice, here, found)}"
        return f"Nearest {biome.replace('_', ' ')}\t{way}\nTo go there\ttp {biome}"

    def _waypoint(self, words: str) -> str:
        waypoints, (verb, _, rest) = self._avatar.waypoints, words.partition(" ")
        if words.lower() in ("", "list"):
            return self._list_waypoints()
        if verb.lower() in ("remove", "delete"):
            if not (name := self._waypoint_named(rest)):
                raise PlanetcraftError(f"there is no waypoint named {rest!r}")
            del waypoints[name]
            return f"Removed {name}"
        name = tidy_name(rest if verb.lower() in ("add", "set") else words)
        if self._waypoint_named(name):
            raise PlanetcraftError(f"there is already a waypoint named {name!r}; remove it first")
        if len(waypoints) >= MOST_WAYPOINTS:
            raise PlanetcraftError(f"a world has at most {MOST_WAYPOINTS} waypoints")
        waypoints[name] = self._player.pose
        return f"Marked {name}. To come back: tp {name}"

    def _list_waypoints(self) -> str:
        here, waypoints = self._player.body.ground, list(self._avatar.waypoints.items())
        rows = [f"{name}\t{describe_way(self._lattice, here, it.ground)}" for name, it in waypoints]
        if len(rows) > _WAYPOINTS_LISTED:
            rows[:-_WAYPOINTS_LISTED] = [f"{len(rows) - _WAYPOINTS_LISTED} older\tsee the map"]
        return "\n".join(rows) or "There are no waypoints yet. To mark this place: waypoint NAME"

    def _home(self, words: str) -> str:
        if words.lower() == "set":
            self._avatar.home = self._player.pose
            return "This is home now"
        if words or not self._avatar.home:
            raise UsageError
        return self.go(self._avatar.home)

    def _waypoint_named(self, words: str) -> str:
        return next((name for name in self._avatar.waypoints if folded(name) == folded(words)), "")


def _biome_name(words: str) -> str:
    return "_".join(words.lower().removeprefix("biome ").split())
