"""What is measured in each scene that is played."""

import time
from typing import Any

import numpy as np
import psutil

from planetcraft.cli.bench.runner import BenchRunner, during, milliseconds
from planetcraft.cli.bench.scenes import CLIMB_SECONDS, SCENES
from planetcraft.game.commands import Attack, SetHeld, Turn, Use
from planetcraft.jit import KERNELS

Report = dict[str, Any]
_TIMED_SHARE = 0.2
_LAPS, _LAP_HASTE = 10, 4.0
_EDITED_BLOCKS, _EDITED_PITCH = ("stone", "lamp"), -0.5


def measure(runner: BenchRunner, scene: str, seconds: float) -> Report:
    compiled = _signatures()
    if not SCENES[scene].climbs:
        runner.settle()
    if SCENES[scene].climbs:
        report = _round_trip(runner)
    elif scene == "laps":
        report = _laps(runner)
    elif scene == "edit":
        report = _edits(runner, seconds)
    else:
        report = _frames(runner, seconds)
    return report | {"rss_mb": _memory(), "kernels_compiled": _signatures() - compiled}


def _frames(runner: BenchRunner, seconds: float) -> Report:
    times, triangles, holes = [], [], 0
    for _ in during(seconds):
        times.append(runner.frame(haste=1.0))
        triangles.append(runner.loop.display.renderer.triangles)
        holes += runner.loop.display.streamer.has_holes
    return {
        "fps": round(len(times) / sum(times), 1),
        "median_ms": milliseconds(times),
        "p99_ms": milliseconds(times, 99),
        "triangles": int(np.median(triangles)),
        "frames_with_holes": holes,
        "passes_ms": runner.time_passes(_TIMED_SHARE * seconds, haste=1.0),
    }


def _edits(runner: BenchRunner, seconds: float) -> Report:
    """Place and break blocks round the player, up to the moment their meshes are on the GPU."""
    session, streamer, times = runner.loop.session, runner.loop.display.streamer, []
    player, chunks = session.player, streamer.chunks
    for count, _ in enumerate(during(seconds)):
        session.send(SetHeld(chunks.blocks.id_of(_EDITED_BLOCKS[count // 2 % 2])))
        session.send(Turn(count // 2 * 2, _EDITED_PITCH - player.pose.pitch))
        session.step(0)
        started, revision = time.perf_counter(), streamer.revision
        session.send(Attack() if count % 2 else Use())
        session.step(0)
        streamer.work(lambda: False)
        if streamer.revision > revision:
            times.append(time.perf_counter() - started)
        runner.frame()
    return {"median_ms": milliseconds(times), "p99_ms": milliseconds(times, 99)}


def _laps(runner: BenchRunner) -> Report:
    peaks = []
    for _ in range(_LAPS):
        peaks.append(0)
        for _ in during(SCENES["laps"].lap_seconds / _LAP_HASTE):
            runner.frame(_LAP_HASTE)
            peaks[-1] = max(peaks[-1], _memory())
    return {"peaks_mb": peaks, "growth_percent": round(100 * (peaks[-1] / peaks[0] - 1), 1)}


def _round_trip(runner: BenchRunner) -> Report:
    """Stand, climb to orbit and come back, staying at each stop until all its land is built."""
    streamer, times, peaks, holes = runner.loop.display.streamer, [], [], 0
    for stop in (0, CLIMB_SECONDS, 2 * CLIMB_SECONDS):
        peaks.append(_memory())
        while (is_moving := runner.travelled < stop) or streamer.pending:
            times.append(runner.frame(haste=float(is_moving)))
            peaks[-1] = max(peaks[-1], _memory())
            holes += streamer.has_holes
    return {
        "peaks_mb": peaks,
        "seconds": round(sum(times)),
        "median_ms": milliseconds(times),
        "p99_ms": milliseconds(times, 99),
        "longest_ms": milliseconds(times, 100),
        "frames_with_holes": holes,
    }


def _memory() -> int:
    return round(int(psutil.Process().memory_info().rss) / 1e6)


def _signatures() -> int:
    return sum(len(kernel.signatures) for kernel in KERNELS)
