"""Turns what can be seen into lists of quads to draw, nearest first."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.arrays import Floats, Ints, Longs, Singles
from planetcraft.content.sides import BOTTOM, TOP, WALLS
from planetcraft.jit import helper, kernel
from planetcraft.meshing import layout
from planetcraft.meshing.layout import GROUPS, SECTIONS
from planetcraft.planet.horizon import is_below_horizon
from planetcraft.planet.lattice import CHUNK, Lattice, cell_from_position, up_at
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.vectors import Vector, advanced, dot, length, subtract
from planetcraft.render.camera import Camera
from planetcraft.render.placement import anchored
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.visibility.portals import (
    NO_SLOT,
    ChunkGraph,
    PortalSearch,
    bulge,
    corner_of,
    empty_graph,
    flood_from_eye,
    new_search,
)

KINDS = 5
SOLID, CUTOUT, SPRITES, TRANSLUCENT, FAR = range(KINDS)
# Sections that touch make one run, so there is at most one for every other section.
_MOST_RUNS = GROUPS * SECTIONS // 2


class Visible(NamedTuple):
    runs: Longs  # [run, (kind, slot or index among the shown tiles, first quad, count)]
    placements: Singles  # by slot
    search: PortalSearch


class Batch(NamedTuple):
    """What to draw."""

    runs: list[list[list[int]]]  # by kind, rows of (slot or index, first quad in `indices`, count)
    indices: moderngl.Buffer
    placements: Singles
    paced: Callable[[Iterable[list[int]]], Iterable[list[int]]] = iter
    """Runs go through this on their way to be drawn."""

    @property
    def triangles(self) -> int:
        return 2 * sum(run[2] for runs in self.runs for run in runs)


def batch_of(runs: Longs, indices: moderngl.Buffer, placements: Singles) -> Batch:
    return Batch([runs[runs[:, 0] == it, 1:].tolist() for it in range(KINDS)], indices, placements)


def find_visible(meshes: TerrainMeshes, camera: Camera, longest_gap: int = 0) -> Visible:
    """Runs are joined across up to `longest_gap` hidden quads, to save draw calls."""
    near, lattice = meshes.near, meshes.lattice
    search = new_search(lattice, camera.eye, camera.projection, len(near.shown))
    cell = cell_from_position(lattice, camera.eye)
    home = meshes.slots.get(chunk_of(cell), NO_SLOT)
    flood_from_eye(near, search, home if near.shown[home] else NO_SLOT, cell.layer)

    slots = np.flatnonzero(search.seen.any(axis=1))
    slots = slots[_by_distance(near.corners[slots, 0] + near.corners[slots, 2], 2.0, camera.eye)]
    tiles = _by_distance(meshes.shown_placements[:, 0, :3], 1.0, camera.eye)
    found = np.empty((len(slots) * _MOST_RUNS + 4 * len(tiles), 4), np.int64)
    count = _list_runs(near, search, slots, longest_gap, found)
    shown = meshes.shown_bounds, meshes.shown_starts, meshes.shown_quarters
    count = _list_far_runs(search, *shown, tiles, found, count)
    return Visible(found[:count], anchored(lattice, camera.eye, meshes.placements), search)


def compile_culling(lattice: Lattice, camera: Camera) -> PortalSearch:
    """Run each kernel on nothing."""
    near, search = empty_graph(1), new_search(lattice, camera.eye, camera.projection, 1)
    none, found = np.zeros(0, np.int64), np.empty((0, 4), np.int64)
    flood_from_eye(near, search, NO_SLOT, 0)
    _list_runs(near, search, none, 0, found)
    _list_far_runs(search, np.zeros((0, 4, 6)), np.zeros((0, 5), np.int32), none, none, found, 0)
    return search


def _by_distance(points: Floats, weight: float, eye: Vector) -> Longs:
    # Ties are broken by position, so that the order never depends on when things were loaded.
    return np.lexsort((*points.T, np.square(points / weight - eye).sum(axis=1)))


@kernel
def _list_runs(
    near: ChunkGraph, search: PortalSearch, slots: Longs, longest_gap: int, found: Longs
) -> int:
    count = 0
    for slot in slots:
        anywhere = 0
        for side in range(6):
            anywhere |= search.seen[slot, side]
        for group in range(GROUPS):
            kind, sections = group - layout.SPRITE_GROUP + SPRITES, anywhere
            if group < layout.SPRITE_GROUP:
                side = group % 6
                kind, sections = (
                    group // 6,
                    search.seen[slot, side] & _facing(near, search, slot, side),
                )
            for section in range(SECTIONS):
                first = near.starts[slot, group * SECTIONS + section]
                size = near.starts[slot, group * SECTIONS + section + 1] - first
                if size > 0 and sections >> section & 1:
                    count = append_run(found, count, kind, slot, first + 0, size, longest_gap)
    return count


@helper
def append_run(
    found: Longs, count: int, kind: int, slot: int, first: int, size: int, longest_gap: int
) -> int:
    if count > 0:
        last = found[count - 1]
        if last[0] == kind and last[1] == slot and first - last[2] - last[3] <= longest_gap:
            last[3] = first + size - last[2]
            return count
    found[count, 0], found[count, 1], found[count, 2], found[count, 3] = kind, slot, first, size
    return count + 1


@helper
def _facing(near: ChunkGraph, search: PortalSearch, slot: int, side: int) -> int:
    """A bit for each section in which a face on this side could be turned towards the eye."""
    if side < WALLS:
        return -1 if search.outside[slot, side] > 0 or search.outside[slot, side ^ 2] < 0 else 0
    lowest, highest = math.inf, -math.inf
    for index in range(4):
        corner = corner_of(near, slot, index)
        above = dot(subtract(search.eye, corner), up_at(search.lattice, corner))
        lowest, highest = min(lowest, above), max(highest, above)
    slack = 0.1 + length(search.eye) * (bulge(search.lattice) - 1.0)
    sections = 0
    for section in range(SECTIONS):
        below_eye = side == TOP and search.altitudes[section * CHUNK] < highest + slack
        above_eye = side == BOTTOM and search.altitudes[(section + 1) * CHUNK] > lowest - slack
        sections |= (below_eye or above_eye) << section
    return sections


@kernel
def _list_far_runs(
    search: PortalSearch,
    bounds: Floats,
    starts: Ints,
    shown: Longs,
    tiles: Longs,
    found: Longs,
    count: int,
) -> int:
    for tile in tiles:
        for quarter in range(4):
            if shown[tile] >> quarter & 1 and not _is_hidden(search, bounds[tile, quarter]):
                first, end = starts[tile, quarter] + 0, starts[tile, quarter + 1] + 0
                count = append_run(found, count, FAR + 0, tile, first, end - first, 0)
    return count


@helper
def _is_hidden(search: PortalSearch, bounds: Floats) -> bool:
    lattice, (x, y, z, spread, low, high) = search.lattice, bounds
    middle = advanced((x, y, z), up_at(lattice, (x, y, z)), 0.5 * (low + high))
    radius = spread * (1.0 + max(high, 0.0) / lattice.radius) + 0.5 * (high - low)
    hidden = is_below_horizon(lattice, search.eye, (x, y, z), spread, high)
    return hidden or _misses_escape(search, subtract(middle, search.eye), radius)


@helper
def _misses_escape(search: PortalSearch, middle: Vector, radius: float) -> bool:
    rows, missed = search.projection, search.escape[0] == search.escape[1]
    for edge in range(4):
        row, limit = edge // 2, search.escape[edge]
        normal = advanced(
            (rows[row, 0], rows[row, 1], rows[row, 2]), (rows[3, 0], rows[3, 1], rows[3, 2]), -limit
        )
        missed |= dot(normal, middle) * (1 if edge % 2 else -1) > radius * length(normal)
    return bool(missed)
