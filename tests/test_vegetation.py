import numpy as np
import pytest
from scenes import BLOCKS, REGISTRY, both_shapes, heartland, make, region, terrain

from planetcraft import Cell
from planetcraft.content.blocks.tables import PLANT
from planetcraft.content.terrain.values import LSystem
from planetcraft.planet.lattice import SEA_LEVEL
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.turtle import Turtle, rewritten, walk
from planetcraft.planet.terrain.vegetation.species import SPECIMENS, grow_templates

TABLE = BLOCKS.table


def among(blocks, *names):
    return np.isin(blocks, [BLOCKS.id_of(name) for name in names])


def around(found):
    """Set beside anything that is set, sideways."""
    return np.any([np.roll(found, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)


def best_of(size, biome, side=8):
    land = terrain(size, 1)
    face, i, j = heartland(land, biome, side)
    return region(land, i, j, side, face)


def test_an_l_system_is_rewritten_in_parallel():
    system = LSystem("A", 0, 1, {"A": ("AB",), "B": ("A",)}, depth=4)
    assert rewritten(system, HashRandom(0)) == "ABAABABA"


def test_the_turtle_turns_pitches_rolls_and_returns_from_a_branch():
    system = LSystem("F[+F][&F][/&F]F", 90, 2, wobble=0)
    ends = [
        mark.after.at
        for mark in walk(system, HashRandom(0), Turtle((0, 0, 0), (0, 0, 1), (1, 0, 0)))
    ]
    assert np.round(ends, 9).tolist() == [[0, 0, 2], [2, 0, 2], [0, 2, 2], [-2, 0, 2], [0, 0, 4]]


@pytest.mark.parametrize("name", ["oak", "birch", "pine", "cherry", "jungle", "cactus", "coral"])
def test_specimens_vary_and_their_wood_is_in_one_piece(name):
    templates = grow_templates([REGISTRY.recipe("default").species[name]], BLOCKS)
    specimens = np.split(templates.voxels, templates.starts[1:-1])
    assert len({rows.tobytes() for rows in specimens}) >= SPECIMENS // 2
    for rows in specimens:
        wood, joined = {tuple(row) for row in rows[rows[:, 4] == 1, :3].tolist()}, [(0, 0, 0)]
        for voxel in joined:
            beside = {
                tuple(np.add(voxel, step))
                for step in (*np.eye(3, dtype=int), *-np.eye(3, dtype=int))
            }
            joined += beside & wood - set(joined)
        assert set(joined) == wood


def test_no_tree_is_cut_at_a_chunk_or_an_edge_of_the_cube():
    world = make(128, "default", 3)
    land, crossings = world._chunks.terrain, 0
    templates = land._tree_rules.templates
    for face in range(6):
        patch = Patch(face, 0, 0, 1, 128)
        for home, i, j, layer, specimen, turn in land._land_and_trees(patch, patch)[1].tolist():
            if home != face or templates.submerged[specimen // SPECIMENS]:
                continue
            assert TABLE.solid[world._chunks.block(Cell(face, i, j, layer - 1))]
            for di, dj, up, _, _ in templates.voxels[
                templates.starts[specimen] : templates.starts[specimen + 1]
            ].tolist():
                di, dj = (dj, di) if turn & 4 else (di, dj)
                column = unfold(
                    128, face, i + di * (-1) ** (turn & 1), j + dj * (-1) ** (turn >> 1 & 1)
                )
                crossings += column[0] != face
                assert column[0] == NO_FACE or world._chunks.block(Cell(*column, layer + up)) != 0
    assert crossings > 200


@pytest.mark.parametrize(("name", "has_some"), [("v1", False), ("v2", True)])
def test_trees_grow_at_the_corners_of_the_cube(name, has_some):
    corners = [Patch(face, 0, 0, 1, 4) for face in range(6)]
    lands = [terrain(512, seed, name) for seed in range(4)]
    trees = np.vstack([land._land_and_trees(it, it)[1] for land in lands for it in corners])
    assert (np.minimum(trees[:, 1:3], 511 - trees[:, 1:3]).max(axis=1) < 7).any() == has_some


@both_shapes
def test_the_skyline_of_far_land_is_that_of_its_chunks(size):
    land = terrain(size, 1)
    for biome in ("forest", "city", "reef"):
        face, i, j = heartland(land, biome)
        solid = (TABLE.solid & (BLOCKS.rules.bulky | (TABLE.sealed > 0)))[
            region(land, i, j, 6, face)
        ]
        heights = 256 - solid[..., ::-1].argmax(axis=2)
        bare = land.survey(Patch(face, 16 * i, 16 * j, 1, 96)).height
        # It knows nothing of the mouths of caves.
        heights = np.maximum(heights, bare)
        views = (land.top_view(Patch(face, 16 * i, 16 * j, step, 96 // step)) for step in (1, 4))
        fine, coarse = (np.maximum(it.height, it.deck[1]) for it in views)
        assert (fine == heights).mean() > 0.995
        assert coarse.mean() == pytest.approx(heights.mean(), abs=1.5)


@both_shapes
def test_flowers_grow_on_grass_in_patches(size):
    blocks = best_of(size, "plains")
    flowers = among(blocks, "poppy", "dandelion", "daisy", "tall_grass")
    flowers[..., :SEA_LEVEL] = False
    assert among(np.roll(blocks, 1, 2), "grass", "moor_grass", "petal_grass", "jungle_grass")[
        flowers
    ].all()
    dandelions = among(blocks, "dandelion")
    assert np.nonzero(dandelions)[2].max() <= SEA_LEVEL + 16 * 1.2
    from_above = dandelions.any(axis=2)
    assert from_above[around(from_above)].mean() > 4 * from_above.mean() > 0


@both_shapes
def test_undergrowth_is_thicker_round_trees(size):
    blocks = best_of(size, "forest")
    growth = among(blocks, "tall_grass", "fern").any(axis=2)
    trunks = (among(blocks, "log", "birch_log") & among(np.roll(blocks, 1, 2), "grass")).any(axis=2)
    near = around(around(trunks) | trunks)
    clear = among(blocks, "grass").any(axis=2) & ~around(around(around(near) | near)) & ~near
    assert growth[near].mean() > 1.4 * growth[clear].mean()


@both_shapes
def test_the_reef_is_under_water_with_no_air_and_coral_keeps_off_the_kelp(size):
    blocks = best_of(size, "reef", 12)
    kelp, coral = among(blocks, "kelp"), among(blocks, "coral", "blue_coral", "yellow_coral")
    sea_plants = (TABLE.shape[blocks] == PLANT) & (TABLE.liquid[blocks] != 0)
    assert not (sea_plants | coral)[..., SEA_LEVEL - 1 :].any()
    assert not (blocks == 0)[1:-1, 1:-1][
        (around(sea_plants) | np.roll(sea_plants, 1, 2))[1:-1, 1:-1]
    ].any()
    assert len(set(kelp.sum(axis=2).flat)) >= 5
    stalks = kelp.any(axis=2)
    assert coral.sum() > 1000
    assert (around(coral.any(axis=2)) & stalks).sum() < 0.1 * stalks.sum()
