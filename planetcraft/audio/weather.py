"""The sound of rain, wind and thunder, in the open and under a roof."""

import math

from planetcraft.audio.mixer import Mixer
from planetcraft.game.pose import Gaze
from planetcraft.game.weather.conditions import Conditions
from planetcraft.game.weather.lightning import strikes_near
from planetcraft.game.weather.shelter import roof_thickness
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import cell_from_position, up_at
from planetcraft.planet.noise import chance, smoothstep
from planetcraft.planet.seams import neighbors
from planetcraft.planet.vectors import cross, dot, length, subtract
from planetcraft.world.reader import ChunkReader

_SPEED_OF_SOUND = 340.0
# In the clouds' heights: thunder cracks within the first, and is heard within the second.
_CRACKS_WITHIN, _HEARD_WITHIN = 1.5, 4.0
_SOUNDPROOF = 12  # blocks overhead


class WeatherSounds:
    def __init__(self, chunks: ChunkReader, mixer: Mixer) -> None:
        self._chunks, self._mixer = chunks, mixer

    def loops(self, gaze: Gaze, weather: Conditions) -> dict[str, float]:
        exposed, muffled = self._exposure(gaze)
        return {
            "rain": weather.rain * exposed,
            "rain_on_roof": weather.rain * muffled,
            "wind": max(0.55 * weather.snow, weather.storm) * (exposed + 0.3 * muffled),
        }

    def play_thunder(self, gaze: Gaze, start: float, end: float) -> None:
        """All that reaches the ear between these times."""
        lattice, height = self._chunks.lattice, cloud_layer(self._chunks.lattice).base
        earliest = start - _HEARD_WITHIN * height / _SPEED_OF_SOUND
        for strike in strikes_near(self._chunks.terrain, gaze.eye, earliest, end):
            offset = subtract(strike.ground, gaze.eye)
            distance = length(offset)
            if start < strike.seconds + distance / _SPEED_OF_SOUND <= end:
                exposed, muffled = self._exposure(gaze)
                cracks = exposed > muffled and distance < _CRACKS_WITHIN * height
                takes = self._mixer.sounds["thunder" if cracks else "dull_thunder"]
                gain = (exposed + 0.6 * muffled) / math.hypot(1, 0.6 * distance / height)
                pan = (
                    0.6
                    * dot(offset, cross(gaze.forward, up_at(lattice, gaze.eye)))
                    / (distance + 1)
                )
                speed = 0.85 + 0.25 * chance(strike.seed)
                self._mixer.play(takes[strike.seed % len(takes)], gain, pan, speed)

    def _exposure(self, gaze: Gaze) -> tuple[float, float]:
        """How much is heard directly, and how much through a roof."""
        cell = cell_from_position(self._chunks.lattice, gaze.eye)
        # The columns beside the listener count too, so a doorway is halfway.
        cells = cell, cell, *neighbors(self._chunks.lattice, cell)[:4]
        roofs = [roof_thickness(self._chunks, it) for it in cells]
        muffled = sum(smoothstep(_SOUNDPROOF, 2, it) for it in roofs if it)
        return roofs.count(0) / len(roofs), muffled / len(roofs)
