import numpy as np
import pytest
from scenes import above, everywhere, fill, plain, point

from planetcraft.game.hands import Hands


def aiming(world, player, cell):
    hands = Hands(world._simulation)
    player.face(point(world, cell) - player.eye)
    hands.aim(player._player.gaze())
    return hands


@everywhere
def test_a_block_is_placed_against_the_face_that_was_hit_then_picked_and_broken(site):
    world, feet = plain(site)
    player, near = world.spawn(feet), world.neighbors(above(feet))[0]
    far = max(world.neighbors(near)[:4], key=lambda c: np.linalg.norm(point(world, c) - player.eye))
    world.set_block(far, "obsidian")
    hands = aiming(world, player, far)
    hands.pick_block()
    assert hands.place_block()
    assert world.block(near) == "obsidian"
    assert aiming(world, player, far).break_block()
    assert (world.block(near), world.block(far)) == ("air", "obsidian")


@everywhere
def test_no_solid_is_placed_into_a_body_but_a_torch_is(site):
    world, feet = plain(site)
    hands = aiming(world, world.spawn(feet), above(feet, -1))
    assert not hands.place_block()
    assert world.block(feet) == "air"
    hands.choose(hands.hotbar.index(world._chunks.kinds.id_of("torch")))
    assert hands.place_block()
    assert world.block(feet) == "torch"


@everywhere
def test_the_arm_is_as_long_at_the_core_and_cannot_break_it(site):
    world, floor = plain(site, 4)
    fill(world, floor, 0, 12, "air")
    hands = aiming(world, world.spawn(above(floor, 3)), floor)
    assert hands.target.cell == above(floor, -1)
    assert not hands.break_block()
    assert aiming(world, world.spawn(above(floor, 5)), floor).target is None


@everywhere
def test_a_block_takes_the_place_of_a_flower(site):
    world, feet = plain(site)
    player, near = world.spawn(feet), world.neighbors(feet)[0]
    world.set_block(near, "poppy")
    assert aiming(world, player, near).place_block()
    assert world.block(near) == "grass"


@pytest.mark.parametrize(
    ("held", "around", "placed"),
    [("torch", "water", False), ("kelp", "air", False), ("kelp", "water", True)],
)
def test_only_water_plants_go_in_water_and_they_leave_it_behind(held, around, placed):
    world, feet = plain("corner", 120)
    fill(world, feet, 2, 3, around)
    player = world.spawn(feet)
    hands = aiming(world, player, above(feet, -1))
    hands.hotbar[0] = world._chunks.kinds.id_of(held)
    assert hands.place_block() == placed
    if placed:
        assert aiming(world, player, feet).break_block()
    assert world.block(feet) == around
