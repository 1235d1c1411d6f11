import math

import numpy as np
import pytest
from scenes import (
    CORNER_COLUMNS,
    EARTH,
    EDGE_COLUMNS,
    above,
    any_state,
    everywhere,
    fill,
    make,
    normalized,
    plain,
    point,
    up_at,
)

from planetcraft import Cell, Controls, PlanetcraftError
from planetcraft.physics.collider import move_collider, overlaps
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.seams import chunk_of
from planetcraft.world.joins import form_at


def layer_of(player):
    return player._player.collider.layer


def touches_a_solid(world, player):
    body, feet = player._player.collider, world.cell_at(player.eye)
    ring = {far for near in world.neighbors(feet)[:4] for far in (near, *world.neighbors(near)[:4])}
    cells = (
        cell._replace(layer=math.floor(body.layer) + up) for cell in ring for up in range(-1, 3)
    )
    chunks = world._chunks
    return any(
        overlaps(world._lattice, body, it, form_at(chunks, it, chunks.block(it)).solid)
        for it in cells
    )


@everywhere
@pytest.mark.parametrize(
    ("controls", "speed"),
    [
        (Controls(forward=1), 4.3),
        (Controls(forward=-1, right=1), 4.3),
        (Controls(forward=1, sprint=True), 5.6),
        (Controls(right=1, sneak=True), 1.3),
    ],
)
def test_speeds_do_not_depend_on_the_place_or_the_pitch(site, controls, speed):
    world, cell = plain(site)
    player = world.spawn(cell)
    player.face(np.add(player.forward, np.multiply(player.up, 3)))
    player.controls = controls
    world.step(1)
    start = player.position
    world.step(1)
    assert math.dist(start, player.position) == pytest.approx(speed, rel=0.01)


@everywhere
def test_a_jump_rises_a_block_and_a_quarter(site):
    world, cell = plain(site)
    player, heights = world.spawn(cell), []
    player.controls = Controls(jump=True)
    for _ in range(30):
        world.step(1 / 60)
        heights.append(layer_of(player) - 128)
    assert max(heights) == pytest.approx(1.25, abs=0.01)


def test_the_path_is_the_same_at_any_frame_rate():
    ends = set()
    for rate in (5, 60, 1000):
        world, cell = plain("corner")
        player = world.spawn(cell)
        player.controls = Controls(forward=1, jump=True)
        for _ in range(2 * rate):
            world.step(1 / rate)
        ends.add(player.position)
    assert len(ends) == 1


def test_crossing_any_edge_corner_or_pole_gives_no_jolt():
    world = make(64)
    for column in [*EDGE_COLUMNS, *CORNER_COLUMNS, (4, 32, 32), (5, 31, 31)]:
        face, i, j = column
        player = world.spawn(Cell(face, i + (2 if i < 33 else -2), j + (2 if j < 33 else -2), 128))
        player.face(point(world, Cell(*column, 128)) - player.position)
        player.controls = Controls(forward=1)
        world.step(0.3)
        track = []
        for _ in range(70):
            world.step(1 / 60)
            track.append((*player.position, *player.forward))
            assert player.on_ground
            assert np.dot(player.forward, player.up) == pytest.approx(0, abs=1e-9)
        assert np.abs(np.diff(track, 2, axis=0)).max() < 1e-3
        world._game.players.clear()


@everywhere
@pytest.mark.parametrize("clutter", ["cubes", "shapes"])
def test_a_body_never_overlaps_a_block_in_a_cluttered_room(site, clutter, rng):
    world, floor = plain(site, 100)
    room = fill(world, floor, 4, 5, "air")
    for cell in sorted(room):
        if cell[:3] != floor[:3] and rng.random() < 0.12:
            name, state = ("stone", {}) if clutter == "cubes" else any_state(rng)
            world.set_block(cell, name, **state)
    player, visited = world.spawn(floor), set()
    for _ in range(250):
        player.face(rng.normal(size=3))
        player.flying = rng.random() < 0.3
        player.controls = Controls(1, rng.uniform(-1, 1), *(rng.random(3) < (0.5, 0.15, 0.5)))
        world.step(rng.choice([0.02, 0.1, 0.5]))
        visited.add(world.cell_at(player.eye))
        assert not touches_a_solid(world, player)
    assert visited <= room
    assert len(visited) > 20


@everywhere
@pytest.mark.parametrize("speed", [80.0, 1e4, 1e7])
def test_no_speed_passes_through_a_thin_floor(site, speed):
    world, cell = plain(site, 200)
    world.set_block(cell, "glass")
    falling = world.spawn(above(cell, 60))._player.collider._replace(rise=-speed)
    landed = move_collider(collision_grid(world._chunks), falling, 1.0, False)
    assert (landed.layer, landed.on_ground) == (201, True)


