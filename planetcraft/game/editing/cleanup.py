"""What a large edit leaves behind: blocks without their wall or their other half, and flows."""

from collections.abc import Iterator

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, States
from planetcraft.game.body import Body
from planetcraft.game.editing.pairs import left_alone
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of, neighbors
from planetcraft.world.stencils import cells_that_held, cells_to_update
from planetcraft.world.support import is_supported
from planetcraft.world.volume import CHUNK_SHAPE

# Beyond this many waiting cells, liquids and sand stay put until something else disturbs them.
_MOST_WAITING = 100_000


class EditCleanup:
    """It waits until every chunk is written, since a wall may lie in the next one."""

    def __init__(self, body: Body) -> None:
        self._body, self._chunks = body, body.chunks
        self._changed: dict[ChunkKey, Bytes] = {}
        self._vacated: dict[ChunkKey, Bytes] = {}
        self._halves: dict[ChunkKey, list[tuple[Cell, int]]] = {}

    @property
    def keys(self) -> list[ChunkKey]:
        return list(self._changed)

    def note(self, key: ChunkKey, before: States, after: States) -> None:
        blocks, differs = self._chunks.blocks, before != after
        at = np.nonzero(differs)
        old, vacated = before[at], np.zeros_like(differs)
        vacated[at] = blocks.table.solid[old] & ~blocks.table.solid[after[at]]
        self._changed[key], self._vacated[key] = np.packbits(differs), np.packbits(vacated)
        halves = np.transpose(at)[blocks.rules.paired[old]].tolist()
        self._halves[key] = [(_cell(key, it), int(before[tuple(it)])) for it in halves]

    def orphans(self, key: ChunkKey, padded: States) -> Iterator[tuple[Cell, int]]:
        """Each, with what it becomes. What the edit itself put there is as it was meant."""
        chunks = self._chunks
        for cell, old in self._halves[key]:
            found = left_alone(chunks, cell, old, chunks.block(cell))
            yield from (it for it in found.items() if not self._has_changed(it[0]))
        for at, side in cells_that_held(chunks.blocks, padded, _unpacked(self._vacated[key])):
            state = chunks.block(cell := neighbors(chunks.lattice, _cell(key, at))[side])
            if not (self._has_changed(cell) or is_supported(chunks, cell, state)):
                yield cell, int(chunks.blocks.table.liquid[state])

    def wake(self, key: ChunkKey, padded: States) -> None:
        if self._body.updates.waiting < _MOST_WAITING:
            cells = cells_to_update(self._chunks.blocks, padded, _unpacked(self._changed[key]))
            self._body.updates.resume(_cell(key, it) for it in cells)

    def _has_changed(self, cell: Cell) -> bool:
        bits = self._changed.get(chunk_of(cell))
        byte, bit = divmod((cell.i % CHUNK * CHUNK + cell.j % CHUNK) * LAYERS + cell.layer, 8)
        return bits is not None and bool(bits[byte] >> 7 - bit & 1)


def _cell(key: ChunkKey, offset: list[int]) -> Cell:
    return Cell(key.face, key.i * CHUNK + offset[0], key.j * CHUNK + offset[1], offset[2])


def _unpacked(bits: Bytes) -> Bools:
    return np.unpackbits(bits).reshape(CHUNK_SHAPE).view(np.bool_)
