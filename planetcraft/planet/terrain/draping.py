"""Turns a height map into elevations: floods it, scales its relief, and wraps it round the cube.

It runs once, when a world is made, and the save keeps the result. So unlike the rest of the terrain
it is free to use trigonometry.
"""

import numpy as np
from PIL import Image

from planetcraft.content.arrays import Floats, Singles
from planetcraft.content.terrain.land import HeightMap
from planetcraft.planet.lattice import FACE_FRAMES, Lattice, face_coordinate
from planetcraft.planet.terrain.elevations import MOST_CELLS_ACROSS, STEPS_A_LAYER, Elevations

EARTHS_OCEAN = 0.71
_BLANK_SEAS = 0.1, 0.98
_MOST_RANKED_ROWS = 512
_RANKS = np.linspace(0, 1, 129)
_PEAK_RANK = 0.999
# How many times the height of `peak` a lone summit may reach.
_HIGHEST_SUMMIT = 1.25
_BLUR_ROWS = 128
_TIE_BREAK = 1e-6


def widest_useful(size: int) -> int:
    """In pixels."""
    return 4 * min(size, MOST_CELLS_ACROSS)


def likely_ocean(heights: Singles) -> float:
    """The share that is left blank, else the share below zero, else Earth's."""
    areas = _row_widths(len(heights))
    for is_sea in (heights == heights.min(), heights < 0):
        share = float(np.average(is_sea.mean(axis=1), weights=areas))
        if _BLANK_SEAS[0] < share < _BLANK_SEAS[1]:
            return round(share, 3)
    return EARTHS_OCEAN


def drape(heights: Singles, ocean: float, style: HeightMap) -> Elevations:
    layers = _without_pinch(_layers(_untied(heights), ocean, style))
    cells = layers.shape[1] // 4
    across = np.array([face_coordinate(Lattice(cells, 1, 0), at) for at in range(-1, cells + 2)])
    elevations = np.empty((6, cells + 3, cells + 3), np.int16)
    for face, frame in enumerate(FACE_FRAMES):
        x, y, z = (out + i * across[:, None] + j * across for out, i, j in zip(*frame, strict=True))
        sampled = _sampled(layers, np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x))
        elevations[face] = np.rint(sampled * STEPS_A_LAYER)
    return elevations


def _row_widths(rows: int) -> Floats:
    return np.sin((np.arange(rows) + 0.5) * np.pi / rows)


def _untied(heights: Singles) -> Floats:
    """From 0 to 1. Equal heights are ordered by those around them, so a blank sea gets a bed."""
    level = np.subtract(heights, heights.min(), dtype=np.float64)
    level /= level.max()
    small = np.asarray(_resized(level, (2 * _BLUR_ROWS, _BLUR_ROWS), Image.Resampling.BOX))
    # Mirrored at the poles, so that it repeats both ways as the transform assumes.
    spectrum = np.fft.rfft2(np.vstack([small, small[::-1]]))
    down, along = np.fft.fftfreq(2 * _BLUR_ROWS), np.fft.rfftfreq(2 * _BLUR_ROWS)
    spectrum /= (1 + (30 * np.hypot(down[:, None], along)) ** 2) ** 1.5
    blurred = np.fft.irfft2(spectrum)[:_BLUR_ROWS]
    level += _TIE_BREAK * np.asarray(
        _resized(blurred, level.shape[::-1], Image.Resampling.BILINEAR)
    )
    return level


def _resized(values: Floats, size: tuple[int, ...], how: Image.Resampling) -> Image.Image:
    return Image.fromarray(values.astype(np.float32)).resize((size[0], size[1]), how)


def _layers(level: Floats, ocean: float, style: HeightMap) -> Singles:
    """Land keeps its proportions. The sea is as deep as the recipe's, by rank."""
    stride = -(-len(level) // _MOST_RANKED_ROWS)
    few = level[::stride, ::stride]
    areas = np.broadcast_to(_row_widths(len(level))[::stride, None], few.shape)
    ranks = np.r_[ocean * _RANKS, ocean + _PEAK_RANK * (1 - ocean)]
    found = np.asarray(np.quantile(few, ranks, weights=areas, method="inverted_cdf"))
    seabed, peak = found[:-1], float(found[-1])
    shore = {0.0: level.min() - _TIE_BREAK, 1.0: level.max()}.get(ocean, float(seabed[-1]))
    rise = np.interp(level, (shore, shore + _HIGHEST_SUMMIT * (peak - shore)), (0, _HIGHEST_SUMMIT))
    land = (style.coast + rise * (style.peak - style.coast)).astype(np.float32)
    del rise
    sea = np.interp(level, seabed, np.interp(_RANKS, *np.transpose(style.depths)))
    # As far under as a coast is over, so that the shore runs midway between their pixels.
    near_land = is_land = level > shore
    for depth in (style.coast, 3 * style.coast, 7 * style.coast):
        near_land = near_land | np.roll(near_land, 1, 1) | np.roll(near_land, -1, 1)
        near_land |= np.vstack([near_land[:1], near_land[:-1]]) | np.vstack(
            [near_land[1:], near_land[-1:]]
        )
        np.maximum(sea, -depth, out=sea, where=near_land)
    np.copyto(land, sea, where=~is_land, casting="same_kind")
    return land


def _without_pinch(layers: Singles) -> Singles:
    """Blur the rows that the map stretches most, and add one for each pole itself."""
    waves = np.fft.rfftfreq(layers.shape[1])
    for row, width in enumerate(_row_widths(len(layers))):
        if width < 0.5:
            kept = np.exp(-8 * waves**2 * (1 / width**2 - 4))
            layers[row] = np.fft.irfft(np.fft.rfft(layers[row]) * kept, layers.shape[1])
    north, south = (np.full_like(row, row.mean()) for row in layers[[0, -1]])
    return np.vstack([north, layers, south])


def _sampled(layers: Singles, latitude: Floats, longitude: Floats) -> Floats:
    rows, columns = len(layers) - 2, layers.shape[1]
    from_north = np.r_[0, np.arange(rows) + 0.5, rows]
    y = np.interp((0.5 - latitude / np.pi) * rows, from_north, np.arange(rows + 2))
    x = (longitude / (2 * np.pi) + 0.5) * columns - 0.5
    row, column = np.minimum(y.astype(int), rows), np.floor(x).astype(int)
    west, east = (
        layers[row, at % columns] * (row + 1 - y) + layers[row + 1, at % columns] * (y - row)
        for at in (column, column + 1)
    )
    return west + (east - west) * (x - column)
