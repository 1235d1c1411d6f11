"""Blocks that take two cells: doors, beds, tall plants and double chests."""

from planetcraft.content.blocks.shapes import facing_of
from planetcraft.content.sides import SIDE_STEPS, WALLS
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
    orphans = {}
    for changed, new in changes.items():
        if other_cell := other_half(chunks, changed):
            orphans[other_cell] = int(blocks.table.liquid[chunks.block(other_cell)])
        elif (side_joined := _joined_side(chunks, chunks.block(changed))) != _joined_side(
            chunks, new
        ):
            orphans |= _unjoined(chunks, changed, side_joined)
    return orphans | changes


def other_half(chunks: ChunkReader, cell: Cell) -> Cell | None:
    """If it is there."""
    blocks = chunks.blocks
    if not (partner := blocks.partner(state := chunks.block(cell))):
        return None
    side, other = partner[0], neighbors(chunks.lattice, cell)[partner[0]]
    found = turned_to(chunks, cell, side, other)
    back = blocks.partner(found) if blocks.rules.block[found] == blocks.rules.block[state] else None
    return other if back and SIDE_STEPS[back[0]] == tuple(-it for it in SIDE_STEPS[side]) else None


def holds_water(chunks: ChunkReader, cell: Cell) -> bool:
    blocks, state = chunks.blocks, chunks.block(cell)
    return bool(blocks.rules.source[state]) and blocks.names[blocks.table.liquid[state]] == "water"


def _joined_side(chunks: ChunkReader, state: int) -> int | None:
    values = chunks.blocks.values(state)
    turns = JOINT_TURNS.get(str(values.get("joint")))
    return turns and (facing_of(values) + turns) % WALLS


def _unjoined(chunks: ChunkReader, cell: Cell, side: int | None) -> dict[Cell, int]:
    if side is None:
        return {}
    other = neighbors(chunks.lattice, cell)[side]
    if _joined_side(chunks, turned_to(chunks, cell, side, other)) != (side + 2) % WALLS:
        return {}
    return {other: chunks.blocks.changed(chunks.block(other), joint="single")}
