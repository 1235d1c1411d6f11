"""The colour of grass and leaves, which changes from place to place."""

import numpy as np
import pytest
from scenes import (
    BLOCKS,
    EARTH,
    REGISTRY,
    above,
    both_shapes,
    fill,
    make,
    pixels,
    point,
    terrain,
    up_at,
)

from planetcraft import Cell
from planetcraft.content.sides import TOP
from planetcraft.content.terrain.land import Dryness
from planetcraft.meshing.far import Node
from planetcraft.planet.lattice import CHUNK, ground_from_grid
from planetcraft.planet.terrain.dryness import DrynessMap, dried
from planetcraft.planet.terrain.fields import NoiseFactory
from planetcraft.planet.terrain.ground import Patch
from planetcraft.scene.overview import SurfaceDiffs, overview_of


def evenly_dry(size, amount):
    world = make(size)
    land, noise = world._chunks.terrain, REGISTRY.recipe("v2").dryness.noise
    even = Dryness(noise, 0, ((0, np.arctanh(amount)), (1, np.arctanh(amount))))
    land.dryness = DrynessMap(land._ground, even, NoiseFactory(0, 512, 1.0))
    return world


@both_shapes
@pytest.mark.parametrize("amount", [-0.8, 0.8])
@pytest.mark.parametrize(("name", "changes"), [("grass", True), ("green_wool", False)])
def test_near_and_far_land_change_alike_and_wool_does_not(size, amount, name, changes):
    world, cell = evenly_dry(size, amount), Cell(0, 24, 24, 127)
    fill(world, cell, 6, 1, name)
    own = REGISTRY.textures.colors[BLOCKS.id_of(name), TOP]
    expected = dried(own, np.array(amount * changes)).astype(int)
    assert (np.abs(expected - own).max() > 20) == changes
    eye, down = point(world, above(cell, 3)), -up_at(world, cell)
    near = pixels(world, eye, down, (32, 32), view="albedo").mean(axis=(0, 1))
    assert near == pytest.approx(expected, abs=4)
    diffs, node = SurfaceDiffs(world._chunks), Node(1, 0, 0, 0)
    while diffs.unread:
        diffs.read_one()
    far = overview_of(world._chunks.terrain, REGISTRY.textures, node, 32, diffs.within(node))
    assert far.color[24, 24].tolist() == expected.tolist()


@pytest.mark.parametrize("size", [64, 512, EARTH])
def test_chunks_agree_at_every_corner_that_they_share(size):
    land, found = terrain(size, 1), {}
    firsts = 0, CHUNK, size - 2 * CHUNK, size - CHUNK
    for face, a, b in np.ndindex(6, 4, 4):
        corners = land.dryness.at_corners(Patch(face, firsts[a], firsts[b], CHUNK, 1))
        for (i, j), value in np.ndenumerate(corners):
            at = ground_from_grid(land.lattice, face, firsts[a] + i * CHUNK, firsts[b] + j * CHUNK)
            found.setdefault(tuple(np.round(at, 2)), []).append(value)
    assert {3, 4} <= set(map(len, found.values()))
    assert max(map(np.ptp, found.values())) == 0
    assert np.ptp([it[0] for it in found.values()]) > 0.5


@pytest.mark.parametrize("size", [512, 0, EARTH])
def test_a_near_tile_has_what_a_chunk_s_shader_blends(size):
    dryness = terrain(size, 2).dryness
    corners = dryness.at_corners(Patch(0, 48, 32, CHUNK, 1))
    share = (np.arange(CHUNK) + 0.5) / CHUNK
    weights = np.c_[1 - share, share]
    tile = dryness.over(Patch(0, 32, 32, 1, 32))
    assert tile[CHUNK:, :CHUNK] == pytest.approx(weights @ corners @ weights.T)


@pytest.mark.parametrize("step", [8, 64, 512])
def test_the_largest_planet_s_plains_vary_at_every_scale(step):
    dryness = terrain(EARTH, 2).dryness
    spreads = [dryness.over(Patch(face, 2**22, 2**22, step, 64)).std() for face in range(6)]
    assert np.median(spreads) > 0.15


def test_the_first_recipe_keeps_its_colours():
    assert not terrain(512, 1, "v1").dryness.over(Patch(0, 0, 0, 8, 64)).any()
