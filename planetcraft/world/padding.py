"""Copies a chunk and a border of one cell into arrays laid out in the chunk's own axes."""

import numpy as np

from planetcraft.content.arrays import Bools, Light, Longs, States
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, BOXES
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, LAYERS, Lattice
from planetcraft.planet.seams import NO_FACE, ChunkKey, turns_from, unfold
from planetcraft.world.columns import Columns, Directory, find_column
from planetcraft.world.light_flood import SKY

PADDED, PADDED_LAYERS = CHUNK + 2, LAYERS + 2
PADDED_SHAPE = PADDED, PADDED, PADDED_LAYERS


def pad_chunk(
    lattice: Lattice, content: Blocks, columns: Columns, directory: Directory, key: ChunkKey
) -> tuple[States, Light]:
    """Return blocks and light as [i + 1, j + 1, layer + 1]. The chunks around must be loaded.

    At a corner of the cube the diagonal column does not exist. It reads as air, so that it casts
    no shade, with the light of the border column beside it. That column's shaped blocks
    stay, or it would show the light that they seal out.
    """
    sources = np.empty((PADDED, PADDED), np.int64)
    exists, turns = np.empty((PADDED, PADDED), np.bool_), np.empty((PADDED, PADDED), np.int64)
    _find_sources(lattice, directory, key, sources, exists, turns)
    blocks, light = np.empty(PADDED_SHAPE, np.uint16), np.empty(PADDED_SHAPE, np.uint8)
    blocks[..., 1:-1], light[..., 1:-1] = columns.blocks[sources], columns.light[sources]
    if turns.any():
        turned = turns != 0
        blocks[turned, 1:-1] = content.joins.rotated[turns[turned][:, None], blocks[turned, 1:-1]]
    if not exists.all():
        absent = blocks[~exists, 1:-1]
        blocks[~exists, 1:-1] = np.where(content.table.shape[absent] == BOXES, absent, AIR)
    blocks[..., 0], light[..., 0] = blocks[..., 1], 0
    blocks[..., -1], light[..., -1] = AIR, MAX_LIGHT << SKY
    return blocks, light


@kernel
def _find_sources(
    lattice: Lattice,
    directory: Directory,
    key: ChunkKey,
    sources: Longs,
    exists: Bools,
    turns: Longs,
) -> None:
    first_i, first_j = key.i * CHUNK - 1, key.j * CHUNK - 1
    for a in range(PADDED):
        for b in range(PADDED):
            face, i, j = unfold(lattice.size, key.face, first_i + a, first_j + b)
            exists[a, b] = face != NO_FACE
            turns[a, b] = turns_from(lattice.size, key.face, first_i + a, first_j + b)
            if face == NO_FACE:
                face, i, j = unfold(lattice.size, key.face, i, first_j + min(max(b, 1), CHUNK))
            sources[a, b] = find_column(directory, face, i, j)
