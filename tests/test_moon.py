"""The moon as a place: its land, its rules, and all that works there."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import BLOCKS, EARTH, REGISTRY, above, fill, make, pixels, point

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.game.console.interpreter import Interpreter
from planetcraft.game.console.travel import TravelCommands
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.game import Game
from planetcraft.game.space import transform
from planetcraft.planet.lattice import SEA_LEVEL
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.locate import locate
from planetcraft.storage.saves import Save

# In the middle of a face, on an edge and at a corner of the default moon.
COLUMNS = [Cell(1, 60, 70, 200), Cell(4, 127, 20, 200), Cell(2, 0, 127, 200)]


def console(world):
    player, said = world._simulation.join("Pilot"), []

    def send(command):
        said.append(world._simulation.execute(player.id, command))

    interpreter = Interpreter(TravelCommands(world._game, player, send).all(), said.append)
    return player, lambda line: interpreter.run(line) or said[-1]


@pytest.mark.parametrize(("size", "seed"), [(64, 0), (512, 1), (512, 2), (512, 3), (EARTH, 4)])
def test_it_has_every_kind_of_place(size, seed):
    terrain = make(size, seed=seed).moon._chunks.terrain
    start = (terrain.lattice.radius, 0.0, 0.0)
    kinds = ["crater", "mare", "highlands", "lava_tube", "core"]
    for kind in kinds + ["rays", "polar_ice", "rille"] * (size > 64):
        found = locate(terrain, kind, start)
        if kind == "polar_ice":
            assert abs(found.ground[2]) > 0.75 * terrain.lattice.radius


@pytest.mark.parametrize("size", [64, 512, 4096, EARTH])
def test_its_ground_lies_between_the_horizons_sphere_and_its_ceiling(size):
    terrain = make(size, seed=5).moon._chunks.terrain
    side = terrain.lattice.size
    count = min(side, 128)
    for face in range(6):
        heights = terrain.spot_checks(Patch(face, 0, 0, side // count, count)).height
        assert SEA_LEVEL <= heights.min() < heights.max() <= terrain.ceiling


def test_its_ore_is_found_nowhere_else():
    world = make(512, "default")
    assert BLOCKS.id_of("moonstone_ore") in world.moon._chunks.terrain.generate(ChunkKey(0, 3, 3))
    for name in ("v1", "v2", "barren", "level"):
        assert not {"moonstone_ore", "moonstone"} & REGISTRY.recipe(name).block_names()


@pytest.mark.parametrize("cell", COLUMNS)
def test_a_jump_is_six_times_as_high(cell):
    moon = make(512).moon
    fill(moon, cell, 2, 1, "stone")
    player, highest = moon.spawn(above(cell)), 0
    player.controls = Controls(jump=True)
    for _ in range(40):
        moon.step(0.05)
        highest = max(highest, player._player.collider.layer - 201)
    assert (player.body, highest) == (MOON, pytest.approx(7.2, abs=0.3))


@pytest.mark.parametrize("cell", COLUMNS)
def test_water_freezes_in_the_open_and_flows_under_a_roof(cell):
    moon = make(512).moon
    floor = fill(moon, cell, 5, 1, "stone")
    moon.set_block(above(cell), "water")
    moon.step(2)
    assert {it for it in floor if moon.block(above(it)) != "air"} == {cell}
    assert moon.block(above(cell)) == "ice"
    roofed = {above(it, -3) for it in fill(moon, above(cell, 3), 2, 1, "glass")}
    moon.set_block(above(cell), "water")
    moon.step(4)
    assert {it for it in floor if moon.block(above(it)) == "water"} == roofed
    assert moon._game.bodies[MOON].updates.waiting == 0


def test_the_sky_is_black_by_day_and_the_planet_lights_the_night():
    moon = make(512).moon
    near, far = (point(moon, above(moon.surface(0, it), 6)) for it in (0, 180))
    sky = pixels(moon, far, far + np.array([0, 0, 150]), hour=9)
    assert np.median(sky) < 25 < 150 < sky.max()
    moon._game.ticks = 5419 * 60
    lit, unlit = (
        pixels(moon, it, -it, hour=0) / pixels(moon, it, -it, view="albedo") for it in (near, far)
    )
    assert np.median(lit) > 1.15 * np.median(unlit) > 0.2


def test_sound_is_muffled_and_nothing_blows():
    moon, mixer = make(512).moon, Mixer({"wind": [], "cave": []})
    player = moon.spawn(above(moon.surface(0, 0), 40))
    Soundscape(moon._chunks, mixer).listen(player._player.gaze(), 12, 0)
    assert (mixer.muffled, mixer.loops) == (True, {})


def test_one_history_undoes_edits_on_either_body(tmp_path):
    world, cell = make(512), COLUMNS[1]
    world.set_block(cell, "brick")
    world.export(tmp_path / "a.schem", cell._replace(i=126), (4, 1, 1))
    world.moon.paste(tmp_path / "a.schem", cell._replace(i=126))
    world.moon.set_block(above(cell), "lamp")
    assert (world.moon.block(cell), world.moon.light(above(cell, 2))[1]) == ("brick", 14)
    assert world.undo()
    assert world.moon.undo()
    assert (world.block(cell), world.moon.block(cell)) == ("brick", "air")


def test_the_console_goes_there_and_back_and_keeps_waypoints():
    world = make(512)
    player, run = console(world)
    home = player.pose
    assert run("tp moon").endswith("on the moon")
    planet = np.subtract(transform(world._game, MOON, PLANET).origin, player.position)
    assert 0 < planet @ player.up < planet @ player.collider.forward
    assert run("time noon") == run("time") == "It is 12:00 here"
    run("waypoint Base")
    base = player.pose
    run("tp the planet")
    assert player.pose.ground == pytest.approx(home.ground)
    assert run("waypoint") == "Base\ton the moon"
    run("tp base")
    assert (player.pose.body, player.pose.layer) == (MOON, base.layer)
    run("tp 0 0 9999999")
    world.step(1)
    assert player.body.name == MOON
    with pytest.raises(PlanetcraftError, match="flat world has no moon"):
        console(make(0))[1]("tp moon")


def test_closing_either_world_closes_both():
    world = make(64)
    moon = world.moon
    moon.close()
    for each in (world, moon):
        with pytest.raises(PlanetcraftError, match="closed"):
            each.block(Cell(0, 0, 0, 0))


@pytest.mark.parametrize("saved_format", [1, 2])
def test_a_world_that_was_saved_without_a_moon_gets_one(saved_format):
    if saved_format == 1:
        shutil.copy(Path(__file__).parent / "released" / "planet.planetcraft", "w")
    else:
        old = make(512)
        with closing(Save(Game(REGISTRY, [old._game.bodies[PLANET]]), old._save.metadata)) as save:
            save.save(Path("w"))
    with World.open("w") as world:
        assert world.moon._chunks.ceiling == world.moon._chunks.terrain.ceiling
        world.moon.set_block(COLUMNS[0], "lamp")
        world.save()
    with World.open("w") as world:
        assert world.moon.block(COLUMNS[0]) == "lamp"
        assert "moon/terrain" in world._save.file.record_names()


def test_shot_and_map_show_it():
    def run(*words):
        return subprocess.run(
            [sys.executable, "-m", "planetcraft", *words], capture_output=True, text=True
        )

    run("map", "map.png", "--body", "moon", "--width", "128").check_returncode()
    run("shot", "shot.png", "--body", "Moon", "--window", "96x54").check_returncode()
    for name in ("map.png", "shot.png"):
        picture = np.asarray(Image.open(name).convert("RGB"), float)
        assert np.median(np.ptp(picture, axis=2)) < 16
        assert picture.std() > 12
    refused = run("map", "flat.png", "--flat", "--body", "moon")
    assert refused.returncode
    assert "no body named 'moon'" in refused.stderr
