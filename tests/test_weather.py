"""The weather's rules, and how it looks and sounds."""

import subprocess
import sys
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from msgspec import structs
from scenes import (
    CORNER_COLUMNS,
    EARTH,
    EDGE_COLUMNS,
    REGISTRY,
    above,
    both_shapes,
    everywhere,
    fill,
    make,
    normalized,
    pixels,
    plain,
    point,
    steps_from,
    up_at,
)
from stream import Viewer

from planetcraft import Cell
from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.content.sounds import RATE, read_sounds
from planetcraft.game.console.weather import weather_command
from planetcraft.game.constants import TICK
from planetcraft.game.pose import Gaze
from planetcraft.game.weather.conditions import Conditions, coldness_at, conditions_at
from planetcraft.game.weather.fronts import RAIN, STORM, fronts_at, nearest_front, severity_at
from planetcraft.game.weather.lightning import strikes_near
from planetcraft.game.weather.shelter import roof_thickness
from planetcraft.planet.lattice import cell_from_position, ground_from_position
from planetcraft.planet.places import describe_place, east_and_north, ground_from_place
from planetcraft.planet.terrain.locate import locate
from planetcraft.render.view import FAIR
from planetcraft.scene.photo import headless_renderer
from planetcraft.scene.rain_columns import RainColumns
from planetcraft.scene.weather import WeatherScene
from planetcraft.settings import RenderSettings

SOUNDS = read_sounds(REGISTRY.folder)
shapes_and_sizes = pytest.mark.parametrize("size", [0, 64, 512, EARTH])


@pytest.fixture
def gl():
    with headless_renderer().gl:
        yield


def with_clouds(world):
    terrain = world._chunks.terrain
    terrain.recipe = structs.replace(terrain.recipe, cloud_cover=0.33)
    return terrain


def wait_for(world, position, least, most=1.0):
    """Set the clock to when the weather there is that severe, and return it."""
    terrain, position = world._chunks.terrain, tuple(position)
    times = range(500, 200_000, 10)
    seconds = next(it for it in times if least <= severity_at(terrain, position, it) <= most)
    world._game.ticks = round(seconds / TICK)
    return seconds


def scattered(world, rng, number=4000):
    points, radius = rng.normal(size=(number, 3)), world._lattice.radius
    if radius:
        return points * radius / np.linalg.norm(points, axis=1, keepdims=True)
    return points * (30_000, 30_000, 0) + (10**6, 0, 128)


def gaze_at(world, cell):
    eye = tuple(point(world, cell).tolist())
    return Gaze(eye, east_and_north(world._lattice, eye)[0], 0.0)


@shapes_and_sizes
def test_a_new_world_is_fair_and_later_has_some_rain_and_a_few_storms(size, rng):
    world = make(size)
    terrain, grounds = with_clouds(world), scattered(world, rng)
    assert not fronts_at(terrain, 120).severities(grounds).any()
    later = np.array([fronts_at(terrain, 3000 * n).severities(grounds) for n in range(1, 12)])
    assert 0.55 < (later == 0).mean() < 0.8
    assert 0.08 < (later > RAIN).mean() < 0.22
    assert 0.01 < (later > STORM).mean() < 0.07


@both_shapes
def test_fronts_travel_east(size, rng):
    world = make(size)
    terrain, grounds = with_clouds(world), scattered(world, rng)
    easts = np.array([east_and_north(world._lattice, tuple(it))[0] for it in grounds])
    before, after = fronts_at(terrain, 1000).severities(grounds), fronts_at(terrain, 1040)
    step = 17 if size else 160
    east, still, west = (
        np.abs(after.severities(grounds + way * step * easts) - before).mean() for way in (1, 0, -1)
    )
    assert east < 0.6 * still < 0.6 * west


def test_the_weather_follows_from_the_seed_and_the_clock_and_leaves_opensimplex_alone():
    script = """
import opensimplex
from planetcraft import World
from planetcraft.game.weather.fronts import fronts_at
import opensimplex as again
cube = fronts_at(World.flat(5)._chunks.terrain, 0).cube
assert again is opensimplex and opensimplex.get_seed() == opensimplex.DEFAULT_SEED
print(cube[::8, ::8, ::8].tolist())
"""
    told = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    cubes = [fronts_at(make(0, "default", seed)._chunks.terrain, 0).cube for seed in (5, 6)]
    assert told.stdout.strip() == str(cubes[0][::8, ::8, ::8].tolist())
    assert (cubes[0] != cubes[1]).mean() > 0.3


