"""Herds, schools, flocks, fireflies and townsfolk."""

import math
from collections import Counter

import numpy as np
import pytest
from msgspec import structs
from scenes import (
    BLOCKS,
    REGISTRY,
    above,
    both_shapes,
    everywhere,
    fill,
    heartland,
    line,
    make,
    pixels,
    plain,
    point,
    steps_from,
)

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.content.entities import read_entities
from planetcraft.game.commands import Spawn
from planetcraft.game.constants import PLANET
from planetcraft.game.entities.walking import GRAZING, RESTING, WALKING
from planetcraft.game.events import AnimalCall
from planetcraft.game.pose import Gaze
from planetcraft.planet.sun import prime_hour
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings

NOON, MIDNIGHT = 12, 0


def set_hour(world, position, hour):
    world._game.hour = prime_hour(world._lattice, tuple(position), hour)


def put(world, cell, kind, count, hour=NOON):
    set_hour(world, world.center(cell), hour)
    for _ in range(count):
        world._execute(Spawn(PLANET, cell, kind))
    return world._game.entities


def visit(size, biome, hour):
    """A player in the middle of a biome, in a world that has every kind."""
    world = make(size, "v1", 1)
    land = world._chunks.terrain
    land.recipe = structs.replace(land.recipe, animals=tuple(REGISTRY.animals))
    face, i, j = heartland(land, biome, 4)
    feet = above(world._chunks.surface(face, 16 * i + 32, 16 * j + 32))
    player = world.spawn(feet._replace(layer=max(feet.layer, 128)))
    set_hour(world, player.position, hour)
    return world, player


def cells(world):
    return [world.cell_at(animal.position) for animal in world.animals]


def spread(rows):
    return np.linalg.norm(rows["ground"] - rows["ground"].mean(axis=0), axis=1).mean()


def accord(rows):
    """1 if all head the same way."""
    return np.linalg.norm(rows["forward"].mean(axis=0))


def pond(site, radius=7, depth=4):
    world, bed = plain(site, 128 - depth)
    return world, bed, fill(world, bed, radius, depth, "water")


@both_shapes
@pytest.mark.parametrize(
    ("biome", "hour", "present", "absent"),
    [
        ("plains", NOON, {"sheep", "chicken", "cow", "bird"}, {"firefly"}),
        ("ocean", NOON, {"fish"}, {"cow", "firefly", "townsperson"}),
        ("reef", NOON, {"reef_fish"}, {"firefly"}),
        ("forest", NOON, {"bird"}, {"firefly"}),
        ("forest", MIDNIGHT, {"firefly"}, {"bird"}),
        ("city", NOON, {"townsperson"}, {"firefly"}),
    ],
)
def test_each_kind_comes_to_its_own_place_at_its_own_time(size, biome, hour, present, absent):
    (world, _), seen = visit(size, biome, hour), set()
    table, store = BLOCKS.table, world._game.entities
    for _ in range(60):
        world.step(0.5)
        for row, animal, cell in zip(store.rows, world.animals, cells(world), strict=True):
            kind, state = REGISTRY.animals[animal.kind], world._chunks.block(cell)
            if not kind.walks:
                assert not table.solid[state]
                assert bool(table.liquid[state]) == (kind.gait == "swim")
            if row["id"] not in seen and kind.biomes and kind.walks:
                around = steps_from(world, cell, 2)
                assert {world.biome(it) for it in around} & set(kind.biomes)
            seen.add(row["id"])
    counts = Counter(animal.kind for animal in world.animals)
    assert present <= set(counts)
    assert not absent & set(counts)
    assert all(count <= REGISTRY.animals[kind].most for kind, count in counts.items())


@pytest.mark.parametrize(("biome", "hour"), [("reef", NOON), ("city", NOON), ("forest", MIDNIGHT)])
def test_all_kinds_do_the_same_whatever_is_loaded(biome, hour):
    (first, one), (second, other) = visit(512, biome, hour), visit(512, biome, hour)
    one.controls = other.controls = Controls(forward=0.5, jump=True)
    first.step(20)
    face, i, j, _ = second.cell_at(other.position)
    for step in range(400):
        second.step(0.05)
        near = (min(max(it + 16 * by - 112, 0), 511) for it, by in ((i, step % 15), (j, step % 14)))
        second.block(Cell(face, *near, 0))
    assert len(first.animals) > 10
    assert first.animals == second.animals


@everywhere
def test_fish_school_and_stay_in_the_water(site, each_audience):
    world, bed, water = pond(site)
    store, visited, accords = put(world, bed, "fish", 10), set(), []
    for _ in range(300):
        world.step(0.1)
        visited |= set(cells(world))
        accords.append(accord(store.rows))
    assert visited <= water
    assert len({cell[:3] for cell in visited}) > 25
    assert np.median(accords) > 0.7
    assert 0.4 < spread(store.rows) < 3


