"""Chooses the level of detail. The leaves of the tree are chunks, and all above them far tiles."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Longs
from planetcraft.jit import helper, kernel
from planetcraft.meshing.far import Node, span_of
from planetcraft.planet.horizon import is_below_horizon
from planetcraft.planet.lattice import (
    CHUNK,
    SEA_LEVEL,
    Lattice,
    altitude_from_layer,
    altitude_from_position,
    curvature,
    ground_from_grid,
    is_round,
    layer_from_altitude,
    layer_from_position,
    position_from_ground,
    scale_at,
)
from planetcraft.planet.vectors import Vector, cross, dot, length, subtract

_PARENT, _QUARTER, _HIDDEN = 4, 5, 6
_ALL_QUARTERS = 15
# A flat world's tiles reach this many times the eye's height, which ends them within two pixels of
# the horizon, where haze hides the edge.
_FLAT_SIGHT, _COARSEST_FLAT_LEVEL = 300, 19
_MOST_NODES = 32_768
# A lower eye counts as this high, since it still sees the sides of hills.
# No horizon thins a flat world's tiles, so it counts them lower.
_HILLS, _FLAT_HILLS, _GRAZING_SLOPE = 75.0, 24.0, 1 / 8
_MANY_TILES_ACROSS = 32


class Focus(NamedTuple):
    """Where detail is wanted."""

    lattice: Lattice
    eye: Vector
    view_distance: float  # in columns
    far_detail: float
    ceiling: float  # the highest layer that holds anything
    # Far tiles are left out beyond this angle from this direction, for a camera that cannot turn.
    gaze: Vector = (0.0, 0.0, 1.0)
    cone: float = math.pi


class Tree(NamedTuple):
    """The wanted nodes, each after its parent."""

    nodes: list[Node]
    rows: Longs  # [node, (level, face, i, j, parent, quarter of it, bits for hidden quarters)]
    remoteness: Floats  # 0 at the eye, and 1 where a node would no longer be wanted


def grow_tree(focus: Focus) -> Tree:
    if is_round(focus.lattice):
        level = (focus.lattice.size // CHUNK).bit_length() - 1
        roots = [(level, face, 0, 0, -1, 0, 0) for face in range(6)]
    else:
        sight = _FLAT_SIGHT * max(altitude_from_position(focus.lattice, focus.eye), _HILLS)
        level = min(int(2 * sight / CHUNK).bit_length(), _COARSEST_FLAT_LEVEL)
        i, j = (math.floor(at / span_of(level) - 0.5) for at in focus.eye[:2])
        roots = [(level, 0, i + a, j + b, -1, 0, 0) for a in (0, 1) for b in (0, 1)]
    rows, remoteness = np.empty((_MOST_NODES, 7), np.int64), np.zeros(_MOST_NODES)
    rows[: len(roots)] = roots
    count = _grow(focus, rows, remoteness, len(roots))
    nodes = list(map(Node._make, rows[:count, :_PARENT].tolist()))
    return Tree(nodes, rows[:count].copy(), remoteness[:count].copy())


def quarters_to_draw(tree: Tree, built: Bools) -> Longs:
    """Bits for each node. It draws each quarter that those below it cannot cover between them."""
    uncovered, quarters = np.empty((2, len(built)), np.int64)
    _assign(tree.rows, built, uncovered, quarters)
    return np.asarray(quarters)


def parents_first(tree: Tree, priority: Floats) -> Floats:
    """Make each node as urgent as any below it, which cannot show until it is built."""
    priority = priority.copy()
    for level in range(tree.rows[0, 0]):
        on_level = tree.rows[:, 0] == level
        np.minimum.at(priority, tree.rows[on_level, _PARENT], priority[on_level])
    return priority


def leaves_holes(tree: Tree, built: Bools) -> bool:
    """Whether some of the land that is wanted has nothing to stand for it."""
    uncovered = _ALL_QUARTERS & ~tree.rows[:, _HIDDEN]
    for level in range(tree.rows[0, 0]):
        done = tree.rows[(tree.rows[:, 0] == level) & (built | (uncovered == 0))]
        np.bitwise_and.at(uncovered, done[:, _PARENT], ~(1 << done[:, _QUARTER]))
    return bool((~built & (uncovered != 0))[tree.rows[:, _PARENT] < 0].any())


def chunks_far_below(focus: Focus, tree: Tree, slots: Longs, tile_bounds: Floats) -> set[Node]:
    """The unbuilt ones that are wanted only because their land might have reached the ceiling.

    The tile over each tells how high it does reach. A chunk with no tile yet counts too.
    """
    found = np.zeros(len(slots), np.bool_)
    _mark_far_below(focus, tree.rows, slots, tile_bounds, found)
    return set(compress(tree.nodes, found.tolist()))


@kernel
def _mark_far_below(focus: Focus, rows: Longs, slots: Longs, bounds: Floats, found: Bools) -> None:
    for index in range(len(rows)):
        node = Node(rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3])
        found[index] = node.level == 0 and slots[index] < 0
        tile = slots[rows[index, _PARENT]]
        if found[index] and tile >= 0:
            top = layer_from_altitude(focus.lattice, bounds[tile, rows[index, _QUARTER], 5])
            ground, spread = _footprint(focus.lattice, node)
            found[index] = _distance(focus, ground, spread, top) > _chunk_reach(focus, node)


@kernel
def _grow(focus: Focus, rows: Longs, remoteness: Floats, count: int) -> int:
    parent = 0
    while parent < count and count + 4 <= len(rows):
        level, face, i, j = rows[parent, 0] - 1, rows[parent, 1], rows[parent, 2], rows[parent, 3]
        for quarter in range(4 if level >= 0 else 0):
            child = Node(level, face, 2 * i + quarter // 2, 2 * j + quarter % 2)
            far, hidden = _judge(focus, child)
            if hidden:
                rows[parent, _HIDDEN] |= 1 << quarter
            elif far < 1:
                rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = child
                rows[count, _PARENT], rows[count, _QUARTER], rows[count, _HIDDEN] = (
                    parent,
                    quarter,
                    0,
                )
                remoteness[count] = far
                count += 1
        parent += 1
    return count


@helper
def _judge(focus: Focus, node: Node) -> tuple[float, bool]:
    """Return a node's remoteness, and whether nothing of it can be seen."""
    lattice = focus.lattice
    ground, spread = _footprint(lattice, node)
    distance = _distance(focus, ground, spread, focus.ceiling)
    # Chunks are kept all round, since they cast shadows and can be seen through caves.
    reach = _chunk_reach(focus, node) if node.level == 0 else focus.view_distance
    if distance < reach and node.level == 0:
        return distance / reach, False
    top = altitude_from_layer(lattice, max(focus.ceiling, SEA_LEVEL))
    unseen = is_below_horizon(lattice, focus.eye, ground, spread, top) or _is_aside(
        focus, subtract(ground, focus.eye), spread * (1 + top * curvature(lattice)) + max(top, 32.0)
    )
    reach = max(reach, _tile_reach(focus, node) if node.level > 0 else 0.0)
    return distance / reach, unseen and distance >= focus.view_distance


