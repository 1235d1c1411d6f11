"""The land and the renderer from frame to frame, as the game runs them."""

import subprocess
import sys
from dataclasses import replace
from itertools import product
from mmap import PAGESIZE
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
from scenes import EARTH, above, both_shapes, fill, make, normalized, point, up_at
from stream import Session

from planetcraft import Cell
from planetcraft.content.blocks import builtin_blocks
from planetcraft.game.drafting import Draft
from planetcraft.game.hands import Hands
from planetcraft.game.start import start_player
from planetcraft.meshing.far import Node
from planetcraft.planet.lattice import layer_from_altitude, position_from_grid
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.sun import prime_hour
from planetcraft.render.gl.context import Target
from planetcraft.render.renderer import Renderer
from planetcraft.render.software.throttle import MOST_QUADS, DrawThrottle
from planetcraft.render.view import Boxes, Immersion, PointLight
from planetcraft.scene import streamer
from planetcraft.scene.first_person import FirstPerson
from planetcraft.scene.photo import headless_renderer
from planetcraft.scene.quadtree import Focus, grow_tree
from planetcraft.scene.shader_warm_up import warm_up_shaders
from planetcraft.scene.viewpoint import view_from
from planetcraft.scene.warm_up import warm_up


@pytest.fixture(autouse=True)
def context():
    with headless_renderer().gl:
        yield


def overhead(world, layers=6):
    ground = world.surface(0.01, 0.01)
    return ground, point(world, above(ground, layers)), -up_at(world, ground)


@both_shapes
def test_the_nearest_chunks_come_first(size):
    session = Session(make(size))
    ground, eye, _ = overhead(session.world)
    while len(session.streamer.meshes.slots) < 4:
        session.update(eye)
        session.workers.finish(1)
    home = chunk_of(ground)
    assert all(
        abs(key.i - home.i) <= 1 and abs(key.j - home.j) <= 1
        for key in session.streamer.meshes.slots
    )


@both_shapes
def test_an_edit_and_its_shadow_show_in_the_next_frame_without_any_worker(size):
    session = Session(make(size))
    ground, eye, down = overhead(session.world, 10)
    session.settle(eye)
    before = session.frame(eye, down, hour=9)
    fill(session.world, above(ground), 0, 5, "snow")
    after = session.frame(eye, down, hour=9)
    assert after[45, 80].min() > 180 > before[45, 80].min()
    assert (after < 0.85 * before).all(axis=2)[:, :68].sum() > 40
    fill(session.world, above(ground), 0, 5, "air")
    assert np.abs(session.frame(eye, down, hour=9) - before).max() < 6


def test_a_mesh_made_before_an_edit_is_dropped():
    session = Session(make(0), view="albedo")
    ground, eye, down = overhead(session.world)
    while Node(0, *chunk_of(ground)) not in session.streamer._jobs:
        session.workers.finish()
        session.update(eye)
    session.workers.finish()
    session.world.set_block(ground, "snow")
    session.settle(eye)
    assert session.frame(eye, down)[45, 80].min() > 200


def test_an_exception_in_a_worker_reaches_the_main_thread():
    session = Session(make(64))
    session.update((50, 0, 0))
    session.workers.queue[0][0].set_exception(MemoryError("in a worker"))
    with pytest.raises(MemoryError, match="in a worker"):
        session.update((50, 0, 0))


@pytest.mark.parametrize("size", [512, EARTH])
def test_slow_workers_leave_no_hole_on_the_way_to_orbit_and_back(size):
    session = Session(make(size, "default", 1), view="normals", quality="low")
    _, eye, down = overhead(session.world, 30)
    session.settle(eye)
    climb, radius = np.geomspace(1, 2.5 * size, 30), 0.7 * size
    for altitude in (*climb, *climb[::-1]):
        session.workers.finish(6)
        here = eye - altitude * down + (0, 0.3 * altitude, 0)
        up, limb = normalized(here), np.arcsin((radius - 30) / np.linalg.norm(here))
        # Straight down, and then at land just short of the horizon.
        for angle in (0, 0.93 * limb):
            direction = np.sin(angle) * normalized(np.cross(up, (0, 0, 1))) - np.cos(angle) * up
            assert session.frame(here, direction)[45:55, 78:82].any(axis=2).all()


@both_shapes
def test_a_journey_holds_no_more_at_its_end_than_near_its_start(size):
    session, held = Session(make(size * 8), quality="low"), []
    for leg in range(24):
        session.settle(point(session.world, Cell(0, 100 + 150 * leg, 900, 130)))
        land = session.streamer.meshes
        held.append((len(session.world._chunks), len(land.slots) + len(land.tiles)))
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
    session = Session(make(4096), quality="low")
    for face in (0, 2):
        session.settle(point(session.world, Cell(face, 900, 900, 130)))
    land = session.streamer.meshes
    assert len(land.slots) + len(land.tiles) == len(session.streamer._tree.nodes) + 20


