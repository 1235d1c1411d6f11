"""Compares colours as the eye does."""

import numpy as np

from planetcraft.content.arrays import Floats, Longs, Pixels

# Björn Ottosson's Oklab. In CIELAB, a strong blue has the hue of a purple.
_CONES_FROM_LINEAR = np.array(
    [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
)
_LAB_FROM_CONES = np.array(
    [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]]
)
# A wrong hue is noticed before a wrong lightness.
_WEIGHTS = (0.7, 1.0, 1.0)
# No block is more vivid than this. A colour that is would be matched by vividness, not by hue.
_MOST_CHROMA = 0.19
# How many units of colour difference one unit of a tile's own pattern counts for.
_PATTERN_COST = 0.5


def nearest_tiles(tiles: Pixels, colors: Pixels) -> Longs:
    """For each colour, the place of the tile that would pass for it best."""
    pixels = _lab(tiles)
    differences = ((pixels.mean(axis=(1, 2)) - _lab(colors)[:, None]) ** 2).sum(axis=2)
    return np.argmin(differences + _PATTERN_COST * pixels.var(axis=(1, 2)).sum(axis=1), axis=1)


def chroma(colors: Pixels) -> Floats:
    return np.linalg.norm(_lab(colors)[..., 1:], axis=-1)


def _lab(colors: Pixels) -> Floats:
    lab: Floats = np.cbrt((colors[..., :3] / 255) ** 2.2 @ _CONES_FROM_LINEAR.T) @ _LAB_FROM_CONES.T
    vividness = np.linalg.norm(lab[..., 1:], axis=-1, keepdims=True)
    lab[..., 1:] *= _MOST_CHROMA / np.maximum(vividness, _MOST_CHROMA)
    return lab * _WEIGHTS
