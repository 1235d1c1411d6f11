"""All of the server's figures. With `--seconds 600` that is ten minutes of churn, and 200 kills."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from planetcraft.cli.bench.server import kills, load

_SECONDS_A_KILL = 3


def measure_server(seconds: float) -> dict[str, float]:
    home = os.environ.get("PLANETCRAFT_HOME")
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        # So that it makes keys of its own, and leaves the player's alone.
        folder, os.environ["PLANETCRAFT_HOME"] = Path(name), name
        try:
            report = load.measure_crowd(folder, seconds) | load.measure_traffic(folder, seconds)
            report |= load.measure_joining(folder)
            return report | kills.measure_kills(folder, round(seconds / _SECONDS_A_KILL))
        finally:
            os.environ["PLANETCRAFT_HOME"] = home or ""
