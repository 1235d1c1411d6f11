"""Short sounds: steps and breaking by material, water, doors, animals and thunder."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from scripts.sounds.bench import Bench, Sounds, arch, clock, lay, pulse, tone, voiced


class Material(NamedTuple):
    modes: tuple[float, ...]  # the pitches that it rings at
    ring: float  # for how many seconds
    band: tuple[float, float]  # of its grit
    grains: int
    grit: float  # against the ring


MATERIALS = {
    "stone": Material((140, 390, 820, 1370), 0.022, (500, 2600), 5, 0.4),
    "grass": Material((85, 150), 0.03, (600, 2600), 22, 0.5),
    "sand": Material((75, 120), 0.03, (350, 1900), 36, 0.65),
    "snow": Material((95, 610), 0.025, (500, 1400), 16, 0.9),
    "wood": Material((175, 340, 590, 980), 0.045, (300, 1500), 3, 0.16),
    "glass": Material((620, 1710, 2480, 3300), 0.04, (1200, 3200), 3, 0.12),
    "cloth": Material((80, 130), 0.04, (150, 800), 12, 0.35),
}


def step(bench: Bench, material: Material) -> Floats:
    return bench.knock(0.26, material.modes, material.ring) + material.grit * bench.crunch(
        0.26, material.grains, *material.band
    )


def shatter(bench: Bench, material: Material) -> Floats:
    """One blow, and then the pieces landing."""
    track = 1.3 * material.grit * bench.crunch(0.6, 2 * material.grains + 6, *material.band)
    for piece in range(7):
        modes = [hertz * (bench.between(1.0, 1.5) if piece else 0.8) for hertz in material.modes]
        start = bench.between(0.03, 0.3) if piece else 0.0
        lay(track, start, bench.knock(0.28, modes, material.ring), 0.35 if piece else 1.0)
    return track


def water(bench: Bench, seconds: float, attack: float, bubbles: int) -> Floats:
    time = clock(seconds)
    track = (
        0.4
        * bench.noise(time, 250, 1900)
        * pulse(time, attack, seconds / 5)
        * (0.4 + bench.swell(time, 25))
    )
    for _ in range(bubbles):
        start = bench.between(0.02, seconds - 0.2)
        lay(track, start, bench.bubble(bench.between(280, 900)), 0.7 * (1 - start / seconds))
    return track


def hinge(bench: Bench, shuts: bool) -> Floats:
    """A latch and a short creak, or the creak and then the frame."""
    track, time = np.zeros(len(clock(0.5))), clock(0.2)
    pitch = bench.between(130, 170) * (1 + (-0.3 if shuts else 0.6) * time / time[-1])
    creak = voiced(pitch, ((620, 120, 1.0), (1450, 200, 0.5))) * arch(time)
    lay(track, 0.0 if shuts else 0.05, creak / np.abs(creak).max(), 0.22)
    lay(track, 0.16 if shuts else 0.0, bench.knock(0.1, (1150, 1900, 2700), 0.012), 0.45)
    lay(
        track,
        0.14 if shuts else 0.0,
        bench.knock(0.3, (105, 210, 370), 0.05),
        1.0 if shuts else 0.3,
    )
    return track


def sheep(bench: Bench) -> Floats:
    time = clock(bench.between(0.7, 0.95))
    quaver = np.sin(2 * np.pi * bench.between(8, 10) * time)
    pitch = bench.between(225, 290) * (0.9 + 0.12 * arch(time) ** 0.5 + 0.045 * quaver)
    lips = np.minimum(time / 0.09, 1)
    vowel = voiced(pitch, ((780, 170, 1.0), (1650, 240, 0.55), (2650, 300, 0.16)))
    return (
        (lips * vowel + (1 - lips) * voiced(pitch, ((260, 120, 1.0),)))
        * arch(time) ** 0.6
        * (0.72 + 0.28 * quaver)
    )


def chicken(bench: Bench) -> Floats:
    track, start, clucks = np.zeros(len(clock(1.1))), 0.01, int(bench.random.integers(3, 5))
    for cluck in range(clucks):
        last = cluck == clucks - 1
        time = clock(0.24 if last else 0.075)
        pitch = bench.between(330, 400) * (1 + (0.6 if last else 0.3) * arch(time))
        lay(
            track,
            start,
            voiced(pitch, ((640, 160, 1.0), (1300, 260, 0.6), (2500, 300, 0.12))) * arch(time) ** 2,
        )
        start += bench.between(0.14, 0.2)
    return track


def cow(bench: Bench) -> Floats:
    """A hum that opens into a long vowel, and sinks as the breath runs out."""
    time = clock(bench.between(1.2, 1.6))
    along = time / time[-1]
    contour = np.interp(along, (0, 0.25, 0.7, 1), (0.8, 1.04, 1.0, 0.76))
    pitch = bench.between(108, 135) * contour * (1 + 0.02 * bench.swell(time, 14))
    mouth = np.interp(along, (0.12, 0.38, 0.75, 1), (0, 1, 0.9, 0.2))
    vowel = voiced(pitch, ((400, 110, 1.0), (820, 150, 0.55), (2300, 300, 0.05)))
    return (mouth * vowel + (1 - mouth) * voiced(pitch, ((200, 80, 1.0),))) * arch(time) ** 0.55


def bird(bench: Bench) -> Floats:
    """A few cries, each of which leaps up and then slides down."""
    track, start, top = np.zeros(len(clock(1.4))), 0.01, bench.between(1150, 1400)
    for cry in range(int(bench.random.integers(2, 5))):
        time = clock(bench.between(0.16, 0.2) if cry else 0.36)
        contour = np.interp(time / time[-1], (0, 0.18, 0.5, 1), (0.7, 1.0, 0.93, 0.68))
        pitch = top * 0.96**cry * contour * (1 + 0.015 * np.sin(2 * np.pi * 70 * time))
        lay(track, start, tone(pitch, (1.0, 0.6, 0.18)) * arch(time) ** 1.2, 0.85**cry)
        start += time[-1] + bench.between(0.06, 0.1)
    return track


def yelp(bench: Bench, call: Callable[[Bench], Floats]) -> Floats:
    """The start of an animal's call, played faster."""
    time, whole = clock(0.3), call(bench)
    return np.interp(1.4 * np.arange(len(time)), np.arange(len(whole)), whole) * arch(time) ** 0.5


