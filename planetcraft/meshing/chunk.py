"""Meshes one padded chunk. No face that a neighbouring block hides is written."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Ints, Longs, Words
from planetcraft.content.blocks import AIR, BlockTable
from planetcraft.jit import helper, inlined, kernel, lowest_bit
from planetcraft.meshing import layout
from planetcraft.meshing.layout import GROUPS, SECTIONS, put
from planetcraft.meshing.masks import (
    LIQUID_PLANE,
    OPAQUE_PLANE,
    OTHER_PLANE,
    fill_masks,
    layers_of,
    planes_by_block,
)
from planetcraft.meshing.pockets import POCKETS, STACK_SIZE, find_pockets
from planetcraft.meshing.quads import Sheet, spot_at
from planetcraft.meshing.shapes import add_cube_face, add_liquid, add_sprite, shows_cube_face
from planetcraft.planet.lattice import CHUNK
from planetcraft.planet.seams import SIDE_STEPS, TOP, ChunkKey
from planetcraft.world.padding import PADDED

_USUAL_QUADS = 12_000


class ChunkMesh(NamedTuple):
    key: ChunkKey
    quads: Words  # [quad, corner, word]
    starts: Ints  # [group * SECTIONS + section]: its first quad; the last entry is the total
    openings: Bytes  # [section, pocket, side, rectangle]
    sunlit: int  # a bit for each section that has a face in sky light


def mesh_chunk(table: BlockTable, key: ChunkKey, blocks: Bytes, light: Bytes) -> ChunkMesh:
    masks = np.empty((SECTIONS, PADDED, PADDED), np.int64)
    openings = np.zeros((SECTIONS, POCKETS, 6, 4), np.uint8)
    scratch = np.empty((CHUNK, CHUNK), np.int64), np.empty(STACK_SIZE, np.int64)
    sections = _survey(planes_by_block(table), blocks.ravel(), masks, *scratch, openings)
    openings[sections:, 0] = 0, CHUNK, 0, CHUNK
    count, room, salt = _USUAL_QUADS, 0, (key.i * 7919 + key.j) * 6 + key.face
    while count > room:
        room = count
        unsorted = np.empty((room, 4, 2), np.uint32), np.empty(room, np.uint8)
        sheet = Sheet(blocks.ravel(), light.ravel(), *unsorted, np.zeros(1, np.int64))
        count = _write_quads(table, sheet, masks[:sections], salt)
    quads, starts = np.empty((count, 4, 2), np.uint32), np.zeros(GROUPS * SECTIONS + 1, np.int32)
    return ChunkMesh(key, quads, starts, openings, _sort_quads(sheet, quads, starts))


@kernel
def _survey(
    planes: Longs, blocks: Bytes, masks: Longs, unvisited: Longs, stack: Longs, openings: Bytes
) -> int:
    sections = fill_masks(planes, blocks, masks)
    for section in range(sections):
        find_pockets(masks[section], unvisited, stack, openings[section])
    return sections


@kernel
def _write_quads(table: BlockTable, sheet: Sheet, masks: Longs, salt: int) -> int:
    for section in range(len(masks)):
        for i in range(CHUNK):
            for j in range(CHUNK):
                _write_column(table, sheet, masks[section], i, j, section * CHUNK, salt)
    return int(sheet.count[0])


@inlined
def _write_column(
    table: BlockTable, sheet: Sheet, masks: Longs, i: int, j: int, base: int, salt: int
) -> None:
    """Write the quads of the sixteen cells from layer `base` up."""
    mask = masks[i + 1, j + 1]
    opaque, other = layers_of(mask, OPAQUE_PLANE, 0), layers_of(mask, OTHER_PLANE, 0)
    liquid, special = layers_of(mask, LIQUID_PLANE, 0), other
    for side in range(6):
        di, dj, rise = SIDE_STEPS[side]
        beyond = masks[i + 1 + di, j + 1 + dj]
        exposed = ~layers_of(beyond, OPAQUE_PLANE, rise)
        special |= (
            liquid & ~layers_of(beyond, LIQUID_PLANE, rise) & (-1 if side == TOP else exposed)
        )
        faces = (opaque | other) & exposed
        while faces:
            spot = spot_at(i, j, base + lowest_bit(faces))
            faces &= faces - 1
            if shows_cube_face(table, sheet, spot, side):
                add_cube_face(table, sheet, spot, side, salt)
    while special:
        spot = spot_at(i, j, base + lowest_bit(special))
        special &= special - 1
        if table.liquid[sheet.blocks[spot.at]] != AIR:
            add_liquid(table, sheet, spot, salt)
        add_sprite(table, sheet, spot, salt)


@kernel
def _sort_quads(sheet: Sheet, quads: Words, starts: Ints) -> int:
    """A counting sort by bucket. Return a bit for each section that sky light reaches."""
    for number in range(len(quads)):
        starts[sheet.buckets[number]] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    sunlit = 0
    for number in range(len(quads) - 1, -1, -1):
        bucket = sheet.buckets[number]
        starts[bucket] -= 1
        _copy_quad(sheet.quads[number], quads[starts[bucket]])
        if sheet.quads[number, 0, 1] & put(layout.SKY_LIGHT, 63):
            sunlit |= 1 << bucket % SECTIONS
    return sunlit


@helper
def _copy_quad(source: Words, target: Words) -> None:
    for corner in range(4):
        target[corner, 0], target[corner, 1] = source[corner, 0], source[corner, 1]
