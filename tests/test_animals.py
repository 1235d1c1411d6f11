import math

import numpy as np
import pytest
from scenes import (
    BLOCKS,
    REGISTRY,
    above,
    both_shapes,
    do,
    everywhere,
    fill,
    heartland,
    make,
    pixels,
    plain,
    point,
    steps_from,
)

from planetcraft import Cell, Controls
from planetcraft.game.commands import Attack, Leave, Spawn
from planetcraft.game.constants import PLANET
from planetcraft.game.entities.walking import GRAZING, RESTING, WALKING
from planetcraft.scene.entity_models import animal_boxes
from planetcraft.scene.particles import MOST_PARTICLES, Particles


def flock(world, cell, count=6):
    for index in range(count):
        world._execute(Spawn(PLANET, cell, ("sheep", "chicken")[index % 2]))
    return world._game.entities


def meadow(size):
    world = make(size, "v1", 1)
    face, i, j = heartland(world._chunks.terrain, "plains")
    return world, world.spawn(above(world._chunks.surface(face, 16 * i + 48, 16 * j + 48)))


@both_shapes
def test_animals_appear_on_grass_near_a_player_and_go_when_left(size):
    (world, player), count = meadow(size), 0
    for _ in range(60):
        world.step(0.5)
        for animal in world.animals[count:]:
            assert 10 < math.dist(animal.position, player.position) < 70
            assert world.block(world._chunks.surface(*world.cell_at(animal.position)[:3])).endswith(
                "grass"
            )
        count = len(world.animals)
    assert {animal.kind for animal in world.animals} == {"sheep", "chicken"}
    assert 10 <= count <= 17
    player.flying, player.controls = True, Controls(jump=True)
    world.step(12)
    assert not world.animals


def test_the_land_for_a_planned_group_is_kept_until_it_comes_or_its_player_goes():
    world, player = meadow(512)
    chunks, planned = world._chunks, world._simulation._animals._spawner._planned
    while not planned:
        world.step(0.5)
    assert planned[player._player.id].key in chunks.store.pinned
    world._execute(Leave(player._player.id))
    world._game.entities.remove(world._game.entities.rows["id"] > 0)
    world.step(1.5)
    assert not chunks.store.pinned


def test_animals_do_the_same_whatever_the_frame_rate_and_whatever_is_loaded():
    (first, _), (second, _) = meadow(512), meadow(512)
    first.step(15)
    for step in range(300):
        second.step(0.05)
        second.block(Cell(5, step % 30 * 16, step // 30 * 16, 0))
    assert first.animals
    assert first.animals == second.animals


def test_the_level_plain_has_none():
    world, cell = plain("middle")
    world.spawn(cell)
    world.step(10)
    assert not world.animals


@everywhere
def test_animals_wander_graze_and_hop_out_of_a_dip(site, each_audience):
    world, dip = plain(site, 127)
    fill(world, dip, 2, 1, "air")
    store, moods, layers = flock(world, dip), set(), []
    for _ in range(120):
        world.step(0.5)
        moods |= set(store.rows["mood"].tolist())
        layers.append(store.rows["layer"].copy())
    assert moods == {RESTING, GRAZING, WALKING}
    assert (np.max(layers, axis=0) >= 128).all()
    assert np.min(layers) >= 127


@everywhere
@pytest.mark.parametrize("hazard", ["cliff", "lava"])
def test_animals_keep_to_an_island(site, hazard, each_audience):
    world, top = plain(site, 127)
    fill(world, above(top, -5), 5, 6, "air" if hazard == "cliff" else "lava")
    island = {cell[:3] for cell in fill(world, above(top, -5), 2, 6, "grass")}
    store, visited = flock(world, above(top)), set()
    for _ in range(200):
        world.step(0.5)
        visited |= {world.cell_at(animal.position)[:3] for animal in world.animals}
        assert store.rows["layer"].min() >= 128
    assert visited <= island
    assert len(visited) > 5


@everywhere
def test_animals_float_and_swim_ashore(site, each_audience):
    world, bed = plain(site, 120)
    fill(world, bed, 3, 8, "water")
    store = flock(world, bed, 2)
    world.step(10)
    assert store.rows["layer"].min() > 126.8
    world.step(20)
    assert (store.rows["layer"] >= 128).all()


def test_no_block_is_placed_into_an_animal():
    world, cell = plain("corner")
    flock(world, cell, 1)
    assert [
        world._game.is_occupied(world._game.body(PLANET), above(cell, up), BLOCKS.id_of("stone"))
        for up in range(3)
    ] == [
        True,
        True,
        False,
    ]


def test_legs_swing_and_a_grazing_head_is_down():
    world, cell = plain("edge")
    store = flock(world, cell, 1)

    def heights(**state):
        for name, value in state.items():
            store.rows[name] = value
        (boxes,) = animal_boxes(world._game, PLANET)
        return np.linalg.norm(boxes.middles, axis=1) - world._lattice.radius

    standing = heights()
    assert (heights(bow=1.0) - standing).min() < -0.4
    assert (heights(bow=0.0, stride=0.2, velocity=(1, 0, 0)) - standing)[-4:].min() > 0.02


def test_a_sheep_is_lit_and_shadowed_like_the_land_and_casts_a_shadow():
    world, cell = make(0), Cell(0, 0, 0, 128)

    def look():
        world.step(1 / 60)
        return pixels(world, (0.5, 0.5, 132), (0, 0, -1), (90, 90), hour=9)

    empty = look()
    flock(world, cell, 1)
    sunny = look()
    assert sunny[45, 43].min() > 190
    assert (sunny < 0.85 * empty).all(axis=2)[:, :33].sum() > 60
    fill(world, Cell(0, 12, -5, 140), 5, 1, "stone")
    assert look()[45, 43].mean() < 0.88 * sunny[45, 43].mean()


@everywhere
def test_a_broken_block_throws_chips_that_land_and_vanish(site):
    world, cell = plain(site)
    player, events, particles = world.spawn(cell), world._game.subscribe(), Particles(world._chunks)
    target = max(steps_from(world, cell, 2))
    target = target if target != cell else min(steps_from(world, cell, 2))
    world.set_block(target, "brick")
    player.face(point(world, target) - player.eye)
    do(player, Attack())
    particles.react(event := events.unread.pop(), REGISTRY.textures)
    assert len(particles) > 10
    for _ in range(70):
        for boxes in particles.boxes():
            assert {world.cell_at(middle).layer for middle in boxes.middles} <= {128, 129}
        particles.step(1 / 60)
    assert not particles.boxes()
    for _ in range(100):
        particles.react(event, REGISTRY.textures)
    assert len(particles) == MOST_PARTICLES


def test_a_dive_makes_one_splash():
    world, bed = plain("corner", 120)
    fill(world, bed, 2, 8, "water")
    world.spawn(above(bed, 14))
    events = world._game.subscribe()
    world.step(3)
    (splash,) = (it for it in events.take() if it.action == "splash")
    particles = Particles(world._chunks)
    particles.react(splash, REGISTRY.textures)
    assert len(particles) > 20
    assert np.linalg.norm(splash.position) == pytest.approx(world._lattice.radius, abs=0.1)
