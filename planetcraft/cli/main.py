"""The `planetcraft` command."""

import gc
import io
import os
import sys
import time
from collections.abc import Sequence
from importlib import import_module

from planetcraft.errors import PlanetcraftError

STARTED = time.perf_counter()
_INTERRUPTED = 130
_STARTING_THRESHOLD = 500_000
_COMMANDS = {
    "play": ("play", "launch"),
    "join": ("play", "launch"),
    "serve": ("serve", "serve"),
    "shot": ("shot", "take_shot"),
    "map": ("map", "write_map"),
    "bench": ("bench.command", "run_bench"),
    "worlds": ("worlds", "print_worlds"),
}


def main(words: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A world's name may be in a script that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    if words is None:
        _tune_process()
    from planetcraft.cli.flags import parse

    # Each command is imported only when chosen: a shot needs no window system, and help no numba.
    try:
        flags = parse(sys.argv[1:] if words is None else words)
        module, function = _COMMANDS[flags.command]
        return getattr(import_module(f"planetcraft.cli.{module}"), function)(flags) or 0
    except PlanetcraftError as error:
        print(f"planetcraft: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _tune_process() -> None:
    """Before anything large is imported."""
    # A start makes a million objects that all stay, and looking for garbage among them is slow.
    gc.set_threshold(_STARTING_THRESHOLD)
    # A worker that is busy in Python would keep the frame waiting for five times as long.
    sys.setswitchinterval(0.001)
    # Its threads would spin on the cores that the workers need, for matrices that are all tiny.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
