"""Where monsters appear, how they hunt, and what a fight is like."""

import math

import numpy as np
import pytest
from scenes import EARTH, REGISTRY, above, do, everywhere, fill, line, steps_from
from survivors import (
    arrive,
    camp,
    hold_button,
    lying,
    reports,
    set_local_hour,
    wilderness,
)

from planetcraft import Controls
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR, TICK
from planetcraft.game.items.stacks import WORN, Stack
from planetcraft.game.players.start import starting_place
from planetcraft.game.survival import night

MONSTERS = [name for name, it in REGISTRY.entities.items() if it.habitat]


def summon(world, cell, kind="prowler"):
    world._simulation.execute(OPERATOR, c.Spawn(world._body, cell, kind))


def dark_camp(site="edge", **items):
    """With the cells in a line from the player's, over the seam."""
    world, player, cell = camp(site, **items)
    set_local_hour(world, player, 0)
    feet = player._player.cell
    return world, player, [it for it, _ in line(world, feet, world.neighbors(feet).index(cell), 14)]


def is_hurt_within(world, player, seconds):
    for _ in range(round(seconds / 0.1)):
        world.step(0.1)
        if player.health < 20:
            return True
    return False


@pytest.mark.parametrize("kind", MONSTERS)
@pytest.mark.parametrize("site", ["flat", "corner", "earth's corner"])
def test_each_comes_warns_for_half_a_second_or_more_and_then_strikes(site, kind):
    world, _, way = dark_camp(site)
    summon(world, way[12], kind)
    events, first = world._game.subscribe(), {}
    while "hurt" not in first and world._game.seconds < 20:
        world.step(TICK)
        for event in reports(events, "warn", "hurt"):
            first.setdefault(event.action, world._game.seconds)
    assert first["hurt"] - first["warn"] >= 0.5


@pytest.mark.parametrize("kind", MONSTERS)
def test_one_who_steps_aside_in_time_is_missed(kind):
    world, player, way = dark_camp("flat")
    summon(world, way[9], kind)
    events, attack = world._game.subscribe(), REGISTRY.entities[kind].attack
    while not reports(events, "warn"):
        world.step(TICK)
    world.step(attack.warning - 0.3)
    player.face(np.subtract(world.monsters[0].position, player.position))
    player.controls = Controls(right=1, forward=-0.4)
    world.step(0.3 + 1.2)
    assert reports(events, "strike") and player.health == 20


@everywhere
def test_it_finds_its_way_round_a_wall(site):
    world, player, way = dark_camp(site)
    steps = steps_from(world, way[0], 4)
    door = max(steps, key=lambda it: math.dist(world.center(it), world.center(way[9])))
    gap = set(steps_from(world, door, 1))
    for cell in {it for it in steps if steps[it] >= 3} - gap:
        fill(world, cell, 0, 3, "stone")
    summon(world, way[9])
    assert is_hurt_within(world, player, 15)


@pytest.mark.parametrize("site", ["flat", "edge"])
def test_it_climbs_stairs_and_leaps_a_gap(site):
    world, player, way = dark_camp(site)
    for cell, height in zip(way, [4, 4, 0, 4, 4, 3, 2, 1], strict=False):
        fill(world, cell, 0, height, "stone")
    player._player.collider = player._player.collider._replace(layer=132.0)
    summon(world, way[11])
    assert is_hurt_within(world, player, 12)


@pytest.mark.parametrize("kind", ["prowler", "skitter", "rumbler"])
@pytest.mark.parametrize("radius", [0, 2, 3])
def test_a_step_up_to_the_player_does_not_baffle_it(kind, radius):
    world, player, way = dark_camp()
    fill(world, way[0], radius, 1, "stone")
    summon(world, way[8], kind)
    assert is_hurt_within(world, player, 12)


@pytest.mark.parametrize("kind", MONSTERS)
def test_none_gets_into_a_house_or_harms_it(kind):
    world, player, way = dark_camp("corner")
    house = fill(world, way[0], 2, 3, "glass")
    fill(world, way[0], 0, 2, "air")
    before = {cell: world.block(cell) for cell in house}
    summon(world, way[6], kind)
    assert not is_hurt_within(world, player, 10)
    assert before == {cell: world.block(cell) for cell in house}


