"""The sections and far tiles that could be seen from anywhere near a point. Any thread finds it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Longs
from planetcraft.content.sides import BOTTOM, TOP, WALLS
from planetcraft.jit import helper, inlined, kernel
from planetcraft.meshing.layout import SECTIONS
from planetcraft.planet.horizon import is_below_horizon
from planetcraft.planet.lattice import CHUNK, Lattice, curvature, up_at
from planetcraft.planet.places import east_and_north
from planetcraft.planet.vectors import Vector, advanced, dot, length, subtract
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.visibility.portals import (
    ChunkGraph,
    PortalSearch,
    bulge,
    corner_of,
    flood_from_eye,
    new_search,
)

ANY_SIDE = 6


class Land(NamedTuple):
    """What a search reads of the meshes."""

    lattice: Lattice
    revision: int
    graph: ChunkGraph
    tile_quarters: Longs
    tile_bounds: Floats

    def copy(self) -> "Land":
        graph = ChunkGraph._make(it.copy() for it in self.graph)
        return Land(*self[:2], graph, self.tile_quarters.copy(), self.tile_bounds.copy())


class VisibleSet(NamedTuple):
    eye: Vector
    margin: float
    revision: int  # it knows nothing of a mesh that was shown after this
    sections: Longs  # [slot, side or ANY_SIDE]: a bit for each whose faces that way may show
    quarters: Longs  # [slot]: a bit for each


def land_of(meshes: TerrainMeshes) -> Land:
    # The free slots at the end would only be copied and cleared for nothing.
    used = max(meshes.chunks.resident, default=0) + 1
    graph = ChunkGraph._make(it[:used] for it in meshes.chunks.graph)
    return Land(meshes.lattice, meshes.revision, graph, *meshes.tiles.rows[:2])


def visible_through(
    land: Land, eye: Vector, projections: Iterable[Floats], margin: float = 0.0
) -> VisibleSet:
    slots, tiles = len(land.graph.shown), len(land.tile_quarters)
    sections, quarters = np.zeros((slots, ANY_SIDE + 1), np.int64), np.zeros(tiles, np.int64)
    for projection in projections:
        search = new_search(land.lattice, eye, margin, projection, slots)
        flood_from_eye(land.graph, search)
        _add_found(land, search, sections, quarters)
    return VisibleSet(eye, margin, land.revision, sections, quarters)


def visible_all_round(land: Land, eye: Vector, margin: float) -> VisibleSet:
    """Through the six faces of an upright cube, so that no turn can leave it behind."""
    axes = np.array([*east_and_north(land.lattice, eye), up_at(land.lattice, eye)])
    projections = np.zeros((6, 4, 4))
    for face, rows in enumerate(projections):
        rows[[3, 0, 1], :3] = np.roll(axes, face // 2, axis=0) * (-1) ** face
    return visible_through(land, eye, projections, margin)


@kernel
def _add_found(land: Land, search: PortalSearch, sections: Longs, quarters: Longs) -> None:
    for slot in range(len(sections)):
        for side in range(6):
            if search.seen[slot, side]:
                sections[slot, ANY_SIDE] |= search.seen[slot, side]
                sections[slot, side] |= search.seen[slot, side] & _facing(
                    land.graph, search, slot, side
                )
    for slot in range(len(quarters)):
        for quarter in range(4 if land.tile_quarters[slot] else 0):
            quarters[slot] |= _may_show(search, land.tile_bounds[slot, quarter]) << quarter


@inlined
def _facing(near: ChunkGraph, search: PortalSearch, slot: int, side: int) -> int:
    """A bit for each section in which a face on this side could be turned towards the eye."""
    if side < WALLS:
        past_it, short_of_the_other = search.outside[slot, side], -search.outside[slot, side ^ 2]
        return -1 if max(past_it, short_of_the_other) > -search.margin else 0
    lowest, highest = math.inf, -math.inf
    for index in range(4):
        corner = corner_of(near, slot, index)
        above = dot(subtract(search.eye, corner), up_at(search.lattice, corner))
        lowest, highest = min(lowest, above), max(highest, above)
    slack = 0.1 + search.margin + length(search.eye) * (bulge(search.lattice) - 1.0)
    sections = 0
    for section in range(SECTIONS):
        below_eye = side == TOP and search.altitudes[section * CHUNK] < highest + slack
        above_eye = side == BOTTOM and search.altitudes[(section + 1) * CHUNK] > lowest - slack
        sections |= (below_eye or above_eye) << section
    return sections


@helper
def sphere_round(lattice: Lattice, bounds: Floats) -> tuple[Vector, float]:
    """The middle and radius of one that holds a quarter of a far tile."""
    x, y, z, spread, low, high = bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5]
    middle = advanced((x, y, z), up_at(lattice, (x, y, z)), 0.5 * (low + high))
    return middle, spread * (1.0 + max(high, 0.0) * curvature(lattice)) + 0.5 * (high - low)


@inlined
def _may_show(search: PortalSearch, bounds: Floats) -> bool:
    lattice, margin, ground = search.lattice, search.margin, (bounds[0], bounds[1], bounds[2])
    middle, radius = sphere_round(lattice, bounds)
    if _misses_escape(search, subtract(middle, search.eye), radius + margin):
        return False
    highest_eye = advanced(search.eye, up_at(lattice, search.eye), margin)
    return not is_below_horizon(lattice, highest_eye, ground, bounds[3] + 2 * margin, bounds[5])


@inlined
def _misses_escape(search: PortalSearch, middle: Vector, radius: float) -> bool:
    rows, missed = search.projection, search.escape[0] == search.escape[1]
    for edge in range(4):
        row, limit = edge // 2, search.escape[edge]
        normal = advanced(
            (rows[row, 0], rows[row, 1], rows[row, 2]), (rows[3, 0], rows[3, 1], rows[3, 2]), -limit
        )
        missed |= dot(normal, middle) * (1 if edge % 2 else -1) > radius * length(normal)
    return bool(missed)
