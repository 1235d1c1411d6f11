"""The quads of shaped blocks, which are baked: only their light and what hides them is left."""

from typing import Any

from planetcraft.content.blocks.entries import SKINS
from planetcraft.content.blocks.forms import SHEET
from planetcraft.content.blocks.tables import TRANSLUCENT, BlockTable, FormTable, JoinTable
from planetcraft.content.sides import FINE, OPPOSITE, RIGHTWARD, UPWARD
from planetcraft.jit import helper, inlined
from planetcraft.meshing import layout
from planetcraft.meshing.layout import Field, get, put
from planetcraft.meshing.quads import (
    STEPS,
    Four,
    MeshBuilder,
    PaddedCell,
    add_quad,
    corner_shades,
    even_shade,
    finish_of,
    group_of,
    is_water,
    place,
    with_tile_corners,
)
from planetcraft.world.joins import form_number

_OWN_SKINS = len(SKINS)


@helper
def add_shaped_block(
    table: BlockTable, joins: JoinTable, forms: FormTable, builder: MeshBuilder, cell: PaddedCell
) -> None:
    blocks, at = builder.blocks, cell.at
    around = (
        blocks[at + STEPS[0]] + 0,
        blocks[at + STEPS[1]] + 0,
        blocks[at + STEPS[2]] + 0,
        blocks[at + STEPS[3]] + 0,
        blocks[at + STEPS[4]] + 0,
        blocks[at + STEPS[5]] + 0,
    )
    block = blocks[at] + 0
    form = joins.first_form[block] + form_number(joins, block, around)
    for quad in forms.quads[forms.quad_starts[form] : forms.quad_starts[form + 1]]:
        side, skin = quad["side"] + 0, quad["skin"] + 0
        if quad["halves"] and _hides(table, around[side], block, side, quad["halves"]):
            continue
        front = at + STEPS[side] if quad["halves"] else at
        style = put(
            layout.TILE, forms.skins[block, skin] + 0 if skin < _OWN_SKINS else skin - _OWN_SKINS
        )
        style |= put(layout.SIDE, side) | finish_of(
            table, block, table.glows[block] * quad["glows"] != 0
        )
        if side == SHEET:
            even = style | even_shade(builder.light[at])
            group, corners = layout.SPRITE_GROUP, (even, even, even, even)
        else:
            group, shades = group_of(table, block, side), corner_shades(table, builder, front, side)
            corners = (
                style | _shade_at(shades, quad["corners"][0], side),
                style | _shade_at(shades, quad["corners"][1], side),
                style | _shade_at(shades, quad["corners"][2], side),
                style | _shade_at(shades, quad["corners"][3], side),
            )
        places = _places(
            cell, quad["corners"], put(layout.SUBMERGED, int(is_water(table, blocks[front])))
        )
        add_quad(builder, cell, group, places, with_tile_corners(corners, quad["shuffle"] + 0))


@inlined
def _hides(table: BlockTable, beyond: int, block: int, side: int, halves: int) -> bool:
    if table.surface[block] == TRANSLUCENT and table.tiles[beyond, 0] == table.tiles[block, 0]:
        return bool(table.surface[beyond] == TRANSLUCENT)
    return bool(table.covers[beyond] >> 2 * OPPOSITE[side] & halves == halves)


@inlined
def _places(cell: PaddedCell, corners: Any, wet: int) -> Four:
    return (
        place(cell, corners[0, 0], corners[0, 1], corners[0, 2]) | wet,
        place(cell, corners[1, 0], corners[1, 1], corners[1, 2]) | wet,
        place(cell, corners[2, 0], corners[2, 1], corners[2, 2]) | wet,
        place(cell, corners[3, 0], corners[3, 1], corners[3, 2]) | wet,
    )


@helper
def _shade_at(shades: Four, point: Any, side: int) -> int:
    """Between those at the corners of a whole face."""
    across = along = FINE // 2
    for axis in range(3):
        offset = min(max(point[axis], 0), FINE) - FINE // 2
        across, along = across + RIGHTWARD[side, axis] * offset, along + UPWARD[side, axis] * offset
    return (
        _blended(layout.OPENNESS, shades, across, along)
        | _blended(layout.SKY_LIGHT, shades, across, along)
        | _blended(layout.BLOCK_LIGHT, shades, across, along)
    )


@inlined
def _blended(field: Field, shades: Four, across: int, along: int) -> int:
    low = get(field, shades[0]) * (FINE - across) + get(field, shades[1]) * across
    high = get(field, shades[3]) * (FINE - across) + get(field, shades[2]) * across
    return put(field, (low * (FINE - along) + high * along + FINE**2 // 2) // FINE**2)
