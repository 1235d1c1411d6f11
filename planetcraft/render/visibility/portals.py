"""Finds the sections that can be seen, by flooding outwards from the eye through open space.

Each step passes through an opening in a section's side and narrows the window on the screen that
the rest must fit in. That one rule culls by the frustum, by the horizon, behind hills, and every
cave that no line of sight enters. With a margin, the result holds for any eye within that of this.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Floats, Ints, Longs
from planetcraft.content.sides import BOTTOM, TOP, WALLS
from planetcraft.jit import helper, inlined, kernel
from planetcraft.meshing.layout import SECTIONS
from planetcraft.meshing.pockets import POCKETS
from planetcraft.planet.lattice import (
    CHUNK,
    LAYERS,
    Lattice,
    altitude_from_layer,
    altitude_from_position,
    curvature,
    is_round,
    up_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import Vector, advanced, cross, dot, subtract, unit

NO_SLOT = -1
Window = tuple[float, float, float, float]  # left, right, bottom, top, from -1 to 1
WHOLE_SCREEN = (-1.0, 1.0, -1.0, 1.0)
_NOTHING = (1.0, -1.0, 1.0, -1.0)
_QUEUED = 4
_ROUNDING, _DIAGONAL = 1e-3, math.sqrt(2)
_NODES = SECTIONS * POCKETS


class ChunkGraph(NamedTuple):
    """The meshed chunks, by slot."""

    shown: Bools
    corners: Floats  # [slot, corner, axis]
    beyond: Longs  # [slot, wall]: a slot, or NO_SLOT
    back: Longs  # [slot, wall]: the wall of that chunk that leads back
    openings: Bytes
    sunlit: Longs


def empty_graph(slots: int) -> ChunkGraph:
    return ChunkGraph(
        np.zeros(slots, np.bool_),
        np.zeros((slots, 4, 3)),
        np.zeros((slots, WALLS), np.int64),
        np.zeros((slots, WALLS), np.int64),
        np.zeros((slots, SECTIONS, POCKETS, 6, 4), np.uint8),
        np.zeros(slots, np.int64),
    )


class PortalSearch(NamedTuple):
    """An eye, and what the flood has found so far."""

    lattice: Lattice
    eye: Vector
    margin: float  # in metres. With one, the projection must be of a right angle each way
    projection: Floats
    altitudes: Floats  # [layer]
    outside: Floats  # [slot, wall]: how far the eye is outside that wall
    seen: Longs  # [slot, side]: a bit for each section whose faces on that side may show
    windows: Floats  # [pocket, (left, right, bottom, top, queued)]
    queue: Ints
    escape: Floats  # the window through which far land may show


@cache
def layer_altitudes(lattice: Lattice) -> Floats:
    return np.array([altitude_from_layer(lattice, layer) for layer in range(LAYERS + 1)])


def new_search(
    lattice: Lattice, eye: Vector, margin: float, projection: Floats, slots: int
) -> PortalSearch:
    return PortalSearch(
        lattice,
        eye,
        margin,
        np.ascontiguousarray(projection),
        layer_altitudes(lattice),
        np.empty((slots, WALLS)),
        np.zeros((slots, 6), np.int64),
        np.zeros((slots * _NODES, 5)),
        np.empty(slots * _NODES, np.int32),
        np.zeros(5),
    )


@helper
def corner_of(near: ChunkGraph, slot: int, corner: int) -> Vector:
    return (
        near.corners[slot, corner, 0],
        near.corners[slot, corner, 1],
        near.corners[slot, corner, 2],
    )


@helper
def bulge(lattice: Lattice) -> float:
    """How much farther from the centre a chunk's middle is than the plane of its corners."""
    return 1.0 + 110.0 * curvature(lattice) ** 2


@kernel
def flood_from_eye(near: ChunkGraph, search: PortalSearch) -> None:
    altitude = altitude_from_position(search.lattice, search.eye)
    is_above = altitude + search.margin >= search.altitudes[LAYERS]
    count, is_enclosed = 0, False
    for slot in range(len(search.seen)):
        if near.shown[slot]:
            if _measure_walls(near, search, slot):
                count, is_enclosed = _start_in(near, search, count, slot, altitude), True
            count = _enter_from_outside(near, search, count, slot, is_above)
    if is_above or not is_enclosed:
        _widen(search.escape, WHOLE_SCREEN)
    done = 0
    while done < count:
        node = search.queue[done % len(search.queue)] + 0
        done += 1
        search.windows[node, _QUEUED] = 0.0
        for side in range(6):
            count = _pass_through(near, search, count, node, side)


