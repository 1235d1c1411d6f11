"""What is around a collider, as seen from above in its own frame: x right, y forward.

A column's walls are planes through the planet's centre, so in this view they are straight lines
at every height, and one unit is one layer.
"""

import math
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Floats, Ints, Longs, Shorts, States
from planetcraft.content.blocks.tables import AIR, BOXES, CUBE, JoinTable
from planetcraft.content.sides import FINE, SIDE_STEPS
from planetcraft.jit import helper, inlined
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    Lattice,
    column_from_position,
    curvature,
    ground_from_grid,
    up_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.seams import NO_FACE, turns_from, unfold
from planetcraft.planet.vectors import Vector, cross, dot, subtract
from planetcraft.world.chunks import Chunks
from planetcraft.world.columns import MISSING, Directory, find_column
from planetcraft.world.joins import form_number

AROUND = 9
_ABSENT, _MOST_BOXES = -2, 400
_OUTLINE = ((0, 0), (1, 0), (1, 1), (0, 1))


class CollisionGrid(NamedTuple):
    """What colliders meet, and room to note what is around one of them."""

    lattice: Lattice
    directory: Directory
    blocks: States
    shape: Bytes
    solid: Bools
    joins: JoinTable
    box_starts: Ints
    boxes: Shorts
    ceiling: int  # there is no block from this layer up
    columns: Longs  # [AROUND], and then how many boxes are noted
    outlines: Floats  # [AROUND + box, corner, (x, y)], anticlockwise
    spans: Floats  # [AROUND + box, (bottom, top)], in layers


_GRIDS = WeakKeyDictionary[Chunks, CollisionGrid]()


def collision_grid(chunks: Chunks) -> CollisionGrid:
    """Good until another chunk loads."""
    grid = _GRIDS.get(chunks)
    if not (grid and grid.directory is chunks.store.directory and grid.ceiling == chunks.ceiling):
        grid = _GRIDS[chunks] = _new_grid(chunks)
    return grid


def _new_grid(chunks: Chunks) -> CollisionGrid:
    blocks, rows = chunks.blocks, AROUND + _MOST_BOXES
    return CollisionGrid(
        chunks.lattice,
        chunks.store.directory,
        chunks.store.columns.blocks,
        blocks.table.shape,
        blocks.table.solid,
        blocks.joins,
        blocks.form_table.box_starts,
        blocks.form_table.boxes,
        chunks.ceiling,
        np.empty(AROUND + 1, np.int64),
        np.empty((rows, 4, 2)),
        np.empty((rows, 2)),
    )


@helper
def gather(grid: CollisionGrid, ground: Vector, forward: Vector, bottom: float, top: float) -> None:
    """Note the column at `ground`, those that touch it, and their boxes near those layers."""
    home, home_i, home_j = column_from_position(grid.lattice, ground)
    first, end = max(math.floor(bottom) - 2, 0), min(math.floor(top) + 2, grid.ceiling)
    grid.columns[AROUND] = 0
    for index in range(AROUND):
        face, i, j = unfold(
            grid.lattice.size, home, home_i + index // 3 - 1, home_j + index % 3 - 1
        )
        grid.columns[index] = _ABSENT
        if face == NO_FACE:
            continue
        column = grid.columns[index] = find_column(grid.directory, face, i, j)
        trace_outline(grid.lattice, ground, forward, (face, i, j), grid.outlines[index])
        for layer in range(first, end if column != MISSING else 0):
            state = grid.blocks[column, layer] + 0
            if grid.shape[state] == BOXES and grid.solid[state]:
                _note_boxes(grid, index, Cell(face, i, j, layer), state)


@inlined
def has_boxes(grid: CollisionGrid) -> bool:
    return bool(grid.columns[AROUND] > 0)


@helper
def _note_boxes(grid: CollisionGrid, index: int, cell: Cell, state: int) -> None:
    form = grid.joins.first_form[state] + 0
    if grid.joins.rule[state]:
        around = (
            _beside(grid, cell, 0),
            _beside(grid, cell, 1),
            _beside(grid, cell, 2),
            _beside(grid, cell, 3),
            _beside(grid, cell, 4),
            _beside(grid, cell, 5),
        )
        form += form_number(grid.joins, state, around)
    for box in grid.boxes[grid.box_starts[form] : grid.box_starts[form + 1]]:
        row = AROUND + grid.columns[AROUND]
        if row < len(grid.spans):
            trace_box(grid.outlines[index], box, grid.outlines[row])
            grid.spans[row, 0] = cell.layer + box[2] / FINE
            grid.spans[row, 1] = cell.layer + box[5] / FINE
            grid.columns[AROUND] += 1


