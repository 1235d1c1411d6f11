"""Plays a scene in the real window, and measures its frames."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import psutil
from PIL import Image

from planetcraft.app.bench.stages import HOUR, SEED, STAGES, Route, Stage
from planetcraft.app.host import Host
from planetcraft.app.play import Play
from planetcraft.content.blocks import AIR
from planetcraft.errors import PlanetcraftError
from planetcraft.jit import KERNELS
from planetcraft.planet.lattice import Cell, column_from_position
from planetcraft.planet.sun import prime_hour
from planetcraft.planet.vectors import advanced
from planetcraft.render.context import Target
from planetcraft.storage.library import Wanted
from planetcraft.storage.records import Label
from planetcraft.storage.saves import Save

Report = dict[str, Any]
_SETTLING_SECONDS, _TIMED_SHARE = 1.0, 0.2
_LAPS, _LAP_HASTE = 10, 4.0
_EDITED_BLOCKS, _EDITED_AHEAD = ("stone", "lamp"), 4.0


class Rig:
    def __init__(self, play: Play, route: Route) -> None:
        self.play, self._route = play, route
        self._travelled, self._last_frame = 0.0, 0.0

    def frame(self, haste: float = 0.0) -> float:
        """Return how long it took. At a `haste` of 0 the player stays put."""
        play, started = self.play, time.perf_counter()
        self._travelled += haste * self._last_frame
        play.player.take_pose(self._route(self._travelled))
        play.frame(self._last_frame)
        window = play.shell.window
        window.gl.finish()
        if play.shell.menus or window.signal or window.take_close_request():
            raise PlanetcraftError("the benchmark was interrupted; leave its window in front")
        self._last_frame = time.perf_counter() - started
        return self._last_frame

    def settle(self) -> None:
        """Build everything in reach, so that no scene is timed with some of its land missing."""
        while self.play.scenery.pending:
            self.play.scenery.work(lambda: True)
            time.sleep(0.002)
        for _ in _during(_SETTLING_SECONDS):
            self.frame()

    def time_passes(self, seconds: float, haste: float) -> dict[str, float]:
        """Each pass's median, in frames that wait for one pass before starting the next."""
        laps, last = defaultdict(list), 0.0

        def lap(name: str) -> None:
            nonlocal last
            laps[name].append(time.perf_counter() - last)
            last = time.perf_counter()

        self.play.display.stopwatch = lap
        for _ in _during(seconds):
            last = time.perf_counter()
            self.frame(haste)
            lap("swap")
        self.play.display.stopwatch = None
        return {name: _milliseconds(times) for name, times in laps.items()}

    def picture(self) -> Image.Image:
        window = self.play.shell.window
        screen = window.screen()
        assert screen
        target = Target(window.gl, screen.viewport[2:])
        self.play.display.paint(target.framebuffer)
        return target.picture()


@contextmanager
def staged(host: Host, stage: Stage) -> Iterator[Rig]:
    """In a world of its own, which is saved as any other is and then thrown away."""
    with TemporaryDirectory() as folder:
        wanted = Wanted(Path(folder, "bench"), Label("", stage.size, SEED, "v1"))
        with closing(Save.of(wanted)) as save:
            simulation = save.simulation
            route = stage.route(simulation.chunks.terrain)
            simulation.avatar.pose = route(0)
            simulation.avatar.slot = simulation.avatar.hotbar.index(stage.holds)
            simulation.hour = prime_hour(simulation.lattice, route(0).ground, HOUR)
            with host.playing(save) as play:
                yield Rig(play, route)


def measure(rig: Rig, scene: str, seconds: float) -> Report:
    compiled = _signatures()
    rig.settle()
    if scene == "laps":
        report = _laps(rig)
    elif scene == "edit":
        report = _edits(rig, seconds)
    else:
        report = _frames(rig, seconds)
    return report | {"rss_mb": _memory(), "kernels_compiled": _signatures() - compiled}


def _frames(rig: Rig, seconds: float) -> Report:
    times, triangles, holes = [], [], 0
    for _ in _during(seconds):
        times.append(rig.frame(haste=1.0))
        triangles.append(rig.play.display.renderer.triangles)
        holes += rig.play.scenery.has_holes
    return {
        "fps": round(len(times) / sum(times), 1),
        "median_ms": _milliseconds(times),
        "p99_ms": _milliseconds(times, 99),
        "triangles": int(np.median(triangles)),
        "frames_with_holes": holes,
        "passes_ms": rig.time_passes(_TIMED_SHARE * seconds, haste=1.0),
    }


def _edits(rig: Rig, seconds: float) -> Report:
    """Place and break blocks round the player, up to the moment their meshes are on the GPU."""
    play, times = rig.play, []
    simulation, chunks = play.simulation, play.simulation.chunks
    for count, _ in enumerate(_during(seconds)):
        if count % 2 == 0:
            play.player.turn(count, 0)
            ground = advanced(play.player.body.ground, play.player.body.forward, _EDITED_AHEAD)
            top = chunks.surface(*column_from_position(chunks.lattice, ground))
            cell = Cell(*top[:3], top.layer + 1)
        block = AIR if count % 2 else chunks.kinds.id_of(_EDITED_BLOCKS[count // 2 % 2])
        started = time.perf_counter()
        simulation.editor.set_block(cell, block)
        play.scenery.work(lambda: False)
        times.append(time.perf_counter() - started)
        rig.frame()
    return {"median_ms": _milliseconds(times), "p99_ms": _milliseconds(times, 99)}


def _laps(rig: Rig) -> Report:
    peaks = []
    for _ in range(_LAPS):
        peaks.append(0)
        for _ in _during(STAGES["laps"].lap_seconds / _LAP_HASTE):
            rig.frame(_LAP_HASTE)
            peaks[-1] = max(peaks[-1], _memory())
    return {"peaks_mb": peaks, "growth_percent": round(100 * (peaks[-1] / peaks[0] - 1), 1)}


def _during(seconds: float) -> Iterator[None]:
    """Once at least."""
    end = time.perf_counter() + seconds
    yield
    while time.perf_counter() < end:
        yield


def _milliseconds(times: list[float], percentile: int = 50) -> float:
    return round(1000 * float(np.percentile(times, percentile)), 2)


def _memory() -> int:
    return round(int(psutil.Process().memory_info().rss) / 1e6)


def _signatures() -> int:
    return sum(len(kernel.signatures) for kernel in KERNELS)
