"""A depth pyramid: how far one can see through each square of the screen, at several sizes."""

import math
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.arrays import Singles, Words
from planetcraft.jit import inlined, kernel
from planetcraft.render.camera import Camera
from planetcraft.render.gl.context import Size, shrunk
from planetcraft.render.visibility.portals import Window

_FINEST_SHIFT, _LEVELS = 2, 7
FINEST = 1 << _FINEST_SHIFT
_MOST_SQUARES_ACROSS = 6
# A few steps of a 24-bit depth, so that no surface seems to hide itself.
_ROUNDING = 4 << 8


class Pyramid(NamedTuple):
    width: int
    height: int
    farthest: Singles  # [level, row, column]: metres ahead, and infinite where any sky shows


class DepthReader:
    def __init__(self, size: Size) -> None:
        self.size = size
        columns, rows = shrunk(size, FINEST)
        self._depths, self._band = np.empty(size[::-1], np.uint32), np.empty(size[0], np.uint32)
        self._pyramid = Pyramid(*size, np.zeros((_LEVELS, rows, columns), np.float32))

    def read(self, framebuffer: moderngl.Framebuffer, camera: Camera) -> Pyramid:
        """It waits for all that has been drawn. The result is good until the next call."""
        framebuffer.read_into(
            self._depths, (0, 0, *self._pyramid[:2]), components=1, attachment=-1, dtype="u4"
        )
        return self.build(camera)

    def build(self, camera: Camera) -> Pyramid:
        _fill_finest(self._depths, self._band, camera.near, camera.split, self._pyramid.farthest[0])
        _fill_coarser(self._pyramid.farthest)
        return self._pyramid


@kernel
def _fill_finest(depths: Words, band: Words, near: float, split: float, finest: Singles) -> None:
    height, width = depths.shape
    for row in range(finest.shape[0]):
        for x in range(width):
            band[x] = 0
        for y in range(row * FINEST, min((row + 1) * FINEST, height)):
            for x in range(width):
                band[x] = max(band[x], depths[y, x])
        for column in range(finest.shape[1]):
            deepest = 0
            for x in range(FINEST):
                deepest = max(deepest, int(band[min(column * FINEST + x, width - 1)]))
            finest[row, column] = _forward_from_depth(deepest + _ROUNDING, near, split)


@inlined
def _forward_from_depth(depth: int, near: float, split: float) -> float:
    """The twin of the function in `shaders/include/camera.glsl`."""
    z = depth / 2**31 - 1.0
    return split / (1.0 - z * (split / near - 1.0 if z < 0 else 1.0)) if z < 1 else math.inf


@kernel
def _fill_coarser(farthest: Singles) -> None:
    for level in range(1, _LEVELS):
        finer = farthest[level - 1]
        last_row, last_column = finer.shape[0] - 1 >> level - 1, finer.shape[1] - 1 >> level - 1
        for row in range(last_row // 2 + 1):
            a, b = finer[2 * row], finer[min(2 * row + 1, last_row)]
            for column in range(last_column // 2 + 1):
                left, right = 2 * column, min(2 * column + 1, last_column)
                farthest[level, row, column] = max(a[left], a[right], b[left], b[right])


@inlined
def may_show(pyramid: Pyramid, window: Window, nearest: float) -> bool:
    """Whether something inside that window, and no nearer than that, could cover a pixel."""
    left, right = _pixels_between(window[0], window[1], pyramid.width)
    bottom, top = _pixels_between(window[2], window[3], pyramid.height)
    if left > right or bottom > top:
        return False
    shift, span = _FINEST_SHIFT, max(right - left, top - bottom)
    while span >> shift >= _MOST_SQUARES_ACROSS - 1 and shift < _FINEST_SHIFT + _LEVELS - 1:
        shift += 1
    for row in range(bottom >> shift, (top >> shift) + 1):
        for column in range(left >> shift, (right >> shift) + 1):
            if pyramid.farthest[shift - _FINEST_SHIFT, row, column] >= nearest:
                return True
    return False


@inlined
def _pixels_between(low: float, high: float, pixels: int) -> tuple[int, int]:
    """The first and last whose middles lie in that range, give or take some rounding."""
    first = int((min(max(low, -1.0), 1.0) + 1.0) * 0.5 * pixels + 0.48)
    end = int((min(max(high, -1.0), 1.0) + 1.0) * 0.5 * pixels + 0.52)
    return first, end - 1
