"""What is measured in each scene that is played."""

import time
from typing import Any

import numpy as np
import psutil

from planetcraft.app.bench.rig import Rig, during, milliseconds
from planetcraft.app.bench.stages import CLIMB_SECONDS, STAGES
from planetcraft.content.blocks import AIR
from planetcraft.jit import KERNELS
from planetcraft.planet.lattice import Cell, column_from_position
from planetcraft.planet.vectors import advanced

Report = dict[str, Any]
_TIMED_SHARE = 0.2
_LAPS, _LAP_HASTE = 10, 4.0
_EDITED_BLOCKS, _EDITED_AHEAD = ("stone", "lamp"), 4.0


def measure(rig: Rig, scene: str, seconds: float) -> Report:
    compiled = _signatures()
    if not STAGES[scene].climbs:
        rig.settle()
    if STAGES[scene].climbs:
        report = _round_trip(rig)
    elif scene == "laps":
        report = _laps(rig)
    elif scene == "edit":
        report = _edits(rig, seconds)
    else:
        report = _frames(rig, seconds)
    return report | {"rss_mb": _memory(), "kernels_compiled": _signatures() - compiled}


def _frames(rig: Rig, seconds: float) -> Report:
    times, triangles, holes = [], [], 0
    for _ in during(seconds):
        times.append(rig.frame(haste=1.0))
        triangles.append(rig.play.display.renderer.triangles)
        holes += rig.play.scenery.has_holes
    return {
        "fps": round(len(times) / sum(times), 1),
        "median_ms": milliseconds(times),
        "p99_ms": milliseconds(times, 99),
        "triangles": int(np.median(triangles)),
        "frames_with_holes": holes,
        "passes_ms": rig.time_passes(_TIMED_SHARE * seconds, haste=1.0),
    }


def _edits(rig: Rig, seconds: float) -> Report:
    """Place and break blocks round the player, up to the moment their meshes are on the GPU."""
    play, times = rig.play, []
    simulation, chunks = play.simulation, play.simulation.chunks
    for count, _ in enumerate(during(seconds)):
        if count % 2 == 0:
            play.player.turn(count, 0)
            ground = advanced(play.player.body.ground, play.player.body.forward, _EDITED_AHEAD)
            top = chunks.surface(*column_from_position(chunks.lattice, ground))
            cell = Cell(*top[:3], top.layer + 1)
        block = AIR if count % 2 else chunks.kinds.id_of(_EDITED_BLOCKS[count // 2 % 2])
        started = time.perf_counter()
        simulation.editor.set_block(cell, block)
        play.scenery.work(lambda: False)
        times.append(time.perf_counter() - started)
        rig.frame()
    return {"median_ms": milliseconds(times), "p99_ms": milliseconds(times, 99)}


def _laps(rig: Rig) -> Report:
    peaks = []
    for _ in range(_LAPS):
        peaks.append(0)
        for _ in during(STAGES["laps"].lap_seconds / _LAP_HASTE):
            rig.frame(_LAP_HASTE)
            peaks[-1] = max(peaks[-1], _memory())
    return {"peaks_mb": peaks, "growth_percent": round(100 * (peaks[-1] / peaks[0] - 1), 1)}


def _round_trip(rig: Rig) -> Report:
    """Stand, climb to orbit and come back, staying at each stop until all its land is built."""
    scenery, times, peaks, holes = rig.play.scenery, [], [], 0
    for stop in (0, CLIMB_SECONDS, 2 * CLIMB_SECONDS):
        peaks.append(_memory())
        while (is_moving := rig.travelled < stop) or scenery.pending:
            times.append(rig.frame(haste=float(is_moving)))
            peaks[-1] = max(peaks[-1], _memory())
            holes += scenery.has_holes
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
