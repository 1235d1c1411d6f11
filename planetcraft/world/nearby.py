"""Searches the cells round one, over any seam."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.world.reader import ChunkReader


def columns_near(lattice: Lattice, cell: Cell, radius: int) -> Iterator[tuple[float, Cell]]:
    """Each column within so many, with its distance, from the nearest. They keep the layer."""
    for distance, di, dj in _disc(radius):
        face, i, j = unfold(lattice.size, cell.face, cell.i + di, cell.j + dj)
        if face != NO_FACE:
            yield distance, Cell(face, i, j, cell.layer)


def cells_near(chunks: ChunkReader, cell: Cell, radius: int, wanted: Bools) -> Iterator[Cell]:
    """Those within so many columns and layers whose state is `wanted`, from the nearest column."""
    low, high = max(cell.layer - radius, 0), max(cell.layer + radius + 1, 0)
    if low < chunks.ceiling:
        columns = [it for _, it in columns_near(chunks.lattice, cell, radius)]
        states = np.array([chunks.column_states(it)[low:high].copy() for it in columns])
        for column, up in np.argwhere(wanted[states]).tolist():
            yield columns[column]._replace(layer=low + up)


@cache
def _disc(radius: int) -> list[tuple[float, int, int]]:
    steps = range(-radius, radius + 1)
    found = (((di * di + dj * dj) ** 0.5, di, dj) for di, dj in product(steps, steps))
    return sorted(it for it in found if it[0] <= radius + 0.5)
