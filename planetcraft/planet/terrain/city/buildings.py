"""One building of the city, with the lamp posts around it, as a box of blocks."""

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.content.terrain.land import City
from planetcraft.planet.noise import HashRandom

STOREY = 4
ROOF = 7
MARGIN = 2


def design_building(city: City, blocks: Blocks, random: HashRandom) -> States:
    """Return [i, j, layer], centred on the lot. Its lowest layer replaces the top of the ground."""
    wide, deep = (random.choice((9, 11, 13)) for _ in range(2))
    storeys, id_of = random.choice(city.storeys), blocks.id_of
    wall, roof = id_of(random.choice(city.walls)), id_of(random.choice(city.roofs))
    box = np.full(
        (wide + 2 * MARGIN, deep + 2 * MARGIN, storeys * STOREY + 1 + ROOF), KEEP, np.uint16
    )
    house = box[MARGIN:-MARGIN, MARGIN:-MARGIN, : storeys * STOREY + 1]
    house[:] = wall
    house[1:-1, 1:-1] = AIR
    house[1:-1, 1:-1, ::STOREY] = id_of(city.floor)
    house[wide // 2, deep // 2, STOREY::STOREY] = id_of(city.lamp)
    for sides in (house[:: wide - 1], house.swapaxes(0, 1)[:: deep - 1]):
        for row in (2, 3):
            sides[:, 2:-2:2, row::STOREY] = id_of(city.window)
    _add_stairs(house, storeys, wall)
    house[:: wide - 1, deep // 2, 1:4] = AIR
    box[:MARGIN, deep // 2 + MARGIN, 0] = box[-MARGIN:, deep // 2 + MARGIN, 0] = id_of(
        city.pavement
    )
    _add_roof(box[1:-1, 1:-1, storeys * STOREY + 1 :], wall, roof, pitched=storeys <= 3)
    posts = box[:: len(box) - 1, :: box.shape[1] - 1]
    posts[..., :4], posts[..., 4] = id_of(city.post), id_of(city.lamp)
    return box


def _add_stairs(house: States, storeys: int, block: int) -> None:
    """Flights run along the two walls that have no door, in turn, each with a hole above it."""
    for storey in range(storeys - 1):
        flight = house[:, -2 if storey % 2 else 1, storey * STOREY + 1 :]
        for step in range(STOREY - 1):
            flight[3 + step, : step + 1] = block
        flight[2 : 2 + STOREY, STOREY - 1] = AIR


def _add_roof(space: States, wall: int, roof: int, pitched: bool) -> None:
    """`space` overhangs the walls by one block."""
    if not pitched:
        space[1:-1, 1:-1, 0] = roof
        space[1:-1, 1:-1, 1] = wall
        space[2:-2, 2:-2, 1] = KEEP
        return
    for rise in range(min(ROOF, (min(space.shape[:2]) + 3) // 4)):
        inset = 2 * rise
        space[inset : len(space) - inset, inset : space.shape[1] - inset, rise] = roof
