"""Meshes one padded chunk. No face that a neighbouring block hides is written."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Floats, Ints, Light, Longs, States, Words
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, BOXES, PLANT, BlockTable, FormTable, JoinTable
from planetcraft.content.sides import SIDE_STEPS, TOP
from planetcraft.jit import helper, inlined, kernel, lowest_bit, unsigned
from planetcraft.meshing import layout
from planetcraft.meshing.boxes import add_shaped_block
from planetcraft.meshing.layout import GROUPS, SECTIONS, put
from planetcraft.meshing.masks import (
    LIQUID_PLANE,
    OPAQUE_PLANE,
    OTHER_PLANE,
    fill_masks,
    layers_of,
    planes_of,
)
from planetcraft.meshing.pockets import POCKETS, STACK_SIZE, find_pockets
from planetcraft.meshing.quads import MeshBuilder, PaddedCell, padded_cell
from planetcraft.meshing.shapes import add_cube_face, add_liquid, add_plant, shows_cube_face
from planetcraft.planet.lattice import CHUNK
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.padding import PADDED, PADDED_LAYERS

_USUAL_QUADS = 12_000


class ChunkMesh(NamedTuple):
    key: ChunkKey
    quads: Words  # [quad, corner, word]
    starts: Ints  # [group * SECTIONS + section]: its first quad; the last entry is the total
    openings: Bytes  # [section, pocket, side, rectangle]
    sunlit: int  # a bit for each section that has a face in sky light
    tints: bool  # it has stained glass, so the order of its translucent quads shows
    dryness: Floats = np.zeros((2, 2))  # at its corners


def mesh_chunk(content: Blocks, key: ChunkKey, blocks: States, light: Light) -> ChunkMesh:
    table, masks = content.table, np.empty((SECTIONS, PADDED, PADDED), np.int64)
    openings = np.zeros((SECTIONS, POCKETS, 6, 4), np.uint8)
    unvisited, scratch = (
        np.empty((CHUNK, CHUNK), np.int64),
        np.empty(STACK_SIZE, np.int64),
    )
    sections = _survey(planes_of(content), blocks.ravel(), masks, unvisited, scratch, openings)
    openings[sections:, 0] = 0, CHUNK, 0, CHUNK
    has_shapes, tints = _look_for_rare_blocks(table, blocks.ravel(), masks[:sections])
    count, room, salt = _USUAL_QUADS, 0, (key.i * 7919 + key.j) * 6 + key.face
    while count > room:
        room = count
        unsorted = np.empty((room, 4), np.int64), np.empty(room, np.uint8)
        builder = MeshBuilder(
            blocks.ravel(), light.ravel(), *unsorted, np.zeros(1, np.int64), has_shapes
        )
        _write_quads(table, builder, masks[:sections], scratch, salt)
        if has_shapes:
            _write_shapes(
                table, content.joins, content.form_table, builder, masks[:sections], scratch
            )
        count = int(builder.count[0])
    quads, starts = np.empty((count, 4), np.int64), np.zeros(GROUPS * SECTIONS + 1, np.int32)
    sunlit = _sort_quads(builder, quads, starts)
    return ChunkMesh(key, quads.view(np.uint32).reshape(-1, 4, 2), starts, openings, sunlit, tints)


@kernel
def _survey(
    planes: Longs,
    blocks: States,
    masks: Longs,
    unvisited: Longs,
    scratch: Longs,
    openings: Bytes,
) -> int:
    sections = fill_masks(planes, blocks, masks)
    for section in range(sections):
        find_pockets(masks[section], unvisited, scratch, openings[section])
    return sections


@kernel
def _look_for_rare_blocks(table: BlockTable, blocks: States, masks: Longs) -> tuple[bool, bool]:
    """Return whether there is any shaped block, and any that tints."""
    has_shapes = tints = False
    for section in range(len(masks)):
        for column, mask in enumerate(masks[section].flat):
            layers = layers_of(mask, OTHER_PLANE, 0)
            while layers:
                block = blocks[column * PADDED_LAYERS + section * CHUNK + lowest_bit(layers) + 1]
                has_shapes, tints = (
                    has_shapes | (table.shape[block] == BOXES),
                    tints | table.tints[block],
                )
                layers &= layers - 1
    return has_shapes, tints


@kernel
def _write_quads(
    table: BlockTable, builder: MeshBuilder, masks: Longs, cells: Longs, salt: int
) -> None:
    """Cells are listed before they are worked on, which spares most wrongly guessed branches."""
    for section in range(len(masks)):
        for side in range(6):
            for number in range(_list_faces(masks[section], side, cells)):
                cell = _listed(cells[number], section)
                if shows_cube_face(table, builder, cell, side):
                    add_cube_face(table, builder, cell, side, salt)
        for number in range(_list_other_shapes(masks[section], cells)):
            cell = _listed(cells[number], section)
            block = builder.blocks[cell.at]
            if table.liquid[block] != AIR:
                add_liquid(table, builder, cell, salt)
            if table.shape[block] == PLANT:
                add_plant(table, builder, cell, salt)


@kernel
def _write_shapes(
    table: BlockTable,
    joins: JoinTable,
    forms: FormTable,
    builder: MeshBuilder,
    masks: Longs,
    cells: Longs,
) -> None:
    for section in range(len(masks)):
        for number in range(_list_other_shapes(masks[section], cells)):
            cell = _listed(cells[number], section)
            if table.shape[builder.blocks[cell.at]] == BOXES:
                add_shaped_block(table, joins, forms, builder, cell)


@helper
def _list_faces(masks: Longs, side: int, cells: Longs) -> int:
    """The cells that may be cubes, and have nothing opaque on that side."""
    (di, dj, rise), count = SIDE_STEPS[side], 0
    for i in range(CHUNK):
        row, beyond, columns = masks[i + 1, 1:-1], masks[i + 1 + di, 1 + dj :], 0
        # A loop of a known length would be unrolled, and not vectorised.
        for j in range(len(row)):
            columns |= (_faces(row[j], beyond[j], rise) != 0) << j
        while columns:
            j, columns = lowest_bit(columns), columns & columns - 1
            count = _list(_faces(row[j], beyond[j], rise), i, j, cells, count)
    return count


@inlined
def _faces(mask: int, beyond: int, rise: int) -> int:
    cubes = layers_of(mask, OPAQUE_PLANE, 0) | layers_of(mask, OTHER_PLANE, 0)
    return cubes & ~layers_of(beyond, OPAQUE_PLANE, rise)


@helper
def _list_other_shapes(masks: Longs, cells: Longs) -> int:
    """The cells that may be plants, shaped blocks, or liquid with a face that shows."""
    count = 0
    for i in range(CHUNK):
        row, columns = masks[i + 1, 1:-1], 0
        for j in range(len(row)):
            columns |= (row[j] >> LIQUID_PLANE != 0) << j
        while columns:
            j, columns = lowest_bit(columns), columns & columns - 1
            liquid, found = layers_of(row[j], LIQUID_PLANE, 0), layers_of(row[j], OTHER_PLANE, 0)
            for side in range(6 if liquid else 0):
                di, dj, rise = SIDE_STEPS[side]
                beyond = masks[i + 1 + di, j + 1 + dj]
                shut = 0 if side == TOP else layers_of(beyond, OPAQUE_PLANE, rise)
                found |= liquid & ~layers_of(beyond, LIQUID_PLANE, rise) & ~shut
            count = _list(found, i, j, cells, count)
    return count


@inlined
def _list(layers: int, i: int, j: int, cells: Longs, count: int) -> int:
    while layers:
        cells[unsigned(count)] = (i * CHUNK + j) * CHUNK + lowest_bit(layers)
        layers, count = layers & layers - 1, count + 1
    return count


@inlined
def _listed(at: int, section: int) -> PaddedCell:
    return padded_cell(at // CHUNK**2 % CHUNK, at // CHUNK % CHUNK, section * CHUNK + at % CHUNK)


@kernel
def _sort_quads(builder: MeshBuilder, quads: Longs, starts: Ints) -> int:
    """A counting sort by bucket. Return a bit for each section that sky light reaches."""
    for number in range(len(quads)):
        starts[builder.buckets[number]] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    sunlit = 0
    for number in range(len(quads) - 1, -1, -1):
        bucket = builder.buckets[number]
        starts[bucket] -= 1
        source, target = builder.quads[number], quads[starts[bucket]]
        for corner in range(4):
            target[corner] = source[corner]
        if source[0] >> 32 & put(layout.SKY_LIGHT, 63):
            sunlit |= 1 << bucket % SECTIONS
    return sunlit
