"""Writes single quads: their corners, ambient occlusion and smoothed light."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Light, Longs, States
from planetcraft.content.blocks.forms import BOTH
from planetcraft.content.blocks.tables import LIQUID, OPAQUE, TRANSLUCENT, BlockTable
from planetcraft.content.sides import (
    CORNER_SIGNS,
    FINE,
    OPPOSITE,
    OUTWARD,
    RIGHTWARD,
    SIDE_STEPS,
    UPWARD,
)
from planetcraft.jit import helper, inlined, unsigned
from planetcraft.meshing import layout
from planetcraft.meshing.layout import SECTIONS, put
from planetcraft.planet.lattice import CHUNK
from planetcraft.world.light_flood import BLOCK, SKY, level_of
from planetcraft.world.padding import PADDED, PADDED_LAYERS

_STRIDES = np.array([PADDED * PADDED_LAYERS, PADDED_LAYERS, 1])

STEPS = OUTWARD @ _STRIDES
"""[side]: how far away the cell beyond that side is, in a flattened padded array."""
_ACROSS, _ALONG = RIGHTWARD @ _STRIDES, UPWARD @ _STRIDES
# [side, corner, (across, along)]: the sides that lie towards that corner of a face.
_TOWARD = np.array(
    [
        [[SIDE_STEPS.index(tuple(it)) for it in (x * right, y * up)] for x, y in CORNER_SIGNS]
        for right, up in zip(RIGHTWARD, UPWARD, strict=True)
    ]
)

Four = tuple[int, int, int, int]


class MeshBuilder(NamedTuple):
    """A padded chunk, flattened, and the quads made from it so far."""

    blocks: States
    light: Light
    quads: Longs  # [quad, corner]: both words
    buckets: Bytes  # [quad]: group * SECTIONS + section
    count: Longs  # type: ignore[assignment]
    has_shapes: bool  # in the border too


class PaddedCell(NamedTuple):
    """A cell, by its place in the chunk and its index in the padded array."""

    i: int
    j: int
    layer: int
    at: int


@inlined
def padded_cell(i: int, j: int, layer: int) -> PaddedCell:
    return PaddedCell(i, j, layer, ((i + 1) * PADDED + j + 1) * PADDED_LAYERS + layer + 1)


@inlined
def place(cell: PaddedCell, i: int, j: int, up: int) -> int:
    """Pack a point that is given in sixteenths from a cell's lowest corner."""
    i, j = (cell.i + 1) * FINE + i, (cell.j + 1) * FINE + j
    return put(layout.AT_I, i) | put(layout.AT_J, j) | put(layout.AT_LAYER, cell.layer * FINE + up)


@inlined
def is_water(table: BlockTable, block: int) -> bool:
    return bool(table.surface[table.liquid[block]] == TRANSLUCENT)


@inlined
def finish_of(table: BlockTable, block: int, glows: bool) -> int:
    finish = layout.MATTE
    if glows:
        finish = layout.GLOWING
    elif table.shape[block] == LIQUID:
        finish = layout.WATERY
    elif table.foliage[block]:
        finish = layout.FOLIAGE
    return put(layout.FINISH, finish)


@inlined
def style_of(table: BlockTable, block: int, side: int) -> int:
    """The part of a vertex's look that all four corners share."""
    finish = finish_of(table, block, table.glows[block] >> side & 1 != 0)
    return put(layout.TILE, table.tiles[block, side] + 0) | put(layout.SIDE, side) | finish


@inlined
def group_of(table: BlockTable, block: int, side: int) -> int:
    if table.surface[block] == TRANSLUCENT:
        return layout.TRANSLUCENT_GROUP
    # Lava goes with the leaves, whose shader can move vertices.
    is_plain = table.surface[block] == OPAQUE and table.shape[block] != LIQUID
    return (layout.SOLID_GROUPS if is_plain else layout.CUTOUT_GROUPS) + side


@inlined
def with_tile_corners(corners: Four, shuffle: int) -> Four:
    """Bit 0 of `shuffle` mirrors the tile, and the next two turn it."""
    turn, mirror = shuffle >> 1, shuffle & 1
    return (
        corners[0] | put(layout.CORNER, (turn & 3) ^ mirror),
        corners[1] | put(layout.CORNER, (turn + 1 & 3) ^ mirror),
        corners[2] | put(layout.CORNER, (turn + 2 & 3) ^ mirror),
        corners[3] | put(layout.CORNER, (turn + 3 & 3) ^ mirror),
    )


@inlined
def _shade(openness: int, sky: int, block: int) -> int:
    return (
        put(layout.OPENNESS, openness) | put(layout.SKY_LIGHT, sky) | put(layout.BLOCK_LIGHT, block)
    )


