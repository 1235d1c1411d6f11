"""Where each scene of the benchmark is played."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from planetcraft.game.pose import Pose
from planetcraft.limits import DEFAULT_SIZE, SIZES
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    Lattice,
    altitude_from_layer,
    column_from_position,
    layer_from_altitude,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.places import forward_from_heading, ground_from_place
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch

SEED, HOUR = 1, 10.0
# The fastest that a player can fly this low, in blocks a second.
FLIGHT_SPEED, _CLEARANCE = 22.0, 12
_ROUTE_SAMPLES, _LOOKING_AHEAD = 256, 3
CLIMB_SECONDS, _RADII_CLIMBED = 15.0, 2

Route = Callable[[float], Pose]
"""Where the player is after so many seconds."""


class BenchScene(NamedTuple):
    place: tuple[float, float]
    heading: float
    pitch: float = -10  # degrees
    layer: float | None = None  # of the feet, if they are not on the surface
    size: int = DEFAULT_SIZE
    flies: bool = False
    holds: str = "grass"
    climbs: bool = False

    def route(self, terrain: Terrain) -> Route:
        if self.flies and self.layer is None:
            return self._eastward(terrain)
        ground = ground_from_place(terrain.lattice, *self.place)
        forward = forward_from_heading(terrain.lattice, ground, self.heading)
        layer = self.layer or _height(terrain, *self.place)
        pose = Pose(ground, layer, forward, math.radians(self.pitch), self.flies)
        return partial(_climbing, terrain.lattice, pose) if self.climbs else lambda seconds: pose

    def _eastward(self, terrain: Terrain) -> Route:
        latitude, start = self.place
        longitudes = np.linspace(0, 360, _ROUTE_SAMPLES, endpoint=False)
        heights = [_height(terrain, latitude, it) for it in longitudes.tolist()]
        nearby = [np.roll(heights, by) for by in range(-_LOOKING_AHEAD, _LOOKING_AHEAD + 1)]
        layers = np.max(nearby, axis=0) + _CLEARANCE

        def pose(seconds: float) -> Pose:
            longitude = start + 360 * seconds / self.lap_seconds
            ground = ground_from_place(terrain.lattice, latitude, longitude)
            layer = float(np.interp(longitude, longitudes, layers, period=360))
            forward = forward_from_heading(terrain.lattice, ground, self.heading)
            return Pose(ground, layer, forward, math.radians(self.pitch), flying=True)

        return pose

    @property
    def lap_seconds(self) -> float:
        return 4 * self.size * math.cos(math.radians(self.place[0])) / FLIGHT_SPEED


def _climbing(lattice: Lattice, start: Pose, seconds: float) -> Pose:
    """Straight up and back. The height grows by the same factor each second, as a player's does."""
    share = max(1 - abs(seconds / CLIMB_SECONDS - 1), 0)
    height = (_RADII_CLIMBED * lattice.radius + 1) ** share - 1
    layer = layer_from_altitude(lattice, altitude_from_layer(lattice, start.layer) + height)
    pitch = mix(start.pitch, math.radians(-89), share**2)
    return Pose(start.ground, layer, start.forward, pitch, flying=True)


def _height(terrain: Terrain, a: float, b: float) -> int:
    column = column_from_position(terrain.lattice, ground_from_place(terrain.lattice, a, b))
    return max(int(terrain.survey(Patch(*column, 1, 1)).height[0, 0]), SEA_LEVEL)


# docs/performance.md says how the places were chosen.
_GRASSLAND = BenchScene((-33.8, -136.9), 90)
_FOREST = BenchScene((44.1, -48.3), 330)
_FLIGHT = BenchScene((0, 0), 90, -20, flies=True)
_UNDER_THE_MOON = BenchScene((-30, 81), 65, -5)
SCENES = {
    "grassland": _GRASSLAND,
    "forest": _FOREST,
    "flat": BenchScene((2258.5, -1170.5), 90, size=0),
    "cave": BenchScene((7.4, 7.27), 225, layer=82, holds="torch"),
    "orbit": BenchScene((0, 0), 0, -89, layer=400, flies=True),
    "flight": _FLIGHT,
    "walk": _FOREST,
    "night": _GRASSLAND,
    "edit": _GRASSLAND,
    "laps": _FLIGHT,
    "climb": _FOREST._replace(climbs=True),
    "earth": BenchScene((35.21, -135.0), 0, size=SIZES[-1], climbs=True),
    "moonlit": _UNDER_THE_MOON,
    "moon": _UNDER_THE_MOON,
}
