"""The loaded blocks as kernels see them: a pool of columns, linked to their four neighbours.

Seams end here. Code that follows links never learns which face it is on.
"""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Ints, Light, Longs, States
from planetcraft.content.sides import WALLS
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import CHUNK, LAYERS, Lattice
from planetcraft.planet.seams import ChunkKey, beside, wall_back

PER_CHUNK = CHUNK * CHUNK
MISSING = -1
_KEY_BITS = 29


class Columns(NamedTuple):
    """A chunk in slot `s` owns the columns from `s * PER_CHUNK`, in rows of equal i."""

    blocks: States  # [column, layer]
    light: Light  # [column, layer]
    links: Ints  # [column, wall]: the column beyond, or MISSING


class Directory(NamedTuple):
    """The slots of the loaded chunks, sorted by `packed_key`."""

    keys: Longs
    slots: Longs


def empty_columns(slots: int) -> Columns:
    # Zeroed pages cost no memory until they are written.
    count = slots * PER_CHUNK
    return Columns(
        np.zeros((count, LAYERS), np.uint16),
        np.zeros((count, LAYERS), np.uint8),
        np.zeros((count, WALLS), np.int32),
    )


@helper
def packed_key(face: int, i: int, j: int) -> int:
    mask = (1 << _KEY_BITS) - 1
    return (face << _KEY_BITS | i & mask) << _KEY_BITS | j & mask


@helper
def column_in_slot(slot: int, i: int, j: int) -> int:
    return slot * PER_CHUNK + i % CHUNK * CHUNK + j % CHUNK


@helper
def find_slot(directory: Directory, face: int, i: int, j: int) -> int:
    key, low, high = packed_key(face, i, j), 0, len(directory.keys)
    while low < high:
        middle = (low + high) // 2
        if directory.keys[middle] == key:
            return int(directory.slots[middle])
        if directory.keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return MISSING


@helper
def find_column(directory: Directory, face: int, i: int, j: int) -> int:
    slot = find_slot(directory, face, i // CHUNK, j // CHUNK)
    return MISSING if slot == MISSING else column_in_slot(slot, i, j)


@kernel
def link_chunk(
    lattice: Lattice, directory: Directory, links: Ints, key: ChunkKey, present: bool
) -> None:
    """Join a listed chunk's columns to each other and to their neighbours, or cut them loose."""
    slot = find_slot(directory, key.face, key.i, key.j)
    for i in range(key.i * CHUNK, (key.i + 1) * CHUNK):
        for j in range(key.j * CHUNK, (key.j + 1) * CHUNK):
            column = column_in_slot(slot, i, j)
            for wall in range(WALLS):
                face, a, b = beside(lattice.size, key.face, i, j, wall)
                if (face, a // CHUNK, b // CHUNK) == (key.face, key.i, key.j):
                    links[column, wall] = column_in_slot(slot, a, b)
                    continue
                other = links[column, wall] = find_column(directory, face, a, b)
                if other != MISSING:
                    back = wall_back(lattice.size, key.face, i, j, wall)
                    links[other, back] = column if present else MISSING
