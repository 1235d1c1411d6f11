"""The figures that F3 shows."""

import time

from planetcraft.planet.lattice import altitude_from_position, cell_from_position
from planetcraft.planet.places import heading_from_forward
from planetcraft.render.view import View
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.ui.hud import Rows

_REFRESH_SECONDS = 0.5


class Stats:
    """Timing the passes stalls the GPU, so only one frame in each refresh is timed."""

    def __init__(self) -> None:
        self.rows: Rows = ()
        self._frames, self._since = 0, time.perf_counter()
        self._laps: dict[str, float] = {}
        self._last_lap, self.is_timing = 0.0, False

    def begin_frame(self) -> None:
        self._frames += 1
        self._last_lap, self._laps = time.perf_counter(), {}
        self.is_timing = self._last_lap - self._since > _REFRESH_SECONDS

    def lap(self, name: str) -> None:
        now = time.perf_counter()
        self._laps[name], self._last_lap = now - self._last_lap, now

    def report(self, view: View, streamer: ChunkStreamer, triangles: int) -> None:
        """Only the first call in a timed frame counts, since a screenshot paints it twice."""
        if not self.is_timing:
            return
        now, lattice, meshes = time.perf_counter(), view.lattice, streamer.meshes
        frame = (now - self._since) / self._frames
        self._frames, self._since, self.is_timing = 0, now, False
        cell = cell_from_position(lattice, view.eye)
        self.rows = (
            (
                "speed",
                f"{1 / frame:.0f} fps, {1000 * frame:.1f} ms at {view.settings.quality} quality",
            ),
            *((f"   {name}", f"{1000 * seconds:.1f} ms") for name, seconds in self._laps.items()),
            ("triangles", f"{triangles:,}"),
            ("chunks", f"{len(streamer.chunks)} loaded, {len(meshes.chunks.slots)} meshed"),
            ("far tiles", f"{len(meshes.shown_tiles)} shown, {streamer.pending} to build"),
            ("heading", f"{heading_from_forward(lattice, view.eye, view.forward):.0f}°"),
            ("altitude", f"{altitude_from_position(lattice, view.eye):,.1f} m"),
            ("eye's cell", f"face {cell.face}, i {cell.i}, j {cell.j}, layer {cell.layer}"),
            ("seed", str(streamer.chunks.terrain.seed)),
        )
