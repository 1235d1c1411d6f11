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
from stream import Workers

from planetcraft import Cell
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.world.store import SPARE_CHUNKS
from planetcraft.world.volume import Volume


def reference_light(world, cells):
    """Apply the rules until nothing changes. Light beyond `cells` is taken as it is."""
    table, states = world._chunks.blocks.table, {cell: world._chunks.block(cell) for cell in cells}
    around = {cell: world.neighbors(cell) for cell in cells if not table.opaque[states[cell]]}
    light = {cell: (0, int(table.light[block])) for cell, block in states.items()}
    light |= {n: world.light(n) for ns in around.values() for n in ns if n not in light}
    changed = True
    while changed:
        changed = False
        for cell, neighbors in around.items():
            sky, block = (max(light[n][channel] for n in neighbors) - 1 for channel in (0, 1))
            if light[neighbors[5]][0] == 15 and not table.shades[states[cell]]:
                sky = 15
            new = max(sky, light[cell][0]), max(block, light[cell][1])
            changed, light[cell] = changed or new != light[cell], new
    return {cell: light[cell] for cell in cells}


@everywhere
def test_light_after_random_edits_equals_a_full_recompute(site, rng):
    world, floor = plain(site, 121)
    cells = sorted(fill(world, floor, 5, 6, "air") | fill(world, above(floor, 6), 5, 3, "stone"))
    blocks = ["air"] * 5 + ["stone", "stone", "lamp", "leaves", "glass", "torch"]
    for _ in range(4):
        for _ in range(120):
            world.set_block(cells[rng.integers(len(cells))], rng.choice(blocks))
        assert {cell: world.light(cell) for cell in cells} == reference_light(world, cells)
    before = [world.light(cell) for cell in cells]
    for key in chunks_around(world._lattice, chunk_of(floor)):
        world._chunks.unload(key)
    assert [world.light(cell) for cell in cells] == before


def test_lamplight_crosses_every_edge_and_corner():
    world = make(64)
    for column in EDGE_COLUMNS + CORNER_COLUMNS:
        lamp = Cell(*column, 140)
        world.set_block(lamp, "lamp")
        assert all(world.light(c)[1] == 15 - n for c, n in steps_from(world, lamp, 5).items())
        world.set_block(lamp, "air")
        assert {world.light(cell) for cell in steps_from(world, lamp, 5)} == {(15, 0)}


@both_shapes
def test_generated_caves_are_dark_but_for_their_lava(size):
    world = make(size, "v1", 3)
    cells = [
        Cell(0, i, j, k) for i in range(0, 96, 3) for j in range(0, 96, 3) for k in (15, 16, 60)
    ]
    shores = [c for c in cells if world.block(c) == "air" and world.block(above(c, -1)) == "lava"]
    assert {world.light(cell) for cell in shores} == {(0, 14)}
    assert {world.light(c) for c in cells if c.layer == 60 and world.block(c) == "air"} == {(0, 0)}


@both_shapes
def test_far_chunks_unload_and_their_edits_survive(size):
    world, cell = make(size), Cell(0, 5, 5, 128)
    world.set_block(cell, "lamp")
    for i, j in np.ndindex(16, 16):
        world.block(Cell(0, 64 + 16 * i, 64 + 16 * j, 0))
    assert chunk_of(cell) not in world._chunks
    assert len(world._chunks) <= SPARE_CHUNKS
    assert (world.block(cell), world.light(above(cell))) == ("lamp", (15, 14))


def test_pinned_chunks_stay_loaded_with_only_a_few_besides():
    chunks = make(terrain="level", size=512)._chunks
    keys = [ChunkKey(0, *at) for at in np.ndindex(20, 20)]
    chunks.store.pin(keys[:200])
    for key in keys:
        chunks.snapshot(key)
    assert all(key in chunks for key in keys[:200])
    assert len(chunks) == 248


def test_a_chunk_that_was_edited_while_a_worker_made_it_is_not_taken():
    world, cell = make(64), Cell(0, 5, 5, 128)
    world._simulation.load_on(workers := Workers())
    world._chunks.request(chunk_of(cell))
    future, job, _ = workers.queue[0]
    future.set_running_or_notify_cancel()
    world.set_block(cell, "brick")
    world._chunks.unload(chunk_of(cell))
    future.set_result(job())
    world._chunks.receive(lambda: True)
    assert world.block(cell) == "brick"


@pytest.mark.parametrize(("i", "j", "count"), [(8, 8, 1), (0, 8, 2), (0, 0, 3), (15, 15, 4)])
def test_every_reader_of_the_change_log_learns_just_the_chunks_that_show_it(i, j, count):
    world = make(64)
    readers = [world._chunks.subscribe() for _ in range(3)]
    world.set_block(Cell(0, i, j, 100), "air")
    for reader in readers:
        assert list(map(len, reader.take())) == [1, count, 0, 0]
        assert not any(reader.take())


@pytest.mark.parametrize("size", [0, 64])
@pytest.mark.parametrize("forgets", [False, True])
def test_a_copy_that_is_replaced_while_unloaded_takes_its_light_with_it(size, forgets):
    world, lamp = make(size, "level"), Cell(0, 0, 5, 128)
    chunks = world._chunks
    beside = next(it for it in world.neighbors(lamp) if chunk_of(it) != chunk_of(lamp))
    chunks.set_block(lamp, chunks.blocks.id_of("lamp"))
    assert chunks.light(beside)[1] > 0
    chunks.unload(key := chunk_of(lamp))
    if forgets:
        chunks.forget(key)
    else:
        chunks.replace(key, Volume(chunks.terrain.generate(key)))
    assert chunks.light(beside)[1] == 0
