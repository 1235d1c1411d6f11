"""Paints maps from the same surveys as far land, with the player's work on them."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from planetcraft.content.arrays import Floats, Longs
from planetcraft.content.tiles import Textures
from planetcraft.jit import kernel
from planetcraft.meshing.far import Node, Overview, span_of
from planetcraft.planet.lattice import CHUNK, SEA_LEVEL, Lattice, column_from_position
from planetcraft.planet.projection import Projection
from planetcraft.planet.terrain.averages import DEEPS, SHALLOWS
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.vectors import Vector
from planetcraft.scene.overview import SurfaceDiffs, overview_of

_PIECE, _TEXELS = 128, 64
_SHALLOWS, _DEEPS = np.array(SHALLOWS), np.array(DEEPS)


class Piece(NamedTuple):
    """A rectangle of a map, in pixels."""

    x: int
    y: int
    width: int
    height: int


class MapPainter:
    """Any thread may paint its pieces."""

    def __init__(
        self, terrain: Terrain, textures: Textures, diffs: SurfaceDiffs, projection: Projection
    ) -> None:
        self._terrain, self._diffs, self._projection = terrain, diffs, projection
        self._textures = textures
        size = terrain.lattice.size or 2**30
        # Columns to a texel: the power of two that is nearest to a pixel's width.
        self._step = min(2 ** max(round(math.log2(projection.metres_a_pixel)), 0), size // _TEXELS)
        self._level = (self._step * _TEXELS // CHUNK).bit_length() - 1
        self._overview = lru_cache(maxsize=192)(self._survey)

    def pieces(self) -> Iterator[Piece]:
        width, height = self._projection.size
        for y, x in product(range(0, height, _PIECE), range(0, width, _PIECE)):
            yield Piece(x, y, min(_PIECE, width - x), min(_PIECE, height - y))

    def pieces_from(self, ground: Vector) -> list[Piece]:
        """Outwards from a place, or from the middle if that is off the map."""
        width, height = self._projection.size
        start = self._projection.pixel_of(ground) or (width / 2, height / 2)
        return sorted(
            self.pieces(),
            key=lambda it: math.dist((it.x + it.width / 2, it.y + it.height / 2), start),
        )

    def paint(self, piece: Piece) -> Image.Image:
        # The border gives each pixel a neighbour to the north-west, where the light comes from.
        reach = max(round(1 / self._projection.metres_a_pixel), 1)
        y, x = np.mgrid[-reach : piece.height, -reach : piece.width] + 0.5
        surface, depth, *channels = self._sample(self._projection.grounds(x + piece.x, y + piece.y))
        color = np.stack(channels, axis=-1).astype(float)
        bed = np.pad(surface - depth, ((reach, 0), (reach, 0)), "edge")
        slope = (bed[reach:, reach:] - bed[:-reach, :-reach]) / math.sqrt(self._step)
        color *= (1 + 0.3 * np.tanh(slope / 2.5) + 0.002 * (surface - SEA_LEVEL))[..., None]
        deep = -np.expm1(-depth / 12)[..., None]
        water = (_SHALLOWS + (_DEEPS - _SHALLOWS) * deep) * (1 + 0.05 * np.tanh(slope))[..., None]
        color += (water - color) * np.where(depth > 0, 1 - 0.5 * np.exp(-depth / 4), 0)[..., None]
        return Image.fromarray(color[reach:, reach:].clip(0, 255).astype(np.uint8))

    def _sample(self, grounds: Floats) -> Longs:
        """Return [(surface, depth, red, green, blue), y, x]."""
        columns = np.empty((grounds.size // 3, 3), np.int64)
        find_columns(self._terrain.lattice, np.ascontiguousarray(grounds.reshape(-1, 3)), columns)
        span = span_of(self._level)
        nodes, texels = columns // (1, span, span), columns[:, 1:] % span // self._step
        found, left = np.empty((5, len(columns)), np.int64), np.arange(len(columns))
        while len(left):
            same = (nodes[left] == nodes[left[0]]).all(axis=1)
            overview = self._overview(Node(self._level, *nodes[left[0]].tolist()))
            here, left = left[same], left[~same]
            at = tuple(texels[here].T)
            surface = np.maximum(overview.surface[at], overview.deck[1][at])
            found[:, here] = surface, overview.depth[at], *overview.color[at].T
        return found.reshape(5, *grounds.shape[:2])

    def _survey(self, node: Node) -> Overview:
        return overview_of(self._terrain, self._textures, node, _TEXELS, self._diffs.within(node))


@kernel
def find_columns(lattice: Lattice, grounds: Floats, columns: Longs) -> None:
    for index in range(len(grounds)):
        ground = grounds[index, 0], grounds[index, 1], grounds[index, 2]
        columns[index, 0], columns[index, 1], columns[index, 2] = column_from_position(
            lattice, ground
        )
