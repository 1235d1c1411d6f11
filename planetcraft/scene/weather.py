"""Describes the weather round an eye to the renderer."""

import math

from planetcraft.game.weather.conditions import conditions_at
from planetcraft.game.weather.fronts import RAIN, fronts_at
from planetcraft.game.weather.lightning import Strike, strikes_near
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.vectors import Vector
from planetcraft.render.view import FAIR, FrontMap, Weather
from planetcraft.scene.lightning import FLASH_SECONDS, bolt_of, brightness_of
from planetcraft.scene.rain_columns import RainColumns
from planetcraft.settings import RenderSettings
from planetcraft.world.reader import ChunkReader

# The weather is looked up again after this many seconds or metres.
_WAIT, _STEP = 0.1, 2.0


def front_map(terrain: Terrain, seconds: float) -> FrontMap | None:
    if (fronts := fronts_at(terrain, seconds)) and fronts.calm < 1:
        return FrontMap(*fronts[:3], (fronts.calm, fronts.calm + RAIN))
    return None


class WeatherScene:
    def __init__(self, chunks: ChunkReader) -> None:
        self._chunks, self._columns = chunks, RainColumns(chunks)
        self._weather, self._strikes = FAIR, list[Strike]()
        self._seconds, self._eye = -math.inf, (0.0, 0.0, 0.0)

    def around(self, eye: Vector, seconds: float, settings: RenderSettings) -> Weather:
        if not settings.weather:
            return FAIR
        if not 0 <= seconds - self._seconds < _WAIT or math.dist(eye, self._eye) > _STEP:
            self._seconds, self._eye = seconds, eye
            self._look_up(eye, seconds)
        weather, lattice = self._weather, self._chunks.lattice
        if weather.rain or weather.snow:
            weather = weather._replace(columns=self._columns.around(eye))
        for strike in self._strikes:
            if 0 <= (age := seconds - strike.seconds) < FLASH_SECONDS:
                # Flashing light is hard on some people, who get the bolt alone.
                flash = 0.0 if settings.reduced_motion else brightness_of(lattice, strike, eye, age)
                weather = weather._replace(
                    flash=max(weather.flash, flash),
                    bolts=(*weather.bolts, bolt_of(lattice, strike)),
                )
        return weather

    def _look_up(self, eye: Vector, seconds: float) -> None:
        terrain = self._chunks.terrain
        self._weather, self._strikes = FAIR, []
        if fronts := front_map(terrain, seconds):
            self._weather = Weather(fronts, *conditions_at(terrain, eye, seconds))
            if self._weather.overcast:
                span = seconds - FLASH_SECONDS, seconds + _WAIT
                self._strikes = list(strikes_near(terrain, eye, *span))
