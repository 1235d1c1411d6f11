"""Opens the window at once, and shows progress in it until the game can start."""

import gc
import os
import secrets
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from importlib import import_module
from typing import TypeVar

from planetcraft.app.flags import look_from
from planetcraft.app.window import Window
from planetcraft.render.context import suited_quality
from planetcraft.render.overlay import OverlayPass
from planetcraft.ui.loading import loading_panel
from planetcraft.ui.style import NIGHT

_Result = TypeVar("_Result")
_REDRAW_SECONDS = 0.1
_KERNELS_SHARE = 0.7
_SLOW_SECONDS = 3.0
_SHORT_SEEDS = 10**6


class _ClosedError(Exception):
    """The player closed the window before play began."""


class _LoadingScreen:
    def __init__(self, window: Window) -> None:
        self._window, self._overlay = window, OverlayPass(window.gl)
        self._started, self._drawn = time.perf_counter(), 0.0

    def show(self, task: str, progress: float) -> None:
        self._window.poll()
        if self._window.closing:
            raise _ClosedError
        screen = self._window.screen()
        if screen and time.perf_counter() - self._drawn > _REDRAW_SECONDS:
            screen.clear(NIGHT[0] / 255, NIGHT[1] / 255, NIGHT[2] / 255)
            self._overlay.draw(screen, [loading_panel(screen.viewport[2:], task, progress)])
            self._window.show_frame()
            self._drawn = time.perf_counter()

    def wait_for(self, job: Callable[[], _Result]) -> _Result:
        """Run a job that loads or compiles kernels, on a thread that cannot hold up quitting."""
        future: Future[_Result] = Future()

        def work() -> None:
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        while thread.is_alive():
            slow = time.perf_counter() - self._started > _SLOW_SECONDS
            task = "Compiling for this computer. The next start is quick" if slow else "Starting"
            self.show(task, _KERNELS_SHARE * _share_compiled())
            thread.join(_REDRAW_SECONDS)
        return future.result()


def _share_compiled() -> float:
    kernels = getattr(sys.modules.get("planetcraft.jit"), "KERNELS", [])
    return sum(bool(kernel.signatures) for kernel in kernels) / max(len(kernels), 1)


def launch(flags: Namespace) -> None:
    with closing(Window(flags.window, flags.fullscreen)) as window, suppress(_ClosedError):
        loading = _LoadingScreen(window)
        loading.wait_for(lambda: import_module("planetcraft.app.play"))
        _play(flags, window, loading)


def _play(flags: Namespace, window: Window, loading: _LoadingScreen) -> None:
    # These load numba, which the window does not wait for.
    from planetcraft.app.play import Play
    from planetcraft.app.speaker import Speaker
    from planetcraft.app.worlds import world_from
    from planetcraft.game.start import start_player
    from planetcraft.render.land import Land
    from planetcraft.render.renderer import Renderer
    from planetcraft.scene.scenery import Scenery
    from planetcraft.scene.viewpoint import view_from
    from planetcraft.scene.warm_up import rehearse, warm_up

    simulation = loading.wait_for(lambda: world_from(flags, secrets.randbelow(_SHORT_SEEDS)))
    land = Land(window.gl, simulation.lattice)
    loading.wait_for(lambda: warm_up(land))
    gaze = loading.wait_for(lambda: start_player(simulation)).gaze()
    look = look_from(flags, suited_quality(window.gl.info["GL_RENDERER"]))
    workers = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), 4))
    with ThreadPoolExecutor(1) as writer:
        try:
            scenery = Scenery(simulation.chunks, land, workers)
            scenery.follow(gaze.eye, look)
            while scenery.readiness < 1:
                loading.show(
                    "Raising the land", _KERNELS_SHARE + (1 - _KERNELS_SHARE) * scenery.readiness
                )
                scenery.work(lambda: True)
                time.sleep(0.002)
            renderer = Renderer(window.gl, simulation.chunks.kinds)
            for _ in rehearse(renderer, land, view_from(simulation, gaze, look)):
                loading.show("Lighting the sky", 1.0)
                scenery.work(lambda: True)
            # numba leaves enough objects behind that scanning them again would drop a frame.
            gc.freeze()
            with closing(Speaker()) as speaker:
                Play(window, renderer, scenery, simulation, look, writer, speaker.mixer).run()
        finally:
            workers.shutdown(cancel_futures=True)
