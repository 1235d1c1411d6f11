import os
import subprocess
import sys

import numpy as np
import pytest
from desktop import cache_in
from scenes import BLOCKS, EARTH, both_shapes, make, region, terrain

from planetcraft import Cell
from planetcraft.game.players.start import starting_place
from planetcraft.planet.lattice import SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.sun import local_hour
from planetcraft.planet.terrain.ground import Patch

AIR, WATER, LAVA, BEDROCK = map(BLOCKS.id_of, ("air", "water", "lava", "bedrock"))


def heights(land, count=64):
    step = land.lattice.size // count
    return np.array([land.survey(Patch(face, 0, 0, step, count)).height for face in range(6)])


@pytest.mark.parametrize("seed", [*range(12), -1, 2**64 - 1])
def test_every_seed_has_sea_and_peaks(seed):
    land = terrain(seed=seed)
    height = heights(land, 128)
    assert 0.3 < (height < SEA_LEVEL).mean() < 0.65
    assert (height > 151).mean() > 0.02
    assert height.max() <= land.ceiling


@pytest.mark.parametrize("size", [64, 4096, EARTH])
def test_relief_suits_the_size(size):
    land = terrain(size)
    height = heights(land)
    assert 0.3 < (height < SEA_LEVEL).mean() < 0.65
    assert 5 < height.max() - SEA_LEVEL < 0.35 * land.lattice.radius


def test_slopes_across_the_edges_of_the_cube_are_like_those_elsewhere():
    across, inside = [], []
    for face in range(6):
        height = terrain().survey(Patch(face, -1, -1, 1, 514)).height
        for rows in (height[:, 1:-1], height.T[:, 1:-1]):
            across.append(np.abs(rows[[0, -1]] - rows[[1, -2]]))
            inside.append(np.abs(rows[[2, -3]] - rows[[1, -2]]))
    assert np.mean(across) == pytest.approx(np.mean(inside), rel=0.15)


@both_shapes
def test_caves_of_v1_are_roomy_hold_lava_deep_down_and_never_meet_the_sea(size):
    blocks = region(terrain(size, 3, "v1"), 4, 4, 20)
    assert (blocks[..., :4] == BEDROCK).all()
    assert BEDROCK not in blocks[..., 4:]
    assert 0.05 < np.isin(blocks[..., 4:96], (AIR, LAVA)).mean() < 0.3
    assert LAVA in blocks[..., :20]
    assert LAVA not in blocks[..., 20:]
    wet, dry = BLOCKS.table.liquid[blocks] == WATER, blocks == AIR
    assert wet.any()
    assert not (wet[..., 1:] & dry[..., :-1]).any()
    for water, air in ((wet, dry), (wet.swapaxes(0, 1), dry.swapaxes(0, 1))):
        assert not (water[1:] & air[:-1] | water[:-1] & air[1:]).any()


def test_a_few_caves_open_to_the_sky():
    land = terrain(seed=3)
    height = land.survey(Patch(0, 0, 0, 1, 320)).height
    tops = np.take_along_axis(region(land, 0, 0, 20), height[..., None] - 1, 2)
    assert 0.0002 < (tops == AIR).mean() < 0.03


@both_shapes
def test_the_level_recipe_is_a_bare_plain(size):
    world = make(size)
    column = [world.block(Cell(0, 0, 511, layer)) for layer in range(256)]
    assert column == ["bedrock"] * 4 + ["stone"] * 120 + ["dirt"] * 3 + ["grass"] + ["air"] * 128


@both_shapes
def test_a_chunk_depends_on_the_seed_and_the_place_alone(size):
    keys = [ChunkKey(0, 0, 31), ChunkKey(0, 1, 31), ChunkKey(0, 9, 4)]
    first, second = terrain(size, 5), terrain(size, 5)
    made = [first.generate(key) for key in keys]
    assert np.array_equal(made[::-1], [second.generate(key) for key in keys[::-1]])
    assert not np.array_equal(made[0], terrain(size, 6).generate(keys[0]))


@pytest.mark.parametrize("size", [0, 64, 512, EARTH])
@pytest.mark.parametrize("seed", range(4))
def test_a_player_starts_on_dry_land_in_daylight(size, seed):
    world = make(size, "default", seed)
    player = world._simulation.join()
    start = player.position
    world.step(1)
    eye = world.cell_at(player.gaze().eye)
    assert player.position == pytest.approx(start, abs=1e-6)
    assert (world.block(eye), world.light(eye)[0]) == ("air", 15)
    assert eye.layer > SEA_LEVEL
    assert 8 < local_hour(world._lattice, start, world._game.hour) < 12


@pytest.mark.parametrize(("size", "seed"), [(0, 1), (64, 4), (4096, 1), (4096, 3), (EARTH, 5)])
def test_a_player_does_not_start_on_a_ledge(size, seed):
    chunks = make(size, "default", seed)._chunks
    start, _ = starting_place(chunks)
    around = chunks.terrain.survey(Patch(start.face, start.i - 3, start.j - 3, 1, 7)).height
    steps = abs(np.indices(around.shape) - 3).sum(axis=0)
    assert ((abs(around - start.layer) <= steps) & (around >= SEA_LEVEL)).mean() > 0.75


@pytest.mark.parametrize(("size", "seed"), [(2**16, 0), (EARTH, 1), (EARTH, 2), (EARTH, 7)])
def test_on_a_large_planet_a_player_starts_by_water_among_several_biomes(size, seed):
    chunks = make(size, "default", seed)._chunks
    face, i, j, _ = starting_place(chunks)[0]
    around = chunks.terrain.spot_checks(Patch(face, i - 1024, j - 1024, 32, 64))
    assert 0.15 < (around.height < SEA_LEVEL).mean() < 0.7
    assert (np.bincount(around.biome.ravel()) > 0.04 * around.biome.size).sum() >= 4


@pytest.mark.long
def test_another_processor_generates_the_same_bits(tmp_path):
    script = (
        "import hashlib, planetcraft as p; from planetcraft.planet.seams import ChunkKey as K;"
        "worlds = p.World.planet(1), p.World.flat(1), p.World.planet(1, 2**23);"
        "keys = [K(0, i, j) for i in range(0, 32, 3) for j in range(0, 32, 3)];"
        "made = (w._chunks.terrain.generate(key).tobytes() for w in worlds for key in keys);"
        "print(hashlib.sha256(b''.join(made)).hexdigest())"
    )
    # The oldest x86-64 or Arm, with no fused multiply-add and no wide vectors.
    oldest = {"NUMBA_CPU_NAME": "generic", **cache_in(tmp_path)}
    here, there = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | cpu)
        for cpu in ({}, oldest)
    )
    assert len(here) > 64
    assert here == there


@both_shapes
def test_ores_lie_in_their_layers(size):
    land = terrain(size, seed=2)
    blocks = region(land, 0, 0, 12)
    for ore in land.recipe.ores:
        layers = np.nonzero(blocks == land.blocks.id_of(ore.name))[2]
        assert len(layers) > 100
        assert ore.layers[0] - 15 < layers.min() < layers.max() < ore.layers[1] + 15


@pytest.mark.parametrize("size", [64, 512, 4096, EARTH])
@pytest.mark.parametrize("seed", range(3))
def test_nothing_grows_or_is_built_above_the_ceiling(size, seed):
    land = terrain(size, seed)
    tops = [
        land.top_view(Patch(face, 0, 0, max(size // 128, 1), min(size, 128))).height
        for face in range(6)
    ]
    assert np.max(tops) <= land.ceiling
