"""What keeps the weather out: any block that is solid or liquid, clear or not."""

from planetcraft.content.arrays import Bools, Longs
from planetcraft.content.blocks.tables import AIR
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.world.reader import ChunkReader


def rain_floors(chunks: ChunkReader, key: ChunkKey) -> Longs:
    """For each column of a chunk, the lowest layer that rain reaches."""
    stopped = _stops_rain(chunks)[chunks.snapshot(key).states]
    return LAYERS - stopped[..., ::-1].argmax(axis=2)


def roof_thickness(chunks: ChunkReader, cell: Cell) -> int:
    """How many blocks above a cell stop the rain. It is 0 in the open."""
    if cell.layer >= chunks.ceiling:
        return 0
    column = chunks.snapshot(chunk_of(cell)).states[cell.i % CHUNK, cell.j % CHUNK]
    return int(_stops_rain(chunks)[column[max(cell.layer + 1, 0) :]].sum())


def _stops_rain(chunks: ChunkReader) -> Bools:
    return chunks.blocks.table.solid | (chunks.blocks.table.liquid != AIR)
