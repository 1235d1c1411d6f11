"""The quads of each shape of block: cubes, liquids, torches and plants."""

from planetcraft.content.blocks import BRIMFUL, CUBE, PLANT, TORCH, BlockTable
from planetcraft.jit import helper, inlined, unsigned
from planetcraft.meshing import layout
from planetcraft.meshing.layout import FINE, put
from planetcraft.meshing.quads import (
    CORNERS,
    STEPS,
    Four,
    Sheet,
    Spot,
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
def add_cube_face(table: BlockTable, sheet: Sheet, spot: Spot, side: int, salt: int) -> None:
    block, front = sheet.blocks[unsigned(spot.at)], spot.at + STEPS[side]
    style = style_of(table, block, side)
    if table.sways[block]:
        style |= put(layout.MOTION, layout.RUSTLING)
    wet = put(layout.SUBMERGED, int(is_water(table, sheet.blocks[unsigned(front)])))
    low, to = place(spot, 0, 0, 0) | wet, _TO_CORNERS[side]
    places = low + to[0], low + to[1], low + to[2], low + to[3]
    a, b, c, d = corner_shades(table, sheet, front, side)
    looks = style | a, style | b, style | c, style | d
    looks = _with_tile_corners(looks, _shuffle(table, block, spot, side, salt))
    add_quad(sheet, spot, group_of(table, block, side), places, looks)


@inlined
def _shuffle(table: BlockTable, block: int, spot: Spot, side: int, salt: int) -> int:
    """Bit 0 mirrors a tile, and the next two turn it. Walls are not turned: they have an up."""
    return hash_point(salt, spot.at, side, 0) & (1 if side < WALLS else 7) * table.shuffled[block]


@inlined
def _with_tile_corners(looks: Four, shuffle: int) -> Four:
    turn, mirror = shuffle >> 1, shuffle & 1
    return (
        looks[0] | put(layout.CORNER, (turn & 3) ^ mirror),
        looks[1] | put(layout.CORNER, (turn + 1 & 3) ^ mirror),
        looks[2] | put(layout.CORNER, (turn + 2 & 3) ^ mirror),
        looks[3] | put(layout.CORNER, (turn + 3 & 3) ^ mirror),
    )


@inlined
def shows_cube_face(table: BlockTable, sheet: Sheet, spot: Spot, side: int) -> bool:
    """Given that nothing opaque lies on that side."""
    block, beyond = sheet.blocks[unsigned(spot.at)], sheet.blocks[unsigned(spot.at + STEPS[side])]
    return bool(table.shape[block] == CUBE and block != beyond)


@helper
def add_liquid(table: BlockTable, sheet: Sheet, spot: Spot, salt: int) -> None:
    liquid = table.liquid[sheet.blocks[spot.at]]
    for side in range(6):
        beyond = sheet.blocks[spot.at + STEPS[side]]
        # The surface lies below the cell's ceiling, so it shows even beneath a solid block.
        if table.liquid[beyond] == liquid or (table.opaque[beyond] and side != TOP):
            continue
        lit_from = spot.at if table.opaque[beyond] else spot.at + STEPS[side]
        shades = corner_shades(table, sheet, lit_from, side)
        style = style_of(table, liquid, side) | put(layout.OPENNESS, 3)
        a, b = _liquid_corner(table, sheet, spot, side, 0, style | shades[0])
        c, d = _liquid_corner(table, sheet, spot, side, 1, style | shades[1])
        e, f = _liquid_corner(table, sheet, spot, side, 2, style | shades[2])
        g, h = _liquid_corner(table, sheet, spot, side, 3, style | shades[3])
        looks = _with_tile_corners((b, d, f, h), _shuffle(table, liquid, spot, side, salt))
        add_quad(sheet, spot, group_of(table, liquid, side), (a, c, e, g), looks)


@helper
def _liquid_corner(
    table: BlockTable, sheet: Sheet, spot: Spot, side: int, corner: int, look: int
) -> tuple[int, int]:
    """Return a vertex's place and look."""
    i, j, up = CORNERS[side, corner, 0], CORNERS[side, corner, 1], CORNERS[side, corner, 2]
    height = _surface_height(table, sheet, spot, i, j) if up else 0
    if 1 < height < FINE:
        look |= put(layout.MOTION, layout.WAVING)
    return place(spot, i * FINE, j * FINE, height), look


@inlined
def _surface_height(table: BlockTable, sheet: Sheet, spot: Spot, i: int, j: int) -> int:
    """The height that the four cells round a corner agree on, so that the surface is unbroken."""
    liquid, total, count, fullest = table.liquid[sheet.blocks[spot.at]], 0, 0, 0
    for a in range(i - 1, i + 1):
        for b in range(j - 1, j + 1):
            at = spot.at + a * STEPS[0] + b * STEPS[1]
            block = sheet.blocks[at]
            if table.liquid[block] == liquid:
                if table.liquid[sheet.blocks[at + STEPS[TOP]]] == liquid:
                    return FINE
                total, fullest = total + table.fullness[block], max(fullest, table.fullness[block])
            count += not table.solid[block]
    return BRIMFUL if fullest == BRIMFUL else max(total // count, 1)


@helper
def add_sprite(table: BlockTable, sheet: Sheet, spot: Spot, salt: int) -> None:
    shape = table.shape[sheet.blocks[spot.at]]
    if shape == TORCH:
        _add_torch(table, sheet, spot)
    elif shape == PLANT:
        _add_plant(table, sheet, spot, salt)


@inlined
def _add_torch(table: BlockTable, sheet: Sheet, spot: Spot) -> None:
    """Four walls and a lid, each a whole tile that is clear around the stick."""
    lean = 0, 0
    if not table.solid[sheet.blocks[spot.at + STEPS[BOTTOM]]]:
        for wall in range(WALLS):
            if table.solid[sheet.blocks[spot.at + STEPS[wall]]]:
                lean = SIDE_STEPS[wall][0], SIDE_STEPS[wall][1]
    for side in range(6):
        if side != BOTTOM:
            look = style_of(table, sheet.blocks[spot.at], side) | even_shade(sheet.light[spot.at])
            places = (
                _torch_corner(spot, side, 0, lean),
                _torch_corner(spot, side, 1, lean),
                _torch_corner(spot, side, 2, lean),
                _torch_corner(spot, side, 3, lean),
            )
            _add_whole_tile(sheet, spot, places, look, look)


@helper
def _torch_corner(spot: Spot, side: int, corner: int, lean: tuple[int, int]) -> int:
    i = CORNERS[side, corner, 0] * FINE - SIDE_STEPS[side][0] * _TORCH_INSET
    j = CORNERS[side, corner, 1] * FINE - SIDE_STEPS[side][1] * _TORCH_INSET
    up = _TORCH_HEIGHT if side == TOP else CORNERS[side, corner, 2] * FINE
    toward_wall = _TORCH_LEAN - up // 2 + 1
    lift = _TORCH_LIFT if lean != (0, 0) else 0
    return place(spot, i + lean[0] * toward_wall, j + lean[1] * toward_wall, up + lift)


@inlined
def _add_plant(table: BlockTable, sheet: Sheet, spot: Spot, salt: int) -> None:
    """Two crossed quads, nudged by column so that a stem stays in one piece."""
    block = sheet.blocks[spot.at]
    nudge = hash_point(salt, spot.i, spot.j, 0)
    i, j = nudge % 5, (nudge >> 8) % 5
    wet = put(layout.SUBMERGED, int(is_water(table, block)))
    look = style_of(table, block, TOP) | even_shade(sheet.light[spot.at])
    tip = look | put(layout.MOTION, layout.SWAYING if table.sways[block] else layout.STILL)
    # Shade at the root is what sets a tuft off from the grass that it stands on.
    root = look - put(layout.OPENNESS, 2)
    if table.shape[sheet.blocks[spot.at + STEPS[BOTTOM]]] == PLANT:
        root = tip
    for start, end in ((j, j + 12), (j + 12, j)):
        places = (
            place(spot, i, start, 0) | wet,
            place(spot, i + 12, end, 0) | wet,
            place(spot, i + 12, end, FINE) | wet,
            place(spot, i, start, FINE) | wet,
        )
        _add_whole_tile(sheet, spot, places, root, tip)


@helper
def _add_whole_tile(sheet: Sheet, spot: Spot, places: Four, low: int, high: int) -> None:
    looks = _with_tile_corners((low, low, high, high), 0)
    add_quad(sheet, spot, layout.SPRITE_GROUP, places, looks)
