"""Every change that a player or a script makes to blocks, and its undoing.

A large change is `Work`: it is done as it is iterated, so the game can draw frames in between.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes
from planetcraft.content.blocks import AIR, KEEP, BlockTable
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.box import Box, Piece, check_fit, pieces_of
from planetcraft.planet.lattice import CHUNK, CORE_LAYERS, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.block_updates import BlockUpdates
from planetcraft.world.chunks import CHUNK_SHAPE, Chunks
from planetcraft.world.stencils import restless, stencilled

Work = Iterator[float]
"""Yields the share that is done."""
STEPS_KEPT = 100_000
# Light is worked out again for each batch and the chunks around it.
_CHUNKS_A_BATCH = 8
# Beyond this many waiting cells, liquids and sand stay put until something else disturbs them.
_MOST_WAITING = 100_000


class _Step(NamedTuple):
    """What puts things back as they were."""

    cells: list[tuple[Cell, int]]
    stencils: dict[ChunkKey, bytes]  # compressed
    changed: list[ChunkKey]  # those of the stencils that made a difference


class Editor:
    def __init__(self, chunks: Chunks, updates: BlockUpdates) -> None:
        self._chunks, self._updates = chunks, updates
        self._done, self._undone = deque[_Step](maxlen=STEPS_KEPT), deque[_Step]()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def set_block(self, cell: Cell, block: int) -> None:
        if not 0 <= cell.layer < LAYERS:
            raise PlanetcraftError(f"layer {cell.layer} is outside 0..{LAYERS - 1}")
        kinds, old = self._chunks.kinds, self._chunks.block(cell)
        if old == block:
            return
        if kinds.table.unbreakable[old]:
            raise PlanetcraftError(f"{kinds.names[old]} cannot be replaced")
        self._done.append(_Step(self._updates.set_block(cell, block), {}, []))
        self._undone.clear()

    def read(self, box: Box, into: Bytes) -> Work:
        pieces = pieces_of(self._chunks.lattice, box)
        for done, piece in enumerate(pieces):
            turned = np.rot90(self._chunks.snapshot(piece.key), -piece.turns)
            into[piece.in_box] = turned[piece.in_chunk]
            yield done / len(pieces)

    def write(self, corner: Cell, blocks: Bytes, name: str) -> Work:
        """One step of the history. A misfit is refused at once, by that name."""
        along_i, along_j, height = blocks.shape
        box = Box(corner, (along_i, along_j, height))
        check_fit(self._chunks.lattice, box, name)
        if corner.layer + height <= CORE_LAYERS:
            raise PlanetcraftError(f"{name} would lie inside the bedrock core")
        pieces = pieces_of(self._chunks.lattice, box)
        stencils: dict[ChunkKey, list[Piece]] = {}
        for piece in pieces:
            stencils.setdefault(piece.key, []).append(piece)
        return self._write({key: partial(_stencil, blocks, its) for key, its in stencils.items()})

    def undo(self) -> Work:
        return self._replay(self._done, self._undone)

    def redo(self) -> Work:
        return self._replay(self._undone, self._done)

    def _write(self, stencils: Mapping[ChunkKey, Callable[[], Bytes]]) -> Work:
        back = _Step([], {}, [])
        try:
            yield from self._apply(stencils, back)
        finally:
            if back.changed:
                self._done.append(back)
                self._undone.clear()

    def _replay(self, source: deque[_Step], goal: deque[_Step]) -> Work:
        if not source:
            return
        step, back = source.pop(), _Step([], {}, [])
        goal.append(back)
        # From the ground up, so that a plant has its support when it comes back.
        for cell, block in sorted(step.cells, key=lambda change: change[0].layer):
            known = dict(back.cells)
            back.cells.extend(
                it for it in self._updates.set_block(cell, block) if it[0] not in known
            )
        yield from self._apply({k: partial(_unpacked, it) for k, it in step.stencils.items()}, back)

    def _apply(self, stencils: Mapping[ChunkKey, Callable[[], Bytes]], back: _Step) -> Work:
        chunks, keys, disturbed = self._chunks, list(stencils), {}
        for first in range(0, len(keys), _CHUNKS_A_BATCH):
            changed = {}
            for key in keys[first : first + _CHUNKS_A_BATCH]:
                before, stencil = chunks.snapshot(key), stencils[key]()
                after = stencilled(chunks.kinds, before, stencil)
                differs = after != before
                # With the cells that did not change, since the model's water may flow into them.
                inverse = np.where(differs | (stencil != KEEP), before, KEEP)
                back.stencils[key] = zlib.compress(inverse.tobytes(), 1)
                if differs.any():
                    changed[key], disturbed[key] = after, np.packbits(differs)
                    back.changed.append(key)
            chunks.put(changed)
            yield 0.8 * first / len(keys)
        for done, (key, bits) in enumerate(disturbed.items()):
            if self._updates.waiting < _MOST_WAITING:
                self._wake(key, np.unpackbits(bits).reshape(CHUNK_SHAPE).view(np.bool_))
                yield 0.8 + 0.2 * done / len(disturbed)

    def _wake(self, key: ChunkKey, changed: Bools) -> None:
        cells = restless(self._chunks.kinds, self._chunks.padded(key)[0], changed)
        self._updates.resume(
            Cell(key.face, key.i * CHUNK + i, key.j * CHUNK + j, layer) for i, j, layer in cells
        )


def finish(work: Work) -> None:
    deque(work, maxlen=0)


def hollowed(table: BlockTable, blocks: Bytes) -> Bytes:
    """Air wherever a block has solid blocks on all six sides, and `KEEP` elsewhere."""
    solid, inner = table.solid[blocks], (slice(1, -1),) * 3
    buried = solid[inner].copy()
    for axis in range(3):
        for shifted in (slice(2, None), slice(None, -2)):
            buried &= solid[(*inner[:axis], shifted, *inner[axis + 1 :])]
    stencil = np.full_like(blocks, KEEP)
    stencil[inner][buried] = AIR
    return stencil


def _stencil(blocks: Bytes, pieces: list[Piece]) -> Bytes:
    """A box that goes right round the planet may begin and end in one chunk."""
    stencil = np.full(CHUNK_SHAPE, KEEP, np.uint8)
    for piece in pieces:
        np.rot90(stencil, -piece.turns)[piece.in_chunk] = blocks[piece.in_box]
    return stencil


def _unpacked(data: bytes) -> Bytes:
    return np.frombuffer(zlib.decompress(data), np.uint8).reshape(CHUNK_SHAPE)
