"""Which cells of a box belong to a figure that just fits it."""

from collections.abc import Sequence

import numpy as np

from planetcraft.content.arrays import Bools, Longs
from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.game.commands import Figure
from planetcraft.planet.box import Extent, Slices


def cells_of(
    figure: Figure, hollow: bool, extent: Extent, starts_low: Sequence[bool], part: Slices
) -> Bools:
    """For one part of the box. A line runs from the corner that `starts_low` gives."""
    at = np.ix_(*(np.arange(side)[cut] for side, cut in zip(extent, part, strict=True)))
    if figure == "line":
        return _line(
            [
                it if low else side - 1 - it
                for it, side, low in zip(at, extent, starts_low, strict=True)
            ],
            extent,
        )
    inside = _inside(figure, at, extent)
    if hollow or figure == "walls":
        steps = SIDE_STEPS[:WALLS] if figure in ("walls", "cylinder") else SIDE_STEPS
        shifted = ([it + by for it, by in zip(at, step, strict=True)] for step in steps)
        inside &= ~np.all([_inside(figure, it, extent) for it in shifted], axis=0)
    return inside


def _inside(figure: Figure, at: Sequence[Longs], extent: Extent) -> Bools:
    i, j, up = (((2 * it + 1) / side - 1) ** 2 for it, side in zip(at, extent, strict=True))
    if figure == "sphere":
        return np.asarray(i + j + up <= 1)
    return np.asarray(((i + j if figure == "cylinder" else np.maximum(i, j)) <= 1) & (up <= 1))


def _line(at: Sequence[Longs], extent: Extent) -> Bools:
    """One cell for each step along its longest axis."""
    share = at[int(np.argmax(extent))] / max(max(extent) - 1, 1)
    i, j, up = (
        it == np.floor(share * (side - 1) + 0.5) for it, side in zip(at, extent, strict=True)
    )
    return np.asarray(i & j & up)
