"""Fills the kernels' cache on a first start, in a process for each core.

Numba compiles on one thread, and never gives back the memory that it took. So this module runs as
other processes, which leave the kernels in the cache for the game to load.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from planetcraft import jit
from planetcraft.content.registry import Registry
from planetcraft.scene.warm_up import JOBS

_BYTES_EACH = 700e6


def uncached(jobs: Sequence[str]) -> list[str]:
    return [job for job in jobs if not (jit.CACHE and (jit.CACHE / job).exists())]


def compile_here(registry: Registry, jobs: Sequence[str]) -> None:
    for job in uncached(jobs):
        JOBS[job](registry)
        if jit.CACHE:
            with suppress(OSError):
                (jit.CACHE / job).touch()


class Compilers:
    """There are none if the cache has these jobs' kernels already."""

    def __init__(self, jobs: Sequence[str]) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []
        self._claims = TemporaryDirectory(ignore_cleanup_errors=True)
        jobs = uncached(jobs) if jit.CACHE else []
        room = max(int(psutil.virtual_memory().available / _BYTES_EACH), 1)
        # -P: a folder of the player's that happens to be current must not be imported from.
        command = sys.executable, "-P", "-m", __name__, self._claims.name, *jobs
        silent = subprocess.DEVNULL
        for _ in range(min(len(jobs), os.cpu_count() or 1, room)):
            self._processes.append(
                subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent)
            )

    @property
    def are_needed(self) -> bool:
        return bool(self._processes)

    @property
    def are_running(self) -> bool:
        return any(process.poll() is None for process in self._processes)

    def wait(self) -> None:
        for process in self._processes:
            process.wait()

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self.wait()
        self._claims.cleanup()


def _take_jobs(claims: Path, jobs: Sequence[str]) -> None:
    from planetcraft.content.builtin import builtin_registry
    from planetcraft.jit_batch import speed_up_compiling

    # Collecting would take a tenth of the time, to free memory that is about to go anyway.
    gc.disable()
    speed_up_compiling()
    for job in jobs:
        try:
            (claims / job).touch(exist_ok=False)
        except FileExistsError:
            continue
        compile_here(builtin_registry(), [job])


if __name__ == "__main__":
    _take_jobs(Path(sys.argv[1]), sys.argv[2:])
    # Taking all those objects apart again would keep the game waiting for seconds.
    os._exit(0)
