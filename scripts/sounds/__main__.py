import wave
from pathlib import Path

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.sounds import RATE
from scripts.sounds import effects, monsters, survival
from scripts.sounds.ambience import LOOPS
from scripts.sounds.bench import Bench, banded

FOLDER = Path(__file__).parents[2] / "assets" / "sounds"
_FADE_IN, _FADE_OUT = 0.002 * RATE, 0.04 * RATE


def synthesised() -> dict[str, Floats]:
    """By file name, from -1 to 1."""
    made = {
        f"{name}.1.wav": (banded(make(Bench(name)), 30, 6000), peak)
        for name, (make, peak) in LOOPS.items()
    }
    for name, (make, takes, peak) in (effects.SOUNDS | survival.SOUNDS | monsters.SOUNDS).items():
        for take in range(1, takes + 1):
            samples = banded(make(Bench(f"{name} {take}")), 30, 6000)
            # Starting and ending in silence is what keeps a sound from clicking.
            count = np.arange(len(samples))
            samples *= np.minimum(count / _FADE_IN, 1) * np.minimum(count[::-1] / _FADE_OUT, 1)
            made[f"{name}.{take}.wav"] = samples, peak
    return {name: samples * peak / np.abs(samples).max() for name, (samples, peak) in made.items()}


if __name__ == "__main__":
    for name, samples in synthesised().items():
        with wave.open(str(FOLDER / name), "wb") as file:
            file.setparams((1, 2, RATE, len(samples), "NONE", ""))
            file.writeframes(np.round(samples * 32767).astype("<i2").tobytes())
