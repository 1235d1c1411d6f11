"""The columns round an eye that rain and snow fall down, and where each is stopped.

Drops keep to real columns, so a roof is tight to its very edge, on any part of the cube.
"""

import math
from itertools import product

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.game.weather.shelter import rain_floors
from planetcraft.planet.lattice import (
    CHUNK,
    altitude_from_layer,
    cell_from_position,
    curvature,
    ground_from_grid,
    is_round,
    up_at,
)
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.uniforms import RAIN_REACH
from planetcraft.world.reader import ChunkReader

_STEP = 1.5  # metres that the eye moves before they are chosen again


class RainColumns:
    def __init__(self, chunks: ChunkReader) -> None:
        self._chunks, self._changes = chunks, chunks.subscribe()
        self._known: dict[ChunkKey, Floats] = {}
        self._guessed: set[ChunkKey] = set()
        self._chosen, self._eye = np.empty((0, 4, 3)), (math.inf, 0.0, 0.0)

    def around(self, eye: Vector) -> Floats:
        """As `Weather.columns` has them. It is the same array for as long as it serves."""
        chunks = self._chunks
        stale = self._changes.take().edited | {key for key in self._guessed if key in chunks}
        if stale & self._known.keys() or math.dist(eye, self._eye) > _STEP:
            keys = chunks_around(chunks.lattice, chunk_of(cell_from_position(chunks.lattice, eye)))
            kept = {key: columns for key, columns in self._known.items() if key not in stale}
            self._guessed = {
                it for it in keys if it not in chunks and (it in self._guessed or it not in kept)
            }
            self._known = {key: kept[key] if key in kept else self._survey(key) for key in keys}
            columns = np.concatenate(list(self._known.values()))
            ups, offsets = self._ups(columns[:, 0]), columns[:, 0] - eye
            # The nearest that a drop comes: level with the eye, or else where it lands.
            offsets -= ups * np.minimum((offsets * ups).sum(axis=1, keepdims=True), 0)
            self._chosen = columns[np.linalg.norm(offsets, axis=1) < RAIN_REACH + _STEP]
            self._eye = eye
        return self._chosen

    def _ups(self, points: Floats) -> Floats:
        if is_round(self._chunks.lattice):
            return points / np.linalg.norm(points, axis=1, keepdims=True)
        return np.array([up_at(self._chunks.lattice, self._eye)])

    def _survey(self, key: ChunkKey) -> Floats:
        chunks, lattice = self._chunks, self._chunks.lattice
        grid = product(*(range(it * CHUNK, (it + 1) * CHUNK + 1) for it in key[1:]))
        corners = np.array([ground_from_grid(lattice, key.face, x, y) for x, y in grid])
        corners = corners.reshape(CHUNK + 1, CHUNK + 1, 3)
        first, along_i, along_j = (
            it.reshape(-1, 3) for it in (corners[:-1, :-1], corners[1:, :-1], corners[:-1, 1:])
        )
        middles = (along_i + along_j) / 2
        # A chunk that is not loaded lies far below the eye.
        floors = rain_floors(chunks, key) if key in chunks else np.full(CHUNK**2, chunks.ceiling)
        altitudes = np.array([[altitude_from_layer(lattice, it)] for it in floors.ravel().tolist()])
        widening = 1 + altitudes * curvature(lattice)
        luck = np.random.default_rng(np.abs(key)).random(middles.shape)
        sides = (along_i - first) * widening, (along_j - first) * widening
        return np.stack([middles + self._ups(middles) * altitudes, *sides, luck], axis=1)
