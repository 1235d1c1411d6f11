"""Blocks that take two cells: doors, beds, tall plants and double chests."""

from planetcraft.content.blocks.shapes import facing_of
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import OPPOSITE, SIDE_STEPS, WALLS
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import neighbors, turns_from
from planetcraft.world.joins import turned_to
from planetcraft.world.reader import ChunkReader

JOINT_TURNS = {"left": 3, "right": 1}
"""From a chest's facing to the side that its other half is on."""


def with_other_halves(chunks: ChunkReader, cell: Cell, state: int) -> dict[Cell, int]:
    """All that changes when a cell takes a state: its other half comes, and the old one's goes."""
    blocks, changes = chunks.blocks, {cell: state}
    if partner := blocks.partner(state):
        side, half = partner
        other, (di, dj, _) = neighbors(chunks.lattice, cell)[side], SIDE_STEPS[side]
        turns = turns_from(chunks.lattice.size, cell.face, cell.i + di, cell.j + dj)
        half = int(blocks.joins.rotated[-turns % WALLS, half])
        changes[other] = blocks.changed(half, wet=holds_water(chunks, other))
    orphans: dict[Cell, int] = {}
    for changed, new in changes.items():
        orphans |= left_alone(chunks, changed, chunks.block(changed), new)
    return orphans | changes


def left_alone(chunks: ChunkReader, cell: Cell, old: int, new: int) -> dict[Cell, int]:
    """What becomes of the other half of a cell's old state: a chest is single, and the rest go."""
    blocks, side = chunks.blocks, _paired_side(chunks.blocks, old)
    if side is None or not (other := _half_on(chunks, cell, old, side)):
        return {}
    if (blocks.rules.block[new], _paired_side(blocks, new)) == (blocks.rules.block[old], side):
        return {}
    state = chunks.block(other)
    single = blocks.changed(state, joint="single")
    return {other: int(blocks.table.liquid[state]) if single == state else single}


def other_half(chunks: ChunkReader, cell: Cell) -> Cell | None:
    """If it is there."""
    side = _paired_side(chunks.blocks, state := chunks.block(cell))
    return None if side is None else _half_on(chunks, cell, state, side)


def holds_water(chunks: ChunkReader, cell: Cell) -> bool:
    blocks, state = chunks.blocks, chunks.block(cell)
    return bool(blocks.rules.source[state]) and blocks.names[blocks.table.liquid[state]] == "water"


def _paired_side(blocks: Blocks, state: int) -> int | None:
    if partner := blocks.partner(state):
        return partner[0]
    turns = JOINT_TURNS.get(str(blocks.values(state).get("joint")))
    return turns and (facing_of(blocks.values(state)) + turns) % WALLS


def _half_on(chunks: ChunkReader, cell: Cell, state: int, side: int) -> Cell | None:
    blocks, other = chunks.blocks, neighbors(chunks.lattice, cell)[side]
    found = turned_to(chunks, cell, side, other)
    is_same = blocks.rules.block[found] == blocks.rules.block[state]
    return other if is_same and _paired_side(blocks, found) == OPPOSITE[side] else None
