"""Meshes share a few large buffers, and a pass draws them in a few calls."""

import numpy as np
import pytest
from scenes import above, long_for, make, point, up_at
from stream import Viewer

from planetcraft.render.gl import arena
from planetcraft.render.gl.arena import OPAQUE_POOLS, TRANSLUCENT_POOLS, QuadArena
from planetcraft.render.gl.batches import CUTOUT, SOLID, TRANSLUCENT, batch_of
from planetcraft.render.gl.raw import function
from planetcraft.render.gl.tiles import tile_array
from planetcraft.render.gl.uniforms import PAGE_QUADS
from planetcraft.scene.photo import headless_renderer

TEXTURE_ARRAY, RGBA, UNSIGNED_BYTE = 0x8C1A, 0x1908, 0x1401


@pytest.fixture(autouse=True)
def gl():
    with headless_renderer().gl as context:
        yield context


def test_meshes_never_overwrite_one_another_and_empty_pools_are_freed(gl, rng, monkeypatch):
    monkeypatch.setattr(arena, "_POOL_PAGES", (256, 256))
    quads, held = QuadArena(gl), {}
    for slot in range(400):
        # Some are empty, and some larger than a pool.
        count = int(
            rng.choice([0, 1, PAGE_QUADS, 700, 5000, 300 * PAGE_QUADS], p=[0.2] * 4 + [0.19, 0.01])
        )
        mesh = rng.integers(2**32, size=(count, 4, 2), dtype=np.uint32)
        held[slot] = quads.allocate(rng.choice([OPAQUE_POOLS, TRANSLUCENT_POOLS]), mesh, slot), mesh
        if rng.random() < 0.6:
            quads.free(held.pop(rng.choice(list(held)))[0])
    for slot, (allocation, mesh) in held.items():
        assert np.array_equal(quads.read(allocation), mesh)
        if allocation.quads:
            quads.bind_pages(allocation.pool)
            table = np.frombuffer(quads.pools[allocation.pool].slot_table.read(), "u2")
            assert (table[(allocation.first + np.arange(len(mesh))) // PAGE_QUADS] == slot).all()
        quads.free(allocation)
    assert not quads.pools


def test_opaque_runs_are_grouped_by_pool_and_translucent_ones_go_farthest_first():
    pools = [0, 1, 0, 1]
    runs = [
        (kind, slot, 2, 3, pool, 10)
        for slot, pool in enumerate(pools)
        for kind in (SOLID, TRANSLUCENT)
    ]
    batch = batch_of(np.array(runs), None)
    assert [(it.pool, it.slots.tolist()) for it in batch.calls[SOLID]] == [(0, [0, 2]), (1, [1, 3])]
    assert [it.slots.tolist() for it in batch.calls[TRANSLUCENT]] == [[3], [2], [1], [0]]
    assert (batch.calls[CUTOUT], batch.triangles) == ([], 48)
    assert (batch.calls[SOLID][0].counts[0], batch.calls[SOLID][0].offsets[0]) == (18, 12 * 24)


@pytest.mark.parametrize("size", long_for([512, 0], 0))
def test_the_picture_does_not_depend_on_how_meshes_are_spread_over_pools(size, monkeypatch):
    pictures, pools = [], []
    for pages in (2048, 256):
        monkeypatch.setattr(arena, "_POOL_PAGES", (pages, pages))
        viewer = Viewer(make(size * 8, "default", 1), view_distance=96, quality="low")
        ground = viewer.world.surface(10, 20)
        viewer.settle(eye := point(viewer.world, above(ground, 25)))
        for _ in range(10):  # for the clouds' map to catch up
            picture = viewer.frame(eye, (0.3, 0.4, 0.5) - up_at(viewer.world, ground), hour=10)
        pictures.append(picture)
        pools.append(len(viewer.streamer.meshes.arena.pools))
    assert pools[1] > 2 * pools[0]
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 2).mean() < 0.002


@pytest.mark.parametrize("size", [(16, 16), (128, 256)])
def test_mipmaps_are_those_that_the_driver_would_make(size, gl, rng):
    pixels = rng.integers(256, size=(3, *size, 4), dtype=np.uint8)
    ours, drivers = tile_array(gl, pixels), gl.texture_array((*size[::-1], 3), 4, pixels)
    drivers.build_mipmaps()
    for level in range(max(size).bit_length()):
        found = np.zeros((2, 3, *(max(it >> level, 1) for it in size), 4), np.uint8)
        for array, into in zip((ours, drivers), found, strict=True):
            array.use(0)
            function(gl, "glGetTexImage", "iiiip")(
                TEXTURE_ARRAY, level, RGBA, UNSIGNED_BYTE, into.ctypes.data
            )
        assert np.abs(found[0].astype(int) - found[1]).max() <= 1 + level // 2
