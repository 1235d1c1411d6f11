"""Cuts a visible set to one frame's frustum, as runs of quads, nearest first."""

import math
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Longs
from planetcraft.jit import helper, inlined, kernel, lowest_bit
from planetcraft.meshing import layout
from planetcraft.meshing.layout import GROUPS, SECTIONS
from planetcraft.planet.lattice import CHUNK, Lattice, curvature, is_round
from planetcraft.planet.vectors import Vector, advanced, dot, scaled, subtract
from planetcraft.render import chunk_meshes, tile_meshes
from planetcraft.render.camera import Camera
from planetcraft.render.chunk_meshes import ChunkRows
from planetcraft.render.gl.batches import (
    COUNT,
    FAR,
    FIRST,
    KIND,
    RUN_COLUMNS,
    SLOT,
    SPRITES,
    TRANSLUCENT,
    Batch,
    batch_of,
)
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.tile_meshes import TileRows
from planetcraft.render.visibility.portals import bulge, empty_graph, layer_altitudes
from planetcraft.render.visibility.tracker import VisibilityTracker
from planetcraft.render.visibility.visible_set import (
    ANY_SIDE,
    Land,
    VisibleSet,
    sphere_round,
    visible_through,
)

# Sections that touch make one run, so there is at most one for every other section.
_MOST_RUNS = GROUPS * SECTIONS // 2
_ALL_SECTIONS = (1 << SECTIONS) - 1
# In layers: how far a quad may reach out of its section, and the eye move from where it was culled.
_OVERHANG, _LEEWAY = 0.6, 0.5
# The frustum is widened by as many radians as the view would turn in so many frames, within limits.
_FRAMES_AHEAD, _LEAST_TURN, _MOST_TURN = 16, 0.005, 0.15


class Frustum(NamedTuple):
    lattice: Lattice
    eye: Vector
    leeway: float  # metres that the eye may move
    planes: tuple[Vector, Vector, Vector, Vector]  # its sides, as normals that point in


class Culled(NamedTuple):
    runs: Longs
    batch: Batch


class Culler:
    """It culls a little wide, so that the result serves until the view has moved on."""

    def __init__(self, meshes: TerrainMeshes, worker: Executor | None) -> None:
        self.meshes, self._tracker = meshes, VisibilityTracker(meshes, worker)
        self._runs = np.empty((0, RUN_COLUMNS), np.int64)
        self._visible: VisibleSet | None = None
        self._frustum: Frustum
        self._revision, self._turn = -1, 0.0
        self._bearing = self._last_bearing = (0.0,) * 8

    def cull(self, camera: Camera) -> Culled:
        """The result is good until the next call."""
        meshes, visible = self.meshes, self._tracker.visible_from(camera)
        bearing = *camera.gaze, *camera.right, *camera.slopes
        turning, self._last_bearing = math.dist(bearing, self._last_bearing), bearing
        if not (
            visible is self._visible
            and meshes.revision == self._revision
            and math.dist(bearing, self._bearing) <= self._turn
            and math.dist(camera.eye, self._frustum.eye) <= self._frustum.leeway
        ):
            lasts = visible.margin > 0 and 2 * turning < _MOST_TURN
            self._turn = min(max(_FRAMES_AHEAD * turning, _LEAST_TURN), _MOST_TURN) * lasts
            self._frustum = _frustum_of(meshes.lattice, camera, self._turn)
            self._visible, self._revision, self._bearing = visible, meshes.revision, bearing
            runs = self._list_runs(self._frustum, visible)
            # A photo's order must not depend on which pools its meshes happen to be in.
            self._culled = Culled(
                runs, batch_of(runs, meshes.arena.indices, not self._tracker.worker)
            )
        return self._culled

    def _list_runs(self, frustum: Frustum, visible: VisibleSet) -> Longs:
        meshes, corners = self.meshes, self.meshes.chunks.graph.corners
        chunks, tiles = meshes.shown_chunks, meshes.shown_tiles
        chunks = chunks[_by_distance((corners[chunks, 0] + corners[chunks, 2]) / 2, frustum.eye)]
        tiles = tiles[_by_distance(meshes.tiles.placements.placements[tiles, 0, :3], frustum.eye)]
        if len(self._runs) < (most := len(chunks) * _MOST_RUNS + 4 * len(tiles)):
            self._runs = np.empty((2 * most, RUN_COLUMNS), np.int64)
        land = layer_altitudes(meshes.lattice), corners, meshes.chunks.rows
        count = _list_chunk_runs(frustum, visible, *land, chunks, self._runs)
        count = _list_tile_runs(frustum, visible, meshes.tiles.rows, tiles, self._runs, count)
        return self._runs[:count]


def compile_culling(lattice: Lattice, camera: Camera) -> None:
    """Run each kernel on nothing."""
    graph, chunks, tiles = empty_graph(1), chunk_meshes.empty_rows(1), tile_meshes.empty_rows(1)
    visible = visible_through(
        Land(lattice, 0, graph, *tiles[:2]), camera.eye, [camera.projection_rows]
    )
    view = _frustum_of(lattice, camera, 0.0), visible
    none, runs = np.zeros(0, np.int64), np.empty((0, RUN_COLUMNS), np.int64)
    _list_chunk_runs(*view, layer_altitudes(lattice), graph.corners, chunks, none, runs)
    _list_tile_runs(*view, tiles, none, runs, 0)


