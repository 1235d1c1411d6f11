"""How dry the grass and leaves look, from -1 in a lush valley to 1 on parched heights.

It changes no block. Far land is painted with it, and a chunk's shader blends it from the corners.
"""

import math
from functools import lru_cache

import numpy as np

from planetcraft.content.arrays import Floats, Longs, Pixels
from planetcraft.content.terrain.land import Dryness
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, Lattice, ground_from_grid
from planetcraft.planet.noise import Fbm, fbm_at_all
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.fields import NoiseFactory, knots
from planetcraft.planet.terrain.ground import GroundModel, Patch, survey_columns

# What each channel gains at the two extremes, as a share of how green the colour is.
DRY_SHIFT, LUSH_SHIFT = (1.25, 0.3, 0.05), (-0.6, -0.62, -0.1)


class DrynessMap:
    """With no `dryness` it is 0 everywhere."""

    def __init__(
        self, ground_model: GroundModel, dryness: Dryness | None, noises: NoiseFactory
    ) -> None:
        self._ground, self._dryness, self._scale = ground_model, dryness, noises.scale
        self._noise = noises.noise("dryness", dryness.noise if dryness else None)
        self.of_chunk = lru_cache(maxsize=1024)(self._of_chunk)
        """At its corners. They are kept, since each edit meshes it again."""

    def at_corners(self, patch: Patch) -> Floats:
        """[i, j], with one more each way than the patch has samples."""
        lattice, side = self._ground.lattice, patch.count + 1
        if not (dryness := self._dryness):
            return np.zeros((side, side))
        columns = np.empty((side * side, 3), np.int64)
        _list_corners(lattice.size, patch, columns)
        heights, noise = survey_columns(self._ground, columns, patch.step).relief, np.empty(side**2)
        _sample(lattice, self._noise, columns, 1.0 * patch.step, np.empty((6, side**2)), noise)
        by_height = np.interp(heights / self._scale, *knots(dryness.by_height).T)
        return np.tanh(dryness.strength * noise + by_height).reshape(side, side)

    def _of_chunk(self, key: ChunkKey) -> Floats:
        return self.at_corners(Patch(key.face, key.i * CHUNK, key.j * CHUNK, CHUNK, 1))

    def over(self, patch: Patch) -> Floats:
        """[i, j], at each sample. It is blended from corners no closer than a chunk's."""
        stride = max(CHUNK // patch.step, 2)
        coarse = patch._replace(step=stride * patch.step, count=math.ceil(patch.count / stride))
        found, (before, past) = self.at_corners(coarse), np.divmod(np.arange(patch.count), stride)
        for _ in range(2):
            found = found[:, before] + np.diff(found)[:, before] * (past + 0.5) / stride
            found = found.T
        return found


def dried(colors: Pixels, dryness: Floats) -> Pixels:
    """`chunk.vert` and `chunk.frag` do the same."""
    green = colors[..., 1] - np.maximum(colors[..., 0], colors[..., 2]).astype(np.float32)
    amount = (np.maximum(green, 0) * dryness)[..., None]
    shift = np.maximum(amount, 0) * DRY_SHIFT + np.maximum(-amount, 0) * LUSH_SHIFT
    return np.asarray(np.clip(colors + shift + 0.5, 0, 255), np.uint8)


@kernel
def _list_corners(size: int, patch: Patch, columns: Longs) -> None:
    """The first of the columns that meet at each, which is the same from either side of an edge."""
    for index in range(len(columns)):
        a, b = divmod(index, patch.count + 1)
        i, j, first = patch.i + a * patch.step, patch.j + b * patch.step, (NO_FACE, 0, 0)
        for corner in range(4):
            column = unfold(size, patch.face, i - corner // 2, j - corner % 2)
            if column[0] != NO_FACE and (first[0] == NO_FACE or column < first):
                first = column
        columns[index, 0], columns[index, 1], columns[index, 2] = first


@kernel
def _sample(
    lattice: Lattice, noise: Fbm, columns: Longs, spacing: float, work: Floats, totals: Floats
) -> None:
    for index in range(len(columns)):
        face, i, j = max(columns[index, 0], 0), columns[index, 1], columns[index, 2]
        ground = ground_from_grid(lattice, face, i + 0.5, j + 0.5)
        work[0, index], work[1, index], work[2, index] = ground
    fbm_at_all(noise, work[:3], spacing, work[3:], totals)