@helper
def _footprint(lattice: Lattice, node: Node) -> tuple[Vector, float]:
    """Its middle at sea level, and the distance from there to its furthest corner."""
    span = span_of(node.level)
    ground = ground_from_grid(lattice, node.face, (node.i + 0.5) * span, (node.j + 0.5) * span)
    spread = 0.0
    for corner in range(4):
        x, y = (node.i + corner // 2) * 1.0 * span, (node.j + corner % 2) * 1.0 * span
        spread = max(spread, length(subtract(ground_from_grid(lattice, node.face, x, y), ground)))
    return ground, spread


@helper
def _distance(focus: Focus, ground: Vector, spread: float, top: float) -> float:
    """In columns, from the eye to land that reaches up to the layer `top`."""
    layer = min(layer_from_position(focus.lattice, focus.eye), top)
    offset = subtract(position_from_ground(focus.lattice, ground, layer), focus.eye)
    return max(length(offset) / scale_at(focus.lattice, layer) - spread, 0.0)


@helper
def _chunk_reach(focus: Focus, node: Node) -> float:
    """The view distance is so many blocks, and so is shorter where they are narrow."""
    return focus.view_distance * _narrowing(focus.lattice, node, 1.0)


@helper
def _tile_reach(focus: Focus, node: Node) -> float:
    """How far away a tile is wanted.

    Land that is seen nearly edge on is squeezed into a few rows of pixels. There cells keep their
    area on the screen rather than their width, which bounds the number of tiles on any planet.
    """
    middle = 0.5 * focus.lattice.size
    narrowing = _narrowing(focus.lattice, node, _column_area(focus.lattice, middle, middle))
    face_on = focus.far_detail * 2 * span_of(node.level) * narrowing
    hills = _HILLS if is_round(focus.lattice) else _FLAT_HILLS
    height = max(altitude_from_position(focus.lattice, focus.eye), hills)
    return min(face_on, math.pow(face_on * face_on * height / _GRAZING_SLOPE, 1 / 3))


@helper
def _narrowing(lattice: Lattice, node: Node, full_area: float) -> float:
    """How wide its columns are against one of that area, up to 1.

    Without this a cube's corner would have half as many meshes again, each smaller on the screen. A
    small planet has few anyway, and keeps that detail.
    """
    span = span_of(node.level)
    if lattice.size <= _MANY_TILES_ACROSS * span:
        return 1.0
    area = _column_area(lattice, (node.i + 0.5) * span, (node.j + 0.5) * span)
    return math.sqrt(min(area / full_area, 1.0))


@helper
def _column_area(lattice: Lattice, x: float, y: float) -> float:
    first = ground_from_grid(lattice, 0, x, y)
    along_i = subtract(ground_from_grid(lattice, 0, x + 1.0, y), first)
    along_j = subtract(ground_from_grid(lattice, 0, x, y + 1.0), first)
    return length(cross(along_i, along_j))


@helper
def _is_aside(focus: Focus, middle: Vector, radius: float) -> bool:
    distance = length(middle)
    if distance <= radius:
        return False
    angle = math.acos(min(max(dot(middle, focus.gaze) / distance, -1.0), 1.0))
    return angle - math.asin(radius / distance) > focus.cone


@kernel
def _assign(rows: Longs, built: Bools, uncovered: Longs, quarters: Longs) -> None:
    for node in range(len(rows)):
        uncovered[node] = _ALL_QUARTERS & ~rows[node, _HIDDEN]
    for node in range(len(rows) - 1, -1, -1):
        if rows[node, _PARENT] >= 0 and (built[node] or uncovered[node] == 0):
            uncovered[rows[node, _PARENT]] &= ~(1 << rows[node, _QUARTER])
    for node in range(len(rows)):
        # From here on, `uncovered` holds the quarters that this node or one above it has drawn.
        parent = rows[node, _PARENT]
        overdrawn = parent >= 0 and uncovered[parent] >> rows[node, _QUARTER] & 1
        quarters[node] = uncovered[node] if built[node] and not overdrawn else 0
        uncovered[node] = _ALL_QUARTERS if overdrawn else quarters[node]
