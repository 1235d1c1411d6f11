"""Saved chunks as blocks. They are stored by name, so that ids are free to change."""

import zlib
from collections.abc import Container, Iterator
from contextlib import suppress

import numpy as np

from planetcraft.content.arrays import Bytes
from planetcraft.content.blocks import Blocks
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.planet.lattice import CHUNK, LAYERS
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.file import ChunkRow, WorldFile
from planetcraft.world.surface_diff import SurfaceDiff, surface_diff

_CELLS = CHUNK * CHUNK * LAYERS
_LONGEST_PALETTE = 2**14
_KEY_BITS = 29
_KEY_MIDDLE = 1 << _KEY_BITS - 1
# Each marked column has i, j and five of its looks. The sixth is a block.
_NUMBERS, _TOP = 7, 1


def stored_key(face: int, i: int, j: int) -> int:
    return (face << _KEY_BITS | i + _KEY_MIDDLE) << _KEY_BITS | j + _KEY_MIDDLE


def chunk_row(terrain: Terrain, key: ChunkKey, blocks: Bytes) -> ChunkRow:
    marks = surface_diff(terrain, key, blocks)
    numbers = np.array([marks.i % CHUNK, marks.j % CHUNK, *np.delete(marks.looks, _TOP, 0)], "<u2")
    return ChunkRow(
        stored_key(*key),
        zlib.compress(_named(terrain.blocks, blocks)),
        zlib.compress(_named(terrain.blocks, marks.looks[_TOP]) + numbers.tobytes()),
    )


class FileArchive:
    """Any thread may use it."""

    def __init__(self, file: WorldFile, kinds: Blocks) -> None:
        self._file = file
        self._ids = {name.encode(): block for block, name in enumerate(kinds.exact_names)}

    def __contains__(self, key: ChunkKey) -> bool:
        return stored_key(*key) in self._file

    def blocks(self, key: ChunkKey) -> Bytes:
        described = f"the chunk at face {key.face}, i {key.i * CHUNK}, j {key.j * CHUNK}"
        palette, body = self._unpacked(
            self._file.chunk(stored_key(*key), described).data, described
        )
        if len(body) != _CELLS or body.max() >= len(palette):
            raise self._file.damaged(f"{described} does not hold {_CELLS:,} blocks")
        return palette[body]

    def marks(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]:
        """Of the saved chunks in a square."""
        keys, low = self._file.keys, stored_key(*first)
        keys = keys[slice(*np.searchsorted(keys, [low, low + (side << _KEY_BITS)]))]
        for stored in keys[(keys - low) % (1 << _KEY_BITS) < side].tolist():
            i, j = divmod(stored - low, 1 << _KEY_BITS)
            if (key := ChunkKey(first.face, first.i + i, first.j + j)) not in skipped:
                # Marks only repeat what the chunk holds, so nothing is lost with them.
                with suppress(DamagedError, IndexError, ValueError):
                    yield self._marks_in(key, self._file.marks(stored))

    def _marks_in(self, key: ChunkKey, data: bytes) -> SurfaceDiff:
        palette, body = self._unpacked(data, "a far view")
        count = len(body) // (1 + 2 * _NUMBERS)
        numbers = np.frombuffer(body[count:].tobytes(), "<u2").reshape(_NUMBERS, count)
        i, j = numbers[:2].astype(np.int64) % CHUNK
        looks = np.minimum(numbers[2:], LAYERS).astype(np.int32)
        looks = np.insert(looks, _TOP, palette[body[:count]], 0)
        return SurfaceDiff(key.i * CHUNK + i, key.j * CHUNK + j, looks)

    def _unpacked(self, data: bytes, described: str) -> tuple[Bytes, Bytes]:
        inflated = self._file.inflate(data, _CELLS + _LONGEST_PALETTE, described)
        line, _, body = inflated.partition(b"\n")
        names = line.split(b",") if line else []
        if unknown := [name for name in names if name not in self._ids]:
            raise PlanetcraftError(
                f"{self._file.path} has a block that this version lacks: {str(unknown[0][:60])[1:]}"
            )
        return np.array([self._ids[n] for n in names], np.uint8), np.frombuffer(body, np.uint8)


def _named(kinds: Blocks, blocks: Bytes) -> bytes:
    """A line of names, then for each block the place of its name in that line."""
    used = np.flatnonzero(np.bincount(blocks.ravel()))
    places = np.zeros(256, np.uint8)
    places[used] = np.arange(len(used))
    line = ",".join(kinds.exact_names[block] for block in used)
    return f"{line}\n".encode() + places[blocks].tobytes()
