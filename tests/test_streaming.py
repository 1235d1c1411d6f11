"""The land and the renderer from frame to frame, as the game runs them."""

import subprocess
import sys
from dataclasses import replace
from itertools import count, product
from mmap import PAGESIZE
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
from scenes import (
    EARTH,
    REGISTRY,
    above,
    both_shapes,
    everywhere,
    fill,
    long_for,
    make,
    normalized,
    plain,
    point,
    up_at,
)
from stream import Viewer

from planetcraft import Cell
from planetcraft.game.weather.fronts import severity_at
from planetcraft.game.weather.lightning import strikes_near
from planetcraft.meshing.far import Node
from planetcraft.planet.lattice import layer_from_altitude, position_from_grid
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.sun import prime_hour
from planetcraft.planet.terrain.underground.styles import CaveAir
from planetcraft.render.device import GPU, SOFTWARE
from planetcraft.render.factory import make_renderer
from planetcraft.render.gl.batches import Call
from planetcraft.render.gl.context import Target
from planetcraft.render.software.throttle import MOST_QUADS, DrawThrottle
from planetcraft.render.view import Boxes, Held, Immersion, Outline, PointLight
from planetcraft.scene import streamer
from planetcraft.scene.lightning import bolt_of
from planetcraft.scene.photo import headless_renderer
from planetcraft.scene.player_view import PlayerView
from planetcraft.scene.quadtree import Focus, grow_tree
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.shader_warm_up import stand_in_view, warm_up_shaders
from planetcraft.scene.streamer import InlineExecutor
from planetcraft.scene.warm_up import JOBS, warm_up
from planetcraft.scene.weather import WeatherScene
from planetcraft.settings import RenderSettings


@pytest.fixture(autouse=True)
def context():
    with headless_renderer().gl:
        yield


def overhead(world, layers=6):
    ground = world.surface(0.01, 0.01)
    return ground, point(world, above(ground, layers)), -up_at(world, ground)


@both_shapes
def test_the_nearest_chunks_come_first(size):
    viewer = Viewer(make(size))
    ground, eye, _ = overhead(viewer.world)
    while len(viewer.streamer.meshes.chunks.slots) < 4:
        viewer.update(eye)
        viewer.workers.finish(1)
    home = chunk_of(ground)
    assert all(
        abs(key.i - home.i) <= 1 and abs(key.j - home.j) <= 1
        for key in viewer.streamer.meshes.chunks.slots
    )


@both_shapes
def test_an_edit_and_its_shadow_show_in_the_next_frame_without_any_worker(size):
    viewer = Viewer(make(size))
    ground, eye, down = overhead(viewer.world, 10)
    viewer.settle(eye)
    before = viewer.frame(eye, down, hour=9)
    fill(viewer.world, above(ground), 0, 5, "snow")
    after = viewer.frame(eye, down, hour=9)
    assert after[45, 80].min() > 180 > before[45, 80].min()
    assert (after < 0.85 * before).all(axis=2)[:, :68].sum() > 40
    fill(viewer.world, above(ground), 0, 5, "air")
    assert np.abs(viewer.frame(eye, down, hour=9) - before).max() < 6


def test_a_mesh_made_before_an_edit_is_dropped():
    viewer = Viewer(make(0), view="albedo")
    ground, eye, down = overhead(viewer.world)
    while Node(0, *chunk_of(ground)) not in viewer.streamer._jobs:
        viewer.workers.finish()
        viewer.update(eye)
    viewer.workers.finish()
    viewer.world.set_block(ground, "snow")
    viewer.settle(eye)
    assert viewer.frame(eye, down)[45, 80].min() > 200


def test_an_exception_in_a_worker_reaches_the_main_thread():
    viewer = Viewer(make(64))
    viewer.update((50, 0, 0))
    viewer.workers.queue[0][0].set_exception(MemoryError("in a worker"))
    with pytest.raises(MemoryError, match="in a worker"):
        viewer.update((50, 0, 0))


@pytest.mark.parametrize("size", long_for([512, EARTH], EARTH))
def test_slow_workers_leave_no_hole_on_the_way_to_orbit_and_back(size):
    viewer = Viewer(make(size, "default", 1), view="normals", quality="low")
    _, eye, down = overhead(viewer.world, 30)
    viewer.settle(eye)
    climb, radius = np.geomspace(1, 2.5 * size, 30), 0.7 * size
    for altitude in (*climb, *climb[::-1]):
        viewer.workers.finish(6)
        here = eye - altitude * down + (0, 0.3 * altitude, 0)
        up, limb = normalized(here), np.arcsin((radius - 30) / np.linalg.norm(here))
        # Straight down, and then at land just short of the horizon.
        for angle in (0, 0.93 * limb):
            direction = np.sin(angle) * normalized(np.cross(up, (0, 0, 1))) - np.cos(angle) * up
            assert viewer.frame(here, direction)[45:55, 78:82].any(axis=2).all()


