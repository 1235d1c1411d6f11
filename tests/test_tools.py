"""Figures, and moving, stacking and mirroring a selection."""

from functools import partial

import numpy as np
import pytest
from scenes import BLOCKS, above, do, line, plain, point, steps_from

from planetcraft import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game.commands import SetBlock
from planetcraft.game.console.building import BuildCommands
from planetcraft.game.console.interpreter import Interpreter
from planetcraft.game.constants import PLANET
from planetcraft.game.state import Selection
from planetcraft.planet.box import Box, cell_beyond
from planetcraft.world.reader import read_box_now

flat_and_over_an_edge = pytest.mark.parametrize("site", ["flat", "edge"])


class Editor:
    """Looks along +i, with a selection that starts two cells short of the site's column."""

    def __init__(self, site, extent):
        self.world, cell = plain(site, 140)
        self.box = Box(cell._replace(i=cell.i - 2), extent)
        self.player = self.world.spawn(self.box.corner._replace(layer=128))
        self.player.face(point(self.world, cell) - point(self.world, self.box.corner))
        self.player._player.selection = Selection(
            (self.box.corner, self.cell(np.subtract(extent, 1).tolist()))
        )
        self.run = Interpreter(
            BuildCommands(self.player._player, partial(do, self.player)).all(), str
        ).run

    def cell(self, offset):
        return cell_beyond(self.world._lattice, self.box.moved(offset).corner)

    def read(self, offset=(0, 0, 0), extent=None):
        return read_box_now(
            self.world._chunks, Box(self.box.moved(offset).corner, extent or self.box.extent)
        )

    def furnish(self):
        self.world.set_block(self.cell((0, 0, 0)), "oak_stairs", facing=0)
        self.world.set_block(self.cell((1, 0, 0)), "oak_door", facing=1)
        self.world._execute(SetBlock(PLANET, self.cell((0, 1, 1)), BLOCKS.id_of("oak_sign"), b"Hi"))
        return self.read()


def same(a, b):
    return np.array_equal(a.states, b.states) and a.data == b.data


@flat_and_over_an_edge
@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("walls red wool", 7 * 24),
        ("fill stone hollow", 7**3 - 5**3),
        ("sphere stone", 179),
        ("sphere hollow stone", 98),
        ("cylinder stone", 7 * 37),
        ("cylinder stone hollow", 7 * 16),
        ("line wood", 7),
    ],
)
def test_a_figure_fits_the_selection_and_is_one_step(site, command, count):
    editor = Editor(site, (7, 7, 7))
    editor.run(command)
    filled = editor.read().states != 0
    assert filled.sum() == editor.read((-1, -1, -1), (9, 9, 9)).count_blocks() == count
    assert np.array_equal(filled, filled[::-1, ::-1, ::-1])
    editor.run("undo")
    assert editor.read().count_blocks() == 0


@flat_and_over_an_edge
def test_a_line_joins_the_corners_that_were_marked(site):
    editor = Editor(site, (9, 4, 3))
    ends = editor.cell((0, 3, 0)), editor.cell((8, 0, 2))
    editor.player._player.selection = Selection(ends)
    editor.run("line brick")
    assert [editor.world.block(it) for it in ends] == ["brick"] * 2
    assert (editor.read().states != 0).sum(axis=(1, 2)).tolist() == [1] * 9


@flat_and_over_an_edge
def test_a_sphere_or_a_cylinder_with_a_radius_goes_where_one_aims(site):
    editor = Editor(site, (1, 1, 1))
    world, target = editor.world, editor.cell((2, 0, 0))
    world.set_block(target, "stone")
    editor.player.face(point(world, target) - editor.player.eye)
    editor.run("sphere glass 3")
    assert editor.read((-1, -3, -3), (7, 7, 7)).count_blocks() == 179
    editor.run("undo"), editor.run("cylinder brick 1 4")
    assert {world.block(above(it, up)) for it in steps_from(world, target, 1) for up in (1, 4)} == {
        "brick"
    }
    assert world.block(above(target, 5)) == "air"


@flat_and_over_an_edge
def test_a_move_carries_states_text_and_the_selection_and_is_one_step(site):
    editor = Editor(site, (2, 2, 2))
    before = editor.furnish()
    editor.run("move 1"), editor.run("move forward 4"), editor.run("move 3 up")
    assert same(editor.read((5, 0, 3)), before)
    assert editor.read(extent=(9, 2, 9)).count_blocks() == 4
    assert editor.player._player.selection.corners == (
        editor.cell((5, 0, 3)),
        editor.cell((6, 1, 4)),
    )
    for _ in range(3):
        editor.run("undo")
    assert same(editor.read(), before)


