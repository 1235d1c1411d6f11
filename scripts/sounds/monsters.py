"""Each monster's call, warning, strike and cry. One voice makes all four, by its contour."""

from collections.abc import Callable
from functools import partial

import numpy as np

from planetcraft.content.arrays import Floats
from scripts.sounds.bench import Bench, Sounds, arch, clock, lay, pulse, tone, voiced

Voice = Callable[[Bench, Floats, Floats], Floats]
"""From the time and the pitch, as a share of its usual one, at each sample."""


def prowler(bench: Bench, time: Floats, pitch: Floats) -> Floats:
    """A hollow, rasping moan."""
    throat = voiced(96 * pitch, ((330, 70, 1.0), (760, 110, 0.6), (1900, 250, 0.12)))
    rasp = 0.6 + 0.4 * tone(31 * pitch)
    return (throat / throat.std() + 0.35 * bench.noise(time, 500, 1500)) * rasp


def gloomwing(bench: Bench, time: Floats, pitch: Floats) -> Floats:
    """Two thin notes that clash, chopped by its wings."""
    wings = (0.5 + 0.5 * tone(15 * pitch)) ** 2
    notes = tone(880 * pitch, (1.0, 0.2)) + 0.7 * tone(1245 * pitch)
    return notes * (0.35 + 0.65 * wings) + 0.6 * bench.noise(time, 120, 500) * wings


def skitter(bench: Bench, time: Floats, pitch: Floats) -> Floats:
    """Clicks, which come faster as the pitch rises."""
    track, ticks = np.zeros(len(time)), np.cumsum(24 * pitch**2) * time[1]
    for at in np.flatnonzero(np.diff(ticks.astype(int))):
        modes = [hertz * pitch[at] ** 0.5 for hertz in (1050, 1750, 2500)]
        lay(track, time[at], bench.knock(0.04, modes, 0.006), bench.between(0.5, 1))
    return track + 0.04 * bench.noise(time, 1200, 2400)


def cinder(bench: Bench, time: Floats, pitch: Floats) -> Floats:
    """A draught through a furnace, which sings."""
    fire = bench.noise(time, 150, 900) * (0.4 + bench.swell(time, 18))
    crackle = bench.noise(time, 1000, 2400) * bench.swell(time, 70) ** 7
    return fire + 2 * crackle + 0.9 * tone(235 * pitch, (1.0, 0.3, 0.45))


def rumbler(bench: Bench, time: Floats, pitch: Floats) -> Floats:
    """Grinding stone, low enough to come through the ground where there is no air."""
    grit = bench.noise(time, 90, 420) * (0.5 + 0.5 * tone(13 * pitch)) ** 2
    return 1.4 * grit + tone(62 * pitch, (1.0, 0.9, 0.7, 0.5, 0.3))


def utter(
    bench: Bench, voice: Voice, seconds: float, contour: tuple[float, ...], peak: float
) -> Floats:
    """It is loudest `peak` of the way through."""
    time = clock(seconds)
    along = time / time[-1]
    pitch = np.interp(along, np.linspace(0, 1, len(contour)), contour) * bench.between(0.96, 1.04)
    return voice(bench, time, pitch) * np.interp(along, (0, peak, 1), (0, 1, 0)) * arch(time) ** 0.3


def strike(bench: Bench, voice: Voice) -> Floats:
    time, cry = clock(0.32), utter(bench, voice, 0.32, (1.7, 1.3, 0.8), 0.1)
    return cry / np.abs(cry).max() + 0.35 * bench.noise(time, 300, 1400) * pulse(time, 0.06, 0.08)


SOUNDS: Sounds = {}
# A warning lasts about as long as the monster waits.
for _voice, _wait in (
    (prowler, 0.6),
    (gloomwing, 0.9),
    (skitter, 0.55),
    (cinder, 1.1),
    (rumbler, 1.3),
):
    _name, _utter = _voice.__name__, partial(utter, voice=_voice)
    SOUNDS |= {
        _name: (partial(_utter, seconds=1.0, contour=(0.85, 1.05, 1.0, 0.75), peak=0.35), 1, 0.4),
        f"{_name}_warn": (
            partial(_utter, seconds=_wait, contour=(0.9, 1.2, 1.8), peak=0.85),
            1,
            0.7,
        ),
        f"{_name}_strike": (partial(strike, voice=_voice), 1, 0.65),
        f"{_name}_hurt": (
            partial(_utter, seconds=0.28, contour=(1.5, 2.0, 1.1), peak=0.15),
            1,
            0.55,
        ),
    }
