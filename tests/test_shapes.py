"""Shaped blocks in every system: forms, light, meshes, bodies, rays, liquids and pictures."""

import numpy as np
import pytest
import trimesh
from scenes import (
    BLOCKS,
    CORNER_COLUMNS,
    EDGE_COLUMNS,
    above,
    any_state,
    everywhere,
    fill,
    line,
    make,
    pixels,
    plain,
    point,
    sky_mask,
    steps_from,
    up_at,
)

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.content.blocks.tables import BOXES
from planetcraft.content.sides import FINE
from planetcraft.game.commands import SetBlock, Spawn
from planetcraft.game.constants import PLANET
from planetcraft.meshing import layout
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.planet.lattice import position_from_grid
from planetcraft.planet.seams import chunk_of, chunks_around
from planetcraft.world.joins import form_at
from planetcraft.world.surface_diff import surface_diff


def crossings(world, layer=128):
    """Each side of a column that lies on one of the cube's edges, those at its corners too."""
    for column in EDGE_COLUMNS + CORNER_COLUMNS:
        cell = Cell(*column, layer)
        yield from ((cell, it) for it in range(4) if world.neighbors(cell)[it].face != cell.face)


def height_at(world, cell, x, y):
    """How much of a cell a ray from above finds filled."""
    high, low = (
        np.array(
            position_from_grid(world._lattice, cell.face, cell.i + x, cell.j + y, cell.layer + up)
        )
        for up in (1, 0)
    )
    hit = world.raycast(high + 0.01 * (high - low), low - high, 3)
    return round(1.01 - hit.distance / np.linalg.norm(high - low), 1)


def height_toward(world, cell, *sides):
    x, y = 0.5 + 0.4 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])[[it % 4 for it in sides]].sum(
        axis=0
    )
    return height_at(world, cell, x, y)


def walker(world, start, goal, **controls):
    player = world.spawn(start)
    player.face(point(world, goal) - point(world, start))
    player.controls = Controls(forward=1, **controls)
    return player


def quads_of(world, cell):
    """As their corners from the cell's own, in sixteenths."""
    key = chunk_of(cell)
    words = mesh_chunk(BLOCKS, key, *world._chunks.padded(key)).quads[..., 0].astype(int)
    fields = layout.AT_I, layout.AT_J, layout.AT_LAYER
    corners = np.stack([words >> it.shift & (1 << it.bits) - 1 for it in fields], axis=-1)
    corners -= np.multiply((cell.i % 16 + 1, cell.j % 16 + 1, cell.layer), FINE)
    return {frozenset(map(tuple, it)) for it in corners.tolist()}


def test_turning_a_state_turns_its_boxes_and_mirroring_mirrors_them():
    def filled(state):
        cells = np.zeros((FINE,) * 3, bool)
        for a, b, c, d, e, f in BLOCKS.forms[BLOCKS.joins.first_form[state]].aimed:
            cells[a:d, b:e, c:f] = True
        return cells

    lying = {
        (it.shape, state - BLOCKS.rules.block[state]): state
        for state, it in enumerate(BLOCKS.entries)
        if {"facing", "axis"} & BLOCKS.values(state).keys()
    }
    assert len(lying) > 300
    for state in lying.values():
        assert np.array_equal(filled(BLOCKS.joins.rotated[1, state]), np.rot90(filled(state)))
        assert np.array_equal(filled(BLOCKS.mirrored[state]), filled(state)[::-1])


@pytest.mark.parametrize(
    ("name", "state", "cause"),
    [
        ("oak_stairs", {"facing": 4}, "facing must be one of 0, 1, 2, 3, not 4"),
        ("oak_stairs", {"half": "double"}, "half"),
        ("oak_stairs", {"facing": np.zeros(3)}, "facing"),
        ("oak_stairs", {"colour": "red"}, "'colour'; it has facing, half, wet"),
        ("stone", {"wet": True}, "it has none"),
        ("oak_stairs", {"facing": True}, "facing"),
        ("water[flow=3]", {}, "by keyword"),
        ("door", {}, "did you mean 'oak_door'"),
    ],
)
def test_a_wrong_state_is_named(name, state, cause):
    with pytest.raises(PlanetcraftError, match=cause):
        make(0).set_block(Cell(0, 0, 0, 128), name, **state)


