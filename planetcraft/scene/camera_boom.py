"""How far a camera can back away before it meets a block."""

from itertools import product

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Longs
from planetcraft.jit import kernel
from planetcraft.planet.lattice import Cell, Lattice, cell_from_position
from planetcraft.planet.vectors import Vector, length, vector_of
from planetcraft.world.reader import ChunkReader

# In layers. A cube that holds the near plane is swept along, in strides that leave no gap.
_CORNERS, _STRIDE = 0.14 * np.array(list(product((-1, 1), repeat=3))), 0.27
_FINE_STEPS = 24


def free_share(chunks: ChunkReader, start: Vector, way: Vector, scale: float, most: float) -> float:
    """Of the way, up to `most`. Any cell with something solid in it counts as full."""
    solid, ceiling = chunks.blocks.table.solid, chunks.ceiling
    # The eye may share its cell with a door or a pane.
    first = cell_from_position(chunks.lattice, start)

    def are_blocked(shares: Floats) -> Bools:
        points = (start + np.outer(shares, way))[:, None] + scale * _CORNERS
        cells = list(map(tuple, cells_of(chunks.lattice, points.reshape(-1, 3)).tolist()))
        full = {
            it for it in set(cells) - {first} if it[3] < ceiling and solid[chunks.block(Cell(*it))]
        }
        return np.array([not full.isdisjoint(cells[it : it + 8]) for it in range(0, len(cells), 8)])

    low, high = 0.0, most
    for steps in (int(most * length(way) / (_STRIDE * scale)) + 1, _FINE_STEPS):
        shares = np.linspace(low, high, steps + 1)
        if not (blocked := are_blocked(shares[1:])).any():
            return high
        low, high = shares[blocked.argmax() :][:2].tolist()
    return low


def cells_of(lattice: Lattice, points: Floats) -> Longs:
    cells = np.empty((len(points), 4), np.int64)
    _find_cells(lattice, points, cells)
    return cells


@kernel
def _find_cells(lattice: Lattice, points: Floats, cells: Longs) -> None:
    for index in range(len(points)):
        cell = cell_from_position(lattice, vector_of(points[index]))
        cells[index, 0], cells[index, 1], cells[index, 2], cells[index, 3] = cell