@inlined
def _measure_walls(near: ChunkGraph, search: PortalSearch, slot: int) -> bool:
    """Fill in `outside`. Return whether the eye may be in this chunk, or over it."""
    farthest = -math.inf
    for wall in range(WALLS):
        start, end = corner_of(near, slot, (wall + 1) % 4), corner_of(near, slot, (wall + 2) % 4)
        outward = unit(cross(subtract(end, start), up_at(search.lattice, start)))
        search.outside[slot, wall] = dot(subtract(search.eye, start), outward)
        farthest = max(farthest, search.outside[slot, wall])
    return bool(farthest < search.margin + _ROUNDING)


@inlined
def _start_in(
    near: ChunkGraph, search: PortalSearch, count: int, slot: int, altitude: float
) -> int:
    reach, altitude = search.margin + _ROUNDING, max(altitude, search.altitudes[0])
    for section in range(SECTIONS):
        floor, ceiling = search.altitudes[section * CHUNK], search.altitudes[(section + 1) * CHUNK]
        for pocket in range(POCKETS if floor - reach < altitude < ceiling + reach else 0):
            count = _reach(search, count, slot, section, pocket, WHOLE_SCREEN)
    for wall in range(WALLS):
        if search.outside[slot, wall] > -reach and not _leads_on(near, slot, wall):
            _widen(search.escape, WHOLE_SCREEN)
    return count


@inlined
def _enter_from_outside(
    near: ChunkGraph, search: PortalSearch, count: int, slot: int, from_above: bool
) -> int:
    """Let sight in wherever a chunk turns a bare side to the eye."""
    for side in range(6):
        first = SECTIONS - 1 if side == TOP and from_above else SECTIONS
        faces_eye = side < WALLS and search.outside[slot, side] > -search.margin
        if faces_eye and not _leads_on(near, slot, side):
            first = 0
            while first < SECTIONS and not near.sunlit[slot] >> first & 1:
                first += 1
        for section in range(first, SECTIONS):
            window = _narrowed(
                near, search, slot, _box(section, side, (0, CHUNK, 0, CHUNK)), WHOLE_SCREEN
            )
            if _is_open(window):
                count = _enter(
                    near, search, count, slot, section, side, (0, CHUNK, 0, CHUNK), window
                )
    return count


@inlined
def _leads_on(near: ChunkGraph, slot: int, wall: int) -> bool:
    return bool(near.beyond[slot, wall] != NO_SLOT and near.shown[near.beyond[slot, wall]])


@inlined
def _pass_through(near: ChunkGraph, search: PortalSearch, count: int, node: int, side: int) -> int:
    slot, section, pocket = node // _NODES, node // POCKETS % SECTIONS, node % POCKETS
    stored = near.openings[slot, section, pocket, side]
    opening = stored[0] + 0, stored[1] + 0, stored[2] + 0, stored[3] + 0
    beyond = section + (side == TOP) - (side == BOTTOM)
    # Sight only ever moves away from the eye.
    backwards = side < WALLS and search.outside[slot, side] > 0.5 + search.margin
    if opening[1] == 0 or backwards or not 0 <= beyond < SECTIONS:
        return count
    found = search.windows[node]
    window = found[0], found[1], found[2], found[3]
    window = _narrowed(near, search, slot, _box(section, side, opening), window)
    if not _is_open(window):
        return count
    if side >= WALLS:
        return _enter(near, search, count, slot, beyond, BOTTOM + TOP - side, opening, window)
    if not _leads_on(near, slot, side):
        _widen(search.escape, window)
        return count
    mirrored = CHUNK - opening[1], CHUNK - opening[0], opening[2], opening[3]
    other, back = near.beyond[slot, side], near.back[slot, side]
    return _enter(near, search, count, other, section, back, mirrored, window)


@helper
def _enter(
    near: ChunkGraph,
    search: PortalSearch,
    count: int,
    slot: int,
    section: int,
    side: int,
    opening: tuple[int, int, int, int],
    window: Window,
) -> int:
    # The faces that line this side show even if no pocket lies behind it.
    search.seen[slot, side] |= 1 << section
    for pocket in range(POCKETS):
        own = near.openings[slot, section, pocket, side]
        if (
            own[0] < opening[1]
            and opening[0] < own[1]
            and own[2] < opening[3]
            and opening[2] < own[3]
        ):
            count = _reach(search, count, slot, section, pocket, window)
    return count


