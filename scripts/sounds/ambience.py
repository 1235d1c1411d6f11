"""The sound of each kind of place, as a seamless loop."""

from collections.abc import Callable

import numpy as np

from planetcraft.content.arrays import Floats
from scripts.sounds.bench import Bench, arch, clock, lay, pulse, tone

SECONDS = 11.0
TIME = clock(SECONDS)


def wind(bench: Bench) -> Floats:
    gusts = bench.swell(TIME, 0.35)
    whistle = bench.noise(TIME, 480, 560) * bench.swell(TIME, 0.5) ** 3
    return (
        bench.noise(TIME, 60, 330) * (0.4 + gusts)
        + 0.5 * bench.noise(TIME, 300, 800) * gusts**2
        + 0.5 * whistle
    )


def _song(
    bench: Bench, track: Floats, phrases: int, low: float, high: float, note: float, level: float
) -> None:
    for phrase in range(phrases):
        start, hertz = (
            (phrase + bench.between(0, 0.7)) * SECONDS / phrases,
            bench.between(low, high),
        )
        slide, loudness = bench.between(-0.3, 0.3), level * bench.between(0.35, 1)
        for _ in range(bench.random.integers(2, 6)):
            time = clock(note * bench.between(0.7, 1.4))
            pitch = (
                hertz * bench.between(0.92, 1.1) * (1 + slide * time / time[-1] + 0.1 * arch(time))
            )
            for echo, share in ((0.0, 1.0), (0.11, 0.18)):
                lay(track, start + echo, tone(pitch) * arch(time) ** 2, loudness * share)
            start += time[-1] + bench.between(0.02, 0.07)


def meadow(bench: Bench) -> Floats:
    track = 0.1 * wind(bench)
    _song(bench, track, 2, 2400, 3200, 0.06, 0.45)
    return track


def birds(bench: Bench) -> Floats:
    track = 0.05 * wind(bench) + 0.025 * bench.noise(TIME, 600, 1800) * bench.swell(TIME, 0.4)
    _song(bench, track, 5, 1900, 3300, 0.08, 0.6)
    _song(bench, track, 1, 520, 620, 0.25, 0.3)
    return track


def _trill(hertz: int, beats: int, bursts: int) -> Floats:
    """Each number is of cycles in the whole loop, or for `hertz` in a second."""
    turn = 2 * np.pi * TIME / SECONDS
    return (
        np.sin(2 * np.pi * hertz * TIME)
        * np.sin(beats * turn) ** 4
        * np.maximum(np.sin(bursts * turn), 0) ** 2
    )


def crickets(bench: Bench) -> Floats:
    chorus = _trill(3600, 160, 19) * bench.swell(TIME, 0.3) + 0.6 * _trill(
        3150, 132, 14
    ) * bench.swell(TIME, 0.2)
    return 0.06 * wind(bench) + 0.3 * chorus


def jungle(bench: Bench) -> Floats:
    track = (
        0.04 * wind(bench)
        + 0.1 * _trill(2700, 230, 2)
        + 0.2 * _trill(410, 90, 5) * bench.swell(TIME, 0.5)
    )
    _song(bench, track, 4, 750, 1300, 0.17, 0.55)
    _song(bench, track, 3, 2000, 2900, 0.05, 0.3)
    return track


def surf(bench: Bench) -> Floats:
    waves = np.zeros(len(TIME))
    for start in (0.0, 5.9):
        lay(waves, start, pulse(clock(8), 1.5, 1.3) * arch(clock(8)) ** 2, bench.between(4, 6))
    return bench.noise(TIME, 70, 420) * (0.3 + waves) + 0.45 * bench.noise(
        TIME, 400, 1500
    ) * np.roll(waves, 9000)


def town(bench: Bench) -> Floats:
    track = 0.09 * bench.noise(TIME, 50, 240) * (0.6 + bench.swell(TIME, 0.3))
    for start, hertz in ((1.0, 784), (1.5, 659), (2.3, 523), (7.2, 587)):
        lay(track, start, bench.knock(3.5, (hertz, 2.76 * hertz), 0.45), 0.16)
    return track


def cave(bench: Bench) -> Floats:
    track = 0.12 * bench.noise(TIME, 40, 130) * (0.5 + bench.swell(TIME, 0.25))
    for drip in range(4):
        start, sound = 2.7 * drip + bench.between(0, 1.5), bench.bubble(bench.between(650, 1200))
        for echo in range(6):
            lay(track, start + 0.19 * echo, sound, 0.6 * 0.42**echo)
    return track


def under_water(bench: Bench) -> Floats:
    track = 0.25 * bench.noise(TIME, 45, 220) * (0.4 + bench.swell(TIME, 0.8))
    for _ in range(22):
        lay(
            track,
            bench.between(0, SECONDS),
            bench.bubble(bench.between(170, 420)),
            bench.between(0.1, 0.5),
        )
    return track


def _drops(bench: Bench, count: int, low: float, high: float, decay: float) -> Floats:
    track = np.zeros(len(TIME))
    for _ in range(count):
        drop = bench.knock(10 * decay, (bench.between(low, high),), decay)
        lay(track, bench.between(0, SECONDS), drop, bench.between(0.3, 1) ** 3)
    return track


def rain(bench: Bench) -> Floats:
    wash = bench.noise(TIME, 500, 2300) * (0.8 + 0.35 * bench.swell(TIME, 0.4))
    return wash + 0.5 * bench.noise(TIME, 90, 500) + 4 * _drops(bench, 1500, 900, 3400, 0.004)


def rain_on_roof(bench: Bench) -> Floats:
    drumming = bench.noise(TIME, 80, 380) * (0.8 + 0.35 * bench.swell(TIME, 0.4))
    return drumming + 3.5 * _drops(bench, 900, 170, 480, 0.011)


def roar(bench: Bench) -> Floats:
    """A rocket's: a rumble, a rush, and the crackle of its shock waves."""
    time = clock(3.0)
    rumble = bench.noise(time, 35, 140) * (0.7 + 0.5 * bench.swell(time, 9))
    crackle = bench.noise(time, 500, 2200) * bench.swell(time, 90) ** 5
    return np.tanh(0.5 * (rumble + 0.45 * bench.noise(time, 140, 700) + 1.1 * crackle))


# For each loop: how it is made, and its peak level.
LOOPS: dict[str, tuple[Callable[[Bench], Floats], float]] = {
    make.__name__: (make, peak)
    for make, peak in (
        *((wind, 0.4), (meadow, 0.2), (birds, 0.3), (crickets, 0.16), (jungle, 0.3)),
        *((surf, 0.45), (town, 0.2), (cave, 0.35), (under_water, 0.5)),
        *((rain, 0.5), (rain_on_roof, 0.36)),
    )
}
LOOPS["roar"] = roar, 0.7
