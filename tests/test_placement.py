"""Placing and using shaped blocks by hand."""

import numpy as np
import pytest
from scenes import BLOCKS, above, do, everywhere, fill, line, plain

from planetcraft import Controls, PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.events import SignOpened
from planetcraft.planet.lattice import position_from_grid


class Builder:
    """Stands two cells from `self.cell`, whose side `self.away` leads away from them."""

    def __init__(self, site, side=0):
        self.world, feet = plain(site)
        _, _, (self.cell, self.away), (self.wall, _) = line(self.world, feet, side, 4)
        self.player = self.world.spawn(feet)

    def side(self, turns):
        return (self.away + turns) % 4

    def click(self, name, away=0.0, left=0.0, up=0.0, command=c.Use):
        """At a point that is measured from the middle of the cell's floor."""
        steps = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
        x, y = np.add(self.cell[1:3], 0.5) + away * steps[self.side(0)] + left * steps[self.side(1)]
        goal = position_from_grid(self.world._lattice, self.cell.face, x, y, self.cell.layer + up)
        self.player.face(np.subtract(goal, self.player.eye))
        do(self.player, c.SetHeld(BLOCKS.id_of(name)), command())
        return self.world.block(self.cell), self.world.state(self.cell)

    def with_wall(self):
        fill(self.world, self.wall, 0, 3, "stone")
        return self


@everywhere
@pytest.mark.parametrize("side", range(4))
@pytest.mark.parametrize(
    ("name", "turns"), [("oak_stairs", 0), ("oak_door", 2), ("chest", 2), ("red_bed", 0)]
)
def test_facing_comes_from_the_gaze(site, side, name, turns):
    builder = Builder(site, side)
    assert builder.click(name)[1]["facing"] == builder.side(turns)


@everywhere
@pytest.mark.parametrize("name", ["oak_slab", "oak_stairs", "oak_trapdoor"])
@pytest.mark.parametrize(("up", "half"), [(0.25, "bottom"), (0.75, "top")])
def test_the_half_comes_from_the_point_hit(site, name, up, half):
    assert Builder(site).with_wall().click(name, 0.5, up=up)[1]["half"] == half


@everywhere
@pytest.mark.parametrize(
    ("held", "name"),
    [
        ("torch", "wall_torch"),
        ("ladder", "ladder"),
        ("oak_sign", "oak_wall_sign"),
        ("stone_button", "stone_button"),
    ],
)
def test_what_hangs_on_a_wall_lies_against_it_goes_with_it_and_comes_back(site, held, name):
    builder = Builder(site).with_wall()
    placed, state = builder.click(held, 0.5, up=0.5)
    assert (placed, state["facing"]) == (name, builder.away)
    builder.click("dirt", 0.4, up=0.5, command=c.Pick)
    assert BLOCKS.names[builder.player._player.held] == held
    builder.world.set_block(builder.wall, "air")
    assert builder.world.block(builder.cell) == "air"
    builder.world.undo()
    assert builder.world.state(builder.cell) == state


@everywhere
def test_a_log_lies_along_the_side_that_was_clicked(site):
    builder = Builder(site).with_wall()
    assert builder.click("log", 0.5, up=0.5)[1] == {"axis": "ij"[builder.away % 2]}
    assert Builder(site).click("log")[1] == {"axis": "up"}


@everywhere
def test_slabs_double_and_snow_piles_up_but_no_torch_floats_over_them(site):
    builder = Builder(site)
    builder.click("oak_slab")
    builder.click("torch", up=0.5)
    assert builder.world.block(above(builder.cell)) == "air"
    assert builder.click("oak_slab", up=0.5)[1]["half"] == "double"
    builder = Builder(site)
    assert [builder.click("snow_layer", up=n / 8)[1]["layers"] for n in range(3)] == [1, 2, 3]


