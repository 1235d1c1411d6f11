"""What a listener hears: events, panned and faded, over the sound of the place."""

import math
import random
from collections.abc import Iterable

from planetcraft.audio.cues import cues_of
from planetcraft.audio.mixer import Mixer
from planetcraft.audio.weather import WeatherSounds
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.game.constants import OPERATOR
from planetcraft.game.events import AnimalCall, BlockEvent, SurvivalEvent
from planetcraft.game.pose import Gaze
from planetcraft.game.state import PlayerState
from planetcraft.game.weather.conditions import Conditions, conditions_at
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import (
    LAYERS,
    SEA_LEVEL,
    cell_from_position,
    is_round,
    scale_at,
    up_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.sun import heavens
from planetcraft.planet.vectors import cross, dot, length, subtract
from planetcraft.world.reader import ChunkReader

EARSHOT, _ROAR_REACH = 32.0, 200.0  # layers
_FULL_VOLUME_WITHIN = 3.0
_SECONDS_BETWEEN_LOOKS = 0.4
_AMBIENCE = 0.55
# Each rider reports these, a moment apart, and there is only one rocket.
_OF_A_CREW, _CREW_SECONDS = ("lift_off", "land"), 2.0
_ASLEEP_AT_NIGHT = ("birds", "meadow")


class Soundscape:
    def __init__(self, chunks: ChunkReader, mixer: Mixer) -> None:
        self._chunks, self._mixer, self._random = chunks, mixer, random.Random(0)
        self._weather = WeatherSounds(chunks, mixer)
        self.has_weather = True
        self._gaze: Gaze | None = None
        self._loops: dict[str, float] = {}
        self._scale, self._last_look = 1.0, -math.inf
        self._seconds, self._heard_at = 0.0, dict.fromkeys(_OF_A_CREW, -math.inf)

    def listen(
        self,
        gaze: Gaze,
        hour: float,
        seconds: float,
        paused: bool = False,
        players: Iterable[PlayerState] = (),
    ) -> None:
        """Those of the `players` who ride rockets are heard."""
        chunks, cell = self._chunks, cell_from_position(self._chunks.lattice, gaze.eye)
        self._gaze, self._scale = gaze, scale_at(chunks.lattice, min(cell.layer, LAYERS))
        self._seconds = seconds
        submerged = bool(chunks.blocks.table.liquid[chunks.block(cell)])
        # With no air, only what comes through the ground or a hull is heard.
        has_air = chunks.terrain.recipe.air
        is_in_space = is_round(chunks.lattice) and length(gaze.eye) > edge_of_space(chunks.lattice)
        self._mixer.muffled = submerged or is_in_space or not has_air
        if paused or not (has_air or submerged):
            self._loops, self._last_look = {}, -math.inf
        elif submerged:
            self._loops, self._last_look = {"under_water": _AMBIENCE}, -math.inf
        elif seconds - self._last_look > _SECONDS_BETWEEN_LOOKS:
            weather = conditions_at(chunks.terrain, gaze.eye, seconds)
            weather = weather if self.has_weather else Conditions()
            if weather.overcast:
                since = max(self._last_look, seconds - 2 * _SECONDS_BETWEEN_LOOKS)
                self._weather.play_thunder(gaze, since, seconds)
            self._loops, self._last_look = self._ambience(gaze, hour, weather), seconds
        roar = 0.0 if paused else max((self._roar(it, gaze) for it in players), default=0.0)
        self._mixer.loops = self._loops | {"roar": roar} if roar else self._loops

    def react(
        self, event: BlockEvent | SurvivalEvent | AnimalCall, listener: int = OPERATOR
    ) -> None:
        """`listener` is the id of the player who hears it."""
        if self._gaze is None:
            return
        offset = subtract(event.position, self._gaze.eye)
        distance = length(offset) / self._scale
        fade = smoothstep(EARSHOT, 0.6 * EARSHOT, distance)
        fade *= math.sqrt(_FULL_VOLUME_WITHIN / max(distance, _FULL_VOLUME_WITHIN))
        if isinstance(event, SurvivalEvent) and event.action in _OF_A_CREW and fade:
            if abs(self._seconds - self._heard_at[event.action]) < _CREW_SECONDS:
                return
            self._heard_at[event.action] = self._seconds
        right = cross(self._gaze.forward, up_at(self._chunks.lattice, self._gaze.eye))
        pan = 0.85 * dot(offset, right) / (self._scale * max(distance, 1.0))
        for cue in cues_of(event, self._chunks.blocks):
            if not (takes := self._mixer.sounds.get(cue.name)):
                continue
            if cue.is_private:
                if isinstance(event, SurvivalEvent) and event.player == listener:
                    self._mixer.play(takes[0], cue.gain, 0.0)
            elif fade * cue.gain > 0:
                take, speed = self._random.choice(takes), self._random.uniform(0.92, 1.08)
                self._mixer.play(take, fade * cue.gain, pan, cue.speed * speed)

    def _roar(self, player: PlayerState, gaze: Gaze) -> float:
        if not (player.ride and player.body.chunks is self._chunks):
            return 0.0
        # A rider's own gaze lags by up to a tick's flight, which may be a long way.
        behind = math.dist(player.gaze(0.0).eye, eye := player.gaze().eye)
        distance = max(math.dist(eye, gaze.eye) - behind, 0.0) / self._scale
        return player.ride.thrust * smoothstep(_ROAR_REACH, 0.0, distance) ** 2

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
