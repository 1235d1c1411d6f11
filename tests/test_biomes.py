import numpy as np
import pytest
from scenes import BLOCKS, both_shapes, heartland, make, region, terrain

from planetcraft import Cell
from planetcraft.planet.lattice import SEA_LEVEL, ground_from_grid
from planetcraft.planet.terrain.formations import NO_FORMATION
from planetcraft.planet.terrain.ground import Patch

SIGNATURES = {
    "ocean": {"kelp", "sea_grass", "cobblestone"},
    "reef": {"coral", "blue_coral", "yellow_coral"},
    "beach": {"sand"},
    "plains": {"tall_grass", "poppy", "dandelion"},
    "hills": {"moor_grass", "heather"},
    "forest": {"log", "leaves", "birch_log"},
    "cherry_grove": {"cherry_leaves", "petal_grass"},
    "jungle": {"jungle_log", "fern"},
    "desert": {"cactus", "dune_sand"},
    "mountains": {"snow"},
    "tundra": {"snow", "pine_leaves"},
    "city": {"cobblestone", "pavement", "lantern", "glass_pane"},
    "savanna": {"dry_grass", "acacia_log"},
    "taiga": {"pine_log", "fern"},
    "mesa": {"red_sand", "white_terracotta"},
    "downs": {"calcite", "grass"},
    "ice_cap": {"snow", "blue_ice"},
    "volcano": {"ash", "magma_block", "lava"},
}


def names(land):
    return [biome.name for biome in land.recipe.biomes]


@pytest.mark.parametrize("seed", range(20))
def test_every_planet_has_every_biome(seed):
    land = terrain(seed=seed)
    found = np.ravel([land.survey(Patch(face, 0, 0, 16, 32)).biome for face in range(6)])
    assert set(names(land)) == set(SIGNATURES)
    assert (np.bincount(found, minlength=len(SIGNATURES)) / len(found)).min() > 0.005


@both_shapes
@pytest.mark.parametrize("biome", SIGNATURES)
def test_each_biome_has_what_it_is_known_by(size, biome):
    world = make(size, "default", 1)
    land = world._chunks.terrain
    face, i, j = heartland(land, biome, 8)
    own = land.survey(Patch(face, 16 * i, 16 * j, 1, 128)).biome == names(land).index(biome)
    found = {BLOCKS.names[block] for block in np.unique(region(land, i, j, 8, face)[own][:, 100:])}
    # A stretch of open sea may be too deep for plants.
    assert found >= SIGNATURES[biome] or (biome == "ocean" and "cobblestone" in found)
    a, b = np.argwhere(own)[0].tolist()
    assert world.biome(Cell(face, 16 * i + a, 16 * j + b, 0)) == biome


@pytest.mark.parametrize("seed", range(3))
def test_the_poles_are_cold_and_the_equator_warm(seed):
    land, polar = terrain(seed=seed), {}
    for face in range(6):
        for (a, b), biome in np.ndenumerate(land.survey(Patch(face, 0, 0, 16, 32)).biome):
            height = ground_from_grid(land.lattice, face, 16 * a + 8, 16 * b + 8)[2]
            polar.setdefault(names(land)[biome], []).append(abs(height) / land.lattice.radius)
    assert np.median(polar["tundra"]) > 0.7
    assert max(np.median(polar[name]) for name in ("jungle", "desert", "reef")) < 0.5


@both_shapes
@pytest.mark.parametrize(("name", "steepest"), [("v1", 2), ("v2", 4)])
def test_no_lowland_border_is_a_cliff_or_a_straight_line(size, name, steepest):
    land = terrain(size, 2, name)
    survey = land.survey(Patch(0, 0, 0, 1, 512))
    border = survey.biome[1:] != survey.biome[:-1]
    is_steep = (survey.biome == names(land).index("mountains")) | (survey.formation != NO_FORMATION)
    lowland = ~(is_steep[1:] | is_steep[:-1])
    assert np.percentile(np.abs(np.diff(survey.height, axis=0))[border & lowland], 99.5) <= steepest
    assert not np.lib.stride_tricks.sliding_window_view(border, 40, axis=1).all(axis=2).any()


@pytest.mark.parametrize("seed", range(4))
@both_shapes
def test_every_river_reaches_open_water_and_thins_as_it_goes(size, seed):
    world = make(size, "default", seed)
    land = world._chunks.terrain
    cubes = np.ndindex(8, 8, 8) if size else ((x, y, 5) for x, y in np.ndindex(22, 22))
    rivers = [r for x, y, z in cubes if len(r := land.rivers._from_mouth(x - 4, y - 4, z - 4))]
    assert len(rivers) >= 2
    for river in rivers:
        reaches = {tuple(row[3:6]): row for row in river}
        assert len({tuple(row[:3]) for row in river} - set(reaches)) == 1
        assert all(
            row[6] <= reaches[tuple(row[:3])][6] for row in river if tuple(row[:3]) in reaches
        )
        assert min(map(land.rivers._height, reaches)) <= -7
        for row in river[::3]:
            for share in (0.0, 0.5):
                face, i, j, _ = world.cell_at(row[:3] + share * (row[3:6] - row[:3]))
                assert land.survey(Patch(face, i, j, 1, 1)).height[0, 0] < SEA_LEVEL


def test_some_rivers_are_deltas_and_some_are_not():
    land = terrain(0, 1)
    rivers = [r for x, y in np.ndindex(40, 40) if len(r := land.rivers._from_mouth(x, y, 1))]
    mouths = []
    for river in rivers:
        tips = {tuple(row[3:6]) for row in river} - {tuple(row[:3]) for row in river}
        mouths.append(sum(land.rivers._height(tip) <= -7 for tip in tips))
    assert min(mouths) == 1
    assert max(mouths) >= 5


@both_shapes
def test_a_river_is_the_same_however_it_is_surveyed(size):
    land = terrain(size, 1)
    whole = land.survey(Patch(0, 0, 0, 1, 512)).height
    fresh = terrain(size, 1)
    pieces = [
        [fresh.survey(Patch(0, i, j, 1, 16)).height for j in range(0, 512, 16)]
        for i in range(0, 512, 16)
    ]
    assert np.array_equal(whole, np.block(pieces))
