"""A cube of smooth noise that repeats along each axis."""

from itertools import product

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.jit import imported_uncompiled

_opensimplex = imported_uncompiled("opensimplex")
_SAMPLES, _SPACING = 12, 0.5


def noise_cube(seed: int, side: int) -> Floats:
    """Its deviation is 1. A few samples give the long waves, which fill in the rest."""
    noise, steps = _opensimplex.OpenSimplex(seed), (_SPACING * np.arange(_SAMPLES)).tolist()
    samples = np.reshape([noise.noise3(*at) for at in product(steps, repeat=3)], (_SAMPLES,) * 3)
    waves, spectrum = np.arange(1 - _SAMPLES // 2, _SAMPLES // 2), np.zeros((side,) * 3, complex)
    kept = np.ix_(waves, waves, waves)
    # The shortest waves go, and with them the step where the samples' ends meet.
    spectrum[kept] = np.fft.fftn(samples)[kept] * np.exp(-sum(it**2 for it in kept) / 14)
    cube = np.fft.irfftn(spectrum[..., : side // 2 + 1])
    return (cube - cube.mean()) / cube.std()
