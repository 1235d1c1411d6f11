"""Sorts the screen's squares by how far one sees in them, so each gets only the work it needs."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.render.gl.context import Rectangle, shrunk
from planetcraft.render.software.depth_pyramid import FINEST, Pyramid

_LEVEL = 4
_SQUARE = FINEST << _LEVEL


class Regions(NamedTuple):
    nearby: list[Rectangle]  # all of it is land, and close
    distant: list[Rectangle]  # the rest
    sky: list[Rectangle]  # the part of the rest where sky may show


def sorted_by_depth(pyramid: Pyramid, nearby: float) -> Regions:
    columns, rows = shrunk((pyramid.width, pyramid.height), _SQUARE)
    farthest = pyramid.farthest[_LEVEL, :rows, :columns]
    return Regions(*map(_rectangles, (farthest < nearby, farthest >= nearby, np.isinf(farthest))))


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