def test_stairs_turn_a_corner_over_every_seam():
    world = make(64)
    for cell, side in crossings(world, 140):
        (_, _), (other, onward) = line(world, cell, side, 2)
        world.set_block(other, "brick_stairs", facing=(onward + 1) % 4)
        for facing, expected in ((side, [1, 0.5, 0.5, 0.5]), (side + 2, [1, 1, 1, 0.5])):
            world.set_block(cell, "brick_stairs", facing=facing % 4)
            quarters = [
                (side, side + 1),
                (side + 2, side + 1),
                (side + 2, side + 3),
                (side, side + 3),
            ]
            assert [height_toward(world, cell, *it) for it in quarters] == expected
            form = form_at(world._chunks, cell, world._chunks.block(cell))
            assert {frozenset(it.corners) for it in form.quads if not it.halves} <= quads_of(
                world, cell
            )
        world.set_block(cell, "air"), world.set_block(other, "air")


@pytest.mark.parametrize("name", ["oak_fence", "glass_pane", "cobblestone_wall"])
def test_an_arm_reaches_over_every_seam_to_the_back_of_stairs_and_not_to_their_front(name):
    world = make(64)
    for cell, side in crossings(world, 140):
        (_, _), (other, onward) = line(world, cell, side, 2)
        world.set_block(cell, name), world.set_block(above(cell, -1), "stone")
        for turns, is_joined in ((2, True), (0, False)):
            world.set_block(other, "brick_stairs", facing=(onward + turns) % 4)
            assert (height_toward(world, cell, side) > 0.8) == is_joined
        world.set_block(cell, "air"), world.set_block(other, "air")


def test_a_bed_is_whole_over_every_seam_and_goes_whole():
    world = make(64)
    for cell, side in crossings(world):
        (_, _), (head, onward) = line(world, cell, side, 2)
        world.set_block(cell, "red_bed", facing=side)
        assert world.state(head) == {"facing": onward, "end": "head", "wet": False}
        world.set_block(head, "air")
        assert world.block(cell) == "air"
        world.undo()
        assert (world.block(cell), world.block(head)) == ("red_bed", "red_bed")
        world.undo()


def test_an_open_door_passes_a_player_in_the_narrowest_cells_and_a_shut_one_does_not():
    for i, j in ((63, 63), (63, 32), (60, 60), (0, 0), (32, 32)):
        for side, hinge in np.ndindex(4, 2):
            world, door = make(64), Cell(4, i, j, 128)
            for wall in (side + 1, side + 3):
                fill(world, world.neighbors(door)[wall % 4], 0, 3, "stone")
            start, goal = (world.neighbors(door)[it % 4] for it in (side, side + 2))
            for is_open in (False, True):
                world.set_block(
                    door, "oak_door", facing=side, open=is_open, hinge=("left", "right")[hinge]
                )
                player, reached = walker(world, start, door), set()
                for _ in range(12):
                    world.step(0.1)
                    aim = door if door not in reached else goal
                    player.face(point(world, above(aim)) - player.eye)
                    reached.add(world.cell_at(player.eye)._replace(layer=128))
                assert (goal in reached) == is_open, (door, side, hinge)


@everywhere
def test_a_narrow_stair_is_walked_up_while_brushing_its_wall(site):
    world, feet = plain(site)
    path = line(world, line(world, feet, 3, 3)[-1][0], 0, 9)
    for step, (cell, onward) in enumerate(path[1:]):
        world.set_block(above(cell, step), "oak_stairs", facing=onward)
        fill(world, world.neighbors(cell)[(onward + 3) % 4], 0, 12, "stone")
    player = walker(world, path[0][0], path[1][0], right=0.3)
    eyes, columns = [], [cell[:3] for cell, _ in path]
    for _ in range(90):
        here = columns.index(world.cell_at(player.position)[:3])
        player.face(point(world, path[here + 1][0]) - point(world, path[here][0]))
        world.step(1 / 60)
        eyes.append(player._player.eye_height + player._player.collider.layer)
    assert player._player.collider.layer >= 132
    assert np.diff(eyes).max() < 0.25


