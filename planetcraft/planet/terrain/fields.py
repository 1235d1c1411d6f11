"""Fits a recipe's noises to one seed and one size of planet, and samples them."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.terrain.values import Knots, Noise
from planetcraft.jit import inlined
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.noise import Fbm, fbm
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS, Elevations
from planetcraft.planet.vectors import Vector

SILENCE = Fbm(seed=0, wavelength=1.0, octaves=0, gain=0.0, floor=0.0, knee=0.0)
_RANK_KNOTS = 65
# The rows of the ground's table of noises. Each formation has one more, from the last on.
CONTINENTS, RANGES, RIDGES, HILLS, LAKES, UPLANDS, WARMTH, MOISTURE, RAGGED, WOODS, FORMATIONS = (
    range(11)
)
EVERYWHERE = CONTINENTS, RANGES, HILLS, WARMTH, MOISTURE, RAGGED, WOODS
"""Those that every column needs."""


class NoiseFactory(NamedTuple):
    seed: int
    size: float
    scale: float  # of heights, against a default planet's
    elevations: Elevations = NO_ELEVATIONS

    def seed_for(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:4], "big")

    def unscaled(self) -> "NoiseFactory":
        """A player is the same size on every planet, so caves are too."""
        return self._replace(scale=1.0)

    def noise(self, purpose: str, noise: Noise | None) -> Fbm:
        if noise is None:
            return SILENCE
        # Landforms shrink with their heights on a small planet, so slopes stay the same.
        shrink = min(self.scale, 1.0)
        wavelength = noise.wavelength * (self.size / DEFAULT_SIZE if noise.grows else shrink)
        wavelength = min(wavelength, noise.longest)
        octaves = max(1, int(wavelength / (noise.finest * shrink)).bit_length())
        shape = float(noise.gain), float(noise.floor), float(noise.wavelength), noise.ridged
        return Fbm(self.seed_for(purpose), float(wavelength), octaves, *shape)


class Probe(NamedTuple):
    """The ground's noises at one place. Each is worked out when it is first wanted."""

    noises: Floats  # from `noise_table`
    known: Floats  # [noise]: NaN until then
    offsets: Floats  # [noise]: stands in for the octaves that `spacing` leaves out
    ground: Vector
    spacing: float


def noise_table(noises: Sequence[Fbm]) -> Floats:
    return np.array(noises, np.float64).reshape(-1, len(Fbm._fields))


@inlined
def noise_in(table: Floats, row: int) -> Fbm:
    return Fbm(
        int(table[row, 0]),
        table[row, 1],
        int(table[row, 2]),
        table[row, 3],
        table[row, 4],
        table[row, 5],
        table[row, 6] > 0,
    )


@inlined
def sample(probe: Probe, noise: int) -> float:
    if math.isnan(probe.known[noise]):
        probe.known[noise] = fbm(noise_in(probe.noises, noise), probe.ground, probe.spacing)
    return float(probe.known[noise] + probe.offsets[noise])


def knots(points: Knots) -> Floats:
    return np.array(points, np.float64)


def rank_spline(samples: Floats) -> Floats:
    """Knots that map a value to the share of `samples` that are lower."""
    steps = np.arange(_RANK_KNOTS)
    values = np.sort(samples)[steps * (len(samples) - 1) // (_RANK_KNOTS - 1)]
    return np.column_stack([values, steps / (_RANK_KNOTS - 1)])