def test_a_blow_knocks_it_back_and_a_kill_drops_its_loot():
    world, player, way = dark_camp(iron_sword=1)
    summon(world, way[2])
    player.face(np.subtract(world.center(above(way[2])), player.eye))
    hold_button(world, player, lambda: False, most=0.3)
    assert math.dist(world.monsters[0].position, player.position) > 2.5
    hold_button(world, player, lambda: lying(world), most=3)
    assert lying(world)["coal"] and player._player.slots[0].wear == 2


def test_armour_and_difficulty_soften_a_blow_and_peace_ends_them():
    lost = {}
    for case in ("hard", "normal", "easy", "armour", "peaceful"):
        world, player, way = dark_camp()
        if case == "armour":
            player._player.slots[WORN[1]] = Stack("iron_chestplate")
        else:
            do(player, c.SetDifficulty(case))
        summon(world, way[2])
        is_hurt_within(world, player, 2)
        lost[case] = round(20 - player.health, 1)
    assert lost == {"hard": 4.5, "normal": 3, "easy": 1.8, "armour": 2.4, "peaceful": 0}
    assert not world.monsters


@pytest.mark.parametrize("kind", ["prowler", "gloomwing"])
def test_dawn_drives_off_those_of_the_night(kind):
    world, player, way = dark_camp()
    summon(world, way[13], kind)
    set_local_hour(world, player, 8)
    assert not is_hurt_within(world, player, 7) and not world.monsters


def visits(world, player, count):
    """The monsters that so many of the night's visits bring, with no time to move."""
    for _ in range(count):
        world._game.ticks += 1
        night.visit(world._game, player._player)
    return world.monsters


@pytest.mark.parametrize("size", [64, 512, EARTH, 0])
def test_they_appear_by_night_unseen_and_up_to_a_cap_and_so_does_a_star(size):
    world = wilderness(size, "default", seed=2)
    player = arrive(world, starting_place(world._chunks)[0])
    set_local_hour(world, player, 12)
    assert not visits(world, player, 300) and not lying(world)
    set_local_hour(world, player, 0)
    monsters = visits(world, player, 3000)
    assert sorted(it.kind for it in monsters) == ["gloomwing", *["prowler"] * 4]
    for monster in monsters:
        way = np.add(monster.position, 1.5 * np.array(player.up)) - player.eye
        distance = np.linalg.norm(way)
        is_ahead = np.dot(way / distance, player.forward) > 0.5
        assert distance > 14 and (not is_ahead or world.raycast(player.eye, way, distance))
    assert lying(world) == {"star_shard": 1}


@pytest.mark.parametrize("size", [512, 0])
@pytest.mark.parametrize(("layer", "kind"), [(80, "skitter"), (20, "cinder")])
def test_a_dark_hall_has_its_own_monster_until_it_is_lit(size, layer, kind):
    for light, expected in ((0, {kind}), (0xEE, set())):
        world = wilderness(size, "default", seed=2)
        feet = starting_place(world._chunks)[0]._replace(layer=layer)
        for column in steps_from(world, feet, 64):
            world._chunks.block(column)
        columns, hall = world._chunks.store.columns, slice(layer, layer + 3)
        columns.blocks[:, layer - 16 : layer + 16] = REGISTRY.blocks.id_of("stone")
        columns.blocks[:, hall], columns.light[:, hall] = 0, light
        assert {it.kind for it in visits(world, arrive(world, feet), 600)} == expected


def test_the_moon_s_night_has_its_own():
    moon = wilderness(512, "default", seed=2).moon
    players = [arrive(moon, above(moon.surface(0, longitude))) for longitude in (0, 120, 240)]
    assert {it.kind for player in players for it in visits(moon, player, 400)} == {"rumbler"}


def test_a_walker_outpaces_dusk_on_the_default_planet():
    world = wilderness(512)
    player = arrive(world, above(world.surface(0, 0)))
    set_local_hour(world, player, 17.9)
    game, west = world._game, np.cross(player.up, (0, 0, 1))
    player.face(west)
    player.controls = Controls(forward=1)
    world.step(45)
    assert not night.is_night(game, player._player.body, player._player.collider.ground)
    start = arrive(world, above(world.surface(0, 0)))._player
    assert night.is_night(game, start.body, start.collider.ground)
