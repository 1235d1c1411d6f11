from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from model_files import sponge
from scenes import (
    BLOCKS,
    EDGE_COLUMNS,
    above,
    both_shapes,
    do,
    everywhere,
    make,
    plain,
    point,
    steps_from,
)

from planetcraft import Cell, PlanetcraftError, World
from planetcraft.client.model_files import ModelFiles
from planetcraft.game import aim
from planetcraft.game.commands import Fill, HoldModel, MarkCorner, SetBlock, Turn, Undo, Use
from planetcraft.game.console.building import BuildCommands
from planetcraft.game.console.interpreter import Interpreter
from planetcraft.game.constants import PLANET
from planetcraft.game.editing.builder import CHUNKS_A_TICK
from planetcraft.game.state import Clipboard, Selection
from planetcraft.planet.box import box_between
from planetcraft.scene.edit_preview import EditPreview
from planetcraft.world.volume import Volume


def model(names):
    """From [i, j, up]."""
    states, cells = np.unique(np.array(names)[:, ::-1].T, return_inverse=True)
    return sponge("model.schem", cells, states.tolist())


def around(world, cell, radius=9, layers=range(126, 134)):
    cells = (it._replace(layer=layer) for it in steps_from(world, cell, radius) for layer in layers)
    return {it: world.block(it) for it in cells}


def marked():
    names = np.full((5, 4, 2), "air", object)
    names[0, 0, 0], names[4, 0, 0], names[0, 3, 0], names[0, 0, 1] = (
        "stone",
        "glass",
        "bricks",
        "glowstone",
    )
    return model(names.astype(str))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("column", EDGE_COLUMNS[::5] + EDGE_COLUMNS[16:], ids=str)
def test_a_model_crosses_a_seam_whole_and_unmirrored(column, turns):
    world, corner = make(64), Cell(*column, 128)
    assert world.paste(marked(), corner, turns).placed == 4
    found = {name: cell for cell, name in around(world, corner, layers=(128, 129)).items()}
    steps, base = steps_from(world, found["stone"], 4), point(world, found["stone"])
    assert (steps[found["glass"]], steps[found["brick"]]) == (4, 3)
    assert found["lamp"] == above(found["stone"])
    arms = (point(world, found[name]) - base for name in ("glass", "brick"))
    assert np.cross(*arms) @ base > 0


def test_turns_are_anticlockwise_and_keep_the_corner():
    world = make(0)
    world.paste(marked(), Cell(0, 0, 0, 128), 1)
    assert [world.block(Cell(0, *at, 128)) for at in ((3, 0), (3, 4), (0, 0))] == [
        "stone",
        "glass",
        "brick",
    ]


@pytest.mark.parametrize(
    "cell, cause", [(Cell(3, 62, 62, 128), "corner"), (Cell(3, 9, 9, 255), "build limit")]
)
def test_a_model_that_does_not_fit_is_refused(cell, cause):
    world = make(64)
    with pytest.raises(PlanetcraftError, match=f"model.schem.*{cause}"):
        world.paste(marked(), cell)
    assert not world.undo()


def test_a_paste_leaves_the_core_alone():
    world = make(64)
    world.paste(model(np.full((1, 1, 6), "air")), Cell(0, 5, 5, 1))
    assert [world.block(Cell(0, 5, 5, layer)) for layer in (3, 4)] == ["bedrock", "air"]


@everywhere
def test_history_goes_back_and_forth_with_the_light_of_a_fresh_world(site, rng):
    world, cell = plain(site, 126)
    cell = cell._replace(j=cell.j - 6) if "corner" in site and cell.j else cell
    path = model(rng.choice(["air", "air", "stone", "glowstone", "glass"], (6, 6, 5)))
    history = [around(world, cell)]
    for edit in (
        lambda: world.set_block(above(cell, 2), "poppy"),
        lambda: world.set_block(above(cell), "air"),
        lambda: world.paste(path, cell),
        lambda: world.set_block(above(cell, 6), "lamp"),
    ):
        edit()
        history.append(around(world, cell))
    for state in reversed(history[:-1]):
        assert world.undo()
        assert around(world, cell) == state
    assert not world.undo()
    for state in history[1:]:
        assert world.redo()
        assert around(world, cell) == state
    world.save("w")
    with World.open("w", read_only=True) as fresh:
        assert all(world.light(it) == fresh.light(it) for it in history[0])
    world.undo()
    world.set_block(above(cell, 7), "stone")
    assert not world.redo()


