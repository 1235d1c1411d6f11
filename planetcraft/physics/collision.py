"""The columns around a body, as seen from above in the body's own frame: x right, y forward.

A column's walls are planes through the planet's centre, so in this view they are straight lines
at every height, and one unit is one layer.
"""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Longs, States
from planetcraft.jit import helper
from planetcraft.planet.lattice import (
    Lattice,
    column_from_position,
    curvature,
    ground_from_grid,
    up_at,
)
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.vectors import Vector, cross, dot, subtract
from planetcraft.world.chunks import Chunks
from planetcraft.world.columns import MISSING, Directory, find_column

AROUND = 9
_ABSENT = -2
_OUTLINE = ((0, 0), (1, 0), (1, 1), (0, 1))


class CollisionGrid(NamedTuple):
    """What bodies collide with, and room to note the columns around one of them."""

    lattice: Lattice
    directory: Directory
    blocks: States
    solid: Bools
    ceiling: int  # nothing is in the way from this layer up
    columns: Longs  # [AROUND]
    outlines: Floats  # [AROUND, corner, (x, y)], anticlockwise


def collision_grid(chunks: Chunks) -> CollisionGrid:
    """Good until another chunk loads."""
    notes = np.empty(AROUND, np.int64), np.empty((AROUND, 4, 2))
    solid = chunks.blocks.table.solid
    return CollisionGrid(
        chunks.lattice,
        chunks.store.directory,
        chunks.store.columns.blocks,
        solid,
        chunks.ceiling,
        *notes,
    )


@helper
def gather(grid: CollisionGrid, ground: Vector, forward: Vector) -> None:
    """Note the column at `ground` and those that touch it."""
    home, home_i, home_j = column_from_position(grid.lattice, ground)
    for index in range(AROUND):
        face, i, j = unfold(
            grid.lattice.size, home, home_i + index // 3 - 1, home_j + index % 3 - 1
        )
        grid.columns[index] = _ABSENT
        if face != NO_FACE:
            grid.columns[index] = find_column(grid.directory, face, i, j)
            trace_outline(grid.lattice, ground, forward, (face, i, j), grid.outlines[index])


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


@helper
def _holds_solid(grid: CollisionGrid, column: int, bottom: float, top: float) -> bool:
    first, end = math.floor(bottom), min(math.ceil(top), grid.ceiling)
    if column == _ABSENT or first >= end:
        return False
    # Ground that is not loaded is solid, so a body can never fall through it.
    if column == MISSING or first < 0:
        return True
    found = False
    for layer in range(first, end):
        found |= grid.solid[grid.blocks[column, layer]]
    return found


@helper
def clearance(grid: CollisionGrid, x: float, y: float, bottom: float, top: float) -> Vector:
    """How far (x, y) is from any solid block between two layers, and the step away from it."""
    found = math.inf, 0.0, 0.0
    for index in range(AROUND):
        if _holds_solid(grid, grid.columns[index], bottom, top):
            away_x, away_y = away_from(grid.outlines[index], x, y)
            distance = math.sqrt(away_x * away_x + away_y * away_y)
            if distance < found[0]:
                found = distance, away_x, away_y
    return found
