"""Flying between the planet and its moon."""

import math
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import EARTH, REGISTRY, above, do, make, normalized

from planetcraft import Controls
from planetcraft.client.navigation import Navigation
from planetcraft.game import commands as c
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.pose import Pose
from planetcraft.game.space import is_in_space, transform
from planetcraft.planet.lattice import ground_from_position, layer_from_position, up_at
from planetcraft.planet.orientation import orientation_of
from planetcraft.planet.places import place_from_position
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings
from planetcraft.storage.saves import Save
from planetcraft.ui.markers import marker_panels

CRUISE = Controls(forward=1, cruise=True)


def under_the_moon(size):
    world = make(size)
    latitude, longitude = place_from_position(world._lattice, world.moon_position)
    player = world.spawn(above(world.surface(latitude, longitude - 8)))
    player.flying = True
    return world, player


def hovering(world, position):
    player = world.spawn(above(world.surface(0, 0)))
    position, lattice = tuple(map(float, position)), world._lattice
    ground, layer = ground_from_position(lattice, position), layer_from_position(lattice, position)
    do(player, c.Teleport(Pose(ground, layer, (0.3, 0.5, 0.8), flying=True)))
    return player


def way_to(world, player, body):
    return np.subtract(transform(world._game, player.body, body).origin, player.position)


def seen(world, player, progress=1.0):
    """The eye, the gaze and the right of the screen, in the planet's axes."""
    gaze, frame = player._player.gaze(progress), transform(world._game, PLANET, player.body)
    axes = orientation_of(up_at(player._player.body.lattice, gaze.eye), *gaze[1:])
    return frame.point(gaze.eye), *map(frame.direction, axes)


def fly_to(world, player, goal):
    """Return what was seen at each tick, and the body."""
    player.flying, player.controls, track = True, Controls(jump=True), []
    while not is_in_space(player._player):
        world.step(TICK)
    player.controls = CRUISE
    player.face(way_to(world, player, goal))
    while not (player.body == goal and (player.on_ground or player._player.collider.blocked)):
        assert len(track) < 60 * 40
        if player.body != goal:
            player.face(way_to(world, player, goal))
        world.step(TICK)
        track.append((np.array(seen(world, player)), player.body))
    return np.array([it[0] for it in track]), [it[1] for it in track]


@pytest.mark.parametrize("size", [64, 128, 512, 16384, EARTH])
def test_there_and_back_takes_half_a_minute_each_way_with_no_jump(size):
    world, player = under_the_moon(size)
    for goal in (MOON, PLANET):
        started = world._game.seconds
        track, bodies = fly_to(world, player, goal)
        assert 18 < world._game.seconds - started < 36
        (change,) = np.flatnonzero(np.not_equal(bodies[1:], bodies[:-1]))
        steps = np.diff(track[change - 3 : change + 5, 0], axis=0)
        assert np.abs(np.diff(steps, axis=0)).max() < 0.04 * np.linalg.norm(steps[0])
        turns = np.linalg.norm(np.diff(track[:, 1:], axis=0), axis=2)
        assert turns[change - 3 : change + 4].max() < 0.005
        assert turns.max() < 0.04
        # The approach has slowed by itself.
        arrival = player._player.body.lattice
        assert (
            np.linalg.norm(track[-3, 0] - track[-4, 0]) / TICK < 20 + (goal == MOON) * 0.04 * size
        )
        assert layer_from_position(arrival, player.position) > 110
        player.controls = Controls()
        world.step(4)
        assert player._player.roll == 0


def test_between_ticks_the_view_keeps_to_the_stars():
    world, player = under_the_moon(EARTH)
    player = hovering(world, (0, 0, 2 * world._lattice.radius))
    player.controls = CRUISE
    player.face((1, 0, 0.2))
    world.step(3)
    for progress in (0, 0.5, 1):
        assert seen(world, player, progress)[1] == pytest.approx(normalized((1, 0, 0.2)), abs=2e-3)


def test_in_space_the_view_turns_about_its_own_axes_even_straight_up():
    world = make(512)
    player = hovering(world, (0, 0, 900))
    player.controls = Controls(cruise=True)
    player.face((0, 0, 1))
    _, gaze, right = seen(world, player)
    do(player, c.Turn(0.3, 0))
    assert seen(world, player)[1] == pytest.approx(
        np.multiply(gaze, math.cos(0.3)) + np.multiply(right, math.sin(0.3))
    )


def test_without_cruise_flight_stays_level():
    world = make(512)
    player = hovering(world, (0, 0, 900))
    player.face((1, 0, -3))
    player.controls = Controls(forward=1)
    world.step(3)
    assert np.linalg.norm(player.position) == pytest.approx(900)
    assert player.position[0] > 100


