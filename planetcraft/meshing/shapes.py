"""The quads of each shape of block: cubes, liquids, torches and plants."""

from planetcraft.content.blocks import BRIMFUL, CUBE, PLANT, TORCH, BlockTable
from planetcraft.jit import helper, inlined
from planetcraft.meshing import layout
from planetcraft.meshing.layout import FINE, put
from planetcraft.meshing.quads import (
    CORNERS,
    STEPS,
    Four,
    Sheet,
    Spot,
    add_quad,
    corner_shade,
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


@inlined
def add_cube_face(table: BlockTable, sheet: Sheet, spot: Spot, side: int, salt: int) -> None:
    block, front = sheet.blocks[spot.at], spot.at + STEPS[side]
    style = style_of(table, block, side)
    if table.sways[block]:
        style |= put(layout.MOTION, layout.RUSTLING)
    wet = put(layout.SUBMERGED, int(is_water(table, sheet.blocks[front])))
    places = (
        _cube_corner(spot, side, 0) | wet,
        _cube_corner(spot, side, 1) | wet,
        _cube_corner(spot, side, 2) | wet,
        _cube_corner(spot, side, 3) | wet,
    )
    looks = (
        style | corner_shade(table, sheet, front, side, 0),
        style | corner_shade(table, sheet, front, side, 1),
        style | corner_shade(table, sheet, front, side, 2),
        style | corner_shade(table, sheet, front, side, 3),
    )
    looks = _with_tile_corners(looks, _shuffle(table, block, spot, side, salt))
    add_quad(sheet, spot, group_of(table, block, side), places, looks)


@inlined
def _cube_corner(spot: Spot, side: int, corner: int) -> int:
    i, j, up = CORNERS[side, corner, 0], CORNERS[side, corner, 1], CORNERS[side, corner, 2]
    return place(spot, i * FINE, j * FINE, up * FINE)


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
    block, beyond = sheet.blocks[spot.at], sheet.blocks[spot.at + STEPS[side]]
    return bool(table.shape[block] == CUBE and block != beyond and not table.opaque[beyond])


@helper
def add_liquid(table: BlockTable, sheet: Sheet, spot: Spot, salt: int) -> None:
    liquid = table.liquid[sheet.blocks[spot.at]]
    for side in range(6):
        beyond = sheet.blocks[spot.at + STEPS[side]]
        # The surface lies below the cell's ceiling, so it shows even beneath a solid block.
        if table.liquid[beyond] == liquid or (table.opaque[beyond] and side != TOP):
            continue
        lit_from = spot.at if table.opaque[beyond] else spot.at + STEPS[side]
        a, b = _liquid_corner(table, sheet, spot, side, 0, lit_from)
        c, d = _liquid_corner(table, sheet, spot, side, 1, lit_from)
        e, f = _liquid_corner(table, sheet, spot, side, 2, lit_from)
        g, h = _liquid_corner(table, sheet, spot, side, 3, lit_from)
        looks = _with_tile_corners((b, d, f, h), _shuffle(table, liquid, spot, side, salt))
        add_quad(sheet, spot, group_of(table, liquid, side), (a, c, e, g), looks)


@helper
def _liquid_corner(
    table: BlockTable, sheet: Sheet, spot: Spot, side: int, corner: int, lit_from: int
) -> tuple[int, int]:
    """Return a vertex's place and look."""
    i, j, up = CORNERS[side, corner, 0], CORNERS[side, corner, 1], CORNERS[side, corner, 2]
    height = _surface_height(table, sheet, spot, i, j) if up else 0
    look = style_of(table, table.liquid[sheet.blocks[spot.at]], side)
    look |= corner_shade(table, sheet, lit_from, side, corner) | put(layout.OPENNESS, 3)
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