@helper
def _reach(
    search: PortalSearch, count: int, slot: int, section: int, pocket: int, window: Window
) -> int:
    node = slot * _NODES + section * POCKETS + pocket
    for side in range(6):
        search.seen[slot, side] |= 1 << section
    if _widen(search.windows[node], window) and not search.windows[node, _QUEUED]:
        search.windows[node, _QUEUED] = 1.0
        search.queue[count % len(search.queue)] = node
        return count + 1
    return count


@inlined
def _is_open(window: Window) -> bool:
    return window[0] < window[1] and window[2] < window[3]


@helper
def _widen(known: Floats, window: Window) -> bool:
    """Make `known` hold `window` too. Return whether that changed it."""
    old = _NOTHING if known[0] == known[1] else (known[0], known[1], known[2], known[3])
    new = (
        min(old[0], window[0]),
        max(old[1], window[1]),
        min(old[2], window[2]),
        max(old[3], window[3]),
    )
    known[0], known[1], known[2], known[3] = new
    return new != old


@helper
def _box(section: int, side: int, opening: tuple[int, int, int, int]) -> tuple[int, ...]:
    """An opening as (i from, i to, j from, j to, layer from, layer to)."""
    u, end_u, v, end_v = opening
    base = section * CHUNK
    if side >= WALLS:
        layer = base + CHUNK * (side == TOP)
        return u, end_u, v, end_v, layer, layer
    if side in (1, 2):
        u, end_u = CHUNK - end_u, CHUNK - u
    edge = CHUNK * (side < 2)
    if side % 2 == 0:
        return edge, edge, u, end_u, base + v, base + end_v
    return u, end_u, edge, edge, base + v, base + end_v


@helper
def _narrowed(
    near: ChunkGraph, search: PortalSearch, slot: int, box: tuple[int, ...], window: Window
) -> Window:
    """The part of `window` that a box may cover."""
    lattice, rows = search.lattice, search.projection
    # Columns are not quite evenly spaced, least of all on a small planet.
    slack = 0.15 + (50.0 / lattice.size if is_round(lattice) else 0.0)
    bend = curvature(lattice)
    swollen = (lattice.radius + search.altitudes[box[5]]) * (bulge(lattice) - 1.0)
    left = bottom = math.inf
    right = top = -math.inf
    behind, missed = False, 15
    for index in range(8):
        x = (box[1] + slack if index & 1 else box[0] - slack) / CHUNK
        y = (box[3] + slack if index & 2 else box[2] - slack) / CHUNK
        ground = (
            _across(near, slot, 0, x, y),
            _across(near, slot, 1, x, y),
            _across(near, slot, 2, x, y),
        )
        up = advanced((0.0, 0.0, 0.0 if is_round(lattice) else 1.0), ground, bend)
        altitude = search.altitudes[box[5]] + swollen if index & 4 else search.altitudes[box[4]]
        point = subtract(advanced(ground, up, altitude), search.eye)
        across, upward, ahead = _row(rows, 0, point), _row(rows, 1, point), _row(rows, 3, point)
        leeway = _DIAGONAL * search.margin
        missed &= (
            (across + leeway < window[0] * ahead)
            | (across - leeway > window[1] * ahead) << 1
            | (upward + leeway < window[2] * ahead) << 2
            | (upward - leeway > window[3] * ahead) << 3
        )
        behind |= ahead < search.margin + 1e-6
        # Moving the eye within the margin moves a point on the screen by no more than this.
        x, y, parallax = across / ahead, upward / ahead, search.margin / (ahead - search.margin)
        wide, tall = parallax * (1.0 + abs(x)), parallax * (1.0 + abs(y))
        left, right = min(left, x - wide), max(right, x + wide)
        bottom, top = min(bottom, y - tall), max(top, y + tall)
    if missed:
        return _NOTHING
    if behind:
        return window
    return max(left, window[0]), min(right, window[1]), max(bottom, window[2]), min(top, window[3])


@inlined
def _across(near: ChunkGraph, slot: int, axis: int, x: float, y: float) -> float:
    first = mix(near.corners[slot, 0, axis], near.corners[slot, 1, axis], x)
    return mix(first, mix(near.corners[slot, 3, axis], near.corners[slot, 2, axis], x), y)


@inlined
def _row(rows: Floats, row: int, point: Vector) -> float:
    return float(rows[row, 0] * point[0] + rows[row, 1] * point[1] + rows[row, 2] * point[2])
