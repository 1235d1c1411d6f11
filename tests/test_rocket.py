"""The flight to the moon, the ending, and survival in a save and a replay."""

import math

import numpy as np
import pytest
from scenes import EARTH, above, do, fill, line
from survivors import (
    arrive,
    camp,
    hold_button,
    look_at,
    lying,
    put,
    reports,
    set_local_hour,
    set_vitals,
    use,
    wilderness,
)

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.api.player import Player
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR, PLANET
from planetcraft.game.items.scope import current_goal, goals_of
from planetcraft.game.space import transform
from planetcraft.planet.lattice import position_from_ground
from planetcraft.planet.places import place_from_position
from planetcraft.planet.terrain.locate import locate


def on_the_pad(size=64, place=(0, 0), name=""):
    world = wilderness(size)
    feet = above(world.surface(*place))
    player = Player(world._simulation, world._simulation.join(name, (PLANET, feet)))
    player.give("rocket")
    put(world, player, line(world, feet, 0, 3)[-1][0], "rocket")
    world.step(0.5)
    return world, player


def board(world, player):
    (rocket,) = world._game.rockets()
    middle = np.array(
        position_from_ground(player._player.body.lattice, rocket.ground, rocket.layer + 1)
    )
    while not player._player.ride:
        player.face(middle - player.eye)
        player.controls = Controls(forward=float(np.linalg.norm(middle - player.eye) > 2))
        player.use()
        world.step(0.1)
        assert world._game.seconds < 200
    player.controls = Controls()


def ride_out(world, player):
    """Return the seconds that it took."""
    start = world._game.seconds
    while player._player.ride and world._game.seconds < start + 90:
        world.step(0.1)
    return world._game.seconds - start


@pytest.mark.parametrize(
    ("size", "place"), [(64, (80, 170)), (512, (-35, -135)), (EARTH, (10, 20))]
)
def test_it_lands_itself_on_the_moon_and_again_on_its_pad(size, place):
    world, player = on_the_pad(size, place)
    (pad,) = world._game.rockets()
    for body in ("moon", "planet"):
        board(world, player)
        assert 25 < ride_out(world, player) < 45
        world.step(1)
        assert (player.body, player.health) == (body, 20)
    assert math.dist(world._game.rockets()[0].ground, pad.ground) < 0.5


def test_a_pilot_can_climb_out_in_the_countdown_and_steer_the_landing():
    sites = []
    for controls in (Controls(), Controls(forward=1)):
        world, player = on_the_pad()
        board(world, player)
        player.controls = Controls(sneak=True)
        assert ride_out(world, player) < 1 and player.body == "planet"
        board(world, player)
        world.step(26)
        player.controls = controls
        world.step(3)
        player.controls = Controls()
        ride_out(world, player)
        sites.append(world._game.rockets()[0].ground)
    assert math.dist(*sites) > 10


def test_it_needs_open_sky_and_can_be_taken_up_again():
    world, player = on_the_pad()
    roof = above(line(world, player._player.cell, 0, 3)[-1][0], 9)
    world.set_block(roof, "stone")
    look_at(world, player, above(roof, -8))
    with pytest.raises(PlanetcraftError, match="open sky"):
        do(player, c.Use())
    hold_button(world, player, lambda: not world._game.rockets())
    world.step(2)
    assert lying(world)["rocket"] + player.inventory.get("rocket", 0) == 1


def test_nobody_is_stranded_by_dying_on_the_moon_or_by_striking_the_rocket():
    world, player = on_the_pad()
    player.give("diamond_axe")
    board(world, player)
    ride_out(world, player)
    hold_button(world, player, lambda: False, most=3)
    set_vitals(player, health=0.0)
    world.step(30)
    assert (player.body, player.health, len(player._player.graves)) == ("moon", 20, 1)
    board(world, player)
    ride_out(world, player)
    assert player.body == "planet"


def test_a_flight_goes_on_after_a_save(tmp_path):
    world, player = on_the_pad(name="pilot")
    board(world, player)
    world.step(18)
    world.save(tmp_path / "w")
    world.close()
    with World.open(tmp_path / "w") as world:
        player = Player(world._simulation, world._simulation.join("pilot"))
        ride_out(world, player)
        assert (player.body, len(world._game.rockets())) == ("moon", 1)


