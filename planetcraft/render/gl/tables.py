"""Textures with an entry for each mesh's slot: where it lies, and a far tile's picture."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Floats, Pixels
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.context import Target
from planetcraft.render.gl.programs import bind
from planetcraft.render.gl.raw import COLOR, blit
from planetcraft.render.gl.uniforms import ATLAS_CELL, ATLAS_COLUMNS, TABLE_WIDTH

_SLOTS_A_ROW = TABLE_WIDTH // 4
_ATLAS_ROWS_AT_ONCE = 4


class PlacementTable:
    """A matrix for each slot. The first `points` of its columns are places on the planet.

    Those are kept in doubles, and the GPU has them in singles from an anchor that seldom moves.
    """

    def __init__(self, gl: moderngl.Context, points: int) -> None:
        self._gl, self._points = gl, np.outer(np.arange(4) < points, (1, 1, 1, 0))
        self.placements = np.zeros((_SLOTS_A_ROW, 4, 4))
        self._anchor: Vector = (0.0, 0.0, 0.0)
        self._upload()

    def put(self, slot: int, placement: Floats) -> None:
        while slot >= len(self.placements):
            self.placements = np.concatenate([self.placements] * 2)
            self._upload()
        self.placements[slot] = placement
        row, column = divmod(slot, _SLOTS_A_ROW)
        self._texture.write(self._anchored(placement), (4 * column, row, 4, 1))

    def bind(self, anchor: Vector) -> None:
        if anchor != self._anchor:
            self._anchor = anchor
            self._texture.write(self._anchored(self.placements))
        bind("placements", self._texture)

    def _upload(self) -> None:
        size = TABLE_WIDTH, len(self.placements) // _SLOTS_A_ROW
        self._texture = self._gl.texture(size, 4, self._anchored(self.placements), dtype="f4")
        self._texture.filter = moderngl.NEAREST, moderngl.NEAREST

    def _anchored(self, placements: Floats) -> bytes:
        return bytes((placements - self._points * (*self._anchor, 0.0)).astype(np.float32))


class PictureAtlas:
    """A square of up to `ATLAS_CELL` texels for each slot."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._target = gl, _atlas(gl, _ATLAS_ROWS_AT_ONCE)

    def put(self, slot: int, picture: Pixels) -> None:
        row, column = divmod(slot, ATLAS_COLUMNS)
        if (row + 1) * ATLAS_CELL > self._target.texture.height:
            old, self._target = self._target, _atlas(self._gl, row + _ATLAS_ROWS_AT_ONCE)
            blit(old.framebuffer, self._target.framebuffer, COLOR)
        part = column * ATLAS_CELL, row * ATLAS_CELL, len(picture), len(picture)
        self._target.texture.write(picture, part)

    def bind(self) -> None:
        bind("far_pictures", self._target.texture)


def _atlas(gl: moderngl.Context, rows: int) -> Target:
    # Its height is never a power of two, for which a driver might compile the shader again.
    return Target(gl, (ATLAS_COLUMNS * ATLAS_CELL, rows * ATLAS_CELL + 1), smooth=False)
