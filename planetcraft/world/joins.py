"""Which form a block takes among its neighbours: stairs turn corners, and fences join.

That is never stored, so no edit, paste or undo can leave it out of date.
"""

import numpy as np

from planetcraft.content.arrays import Bytes, States
from planetcraft.content.blocks import tables
from planetcraft.content.blocks.forms import Form
from planetcraft.content.blocks.shapes import NO_POST, TALL
from planetcraft.content.blocks.tables import AIR, JoinTable
from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import neighbors, turns_from
from planetcraft.world.reader import ChunkReader

Around = tuple[int, int, int, int, int, int]
"""The state on each side of a cell, turned to that cell's axes."""
_OUTER, _INNER = 1, 3  # the left corners' places in STAIR_CORNERS; the right ones follow them


@helper
def form_number(joins: JoinTable, state: int, around: Around) -> int:
    """Among the forms of its state."""
    rule = joins.rule[state]
    if rule == tables.JOINS_STAIRS:
        return _corner(joins, state, around)
    if rule == tables.JOINS_LEAN:
        return _lean(joins, around)
    if rule == tables.JOINS_NONE or rule == tables.JOINS_GATE:
        return 0
    first, arms = tables.TAKES_FENCE if rule == tables.JOINS_FENCE else tables.TAKES_WALL, 0
    for wall in range(WALLS):
        arms |= (joins.sockets[around[wall]] + 0 >> first + (wall ^ 2) & 1) << wall
    if rule == tables.JOINS_WALL:
        above, is_straight = joins.sockets[around[5]], arms == 0b0101 or arms == 0b1010
        arms |= TALL if above & tables.RESTS_ON_WALL else 0
        arms |= NO_POST if is_straight and not above & tables.NEEDS_POST else 0
    return int(arms)


@helper
def _corner(joins: JoinTable, state: int, around: Around) -> int:
    """It follows stairs that lie across it, in front or behind, unless it is part of a row."""
    facing = joins.facing[state] + 0
    for corner in (_OUTER, _INNER):
        across = _stair_facing(joins, state, around[facing if corner == _OUTER else facing ^ 2])
        if across >= 0 and (across ^ facing) & 1:
            beside = around[across ^ 2 if corner == _OUTER else across]
            if _stair_facing(joins, state, beside) != facing:
                return corner + int(across != (facing + 1) % WALLS)
    return 0


@helper
def _stair_facing(joins: JoinTable, state: int, other: int) -> int:
    """Or -1 for anything but stairs that are the same way up."""
    if joins.rule[other] == tables.JOINS_STAIRS and joins.upper[other] == joins.upper[state]:
        return int(joins.facing[other] + 0)
    return -1


@helper
def _lean(joins: JoinTable, around: Around) -> int:
    found = 0
    for wall in range(WALLS):
        found = 1 + wall if joins.sockets[around[wall]] & tables.HOLDS else found
    return 0 if joins.sockets[around[4]] & tables.HOLDS else found


def turned_to(chunks: ChunkReader, cell: Cell, side: int, other: Cell) -> int:
    """The state of the neighbour on one side of a cell, as it lies in that cell's axes."""
    di, dj, _ = SIDE_STEPS[side]
    turns = turns_from(chunks.lattice.size, cell.face, cell.i + di, cell.j + dj)
    return int(chunks.blocks.joins.rotated[turns, chunks.block(other)])


def form_at(chunks: ChunkReader, cell: Cell, state: int) -> Form:
    """That a state has in a cell, or would have."""
    joins, number = chunks.blocks.joins, 0
    if joins.rule[state]:
        beside = enumerate(neighbors(chunks.lattice, cell))
        a, b, c, d, e, f = (turned_to(chunks, cell, side, other) for side, other in beside)
        number = form_number(joins, state, (a, b, c, d, e, f))
    return chunks.blocks.forms[joins.first_form[state] + number]


def form_numbers(joins: JoinTable, states: States) -> Bytes:
    """For each cell of a box that stands alone."""
    numbers = np.zeros(states.shape, np.uint8)
    _fill_numbers(joins, np.pad(np.ascontiguousarray(states), 1, constant_values=AIR), numbers)
    return numbers


@kernel
def _fill_numbers(joins: JoinTable, padded: States, numbers: Bytes) -> None:
    for i, j, up in np.ndindex(numbers.shape):
        a, b, c = i + 1, j + 1, up + 1
        if joins.rule[padded[a, b, c]]:
            around = (
                padded[a + 1, b, c] + 0,
                padded[a, b + 1, c] + 0,
                padded[i, b, c] + 0,
                padded[a, j, c] + 0,
                padded[a, b, up] + 0,
                padded[a, b, c + 1] + 0,
            )
            numbers[i, j, up] = form_number(joins, padded[a, b, c] + 0, around)
