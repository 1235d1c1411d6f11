"""Sorts runs of quads into as few draw calls as their buffers allow."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.arrays import Ints, Longs

QUAD_INDICES = (0, 1, 2, 0, 2, 3)
# The first four are in the order of a mesh's groups.
KINDS = 5
SOLID, CUTOUT, SPRITES, TRANSLUCENT, FAR = range(KINDS)
# The columns of a list of runs. FIRST counts within the mesh, and BASE more within its pool.
RUN_COLUMNS = 6
KIND, SLOT, FIRST, COUNT, POOL, BASE = range(RUN_COLUMNS)
_KIND_SHIFT = 32


class Call(NamedTuple):
    """Ranges of indices that all lead into one pool."""

    pool: int
    slots: Longs
    counts: Ints
    offsets: Longs  # in bytes

    def split(self, keys: Longs) -> Iterator["Call"]:
        """Wherever the keys of two ranges in a row differ."""
        for part in _parts(keys):
            yield Call(self.pool, self.slots[part], self.counts[part], self.offsets[part])


Pacer = Callable[[Iterable[Call]], Iterable[Call]]


class Batch(NamedTuple):
    """What to draw."""

    calls: list[list[Call]]  # by kind
    indices: moderngl.Buffer
    triangles: int
    paced: Pacer = iter
    """Calls go through this on their way to be drawn."""


def batch_of(runs: Longs, indices: moderngl.Buffer, keeps_order: bool = False) -> Batch:
    """`runs` come nearest first. Translucent ones are drawn the other way, and never regrouped."""
    kinds, calls = runs[:, KIND], [list[Call]() for _ in range(KINDS)]
    ranks = np.where(
        kinds == TRANSLUCENT, -np.arange(len(runs)), 0 if keeps_order else runs[:, POOL]
    )
    kinds, slots, firsts, quads, pools, bases = runs.take(
        ((kinds << _KIND_SHIFT) + ranks).argsort(kind="stable"), axis=0
    ).T
    counts = (quads * len(QUAD_INDICES)).astype(np.int32)
    offsets = (firsts + bases) * (4 * len(QUAD_INDICES))
    for part in _parts(pools * KINDS + kinds):
        call = Call(int(pools[part.start]), slots[part], counts[part], offsets[part])
        calls[kinds[part.start]].append(call)
    return Batch(calls, indices, 2 * int(quads.sum()))


def _parts(keys: Longs) -> list[slice]:
    ends = ((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist()
    return [slice(*it) for it in pairwise([0, *ends, len(keys)])] if len(keys) else []
