"""Plays a scene in the real window, frame by frame."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from planetcraft.cli.bench.scenes import HOUR, SEED, BenchScene, Route
from planetcraft.client.game_loop import GameLoop
from planetcraft.client.launcher import Launcher
from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import SelectSlot, SetHour, Teleport
from planetcraft.planet.sun import prime_hour
from planetcraft.render.gl.context import Target
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest

_REST_SECONDS = 1.0


class BenchRunner:
    def __init__(self, loop: GameLoop, route: Route) -> None:
        self.loop, self._route = loop, route
        self.travelled, self._last_frame = 0.0, 0.0
        self._pose = route(0)

    def frame(self, haste: float = 0.0) -> float:
        """Return how long it took. At a `haste` of 0 the player stays put."""
        loop, started = self.loop, time.perf_counter()
        self.travelled += haste * self._last_frame
        if (pose := self._route(self.travelled)) != self._pose:
            self._pose = pose
            loop.session.send(Teleport(pose))
        loop.frame(self._last_frame)
        window = loop.frontend.window
        if loop.frontend.menus or window.signal or window.take_close_request():
            raise PlanetcraftError("the benchmark was interrupted; leave its window in front")
        self._last_frame = time.perf_counter() - started
        return self._last_frame

    def set_hour(self, hour: float) -> None:
        """Where the scene begins."""
        lattice = self.loop.session.player.body.lattice
        self.loop.session.send(SetHour(prime_hour(lattice, self._route(0).ground, hour)))

    def settle(self, rest: float = _REST_SECONDS) -> None:
        """Build everything in reach, so that no scene is timed with some of its land missing."""
        while self.loop.display.scenery.pending:
            self.loop.display.scenery.work(lambda: True)
            time.sleep(0.002)
        for _ in during(rest):
            self.frame()

    def time_passes(self, seconds: float, haste: float) -> dict[str, float]:
        """Each pass's median, in frames that wait for one pass before starting the next."""
        laps, last = defaultdict(list), 0.0

        def lap(name: str) -> None:
            nonlocal last
            laps[name].append(time.perf_counter() - last)
            last = time.perf_counter()

        self.loop.display.stopwatch = lap
        for _ in during(seconds):
            last = time.perf_counter()
            self.frame(haste)
            lap("swap")
        self.loop.display.stopwatch = None
        return {name: milliseconds(times) for name, times in laps.items()}

    def picture(self) -> Image.Image:
        window = self.loop.frontend.window
        screen = window.screen()
        assert screen
        target = Target(window.gl, screen.viewport[2:])
        self.loop.display.paint(target.framebuffer)
        return target.picture()


@contextmanager
def running(launcher: Launcher, scene: BenchScene) -> Iterator[BenchRunner]:
    """In a world of its own, which is saved as any other is and then thrown away."""
    with TemporaryDirectory() as folder:
        request = WorldRequest(
            Path(folder, "bench"), WorldMetadata("", scene.size, SEED, "default")
        )
        with closing(Session.open(request, launcher.registry)) as session:
            chunks = session.player.body.chunks
            route = scene.route(chunks.terrain)
            session.send(Teleport(route(0)))
            session.send(SelectSlot(session.player.hotbar.index(chunks.blocks.id_of(scene.holds))))
            session.send(SetHour(prime_hour(chunks.lattice, route(0).ground, HOUR)))
            session.step(0)
            with launcher.playing(session) as loop:
                yield BenchRunner(loop, route)


def during(seconds: float) -> Iterator[None]:
    """Once at least."""
    end = time.perf_counter() + seconds
    yield
    while time.perf_counter() < end:
        yield


def milliseconds(times: list[float], percentile: int = 50) -> float:
    return round(1000 * float(np.percentile(times, percentile)), 2)
