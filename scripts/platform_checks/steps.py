"""What every step needs: a place to work, a way to run programs, and ways to end badly."""

import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRATCH = ROOT / ".platforms"

Step = Callable[[Path], str]
"""Takes an empty folder for its logs and pictures, and returns what it saw."""
Command = Sequence[str | Path]
Environment = Mapping[str, str]

_LONGEST_COMMAND = 3600
_LINES_SHOWN = 8


class SkippedError(Exception):
    """This machine cannot run the step."""


class FailedError(Exception):
    """The game, or its install, did the wrong thing."""


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise SkippedError(f"not installed: {', '.join(missing)}")


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise FailedError(otherwise)


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        expect(time.monotonic() < deadline, f"waited {seconds:g} s for {what}")
        time.sleep(0.1)


@contextmanager
def logged(
    command: Command, log: Path, environment: Environment | None = None, folder: Path = ROOT
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a program that writes to the log. It does not outlive the block."""
    with (
        log.open("ab") as stream,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
            env=environment,
            cwd=folder,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def status_of(
    command: Command, log: Path, environment: Environment | None = None, folder: Path = ROOT
) -> int:
    with logged(command, log, environment, folder) as process:
        return process.wait(_LONGEST_COMMAND)


def run(
    command: Command, log: Path, environment: Environment | None = None, folder: Path = ROOT
) -> None:
    if status := status_of(command, log, environment, folder):
        raise FailedError(f"{Path(command[0]).name} ended with status {status}:\n{tail(log)}")


def tail(log: Path) -> str:
    return "\n".join(log.read_text(errors="replace").splitlines()[-_LINES_SHOWN:])
