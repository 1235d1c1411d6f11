"""What the weather is like at one place, under the open sky."""

from functools import lru_cache
from typing import NamedTuple

from planetcraft.content.blocks.tables import AIR
from planetcraft.game.weather.fronts import RAIN, STORM, severity_at
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import SEA_LEVEL, altitude_from_position, column_from_position
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.vectors import Vector

# Cold is judged from a few columns this far apart, so rain turns to snow by way of sleet.
_COLD_STEP, _COLD_SAMPLES = 12, 3
_COLD_GROUND = ("snow", "ice", "pack_ice", "blue_ice")


class Conditions(NamedTuple):
    """Each runs from 0 to 1."""

    overcast: float = 0.0
    rain: float = 0.0
    snow: float = 0.0
    storm: float = 0.0

    @property
    def name(self) -> str:
        if not (falling := self.rain + self.snow):
            return "overcast" if self.overcast > 0.5 else "fair"
        if self.storm:
            return "blizzard" if self.snow > self.rain else "thunderstorm"
        kind = "sleet" if self.rain and self.snow else "rain" if self.rain else "snow"
        return f"light {kind}" if falling < 0.4 else kind


def conditions_at(terrain: Terrain, position: Vector, seconds: float) -> Conditions:
    """Above the clouds it is always fair."""
    base, top, _ = cloud_layer(terrain.lattice)
    beneath = smoothstep(top, base, altitude_from_position(terrain.lattice, position))
    if not (beneath and (severity := severity_at(terrain, position, seconds))):
        return Conditions()
    falling = beneath * smoothstep(RAIN, STORM, severity)
    cold = coldness_at(terrain, position) if falling else 0.0
    overcast = beneath * smoothstep(0.0, RAIN, severity)
    return Conditions(
        overcast, falling * (1 - cold), falling * cold, beneath * storminess(severity)
    )


def storminess(severity: float) -> float:
    return smoothstep(STORM, (STORM + 1) / 2, severity)


def coldness_at(terrain: Terrain, position: Vector) -> float:
    """The share of the land nearby where the recipe lays snow or freezes water."""
    face, i, j = column_from_position(terrain.lattice, position)
    return _coldness(terrain, face, i - i % 4, j - j % 4)


@lru_cache(4)
def _coldness(terrain: Terrain, face: int, i: int, j: int) -> float:
    half = _COLD_STEP * _COLD_SAMPLES // 2
    land = terrain.survey(Patch(face, i - half, j - half, _COLD_STEP, _COLD_SAMPLES))
    cold = land.frozen.copy()
    for name in _COLD_GROUND:
        cold |= land.top == terrain.blocks.id_of(name)
    # Open water says nothing either way, and past a corner of the cube there are no columns.
    telling = cold | ((land.height >= SEA_LEVEL) & (land.top != AIR))
    return int(cold.sum()) / max(int(telling.sum()), 1)
