"""Saved chunks as blocks. States are stored by name, so that ids are free to change."""

from collections.abc import Container, Iterator
from contextlib import suppress

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import CHUNK, LAYERS
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.file import WorldFile
from planetcraft.storage.records import (
    KEYS_A_ROW,
    Origin,
    SavedChunk,
    SavedSurface,
    chunk_from_number,
    chunk_number,
    packed,
    unpacked,
)
from planetcraft.storage.tables import ChunkRow
from planetcraft.world.surface_diff import SurfaceDiff, surface_diff
from planetcraft.world.volume import CHUNK_SHAPE, LONGEST_BLOCK_DATA, Volume

_CELLS = CHUNK * CHUNK * LAYERS
# A column of a surface has i, j and six values, of which the second is a state.
_SURFACE_ROWS, _TOP = 8, 3


def chunk_row(
    body: str, terrain: Terrain, key: ChunkKey, contents: Volume, names: set[str]
) -> ChunkRow:
    """The name of each state that it uses is added to `names`."""
    chunk, diff = saved_chunk(terrain.blocks, contents), surface_diff(terrain, key, contents.states)
    columns = np.array([diff.i % CHUNK, diff.j % CHUNK, *diff.values], "<u2")
    tops, columns[_TOP] = _paletted(terrain.blocks, columns[_TOP])
    names.update(chunk.palette)
    surface = SavedSurface(tops, columns.tobytes())
    return ChunkRow(body, chunk_number(*key), packed(chunk), packed(surface))


def saved_chunk(blocks: Blocks, contents: Volume) -> SavedChunk:
    palette, indices = _paletted(blocks, contents.states)
    data = [(*at, held) for at, held in sorted(contents.data.items())]
    return SavedChunk(palette, indices.astype(_index_type(palette)).tobytes(), data)


def read_chunk(origin: Origin, blocks: Blocks, stored: bytes, described: str) -> Volume:
    chunk = unpacked(origin, stored, SavedChunk, described)
    kind, data = _index_type(chunk.palette), {(i, j, up): it for i, j, up, it in chunk.data}
    indices = np.frombuffer(chunk.indices, kind, len(chunk.indices) // kind.itemsize)
    if len(indices) != _CELLS or indices.max() >= len(chunk.palette):
        raise origin.damaged(f"{described} does not hold {_CELLS:,} blocks")
    for at, held in data.items():
        inside = all(0 <= part < side for part, side in zip(at, CHUNK_SHAPE, strict=True))
        if not inside or len(held) > LONGEST_BLOCK_DATA:
            raise origin.damaged(f"{described} has block data that makes no sense")
    return Volume(_states(origin, blocks, chunk.palette)[indices].reshape(CHUNK_SHAPE), data)


def read_surface(origin: Origin, blocks: Blocks, key: ChunkKey, data: bytes) -> SurfaceDiff | None:
    """None if it makes no sense. It only repeats what the chunk holds, so nothing is lost."""
    with suppress(PlanetcraftError, IndexError, ValueError):
        surface = unpacked(origin, data, SavedSurface, "a far view")
        stored = np.frombuffer(surface.columns, "<u2").reshape(_SURFACE_ROWS, -1)[:, : CHUNK**2]
        columns = np.minimum(stored, LAYERS).astype(np.int32)
        columns[_TOP] = _states(origin, blocks, surface.palette)[stored[_TOP]]
        i, j = columns[:2].astype(np.int64) % CHUNK
        return SurfaceDiff(key.i * CHUNK + i, key.j * CHUNK + j, columns[2:])
    return None


class FileArchive:
    """One body's chunks. Any thread may use it."""

    def __init__(self, file: WorldFile, body: str, blocks: Blocks) -> None:
        self.file, self._body, self._blocks = file, body, blocks

    def __contains__(self, key: ChunkKey) -> bool:
        return self.file.has(self._body, chunk_number(*key))

    def contents(self, key: ChunkKey) -> Volume:
        described = f"the chunk at face {key.face}, i {key.i * CHUNK}, j {key.j * CHUNK}"
        row = self.file.chunk(self._body, chunk_number(*key), described)
        return read_chunk(self.file.database, self._blocks, row.data, described)

    def surface_diffs(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]:
        keys, low = self.file.index.get(self._body, np.empty(0, np.int64)), chunk_number(*first)
        keys = keys[slice(*np.searchsorted(keys, [low, low + side * KEYS_A_ROW]))]
        for number in keys[(keys - low) % KEYS_A_ROW < side].tolist():
            if (key := ChunkKey(*chunk_from_number(number))) not in skipped:
                with suppress(PlanetcraftError):
                    data = self.file.surface(self._body, number)
                    if diff := read_surface(self.file.database, self._blocks, key, data):
                        yield diff


def _states(origin: Origin, blocks: Blocks, palette: list[str]) -> States:
    # The placeholders were made on opening, so this is something that a writer has added since.
    if unknown := [name for name in palette if name not in blocks]:
        raise PlanetcraftError(f"{origin} has a block that its palette lacks: {unknown[0][:60]!a}")
    return np.array([blocks.id_of(name) for name in palette], np.uint16)


def _paletted(blocks: Blocks, states: States) -> tuple[list[str], States]:
    """The names in use, and for each cell the place of its name among them."""
    cells = states.ravel()
    # Counting is slow, and most cells are like the one before.
    used = np.flatnonzero(np.bincount(np.append(cells[:1], cells[1:][cells[1:] != cells[:-1]])))
    places = np.zeros(len(blocks.names), np.uint16)
    places[used] = np.arange(len(used))
    return [blocks.state_names[state] for state in used], places.take(states)


def _index_type(palette: list[str]) -> np.dtype[np.unsignedinteger]:
    return np.dtype("u1" if len(palette) <= 256 else "<u2")