def _frustum_of(lattice: Lattice, camera: Camera, turn: float) -> Frustum:
    """It holds all that the camera would see after turning and zooming by that much in all."""
    planes = []
    for axis, slope in zip((camera.right, camera.screen_up), camera.slopes, strict=True):
        # A side has to swing farther than the view does to clear the corners.
        swing = math.sqrt(2) * turn * math.hypot(1, *camera.slopes) / math.hypot(1, slope)
        angle = min(math.atan(slope) + swing, math.pi / 2)
        ahead = scaled(camera.gaze, math.sin(angle))
        planes += [advanced(ahead, axis, way * math.cos(angle)) for way in (1, -1)]
    left, right, bottom, top = planes
    return Frustum(lattice, camera.eye, _LEEWAY * camera.scale, (left, right, bottom, top))


def _by_distance(points: Floats, eye: Vector) -> Longs:
    # Ties are broken by position, so that the order never depends on when things were loaded.
    return np.lexsort((points @ (1.0, math.e, math.pi), np.square(points - eye).sum(axis=1)))


@kernel
def _list_chunk_runs(
    frustum: Frustum,
    visible: VisibleSet,
    altitudes: Floats,
    corners: Floats,
    rows: ChunkRows,
    slots: Longs,
    runs: Longs,
) -> int:
    count = 0
    for slot in slots:
        is_known = rows.shown_since[slot] <= visible.revision
        in_view = visible.sections[slot, ANY_SIDE] if is_known else _ALL_SECTIONS
        for plane in frustum.planes:
            in_view = _inside(frustum, plane, altitudes, corners[slot], in_view)
        for group in range(GROUPS if in_view else 0):
            kind, sections = group - layout.SPRITE_GROUP + SPRITES, in_view
            if group < layout.SPRITE_GROUP:
                kind = group // 6
                sections &= visible.sections[slot, group % 6] if is_known else _ALL_SECTIONS
            pool, base = rows.addresses[slot, int(kind == TRANSLUCENT)]
            while sections:
                bucket, sections = group * SECTIONS + lowest_bit(sections), sections & sections - 1
                first, end = rows.starts[slot, bucket] + 0, rows.starts[slot, bucket + 1] + 0
                count = append_run(runs, count, (kind, slot, first, end - first, pool, base))
    return count


@inlined
def _inside(
    frustum: Frustum, plane: Vector, altitudes: Floats, corners: Floats, sections: int
) -> int:
    """Those of a chunk's sections that reach inside a plane through the eye."""
    lattice, farthest = frustum.lattice, -math.inf
    for corner in corners:
        farthest = max(farthest, dot(plane, (corner[0], corner[1], corner[2])))
    # A point's distance from the plane is linear in its altitude.
    at_sea = farthest - dot(plane, frustum.eye) + frustum.leeway
    rate = farthest * curvature(lattice) if is_round(lattice) else plane[2]
    slack, untested = _OVERHANG + lattice.radius * (bulge(lattice) - 1.0), sections
    while untested:
        section, untested = lowest_bit(untested), untested & untested - 1
        floor, ceiling = altitudes[section * CHUNK], altitudes[(section + 1) * CHUNK]
        if at_sea + max(rate * floor, rate * ceiling) < -slack * (1 + ceiling * curvature(lattice)):
            sections &= ~(1 << section)
    return sections


@kernel
def _list_tile_runs(
    frustum: Frustum,
    visible: VisibleSet,
    rows: TileRows,
    slots: Longs,
    runs: Longs,
    count: int,
) -> int:
    for slot in slots:
        quarters, (pool, base) = rows.quarters[slot], rows.addresses[slot]
        if rows.shown_since[slot] <= visible.revision:
            quarters &= visible.quarters[slot]
        while quarters:
            quarter, quarters = lowest_bit(quarters), quarters & quarters - 1
            middle, radius = sphere_round(frustum.lattice, rows.bounds[slot, quarter])
            first, end = rows.starts[slot, quarter] + 0, rows.starts[slot, quarter + 1] + 0
            for plane in frustum.planes:
                if dot(plane, subtract(middle, frustum.eye)) + frustum.leeway < -radius:
                    end = first
            count = append_run(runs, count, (FAR + 0, slot, first, end - first, pool, base))
    return count


@helper
def append_run(runs: Longs, count: int, run: tuple[int, ...]) -> int:
    """Add to the first `count`, by lengthening the last if it leads on. Return the new count."""
    if run[COUNT] == 0:
        return count
    if count > 0:
        last = runs[count - 1]
        if (last[KIND], last[SLOT], last[FIRST] + last[COUNT]) == (
            run[KIND],
            run[SLOT],
            run[FIRST],
        ):
            last[COUNT] += run[COUNT]
            return count
    for column in range(RUN_COLUMNS):
        runs[count, column] = run[column]
    return count + 1
