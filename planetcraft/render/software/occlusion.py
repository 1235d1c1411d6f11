"""Leaves out single quads that are hidden, for renderers on which every triangle costs.

Quads that showed in the last frame are drawn first. Every quad is then tested against the depths
that those left, and any that has come into view is drawn too. So the picture is the same as
without this, however the camera moves.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from planetcraft.content.arrays import Bytes, Floats, Longs, Singles, Words
from planetcraft.content.sides import FINE
from planetcraft.jit import helper, inlined, kernel
from planetcraft.planet.lattice import (
    CHUNK,
    LAYERS,
    Lattice,
    curvature,
    ground_from_grid,
    up_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import Vector, add, advanced, scaled, subtract
from planetcraft.render.camera import Camera
from planetcraft.render.chunk_meshes import ResidentChunk
from planetcraft.render.gl.batches import (
    BASE,
    COUNT,
    FAR,
    FIRST,
    KIND,
    POOL,
    QUAD_INDICES,
    RUN_COLUMNS,
    SLOT,
    TRANSLUCENT,
    Batch,
    batch_of,
)
from planetcraft.render.software.depth_pyramid import Pyramid, may_show
from planetcraft.render.software.quad_bounds import BUNCH, QuadBounds, bounds_of, corners_of
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.tile_meshes import ResidentTile
from planetcraft.render.visibility.culling import append_run
from planetcraft.render.visibility.portals import layer_altitudes

Mesh = ResidentChunk | ResidentTile
# Bits of a quad's mark.
_SHOWS, _DRAWN = 1, 2
# A chunk's axes are taken as straight. Within it they turn by less than this many columns' worth.
_BENDING = 20.0
_HALF, _STEP = CHUNK / 2, 0.5 / FINE


class _Ground(NamedTuple):
    """A chunk's sea level through the lens, as a quadratic in columns from its middle."""

    middle: Vector
    by_i: Vector
    by_j: Vector
    by_ii: Vector
    by_jj: Vector
    by_ij: Vector
    upward: Vector
    curvature: float


class _History:
    """Which of a mesh's quads showed in the last frame that it was in."""

    def __init__(self, mesh: Mesh) -> None:
        self.marks, self.any = np.zeros(sum(it.quads for it in mesh.allocations), np.uint8), False


class _InView(NamedTuple):
    owner: int
    mesh: Mesh
    runs: Longs
    history: _History


class OcclusionCuller:
    def __init__(self, gl: moderngl.Context) -> None:
        self._buffer = gl.buffer(reserve=4, dynamic=True)
        self._indices = np.empty((0, len(QUAD_INDICES)), np.uint32)
        self._in_view: list[_InView] = []
        self._histories = WeakKeyDictionary[Mesh, _History]()
        # Of the meshes in view.
        self._corners: dict[Mesh, Singles] = {}
        self._bounds: dict[Mesh, tuple[QuadBounds, QuadBounds]] = {}

    def seen_before(self, meshes: TerrainMeshes, runs: Longs) -> Batch:
        if len(self._indices) < (most := int(runs[:, COUNT].sum())):
            self._indices = np.empty((2 * most, len(QUAD_INDICES)), np.uint32)
        self._in_view = [
            _InView(owner, mesh, its, self._history(mesh))
            for owner, mesh, its in _by_mesh(meshes, runs)
        ]
        return self._batch([it for it in self._in_view if it.history.any], tested=False)

    def newly_seen(self, meshes: TerrainMeshes, camera: Camera, pyramid: Pyramid) -> Batch:
        """With all the translucent quads that show, since those are drawn after the rest."""
        lattice, lens, eye, fresh = meshes.lattice, _lens(camera), camera.eye, []
        self._outline_meshes(meshes)
        for each in self._in_view:
            owner, mesh, runs, history = each
            if isinstance(mesh, ResidentTile):
                origin = subtract(meshes.tiles.placements.placements[owner, 0, :3].tolist(), eye)
                marks = _test_tile(pyramid, lens, origin, self._corners[mesh], runs, history.marks)
            else:
                place = lattice, eye, layer_altitudes(lattice), *mesh.key
                marks = _test_chunk(pyramid, lens, *place, *self._bounds[mesh], runs, history.marks)
            if history.any and not marks:
                # Those out of sight too, since the mesh will be passed over until some show again.
                history.marks.fill(0)
            history.any = marks != 0
            if marks >> _SHOWS & 1:
                fresh.append(each)
        return self._batch(fresh, tested=True)

    def _history(self, mesh: Mesh) -> _History:
        return self._histories.get(mesh) or self._histories.setdefault(mesh, _History(mesh))

    def _outline_meshes(self, meshes: TerrainMeshes) -> None:
        corners, bounds, self._corners, self._bounds = self._corners, self._bounds, {}, {}
        for _, mesh, _, _ in self._in_view:
            if not isinstance(mesh, ResidentTile):
                self._bounds[mesh] = bounds.get(mesh) or bounds_of(
                    meshes.arena.read(*mesh.allocations)
                )
            elif mesh in corners:
                self._corners[mesh] = corners[mesh]
            else:
                self._corners[mesh] = corners_of(
                    meshes.lattice, mesh.node, meshes.arena.read(*mesh.allocations)
                )

    def _batch(self, chosen: list[_InView], tested: bool) -> Batch:
        listed, count = np.empty((sum(len(it.runs) for it in chosen), RUN_COLUMNS), np.int64), 0
        for _, _, runs, history in chosen:
            count = _list_marked(runs, history.marks, tested, self._indices, listed, count)
        if count:
            indices = self._indices[: listed[count - 1, FIRST] + listed[count - 1, COUNT]]
            self._buffer.orphan(indices.nbytes)
            self._buffer.write(indices)
        return batch_of(listed[:count], self._buffer, keeps_order=True)