def test_shadows_glide_with_the_sun_and_hold_still_for_a_moving_eye():
    session = Session(make(0))
    ground, eye, down = overhead(session.world, 12)
    fill(session.world, above(ground), 0, 8, "stone")
    session.settle(eye)
    frames = [session.frame(eye, down, hour=8 + n / 1000, seconds=n / 20) for n in range(130)]
    assert np.abs(frames[-1] - frames[0]).max() > 8
    assert np.abs(np.diff(frames, axis=0)).max() <= 4
    for step in range(100):
        session.frame(np.add(eye, (step / 7, step / 9, 0)), down, hour=8.13, seconds=7 + step / 20)
    assert np.abs(session.frame(eye, down, hour=8.13) - frames[-1]).mean() < 0.5


def test_a_point_light_lights_a_cave_and_fades_with_distance():
    session, floor = Session(make(64), quality="low"), Cell(0, 0, 0, 100)
    fill(session.world, floor, 8, 4, "air")
    eye = point(session.world, above(floor, 3))
    session.settle(eye)
    lit = session.frame(eye, -eye, lights=(PointLight(tuple(eye), (1.5, 0.9, 0.4), 8.0),))
    assert lit[45, 80].mean() > 1.3 * lit[0, 0].mean() > 1.3 * session.frame(eye, -eye).mean()


@both_shapes
def test_a_dark_point_light_brings_back_no_shadow_of_a_box_that_has_gone(size):
    session = Session(make(size))
    ground, eye, down = overhead(session.world, 12)
    session.settle(eye)
    middle = np.array([point(session.world, above(ground, 4))])
    box = Boxes(middle, 2 * np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)), np.ones((1, 2)))
    hour = prime_hour(session.world._lattice, eye, 9)
    bare = session.frame(eye, down, hour=hour)
    assert np.abs(session.frame(eye, down, hour=hour, boxes=(box,)) - bare).max() > 30
    unlit = PointLight(tuple(eye), (0, 0, 0), 1.0)
    assert np.abs(session.frame(eye, down, hour=hour, lights=(unlit,)) - bare).max() <= 1


@pytest.mark.parametrize(("device", "waits"), [("llvmpipe (LLVM 15.0.6)", 4), ("Radeon", 0)])
def test_only_a_software_renderer_is_waited_for_between_draws(device, waits):
    gl, runs = Mock(info={"GL_RENDERER": device}), [[0, 0, MOST_QUADS // 2 + 1]] * 10
    assert list(DrawThrottle(gl).paced(runs)) == runs
    assert gl.finish.call_count == waits


def test_after_warming_up_every_kernel_is_compiled_and_play_compiles_none():
    script = """
from planetcraft import Controls, World, jit
from planetcraft.game.start import start_player
from planetcraft.scene.warm_up import Compilers, warm_up
import planetcraft.client.game_loop

def odd_ones():
    return [kernel.__name__ for kernel in jit.KERNELS if len(kernel.signatures) != 1]

for world in (World.planet(1, 64), World.flat(1)):
    warm_up()
    assert not odd_ones(), odd_ones()
    player = start_player(world._simulation)
    player.controls = Controls(forward=1, jump=True)
    world.step(5)
    world.photo(player.gaze().eye, player.body.forward, (16, 9))
    assert not odd_ones(), odd_ones()

# A later start finds them all in the cache, and leaves the compilers alone.
assert len(list(jit._CACHE.rglob("*.nbi"))) == len(jit.KERNELS)
assert not Compilers()._processes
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
    ("quality", "size"), [("low", (1280, 720)), ("high", (320, 180)), ("high", (256, 192))]
)
def test_after_a_rehearsal_play_compiles_no_shader_and_raises_no_error(quality, size, monkeypatch):
    session, gl = Session(make(512, "default", 1), quality=quality), headless_renderer().gl
    monkeypatch.setattr(headless_renderer(), "renderer", Renderer(gl, builtin_blocks()))
    renderer, simulation = headless_renderer().renderer, session.world._simulation
    player, hands = start_player(simulation), Hands(simulation)
    eyes, gaze = FirstPerson(simulation, player, hands, Draft(simulation.chunks)), player.gaze()
    session.settle(gaze.eye)
    warm_up()
    view, screen = view_from(simulation, gaze, session.settings), Target(gl, size).framebuffer
    for _ in warm_up_shaders(renderer, session.streamer.meshes, view, screen):
        pass
    assert screen.viewport == (0, 0, *size)
    known, code = set(renderer.programs.linked), machine_code()
    for seconds, slot, hour, style in product((0, 4), (0, 7), (0, 12), ("natural", "ink")):
        simulation.step(seconds)
        hands.choose(slot)
        view = replace(
            eyes.view(replace(session.settings, style=style), True, True),
            hour=hour,
            target=Cell(0, 0, 0, 0),
        )
        for changes in (
            {},
            {"immersion": Immersion(True, 1)},
            {"eye": tuple(np.multiply(view.eye, 2).tolist())},
        ):
            renderer.draw(session.streamer.meshes, replace(view, **changes), screen)
    assert view.boxes
    assert set(renderer.programs.linked) == known
    assert not machine_code() - code
    assert gl.error == "GL_NO_ERROR"


def test_a_flow_is_meshed_by_workers_and_shows_in_the_end():
    session = Session(make(0), quality="low")
    ground, eye, down = overhead(session.world)
    session.world.set_block(above(ground), "lava")
    session.settle(eye)
    session.world.step(5)
    for workers_ran in (False, True):
        red, green, _ = session.frame(eye, down)[45, 100]
        assert (red > green) == workers_ran
        session.settle(eye)