def test_a_body_slides_along_a_wall_at_the_speed_that_is_left():
    world = make(0)
    for j in range(-2, 20):
        fill(world, Cell(0, 1, j, 128), 0, 2, "stone")
    player = world.spawn(Cell(0, 0, 0, 128))
    player.face((1, 1, 0))
    player.controls = Controls(forward=1)
    world.step(1)
    start = player.position
    world.step(2)
    assert np.subtract(player.position, start) == pytest.approx((0, 2 * 4.3 / 2**0.5, 0), abs=0.02)
    assert player.position[0] == pytest.approx(0.7, abs=0.01)


@everywhere
def test_sneaking_stops_at_a_ledge_and_walking_does_not(site, rng):
    world, cell = plain(site, 140)
    fill(world, cell, 1, 1, "stone")
    player = world.spawn(above(cell))
    for _ in range(12):
        player.face(rng.normal(size=3))
        player.controls = Controls(forward=1, sneak=True)
        world.step(2)
        assert layer_of(player) == 141
    player.controls = Controls(forward=1)
    world.step(3)
    assert layer_of(player) == 128


@everywhere
def test_a_swimmer_sinks_slowly_rises_and_climbs_out(site):
    world, floor = plain(site, 120)
    fill(world, floor, 2, 8, "water")
    player = world.spawn(above(floor, 5))
    world.step(2)
    assert 122.5 < layer_of(player) < 124
    player.controls = Controls(forward=1, jump=True)
    world.step(5)
    player.controls = Controls()
    world.step(1)
    assert (layer_of(player), player.on_ground) == (128, True)


@pytest.mark.parametrize("size", [64, 512, 65536, EARTH])
def test_a_climb_shows_the_whole_disc_in_fifteen_seconds_and_the_dive_lands(size):
    world = make(size)
    player = world.spawn(Cell(0, 0, 0, 128))
    player.flying, player.controls = True, Controls(jump=True)
    world.step(15)
    assert math.asin(0.7 * size / math.hypot(*player.eye)) < math.radians(35)
    player.controls = Controls(sneak=True, sprint=True)
    world.step(30)
    assert (layer_of(player), player.on_ground, player.flying) == (128, True, False)


def test_a_body_rests_on_ground_that_is_not_loaded():
    world, cell = plain("edge")
    body = world.spawn(cell)._player.collider._replace(rise=-50.0)
    world._chunks.unload(chunk_of(cell))
    assert move_collider(collision_grid(world._chunks), body, 1.0, False).layer >= 128


@everywhere
def test_a_buried_player_comes_out_on_top(site):
    world, cell = plain(site, 60)
    player = world.spawn(cell)
    world.step(0.1)
    assert layer_of(player) == 128


@everywhere
def test_a_ray_stops_at_the_first_block(site, rng):
    world, floor = plain(site)
    for cell in sorted(fill(world, floor, 3, 3, "air")):
        if cell != floor and rng.random() < 0.2:
            world.set_block(cell, "glass")
    origin, hits = point(world, floor), 0
    exact = [point(world, above(floor, -1)) - origin]
    for direction in map(normalized, [*exact, (1, 1, -1), (1, 0, -1), *rng.normal(size=(60, 3))]):
        hit = world.raycast(origin, direction, 4)
        passed = np.arange(0, hit.distance - 1e-4 if hit else 4, 0.05)
        assert {world.block(world.cell_at(origin + t * direction)) for t in passed} == {"air"}
        if hit:
            hits += 1
            assert hit.before in world.neighbors(hit.cell)
            assert world.block(hit.before) == "air" != world.block(hit.cell)
            assert math.dist(origin + hit.distance * direction, world.center(hit.cell)) < 1.1
    assert hits > 25


@everywhere
def test_a_ray_from_orbit_passes_through_water(site):
    world, cell = plain(site, 127)
    world.set_block(cell, "water")
    up = up_at(world, cell)
    hit = world.raycast(point(world, cell) + 5000 * up, -up, math.inf)
    assert (hit.cell, hit.before) == (above(cell, -1), cell)
    assert hit.distance == pytest.approx(5000.5, abs=0.03)
    assert world.raycast(point(world, cell), up, math.inf) is None


def test_an_endless_level_ray_is_refused():
    world = make(0)
    world.set_block(Cell(0, 0, 5, 140), "stone")
    with pytest.raises(PlanetcraftError, match="shorter reach"):
        world.raycast((0.5, 0.5, 130.5), (1, 0, 0), 1e9)


@pytest.mark.parametrize("size", [0, EARTH])
def test_a_shallow_ray_from_high_up_finds_the_ground(size):
    world = make(size)
    origin, direction = (
        ((0.7 * size + 872, 0, 0), (-0.03, 1, 0)) if size else ((0, 0, 1000), (1, 0, -0.003))
    )
    assert world.raycast(origin, direction, math.inf).cell.layer == 127


def test_flying_above_everything_loads_nothing():
    world = make(512, "default")
    player = world.spawn(Cell(0, 0, 0, 250))
    player.flying, player.controls = True, Controls(forward=1, sprint=True)
    world.step(5)
    assert len(world._chunks) == 0
