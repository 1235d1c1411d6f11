"""The sounds in `assets/sounds/`: mono WAV files named `what.take.wav`."""

from collections import defaultdict
from importlib.resources.abc import Traversable

import miniaudio
import numpy as np

from planetcraft.content.arrays import Shorts
from planetcraft.errors import PlanetcraftError

RATE, FULL_SCALE = 22_050, 2**15


def read_sounds(folder: Traversable) -> dict[str, list[Shorts]]:
    """The takes of each sound, within `FULL_SCALE` either way."""
    sounds = defaultdict(list)
    for file in sorted((folder / "sounds").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".wav"):
            try:
                decoded = miniaudio.decode(
                    file.read_bytes(), miniaudio.SampleFormat.SIGNED16, 1, RATE
                )
            except miniaudio.DecodeError as error:
                raise PlanetcraftError(f"cannot use the sound {file.name}: {error}") from error
            sounds[file.name.partition(".")[0]].append(np.array(decoded.samples, np.int16))
    return dict(sounds)
