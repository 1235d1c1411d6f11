"""What a listener hears: events, panned and faded, over the sound of the place."""

import math
import random

from planetcraft.audio.mixer import Mixer
from planetcraft.audio.weather import WeatherSounds
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.game.events import AnimalCall, BlockEvent
from planetcraft.game.pose import Gaze
from planetcraft.game.weather.conditions import Conditions, conditions_at
from planetcraft.planet.lattice import LAYERS, SEA_LEVEL, cell_from_position, scale_at, up_at
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.sun import heavens
from planetcraft.planet.vectors import cross, dot, length, subtract
from planetcraft.world.reader import ChunkReader

EARSHOT = 32.0  # layers
_FULL_VOLUME_WITHIN = 3.0
_SECONDS_BETWEEN_LOOKS = 0.4
_AMBIENCE = 0.55
_ASLEEP_AT_NIGHT = ("birds", "meadow")
# A block is placed with the sound of a firm step on it.
_SOUNDS = {"break": ("break", 1.0), "place": ("step", 1.0), "step": ("step", 0.7)}


class Soundscape:
    def __init__(self, chunks: ChunkReader, mixer: Mixer) -> None:
        self._chunks, self._mixer, self._random = chunks, mixer, random.Random(0)
        self._weather = WeatherSounds(chunks, mixer)
        self.has_weather = True
        self._gaze: Gaze | None = None
        self._scale, self._last_look = 1.0, -math.inf

    def listen(self, gaze: Gaze, hour: float, seconds: float, paused: bool = False) -> None:
        chunks, cell = self._chunks, cell_from_position(self._chunks.lattice, gaze.eye)
        self._gaze, self._scale = gaze, scale_at(chunks.lattice, min(cell.layer, LAYERS))
        submerged = bool(chunks.blocks.table.liquid[chunks.block(cell)])
        # With no air, only what comes through the ground is heard.
        has_air = chunks.terrain.recipe.air
        self._mixer.muffled = submerged or not has_air
        if paused or not (has_air or submerged):
            self._mixer.loops, self._last_look = {}, -math.inf
        elif submerged:
            self._mixer.loops, self._last_look = {"under_water": _AMBIENCE}, -math.inf
        elif seconds - self._last_look > _SECONDS_BETWEEN_LOOKS:
            weather = conditions_at(chunks.terrain, gaze.eye, seconds)
            weather = weather if self.has_weather else Conditions()
            if weather.overcast:
                since = max(self._last_look, seconds - 2 * _SECONDS_BETWEEN_LOOKS)
                self._weather.play_thunder(gaze, since, seconds)
            self._mixer.loops, self._last_look = self._ambience(gaze, hour, weather), seconds

    def react(self, event: BlockEvent | AnimalCall) -> None:
        if self._gaze is None:
            return
        name, gain = (event.kind, 1.0) if isinstance(event, AnimalCall) else self._sound_of(event)
        offset = subtract(event.position, self._gaze.eye)
        distance = length(offset) / self._scale
        gain *= smoothstep(EARSHOT, 0.6 * EARSHOT, distance)
        gain *= math.sqrt(_FULL_VOLUME_WITHIN / max(distance, _FULL_VOLUME_WITHIN))
        if gain > 0 and name in self._mixer.sounds:
            right = cross(self._gaze.forward, up_at(self._chunks.lattice, self._gaze.eye))
            pan = 0.85 * dot(offset, right) / (self._scale * max(distance, 1.0))
            take = self._random.choice(self._mixer.sounds[name])
            self._mixer.play(take, gain, pan, self._random.uniform(0.92, 1.08))

    def _sound_of(self, event: BlockEvent) -> tuple[str, float]:
        if event.action not in _SOUNDS:
            return event.action, event.strength
        block, (action, gain) = self._chunks.blocks.entries[event.state], _SOUNDS[event.action]
        return (
            "swim" if block.shape == "liquid" else f"{action}_{block.sound}",
            gain * event.strength,
        )

    def _ambience(self, gaze: Gaze, hour: float, weather: Conditions) -> dict[str, float]:
        chunks, lattice = self._chunks, self._chunks.lattice
        cell, terrain = cell_from_position(lattice, gaze.eye), chunks.terrain
        outdoors = smoothstep(0.0, 0.7, chunks.light(cell)[0] / MAX_LIGHT)
        buried = (1 - outdoors) * smoothstep(SEA_LEVEL + 2, SEA_LEVEL - 8, cell.layer)
        aloft = smoothstep(SEA_LEVEL + 25, SEA_LEVEL + 60, cell.layer)
        # Space is silent.
        airy = smoothstep(SEA_LEVEL + 330, SEA_LEVEL + 130, cell.layer)
        levels = {"cave": buried, "wind": outdoors * aloft * airy}
        if aloft < 1:
            own = terrain.recipe.biomes[terrain.biome(*cell[:3])].ambience
            day = smoothstep(-0.15, 0.05, dot(heavens(lattice, hour)[0], up_at(lattice, gaze.eye)))
            awake, near = day if own in _ASLEEP_AT_NIGHT else 1.0, outdoors * (1 - aloft)
            # Birds and insects fall silent in the wet.
            dry = 1 - weather.rain - weather.snow
            levels[own] = levels.get(own, 0.0) + near * awake * (
                dry if own in _ASLEEP_AT_NIGHT else 1
            )
            levels["crickets"] = near * (1 - awake) * dry
        if weather.rain or weather.snow:
            for name, level in self._weather.loops(gaze, weather).items():
                levels[name] = max(levels.get(name, 0.0), level)
        return {
            name: _AMBIENCE * level
            for name, level in levels.items()
            if level and name in self._mixer.sounds
        }
