"""One furnished building of a town. Its door is on the -j side."""

from collections.abc import Sequence
from itertools import cycle, product

from planetcraft.content.arrays import States
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.terrain.sites import House
from planetcraft.planet.terrain.sites.drafts import EAST, NORTH, SOUTH, WEST, Setting, blank

STOREY = 4
EAVES = 1


def design_house(house: House, setting: Setting) -> States:
    """Its lowest layer replaces the top of the ground, and its roof overhangs by `EAVES`."""
    top = house.storeys * STOREY
    box = blank(
        house.wide + 2 * EAVES, house.deep + 2 * EAVES, top + max(house.wide, house.deep) + 4
    )
    rooms, wall = box[EAVES:-EAVES, EAVES:-EAVES], setting.state(setting.random.choice(house.walls))
    _add_walls(house, setting, wall, rooms[..., : top + 1])
    roof = setting.random.choice(house.roofs)
    if house.hipped:
        _add_hipped_roof(setting, roof, box[..., top:])
    else:
        _add_gabled_roof(house, setting, roof, wall, box[..., top:])
    for storey in range(house.storeys):
        _furnish(
            house,
            setting,
            house.upstairs if storey else house.furniture,
            rooms[..., storey * STOREY :],
        )
    for storey in range(house.storeys - 1):
        _add_stairs(house, setting, rooms[:, 1 if storey % 2 else -2, storey * STOREY + 1 :])
    middle = house.wide // 2
    rooms[middle, 0, 1:3] = [
        setting.state(house.door, facing=SOUTH, half=it) for it in ("bottom", "top")
    ]
    if house.chimney:
        rooms[-2, 2, top : top + 6] = setting.state(house.chimney)
    return box


def _add_walls(house: House, setting: Setting, wall: int, rooms: States) -> None:
    wide, deep, state = house.wide, house.deep, setting.state
    rooms[:] = wall
    rooms[..., :2] = state(house.base)
    rooms[:: wide - 1, :, STOREY::STOREY] = state(house.frame, axis="j")
    rooms[:, :: deep - 1, STOREY::STOREY] = state(house.frame, axis="i")
    rooms[:: wide - 1, :: deep - 1, 1:] = state(house.frame)
    rooms[1:-1, 1:-1] = AIR
    rooms[1:-1, 1:-1, :-1:STOREY] = state(house.floor)
    # The top storey is open to the roof, so its lamp hangs from a beam.
    rooms[wide // 2, 1:-1, -1] = state(house.frame, axis="j")
    for side, length in (
        (rooms[:, :: deep - 1], wide),
        (rooms.swapaxes(0, 1)[:, :: wide - 1], deep),
    ):
        panes = {7: [2, 4], 9: [2, 6], 11: [2, 3, 7, 8]}[length]
        side[panes, :, 2::STOREY] = side[length // 2, :, STOREY + 2 :: STOREY] = state(house.window)
    rooms[[wide // 2 - 1, wide // 2 + 1], 0, 2] = wall
    rooms[wide // 2, 0, 3] = state(house.window)


def _add_gabled_roof(house: House, setting: Setting, roof: str, wall: int, space: States) -> None:
    """`space` starts level with the top of the walls. The ridge runs along i or along j."""
    facings = NORTH, SOUTH
    if setting.random.roll() < 0.5:
        space, facings = space.swapaxes(0, 1), (EAST, WEST)
    ridge = space.shape[1] // 2
    for rise in range(ridge):
        space[:, rise, rise] = setting.state(roof, facing=facings[0])
        space[:, -1 - rise, rise] = setting.state(roof, facing=facings[1])
        if rise:
            space[[EAVES, -1 - EAVES], rise + 1 : -1 - rise, rise] = wall
    space[[EAVES, -1 - EAVES], ridge, 2 if ridge > 4 else 1] = setting.state(house.window)
    space[:, ridge, ridge] = _slab_of(setting, roof)


def _add_hipped_roof(setting: Setting, roof: str, space: States) -> None:
    """Twice as steep, as a spire."""
    material = setting.blocks.entries[setting.state(roof)].material or roof
    for inset in range(min(space.shape[:2]) // 2):
        ring = space[inset : len(space) - inset, inset : space.shape[1] - inset]
        if inset:
            ring[..., 2 * inset - 1] = setting.state(material)
        for edge, facing in (
            (ring[0], EAST),
            (ring[-1], WEST),
            (ring[:, 0], NORTH),
            (ring[:, -1], SOUTH),
        ):
            edge[:, 2 * inset] = setting.state(roof, facing=facing)
    ring[1:-1, 1:-1, 2 * inset : 2 * inset + 3] = setting.state(material)


def _slab_of(setting: Setting, stairs: str) -> int:
    state = setting.state(stairs)
    return setting.blocks.member(setting.blocks.entries[state].material or stairs, "slab") or state


def _furnish(house: House, setting: Setting, pieces: Sequence[str], room: States) -> None:
    """Along the two side walls, which leaves the other two for the door and the stairs."""
    room[house.wide // 2, house.deep // 2, STOREY - 1] = setting.state(house.lamp, hanging=True)
    places = product(((1, 1, EAST), (house.wide - 2, -1, WEST)), range(2, house.deep - 2))
    for ((i, inward, facing), j), name in zip(places, cycle(pieces), strict=False):
        state = setting.state(name, facing=facing, lit=True)
        if "end" in setting.blocks.values(state):
            foot = setting.blocks.changed(state, facing=facing ^ 2)
            room[i + inward, j, 1], state = foot, setting.blocks.changed(foot, end="head")
        room[i, j, 1] = state


def _add_stairs(house: House, setting: Setting, flight: States) -> None:
    """`flight` is [i, up] along one wall."""
    first = 2 if house.wide > 7 else 1
    flight[first : first + STOREY, STOREY - 1] = AIR
    for step in range(STOREY):
        flight[first + step, :step] = setting.state(house.floor)
        flight[first + step, step] = setting.state(house.stairs, facing=EAST)
