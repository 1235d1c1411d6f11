"""The entities near one player, as few bytes each, and no more often than they need."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import Longs
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import DRIFT, HUNT, STAND, TUMBLE, Traits
from planetcraft.game.entities.senses import clamped
from planetcraft.game.state import Entities
from planetcraft.jit import brief_kernel, helper
from planetcraft.planet.vectors import Vector, dot, length, subtract, vector_of

MOST_PACKED = 1024
# The steps in one of each.
FINE, STRIDE_STEPS, ANGLE_STEPS, SHARE_STEPS = 128, 64, 32, 120
ANGLES, SHARES = ("glance", "pitch", "bank"), ("size", "bow", "effort", "warning", "lunge")
ALIVE, ON_GROUND, LOVES = 1, 2, 4
YOUTH_SECONDS = 2
PACKED = np.dtype(
    [
        ("id", "<u4"),
        *((name, "u1") for name in ("kind", "group", "flags", "light", "hurt", "youth", "count")),
        ("lasts", "u1"),  # updates until it is sent again
        ("ground", "<i2", 3),  # from the viewer's
        ("forward", "i1", 3),
        *((name, "<u2") for name in ("layer", "stride", "item")),
        *((name, "i1") for name in (*ANGLES, *SHARES)),
    ]
)
_SEEN_WITHIN, _NEAR = 128.0, 20.0


class Viewer(NamedTuple):
    body: int
    ground: Vector
    layer: float
    ticks: int
    update: int  # its number
    known: Longs  # the ids that they have, in order
    seen: Longs  # for the ids that they will have
    gone: Longs


@brief_kernel
def pack_entities(
    rows: Entities, kinds: Traits, viewer: Viewer, packed: NDArray[np.void]
) -> tuple[int, int, int]:
    """Return how much has been filled of `packed`, `seen` and `gone`."""
    sent = seen = gone = known = 0
    for index in range(len(rows)):
        row = rows[index]
        if row["body"] != viewer.body or seen == MOST_PACKED:
            continue
        apart = subtract(vector_of(row["ground"]), viewer.ground)
        squared = dot(apart, apart) + (row["layer"] - viewer.layer) ** 2
        kind = kinds[row["kind"]]
        if squared > min(kind["leaves_beyond"] + 8, _SEEN_WITHIN) ** 2:
            continue
        while known < len(viewer.known) and viewer.known[known] < row["id"]:
            viewer.gone[gone], gone, known = viewer.known[known], gone + 1, known + 1
        is_known = known < len(viewer.known) and viewer.known[known] == row["id"]
        viewer.seen[seen], seen, known = row["id"], seen + 1, known + is_known
        interval = _interval(row, kind, math.sqrt(squared))
        if (viewer.update + 2 * row["id"]) % interval == 0 or not is_known:
            _pack(row, apart, viewer.ticks, packed[sent])
            packed[sent]["lasts"] = interval - (viewer.update + 2 * row["id"]) % interval
            sent += 1
    for rest in range(known, len(viewer.known)):
        viewer.gone[gone], gone = viewer.known[rest], gone + 1
    return sent, seen, gone


@helper
def _interval(row: Any, kind: Any, distance: float) -> int:
    """In updates. Each divides the next, and is even, so that an odd update may be left out."""
    if row["hurt"]:
        return 2
    if kind["gait"] in (TUMBLE, STAND):
        return 32 if row["on_ground"] and length(vector_of(row["velocity"])) < 0.02 else 2
    if kind["gait"] >= HUNT:
        return 2 if distance < _NEAR else 4
    near = 16 if kind["gait"] == DRIFT else 4 if kind["walks"] else 8
    return near if distance < _NEAR else min(2 * near, 16)


@helper
def _pack(row: Any, apart: Vector, ticks: int, out: Any) -> None:
    out["id"], out["kind"], out["group"] = row["id"], row["kind"], row["group"] % 256
    out["flags"] = ALIVE * (row["health"] > 0) + ON_GROUND * row["on_ground"]
    out["flags"] += LOVES * (row["loves_until"] > ticks)
    out["light"], out["hurt"] = row["light"], row["hurt"]
    out["youth"] = min(max(row["grown_at"] - ticks, 0) * TICK / YOUTH_SECONDS, 255)
    out["item"], out["count"] = row["item"], row["count"]
    for axis in range(3):
        out["ground"][axis] = round(FINE * apart[axis])
        out["forward"][axis] = round(SHARE_STEPS * row["forward"][axis])
    out["layer"] = round(FINE * min(max(row["layer"], 0.0), 511.0))
    out["stride"] = int(STRIDE_STEPS * row["stride"]) % 2**16
    out["glance"], out["pitch"] = _angle(row["glance"]), _angle(row["pitch"])
    out["bank"], out["size"] = _angle(row["bank"]), _share(row["size"])
    out["bow"], out["effort"] = _share(row["bow"]), _share(row["effort"])
    out["warning"], out["lunge"] = _share(row["warning"]), _share(row["lunge"])


@helper
def _angle(radians: float) -> int:
    return round(clamped(ANGLE_STEPS * radians, 127.0))


@helper
def _share(value: float) -> int:
    return round(clamped(SHARE_STEPS * value, 127.0))
