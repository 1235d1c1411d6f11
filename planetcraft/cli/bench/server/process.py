"""A server in a process of its own, on one core if this is Linux."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue

import psutil

from planetcraft.errors import PlanetcraftError
from planetcraft.net.invite import read_invite


class ServerProcess:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process, self._lines = process, SimpleQueue[str]()
        threading.Thread(target=self._read, daemon=True).start()
        self.invite = read_invite(self._wait_for("Invite: "))

    def status(self) -> tuple[float, ...]:
        """Its players and megabytes, and its median, 99th-percentile and longest tick since."""
        assert self._process.stdin
        print("status", file=self._process.stdin, flush=True)
        line = self._wait_for("Status: ").partition("Status: ")[2]
        return tuple(map(float, re.findall(r"[\d.]+(?= )", line)))

    def _wait_for(self, text: str) -> str:
        while text not in (line := self._lines.get()):
            if not line:
                raise PlanetcraftError("the benchmark's server has ended")
        return line

    def _read(self) -> None:
        with suppress(ValueError):
            for line in self._process.stdout or ():
                self._lines.put(line)
        self._lines.put("")


@contextmanager
def serving(world: Path, *flags: str) -> Iterator[ServerProcess]:
    """It ends with a kill."""
    command = sys.executable, "-P", "-m", "planetcraft", "serve", str(world), "--bind", "127.0.0.1"
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*command, "--port", "0", *flags], stdin=pipe, stdout=pipe, text=True
    ) as process:
        try:
            server = ServerProcess(process)
            with _core_kept_for(process.pid):
                yield server
        finally:
            process.kill()


@contextmanager
def _core_kept_for(pid: int) -> Iterator[None]:
    """Players are on other machines, so the bots keep off it. Later threads follow their makers."""
    if sys.platform == "linux":
        before = os.sched_getaffinity(0)
        for thread in psutil.Process(pid).threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, [max(before)])
        os.sched_setaffinity(0, before - {max(before)} or before)
        try:
            yield
        finally:
            os.sched_setaffinity(0, before)
    else:
        yield
