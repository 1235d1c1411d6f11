"""Towns, ruins, wrecks, mines, waterfalls and the like."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import BLOCKS, EARTH, REGISTRY, above, both_shapes, make, region, terrain, walkable_from

from planetcraft import Cell
from planetcraft.content.blocks.tables import KEEP
from planetcraft.planet.lattice import SEA_LEVEL, column_from_position, ground_from_grid
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.locate import locate
from planetcraft.planet.terrain.sites.drafts import Setting
from planetcraft.planet.terrain.sites.houses import design_house

KINDS = {it.name: it for it in REGISTRY.recipe("default").sites}
NAMES = np.array(BLOCKS.names)


def nearest(land, name):
    ground = locate(land, name, ground_from_grid(land.lattice, 0, 5.0, 5.0)).ground
    face, i, j = column_from_position(land.lattice, ground)
    return next(it for it in land.sites.near(Patch(face, i, j, 1, 1))[0] if (it.i, it.j) == (i, j))


def blocks_round(land, site, reach):
    """[i, j, layer], with the site in the middle."""
    i, j = site.i - reach, site.j - reach
    blocks = region(land, i // 16, j // 16, (2 * reach + 15) // 16 + 1, site.face)
    return blocks[i % 16 :, j % 16 :][: 2 * reach + 1, : 2 * reach + 1]


def flooded(mask, start):
    joined = np.zeros_like(mask)
    joined[start] = True
    while True:
        grown = mask & np.any(
            [np.roll(joined, by, axis) for by in (-1, 0, 1) for axis in range(mask.ndim)], axis=0
        )
        if (grown == joined).all():
            return joined
        joined = grown


@pytest.mark.parametrize("size", [64, 128, 512, 0, EARTH])
def test_every_site_keeps_to_its_own_square_and_under_the_ceiling(size):
    land, seen = terrain(size, 4), 0
    for kind, (spacing, *_) in enumerate(land.sites.footprints):
        across = range(min(size // spacing, 2) if size else 3)
        for face, a, b in product(range(6 if size else 1), across, across):
            site = land.sites.in_square(kind, face, a, b)
            for stamp in land.builder.stamps(site) if site else ():
                seen += 1
                for at, side, square in zip(stamp[:2], stamp.box.shape, (a, b), strict=False):
                    assert at // spacing == (at + side - 1) // spacing == square
                assert stamp.up + np.nonzero(stamp.box != KEEP)[2].max(initial=0) < land.ceiling
    assert seen


@both_shapes
@pytest.mark.parametrize("seed", range(3))
def test_a_town_is_level_and_its_streets_all_join_with_no_dead_end(size, seed):
    land = terrain(size, seed)
    site = nearest(land, "town")
    heights = land.survey(Patch(site.face, site.i - 50, site.j - 50, 1, 101)).height
    street = NAMES[blocks_round(land, site, 50)[..., site.layer - 1]] == "cobblestone"
    i, j = np.ogrid[-50:51, -50:51]
    # Houses have footings of the same stone.
    street &= (abs((i + 8) % 16 - 8) > 6) | (abs((j + 8) % 16 - 8) > 6)
    assert (heights[street] == site.layer).all()
    assert street.sum() > 1200
    assert (flooded(street, (58, 58)) == street).all()
    crossings = street[10::16, 10::16]
    ways = (
        street[2:-8:16, 10::16].astype(int)
        + street[18::16, 10::16]
        + street[10::16, 2:-8:16]
        + street[10::16, 18::16]
    )
    assert ways[crossings].min() >= 2


@both_shapes
def test_every_door_of_a_town_can_be_walked_to_and_streets_have_lamps(size):
    world = make(size, "default", 1)
    land = world._chunks.terrain
    site = nearest(land, "town")
    names = NAMES[blocks_round(land, site, 50)]
    reached = walkable_from(world, Cell(site.face, site.i + 8, site.j + 8, site.layer), 60)
    doors = (
        np.argwhere(np.char.endswith(names[..., site.layer], "_door"))
        + np.array([site.i, site.j])
        - 50
    )
    assert len(doors) >= 8
    for i, j in doors.tolist():
        door = Cell(site.face, i, j, site.layer)
        assert world.neighbors(door)[world.state(door)["facing"]] in reached
        assert world.state(above(door))["half"] == "top"
    assert (names[..., site.layer + 3] == "lantern").sum() >= 20


@pytest.mark.parametrize(
    "house", KINDS["town"].build.houses, ids=lambda it: f"{it.wide}x{it.deep}x{it.storeys}"
)
@pytest.mark.parametrize("luck", range(3))
def test_every_storey_is_furnished_lit_roofed_and_can_be_walked_to(house, luck):
    box = design_house(house, Setting(BLOCKS, HashRandom(luck), 0, 0, 0, 1))
    world = make(0)
    for (i, j, up), state in np.ndenumerate(box):
        if state != KEEP and not BLOCKS.names[state].endswith("_door"):
            world.set_block(
                Cell(0, i, j, SEA_LEVEL - 1 + up), BLOCKS.names[state], **BLOCKS.values(state)
            )
    reached = walkable_from(world, Cell(0, len(box) // 2, 0, SEA_LEVEL), 14)
    for storey in range(house.storeys):
        middle = Cell(0, len(box) // 2, box.shape[1] // 2, SEA_LEVEL + 4 * storey)
        assert middle in reached
        assert world.light(middle)[0] < 15
        assert world.light(middle)[1] > 10
        floor = {BLOCKS.names[it] for it in box[2:-2, 2:-2, 1 + 4 * storey].flat}
        assert floor >= set(house.upstairs if storey else house.furniture)


@both_shapes
@pytest.mark.parametrize("name", ["ruin", "shipwreck", "mine"])
@pytest.mark.parametrize("seed", range(2))
def test_a_chest_can_be_reached_from_outside_without_digging(size, name, seed):
    land = terrain(size, seed)
    site = nearest(land, name)
    blocks = blocks_round(land, site, 27)
    chests = NAMES[blocks] == "chest"
    # Another site may be near.
    chests[..., :100] &= name == "mine"
    passable = ~BLOCKS.table.opaque[blocks]
    passable[[0, -1]] = passable[:, [0, -1]] = passable[..., :60] = False
    assert chests.any()
    assert flooded(passable, (5, 5, 250))[chests].all()
    if name == "shipwreck":
        assert not (blocks[17:-17, 17:-17, site.layer : SEA_LEVEL] == 0).any()


@both_shapes
def test_a_waterfall_reaches_the_water_and_lasts_when_it_is_disturbed(size):
    world = make(size, "default", 1)
    land = world._chunks.terrain
    site = nearest(land, "waterfall")
    blocks = blocks_round(land, site, 12)
    falling = np.argwhere(blocks == BLOCKS.falling(BLOCKS.id_of("water")))
    assert (falling[:, 2].min(), len(falling) >= 24) == (SEA_LEVEL, True)
    cells = [
        Cell(site.face, site.i - 12 + i, site.j - 12 + j, layer) for i, j, layer in falling.tolist()
    ]
    world.spawn(Cell(site.face, site.i, site.j, site.layer))
    for name in ("stone", "air"):
        world.set_block(cells[-1], name)
    world.step(8)
    assert {world.block(cell) for cell in cells} == {"water"}


@pytest.mark.parametrize("size", [64, 512, 0, EARTH])
def test_a_volcano_holds_its_lava(size):
    land = terrain(size, 1)
    blocks = blocks_round(land, nearest(land, "volcano"), 20 if size != 64 else 8)[..., SEA_LEVEL:]
    lava, air = NAMES[blocks] == "lava", blocks == 0
    assert lava.sum() > (200 if size != 64 else 5)
    assert not any((lava & np.roll(air, by, axis)).any() for by in (-1, 1) for axis in (0, 1))


@both_shapes
@pytest.mark.parametrize(("name", "tall"), [("giant_tree", 26), ("arch", 12)])
def test_a_grown_site_is_tall_and_shows_in_far_land(size, name, tall):
    land = terrain(size, 1)
    site = nearest(land, name)
    column = blocks_round(land, site, 0)[0, 0]
    top = np.flatnonzero(column)[-1] + 1
    assert top >= site.layer + tall
    assert (column[site.layer + 3] == 0) == (name == "arch")
    view = land.top_view(Patch(site.face, site.i, site.j, 1, 1))
    assert (view.deck[1] if name == "arch" else view.height)[0, 0] == top


def test_a_recipe_names_a_biome_that_it_lacks():
    recipe = REGISTRY.recipe("default")
    with pytest.raises(ValueError, match="no biome named 'swamp'"):
        replace(recipe, sites=(replace(KINDS["ruin"], biomes=("swamp",)),))


def test_a_recipe_lists_every_block_of_its_land():
    land = terrain(512, 1)
    found = set().union(
        *(NAMES[np.unique(blocks_round(land, nearest(land, name), 27))] for name in KINDS)
    )
    unlisted = found - land.recipe.block_names() - {"air", "bedrock"}
    # These follow from the stairs of a roof.
    assert all(name.endswith(("_slab", "cut_copper")) for name in unlisted)
