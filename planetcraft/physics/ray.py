"""Finds the first block along a ray, by marching and then refining each change of cell."""

import math
from dataclasses import dataclass

from planetcraft.content.blocks.tables import BOXES, LIQUID, NO_SHAPE
from planetcraft.content.sides import BOTTOM, FINE, TOP
from planetcraft.errors import PlanetcraftError
from planetcraft.jit import kernel
from planetcraft.planet.horizon import distance_down_to
from planetcraft.planet.lattice import (
    Cell,
    Lattice,
    cell_from_position,
    layer_from_position,
    offset_in_cell,
    scale_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.seams import neighbors
from planetcraft.planet.vectors import Vector, advanced
from planetcraft.world.joins import form_at
from planetcraft.world.reader import ChunkReader

MAX_CELLS = 8192
_STRIDE = 0.5
_REFINEMENTS = 22
# For each axis, the side of a box that is met on the way up it, and on the way down.
_SIDES_MET = (2, 0), (3, 1), (BOTTOM, TOP)


@dataclass(frozen=True)
class Hit:
    """Where a ray met a block."""

    cell: Cell
    before: Cell
    """The neighbour on the side that was hit."""
    distance: float
    """In metres."""


def cast_ray(
    chunks: ChunkReader, origin: Vector, direction: Vector, reach: float, wades: bool = True
) -> Hit | None:
    """Air is passed through, and liquids if it `wades`. `direction` has unit length."""
    lattice, shapes = chunks.lattice, chunks.blocks.table.shape
    passed = (NO_SHAPE, BOXES, LIQUID) if wades else (NO_SHAPE, BOXES)
    cell, distance = cell_from_position(lattice, origin), 0.0
    if cell.layer < 0:
        # Towards the centre, cells shrink to nothing and cannot be marched through.
        return Hit(cell, cell._replace(layer=cell.layer + 1), distance)
    # A ray that starts inside a block meets it at once, as if from just behind.
    behind = _leave_cell(lattice, origin, advanced((0.0, 0.0, 0.0), direction, -1.0), 0.0)[1]
    before, ahead = _toward(lattice, cell, behind), cell
    for _ in range(MAX_CELLS):
        if distance > reach:
            return None
        if shapes[chunks.block(cell)] not in passed:
            return Hit(cell, before, distance)
        if cell.layer > chunks.ceiling:
            point = advanced(origin, direction, distance)
            distance += distance_down_to(lattice, point, direction, chunks.ceiling + 0.5)
            if distance > reach or distance == math.inf:
                return None
            cell = ahead = cell_from_position(lattice, advanced(origin, direction, distance))
            continue
        if cell == ahead:
            entry, (distance, ahead) = distance, _leave_cell(lattice, origin, direction, distance)
            ends = advanced(origin, direction, entry), advanced(origin, direction, distance)
            if shapes[chunks.block(cell)] == BOXES and (met := _meet_boxes(chunks, cell, *ends)):
                distance = mix(entry, distance, met[0])
                before = before if met[1] is None else neighbors(lattice, cell)[met[1]]
                return Hit(cell, before, distance) if distance <= reach else None
        before, cell = cell, _toward(lattice, cell, ahead)
    raise PlanetcraftError(f"a ray may cross at most {MAX_CELLS:,} cells; give a shorter reach")


def _meet_boxes(
    chunks: ChunkReader, cell: Cell, start: Vector, end: Vector
) -> tuple[float, int | None] | None:
    """How much of the way across a cell a ray meets its shape, and on which side, if any."""
    first, last = (offset_in_cell(chunks.lattice, cell, it) for it in (start, end))
    met: list[tuple[float, int | None]] = []
    for box in form_at(chunks, cell, chunks.block(cell)).aimed:
        enters, leaves, side = -math.inf, 1.0, None
        for axis, (near, far) in enumerate(_SIDES_MET):
            step = last[axis] - first[axis] or 1e-30
            low, high = sorted((box[at] / FINE - first[axis]) / step for at in (axis, axis + 3))
            if low > enters:
                enters, side = low, near if step > 0 else far
            leaves = min(leaves, high)
        if max(enters, 0.0) <= leaves:
            met.append((max(enters, 0.0), side if enters >= 0 else None))
    return min(met, key=lambda it: it[0], default=None)


def _toward(lattice: Lattice, cell: Cell, goal: Cell) -> Cell:
    """The neighbour that leads to `goal`, which a ray through an edge reaches diagonally."""
    if goal.layer != cell.layer:
        return cell._replace(layer=cell.layer + (1 if goal.layer > cell.layer else -1))
    if goal.face == cell.face and abs(goal.i - cell.i) + abs(goal.j - cell.j) == 1:
        return goal
    around = neighbors(lattice, cell)
    if goal in around:
        return goal
    return next(other for other in around if goal in neighbors(lattice, other))


@kernel
def _leave_cell(
    lattice: Lattice, origin: Vector, direction: Vector, inside: float
) -> tuple[float, Cell]:
    """From a distance along the ray, return the distance at which the next cell starts, and it."""
    start = advanced(origin, direction, inside)
    cell = cell_from_position(lattice, start)
    stride = _STRIDE * scale_at(lattice, max(layer_from_position(lattice, start), 0.0))
    while cell_from_position(lattice, advanced(origin, direction, inside + stride)) == cell:
        inside += stride
    outside = inside + stride
    for _ in range(_REFINEMENTS):
        middle = 0.5 * (inside + outside)
        if cell_from_position(lattice, advanced(origin, direction, middle)) == cell:
            inside = middle
        else:
            outside = middle
    return outside, cell_from_position(lattice, advanced(origin, direction, outside))