def thunder(bench: Bench, cracks: bool) -> Floats:
    """Sound from the farther parts of a bolt comes later and duller, which makes it roll."""
    time = clock(5.5)
    rolls = pulse(time, 0.03 if cracks else 0.35, 0.7)
    for _ in range(9):
        start = bench.between(0.2, 3.2)
        rolls += pulse(np.maximum(time - start, 0), 0.12, 0.4) * bench.between(0.3, 1) / (1 + start)
    track = bench.noise(time, 40, 130) * rolls + 0.4 * bench.noise(time, 110, 300) * rolls**2
    if cracks:
        track += 3 * bench.crunch(5.5, 160, 200, 1700) * pulse(time, 0.005, 0.55)
    return track * (1 - (time / time[-1]) ** 3)


SOUNDS: Sounds = {
    "splash": (partial(water, seconds=0.95, attack=0.012, bubbles=16), 2, 0.7),
    "swim": (partial(water, seconds=0.6, attack=0.14, bubbles=4), 3, 0.3),
    "open": (partial(hinge, shuts=False), 2, 0.4),
    "shut": (partial(hinge, shuts=True), 2, 0.55),
    "sheep": (sheep, 3, 0.55),
    "chicken": (chicken, 3, 0.45),
    "cow": (cow, 3, 0.6),
    "bird": (bird, 3, 0.4),
    "thunder": (partial(thunder, cracks=True), 2, 0.72),
    "dull_thunder": (partial(thunder, cracks=False), 2, 0.6),
}
for _animal in (sheep, chicken, cow):
    SOUNDS[f"{_animal.__name__}_hurt"] = partial(yelp, call=_animal), 1, 0.55
for name, stuff in MATERIALS.items():
    SOUNDS[f"step_{name}"] = partial(step, material=stuff), 3, 0.5
    SOUNDS[f"break_{name}"] = partial(shatter, material=stuff), 1, 0.7
