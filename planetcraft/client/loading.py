"""Keeps the window alive, with a progress bar, while kernels compile and land loads."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from planetcraft.client.frontend import Frontend
from planetcraft.ui.loading import loading_panel

_Result = TypeVar("_Result")
_POLL_SECONDS, _REDRAW_SECONDS = 0.1, 0.3
_SLOW_SECONDS = 3.0
KERNELS_SHARE = 0.7


class ClosedError(Exception):
    """The player closed the window before play began."""


class LoadingScreen:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend, self._window = frontend, frontend.window
        self._started, self._drawn = time.perf_counter(), 0.0

    def show(self, task: str, progress: float) -> None:
        self._window.poll()
        if self._window.signal or self._window.take_close_request():
            raise ClosedError
        screen = self._window.screen()
        if screen and time.perf_counter() - self._drawn > _REDRAW_SECONDS:
            self._frontend.show_alone([loading_panel(screen.viewport[2:], task, progress)])
            self._drawn = time.perf_counter()

    def show_compiling(self) -> None:
        slow = time.perf_counter() - self._started > _SLOW_SECONDS
        task = "Compiling for this computer. The next start is quick" if slow else "Starting"
        self.show(task, KERNELS_SHARE * _share_compiled() if slow else 0.0)

    def wait_for(self, job: Callable[[], _Result]) -> _Result:
        future = in_background(job)
        while not future.done():
            self.show_compiling()
            wait([future], _POLL_SECONDS)
        return future.result()


def in_background(job: Callable[[], _Result]) -> Future[_Result]:
    """Run a job that loads or compiles kernels, on a thread that cannot hold up quitting."""
    future: Future[_Result] = Future()

    def work() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


def _share_compiled() -> float:
    """Without importing numba, or waiting for the thread that does."""
    share = getattr(sys.modules.get("planetcraft.jit"), "share_compiled", None)
    return float(share()) if share else 0.0