def test_no_edge_or_corner_of_the_cube_breaks_the_weather():
    world = make(64, "default", 1)
    terrain = world._chunks.terrain
    for column in EDGE_COLUMNS + CORNER_COLUMNS:
        cell = Cell(*column, 128)
        seconds = wait_for(world, point(world, cell), 0.62, 0.72)
        for other in world.neighbors(cell)[:4]:
            weather = conditions_at(terrain, world.center(other), seconds)
            assert (weather.overcast, weather.rain + weather.snow > 0) == (1, True)


@both_shapes
def test_a_world_with_no_clouds_has_no_weather(size):
    world = make(size)
    terrain, eye = world._chunks.terrain, world.center(Cell(0, 0, 0, 130))
    for seconds in range(0, 9000, 50):
        assert conditions_at(terrain, eye, seconds) == Conditions()
        assert WeatherScene(world._chunks).around(eye, seconds, RenderSettings()) == FAIR
    assert not list(strikes_near(terrain, eye, 500, 1500))


@both_shapes
def test_it_snows_where_it_is_cold_and_is_fair_above_the_clouds(size):
    world = make(size, "default", 1)
    terrain, names = world._chunks.terrain, {}
    for biome in ("tundra", "jungle"):
        ground = locate(terrain, biome, ground_from_place(world._lattice, 0, 0)).ground
        seconds = wait_for(world, ground, 0.6, 0.7)
        weather = conditions_at(terrain, ground, seconds)
        names[biome] = "snow" if weather.snow > weather.rain else weather.name
        assert (coldness_at(terrain, ground) > 0.5) == (biome == "tundra")
        aloft = world.center(cell_from_position(world._lattice, ground)._replace(layer=255))
        assert conditions_at(terrain, tuple(np.multiply(aloft, (1, 1, 2))), seconds).name == "fair"
    assert names == {"tundra": "snow", "jungle": "rain"}


@shapes_and_sizes
def test_lightning_strikes_only_in_storms_and_all_who_are_near_agree(size):
    world = make(size)
    terrain, here = with_clouds(world), world.center(Cell(0, 0, 0, 128))
    seconds = wait_for(world, here, 0.95)
    strikes = list(strikes_near(terrain, here, seconds - 200, seconds + 200))
    assert 3 < len(strikes) < 200
    for strike in strikes:
        assert severity_at(terrain, strike.ground, strike.seconds) > STORM - 1e-6
        assert strike in strikes_near(terrain, strike.ground, strike.seconds - 1, strike.seconds)


@shapes_and_sizes
def test_the_console_tells_the_weather_and_the_way_to_a_front(size):
    world = make(size)
    player = world.spawn(Cell(0, 0, 0, 128))._player
    run = weather_command(world._game, player, lambda: True).run
    assert run("") == "This world has no weather"
    terrain, here = with_clouds(world), player.collider.ground
    assert run("").splitlines()[:2] == ["Here\tfair", "Nearest front\tnone for now"]
    seconds = wait_for(world, here, 0, 0)
    found = nearest_front(terrain, here, seconds, RAIN + 0.1)
    assert conditions_at(terrain, found, seconds).rain > 0
    assert describe_place(world._lattice, found) in run("").splitlines()[1]
    wait_for(world, here, 0.9)
    assert run("").startswith("Here\tthunderstorm")
    assert "off in the settings" in weather_command(world._game, player, lambda: False).run("")


@everywhere
@pytest.mark.parametrize("block", ["glass", "oak_slab"])
def test_rain_lands_on_a_roof_as_soon_as_it_is_built(site, block):
    world, floor = plain(site)
    eye, columns = world.center(above(floor)), RainColumns(world._chunks)
    world.light(floor)

    def landings():
        points = columns.around(eye)[:, 0] + 0.3 * up_at(world, floor)
        return {cell_from_position(world._lattice, tuple(it)) for it in points.tolist()}

    before = landings()
    assert before >= set(steps_from(world, floor, 10))
    roof = fill(world, above(floor, 4), 3, 1, block)
    assert landings() - before == {above(cell) for cell in roof}
    assert before - landings() == {above(cell, -4) for cell in roof}
    assert [roof_thickness(world._chunks, above(floor, up)) for up in (0, 5)] == [1, 0]


@everywhere
@pytest.mark.parametrize("kind", ["rain", "snow"])
def test_drops_show_in_the_open_and_none_under_a_glass_roof(site, kind, each_profile, gl):
    world, floor = plain(site)
    with_clouds(world)
    viewer, eye = Viewer(world, (320, 180), quality="low"), point(world, above(floor))
    viewer.settle(eye)

    def pixels_of_drops(direction):
        wet = FAIR._replace(**{kind: 1.0})
        falling = wet._replace(columns=RainColumns(world._chunks).around(tuple(eye)))
        dry, rainy = (viewer.frame(eye, direction, weather=it, still=True) for it in (wet, falling))
        return (np.abs(rainy - dry).max(axis=2) > 4).sum()

    down = np.subtract(gaze_at(world, floor).forward, 3 * up_at(world, floor))
    assert pixels_of_drops(down) > 10
    fill(world, above(floor, 4), 9, 1, "glass")
    assert pixels_of_drops(down) == 0
    assert pixels_of_drops(up_at(world, floor)) > 10


