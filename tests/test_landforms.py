"""Formations, and the structure of large planets."""

import numpy as np
import pytest
from scenes import BLOCKS, EARTH, REGISTRY, both_shapes, make, region, terrain

from planetcraft.content.sides import TOP
from planetcraft.planet.lattice import SEA_LEVEL, column_from_position, ground_from_grid
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.locate import locate, place_finders

COLORS = np.ascontiguousarray(REGISTRY.textures.colors[:, TOP])


def found(land, name):
    start = ground_from_grid(land.lattice, 0, 5.0, 5.0)
    return column_from_position(land.lattice, locate(land, name, start).ground)


def around(land, name, side=64):
    face, i, j = found(land, name)
    return land.survey(Patch(face, i - side // 2, j - side // 2, 1, side))


@pytest.mark.parametrize(
    ("size", "seed"),
    [
        (512, 0),
        (512, 1),
        (512, 2),
        (0, 1),
        (4096, 1),
        pytest.param(EARTH, 1, marks=pytest.mark.long),
    ],
)
def test_every_kind_of_place_can_be_found(size, seed):
    land = terrain(size, seed)
    finders, start = place_finders(land), ground_from_grid(land.lattice, 0, 5.0, 5.0)
    assert finders.keys() >= {
        "canyon",
        "overhang",
        "waterfall",
        "iceberg",
        "mine",
        "core",
        "ravine",
    }
    assert ("great_river" in finders) == (size >= 4096)
    assert [name for name, find in finders.items() if not find(start)] == []


@both_shapes
@pytest.mark.parametrize("name", ["cliff", "canyon", "butte", "fjord", "iceberg", "ice_shelf"])
def test_a_formation_has_sheer_walls(size, name):
    heights = np.maximum(around(terrain(size, 1), name, 128).height, SEA_LEVEL)
    assert (np.abs(heights[3:] - heights[:-3]) >= 6).sum() > 20


def joined_to_the_ground(solid):
    """What can be reached from the lowest layer or the box's sides."""
    joined = solid.copy()
    joined[1:-1, 1:-1, 1:] = False
    while True:
        grown = np.pad(joined, 1)
        grown = np.any([np.roll(grown, by, axis) for by in (-1, 0, 1) for axis in range(3)], axis=0)
        grown = grown[1:-1, 1:-1, 1:-1] & solid
        if (grown == joined).all():
            return joined
        joined = grown


@both_shapes
@pytest.mark.parametrize("seed", range(3))
def test_an_overhang_has_air_under_it_and_does_not_float(size, seed):
    land = terrain(size, seed)
    survey, layers = around(land, "overhang"), np.arange(110, 160)
    gap = (survey.floor[..., None] <= layers) & (layers < survey.roof[..., None])
    solid = (layers < survey.height[..., None]) & ~gap
    assert gap.sum() > 30
    assert (joined_to_the_ground(solid) == solid).all()
    face, i, j = found(land, "overhang")
    column = region(land, i // 16, j // 16, 1, face)[i % 16, j % 16]
    roof = survey.roof[32, 32]
    assert BLOCKS.table.solid[column[roof - 1 : roof + 1]].tolist() == [False, True]


def test_the_largest_planet_has_clean_coasts():
    land = terrain(EARTH, 1)
    face, i, j = found(land, "beach")
    is_sea = np.array([biome.sea for biome in land.recipe.biomes])
    sea = is_sea[land.spot_checks(Patch(face, i - 4096, j - 4096, 64, 128)).biome]
    assert 0.05 < sea.mean() < 0.95
    assert (sea[1:] != sea[:-1]).mean() < 0.04


@pytest.mark.parametrize("name", ["v1", "v2"])
@pytest.mark.parametrize("size", [EARTH, 0])
def test_far_land_is_the_mean_of_what_it_stands_for(size, name):
    land, step = terrain(size, 1, name), 16384 if size else 512
    patch = Patch(1 if size else 0, 0, 0, step, 256)
    view, spots = land.far_view(patch, COLORS), land.spot_checks(patch)
    dry = (view.height >= SEA_LEVEL) & (spots.height >= SEA_LEVEL)
    grain = [
        np.abs(np.diff(it.astype(int), axis=0))[dry[1:] & dry[:-1]].mean()
        for it in (view.color, COLORS[spots.top])
    ]
    assert grain[0] < max(0.6 * grain[1], 8)
    assert np.maximum(view.height, SEA_LEVEL).mean() == pytest.approx(
        np.maximum(spots.height, SEA_LEVEL).mean(), abs=3
    )


@pytest.mark.parametrize("size", [4096, EARTH])
def test_far_tiles_match_where_they_meet(size):
    land, step = terrain(size, 2), size // 128
    whole = land.far_view(Patch(0, 0, 0, step, 64), COLORS).color
    halves = [land.far_view(Patch(0, i * step, 0, step, 32), COLORS).color for i in (0, 32)]
    assert np.array_equal(whole[:, :32], np.concatenate(halves))


def test_relief_is_shaded_so_that_ranges_show_from_orbit():
    land, white = terrain(EARTH, 1), np.full_like(COLORS, 128)
    view = land.far_view(Patch(0, 0, 0, EARTH // 256, 256), white)
    peaks = view.height > SEA_LEVEL + 40
    assert view.color[peaks].std() > 15


@both_shapes
def test_a_barren_world_has_no_water_plants_or_clouds(size):
    world = make(size, "barren", 1)
    land = world._chunks.terrain
    blocks = np.unique(region(land, 0, 0, 8))
    assert not (BLOCKS.table.liquid[blocks].any() or BLOCKS.table.foliage[blocks].any())
    assert {"regolith", "tuff"} & {BLOCKS.names[it] for it in blocks}
    assert (land.recipe.cloud_cover, land.recipe.animals) == (0, ())
