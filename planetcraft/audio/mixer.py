"""Adds sounds together. One thread may ask for sounds while another takes the samples."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from planetcraft.content.arrays import Shorts, Singles
from planetcraft.content.sounds import FULL_SCALE, RATE

MOST_VOICES = 24
_LOOP_FADE_SECONDS, _MUFFLE_FADE_SECONDS = 1.2, 0.08
# A low-pass filter that keeps about the lowest 500 Hz.
_MUFFLER = np.hanning(41) / np.hanning(41).sum()


@dataclass
class _Voice:
    samples: Shorts
    gains: tuple[float, float]
    speed: float
    played: float = 0.0


class Mixer:
    def __init__(self, sounds: Mapping[str, Sequence[Shorts]]) -> None:
        self.sounds = sounds
        self.loops: Mapping[str, float] = {}
        """The wanted level of each looping sound. Replace it whole; the levels glide."""
        self.muffled, self.volume = False, 1.0
        self._starting: deque[_Voice] = deque(maxlen=MOST_VOICES)
        self._voices: list[_Voice] = []
        self._levels: dict[str, float] = {}
        self._muffling, self._clock = 0.0, 0
        self._tail = np.zeros((len(_MUFFLER) - 1, 2))

    def play(self, samples: Shorts, gain: float, pan: float, speed: float = 1.0) -> None:
        """`pan` runs from -1 on the left to 1 on the right, at equal power."""
        angle = (pan + 1) * np.pi / 4
        self._starting.append(_Voice(samples, (gain * np.cos(angle), gain * np.sin(angle)), speed))

    def mix(self, frames: int) -> Singles:
        """The next samples, as [frame, (left, right)]."""
        total, steps = np.zeros((frames, 2)), np.arange(frames)
        while self._starting:
            # A voice that is playing is never cut off, which would click.
            self._voices += [self._starting.popleft()][: MOST_VOICES - len(self._voices)]
        for voice in self._voices:
            first = int(voice.played)
            piece = voice.samples[first : first + int(frames * voice.speed) + 3]
            at = voice.played - first + steps * voice.speed
            total += np.interp(at, np.arange(len(piece)), piece, right=0)[:, None] * voice.gains
            voice.played += frames * voice.speed
        self._voices = [voice for voice in self._voices if voice.played < len(voice.samples) - 1]

        wanted = self.loops
        for name in {*wanted, *self._levels}:
            levels = _glide(
                self._levels.pop(name, 0.0), wanted.get(name, 0.0), frames, _LOOP_FADE_SECONDS
            )
            if levels.any():
                self._levels[name], loop = float(levels[-1]), self.sounds[name][0]
                # The ears hear different parts of the loop, which makes it surround the listener.
                at = (self._clock + steps[:, None] + (0, len(loop) * 3 // 7)) % len(loop)
                total += loop[at] * levels[:, None]
        self._clock += frames

        muffling = _glide(self._muffling, float(self.muffled), frames, _MUFFLE_FADE_SECONDS)[
            :, None
        ]
        joined = np.concatenate([self._tail, total])
        self._muffling, self._tail = float(muffling[-1, 0]), joined[frames:]
        if muffling.any():
            dull = np.stack([np.convolve(side, _MUFFLER, "valid") for side in joined.T], axis=1)
            total += muffling * (dull - total)
        # Rounds off a pile-up of loud sounds, where clipping would crackle. The volume is
        # squared so that equal steps of it sound about equal.
        return (self.volume**2 * np.tanh(total / FULL_SCALE)).astype(np.float32)


def _glide(level: float, wanted: float, frames: int, seconds: float) -> Singles:
    reach = np.arange(1, frames + 1) / (seconds * RATE)
    return level + np.clip(wanted - level, -reach, reach)