@everywhere
def test_fish_scatter_from_a_player(site, each_audience):
    world, bed, water = pond(site, 12, 3)
    store = put(world, bed, "fish", 10)
    world.step(6)
    calm = np.linalg.norm(store.rows["velocity"], axis=1).mean()
    player = world.spawn(cells(world)[0])
    world.step(0.6)
    assert np.linalg.norm(store.rows["velocity"], axis=1).mean() > 1.4 * calm
    world.step(1.4)
    assert np.median([math.dist(it.position, player.position) for it in world.animals]) > 3.5
    assert set(cells(world)) <= water


@everywhere
def test_a_stranded_fish_flops_back_to_water_or_else_goes(site, each_audience):
    world, bed, water = pond(site, 2, 2)
    shore = line(world, bed._replace(layer=128), 2, 6)[-1][0]
    put(world, shore, "fish", 3)
    world.step(12)
    assert len(world.animals) == 3
    assert set(cells(world)) <= water
    fill(world, bed, 2, 2, "stone")
    world.step(3)
    assert world._game.entities.rows["layer"].astype(int).tolist() == [128] * 3
    world.step(7)
    assert not world.animals


def test_fish_sink_with_a_pond_that_is_drained():
    world, bed, _ = pond("corner", 3)
    put(world, above(bed, 3), "fish", 4)
    fill(world, above(bed), 3, 3, "air")
    world.step(12)
    assert [world.block(cell) for cell in cells(world)] == ["water"] * 4


@everywhere
def test_birds_wheel_as_a_flock_and_rise_over_what_is_built(site, each_audience):
    world, cell = plain(site)
    store, headings, accords = put(world, above(cell, 8), "bird", 9), [], []
    world.step(5)
    loaded = len(world._chunks)
    for _ in range(100):
        world.step(0.3)
        headings.append(store.rows["forward"][0].copy())
        accords.append(accord(store.rows))
        assert store.rows["layer"].min() > 132
        assert store.rows["layer"].max() < 141
    assert len(world._chunks) == loaded
    assert np.linalg.norm(np.mean(headings, axis=0)) < 0.4
    assert np.median(accords) > 0.8
    assert spread(store.rows) < 6
    home = world.cell_at(store.rows["home"][0])._replace(layer=128)
    wall = {it for side in range(4) for it, _ in line(world, home, side, 18)}
    for foot in wall:
        fill(world, foot, 0, 14, "leaves")
    lowest = []
    for _ in range(200):
        world.step(0.1)
        assert {world.block(it) for it in cells(world)} == {"air"}
        lowest.append(store.rows["layer"].min())
    assert np.median(lowest[100:]) > 142


@everywhere
def test_fireflies_drift_near_the_ground_and_go_at_dawn(site, each_audience):
    world, cell = plain(site)
    store, visited = put(world, cell, "firefly", 8, MIDNIGHT), set()
    for _ in range(60):
        world.step(0.5)
        visited |= set(cells(world))
    assert {it.layer for it in visited} <= {128, 129, 130, 131}
    assert len(visited) > 30
    assert len(store.rows) == 8
    assert max(math.dist(it.position, world.center(cell)) for it in world.animals) < 8
    set_hour(world, world.center(cell), 7)
    world.step(30)
    assert not world.animals


def test_a_firefly_blinks_and_shines_in_the_dark(each_profile):
    world, cell = make(0), Cell(0, 0, 0, 130)
    put(world, cell, "firefly", 1, MIDNIGHT)
    brightest = []
    for _ in range(12):
        world.step(0.35)
        eye = np.add(world.animals[0].position, (0, 0, 0.8))
        brightest.append(pixels(world, eye, (0, 0, -1), (48, 48), hour=0)[..., 1].max())
    assert max(brightest) > 220
    assert min(brightest) < 120


@everywhere
def test_cows_graze_as_a_herd(site):
    world, cell = plain(site)
    store, events, moods = put(world, cell, "cow", 5), world._game.subscribe(), Counter()
    for _ in range(240):
        world.step(1)
        moods.update(store.rows["mood"].tolist())
        assert spread(store.rows) < 6.5
    assert moods.most_common(1)[0][0] == GRAZING
    assert moods[WALKING] > 100
    assert {it.kind for it in events.take() if isinstance(it, AnimalCall)} == {"cow"}


@everywhere
@pytest.mark.parametrize("paving", ["cobblestone", "dirt_path"])
def test_townsfolk_stroll_along_a_street_and_pause(site, paving, each_audience):
    world, top = plain(site, 127)
    middle = [it for side in (0, 2) for it, _ in line(world, top, side, 14)]
    street = {it[:3] for cell in middle for it in fill(world, cell, 1, 1, paving)}
    store, visited, moods = put(world, above(top), "townsperson", 3), set(), set()
    for _ in range(240):
        world.step(0.5)
        visited |= {cell[:3] for cell in cells(world)}
        moods |= set(store.rows["mood"].tolist())
    assert visited <= street
    assert len(visited) > len(street) / 2
    assert moods == {RESTING, WALKING}


