"""What holds up a plant, a torch or a ladder."""

from typing import Any

from planetcraft.content.blocks.states import Blocks
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import neighbors
from planetcraft.world.reader import ChunkReader


def holds(blocks: Blocks, state: Any, beside: Any, side: int) -> Any:
    """Whether what lies on that side of a state holds it. Both may be ids, or arrays of them."""
    rules = blocks.rules
    is_own_kind = rules.stacks[state] & (rules.block[beside] == rules.block[state])
    return (blocks.table.solid[beside] | is_own_kind) & (rules.support[state] >> side & 1 == 1)


def is_supported(chunks: ChunkReader, cell: Cell, state: int) -> bool:
    """Whether a state could stay in a cell."""
    return not chunks.blocks.rules.support[state] or any(
        holds(chunks.blocks, state, chunks.block(other), side)
        for side, other in enumerate(neighbors(chunks.lattice, cell))
    )


def loses_support(chunks: ChunkReader, cell: Cell, changed: Cell, old: int) -> bool:
    """Whether a neighbour's old state was all that held the block in a cell."""
    state, side = chunks.block(cell), neighbors(chunks.lattice, cell).index(changed)
    return holds(chunks.blocks, state, old, side) and not is_supported(chunks, cell, state)