def compile_occlusion(lattice: Lattice, camera: Camera, pyramid: Pyramid) -> None:
    """Run each kernel on nothing."""
    lens, runs, marks = _lens(camera), np.empty((0, RUN_COLUMNS), np.int64), np.empty(0, np.uint8)
    bounds = bounds_of(np.empty((0, 4, 2), np.uint32))
    place = lattice, camera.eye, layer_altitudes(lattice), 0, 0, 0
    _test_chunk(pyramid, lens, *place, *bounds, runs, marks)
    _test_tile(pyramid, lens, camera.eye, np.empty((0, 4, 3), np.float32), runs, marks)
    _list_marked(runs, marks, True, np.empty((0, 6), np.uint32), runs, 0)


def _lens(camera: Camera) -> Floats:
    """From a point to its clip-space x and y, and its distance ahead."""
    return camera.projection_rows[[0, 1, 3], :3]


def _by_mesh(meshes: TerrainMeshes, runs: Longs) -> Iterator[tuple[int, Mesh, Longs]]:
    names = 2 * runs[:, SLOT] + (runs[:, KIND] == FAR)
    firsts = np.flatnonzero(np.diff(names, prepend=-1, append=-1))
    for name, (first, end) in zip(
        names[firsts[:-1]].tolist(), pairwise(firsts.tolist()), strict=True
    ):
        owner, is_far = divmod(name, 2)
        yield owner, (meshes.tiles if is_far else meshes.chunks).resident[owner], runs[first:end]


@kernel
def _list_marked(
    runs: Longs, marks: Bytes, tested: bool, indices: Words, listed: Longs, count: int
) -> int:
    """Add one mesh's wanted quads to `indices`, and their runs to the first `count` listed."""
    end = listed[count - 1, FIRST] + listed[count - 1, COUNT] if count else 0
    for run in range(len(runs)):
        kind, first, start = runs[run, KIND], runs[run, FIRST], end
        for quad in range(first, first + runs[run, COUNT]):
            if not tested:
                marks[quad] = _DRAWN if marks[quad] & _SHOWS and kind != TRANSLUCENT else 0
            if marks[quad] == (_SHOWS if tested else _DRAWN):
                for corner in range(len(QUAD_INDICES)):
                    indices[end, corner] = 4 * (runs[run, BASE] + quad) + QUAD_INDICES[corner]
                end += 1
        listing = kind, runs[run, SLOT], start, end - start, runs[run, POOL], 0 * end
        count = append_run(listed, count, listing)
    return count


@inlined
def _mark(marks: Bytes, quad: int, shows: bool) -> int:
    """Return a bit for the mark that the quad has now, unless it has none."""
    marks[quad] = marks[quad] & _DRAWN | _SHOWS if shows else 0
    return 1 << marks[quad] if shows else 0


@inlined
def _through(lens: Floats, point: Vector) -> Vector:
    x, y, z = point
    return (
        lens[0, 0] * x + lens[0, 1] * y + lens[0, 2] * z,
        lens[1, 0] * x + lens[1, 1] * y + lens[1, 2] * z,
        lens[2, 0] * x + lens[2, 1] * y + lens[2, 2] * z,
    )


