"""Where the moon is, and what it does to the sky."""

import math

import numpy as np
import pytest
from scenes import EARTH, make, normalized, pixels, point

from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.space import transform
from planetcraft.limits import SIZES
from planetcraft.planet.atmosphere import edge_of_space
from planetcraft.planet.lattice import planet_lattice
from planetcraft.planet.orbit import moon_size, orbit_of
from planetcraft.planet.places import place_from_position
from planetcraft.planet.sun import heavens, local_hour, prime_hour

# When the moon first crosses the equator, and when it is then farthest south.
AT_A_NODE, FAR_SOUTH = 3349.0, 5419.0


def orbit_for(size):
    return orbit_of(planet_lattice(size), planet_lattice(moon_size(size)))


def world_at(seconds, size=512, terrain="level"):
    world = make(size, terrain)
    world._game.ticks = round(60 * seconds)
    return world


def beneath_the_moon(world):
    """An eye, and the way to the moon."""
    top = world.surface(*place_from_position(world._lattice, world.moon_position))
    eye = point(world, top._replace(layer=top.layer + 3))
    return eye, world.moon_position - eye


@pytest.mark.parametrize("size", SIZES)
def test_the_border_is_clear_of_all_that_can_be_built(size):
    planet, moon, orbit = planet_lattice(size), planet_lattice(moon_size(size)), orbit_for(size)
    assert edge_of_space(moon) < orbit.arrival < orbit.departure
    assert orbit.departure < orbit.distance - edge_of_space(planet)
    width = 2 * math.degrees(math.asin(moon.radius / (orbit.distance - planet.radius)))
    assert width == pytest.approx({64: 2.7, 128: 3.7}.get(size, 4), abs=0.15)


def test_it_rises_and_sets_and_keeps_one_face_to_the_planet():
    orbit, places = orbit_for(512), []
    for seconds in range(0, 9000, 100):
        there, back = orbit.planet_from_moon(seconds), orbit.moon_from_planet(seconds)
        assert back.origin == pytest.approx((orbit.distance, 0, 0), abs=1e-6)
        assert back.point(there.point((1, 2, 3))) == pytest.approx((1, 2, 3))
        assert np.cross(there.x, there.y) == pytest.approx(there.z)
        places.append(place_from_position(planet_lattice(512), there.origin))
    latitudes, longitudes = np.transpose(places)
    assert (latitudes.min(), latitudes.max()) == pytest.approx((-14, 14), abs=0.1)
    assert np.diff(longitudes) % 360 == pytest.approx(360 - 26.25)


def test_the_hour_on_the_moon_can_be_told_and_set(rng):
    lattice = planet_lattice(128)
    for seconds, hour in zip(rng.uniform(0, 9000, 50), rng.uniform(1, 23, 50), strict=True):
        frame, place = orbit_for(512).moon_from_planet(seconds), tuple(rng.normal(size=3))
        assert local_hour(
            lattice, place, prime_hour(lattice, place, hour, frame), frame
        ) == pytest.approx(hour)
        sun = heavens(lattice, prime_hour(lattice, place, 12, frame), frame)[0]
        assert normalized(sun[:2]) == pytest.approx(normalized(place[:2]))


@pytest.mark.usefixtures("each_profile")
@pytest.mark.parametrize("quality", ["low", "high"])
def test_its_lit_side_is_towards_the_sun(quality):
    world = world_at(AT_A_NODE, EARTH)
    eye, way = beneath_the_moon(world)
    brightness = []
    for hour in (19, 5):
        # Straight up, south is at the top of the picture and east on the right.
        picture = pixels(world, eye, way, (360, 360), hour=hour, quality=quality).mean(axis=2)
        rows, columns = np.indices(picture.shape) - 179.5
        lit = np.maximum(picture - 110, 0) * (np.hypot(rows, columns) < 10)
        brightness.append(np.array([(lit * rows).sum(), (lit * columns).sum()]) / lit.sum())
    assert np.linalg.norm(brightness[0]) > 1.5
    assert brightness[0] == pytest.approx(-brightness[1], abs=1.2)