@inlined
def even_shade(light: int) -> int:
    return _shade(3, 4 * level_of(light, SKY), 4 * level_of(light, BLOCK))


_SUMS = np.array([_shade(0, level_of(it, SKY), level_of(it, BLOCK)) for it in range(256)])
_OPEN = _shade(1, 0, 0)


@inlined
def corner_shades(table: BlockTable, builder: MeshBuilder, front: int, side: int) -> Four:
    """At each corner, count the open cells and sum the light of the four that meet before it."""
    if builder.has_shapes:
        return _shades_among_shapes(table.seals, builder, front, side)
    across, along = _ACROSS[side], _ALONG[side]
    own = _SUMS[builder.light[unsigned(front)]]
    left, right = (
        _gain(table, builder, front - across, own),
        _gain(table, builder, front + across, own),
    )
    low, high = _gain(table, builder, front - along, own), _gain(table, builder, front + along, own)
    return (
        4 * own + _together(left, low, _gain(table, builder, front - across - along, own)),
        4 * own + _together(right, low, _gain(table, builder, front + across - along, own)),
        4 * own + _together(right, high, _gain(table, builder, front + across + along, own)),
        4 * own + _together(left, high, _gain(table, builder, front - across + along, own)),
    )


@helper
def _shades_among_shapes(seals: States, builder: MeshBuilder, front: int, side: int) -> Four:
    """The same among cubes, but slower. It takes no light from beyond a slab or a stair."""
    return (
        _corner_shade(seals, builder, front, _TOWARD[side, 0, 0], _TOWARD[side, 0, 1]),
        _corner_shade(seals, builder, front, _TOWARD[side, 1, 0], _TOWARD[side, 1, 1]),
        _corner_shade(seals, builder, front, _TOWARD[side, 2, 0], _TOWARD[side, 2, 1]),
        _corner_shade(seals, builder, front, _TOWARD[side, 3, 0], _TOWARD[side, 3, 1]),
    )


@inlined
def _corner_shade(seals: States, builder: MeshBuilder, front: int, across: int, along: int) -> int:
    a, b = front + STEPS[across], front + STEPS[along]
    sees_a, sees_b = _is_open(seals, builder, front, across), _is_open(seals, builder, front, along)
    sees_diagonal = (sees_a and _is_open(seals, builder, a, along)) or (
        sees_b and _is_open(seals, builder, b, across)
    )
    own = shade = _SUMS[builder.light[front]]
    for at, is_seen in ((a, sees_a), (b, sees_b), (a + STEPS[along], sees_diagonal)):
        shade += _SUMS[builder.light[at]] + _OPEN if is_seen else own
    return int(shade)


@inlined
def _is_open(seals: States, builder: MeshBuilder, at: int, side: int) -> bool:
    """Whether a cell leaves some of a side open, and the cell beyond seals none of that."""
    opening = ~(seals[builder.blocks[at]] + 0) >> 2 * side & BOTH
    return bool(
        opening != 0
        and seals[builder.blocks[at + STEPS[side]]] >> 2 * OPPOSITE[side] & opening == 0
    )


@inlined
def _gain(table: BlockTable, builder: MeshBuilder, at: int, own: int) -> int:
    """What a cell adds to a corner's shade. A shut one adds nothing, so it counts as `own`."""
    is_shut = int(table.opaque[builder.blocks[unsigned(at)]])
    return int(_SUMS[builder.light[unsigned(at)]]) - own + _OPEN & is_shut - 1


@inlined
def _together(a: int, b: int, diagonal: int) -> int:
    """The diagonal cell is out of sight when both of the others are shut."""
    return a + b + diagonal * ((a | b) // _OPEN & 1)


@inlined
def add_quad(
    builder: MeshBuilder, cell: PaddedCell, group: int, places: Four, corners: Four
) -> None:
    """Past the end of the arrays a quad is only counted, so that the caller can make room."""
    number = unsigned(builder.count[0])
    builder.count[0] += 1
    if builder.count[0] > len(builder.buckets):
        return
    builder.buckets[number] = group * SECTIONS + cell.layer // CHUNK
    # The diagonal joins the brighter corners. Otherwise a dark corner would smear along it.
    mask = put(layout.OPENNESS, 3)
    turns = (corners[0] & mask) + (corners[2] & mask) < (corners[1] & mask) + (corners[3] & mask)
    a, b = places[0] | corners[0] << 32, places[1] | corners[1] << 32
    c, d = places[2] | corners[2] << 32, places[3] | corners[3] << 32
    # Turned by a mask of all ones or none, since a branch here cannot be guessed.
    quad, turn = builder.quads[number], -int(turns)
    quad[0], quad[1] = a ^ (a ^ d) & turn, b ^ (b ^ a) & turn
    quad[2], quad[3] = c ^ (c ^ b) & turn, d ^ (d ^ c) & turn