@kernel
def _test_chunk(
    pyramid: Pyramid,
    lens: Floats,
    lattice: Lattice,
    eye: Vector,
    altitudes: Floats,
    face: int,
    i: int,
    j: int,
    bounds: QuadBounds,
    bunches: QuadBounds,
    runs: Longs,
    marks: Bytes,
) -> int:
    ground, found = _fit_ground(lens, lattice, eye, face, i, j), 0
    for run in range(len(runs)):
        first, end = runs[run, FIRST], runs[run, FIRST] + runs[run, COUNT]
        for bunch in range(first // BUNCH, (end - 1) // BUNCH + 1):
            bunch_shows = _bounds_may_show(pyramid, ground, altitudes, bunches[bunch])
            for quad in range(max(bunch * BUNCH, first), min((bunch + 1) * BUNCH, end)):
                shows = bunch_shows and _bounds_may_show(pyramid, ground, altitudes, bounds[quad])
                found |= _mark(marks, quad, shows)
    return found


@helper
def _fit_ground(lens: Floats, lattice: Lattice, eye: Vector, face: int, i: int, j: int) -> _Ground:
    x, y = (i + 0.5) * CHUNK, (j + 0.5) * CHUNK
    middle = ground_from_grid(lattice, face, x, y)
    after_i = subtract(ground_from_grid(lattice, face, x + _HALF, y), middle)
    before_i = subtract(ground_from_grid(lattice, face, x - _HALF, y), middle)
    after_j = subtract(ground_from_grid(lattice, face, x, y + _HALF), middle)
    before_j = subtract(ground_from_grid(lattice, face, x, y - _HALF), middle)
    after_both = subtract(ground_from_grid(lattice, face, x + _HALF, y + _HALF), middle)
    return _Ground(
        _through(lens, subtract(middle, eye)),
        _through(lens, scaled(subtract(after_i, before_i), 0.5 / _HALF)),
        _through(lens, scaled(subtract(after_j, before_j), 0.5 / _HALF)),
        _through(lens, scaled(add(after_i, before_i), 0.5 / _HALF**2)),
        _through(lens, scaled(add(after_j, before_j), 0.5 / _HALF**2)),
        _through(lens, scaled(subtract(after_both, add(after_i, after_j)), 1 / _HALF**2)),
        _through(lens, up_at(lattice, middle)),
        curvature(lattice),
    )


@inlined
def _bounds_may_show(pyramid: Pyramid, ground: _Ground, altitudes: Floats, box: QuadBounds) -> bool:
    x, y, layer = (
        box[0] * _STEP - _HALF,
        box[1] * _STEP - _HALF,
        min(box[2] * _STEP, LAYERS - 1e-6),
    )
    floor, ceiling = altitudes[int(layer)], altitudes[int(layer) + 1]
    altitude = mix(floor, ceiling, layer - int(layer))
    width = 1.0 + altitude * ground.curvature
    aside = add(
        scaled(advanced(advanced(ground.by_i, ground.by_ii, x), ground.by_ij, y), x),
        scaled(advanced(ground.by_j, ground.by_jj, y), y),
    )
    slack = _BENDING * ground.curvature * max(box[3], box[4], box[5])
    return _box_may_show(
        pyramid,
        advanced(advanced(ground.middle, ground.upward, altitude), aside, width),
        scaled(ground.by_i, (box[3] + slack) * _STEP * width),
        scaled(ground.by_j, (box[4] + slack) * _STEP * width),
        scaled(ground.upward, (box[5] + slack) * _STEP * (ceiling - floor)),
    )


@inlined
def _box_may_show(pyramid: Pyramid, middle: Vector, a: Vector, b: Vector, c: Vector) -> bool:
    """The box reaches `a`, `b` and `c` each way from its middle. All have been through the lens."""
    depth = abs(a[2]) + abs(b[2]) + abs(c[2])
    nearest = middle[2] - depth
    if nearest < 1e-3:
        return bool(middle[2] + depth > 0)
    x, y = middle[0] / middle[2], middle[1] / middle[2]
    wide = (abs(a[0] - x * a[2]) + abs(b[0] - x * b[2]) + abs(c[0] - x * c[2])) / nearest
    tall = (abs(a[1] - y * a[2]) + abs(b[1] - y * b[2]) + abs(c[1] - y * c[2])) / nearest
    return may_show(pyramid, (x - wide, x + wide, y - tall, y + tall), nearest)


@kernel
def _test_tile(
    pyramid: Pyramid, lens: Floats, origin: Vector, corners: Singles, runs: Longs, marks: Bytes
) -> int:
    found = 0
    for run in range(len(runs)):
        for quad in range(runs[run, FIRST], runs[run, FIRST] + runs[run, COUNT]):
            found |= _mark(marks, quad, _quad_may_show(pyramid, lens, origin, corners[quad]))
    return found


@inlined
def _quad_may_show(pyramid: Pyramid, lens: Floats, origin: Vector, corners: Floats) -> bool:
    a, b = _on_screen(lens, origin, corners[0]), _on_screen(lens, origin, corners[1])
    c, d = _on_screen(lens, origin, corners[2]), _on_screen(lens, origin, corners[3])
    nearest = min(a[2], b[2], c[2], d[2])
    if nearest < 1e-3:
        return bool(max(a[2], b[2], c[2], d[2]) > 0)
    if _is_clockwise(a, b, c) and _is_clockwise(a, c, d):
        return False
    left, right = min(a[0], b[0], c[0], d[0]), max(a[0], b[0], c[0], d[0])
    bottom, top = min(a[1], b[1], c[1], d[1]), max(a[1], b[1], c[1], d[1])
    return may_show(pyramid, (left, right, bottom, top), nearest)


@inlined
def _on_screen(lens: Floats, origin: Vector, offset: Floats) -> Vector:
    x, y, ahead = _through(lens, add(origin, (offset[0], offset[1], offset[2])))
    return x / ahead, y / ahead, ahead


@inlined
def _is_clockwise(a: Vector, b: Vector, c: Vector) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0])
