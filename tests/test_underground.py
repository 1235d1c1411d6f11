import numpy as np
import pytest
from scenes import BLOCKS, EARTH, make, region, terrain

from planetcraft.planet.lattice import (
    SEA_LEVEL,
    column_from_position,
    ground_from_grid,
    position_from_ground,
)
from planetcraft.planet.places import ground_from_place
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.locate import locate

AIR, WATER, LAVA, BEDROCK = map(BLOCKS.id_of, ("air", "water", "lava", "bedrock"))
sizes = pytest.mark.parametrize("size", [512, 0, EARTH])


def place(land, name):
    return locate(land, name, ground_from_grid(land.lattice, 0, 200.0, 200.0))


def spills(blocks, liquid):
    """How many of a liquid's sources have air beside or beneath them."""
    wet, dry = blocks == liquid, blocks == AIR
    sides = sum(
        (wet & np.roll(dry, by, axis))[1:-1, 1:-1].sum() for by in (-1, 1) for axis in (0, 1)
    )
    return sides + (wet[..., 1:] & dry[..., :-1]).sum()


@sizes
def test_the_core_is_one_cavern_with_a_sea_islands_pillars_and_falls(size):
    blocks = region(terrain(size, 3), 0, 0, 16)
    assert (blocks[..., :4] == BEDROCK).all()
    assert 0.8 < (blocks[..., 22] == AIR).mean() < 0.97
    assert 0.35 < (blocks[..., 7] == LAVA).mean() < 0.75
    assert not spills(blocks[..., :8], LAVA)
    falling = blocks == BLOCKS.falling(LAVA)
    assert falling[..., 20].sum() > 20
    assert (BLOCKS.table.liquid[np.roll(blocks, -1, 2)[falling]] == LAVA).all()
    crystals = blocks == BLOCKS.id_of("core_crystal")
    assert 0 < crystals.sum() < 0.004 * 256**2
    assert (np.roll(blocks, 1, 2)[crystals] == BEDROCK).all()


@sizes
@pytest.mark.parametrize("name", ["cave_lake", "ravine"])
def test_no_cave_lets_water_out(size, name):
    land = terrain(size, 3)
    face, i, j = column_from_position(land.lattice, place(land, name).ground)
    first = (min(max(at // 16 - 8, 0), size // 16 - 16) if size else at // 16 - 8 for at in (i, j))
    blocks = region(land, *first, 16, face)
    assert 0.04 < (blocks[..., 60:100] == AIR).mean() < 0.35
    assert name == "ravine" or (blocks[..., :61] == WATER).sum() > 1000
    assert not spills(blocks[..., :SEA_LEVEL], WATER)


@pytest.mark.parametrize("size", [512, 0])
@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("lush_cave", "glow_berries"),
        ("crystal_cave", "crystal"),
        ("mushroom_cave", "glowing_mushroom"),
    ],
)
def test_each_style_of_cave_has_its_own_growths_and_air(size, name, sign):
    land = terrain(size, 1)
    ground, layer, _ = place(land, name)
    face, i, j = column_from_position(land.lattice, ground)
    assert BLOCKS.id_of(sign) in region(land, i // 16 - 1, j // 16 - 1, 3, face)
    style = next(it for it in land.recipe.cave_styles if it.name == name)
    assert np.argmax(land.cave_air(ground, layer).haze) == np.argmax(style.haze)
    assert land.cave_air(ground, SEA_LEVEL + 5) is None


@pytest.mark.parametrize("size", [64, 512, 0])
def test_caves_and_the_core_carry_on_over_chunks_and_the_cubes_edges(size):
    world, across, inside = make(size, "default", 2), [], []
    for face in range(6 if size else 1):
        key = ChunkKey(face, 0, 1)
        world._chunks.require_around(key)
        is_open = ~BLOCKS.table.opaque[world._chunks.padded(key)[0][:, 1:-1, 5:110]]
        across.append((is_open[0] != is_open[1]).mean())
        inside.append((is_open[2] != is_open[1]).mean())
    assert 0 < np.mean(across) < 1.5 * np.mean(inside) + 0.01


@pytest.mark.parametrize("size", [512, 0])
@pytest.mark.parametrize("quality", ["low", "high"])
def test_the_core_is_lit_and_shows_no_sky(size, quality, each_profile):
    world = make(size, "default", 1)
    ground = place(world._chunks.terrain, "core").ground
    eye = position_from_ground(world._lattice, ground, 22)
    ahead = np.cross(ground if size else (0, 0, 1), (0.3, 0.9, 0.1))
    picture = np.asarray(world.photo(eye, ahead, (160, 90), quality=quality), float)
    assert np.percentile(picture[..., 0], 10) > 50
    assert (picture[..., 2] > picture[..., 0]).mean() < 0.01


def test_where_no_cave_of_a_kind_is_roomy_the_best_is_found():
    land = terrain(4096, 2)
    found = locate(land, "lush_cave", ground_from_place(land.lattice, 0, 0))
    face, i, j = column_from_position(land.lattice, found.ground)
    column = land.generate(ChunkKey(face, i // 16, j // 16))[i % 16, j % 16]
    assert column[found.layer - 1 : found.layer + 2].tolist() == [BLOCKS.id_of("moss"), AIR, AIR]


@pytest.mark.parametrize(
    ("size", "seed", "name"),
    [(4096, 3, "lush_cave"), (512, 2, "crystal_cave"), (0, 1, "mushroom_cave")],
)
def test_a_cave_is_found_by_a_hall_and_not_by_a_shaft(size, seed, name):
    land = terrain(size, seed)
    found = locate(land, name, ground_from_place(land.lattice, 0, 0))
    face, i, j = column_from_position(land.lattice, found.ground)
    overhead = land.generate(ChunkKey(face, i // 16, j // 16))[..., found.layer + 5]
    assert (overhead == AIR).mean() > 0.7
