"""The sounds in `assets/sounds/`: mono WAV files named `what.take.wav`."""

from collections import defaultdict
from functools import cache

import miniaudio
import numpy as np

from planetcraft.content.arrays import Shorts
from planetcraft.content.files import ASSETS
from planetcraft.errors import PlanetcraftError

RATE, FULL_SCALE = 22_050, 2**15


@cache
def builtin_sounds() -> dict[str, list[Shorts]]:
    """The takes of each sound, within `FULL_SCALE` either way."""
    sounds = defaultdict(list)
    for file in sorted((ASSETS / "sounds").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".wav"):
            try:
                decoded = miniaudio.decode(
                    file.read_bytes(), miniaudio.SampleFormat.SIGNED16, 1, RATE
                )
            except miniaudio.DecodeError as error:
                raise PlanetcraftError(f"cannot use the sound {file.name}: {error}") from error
            sounds[file.name.partition(".")[0]].append(np.array(decoded.samples, np.int16))
    return dict(sounds)