@flat_and_over_an_edge
def test_a_stack_repeats_the_selection_end_to_end(site):
    editor = Editor(site, (2, 2, 2))
    before = editor.furnish()
    editor.run("stack 3"), editor.run("stack right")
    assert all(same(editor.read(it), before) for it in ((2, 0, 0), (6, 0, 0), (0, -2, 0)))
    assert editor.read((8, 0, 0)).count_blocks() == 0


@flat_and_over_an_edge
def test_a_mirror_turns_stairs_round_and_changes_a_door_s_hinge(site):
    editor = Editor(site, (6, 2, 2))
    before, world = editor.furnish(), editor.world
    editor.run("mirror forward")
    far, onward = line(world, editor.box.corner, 0, 6)[-1]
    assert world.state(far)["facing"] == (onward + 2) % 4
    assert world.state(editor.cell((4, 0, 1)))["hinge"] == "right"
    editor.run("mirror back"), editor.run("mirror")
    assert editor.read().data == {(0, 0, 1): b"Hi"}
    assert world.state(editor.cell((1, 1, 0)))["facing"] == 3
    editor.run("mirror right")
    assert same(editor.read(), before)


@flat_and_over_an_edge
def test_a_selection_stretches_and_shrinks_any_way(site):
    editor = Editor(site, (2, 2, 2))
    for words in ("forward 5", "back 1", "left 3", "2 right", "down 4", "up 999", "up -100"):
        editor.run(f"select {words}")
    assert aim.selected(editor.player._player) == Box(editor.cell((-1, -2, -4)), (8, 7, 20))


def test_north_is_north():
    editor = Editor("flat", (1, 1, 1))
    editor.run("select north 3"), editor.run("select west 1")
    assert aim.selected(editor.player._player) == Box(editor.cell((-1, 0, 0)), (2, 4, 1))


def test_a_replacement_lies_as_the_old_block_did():
    editor = Editor("flat", (2, 2, 2))
    editor.furnish()
    editor.run("replace door with spruce door"), editor.run("replace oak_sign birch_sign")
    assert editor.world.block(top := editor.cell((1, 0, 1))) == "pine_door"
    assert editor.world.state(top).items() >= {"facing": 1, "half": "top"}.items()
    assert editor.read().data == {(0, 1, 1): b"Hi"}


def test_no_tool_makes_bedrock():
    editor = Editor("flat", (1, 1, 1))
    editor.run("select down 999"), editor.run("move up 9")
    assert editor.world.block(editor.box.corner._replace(layer=10)) != "bedrock"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("select sideways 3", "WAY is one of up, down"),
        ("select forward 200", "half way round"),
        ("move up 999", "build limit"),
        ("move left 999999999", "corners|planet"),
        ("stack 999999999", "1,000 copies"),
        ("stack left 900", "corners|planet"),
        ("move down 137", "bedrock"),
        ("mirror up", "upside down"),
        ("sphere stone 999999999", "limit"),
        ("sphere stone 1 2", "RADIUS"),
        ("cylinder stone 2 0", "height"),
        ("fill door", "two cells"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(command, cause):
    editor = Editor("edge", (4, 2, 2))
    with pytest.raises(PlanetcraftError, match=cause):
        editor.run(command)
    assert not editor.world._chunks.edited()


@flat_and_over_an_edge
def test_a_fill_takes_what_hung_on_its_blocks_and_their_other_halves_until_it_is_undone(site):
    editor = Editor(site, (3, 4, 1))
    world, whole = editor.world, ((-1, -1, -1), (6, 6, 3))
    for j in (0, 1):
        world.set_block(editor.cell((2, j, 0)), "stone")
        (_, _), (beyond, onward) = line(world, editor.cell((2, j, 0)), 0, 2)
        world.set_block(beyond, ("ladder", "wall_torch")[j], facing=(onward + 2) % 4)
    world.set_block(editor.cell((2, 0, -1)), "oak_button", tilt="up")
    world.set_block(editor.cell((2, 2, 0)), "red_bed", facing=0)
    world.set_block(editor.cell((0, 0, -1)), "oak_door")
    before = editor.read(*whole)
    for command in ("fill air", "redo"):
        editor.run(command)
        assert editor.read(*whole).count_blocks() == 0
        editor.run("undo")
        assert same(editor.read(*whole), before)


def test_undo_takes_nothing_that_its_step_never_touched():
    editor = Editor("flat", (1, 1, 1))
    editor.run("fill ladder")
    editor.world.set_block(editor.cell((1, 0, 0)), "stone")
    editor.world.undo()
    assert editor.world.block(editor.box.corner) == "ladder"


def test_a_script_that_turns_a_sign_keeps_its_text():
    editor = Editor("flat", (2, 2, 2))
    editor.furnish()
    editor.world.set_block(editor.cell((0, 1, 1)), "oak_sign", facing=2)
    assert editor.read().data == {(0, 1, 1): b"Hi"}