@everywhere
@pytest.mark.parametrize("name", ["ladder", "vine"])
def test_a_ladder_is_climbed_to_the_top_and_held_by_sneaking(site, name):
    world, feet = plain(site)
    wall = world.neighbors(feet)[0]
    fill(world, wall, 0, 6, "stone")
    for up in range(6):
        world.set_block(above(feet, up), name, facing=0)
    player = walker(world, feet, wall)
    world.step(1)
    player.controls = Controls(sneak=True)
    world.step(0.1)
    held = player._player.collider.layer
    world.step(1)
    assert 129.5 < held == player._player.collider.layer
    player.controls = Controls(forward=1)
    assert any(
        world.step(0.05) or (player.on_ground and player._player.collider.layer == 134)
        for _ in range(60)
    )


@everywhere
def test_a_fence_keeps_in_a_player_who_jumps_and_animals(site):
    world, middle = plain(site)
    steps = steps_from(world, middle, 4)
    for cell in (it for it in steps if steps[it] >= 3):
        world.set_block(cell, "oak_fence")
    for kind in ("sheep", "chicken"):
        world._execute(Spawn(PLANET, middle, kind))
    player = walker(world, middle, world.neighbors(middle)[0], jump=True, right=0.4)
    for _ in range(30):
        world.step(1)
        for feet in (player.position, *(it.position for it in world.animals[:2])):
            assert world.cell_at(feet)._replace(layer=128) in steps


@everywhere
def test_a_door_shut_on_a_player_pushes_them_aside(site):
    world, feet = plain(site)
    player = walker(world, feet, world.neighbors(feet)[0])
    world.step(0.2)
    player.controls = Controls()
    world.set_block(feet, "oak_door", facing=0)
    world.step(1)
    assert player._player.collider.layer == 128


@everywhere
def test_light_among_shapes_is_the_same_however_it_was_reached(site, rng):
    world, floor = plain(site, 123)
    cells = sorted(fill(world, floor, 4, 6, "air"))
    for _ in range(500):
        name, state = any_state(
            rng, ["brick_stairs", "oak_slab"] * 5 + ["air", "air", "lantern", "dirt_path"]
        )
        world.set_block(cells[rng.integers(len(cells))], name, **state)
    before = [world.light(cell) for cell in cells]
    for key in chunks_around(world._lattice, chunk_of(floor)):
        world._chunks.unload(key)
    assert [world.light(cell) for cell in cells] == before
    assert len(set(before)) > 15


def test_the_back_of_stairs_seals_light_over_every_seam_and_their_front_does_not():
    world = make(64)
    for cell, side in crossings(world, 100):
        (_, _), (other, onward) = line(world, cell, side, 2)
        world.set_block(cell, "lantern")
        for turns, level in ((2, 0), (0, 14)):
            world.set_block(other, "brick_stairs", facing=(onward + turns) % 4)
            assert world.light(other) == (0, level)
        world.set_block(cell, "stone"), world.set_block(other, "stone")


@everywhere
def test_under_a_roof_of_high_and_low_slabs_it_is_dark(site, rng):
    world, floor = plain(site, 125)
    for cell in sorted(fill(world, floor, 1, 3, "air")):
        if cell.layer == 127:
            world.set_block(cell, "brick_slab", half=str(rng.choice(["bottom", "top"])))
    assert world.light(above(floor)) == (0, 0)
    eye, way = (
        point(world, floor),
        point(world, above(world.neighbors(floor)[0])) - point(world, floor),
    )
    assert not sky_mask(world, eye, way).any()
    roofed = pixels(world, eye, way, quality="low")
    fill(world, above(floor, 3), 5, 1, "stone")
    assert roofed.max() <= pixels(world, eye, way, quality="low").max() + 8