def light(world, cell):
    """Return whether a beacon there is the ending."""
    player, events = arrive(world, cell, beacon=1), world._game.subscribe()
    fill(world, above(cell, -1), 2, 1, "stone")
    fill(world, cell, 2, 12, "air")
    put(world, player, line(world, cell, 0, 3)[-1][0], "beacon")
    assert not player.inventory
    is_ending = bool(reports(events, "ending"))
    assert (current_goal(world._game, player._player) is None) == is_ending
    return is_ending


def test_the_ending_is_a_beacon_on_the_side_of_the_moon_that_faces_home():
    world = wilderness(64)
    moon, home = world.moon, transform(world._game, "moon", PLANET).origin
    near, far = (
        place_from_position(moon._lattice, tuple(side * np.array(home))) for side in (1, -1)
    )
    assert not light(world, above(world.surface(0, 0)))
    assert not light(moon, above(moon.surface(*far)))
    assert light(moon, above(moon.surface(*near)))
    (beacon,) = world._game.beacons
    moon.set_block(Cell(*beacon.cell), "air")
    world.step(1)
    assert not world._game.beacons


def test_a_flat_world_ends_on_a_peak():
    world = wilderness(0, "default", seed=1)
    x, y, _ = locate(world._chunks.terrain, "mountains", (0.0, 0.0, 0.0)).ground
    tops = [world.surface(x + dx, y + dy) for dx in range(-32, 33, 16) for dy in range(-32, 33, 16)]
    assert not light(
        world,
        above(world.surface(*locate(world._chunks.terrain, "plains", (x, y, 0.0)).ground[:2])),
    )
    assert light(world, above(max(tops, key=lambda it: it.layer)))
    assert "rocket" not in {it.item for it in world.recipes} | {
        it.name for it in goals_of(world._game)
    }


def test_the_journal_shows_one_step_and_skips_those_that_are_outgrown():
    world, player, _ = camp()
    steps = []
    for item, count in (("birch_log", 3), ("stone_pickaxe", 1)):
        steps.append(current_goal(world._game, player._player).name)
        player.give(item, count)
        world.step(1)
    assert [*steps, current_goal(world._game, player._player).name] == ["wood", "bench", "sword"]


def busy_evening(world, player):
    feet = player._player.cell
    around = world.neighbors(feet)
    for item in ("seeds", "brick", "iron_sword", "wheat"):
        player.give(item, 2)
    set_local_hour(world, player, 0)
    for kind, cell in (("prowler", line(world, feet, 1, 12)[-1][0]), ("cow", around[2])):
        world._simulation.execute(OPERATOR, c.Spawn(PLANET, cell, kind))
    use(world, player, around[2], "wheat")
    put(world, player, around[0], "seeds")
    player.hold("brick")
    do(player, c.DropItem(), c.SetDifficulty("hard"))
    world.step(1.5)


def facts(world):
    (player,) = world._game.players.values()
    store = world._game.entities
    kept = sorted(
        (store.kinds[it["kind"]], int(it["id"]), float(it["health"])) for it in store.rows
    )
    own = player.mode, player.slots, player.vitals, player.goals_met, player.graves
    return own, kept, lying(world), player.body.timers.due, world._game.difficulty


@pytest.mark.parametrize("size", [64, 0])
def test_a_save_and_a_replay_both_bring_it_all_back(size, tmp_path):
    world, again = wilderness(size), wilderness(size)
    world._simulation.recording = []
    feet = above(world.surface(0, 0))
    busy_evening(world, Player(world._simulation, world._simulation.join("me", (PLANET, feet))))
    again._simulation.replay(world._simulation.recording)
    expected = facts(world)
    assert facts(again) == expected and len(expected[1]) == 3 and expected[3]
    world.save(tmp_path / "w")
    world.close()
    with World.open(tmp_path / "w") as opened:
        opened._simulation.join("me")
        opened._game.entities.wake(np.ones(len(opened._game.entities.dormant), bool))
        assert facts(opened) == expected