def test_one_who_waits_near_the_moon_is_carried_along_with_it():
    world = make(EARTH)
    moon = np.array(world.moon_position)
    player = hovering(world, moon * (1 - 1.05 * world._game.orbit.arrival / np.linalg.norm(moon)))
    before = transform(world._game, MOON, PLANET).point(player.position)
    world.step(10)
    after = transform(world._game, MOON, PLANET).point(player.position)
    assert player.body == PLANET
    assert math.dist(before, after) < 1e-3 * math.dist(moon, world.moon_position)


@pytest.mark.parametrize("size", [64, 512, EARTH])
def test_climbing_into_the_moon_comes_to_rest_there(size):
    world = make(size)
    player = hovering(world, np.multiply(world.moon_position, 0.48))
    player.controls, bodies = Controls(jump=True), []
    for _ in range(150):
        world.step(0.1)
        bodies.append(player.body)
    assert np.count_nonzero(np.not_equal(bodies[1:], bodies[:-1])) == 1
    assert np.linalg.norm(player.position) > world._game.orbit.arrival


@settings(max_examples=12)
@given(
    st.sampled_from([64, 512, EARTH]),
    st.lists(st.tuples(st.integers(0, 2**16), st.floats(0.3, 6)), min_size=4, max_size=6),
)
def test_no_way_of_flying_gets_lost_or_passes_through_a_body(size, legs):
    world = make(size)
    orbit, player = world._game.orbit, hovering(world, np.multiply(world.moon_position, 0.48))
    for seed, seconds in legs:
        random = np.random.default_rng(seed)
        jump, sneak, sprint = (random.random(3) < 0.25).tolist()
        player.controls = Controls(1, int(random.integers(-1, 2)), jump, sneak, sprint, True)
        way = normalized(way_to(world, player, (PLANET, MOON)[seed % 2]))
        player.face(way + random.normal(size=3) * random.choice([0, 0.1, 3]))
        for _ in range(round(10 * seconds)):
            world.step(0.1)
            assert player._player.collider.layer > 100
            farthest = orbit.distance + 1.11 * orbit.departure
            assert np.linalg.norm(way_to(world, player, PLANET)) < farthest
            other = MOON if player.body == PLANET else PLANET
            radius = world._game.bodies[other].lattice.radius
            assert np.linalg.norm(way_to(world, player, other)) > 2 * radius


@pytest.mark.parametrize("body", [PLANET, MOON])
def test_quitting_in_mid_flight_resumes_there(body):
    world = make(512)
    player = world._simulation.join("Pilot")
    position = np.multiply(world.moon_position, 0.5 if body == PLANET else 0.85)
    ground, layer = ground_from_position(world._lattice, tuple(position.tolist())), 0.0
    layer = layer_from_position(world._lattice, tuple(position.tolist()))
    for command in (
        c.Teleport(Pose(ground, layer, (0.0, 0.0, 1.0), flying=True)),
        c.SetControls(Controls(cruise=True)),
        c.Turn(0.5, 1.2),
        c.Turn(0.7, 0),
    ):
        world._simulation.execute(player.id, command)
    world.step(0.5)
    pose = player.pose
    assert pose.body == body
    assert abs(pose.roll) > 0.1
    world.save("w")
    world.close()
    with closing(Save.open(Path("w"), REGISTRY)) as save:
        again = save.simulation.join("Pilot").pose
        assert (again.body, again.flying, again.roll) == (body, True, pose.roll)
        assert (*again.ground, again.layer) == pytest.approx((*pose.ground, pose.layer))


def test_markers_point_to_each_body_and_home_from_space_alone():
    world = make(512)
    player = world._simulation.join("Pilot")

    def markers():
        settings = RenderSettings()
        view = view_from(world._game, PLANET, player.gaze(), settings, REGISTRY.textures)
        return Navigation(world._game, player).markers(view, (1280, 720))

    assert markers() == ()
    ground = ground_from_position(world._lattice, world.moon_position)
    world._simulation.execute(
        player.id, c.Teleport(Pose(ground, 400.0, (0, 0, 1), math.pi / 2, True))
    )
    planet, moon, home = markers()
    assert (planet.text, moon.text, home.text[:4]) == ("Planet  406 m", "Moon  2.1 km", "Home")
    assert planet.ahead < 0 < moon.ahead
    low = marker_panels([planet._replace(right=0.0, up=-1.0)] * 3, (1280, 720), 1.0)
    assert low[3].y > low[0].y > low[4].y > low[5].y
    panels = marker_panels((planet, moon, home), (1280, 720), 1.0)
    assert (panels[1].x, panels[1].y) == pytest.approx((633, 353), abs=1)
    assert all(0 <= it.x < 1280 - it.picture.width and 0 <= it.y < 690 for it in panels)
