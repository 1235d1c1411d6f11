import numpy as np
import pytest
from scenes import (
    CORNER_COLUMNS,
    EDGE_COLUMNS,
    above,
    both_shapes,
    everywhere,
    fill,
    make,
    plain,
    steps_from,
)

from planetcraft import Cell
from planetcraft.content.sides import TOP
from planetcraft.game.constants import PLANET
from planetcraft.meshing import layout
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.planet.seams import chunk_of
from planetcraft.world.block_updates import WORK_A_TICK


def wet(world, cells, liquid="water"):
    return {cell for cell in cells if world.block(cell) == liquid}


def is_source(world, cell):
    return world._chunks.blocks.rules.source[world._chunks.block(cell)]


@everywhere
@pytest.mark.parametrize(("liquid", "reach"), [("water", 7), ("lava", 3)])
def test_a_source_spreads_and_drains_when_it_goes(site, liquid, reach):
    world, source = plain(site)
    steps = steps_from(world, source, 9)
    world.set_block(source, liquid)
    world.step(8)
    assert wet(world, steps, liquid) == {cell for cell in steps if steps[cell] <= reach}
    assert world._game.body(PLANET).updates.waiting == 0
    world.set_block(source, "air")
    world.step(10)
    assert {world.block(cell) for cell in steps} == {"air"}


def test_lava_crosses_every_edge_and_corner():
    world = make(64)
    for column in EDGE_COLUMNS + CORNER_COLUMNS:
        steps = steps_from(world, Cell(*column, 128), 4)
        world.set_block(Cell(*column, 128), "lava")
        world.step(4.5)
        assert wet(world, steps, "lava") == {cell for cell in steps if steps[cell] <= 3}
        for cell in steps:
            world._chunks.set_block(cell, 0)


def test_lava_is_slower_than_water():
    reached = {}
    for liquid in ("water", "lava"):
        world, source = plain("flat")
        world.set_block(source, liquid)
        world.step(1.2)
        reached[liquid] = max(
            n for c, n in steps_from(world, source, 7).items() if world.block(c) == liquid
        )
    assert reached == {"water": 5, "lava": 1}


@everywhere
def test_water_falls_off_a_cliff_and_spreads_again_below(site):
    world, foot = plain(site)
    fill(world, foot, 1, 6, "stone")
    world.set_block(above(foot, 6), "water")
    world.step(12)
    for layer, reach in ((134, {0, 1, 2}), (131, {2}), (128, set(range(2, 10)))):
        steps = steps_from(world, foot._replace(layer=layer), 11)
        assert {steps[cell] for cell in wet(world, steps)} == reach
    world.set_block(above(foot, 6), "air")
    world.step(12)
    assert not wet(world, steps)


def test_a_flow_slopes_down_from_its_source_without_a_gap():
    world = make(0)
    world.set_block(Cell(0, 8, 8, 128), "water")
    world.step(5)
    key = chunk_of(Cell(0, 8, 8, 128))
    mesh = mesh_chunk(world._chunks.blocks, key, *world._chunks.padded(key))
    words = mesh.quads[mesh.starts[layout.TRANSLUCENT_GROUP * layout.SECTIONS] :].reshape(-1, 2)
    words = words[words[:, 1] >> layout.SIDE.shift & 7 == TOP, 0]
    i, j, up = (
        words >> f.shift & (1 << f.bits) - 1 for f in (layout.AT_I, layout.AT_J, layout.AT_LAYER)
    )
    heights = sorted(
        {(a, c) for a, b, c in zip(i, j, up, strict=True) if b == 9 * 16 and a >= 10 * 16}
    )
    assert len(heights) == 8
    assert (np.diff(np.array(heights, int)[:, 1]) < 0).all()