@both_shapes
def test_pasted_water_flows_and_sand_falls(size):
    world, cell = make(size), Cell(0, 510, 40, 130)
    world.paste(model([[["water"]], *[[["air"]]] * 11, [["sand"]]]), cell)
    world.step(4)
    found = list(around(world, cell, 13, [128]).values())
    assert found.count("sand") == 1
    assert found.count("water") > 20


def test_the_box_between_two_cells_holds_both_across_every_seam():
    world = make(64)
    for column, steps in product(EDGE_COLUMNS, (1, 3)):
        first = Cell(*column, 128)
        for second, far in steps_from(world, first, steps).items():
            assert sum(box_between(world._lattice, first, second).extent) == far + 3


class Builder:
    def __init__(self, site):
        self.world, self.cell = plain(site)
        self.sender, self.told = self.world.spawn(above(self.cell, 9)), []
        self.player = self.sender._player
        self.files = ModelFiles(
            self.world._game, self.player, self.send, ThreadPoolExecutor(1), self.told.append
        )
        tools = BuildCommands(self.player, self.send).all() + self.files.commands(self.send)
        self.commands = Interpreter(tools, self.told.append)

    def __call__(self, line):
        answer = self.commands.run(line)
        self.files.finish()
        return answer or (self.told or [""])[-1]

    def send(self, command):
        self.told.append(self.world._simulation.execute(self.player.id, command))

    def look_at(self, cell):
        self.sender.face(point(self.world, cell) - self.sender.eye)

    def select_floor(self):
        """Four columns by three, over the seam if there is one."""
        far = self.cell._replace(j=self.cell.j + 2, layer=127)
        for _ in range(3):
            ahead = self.world.neighbors(far)[:4]
            far = ahead[0] if far.face == self.cell.face else max(ahead, key=self.distance_to)
        for corner in (above(self.cell, -1), far):
            self.look_at(corner)
            self.send(MarkCorner())

    def distance_to(self, cell):
        back = self.cell._replace(j=self.cell.j + 2)
        return np.linalg.norm(point(self.world, cell) - point(self.world, back))

    def count(self, name):
        return list(around(self.world, self.cell, 14).values()).count(name)


@pytest.mark.parametrize("site", ["flat", "middle", "edge"])
def test_the_tools_work_on_a_selection(site, home):
    builder = Builder(site)
    builder.select_floor()
    assert (
        builder("select up 3") == "Selected 4 \N{MULTIPLICATION SIGN} 3 \N{MULTIPLICATION SIGN} 4"
    )
    builder("fill Stone Brick")
    assert builder.count("stone_brick") == 48
    assert builder("hollow") == "Took out 4 blocks"
    assert builder("replace stone_brick with glass") == "Replaced 44 blocks"
    builder("export 'my hut'")
    with pytest.raises(PlanetcraftError, match="exists"):
        builder("export my hut.schem")
    assert builder.commands.complete("paste my") == ["paste my hut.schem"]
    builder("copy")
    for _ in range(3):
        builder("undo")
    assert builder.count("glass") == builder.count("stone_brick") == 0
    assert builder("undo") == "There is nothing to undo"
    for line in ("paste", f"paste {home / 'models' / 'my hut.schem'}"):
        builder(line)
        builder("rotate")
        builder.look_at(above(builder.cell, -1))
        assert aim.model_box(builder.player).extent == (3, 4, 4)
        (outline,), (boxes,) = EditPreview(builder.player).figures(1.0)
        assert len(outline.segments) == 4 * (3 + 4 + 4)
        builder.send(Use())
        assert [builder.world.block(builder.world.cell_at(it)) for it in boxes.middles] == [
            "glass"
        ] * 44
        builder("undo")


@pytest.mark.parametrize(
    "line, cause",
    [
        ("fill stone", "select two corners"),
        ("fill bedrock", "cannot be placed"),
        ("fill stoen", "did you mean 'stone'"),
        ("replace stone", "OLD NEW"),
        ("paste", "nothing has been copied"),
        ("rotate 45", "90, 180 or 270"),
        ("export a.obj", r"\.schem or \.glb"),
    ],
)
def test_a_mistake_is_explained(line, cause):
    with pytest.raises(PlanetcraftError, match=cause):
        Builder("flat")(line)


def test_a_slow_frame_does_no_more_of_a_large_job_than_a_quick_one():
    builder = Builder("flat")
    builder.player.selection = Selection((Cell(0, 0, 0, 128), Cell(0, 99, 99, 130)))
    builder.world._simulation.send(builder.player.id, Fill(BLOCKS.id_of("brick")))
    builder.world.step(0.25)
    assert len(list(builder.world._chunks.edited())) == CHUNKS_A_TICK


