"""What is measured in each scene that is played."""

import math
import time
from typing import Any

import numpy as np
import psutil
from numpy.lib.stride_tricks import sliding_window_view

from planetcraft.cli.bench.pilot import flight_to
from planetcraft.cli.bench.runner import BenchRunner, during, milliseconds
from planetcraft.cli.bench.scenes import CLIMB_SECONDS, HOUR, SCENES
from planetcraft.game.commands import Attack, SetControls, SetHeld, Turn, Use
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.controls import Controls
from planetcraft.jit import KERNELS

Report = dict[str, Any]
_TIMED_SHARE, _NEIGHBORS = 0.2, 5
_LAPS, _LAP_HASTE = 10, 4.0
_SWEEP, _SWEEP_SECONDS = math.radians(70), 4.0
_SPELL, _SECONDS_TO_LAND = 1.0, 0.6
_NIGHT_HOUR, _TURNS, _FRAMES_TO_ADJUST = 23.0, 12, 2
_EDITED_BLOCKS, _EDITED_PITCH = ("stone", "lamp"), -0.5


def measure(runner: BenchRunner, scene: str, seconds: float) -> Report:
    compiled = _signatures()
    if not SCENES[scene].climbs:
        runner.settle()
    if SCENES[scene].climbs:
        report = _round_trip(runner)
    elif scene == "laps":
        report = _laps(runner)
    elif scene == "walk":
        report = _walk(runner, seconds)
    elif scene == "night":
        report = _night(runner, seconds)
    elif scene == "moonlit":
        report = _moonlit(runner, seconds)
    elif scene == "moon":
        report = _moon_trip(runner)
    elif scene == "edit":
        report = _edits(runner, seconds)
    else:
        report = _frames(runner, seconds)
    return report | {"rss_mb": _memory(), "kernels_compiled": _signatures() - compiled}


class _Timings:
    def __init__(self, runner: BenchRunner) -> None:
        self._runner, self.times, self._triangles = runner, list[float](), list[int]()
        self._holes, self._has_holes, self._checked = 0, False, ("", -1)

    def add_frame(self) -> None:
        display = self._runner.loop.display
        self.times.append(self._runner.frame(haste=1.0))
        self._triangles.append(display.renderer.triangles)
        if self._checked != (revision := (display.scenery.body, display.streamer.meshes.revision)):
            self._has_holes, self._checked = display.streamer.has_holes, revision
        self._holes += self._has_holes

    def report(self) -> Report:
        return {
            "fps": round(len(self.times) / sum(self.times), 1),
            "median_ms": milliseconds(self.times),
            "p99_ms": milliseconds(self.times, 99),
            "longest_ms": milliseconds(self.times, 100),
            "triangles": int(np.median(self._triangles)),
            "frames_with_holes": self._holes,
        }


def _frames(runner: BenchRunner, seconds: float) -> Report:
    timings = _Timings(runner)
    for _ in during(seconds):
        timings.add_frame()
    return timings.report() | {"passes_ms": runner.time_passes(_TIMED_SHARE * seconds, haste=1.0)}


def _walk(runner: BenchRunner, seconds: float) -> Report:
    """On foot, jumping and weaving. In turns with standing, so that drift tells on both alike."""
    session, standing, walking = runner.loop.session, _Timings(runner), _Timings(runner)
    walked = heading = metres = 0.0
    for _ in range(math.ceil(seconds / _SPELL)):
        for _ in during(min(_SPELL, seconds)):
            standing.add_frame()
        start = session.player.pose.ground
        session.send(SetControls(Controls(forward=1, jump=True)))
        for _ in during(min(_SPELL, seconds)):
            wanted = _SWEEP * math.sin(math.tau * walked / _SWEEP_SECONDS)
            session.send(Turn(wanted - heading, 0.0))
            walking.add_frame()
            walked, heading = walked + walking.times[-1], wanted
        session.send(SetControls(Controls()))
        runner.settle(_SECONDS_TO_LAND)
        metres += math.dist(start, session.player.pose.ground)
    report, stood = walking.report(), standing.report()
    return report | {
        "metres": round(metres),
        "standing_median_ms": stood["median_ms"],
        "standing_p99_ms": stood["p99_ms"],
        "median_over_standing": round(report["median_ms"] / stood["median_ms"], 2),
        "p99_over_standing": round(report["p99_ms"] / stood["median_ms"], 2),
    }


def _night(runner: BenchRunner, seconds: float) -> Report:
    """In turns with the same place by day, so that the machine's drift tells on both alike."""
    times: dict[float, list[float]] = {HOUR: [], _NIGHT_HOUR: []}
    for hour in [*times] * _TURNS:
        runner.set_hour(hour)
        for _ in range(_FRAMES_TO_ADJUST):
            runner.frame()
        times[hour] += [runner.frame() for _ in during(seconds / _TURNS)]
    day, night = (len(it) / sum(it) for it in times.values())
    return {"fps": round(night, 1), "day_fps": round(day, 1), "over_day": round(night / day, 2)}


def _moonlit(runner: BenchRunner, seconds: float) -> Report:
    """In turns with the same view with no moon drawn."""
    times: dict[bool, list[float]] = {False: [], True: []}
    runner.set_hour(_NIGHT_HOUR)
    for shown in [*times] * _TURNS:
        runner.loop.display.draws_companion = shown
        for _ in range(_FRAMES_TO_ADJUST):
            runner.frame()
        times[shown] += [runner.frame() for _ in during(seconds / _TURNS)]
    without, rate = (len(it) / sum(it) for it in times.values())
    return {
        "fps": round(rate, 1),
        "moonless_fps": round(without, 1),
        "over_moonless": round(rate / without, 2),
    }


def _moon_trip(runner: BenchRunner) -> Report:
    """There and back by a player's own keys, waiting at each end until all is built."""
    timings, peaks, legs = _Timings(runner), [], []
    start = runner.loop.session.player.pose.ground
    for goal, place in ((MOON, (0.0, 0.0, 0.0)), (PLANET, start)):
        peaks.append(_memory())
        started = runner.loop.session.game.seconds
        for _ in flight_to(runner.loop, goal, place):
            timings.add_frame()
            peaks[-1] = max(peaks[-1], _memory())
        legs.append(round(runner.loop.session.game.seconds - started))
        while runner.loop.display.scenery.pending:
            timings.add_frame()
            peaks[-1] = max(peaks[-1], _memory())
    report = timings.report()
    longest = round(report["longest_ms"] / report["median_ms"], 2)
    # A stall stands out from the frames round it, where a costly view does not.
    spans = sliding_window_view(timings.times, 2 * _NEIGHBORS + 1)
    spike = round(float((spans[:, _NEIGHBORS] / np.median(spans, axis=1)).max()), 2)
    return report | {
        "longest_over_median": longest,
        "worst_spike": spike,
        "peaks_mb": peaks,
        "seconds": legs,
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
