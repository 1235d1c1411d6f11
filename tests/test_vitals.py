"""What hurts a survivor, what heals them, and what a death or a bed does."""

import pytest
from scenes import above, do, everywhere, fill, line
from survivors import arrive, camp, put, set_local_hour, set_vitals, use, wilderness

from planetcraft import Cell, Controls, PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.items.stacks import WORN, Stack
from planetcraft.game.survival.night import is_night


def vitals(player):
    return player._player.vitals


def wear(player, item):
    player.give(item)
    player.hold(item)
    player.use()


@pytest.mark.parametrize(("height", "health"), [(3, 20), (6, 18), (12, 12)])
@pytest.mark.parametrize("site", ["flat", "corner"])
def test_a_fall_hurts_by_its_height(site, height, health):
    world, _, cell = camp(site)
    player = arrive(world, above(cell, height))
    world.step(1)
    assert player.health == pytest.approx(health, abs=1) and (player.health == 20) == (height == 3)


def test_breath_runs_out_under_water_unless_a_helmet_is_worn():
    world, player, _ = camp()
    fill(world, above(player._player.cell, -4), 1, 4, "water")
    other = arrive(world, player._player.cell)
    wear(other, "space_helmet")
    world.step(19)
    assert player.health == 20 and vitals(player).breath < 0.2
    world.step(5)
    assert player.health < 20 == other.health
    player.controls = Controls(jump=True)
    world.step(8)
    assert vitals(player).breath == 1


def test_lava_sets_one_alight_and_water_puts_it_out():
    world, player, _ = camp()
    world.set_block(feet := player._player.cell, "lava")
    world.step(0.3)
    world.set_block(feet, "air")
    assert vitals(player).burning and player.health < 20
    world.set_block(feet, "water")
    world.step(0.3)
    assert not vitals(player).burning


def test_hunger_is_slow_never_kills_and_food_brings_healing():
    world, player, cell = camp(bread=2)
    world.step(30)
    assert vitals(player).food == pytest.approx(19.75, abs=0.01)
    set_vitals(player, food=0.0, health=9.0)
    world.step(16)
    assert player.health == 8
    for _ in range(2):
        use(world, player, cell, "bread")
    world.step(10)
    assert player.health >= 11 and player.inventory == {}


def test_food_is_not_wasted_on_one_who_is_full():
    _, player, _ = camp(bread=1)
    with pytest.raises(PlanetcraftError, match="not hungry"):
        do(player, c.Use())
    assert player.inventory == {"bread": 1}


def test_a_pole_needs_a_coat_or_a_fire():
    world = wilderness(512, "default", seed=1)
    world._game.difficulty = "peaceful"
    bare, dressed, warmed = (arrive(world, above(world.surface(82, 120 * n))) for n in range(3))
    wear(dressed, "warm_coat")
    world.set_block(above(warmed._player.cell, 3), "campfire", lit=True)
    world.step(52)
    assert [it.health < 20 for it in (bare, dressed, warmed)] == [True, False, False]


@pytest.mark.parametrize("size", [64, 0])
def test_the_core_needs_a_heat_suit(size):
    world = wilderness(size, "default", seed=1)
    world._game.difficulty, cell = "peaceful", Cell(0, 20, 20, 20)
    fill(world, above(cell, -1), 2, 4, "stone")
    fill(world, cell, 0, 2, "air")
    bare, dressed = arrive(world, cell), arrive(world, cell)
    wear(dressed, "heat_suit")
    world.step(19)
    assert bare.health < 20 == dressed.health


def test_the_moon_needs_air():
    moon = wilderness(64).moon
    bare, dressed = (arrive(moon, above(moon.surface(0, 0))) for _ in range(2))
    wear(dressed, "space_helmet")
    moon.step(23)
    assert bare.health < 20 == dressed.health


@everywhere
def test_a_grave_keeps_everything_and_gives_it_back_as_it_was(site):
    world, player, _ = camp(site, brick=70)
    player._player.slots[WORN[0]] = Stack("iron_helmet", wear=7)
    before, pose = list(player._player.slots), player._player.pose
    set_vitals(player, health=0.0)
    world.step(0.05)
    (grave,) = (Cell(*it.cell) for it in player._player.graves)
    assert world.block(grave) == "grave" and player.inventory == {}
    assert player.health == 20 and vitals(player).safe > 9
    player._player.place(player._player.body, pose)
    use(world, player, grave, up=-0.4)
    assert (player._player.slots, world.block(grave), player._player.graves) == (before, "air", [])


def test_a_grave_is_never_in_lava_or_beside_it():
    world, player, _ = camp("corner", brick=1)
    lake = fill(world, above(player._player.cell, -3), 4, 3, "lava")
    world.step(5)
    (grave,) = (Cell(*it.cell) for it in player._player.graves)
    floor = above(grave, -1)
    assert world.block(floor) == "grass" and not lake & {floor, *world.neighbors(floor)}


@pytest.mark.parametrize("site", ["flat", "edge"])
def test_a_bed_passes_the_night_once_all_sleep_and_is_where_one_wakes(site):
    world, player, _ = camp(site, red_bed=1)
    bed = line(world, player._player.cell, 1, 3)[-1][0]
    put(world, player, bed, "red_bed")
    other = arrive(world, player._player.cell)
    set_local_hour(world, player, 23)
    for sleeper, is_dark in ((player, True), (other, False)):
        use(world, sleeper, bed, up=-0.3)
        world.step(3)
        assert is_night(world._game, player._player.body, player._player.collider.ground) == is_dark
    set_vitals(player, health=0.0)
    world.step(0.05)
    assert player._player.cell in {above(bed), *world.neighbors(bed)}


def test_one_who_has_just_woken_cannot_be_hurt():
    world, player, _ = camp()
    set_vitals(player, health=0.0)
    world.step(0.05)
    world.set_block(player._player.cell, "lava")
    world.step(8)
    assert player.health == 20
    world.step(3)
    assert player.health < 20
