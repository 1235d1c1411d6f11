"""Grows each species into a few specimens: lists of blocks, ready to be planted anywhere."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from planetcraft.content.arrays import Bools, Ints
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.terrain.land import Species
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.terrain.turtle import Turtle, walk
from planetcraft.planet.vectors import Vector, advanced, subtract

SPECIMENS = 6
REACH = 7
TALLEST = 24
_Voxel = tuple[int, int, int]


class TreeTemplates(NamedTuple):
    """Specimen `n` of species `s` has the number `s * SPECIMENS + n`."""

    voxels: Ints  # [voxel, (i, j, up, block, 1 for wood)]
    starts: Ints  # [specimen]
    extents: Ints  # [specimen, (reach, height, the topmost block, columns covered)]
    submerged: Bools  # [species]


def grow_templates(species: Sequence[Species], blocks: Blocks) -> TreeTemplates:
    specimens = [
        _specimen(msgspec.json.encode(kind), blocks, number)
        for kind in species
        for number in range(SPECIMENS)
    ]
    extents = [
        (
            np.abs(rows[:, :2]).max(),
            rows[:, 2].max() + 1,
            rows[rows[:, 2].argmax(), 3],
            len({*map(tuple, rows[:, :2].tolist())}),
        )
        for rows in specimens
    ]
    return TreeTemplates(
        np.concatenate([np.empty((0, 5), np.int32), *specimens]),
        np.cumsum([0, *map(len, specimens)], dtype=np.int32),
        np.array(extents, np.int32).reshape(-1, 4),
        np.array([kind.submerged for kind in species], np.bool_),
    )


@lru_cache(maxsize=256)
def _specimen(encoded: bytes, blocks: Blocks, number: int) -> Ints:
    kind, random = msgspec.json.decode(encoded, type=Species), HashRandom(number)
    wood, foliage = blocks.id_of(kind.wood), blocks.id_of(kind.foliage)
    found = {(0, 0, 0): (wood, 1)}
    for symbol, before, after in walk(
        kind.shape, random, Turtle((0.5, 0.5, 0.0), (0.0, 0.0, 1.0), (1.0, 0.0, 0.0))
    ):
        if symbol == "F":
            found |= dict.fromkeys(_line(before.at, after.at), (wood, 1))
        else:
            radius = kind.crown * after.size * random.around_one(kind.shape.wobble / 2)
            found = (
                dict.fromkeys(_clump(after.at, radius, kind.flatness, random), (foliage, 0)) | found
            )
    rows = np.array([(*voxel, *what) for voxel, what in sorted(found.items())], np.int32)
    return rows[(np.abs(rows[:, :2]).max(axis=1) <= REACH) & (rows[:, 2] < TALLEST)]


def _holding(point: Vector) -> _Voxel:
    # A stroke that ends exactly on a ceiling ends in the block beneath it.
    return math.floor(point[0]), math.floor(point[1]), max(math.floor(point[2] - 1e-6), 0)


def _line(start: Vector, end: Vector) -> Iterator[_Voxel]:
    """Each block shares a face with the one before, so a branch is never in pieces."""
    voxel, span = list(_holding(start)), subtract(end, start)
    samples = 4 * math.ceil(max(map(abs, span))) or 1
    for sample in range(1, samples + 1):
        goal = _holding(advanced(start, span, sample / samples))
        for axis in (2, 0, 1):
            if voxel[axis] != goal[axis]:
                voxel[axis] = goal[axis]
                yield voxel[0], voxel[1], voxel[2]


def _clump(middle: Vector, radius: float, flatness: float, random: HashRandom) -> Iterator[_Voxel]:
    (i, j, up), wide, tall = _holding(middle), math.ceil(radius), math.ceil(radius / flatness)
    # It always caps the wood that it grows from.
    yield i, j, up + 1
    for a, b, c in np.ndindex(2 * wide + 1, 2 * wide + 1, 2 * tall + 1):
        a, b, c = a - wide, b - wide, c - tall
        distance = a * a + b * b + c * c * flatness * flatness
        if distance < 1.2 * radius * radius and distance < radius * radius * random.around_one(0.2):
            yield i + a, j + b, up + c
