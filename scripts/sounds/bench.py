"""The tools that the sounds share. Filters work on the spectrum, so a loop's ends always meet."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.sounds import RATE

Sounds = dict[str, tuple[Callable[["Bench"], Floats], int, float]]
"""For each sound: how it is made, how many takes it has, and its peak level."""


def clock(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def pulse(time: Floats, attack: float, decay: float) -> Floats:
    """Rises smoothly from nothing, and dies away."""
    return np.sin(np.minimum(time / attack, 1) * np.pi / 2) ** 2 * np.exp(-time / decay)


def arch(time: Floats) -> Floats:
    return np.abs(np.sin(np.pi * time / time[-1]))


def tone(pitch: Floats, overtones: Sequence[float] = (1.0,)) -> Floats:
    """`pitch` is in hertz at each sample."""
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    return np.sum(
        [level * np.sin(number * phase) for number, level in enumerate(overtones, 1)], axis=0
    )


def banded(samples: Floats, low: float, high: float) -> Floats:
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE) + 1e-9
    return np.fft.irfft(
        np.fft.rfft(samples) / ((1 + (low / hertz) ** 4) * (1 + (hertz / high) ** 4)), len(samples)
    )


def voiced(pitch: Floats, formants: Sequence[tuple[float, float, float]]) -> Floats:
    """A buzz shaped by the resonances of a throat, each as (hertz, width, strength)."""
    middle = float(np.median(pitch))
    overtones = [
        sum(
            strength / (1 + ((number * middle - hertz) / width) ** 2)
            for hertz, width, strength in formants
        )
        for number in range(1, int(4200 / middle))
    ]
    return tone(pitch, overtones)


def lay(track: Floats, seconds: float, sound: Floats, level: float = 1.0) -> None:
    """Add a sound to a track. What runs past the end comes round to the start."""
    track[(round(seconds * RATE) + np.arange(len(sound))) % len(track)] += sound * level


class Bench:
    """The name seeds its chance, so a sound is the same on every run."""

    def __init__(self, name: str) -> None:
        self.random = np.random.default_rng(zlib.crc32(name.encode()))

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def noise(self, time: Floats, low: float, high: float) -> Floats:
        """Noise within a band, of strength 1."""
        samples = banded(self.random.normal(size=len(time)), low, high)
        return samples / samples.std()

    def swell(self, time: Floats, hertz: float) -> Floats:
        """Wanders from 0 to 1, about that often."""
        slow = self.noise(time, hertz / 4, hertz)
        return (slow - slow.min()) / np.ptp(slow)

    def knock(self, seconds: float, modes: Sequence[float], decay: float) -> Floats:
        """Something struck, which rings at a few pitches. The higher ones die sooner."""
        time, tuning = clock(seconds), self.between(0.92, 1.08)
        rings = [
            np.sin(2 * np.pi * tuning * hertz * time) * pulse(time, 0.002, decay / rank**0.5) / rank
            for rank, hertz in enumerate(modes, 1)
        ]
        return np.sum(rings, axis=0)

    def crunch(self, seconds: float, grains: int, low: float, high: float) -> Floats:
        """Many small things breaking, thickest at the start."""
        time, shape = clock(seconds), np.zeros(round(seconds * RATE))
        for _ in range(grains):
            start = 0.6 * seconds * self.between(0, 1) ** 2
            level = self.between(0.3, 1) * (1 - start / seconds) ** 3
            shape += level * pulse(np.maximum(time - start, 0), 0.003, 0.012)
        return self.noise(time, low, high) * shape / shape.max()

    def bubble(self, hertz: float) -> Floats:
        time = clock(0.14)
        return tone(hertz * (1 + 7 * time)) * pulse(time, 0.004, 0.022) * (1 - time / time[-1])