def test_a_large_job_shows_progress_and_is_one_step():
    builder = Builder("flat")
    simulation, events = builder.world._simulation, builder.world._game.subscribe()
    builder.player.selection = Selection((Cell(0, 0, 0, 128), Cell(0, 99, 99, 130)))
    simulation.send(builder.player.id, Fill(BLOCKS.id_of("brick")))
    for ticks in range(1, 4):
        simulation.tick()
        assert len(list(builder.world._chunks.edited())) == CHUNKS_A_TICK * ticks
    assert 0 < builder.player.job_progress.share < 1
    number = simulation.send(builder.player.id, Undo())
    simulation.finish()
    refusal, reply = events.take()
    assert (refusal.number, str(refusal.error)[:13], reply.text[:6]) == (
        number,
        "still filling",
        "Filled",
    )
    assert builder.world.block(Cell(0, 99, 99, 130)) == "brick"
    builder("undo")
    assert (
        builder.world.block(Cell(0, 0, 0, 128))
        == builder.world.block(Cell(0, 99, 99, 130))
        == "air"
    )


@everywhere
def test_undo_puts_back_a_torch_with_its_wall(site):
    world, ground = plain(site)
    wall = above(ground, 3)
    torch = world.neighbors(wall)[0]
    world.set_block(wall, "brick")
    world.set_block(torch, "torch")
    world.set_block(wall, "air")
    world.step(1)
    assert world.block(torch) == "air"
    world.undo()
    world.step(1)
    assert (world.block(wall), world.block(torch)) == ("brick", "torch")


@everywhere
def test_undo_takes_away_the_sources_that_a_models_water_has_made(site):
    world, cell = plain(site)
    corner, names = (
        Cell(cell.face, cell.i // 16 * 16 + 4, cell.j // 16 * 16 + 4, 128),
        np.full((4, 4, 1), "air", "U5"),
    )
    names[range(4), range(4)] = "water"
    world.paste(model(names), corner)
    world.step(5)
    world.undo()
    world.step(15)
    assert set(around(world, corner, layers=[128]).values()) == {"air"}


@both_shapes
def test_a_pasted_flood_does_not_hold_up_a_bucket_elsewhere(size):
    world, bucket = make(size), Cell(0, 56, 56, 128)
    world.paste(model(np.full((40, 40, 2), "water")), Cell(0, 2, 2, 170))
    world.step(2)
    world.set_block(bucket, "water")
    world.step(2)
    assert world._game.body(PLANET).updates.waiting > 1000
    assert world.block(bucket._replace(i=60)) == "water"
    world.undo(), world.undo()
    world.step(60)
    assert world._game.body(PLANET).updates.waiting == 0


@both_shapes
def test_a_held_model_floats_on_the_water_that_it_is_aimed_at(size):
    world = make(size)
    world.paste(model(np.full((9, 9, 8), "water")), Cell(0, 20, 20, 120))
    player = world.spawn(Cell(0, 24, 24, 140))
    do(player, HoldModel(Clipboard(Volume(np.ones((2, 2, 2), np.uint16)), "", {})), Turn(0, -1.5))
    assert aim.model_box(player._player).corner.layer == 128


def test_hollowing_works_across_chunks():
    builder = Builder("flat")
    builder.player.selection = Selection((Cell(0, -3, 14, 128), Cell(0, 17, 33, 131)))
    builder("fill brick")
    assert builder("hollow") == f"Took out {19 * 18 * 2} blocks"


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("site", ["flat", "edge"])
def test_block_data_goes_with_its_block_through_copy_paste_undo_and_a_save(site, turns):
    def labels(world):
        found = around(world, builder.cell, 16, range(127, 131))
        return sorted((found[it], data) for it in found if (data := world._chunks.block_data(it)))

    builder = Builder(site)
    builder.world._execute(
        SetBlock(PLANET, above(builder.cell, -1), BLOCKS.id_of("lamp"), b"words")
    )
    builder.select_floor()
    builder("copy")
    builder("fill stone")
    assert labels(builder.world) == []
    builder("undo")
    builder("paste")
    builder(f"rotate {90 * turns}")
    builder.send(Use())
    assert labels(builder.world) == [("lamp", b"words")] * 2
    builder("undo")
    assert labels(builder.world) == [("lamp", b"words")]
    builder("redo")
    builder.world.set_block(above(builder.cell, -1), "glass")
    assert labels(builder.world) == [("lamp", b"words")]
    builder.world.undo()
    builder.world.save("w")
    with World.open("w", read_only=True) as opened:
        assert labels(opened) == [("lamp", b"words")] * 2
