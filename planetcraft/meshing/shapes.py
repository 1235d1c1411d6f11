"""The quads of each shape of block: cubes, liquids, torches and plants."""

from planetcraft.content.blocks import BRIMFUL, CUBE, PLANT, TORCH, BlockTable
from planetcraft.jit import helper, inlined, unsigned
from planetcraft.meshing import layout
from planetcraft.meshing.layout import FINE, put
from planetcraft.meshing.quads import (
    CORNERS,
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
)
from planetcraft.planet.noise import hash_point
from planetcraft.planet.seams import BOTTOM, SIDE_STEPS, TOP, WALLS

_TORCH_INSET, _TORCH_HEIGHT = 7, 10
_TORCH_LEAN, _TORCH_LIFT = 7, 3
_TO_CORNERS = CORNERS @ [put(it, FINE) for it in (layout.AT_I, layout.AT_J, layout.AT_LAYER)]


@inlined
def add_cube_face(
    table: BlockTable, builder: MeshBuilder, cell: PaddedCell, side: int, salt: int
) -> None:
    block, front = builder.blocks[unsigned(cell.at)], cell.at + STEPS[side]
    style = style_of(table, block, side)
    if table.sways[block]:
        style |= put(layout.MOTION, layout.RUSTLING)
    wet = put(layout.SUBMERGED, int(is_water(table, builder.blocks[unsigned(front)])))
    low, to = place(cell, 0, 0, 0) | wet, _TO_CORNERS[side]
    places = low + to[0], low + to[1], low + to[2], low + to[3]
    a, b, c, d = corner_shades(table, builder, front, side)
    corners = style | a, style | b, style | c, style | d
    corners = _with_tile_corners(corners, _shuffle(table, block, cell, side, salt))
    add_quad(builder, cell, group_of(table, block, side), places, corners)


@inlined
def _shuffle(table: BlockTable, block: int, cell: PaddedCell, side: int, salt: int) -> int:
    """Bit 0 mirrors a tile, and the next two turn it. Walls are not turned: they have an up."""
    return hash_point(salt, cell.at, side, 0) & (1 if side < WALLS else 7) * table.shuffled[block]


@inlined
def _with_tile_corners(corners: Four, shuffle: int) -> Four:
    turn, mirror = shuffle >> 1, shuffle & 1
    return (
        corners[0] | put(layout.CORNER, (turn & 3) ^ mirror),
        corners[1] | put(layout.CORNER, (turn + 1 & 3) ^ mirror),
        corners[2] | put(layout.CORNER, (turn + 2 & 3) ^ mirror),
        corners[3] | put(layout.CORNER, (turn + 3 & 3) ^ mirror),
    )


@inlined
def shows_cube_face(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, side: int) -> bool:
    """Given that nothing opaque lies on that side."""
    block, beyond = (
        builder.blocks[unsigned(cell.at)],
        builder.blocks[unsigned(cell.at + STEPS[side])],
    )
    return bool(table.shape[block] == CUBE and block != beyond)


@helper
def add_liquid(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, salt: int) -> None:
    liquid = table.liquid[builder.blocks[cell.at]]
    for side in range(6):
        beyond = builder.blocks[cell.at + STEPS[side]]
        # The surface lies below the cell's ceiling, so it shows even beneath a solid block.
        if table.liquid[beyond] == liquid or (table.opaque[beyond] and side != TOP):
            continue
        lit_from = cell.at if table.opaque[beyond] else cell.at + STEPS[side]
        shades = corner_shades(table, builder, lit_from, side)
        style = style_of(table, liquid, side) | put(layout.OPENNESS, 3)
        a, b = _liquid_corner(table, builder, cell, side, 0, style | shades[0])
        c, d = _liquid_corner(table, builder, cell, side, 1, style | shades[1])
        e, f = _liquid_corner(table, builder, cell, side, 2, style | shades[2])
        g, h = _liquid_corner(table, builder, cell, side, 3, style | shades[3])
        corners = _with_tile_corners((b, d, f, h), _shuffle(table, liquid, cell, side, salt))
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
        attributes |= put(layout.MOTION, layout.WAVING)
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
def add_sprite(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, salt: int) -> None:
    shape = table.shape[builder.blocks[cell.at]]
    if shape == TORCH:
        _add_torch(table, builder, cell)
    elif shape == PLANT:
        _add_plant(table, builder, cell, salt)


@inlined
def _add_torch(table: BlockTable, builder: MeshBuilder, cell: PaddedCell) -> None:
    """Four walls and a lid, each a whole tile that is clear around the stick."""
    lean = 0, 0
    if not table.solid[builder.blocks[cell.at + STEPS[BOTTOM]]]:
        for wall in range(WALLS):
            if table.solid[builder.blocks[cell.at + STEPS[wall]]]:
                lean = SIDE_STEPS[wall][0], SIDE_STEPS[wall][1]
    for side in range(6):
        if side != BOTTOM:
            attributes = style_of(table, builder.blocks[cell.at], side) | even_shade(
                builder.light[cell.at]
            )
            places = (
                _torch_corner(cell, side, 0, lean),
                _torch_corner(cell, side, 1, lean),
                _torch_corner(cell, side, 2, lean),
                _torch_corner(cell, side, 3, lean),
            )
            _add_whole_tile(builder, cell, places, attributes, attributes)


@helper
def _torch_corner(cell: PaddedCell, side: int, corner: int, lean: tuple[int, int]) -> int:
    i = CORNERS[side, corner, 0] * FINE - SIDE_STEPS[side][0] * _TORCH_INSET
    j = CORNERS[side, corner, 1] * FINE - SIDE_STEPS[side][1] * _TORCH_INSET
    up = _TORCH_HEIGHT if side == TOP else CORNERS[side, corner, 2] * FINE
    toward_wall = _TORCH_LEAN - up // 2 + 1
    lift = _TORCH_LIFT if lean != (0, 0) else 0
    return place(cell, i + lean[0] * toward_wall, j + lean[1] * toward_wall, up + lift)


@inlined
def _add_plant(table: BlockTable, builder: MeshBuilder, cell: PaddedCell, salt: int) -> None:
    """Two crossed quads, nudged by column so that a stem stays in one piece."""
    block = builder.blocks[cell.at]
    nudge = hash_point(salt, cell.i, cell.j, 0)
    i, j = nudge % 5, (nudge >> 8) % 5
    wet = put(layout.SUBMERGED, int(is_water(table, block)))
    attributes = style_of(table, block, TOP) | even_shade(builder.light[cell.at])
    tip = attributes | put(layout.MOTION, layout.SWAYING if table.sways[block] else layout.STILL)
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
    corners = _with_tile_corners((low, low, high, high), 0)
    add_quad(builder, cell, layout.SPRITE_GROUP, places, corners)
