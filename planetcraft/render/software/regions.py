"""Sorts the screen's squares by how far one sees in them, so each gets only the work it needs."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.planet.vectors import Vector, dot
from planetcraft.render.camera import Camera
from planetcraft.render.gl.context import Rectangle, Size, shrunk
from planetcraft.render.software.depth_pyramid import FINEST, Pyramid

_LEVEL = 4
_SQUARE = FINEST << _LEVEL


class Regions(NamedTuple):
    nearby: list[Rectangle]  # all of it is land, and close
    distant: list[Rectangle]  # the rest
    sky: list[Rectangle]  # the part of the rest where sky may show


def unsorted(size: Size) -> Regions:
    return Regions([], [(0, 0, *size)], [(0, 0, *size)])


def sorted_by_depth(pyramid: Pyramid, nearby: float) -> Regions:
    columns, rows = shrunk((pyramid.width, pyramid.height), _SQUARE)
    farthest = pyramid.farthest[_LEVEL, :rows, :columns]
    return Regions(*map(_rectangles, (farthest < nearby, farthest >= nearby, np.isinf(farthest))))


def in_smaller_picture(
    rectangles: list[Rectangle], shares: tuple[float, float], margin: int
) -> list[Rectangle]:
    """Rounded outwards, and widened by `margin` of that picture's pixels."""
    corners = np.array(rectangles).reshape(-1, 2, 2).cumsum(axis=1) * shares
    low, high = np.maximum(np.floor(corners[:, 0]) - margin, 0), np.ceil(corners[:, 1]) + margin
    return list(map(tuple, np.c_[low, high - low].astype(int).tolist()))


def _rectangles(chosen: Bools) -> list[Rectangle]:
    found, y = [], 0
    for row, alike in groupby(chosen.tolist()):
        x, height = 0, _SQUARE * len(list(alike))
        for is_chosen, run in groupby(row):
            width = _SQUARE * len(list(run))
            found += [(x, y, width, height)] * is_chosen
            x += width
        y += height
    return found


def round_direction(camera: Camera, size: Size, direction: Vector, angle: float) -> list[Rectangle]:
    """The part of the screen, if any, that holds everything within a small angle of a direction."""
    ahead = dot(direction, camera.gaze)
    if ahead + angle < 1 / math.hypot(1, *camera.slopes):
        return []
    if ahead < 2 * angle:
        return [(0, 0, *size)]
    slopes = np.array([dot(direction, camera.right), dot(direction, camera.screen_up)]) / ahead
    reach = angle * np.hypot(1, slopes) / (ahead - angle)
    low, high = (
        np.clip((it / camera.slopes + 1) / 2, 0, 1) * size
        for it in (slopes - reach, slopes + reach)
    )
    x, y, right, top = (
        math.floor(low[0]),
        math.floor(low[1]),
        math.ceil(high[0]),
        math.ceil(high[1]),
    )
    return [(x, y, right - x, top - y)] if x < right and y < top else []
