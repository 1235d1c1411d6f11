"""The city of the terrain v1."""

import numpy as np
from scenes import BLOCKS, both_shapes, heartland, make, terrain, walkable_from

from planetcraft import Cell
from planetcraft.planet.terrain.ground import Patch


@both_shapes
def test_every_storey_of_every_building_can_be_walked_to_and_is_lit(size):
    world = make(size, "v1", 1)
    land = world._chunks.terrain
    face, i, j = heartland(land, "city", 8)
    spacing = land._city._plan.spacing
    lots = [(int(16 * i / spacing) + a, int(16 * j / spacing) + b) for a, b in np.ndindex(5, 5)]
    buildings = [it for lot in lots if (it := land._city._building_on(face, *lot))]
    assert len(buildings) >= 6
    for i, j, floor, box in buildings:
        outside = world._chunks.surface(face, i, j + box.shape[1] // 2)
        reached = walkable_from(world, outside._replace(layer=outside.layer + 1), 20)
        lamps = np.flatnonzero(box[box.shape[0] // 2, box.shape[1] // 2] == BLOCKS.id_of("lamp"))
        for ceiling in lamps.tolist():
            room = Cell(face, i + box.shape[0] // 2 + 1, j + box.shape[1] // 2, floor + ceiling - 3)
            assert room in reached
            assert world.light(room)[1] > 8


def test_streets_carry_on_over_the_edges_of_the_cube():
    across, inside = [], []
    for seed in range(4):
        land = terrain(seed=seed, name="v1")
        for face in range(6):
            top = land.survey(Patch(face, -1, -1, 1, 514)).top
            street = top == BLOCKS.id_of("asphalt")
            for rows in (street, street[::-1], street.T, street.T[::-1]):
                across += rows[0][rows[1]].tolist()
                inside += rows[2][rows[1]].tolist()
    assert len(across) > 100
    assert np.mean(across) > np.mean(inside) - 0.1