@everywhere
def test_water_leaves_a_wet_block_by_its_open_sides_and_never_enters_a_dry_one(site):
    world, cell = plain(site)
    for side in (1, 3):
        fill(world, world.neighbors(cell)[side], 0, 1, "stone")
    back, front = (world.neighbors(cell)[it] for it in (0, 2))
    (_, _), (_, onward) = line(world, cell, 2, 2)
    beyond = world.neighbors(front)[onward]
    world.set_block(beyond, "oak_sign")
    world.set_block(cell, "brick_stairs", facing=0, wet=True)
    world.step(0.3)
    assert (world.block(back), world.block(front)) == ("air", "water")
    world.step(2)
    assert (world.block(beyond), world.state(beyond)["wet"]) == ("oak_sign", False)


def test_every_shape_is_meshed_saved_and_exported():
    world, cells = make(0), {}
    shaped = {
        (it.shape, state - BLOCKS.rules.block[state]): state
        for state, it in enumerate(BLOCKS.entries)
        if BLOCKS.table.shape[state] == BOXES
    }
    for number, state in enumerate(shaped.values()):
        cells[cell := Cell(0, number % 8 * 2, number // 8 % 8 * 2, 140 + number // 64 * 2)] = state
        world._chunks.set_block(cell, state)
    for cell, state in list(cells.items())[::7]:
        assert {
            frozenset(it.corners) for it in form_at(world._chunks, cell, state).quads
        } <= quads_of(world, cell)
    world.save("w")
    world.close()
    with World.open("w") as again:
        assert {cell: again._chunks.block(cell) for cell in cells} == cells
        again.export("all.glb", Cell(0, 0, 0, 140), (16, 16, 20))
    faces = sum(len(it.faces) for it in trimesh.load("all.glb", process=False).geometry.values())
    quads = sum(
        len(BLOCKS.forms[BLOCKS.joins.first_form[it]].quads) + 6 * bool(BLOCKS.table.liquid[it])
        for it in cells.values()
    )
    assert faces == 2 * quads


def test_from_afar_a_roof_and_a_carpet_show_and_a_fence_does_not():
    world = make(0)
    for i, name in enumerate(("brick_slab", "red_carpet", "oak_fence")):
        world.set_block(Cell(0, i, 0, 128), name)
    key = chunk_of(Cell(0, 0, 0, 0))
    diff = surface_diff(world._chunks.terrain, key, world._chunks.snapshot(key).states)
    assert [(layer, BLOCKS.names[top]) for layer, top in diff.values[:2].T] == [
        (129, "brick_slab"),
        (128, "red_carpet"),
    ]


@everywhere
@pytest.mark.parametrize("side", range(4))
def test_the_nearer_of_two_stained_glasses_tints_the_other(site, side):
    world, cell = plain(site, 140)
    eye, near, far, wall = (it for it, _ in line(world, cell, side, 4))
    for at, name in (
        (near, "red_stained_glass"),
        (far, "blue_stained_glass"),
        (wall, "black_concrete"),
    ):
        world.set_block(at, name)
    view = point(world, eye), point(world, far) - point(world, eye)
    red, _, blue = pixels(world, *view, (32, 18), quality="low")[9, 16]
    world.set_block(near, "blue_stained_glass"), world.set_block(far, "red_stained_glass")
    swapped = pixels(world, *view, (32, 18), quality="low")[9, 16]
    assert red > swapped[0] + 10 and swapped[2] > blue + 10


@everywhere
def test_a_sign_shows_its_text_on_the_front_and_the_right_way_round(site):
    world, cell = plain(site, 140)
    front, back = (point(world, world.neighbors(cell)[it]) for it in (2, 0))

    def pictures(text):
        world._execute(SetBlock(PLANET, cell, BLOCKS.id_of("birch_sign"), text.encode()))
        middle = point(world, cell) + 0.2 * up_at(world, cell)
        return np.array([pixels(world, it, middle - it, view="albedo") for it in (front, back)])

    seen, behind = (pictures("WWW ........\n.\n.") != pictures("")).any(axis=3)
    y, x = np.nonzero(seen)
    assert len(x) > 30 and x.mean() < 76 and y.mean() < 42
    assert not behind.any()