@helper
def _beside(grid: CollisionGrid, cell: Cell, side: int) -> int:
    step, size = SIDE_STEPS[side], grid.lattice.size
    a, b, layer = cell.i + step[0], cell.j + step[1], cell.layer + step[2]
    face, i, j = unfold(size, cell.face, a, b)
    column, state = find_column(grid.directory, face, i, j), AIR
    if column != MISSING and layer >= 0 and layer < LAYERS:
        turns = turns_from(size, cell.face, a, b)
        state = grid.joins.rotated[turns, grid.blocks[column, layer]] + 0
    return state


@helper
def trace_box(column: Floats, box: Any, outline: Floats) -> None:
    """Within the outline of its column."""
    for corner in range(4):
        x, y = box[3 * _OUTLINE[corner][0]] / FINE, box[3 * _OUTLINE[corner][1] + 1] / FINE
        for axis in range(2):
            near, far = (
                mix(column[0, axis], column[1, axis], x),
                mix(column[3, axis], column[2, axis], x),
            )
            outline[corner, axis] = mix(near, far, y)


@helper
def trace_outline(
    lattice: Lattice, ground: Vector, forward: Vector, column: tuple[int, int, int], outline: Floats
) -> None:
    up, (face, i, j) = up_at(lattice, ground), column
    right = cross(forward, up)
    for corner in range(4):
        x, y = float(i + _OUTLINE[corner][0]), float(j + _OUTLINE[corner][1])
        offset = subtract(ground_from_grid(lattice, face, x, y), ground)
        stretch = 1.0 / (1.0 + dot(offset, up) * curvature(lattice))
        outline[corner, 0] = dot(offset, right) * stretch
        outline[corner, 1] = dot(offset, forward) * stretch


@helper
def away_from(outline: Floats, x: float, y: float) -> tuple[float, float]:
    """The step from the outline's nearest point to (x, y); nothing if that lies inside."""
    inside, nearest, away = True, math.inf, (0.0, 0.0)
    for corner in range(4):
        start_x, start_y = outline[corner, 0], outline[corner, 1]
        edge_x = outline[(corner + 1) % 4, 0] - start_x
        edge_y = outline[(corner + 1) % 4, 1] - start_y
        to_x, to_y = x - start_x, y - start_y
        inside = inside and edge_x * to_y >= edge_y * to_x
        along = (to_x * edge_x + to_y * edge_y) / (edge_x * edge_x + edge_y * edge_y)
        along = min(max(along, 0.0), 1.0)
        to_x, to_y = to_x - along * edge_x, to_y - along * edge_y
        if to_x * to_x + to_y * to_y < nearest:
            nearest, away = to_x * to_x + to_y * to_y, (to_x, to_y)
    return (0.0, 0.0) if inside else away


@inlined
def _cubes_in(grid: CollisionGrid, column: int, bottom: float, top: float) -> tuple[float, float]:
    first, end = math.floor(bottom), min(math.ceil(top), grid.ceiling)
    low, high = math.inf, -math.inf
    if column == _ABSENT or first >= end:
        return low, high
    # Ground that is not loaded is solid, so a body can never fall through it.
    if column == MISSING or first < 0:
        return float(first), float(end)
    for layer in range(first, end):
        if grid.shape[grid.blocks[column, layer]] == CUBE:
            low, high = min(low, float(layer)), layer + 1.0
    return low, high


@inlined
def _span_of(grid: CollisionGrid, row: int, bottom: float, top: float) -> tuple[float, float]:
    """Of what is solid in a column or a box between two layers. It is backwards if nothing is."""
    if row < AROUND:
        return _cubes_in(grid, grid.columns[row], bottom, top)
    low, high = grid.spans[row, 0], grid.spans[row, 1]
    return (low, high) if low < top and high > bottom else (math.inf, -math.inf)


@helper
def clearance(grid: CollisionGrid, x: float, y: float, bottom: float, top: float) -> Vector:
    """How far (x, y) is from anything solid between two layers, and the step away from it."""
    found = math.inf, 0.0, 0.0
    for row in range(AROUND + grid.columns[AROUND]):
        low, high = _span_of(grid, row, bottom, top)
        if low < high:
            away_x, away_y = away_from(grid.outlines[row], x, y)
            distance = math.sqrt(away_x * away_x + away_y * away_y)
            if distance < found[0]:
                found = distance, away_x, away_y
    return found


@helper
def overlap(
    grid: CollisionGrid, foot: Vector, radius: float, height: float, limit: float
) -> tuple[float, float]:
    """The bottom and top of what a cylinder is in, leaving out any above `limit`."""
    (x, y, layer), lowest, highest = foot, math.inf, -math.inf
    for row in range(AROUND + grid.columns[AROUND]):
        low, high = _span_of(grid, row, layer, layer + height)
        if low < high <= limit:
            away_x, away_y = away_from(grid.outlines[row], x, y)
            if math.sqrt(away_x * away_x + away_y * away_y) < radius:
                lowest, highest = min(lowest, low), max(highest, high)
    return lowest, highest
