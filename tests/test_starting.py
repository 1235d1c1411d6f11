"""A start compiles, loads and builds what the first frame needs, and keeps that for the next."""

import os
import subprocess
import sys

import numpy as np
import pytest
from desktop import cache_in
from scenes import EARTH, REGISTRY, above, make, point
from stream import Viewer

from planetcraft import Cell
from planetcraft.content import builtin
from planetcraft.planet.seams import chunk_of
from planetcraft.scene.photo import headless_renderer
from planetcraft.scene.streamer import NEARBY


@pytest.mark.parametrize(
    ("size", "columns"),
    [
        (0, [(0, 5, 5), (0, -9000, 700)]),
        (512, [(0, 256, 256), (3, 511, 300), (4, 0, 0)]),
        (EARTH, [(0, EARTH // 2, EARTH // 2), (5, 0, 0)]),
    ],
)
def test_an_arrival_ends_with_the_nearest_blocks_in_full_detail_and_no_hole(size, columns):
    with headless_renderer().gl:
        viewer = Viewer(make(size), view_distance=128, quality="low")
        world, streamer = viewer.world, viewer.streamer
        for column in columns:
            viewer.update(eye := point(world, Cell(*column, 130)))
            assert streamer.is_arriving
            while streamer.is_arriving:
                viewer.workers.finish(2)
                viewer.update(eye)
            meshes = streamer.meshes
            shown = {meshes.chunks.resident[slot].key for slot in meshes.shown_chunks.tolist()}
            ring, rim = {Cell(*column, 130)}, {Cell(*column, 130)}
            # In steps from cell to cell, so never farther than that many blocks.
            for _ in range(int(NEARBY) - 1):
                rim = {it for cell in rim for it in world.neighbors(cell) if it.layer == 130} - ring
                ring |= rim
            assert {chunk_of(cell) for cell in ring} <= shown
            assert streamer.pending
            assert not (size and streamer.has_holes)
            viewer.update(point(world, above(Cell(*column, 130), 10)))
            assert not streamer.is_arriving


@pytest.fixture
def content_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(builtin, "cache_folder", lambda: tmp_path)
    return tmp_path / "content"


def test_cached_content_is_the_same_and_as_frozen(content_cache, monkeypatch):
    fresh = builtin.builtin_registry.__wrapped__()
    monkeypatch.setattr(builtin, "read_registry", None)
    cached = builtin.builtin_registry.__wrapped__()
    assert (cached.blocks.state_names, cached.blocks.forms) == (
        fresh.blocks.state_names,
        fresh.blocks.forms,
    )
    assert (cached.animals, cached.sky) == (fresh.animals, fresh.sky)
    for name in ("table", "rules", "joins", "form_table"):
        for ours, theirs in zip(
            getattr(cached.blocks, name), getattr(fresh.blocks, name), strict=True
        ):
            assert np.array_equal(ours, theirs)
            assert not ours.flags.writeable
    assert np.array_equal(cached.textures.pixels, fresh.textures.pixels)
    with pytest.raises(TypeError):
        cached.animals["wolf"] = None


@pytest.mark.parametrize("fault", ["cut short", "a changed file", "no room"])
def test_content_is_read_again_if_its_cache_will_not_do(fault, content_cache, monkeypatch):
    builtin.builtin_registry.__wrapped__()
    if fault == "cut short":
        content_cache.write_bytes(content_cache.read_bytes()[:1000])
    elif fault == "no room":
        content_cache.unlink()
        content_cache.mkdir()
    else:
        (content_cache.parent / "tiles").mkdir()
        monkeypatch.setattr(builtin, "ASSETS", content_cache.parent)
    monkeypatch.setattr(builtin, "read_registry", lambda folder: REGISTRY.sky)
    assert builtin.builtin_registry.__wrapped__() == REGISTRY.sky


@pytest.mark.long
def test_a_compiler_can_use_what_another_has_left_in_the_cache(tmp_path):
    """With many cores, the process that has the rules finds light's kernels there."""
    environment = os.environ | cache_in(tmp_path / "cache")
    for job in ("light", "rules"):
        command = sys.executable, "-m", "planetcraft.scene.compilers", str(tmp_path), job
        subprocess.run(command, env=environment, check=True)
    script = """
from planetcraft import jit
from planetcraft.content.builtin import builtin_registry
from planetcraft.scene.compilers import uncached
from planetcraft.scene.warm_up import warm_up

assert uncached(["light", "rules", "mesher"]) == ["mesher"]
warm_up(builtin_registry(), ["light", "rules"])
assert not any(kernel.stats.cache_misses for kernel in jit.KERNELS)
"""
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_no_speed_of_flight_is_taken_for_a_teleport():
    with headless_renderer().gl:
        viewer = Viewer(make(0), quality="low")
        viewer.settle((0, 0, 130))
        viewer.streamer.follow((900.0, 0.0, 130.0), viewer.settings, teleported=False)
        assert viewer.streamer.pending
        assert not viewer.streamer.is_arriving
