"""What a survivor does and suffers, the chimes that reward them, and the rocket's."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from planetcraft.content.arrays import Floats
from scripts.sounds.bench import Bench, Sounds, arch, clock, lay, pulse, tone, voiced


def thud(bench: Bench, seconds: float, hertz: float, grit: float) -> Floats:
    time = clock(seconds)
    body = tone(hertz * (1 + 1.2 * np.exp(-time / 0.025)), (1.0, 0.35)) * pulse(
        time, 0.003, seconds / 4
    )
    return body + grit * bench.noise(time, 2 * hertz, 12 * hertz) * pulse(time, 0.002, seconds / 9)


def hurt(bench: Bench) -> Floats:
    time = clock(0.24)
    grunt = voiced(bench.between(165, 190) * (1 - 1.3 * time), ((520, 110, 1.0), (1050, 180, 0.4)))
    return thud(bench, 0.24, 85, 0.3) + grunt / grunt.max() * pulse(time, 0.02, 0.07) * 1.3


def eat(bench: Bench) -> Floats:
    track = np.zeros(len(clock(0.62)))
    for bite in range(3):
        crunch = bench.crunch(0.14, 9, 500 - 120 * bite, 2200 - 500 * bite)
        lay(track, 0.16 * bite, crunch + 0.6 * thud(bench, 0.14, 130, 0.0), 0.8**bite)
    lay(track, 0.46, bench.bubble(190), 1.2)
    return track


def pick_up(bench: Bench) -> Floats:
    return bench.bubble(560)


def swing(bench: Bench) -> Floats:
    time = clock(0.2)
    low, high = bench.noise(time, 250, 600), bench.noise(time, 700, 1500)
    return (high + (low - high) * time / time[-1]) * arch(time) ** 3


def knocks(bench: Bench, modes: Sequence[float], ring: float, starts: Sequence[float]) -> Floats:
    """Each is a little higher than the last."""
    track = 0.25 * bench.crunch(starts[-1] + 5 * ring, 8, 400, 1800)
    for number, start in enumerate(starts):
        lay(track, start, bench.knock(4.9 * ring, [it * 1.16**number for it in modes], ring))
    return track


def vanish(bench: Bench) -> Floats:
    time = clock(0.5)
    return (bench.noise(time, 300, 1300) + tone(520 * np.exp(-3 * time))) * pulse(time, 0.04, 0.11)


def chimes(bench: Bench, notes: Sequence[int], apart: float, ring: float) -> Floats:
    """Semitones from middle C."""
    time = clock(3.5 * ring)
    track = np.zeros(len(clock(apart * len(notes) + 3.5 * ring)))
    for number, note in enumerate(notes):
        hertz = np.full(len(time), 261.63 * 2 ** (note / 12))
        bell = tone(hertz) + tone(hertz, (0.0, 0.35, 0.1)) * np.exp(-2 * time / ring)
        lay(track, number * apart, bell * pulse(time, 0.005, ring) * (1 - (time / time[-1]) ** 4))
    return track


def ending(bench: Bench) -> Floats:
    """A rising peal, over a chord that swells beneath it."""
    peal = chimes(bench, (0, 7, 12, 16, 14, 19, 23, 24), 0.24, 0.6)
    time = clock(len(peal) / len(clock(1)))
    chord = sum(
        tone(np.full(len(time), it), (1.0, 0.4, 0.15)) for it in (130.8, 196.0, 329.6, 131.4)
    )
    return peal + 0.22 * chord * arch(time) ** 1.5


def board(bench: Bench) -> Floats:
    """The hatch, and the air that is sealed in."""
    time = clock(0.8)
    track = 0.12 * bench.noise(time, 900, 2400) * pulse(np.maximum(time - 0.2, 0), 0.05, 0.2)
    lay(track, 0.0, bench.knock(0.5, (110, 265, 470, 890), 0.09))
    lay(track, 0.17, bench.knock(0.1, (760, 1400), 0.02), 0.5)
    return track


def lift_off(bench: Bench) -> Floats:
    time = clock(1.6)
    blast = bench.noise(time, 40, 220) + 0.35 * bench.noise(time, 200, 1300) * np.exp(-2 * time)
    return blast * pulse(time, 0.05, 0.5) * (1 - (time / time[-1]) ** 3)


SOUNDS: Sounds = {
    "hurt": (hurt, 2, 0.7),
    "die": (partial(chimes, notes=(3, -2, -6, -9), apart=0.18, ring=0.22), 1, 0.55),
    "eat": (eat, 1, 0.45),
    "pick_up": (pick_up, 1, 0.3),
    "craft": (partial(knocks, modes=(330, 690, 1240), ring=0.03, starts=(0, 0.09, 0.18)), 1, 0.45),
    "equip": (partial(knocks, modes=(520, 1330, 2100), ring=0.035, starts=(0, 0.07)), 1, 0.35),
    "wear_out": (
        partial(knocks, modes=(900, 1570, 2300), ring=0.06, starts=(0, 0.03, 0.11)),
        1,
        0.6,
    ),
    "swing": (swing, 2, 0.22),
    "hit": (partial(thud, seconds=0.18, hertz=120, grit=0.5), 2, 0.6),
    "kill": (vanish, 1, 0.45),
    "goal": (partial(chimes, notes=(12, 16, 19, 24), apart=0.085, ring=0.22), 1, 0.4),
    "star": (partial(chimes, notes=(38, 35, 33, 31, 28, 26, 23), apart=0.12, ring=0.16), 1, 0.25),
    "board": (board, 1, 0.6),
    "lift_off": (lift_off, 1, 0.72),
    "land": (partial(thud, seconds=0.6, hertz=58, grit=0.5), 1, 0.7),
    "ending": (ending, 1, 0.6),
}