@everywhere
def test_a_fast_eye_leaves_land_far_below_to_the_tiles_until_it_slows(site):
    world, ground = plain(site)
    fill(world, ground, 0, 100, "stone")
    viewer = Viewer(world, quality="low")
    chunks = viewer.streamer.meshes.chunks.slots
    for layers in (118, 110) * 12:
        viewer.update(point(world, above(ground, layers)), teleported=False, seconds=0.1)
        viewer.workers.finish()
    assert not viewer.streamer.has_holes
    assert set(chunks) == {chunk_of(ground)}
    viewer.settle(point(world, above(ground, 110)))
    assert len(chunks) > 20


@both_shapes
def test_a_journey_holds_no_more_at_its_end_than_near_its_start(size):
    viewer, held = Viewer(make(size * 8), quality="low"), []
    for leg in range(24):
        viewer.settle(point(viewer.world, Cell(0, 100 + 150 * leg, 900, 130)))
        land = viewer.streamer.meshes
        held.append((len(viewer.world._chunks), len(land.chunks.slots) + len(land.tiles.slots)))
    assert (np.max(held[12:], axis=0) < 1.15 * np.max(held[:12], axis=0)).all()


def test_the_tree_grows_with_the_logarithm_of_the_size():
    counts = []
    for size in (2**11, 2**17, 2**23):
        world = make(size)
        eye = world.center(Cell(0, size // 3, size // 3, 140))
        counts.append(len(grow_tree(Focus(world._lattice, eye, 128.0, 5.0, 200.0)).nodes))
    assert counts[2] - counts[1] < 1.3 * (counts[1] - counts[0])


@pytest.mark.parametrize("column", [(0, EARTH // 3, EARTH // 3), (0, 0, EARTH // 2), (5, 0, 0)])
def test_the_largest_planet_wants_few_tiles_at_any_altitude(column):
    shape = make(EARTH)._lattice
    for altitude in np.geomspace(1, 3 * shape.radius, 25):
        eye = position_from_grid(shape, *column, layer_from_altitude(shape, altitude))
        assert 6 <= len(grow_tree(Focus(shape, eye, 128.0, 5.0, 221.0)).nodes) < 1800


@pytest.mark.parametrize("size", [2048, EARTH])
@pytest.mark.parametrize("share", [(0, 0), (0, 0.5), (0.1, 0.1)])
def test_the_view_distance_counts_blocks_where_they_are_narrow(size, share):
    def chunks(world, *column):
        eye = position_from_grid(world._lattice, 0, *column, 130)
        return sum(
            node.level == 0
            for node in grow_tree(Focus(world._lattice, eye, 128.0, 5.0, 221.0)).nodes
        )

    wanted = chunks(make(size), share[0] * size, share[1] * size)
    assert wanted == pytest.approx(chunks(make(0), 0, 0), rel=0.1)


def test_land_that_was_left_behind_is_dropped_before_the_new_is_built(monkeypatch):
    monkeypatch.setattr(streamer, "_SPARE_MESHES", 20)
    viewer = Viewer(make(4096), quality="low")
    for face in (0, 2):
        viewer.settle(point(viewer.world, Cell(face, 900, 900, 130)))
    land = viewer.streamer.meshes
    assert len(land.chunks.slots) + len(land.tiles.slots) == len(viewer.streamer._tree.nodes) + 20


def test_the_body_that_was_left_gives_back_its_blocks_and_keeps_its_edits():
    world, cell = make(64), Cell(0, 63, 63, 128)
    world.set_block(cell, "lamp")
    chunks, scenery = world._chunks, Scenery(headless_renderer().gl, world._game, InlineExecutor())
    chunks.keep_around("a friend", {chunk_of(cell)})
    pool, far_off = chunks.store.columns, (0.0, 0.0, 1.2 * world.moon._lattice.radius)
    scenery.choose("moon")
    scenery.follow(far_off, RenderSettings(view_distance=32, quality="low"))
    scenery.work(lambda: True)
    assert chunk_of(cell) in chunks
    chunks.keep_around("a friend", set())
    scenery.work(lambda: False)
    assert len(chunks) > 0
    scenery.work(lambda: True)
    assert len(chunks) == 0
    assert chunks.store.columns is not pool
    assert (world.block(cell), world.light(above(cell))[1]) == ("lamp", 14)


def test_what_is_in_hand_is_lit_by_a_cave_s_glow():
    viewer, held = Viewer(make(0)), Held(REGISTRY.blocks.id_of("snow"), 0.0, 0.0)
    view = (0, 0, 400), (0, 1, 0)
    dark = {"hour": 0, "eye_light": (0.0, 0.0)}
    in_hand = (viewer.frame(*view, held=held, **dark) != viewer.frame(*view, **dark)).any(axis=2)
    unlit, lit = (
        viewer.frame(*view, held=held, cave_air=CaveAir((0, 0, 0), (it, it, it), 1.0, 9.0), **dark)
        for it in (0.0, 1.0)
    )
    assert np.median(lit[in_hand]) > np.median(unlit[in_hand]) + 60


def test_shadows_glide_with_the_sun_and_hold_still_for_a_moving_eye():
    viewer = Viewer(make(0))
    ground, eye, down = overhead(viewer.world, 12)
    fill(viewer.world, above(ground), 0, 8, "stone")
    viewer.settle(eye)
    frames = [viewer.frame(eye, down, hour=8 + n / 1000, seconds=n / 20) for n in range(130)]
    assert np.abs(frames[-1] - frames[0]).max() > 8
    assert np.abs(np.diff(frames, axis=0)).max() <= 4
    for step in range(100):
        viewer.frame(np.add(eye, (step / 7, step / 9, 0)), down, hour=8.13, seconds=7 + step / 20)
    assert np.abs(viewer.frame(eye, down, hour=8.13) - frames[-1]).mean() < 0.5


def test_a_point_light_lights_a_cave_and_fades_with_distance():
    viewer, floor = Viewer(make(64), quality="low"), Cell(0, 0, 0, 100)
    fill(viewer.world, floor, 8, 4, "air")
    eye = point(viewer.world, above(floor, 3))
    viewer.settle(eye)
    lit = viewer.frame(eye, -eye, lights=(PointLight(tuple(eye), (1.5, 0.9, 0.4), 8.0),))
    assert lit[45, 80].mean() > 1.3 * lit[0, 0].mean() > 1.3 * viewer.frame(eye, -eye).mean()


@both_shapes
def test_a_dark_point_light_brings_back_no_shadow_of_a_box_that_has_gone(size):
    viewer = Viewer(make(size))
    ground, eye, down = overhead(viewer.world, 12)
    viewer.settle(eye)
    middle = np.array([point(viewer.world, above(ground, 4))])
    box = Boxes(middle, 2 * np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.ones((1, 2)))
    hour = prime_hour(viewer.world._lattice, eye, 9)
    bare = viewer.frame(eye, down, hour=hour)
    assert np.abs(viewer.frame(eye, down, hour=hour, boxes=(box,)) - bare).max() > 30
    unlit = PointLight(tuple(eye), (0, 0, 0), 1.0)
    assert np.abs(viewer.frame(eye, down, hour=hour, lights=(unlit,)) - bare).max() <= 1


def test_a_throttle_waits_between_draws():
    gl, numbers = Mock(), np.arange(10)
    call = Call(0, numbers, np.full(10, 6 * (MOST_QUADS // 2 + 1)), numbers)
    parts = DrawThrottle(gl).paced([call])
    assert [it.offsets.tolist() for it in parts] == numbers.reshape(5, 2).tolist()
    assert gl.finish.call_count == 4


def test_after_warming_up_every_kernel_is_compiled_and_play_compiles_none():
    script = """
from planetcraft import Controls, World, jit
from planetcraft.scene.compilers import Compilers
from planetcraft.scene.warm_up import JOBS, warm_up
import planetcraft.client.game_loop

def odd_ones():
    return [kernel.__name__ for kernel in jit.KERNELS if len(kernel.signatures) != 1]

for world in (World.planet(1, 64), World.flat(1)):
    warm_up(world._game.registry, JOBS)
    assert not odd_ones(), odd_ones()
    player = world._simulation.join()
    player.controls = Controls(forward=1, jump=True)
    world.step(5)
    world.photo(player.gaze().eye, player.collider.forward, (16, 9))
    assert not odd_ones(), odd_ones()

# A later start finds them all in the cache, and leaves the compilers alone.
assert len(list(jit.CACHE.rglob("*.nbi"))) == len(jit.KERNELS)
Compilers(JOBS).wait()
assert not Compilers(JOBS).are_needed
"""
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr


def machine_code():
    """Where the code lies that has been compiled in this process, llvmpipe's included."""
    maps = psutil.Process().memory_maps(grouped=False)
    spans = (it.addr.split("-") for it in maps if "x" in it.perms and it.path == "[anon]")
    return {page for low, high in spans for page in range(int(low, 16), int(high, 16), PAGESIZE)}


@pytest.mark.parametrize(
    ("quality", "size", "profile"),
    [("low", (1280, 720), SOFTWARE), ("high", (320, 180), SOFTWARE), ("high", (256, 192), GPU)],
)
def test_after_a_warm_up_play_compiles_no_shader_and_raises_no_error(
    quality, size, profile, monkeypatch
):
    viewer, gl = Viewer(make(512, "default", 1), quality=quality), headless_renderer().gl
    monkeypatch.setattr(headless_renderer(), "renderer", make_renderer(gl, profile))
    renderer, simulation = headless_renderer().renderer, viewer.world._simulation
    player = simulation.join()
    eyes, gaze = PlayerView(simulation.game, player), player.gaze()
    warm_up(REGISTRY, JOBS)
    # As at a start: before there is any land.
    view = stand_in_view(REGISTRY, viewer.world._lattice, viewer.settings, has_clouds=True)
    screen = Target(gl, size).framebuffer
    for _ in warm_up_shaders(renderer, viewer.streamer.meshes, view, screen):
        pass
    viewer.settle(gaze.eye)
    assert screen.viewport == (0, 0, *size)
    terrain, seconds = viewer.world._chunks.terrain, count(500, 10)
    stormy = next(it for it in seconds if severity_at(terrain, gaze.eye, it) > 0.9)
    strike = next(strikes_near(terrain, gaze.eye, stormy, stormy + 9000))
    storm = WeatherScene(viewer.world._chunks).around(gaze.eye, stormy, viewer.settings)
    storm = storm._replace(flash=1.0, bolts=(bolt_of(terrain.lattice, strike),))
    assert len(storm.columns)
    known, code = set(renderer.programs.linked), machine_code()
    for seconds, slot, hour, style in product((0, 4), (0, 7), (0, 12), ("natural", "ink")):
        simulation.step(seconds)
        player.slot, eyes.third_person = slot, bool(hour)
        view = replace(
            eyes.view(replace(viewer.settings, style=style), REGISTRY.textures, True, True),
            hour=hour,
            target=Outline(Cell(0, 0, 0, 0), ((0, 0, 0, 16, 16, 8),)),
        )
        for changes in (
            {},
            {"immersion": Immersion(True, 1)},
            {"eye": tuple(np.multiply(view.eye, 2).tolist())},
            {"eye": (180.0, 0.0, 330.0), "forward": (0.0, 1.0, 0.0)},  # under an aurora
            {"weather": storm},
        ):
            renderer.draw(viewer.streamer.meshes, replace(view, **changes), screen)
    assert view.boxes
    assert set(renderer.programs.linked) == known
    assert not machine_code() - code
    assert gl.error == "GL_NO_ERROR"


def test_a_flow_is_meshed_by_workers_and_shows_in_the_end():
    viewer = Viewer(make(0), quality="low")
    ground, eye, down = overhead(viewer.world)
    viewer.world.set_block(above(ground), "lava")
    viewer.settle(eye)
    viewer.world.step(5)
    for workers_ran in (False, True):
        red, green, _ = viewer.frame(eye, down)[45, 100]
        assert (red > green) == workers_ran
        viewer.settle(eye)


@pytest.mark.parametrize("size", long_for([512, 0], 0))
def test_a_sky_that_is_kept_from_frame_to_frame_looks_like_a_fresh_one(size, monkeypatch):
    viewer, tables = Viewer(make(size * 8, "default", 1), quality="low"), []
    _, eye, down = overhead(viewer.world, 30)
    viewer.settle(eye)
    kept, fresh = (make_renderer(headless_renderer().gl, GPU) for _ in range(2))
    draw_table = kept._atmosphere._sky.draw_table
    monkeypatch.setattr(kept._atmosphere._sky, "draw_table", lambda: tables.append(draw_table()))
    for step in range(60):
        gaze = np.add((0.1, 1, 0.02 * (step // 20)), -0.3 * down)
        view = np.add(eye, (0, 0.004 * step, 0)), gaze
        when = {
            "seconds": step / 144,
            "hour": prime_hour(viewer.world._lattice, eye, 17) + step / 7200,
        }
        pictures, fresh._atmosphere._prepared_for = [], None
        for renderer in (kept, fresh):
            monkeypatch.setattr(headless_renderer(), "renderer", renderer)
            pictures.append(viewer.frame(*view, **when))
        assert np.abs(pictures[0] - pictures[1]).mean() < 0.3
    assert 1 < len(tables) < 8


@both_shapes
def test_shadows_are_there_in_the_first_frame_after_a_teleport(size):
    viewer, frames = Viewer(make(size)), []
    for column in (100, 400):
        ground = Cell(0, column, 250, 127)
        fill(viewer.world, above(ground), 0, 8, "stone")
        viewer.settle(eye := point(viewer.world, above(ground, 12)))
        view, hour = (eye, -up_at(viewer.world, ground)), prime_hour(viewer.world._lattice, eye, 9)
        # The sun stays where it is, since moving it would start the maps afresh anyway.
        when = frames[0][1] if frames else hour
        frames.append((viewer.frame(*view, hour=when), when))
    settled = [viewer.frame(*view, hour=when, seconds=step) for step in range(90)][-1]
    assert np.abs(frames[1][0] - settled).mean() < 0.3
