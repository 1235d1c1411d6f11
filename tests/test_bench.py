"""The benchmark's scenes are what they claim to be, and what a frame costs stays in bounds."""

import gc
import json
import math
import subprocess
import sys
import tracemalloc

import moderngl
import numpy as np
import pytest
from PIL import Image
from scenes import both_shapes, long_for, make, point, up_at
from stream import Viewer

from planetcraft import Cell
from planetcraft.cli.bench.scenes import CLIMB_SECONDS, SCENES, SEED
from planetcraft.cli.main import main
from planetcraft.planet.lattice import position_from_ground
from planetcraft.planet.vectors import pitched
from planetcraft.render.device import GPU, SOFTWARE
from planetcraft.render.factory import make_renderer
from planetcraft.render.gl import arena, raw
from planetcraft.scene.photo import headless_renderer
from planetcraft.scene.streamer import InlineExecutor

GL_OBJECTS = moderngl.Buffer | moderngl.VertexArray | moderngl.Texture | moderngl.Framebuffer


@pytest.fixture
def renderer(monkeypatch):
    with headless_renderer().gl as gl:
        monkeypatch.setattr(headless_renderer(), "renderer", make_renderer(gl, SOFTWARE))
        yield headless_renderer().renderer


def settled(scene, **look):
    """A settled session, with the eye and its direction."""
    world = make(SCENES[scene].size, "default", SEED)
    pose = SCENES[scene].route(world._chunks.terrain)(0)
    eye = position_from_ground(world._lattice, pose.ground, pose.layer + 1.62)
    viewer = Viewer(world, (320, 180), view_distance=128, quality="low", **look)
    viewer.settle(eye)
    return viewer, eye, pitched(pose.forward, up_at(world, world.cell_at(eye)), pose.pitch)


@pytest.mark.parametrize(
    ("scene", "biome"), [("grassland", "plains"), ("forest", "forest"), ("flat", "forest")]
)
def test_a_scene_stands_in_its_biome_and_keeps_to_its_budget(scene, biome, renderer, monkeypatch):
    viewer, eye, direction = settled(scene, view="normals")
    world, here = viewer.world, viewer.world.cell_at(eye)
    assert world.biome(here) == biome
    assert world.raycast(eye, direction, 4) is None
    assert viewer.frame(eye, direction).any(axis=2).mean() > 0.5

    calls, render = [], moderngl.VertexArray.render
    monkeypatch.setattr(
        moderngl.VertexArray,
        "render",
        lambda *given, **named: calls.append(render(*given, **named)),
    )
    monkeypatch.setattr(arena, "multi_draw", lambda *given: calls.append(raw.multi_draw(*given)))
    for profile, most_triangles, most_calls in ((SOFTWARE, 20_000, 150), (GPU, 400_000, 30)):
        # With a worker, as in play. A photo's renderer keeps its order, at the cost of more calls.
        renderer = make_renderer(renderer.gl, profile, InlineExecutor())
        headless_renderer().renderer = renderer
        for _ in range(3):
            calls.clear()
            viewer.frame(eye, direction)
        assert 1000 < renderer.triangles < most_triangles
        assert len(calls) < most_calls


@pytest.mark.parametrize("size", long_for([512, 0], 0))
def test_a_journey_leaves_no_gl_objects_behind(size, renderer):
    viewer, counts = Viewer(make(size * 8)), []
    for leg in range(16):
        cell = Cell(0, 100 + 200 * leg, 900, 140)
        viewer.settle(point(viewer.world, cell))
        viewer.frame(point(viewer.world, cell), -up_at(viewer.world, cell), seconds=leg)
        assert not renderer.gl.objects
        counts.append(sum(isinstance(it, GL_OBJECTS) for it in gc.get_objects()))
    assert max(counts[10:]) < 1.15 * max(counts[:10])


@both_shapes
def test_a_frame_leaves_no_python_object_behind(size, renderer):
    viewer, cell, frames, snapshots = Viewer(make(size), (32, 18)), Cell(0, 9, 9, 130), 150, []
    eye = point(viewer.world, cell)
    viewer.settle(eye)
    viewer.frame(eye, -up_at(viewer.world, cell))
    tracemalloc.start()
    for _ in range(2):
        for _ in range(frames):
            viewer.frame(eye, -up_at(viewer.world, cell))
        gc.collect()
        sys._clear_type_cache()  # it keeps the names that numba looks attributes up by
        snapshots.append(tracemalloc.take_snapshot())
    tracemalloc.stop()
    worst = max(snapshots[1].compare_to(snapshots[0], "lineno"), key=lambda it: it.count_diff)
    assert worst.count_diff < frames, worst


@pytest.mark.parametrize("scene", ["climb", "earth"])
def test_a_climb_goes_from_among_trees_to_orbit_and_back(scene):
    world = make(SCENES[scene].size, "default", SEED)
    route, shape = SCENES[scene].route(world._chunks.terrain), world._lattice
    start, top, end = (
        position_from_ground(shape, pose.ground, pose.layer)
        for pose in map(route, (0, CLIMB_SECONDS, 2 * CLIMB_SECONDS))
    )
    assert world.biome(world.cell_at(start)) == "forest"
    assert math.dist(start, top) == pytest.approx(2 * shape.radius)
    assert start == end


@pytest.mark.parametrize("scene", ["generate", "mesh"])
def test_throughput_is_reported_as_one_object(scene, capsys):
    assert main(["bench", "--scene", scene, "--seconds", "0.1", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["cells_per_second"] * report["ms_per_chunk"] / 1000 == pytest.approx(65536, 0.01)


def test_a_scene_is_played_without_a_display_and_touches_no_file_of_the_players(home, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    flags = "--scene flight --quality low --seconds 1 --window 320x180 --pictures shots --json"
    command = [sys.executable, "-m", "planetcraft", "bench", *flags.split()]
    report = json.loads(subprocess.check_output(command))
    assert 0 < report["median_ms"] <= report["p99_ms"]
    assert report["kernels_compiled"] == report["frames_with_holes"] == 0
    assert {"geometry", "lighting", "hud", "swap"} < set(report["passes_ms"])
    assert np.asarray(Image.open("shots/flight.png")).std() > 20
    assert not home.exists()


@pytest.mark.long
@pytest.mark.parametrize("scene", ["walk", "night"])
def test_a_scene_that_compares_reports_both_sides(scene):
    flags = f"--scene {scene} --quality low --seconds 1 --window 320x180 --json"
    command = [sys.executable, "-m", "planetcraft", "bench", *flags.split()]
    report = json.loads(subprocess.check_output(command))
    assert report["kernels_compiled"] == 0
    if scene == "walk":
        assert report["metres"] >= 1
        ratio = report["median_ms"] / report["standing_median_ms"]
        assert report["median_over_standing"] == pytest.approx(ratio, abs=0.01)
    else:
        assert report["over_day"] == pytest.approx(report["fps"] / report["day_fps"], abs=0.05)
