"""What holds up a plant or a torch."""

from typing import Any

from planetcraft.content.arrays import Bools
from planetcraft.content.blocks import BlockTable
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import WALLS, neighbors
from planetcraft.world.reader import ChunkReader


def holds(table: BlockTable, state: Any, beside: Any, side: int) -> Any:
    """Whether what lies on that side of a state holds it. Both may be ids, or arrays of them."""
    firm = table.solid[beside] | (table.stacks[state] & (beside == state))
    return firm & (table.support[state] >> side & 1 == 1)


def is_supported(chunks: ChunkReader, cell: Cell, state: int) -> bool:
    """Whether a state could stay in a cell."""
    table = chunks.blocks.table
    return not table.support[state] or any(
        holds(table, state, chunks.block(other), side)
        for side, other in enumerate(neighbors(chunks.lattice, cell))
    )


def loses_support(chunks: ChunkReader, cell: Cell, changed: Cell, old: int) -> bool:
    """Whether a neighbour's old state was all that held the block in a cell."""
    state, side = chunks.block(cell), neighbors(chunks.lattice, cell).index(changed)
    return holds(chunks.blocks.table, state, old, side) and not is_supported(chunks, cell, state)


def hangs_on_walls(table: BlockTable) -> Bools:
    return table.support % (1 << WALLS) != 0