def test_nights_are_brighter_under_the_moon_and_readable_without_it():
    world = world_at(FAR_SOUTH)
    latitude, longitude = place_from_position(world._lattice, world.moon_position)

    def ground(away, hour):
        eye = point(world, world.surface(latitude, longitude + away)._replace(layer=132))
        return pixels(world, eye, -eye, hour=hour).mean()

    full, half, none = ground(0, 0), ground(60, 4), ground(180, 0)
    assert full > 1.1 * none
    assert full > half > 0.9 * none > 20


@pytest.mark.parametrize("size", [512, EARTH])
def test_it_eclipses_the_sun_only_near_a_node(size):
    def noon(seconds):
        world = world_at(seconds, size)
        longitude = place_from_position(world._lattice, world.moon_position)[1]
        eye = point(world, world.surface(0, longitude)._replace(layer=132))
        return pixels(world, eye, -eye).mean(), pixels(world, eye, eye)[44:46, 79:81].mean()

    (dark_ground, dark_sun), (ground, sun) = noon(AT_A_NODE), noon(FAR_SOUTH)
    assert dark_ground < 0.45 * ground
    assert dark_sun < 120 < 240 < sun


def test_it_turns_red_in_the_planets_shadow():
    def color(seconds):
        world = world_at(seconds)
        red, _, blue = pixels(world, *beneath_the_moon(world), (360, 360), hour=0)[
            176:184, 176:184
        ].mean(axis=(0, 1))
        return red, blue

    (red, blue), (full, _) = color(AT_A_NODE), color(FAR_SOUTH)
    assert blue < red < 0.75 * full


@pytest.mark.parametrize("size", [512, EARTH])
def test_a_lamp_on_its_night_side_shows_from_the_planet(size):
    world = world_at(FAR_SOUTH, size)
    eye = 0.6 * np.array(world.moon_position) if size == EARTH else beneath_the_moon(world)[0]
    eye, way = eye, world.moon_position - eye
    # A new moon, seen from the night side of the limb, would be behind the day's sky.
    shot = {"size": (720, 720), "hour": 12 if size == EARTH else 16}
    before = pixels(world, eye, way, **shot)
    top = world.moon.surface(3, 3)
    world.moon.set_block(top._replace(layer=top.layer + 1), "lamp")
    assert (pixels(world, eye, way, **shot) - before)[330:390, 330:390, 0].max() > 25


@pytest.mark.usefixtures("each_profile")
@pytest.mark.parametrize("quality", ["low", "high"])
@pytest.mark.parametrize("goal", [PLANET, MOON])
def test_the_picture_is_the_same_from_either_side_of_the_border(goal, quality):
    world = world_at(FAR_SOUTH, terrain="default")
    game, pictures = world._game, []
    # In the plane of the moon's equator, and looking along it, both bodies give the same roll.
    eye = (game.orbit.arrival * math.cos(0.5), game.orbit.arrival * math.sin(0.5), 0.0)
    for each in (world.moon, world):
        frame, from_planet = transform(game, each._body, MOON), transform(game, each._body, PLANET)
        here = frame.point(eye)
        way = np.subtract(transform(game, each._body, goal).origin, here) + np.multiply(frame.y, 30)
        hour = local_hour(each._lattice, here, 14.0, from_planet)
        picture = pixels(each, here, way, (240, 240), hour=hour, quality=quality)
        pictures.append(np.sort(picture[70:170, 70:170].reshape(-1, 3), axis=0))
    assert pictures[0].max() > 150
    assert np.abs(pictures[0] - pictures[1]).mean() < 4


def test_from_behind_the_moon_it_hides_the_planet():
    world = world_at(FAR_SOUTH)
    moon = np.array(world.moon_position)
    eye = moon * (1 + 1.1 * world._game.orbit.departure / np.linalg.norm(moon))
    red, green, blue = pixels(world, eye, -eye)[42:48, 77:83].mean(axis=(0, 1))
    assert min(red, green, blue) > 80
    assert green < 1.1 * red


def test_a_flat_world_keeps_its_painted_moon():
    world = make(0)
    assert world.moon is world.moon_position is None
    sun = heavens(world._lattice, 0)[0]
    assert pixels(world, (0, 0, 140), np.negative(sun), hour=0)[44:46, 79:81].mean() > 150
