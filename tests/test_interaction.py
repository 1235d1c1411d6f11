import numpy as np
import pytest
from scenes import BLOCKS, above, do, everywhere, fill, plain, point

from planetcraft.game import aim
from planetcraft.game.commands import Attack, Pick, SetHeld, Use


def acts(world, player, cell, command):
    """Aim at a cell and send a command. Return whether a block changed."""
    changes = world._chunks.subscribe()
    player.face(point(world, cell) - player.eye)
    do(player, command)
    return bool(changes.take().edited)


@everywhere
def test_a_block_is_placed_against_the_face_that_was_hit_then_picked_and_broken(site):
    world, feet = plain(site)
    player, near = world.spawn(feet), world.neighbors(above(feet))[0]
    far = max(world.neighbors(near)[:4], key=lambda c: np.linalg.norm(point(world, c) - player.eye))
    world.set_block(far, "obsidian")
    acts(world, player, far, Pick())
    assert acts(world, player, far, Use())
    assert world.block(near) == "obsidian"
    assert acts(world, player, far, Attack())
    assert (world.block(near), world.block(far)) == ("air", "obsidian")


@everywhere
def test_no_solid_is_placed_into_a_body_but_a_torch_is(site):
    world, feet = plain(site)
    player = world.spawn(feet)
    assert not acts(world, player, above(feet, -1), Use())
    assert world.block(feet) == "air"
    do(player, SetHeld(BLOCKS.id_of("torch")))
    assert acts(world, player, above(feet, -1), Use())
    assert world.block(feet) == "torch"


@everywhere
def test_the_arm_is_as_long_at_the_core_and_cannot_break_it(site):
    world, floor = plain(site, 4)
    fill(world, floor, 0, 12, "air")
    for layers, reached in ((3, above(floor, -1)), (5, None)):
        player = world.spawn(above(floor, layers))
        assert not acts(world, player, floor, Attack())
        assert getattr(aim.target(player._player), "cell", None) == reached


@everywhere
def test_a_block_takes_the_place_of_a_flower(site):
    world, feet = plain(site)
    player, near = world.spawn(feet), world.neighbors(feet)[0]
    world.set_block(near, "poppy")
    assert acts(world, player, near, Use())
    assert world.block(near) == "grass"


@pytest.mark.parametrize(
    ("held", "around", "placed"),
    [("torch", "water", False), ("kelp", "air", False), ("kelp", "water", True)],
)
def test_only_water_plants_go_in_water_and_they_leave_it_behind(held, around, placed):
    world, feet = plain("corner", 120)
    fill(world, feet, 2, 3, around)
    player = world.spawn(feet)
    do(player, SetHeld(BLOCKS.id_of(held)))
    assert acts(world, player, above(feet, -1), Use()) == placed
    if placed:
        assert acts(world, player, feet, Attack())
    assert world.block(feet) == around