@everywhere
def test_a_townsperson_turns_to_look_at_a_player(site):
    world, cell = plain(site)
    store = put(world, cell, "townsperson", 1)
    store.rows["ticks_left"], store.rows["turn"] = 1000, 0
    player = world.spawn(line(world, cell, 2, 4)[-1][0])
    world.step(4)
    (boxes,) = animal_boxes(world._game, PLANET)
    (head,) = boxes.axes[boxes.tiles[:, 1] == BLOCKS.tile_names.index("person_face")]
    toward = player.position - point(world, cell)
    assert head[1] @ toward / np.linalg.norm(head[1]) / np.linalg.norm(toward) > 0.97


def test_townsfolk_differ_and_a_school_is_of_one_colour():
    def varieties(world, tile):
        (boxes,) = animal_boxes(world._game, PLANET)
        shown = (boxes.tiles == BLOCKS.tile_names.index(tile)).any(axis=1)
        return len(np.unique(boxes.windows[shown], axis=0))

    world, bed, _ = pond("flat", 1)
    put(world, above(bed, 4), "townsperson", 20)
    put(world, bed, "reef_fish", 9)
    assert varieties(world, "person_face") == varieties(world, "person_shirt_front") == 4
    assert varieties(world, "reef_fish_flank") == 1


def test_wings_beat_together_and_their_tips_stay_joined():
    world, cell = plain("flat", 140)
    store, lifts = put(world, cell, "bird", 1), []
    store.rows["effort"] = 1
    for stride in np.linspace(0, 1.75, 12):
        store.rows["stride"] = stride
        (boxes,) = animal_boxes(world._game, PLANET)
        (right, left, tip, _), across = boxes.middles[-4:], boxes.axes[-4:, 0]
        assert right[2] == pytest.approx(left[2])
        assert math.dist(right + across[0] / 2, tip - across[2] / 2) < 0.04
        lifts.append(tip[2])
    assert np.ptp(lifts) > 0.6


def test_an_animal_behind_the_eye_is_drawn_only_for_its_shadow():
    world, cell = plain("flat")
    put(world, cell, "cow", 1)

    def is_drawn(forward, quality):
        gaze, settings = Gaze((8.0, 0.5, 129.0), (forward, 0.0, 0.0), 0.0), RenderSettings(quality)
        return bool(view_from(world._game, PLANET, gaze, settings, REGISTRY.textures).boxes)

    assert is_drawn(-1.0, "low")
    assert is_drawn(1.0, "medium")
    assert not is_drawn(1.0, "low")


def test_only_those_that_walk_are_in_the_way_of_a_block():
    world, cell = plain("edge")
    put(world, cell, "firefly", 1, MIDNIGHT)
    assert not world._game.is_occupied(world._game.body(PLANET), cell, BLOCKS.id_of("stone"))
    world.set_block(cell, "stone")
    world.step(0.1)
    assert int(world._game.entities.rows["layer"][0]) == 129


def test_groups_come_back_from_a_save_and_carry_on():
    world, _ = visit(512, "reef", NOON)
    world.step(15)
    world.save("w")
    with world, World.open("w", read_only=True) as opened:
        store = opened._game.entities
        assert opened.animals == world.animals
        assert store.rows["group"].tolist() == world._game.entities.rows["group"].tolist()
        assert 2 < len(set(store.rows["group"])) < len(store.rows) / 3
        before = store.rows.copy()
        opened.step(5)
        swims = ~store.traits["walks"][before["kind"]]
        moved = np.linalg.norm(store.rows["ground"] - before["ground"], axis=1)
        assert np.median(moved[swims]) > 2
        assert not store.rows["stranded"].any()


@pytest.mark.parametrize(
    ("entry", "part", "named"),
    [
        ('gait = "hop"', "", "hop"),
        ("strays = 40", "", "strays"),
        ("appears_within = [30, 90]", "", "leaves_beyond"),
        ("", ", carried = true", "carried"),
    ],
)
def test_a_mistake_in_an_animal_is_named(tmp_path, entry, part, named):
    box = f'{{ size = [1, 1, 1], at = [0, 0, 0], skin = "beak"{part} }}'
    text = f"[dodo]\nwidth = 4\nheight = 4\nspeed = 1\nparts = [{box}]\n{entry}"
    (tmp_path / "animals.toml").write_text(text)
    with pytest.raises(PlanetcraftError, match=named):
        read_entities(tmp_path)