@everywhere
def test_a_door_opens_whole_unless_one_sneaks_and_breaks_whole(site):
    builder = Builder(site)
    world, top, events = builder.world, above(builder.cell), builder.world._game.subscribe()
    assert builder.click("oak_door", left=0.25)[1]["hinge"] == "left"
    assert builder.click("stone", -0.5, up=1.5)[1]["open"] and world.state(top)["open"]
    assert not builder.click("stone", 0, 0.4, 0.5)[1]["open"]
    assert [it.action for it in events.take() if hasattr(it, "action")] == ["place", "open", "shut"]
    builder.player.controls = Controls(sneak=True)
    assert not builder.click("stone", -0.5, up=0.3)[1]["open"]
    assert world.block(world.neighbors(builder.cell)[builder.side(2)]) == "stone"
    builder.click("stone", -0.5, up=1.7, command=c.Attack)
    assert (world.block(builder.cell), world.block(top)) == ("air", "air")
    do(builder.player, c.Undo())
    assert (world.block(builder.cell), world.state(top)["half"]) == ("oak_door", "top")


def test_a_door_needs_room_for_both_halves():
    builder = Builder("flat")
    builder.world.set_block(above(builder.cell), "glass")
    assert builder.click("oak_door")[0] == "air"


@pytest.mark.parametrize("site", ["flat", "middle", "edge"])
def test_two_doors_open_apart_and_two_chests_are_one_until_either_goes(site):
    builder = Builder(site)
    builder.click("oak_door", left=1.25)
    assert builder.click("oak_door", left=0.25)[1]["hinge"] == "right"
    builder = Builder(site)
    other = builder.world.neighbors(builder.cell)[builder.side(1)]
    builder.click("chest", left=1)
    assert (builder.click("chest")[1]["joint"], builder.world.state(other)["joint"]) == (
        "left",
        "right",
    )
    builder.world.set_block(other, "air")
    assert builder.world.state(builder.cell)["joint"] == "single"


@everywhere
def test_a_block_placed_in_water_is_wet_and_leaves_it_when_broken(site):
    builder = Builder(site)
    builder.world.set_block(builder.cell, "water")
    assert builder.click("oak_fence")[1] == {"wet": True}
    assert builder.click("oak_fence", up=0.5, command=c.Attack)[0] == "water"


def test_a_pot_takes_a_flower_a_candle_is_put_out_and_a_button_works_a_door():
    builder = Builder("flat")
    builder.click("flower_pot")
    assert builder.click("poppy", up=0.2)[0] == "potted_poppy"
    builder.world.set_block(builder.cell, "candle", lit=True)
    builder.click("stone", up=0.2)
    assert builder.world.light(builder.cell)[1] == 0
    builder = Builder("flat").with_wall()
    builder.world.set_block(door := builder.wall._replace(j=1), "iron_door")
    for _ in range(2):
        builder.click("stone_button", 0.5, up=0.5)
    assert builder.world.state(above(door))["open"]


@everywhere
def test_a_sign_is_written_within_reach_and_its_text_comes_back_with_undo(site):
    builder = Builder(site)
    world, cell, events = builder.world, builder.cell, builder.world._game.subscribe()
    builder.click("oak_sign")
    assert SignOpened(builder.player._player.id, cell) in list(events.take())
    do(builder.player, c.WriteSign(cell, " Här \x00\ud800\n" + "x" * 99 + "\n3\n4\n5"))
    builder.click("stone", up=0.7, command=c.Attack)
    do(builder.player, c.Undo())
    assert world._chunks.block_data(cell).decode() == "Här\n" + "x" * 40 + "\n3\n4"
    world.set_block(above(cell, 30), "oak_sign")
    for far, cause in (
        (above(cell, 30), "reach"),
        (above(cell), "no sign"),
        (cell._replace(face=9), "no sign"),
    ):
        with pytest.raises(PlanetcraftError, match=cause):
            do(builder.player, c.WriteSign(far, "Hello"))


@everywhere
@pytest.mark.parametrize("name", ["lantern", "oak_sign", "oak_door", "red_carpet"])
def test_what_stands_on_the_ground_goes_with_it(site, name):
    builder = Builder(site)
    assert builder.click(name)[0] == name
    builder.world.set_block(above(builder.cell, -1), "air")
    assert {builder.world.block(above(builder.cell, up)) for up in (0, 1)} == {"air"}


def test_a_lantern_hangs_from_a_ceiling_and_not_from_a_wall():
    builder = Builder("flat").with_wall()
    builder.click("lantern", 0.5, up=2.5)
    high = above(builder.cell, 2)
    assert builder.world.block(high) == "air"
    builder.world.set_block(above(high), "stone")
    builder.click("lantern", up=3)
    assert builder.world.state(high)["hanging"]
