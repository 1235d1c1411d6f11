"""Keeps a visible set that covers the eye, found on a worker while the frames go on."""

import math
from concurrent.futures import Executor, Future

from planetcraft.planet.lattice import altitude_from_position
from planetcraft.planet.vectors import Vector
from planetcraft.render.camera import Camera
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.visibility.visible_set import (
    VisibleSet,
    land_of,
    visible_all_round,
    visible_through,
)

# A margin is as far as the eye would go in this many frames, but between so many layers. Aloft it
# may be wider by a share of the altitude, since from there a step reveals little.
_FRAMES_AHEAD, _LEAST_MARGIN, _MOST_MARGIN, _SHARE_OF_ALTITUDE = 24, 1.5, 6.0, 0.05
# A set that would last for fewer frames than this costs more than it saves.
_FEWEST_FRAMES = 6
# Land that is streaming in is drawn uncut for this long, or the worker would never rest.
_FRAMES_BETWEEN_SEARCHES = 12


class VisibilityTracker:
    """Whenever it has no set that holds, it searches this frame's view alone, at once."""

    def __init__(self, meshes: TerrainMeshes, worker: Executor | None) -> None:
        self.meshes, self.worker = meshes, worker
        self._known: VisibleSet | None = None
        self._job: Future[VisibleSet] | None = None
        self._last_eye: Vector = (math.inf, 0.0, 0.0)
        self._frames_since_search = 0

    def visible_from(self, camera: Camera) -> VisibleSet:
        if self._job and self._job.done():
            self._known, self._job = self._job.result(), None
        if self._known and self._known.revision < self.meshes.reopened_at:
            self._known = None
        if self.worker and not self._job:
            self._plan(self.worker, camera)
        self._last_eye = camera.eye
        if self._known and math.dist(self._known.eye, camera.eye) <= self._known.margin:
            return self._known
        return visible_through(land_of(self.meshes), camera.eye, [camera.projection_rows])

    def _plan(self, worker: Executor, camera: Camera) -> None:
        known, step = self._known, math.dist(self._last_eye, camera.eye)
        altitude = max(altitude_from_position(self.meshes.lattice, camera.eye), 0.0)
        widest = _MOST_MARGIN * camera.scale + _SHARE_OF_ALTITUDE * altitude
        margin = min(max(_FRAMES_AHEAD * step, _LEAST_MARGIN * camera.scale), widest)
        self._frames_since_search += 1
        if _FEWEST_FRAMES * step > margin:
            return
        if known and math.dist(known.eye, camera.eye) < known.margin / 2:
            is_tight = known.revision == self.meshes.revision and known.margin < 2 * margin
            if is_tight or self._frames_since_search < _FRAMES_BETWEEN_SEARCHES:
                return
        self._job = worker.submit(
            visible_all_round, land_of(self.meshes).copy(), camera.eye, margin
        )
        self._frames_since_search = 0