@everywhere
def test_water_and_lava_make_stone_where_they_meet(site):
    world, here = plain(site)
    steps = steps_from(world, here, 12)
    world.set_block(here, "lava")
    world.set_block(min(cell for cell in steps if steps[cell] == 9), "water")
    world.step(15)
    assert wet(world, steps, "stone")
    assert not any(wet(world, world.neighbors(cell)) for cell in wet(world, steps, "lava"))


@everywhere
@pytest.mark.parametrize(("liquid", "fills"), [("water", True), ("lava", False)])
def test_a_hole_in_a_pool_fills_with_a_source_only_if_it_is_water(site, liquid, fills):
    world, middle = plain(site, 127)
    fill(world, middle, 3, 1, liquid)
    hole = fill(world, middle, 1, 1, "air")
    world.step(6)
    assert wet(world, hole, liquid) == hole
    assert {is_source(world, cell) for cell in hole} == {fills}


@everywhere
def test_a_column_of_sand_falls_whole_and_sinks_through_water(site):
    world, floor = plain(site, 125)
    fill(world, floor, 1, 3, "water")
    fill(world, above(floor, 12), 0, 2, "sand")
    world.step(4)
    assert [world.block(above(floor, up)) for up in range(15)] == ["sand"] * 2 + ["water"] + [
        "air"
    ] * 12


@everywhere
def test_what_loses_its_support_goes(site):
    world, cell = plain(site)
    world.set_block(cell, "poppy")
    world.set_block(above(cell, -1), "air")
    assert world.block(cell) == "air"

    bed = above(cell, -20)
    stalk = fill(world, bed, 0, 4, "kelp")
    world.set_block(above(bed, -1), "water")
    assert wet(world, stalk) == stalk

    wall, torch = above(cell, 5), world.neighbors(above(cell, 5))[0]
    world.set_block(wall, "brick")
    world.set_block(torch, "torch")
    world.step(1)
    assert world.block(torch) == "torch"
    world.set_block(wall, "air")
    world.step(0.1)
    assert world.block(torch) == "air"


@both_shapes
def test_a_flood_does_bounded_work_and_still_water_none(size, monkeypatch):
    world, cave = make(size), Cell(0, 0, 0, 110)
    hollow = fill(world, cave, 12, 3, "air")
    fill(world, above(cave, 4), 12, 2, "water")
    world.step(10)
    looks, read = [], world._chunks.block
    monkeypatch.setattr(world._chunks, "block", lambda cell: looks.append(cell) or read(cell))
    world.step(2)
    assert not looks
    fill(world, above(cave, 3), 10, 1, "air")
    busiest = 0
    while world._game.body(PLANET).updates.waiting:
        looks.clear()
        world.step(1 / 60)
        busiest = max(busiest, len(looks))
    assert 2 * WORK_A_TICK < busiest <= 12 * WORK_A_TICK
    assert {cell for cell in hollow if cell.layer == 110} <= wet(world, hollow)


def test_a_flow_makes_for_a_drop_beside_it():
    world = make(0)
    for j in range(-9, 10):
        fill(world, Cell(0, 3, j, 120), 0, 8, "air")
    world.set_block(Cell(0, 0, 0, 128), "water")
    world.set_block(Cell(0, 0, 1, 128), "stone")
    world.set_block(Cell(0, 1, 1, 128), "stone")
    world.step(6)
    assert [world.block(Cell(0, 2, j, 128)) for j in (0, 1)] == ["water", "air"]
    assert world.block(Cell(0, 3, 0, 121)) == "water"


@everywhere
def test_only_an_edit_that_could_move_something_waits_to_settle(site):
    world, cell = plain(site)
    for up, name in enumerate(("brick", "glass", "lamp")):
        world.set_block(above(cell, up), name)
    world.set_block(cell, "air")
    assert world._game.body(PLANET).updates.waiting == 0
    world.set_block(above(cell, 3), "sand")
    world.step(1)
    for up in (1, 2):
        world.set_block(above(cell, up), "air")
    assert world._game.body(PLANET).updates.waiting == 1
    world.step(1)
    assert world.block(cell) == "sand"
