"""The quads of cubes, liquids and plants, which is nearly all that nature has."""

import numpy as np

from planetcraft.content.blocks.forms import BOTH
from planetcraft.content.blocks.tables import BRIMFUL, CUBE, PLANT, BlockTable
from planetcraft.content.sides import BOTTOM, CORNERS, FINE, OPPOSITE, TOP, WALLS
from planetcraft.jit import helper, inlined, unsigned
from planetcraft.meshing import layout
from planetcraft.meshing.layout import put
from planetcraft.meshing.quads import (
    STEPS,
    Four,
    MeshBuilder,
    PaddedCell,
    add_quad,
    corner_shades,
    even_shade,
    group_of,
    is_water,
    place,
    style_of,
    with_tile_corners,
)
from planetcraft.planet.noise import hash_point

_OPPOSITE = np.array(OPPOSITE)
_TO_CORNERS = CORNERS @ [put(it, FINE) for it in (layout.AT_I, layout.AT_J, layout.AT_LAYER)]


@inlined
def add_cube_face(
    table: BlockTable, builder: MeshBuilder, cell: PaddedCell, side: int, salt: int
) -> None:
    block, front = builder.blocks[unsigned(cell.at)], cell.at + STEPS[side]
    style = style_of(table, block, side)
    if table.sways[block]:
        style |= put(layout.MOVES, 1)
    wet = put(layout.SUBMERGED, int(is_water(table, builder.blocks[unsigned(front)])))
    low, to = place(cell, 0, 0, 0) | wet, _TO_CORNERS[side]
    places = low + to[0], low + to[1], low + to[2], low + to[3]
    a, b, c, d = corner_shades(table, builder, front, side)
    corners = style | a, style | b, style | c, style | d
    corners = with_tile_corners(corners, _shuffle(table, block, cell, side, salt))
    add_quad(builder, cell, group_of(table, block, side), places, corners)


@inlined
def _shuffle(table: BlockTable, block: int, cell: PaddedCell, side: int, salt: int) -> int:
    """At random, walls are only mirrored: they have an up."""
    chance = hash_point(salt, cell.at, side, 0) & (1 if side < WALLS else 7) * table.shuffled[block]
    return int(chance | table.tile_turns[block, side])


@inlined
def shows_cube_face(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, side: int) -> bool:
    """Given that nothing opaque lies on that side."""
    block, beyond = (
        builder.blocks[unsigned(cell.at)],
        builder.blocks[unsigned(cell.at + STEPS[side])],
    )
    is_covered = table.covers[beyond] >> 2 * _OPPOSITE[side] & BOTH == BOTH
    return bool((table.shape[block] == CUBE) & (block != beyond) & (not is_covered))


@helper
def add_liquid(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, salt: int) -> None:
    liquid, closed = table.liquid[builder.blocks[cell.at]], table.closed[builder.blocks[cell.at]]
    for side in range(6):
        beyond = builder.blocks[cell.at + STEPS[side]]
        # The surface lies below the cell's ceiling, so it shows even beneath a solid block.
        if table.liquid[beyond] == liquid or (table.opaque[beyond] and side != TOP):
            continue
        if closed >> side & 1:
            continue
        lit_from = cell.at if table.opaque[beyond] else cell.at + STEPS[side]
        shades = corner_shades(table, builder, lit_from, side)
        style = style_of(table, liquid, side) | put(layout.OPENNESS, 3)
        a, b = _liquid_corner(table, builder, cell, side, 0, style | shades[0])
        c, d = _liquid_corner(table, builder, cell, side, 1, style | shades[1])
        e, f = _liquid_corner(table, builder, cell, side, 2, style | shades[2])
        g, h = _liquid_corner(table, builder, cell, side, 3, style | shades[3])
        corners = with_tile_corners((b, d, f, h), _shuffle(table, liquid, cell, side, salt))
        add_quad(builder, cell, group_of(table, liquid, side), (a, c, e, g), corners)


@helper
def _liquid_corner(
    table: BlockTable,
    builder: MeshBuilder,
    cell: PaddedCell,
    side: int,
    corner: int,
    attributes: int,
) -> tuple[int, int]:
    """Return a vertex's place and look."""
    i, j, up = CORNERS[side, corner, 0], CORNERS[side, corner, 1], CORNERS[side, corner, 2]
    height = _surface_height(table, builder, cell, i, j) if up else 0
    if 1 < height < FINE:
        attributes |= put(layout.MOVES, 1)
    return place(cell, i * FINE, j * FINE, height), attributes


@inlined
def _surface_height(
    table: BlockTable, builder: MeshBuilder, cell: PaddedCell, i: int, j: int
) -> int:
    """The height that the four cells round a corner agree on, so that the surface is unbroken."""
    liquid, total, count, fullest = table.liquid[builder.blocks[cell.at]], 0, 0, 0
    for a in range(i - 1, i + 1):
        for b in range(j - 1, j + 1):
            at = cell.at + a * STEPS[0] + b * STEPS[1]
            block = builder.blocks[at]
            if table.liquid[block] == liquid:
                if table.liquid[builder.blocks[at + STEPS[TOP]]] == liquid:
                    return FINE
                total, fullest = total + table.fullness[block], max(fullest, table.fullness[block])
            count += not table.solid[block]
    return BRIMFUL if fullest == BRIMFUL else max(total // count, 1)


@helper
def add_plant(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, salt: int) -> None:
    """Two crossed quads, nudged by column so that a stem stays in one piece."""
    block = builder.blocks[cell.at]
    nudge = hash_point(salt, cell.i, cell.j, 0)
    i, j = nudge % 5, (nudge >> 8) % 5
    wet = put(layout.SUBMERGED, int(is_water(table, block)))
    attributes = style_of(table, block, TOP) & ~put(layout.SIDE, 7) | put(
        layout.SIDE, layout.SPRITE_SIDE
    )
    attributes |= even_shade(builder.light[cell.at])
    tip = attributes | put(layout.MOVES, int(table.sways[block]))
    # Shade at the root is what sets a tuft off from the grass that it stands on.
    root = attributes - put(layout.OPENNESS, 2)
    if table.shape[builder.blocks[cell.at + STEPS[BOTTOM]]] == PLANT:
        root = tip
    for start, end in ((j, j + 12), (j + 12, j)):
        places = (
            place(cell, i, start, 0) | wet,
            place(cell, i + 12, end, 0) | wet,
            place(cell, i + 12, end, FINE) | wet,
            place(cell, i, start, FINE) | wet,
        )
        _add_whole_tile(builder, cell, places, root, tip)


@helper
def _add_whole_tile(
    builder: MeshBuilder, cell: PaddedCell, places: Four, low: int, high: int
) -> None:
    corners = with_tile_corners((low, low, high, high), 0)
    add_quad(builder, cell, layout.SPRITE_GROUP, places, corners)