@pytest.mark.parametrize("size", [0, 512, EARTH])
@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_storm_is_dark_and_grey_until_lightning_strikes(size, quality, each_profile):
    world = make(size)
    terrain, gaze = with_clouds(world), gaze_at(world, Cell(0, 0, 0, 130))
    view = gaze.eye, gaze.forward
    fair = pixels(world, *view, quality=quality)
    seconds = wait_for(world, gaze.eye, 0.97)
    strikes = list(strikes_near(terrain, gaze.eye, seconds - 30, seconds + 30))
    strike = min(strikes, key=lambda it: np.linalg.norm(np.subtract(it.ground, gaze.eye)))
    stormy, struck = [], []
    for pictures, delay in ((stormy, -0.02), (struck, 0.02)):
        world._game.ticks = round((strike.seconds + delay) / TICK)
        pictures.append(pixels(world, *view, quality=quality))
    assert stormy[0].mean() < 0.75 * fair.mean()
    assert np.ptp(stormy[0][:30], axis=2).max() < 40
    assert struck[0].mean() > 1.1 * stormy[0].mean()
    calm = RenderSettings(reduced_motion=True)
    weather = WeatherScene(world._chunks).around(gaze.eye, world._game.seconds, calm)
    assert weather.bolts
    assert not weather.flash
    off = replace(calm, weather=False)
    assert WeatherScene(world._chunks).around(gaze.eye, world._game.seconds, off) == FAIR


@pytest.mark.parametrize("size", [512, EARTH])
def test_from_orbit_rain_is_white_and_a_storm_grey_where_the_rules_have_them(size, each_profile):
    world = make(size)
    with_clouds(world)
    for up in map(normalized, ((1, 1, 1), (0, 1, -0.2), (-1, 0.3, -0.6))):
        eye = up * 1.5 * size
        for severities, shades in (((0.42, 0.5), (160, 255)), ((0.95, 1), (90, 215))):
            wait_for(world, ground_from_position(world._lattice, tuple(eye)), *severities)
            color = pixels(world, eye, -up, (200, 200), quality="low")[99:101, 99:101].mean((0, 1))
            assert shades[0] < color.mean() < shades[1]
            assert np.ptp(color) < 35


@everywhere
def test_rain_is_muffled_under_a_roof_and_unheard_deep_down(site):
    world, floor = plain(site)
    with_clouds(world)
    seconds = wait_for(world, point(world, floor), 0.65, 0.72)

    def heard(cell, has_weather=True):
        scape = Soundscape(world._chunks, mixer := Mixer(SOUNDS))
        scape.has_weather = has_weather
        scape.listen(gaze_at(world, cell), 12, seconds)
        mixer.loops = {name: level for name, level in mixer.loops.items() if "rain" in name}
        return np.abs(np.fft.rfft(mixer.mix(2 * RATE)[RATE:, 0])) ** 2  # by the hertz

    outside = heard(floor)
    assert not heard(floor, has_weather=False).any()
    fill(world, above(floor, 3), 2, 1, "glass")
    inside = heard(floor)
    assert inside.sum() > 0.1 * outside.sum()
    assert inside[1000:].sum() < 0.01 * outside[1000:].sum()
    assert not heard(above(floor, -30)).any()


@both_shapes
def test_each_strike_is_followed_by_one_clap_of_thunder(size, monkeypatch):
    world = make(size)
    terrain, gaze = with_clouds(world), gaze_at(world, Cell(0, 0, 0, 130))
    start, mixer, claps = wait_for(world, gaze.eye, 0.97) - 20, Mixer(SOUNDS), []
    monkeypatch.setattr(mixer, "play", lambda *_: claps.append(now))
    scape = Soundscape(world._chunks, mixer)
    for now in count(start, 0.05):
        scape.listen(gaze, 12, now)
        if now > start + 50:
            break
    arrivals = sorted(
        it.seconds + np.linalg.norm(np.subtract(it.ground, gaze.eye)) / 340
        for it in strikes_near(terrain, gaze.eye, start - 9, start + 60)
    )
    arrivals = [it for it in arrivals if start < it < start + 49]
    assert len(arrivals) > 1
    assert [sum(0 <= clap - it < 0.5 for clap in claps) >= 1 for it in arrivals] == [True] * len(
        arrivals
    )
    assert len(arrivals) <= len(claps) <= len(arrivals) + 2
