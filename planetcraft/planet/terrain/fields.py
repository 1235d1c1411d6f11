"""Fits a recipe's noises to one seed and one size of planet."""

import hashlib
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.recipe import Knots, Noise
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.noise import Fbm
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS, Elevations

SILENCE = Fbm(seed=0, wavelength=1.0, octaves=0, gain=0.0, floor=0.0, knee=0.0)
_RANK_KNOTS = 65


class NoiseFactory(NamedTuple):
    seed: int
    size: float
    scale: float  # of heights, against a default planet's
    elevations: Elevations = NO_ELEVATIONS

    def seed_for(self, purpose: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed} {purpose}".encode()).digest()[:4], "big")

    def noise(self, purpose: str, noise: Noise | None) -> Fbm:
        if noise is None:
            return SILENCE
        # Landforms shrink with their heights on a small planet, so slopes stay the same.
        shrink = min(self.scale, 1.0)
        wavelength = noise.wavelength * (self.size / DEFAULT_SIZE if noise.grows else shrink)
        octaves = max(1, int(wavelength / (noise.finest * shrink)).bit_length())
        shape = float(noise.gain), float(noise.floor), float(noise.wavelength)
        return Fbm(self.seed_for(purpose), float(wavelength), octaves, *shape)


def knots(points: Knots) -> Floats:
    return np.array(points, np.float64)


def rank_spline(samples: Floats) -> Floats:
    """Knots that map a value to the share of `samples` that are lower."""
    steps = np.arange(_RANK_KNOTS)
    values = np.sort(samples)[steps * (len(samples) - 1) // (_RANK_KNOTS - 1)]
    return np.column_stack([values, steps / (_RANK_KNOTS - 1)])
