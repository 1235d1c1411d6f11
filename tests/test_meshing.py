import numpy as np
import pytest
from scenes import (
    BLOCKS,
    CORNER_COLUMNS,
    EDGE_COLUMNS,
    above,
    everywhere,
    fill,
    make,
    plain,
)

from planetcraft import Cell
from planetcraft.content.sides import BOTTOM, FINE, TOP
from planetcraft.meshing import layout
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around


def field(quads, word, which):
    return quads[..., word] >> which.shift & (1 << which.bits) - 1


def mesh(world, key):
    return mesh_chunk(BLOCKS, key, *world._chunks.padded(key))


def quads_around(world, cell):
    return np.concatenate(
        [mesh(world, key).quads for key in chunks_around(world._lattice, chunk_of(cell))]
    )


def mesh_alone(blocks):
    padded = np.pad(blocks.astype(np.uint16), 1)
    padded[..., 0] = padded[..., 1]
    return mesh_chunk(BLOCKS, ChunkKey(0, 0, 0), padded, np.zeros_like(padded))


def test_a_full_chunk_alone_is_only_its_shell():
    triangles = 2 * len(mesh_alone(np.full((16, 16, 256), BLOCKS.id_of("stone"))).quads)
    assert triangles == 2 * (4 * 16 * 256 + 16 * 16) <= 33_792


def test_the_busiest_chunk_loses_no_quad():
    checkers = np.indices((16, 16, 256)).sum(axis=0) % 2 * BLOCKS.id_of("stone")
    assert len(mesh_alone(checkers).quads) == 6 * 16 * 16 * 128 - 128


def test_no_wall_is_meshed_between_the_chunks_of_a_plain_on_any_face():
    world = make(64)
    assert {len(mesh(world, ChunkKey(*key)).quads) for key in np.ndindex(6, 4, 4)} == {256}


@everywhere
def test_exactly_the_exposed_faces_are_meshed(site, rng):
    world, floor = plain(site, 105)
    bare = len(quads_around(world, floor))
    holes = {cell for cell in sorted(fill(world, floor, 4, 10, "stone")) if rng.random() < 0.5}
    for cell in holes:
        world.set_block(cell, "air")
    exposed = sum(other not in holes for cell in holes for other in world.neighbors(cell))
    assert len(quads_around(world, floor)) == bare + exposed


def test_a_block_shades_the_ground_on_all_sides_across_every_edge_and_corner():
    world = make(64)
    for column in EDGE_COLUMNS + CORNER_COLUMNS:
        cell = Cell(*column, 128)
        world.set_block(cell, "stone")
        quads = quads_around(world, cell)
        shaded = (field(quads, 1, layout.OPENNESS) < 3) & (field(quads, 1, layout.SIDE) == TOP)
        # Three other tops meet at each of its corners, or two at a corner of the cube.
        assert shaded.sum() == (11 if column in CORNER_COLUMNS else 12)
        world.set_block(cell, "air")


@pytest.mark.parametrize("liquid", ["water", "lava"])
def test_a_liquid_has_a_waving_top_under_an_overhang_and_none_inside(liquid):
    world, floor = plain("edge", 100)
    columns = len(fill(world, floor, 2, 3, liquid)) // 3
    quads = quads_around(world, floor)
    own = quads[field(quads, 1, layout.TILE)[:, 0] == BLOCKS.tile_names.index(liquid)]
    assert len(own) == columns
    assert (field(own, 1, layout.SIDE) == TOP).all()
    assert (field(own, 1, layout.MOVES) == 1).all()
    assert (field(own, 0, layout.AT_LAYER) < 103 * FINE).all()


def test_glass_hides_glass_but_not_what_it_stands_on():
    world, cell = plain("middle")
    bare = len(quads_around(world, cell))
    fill(world, cell, 0, 2, "glass")
    assert len(quads_around(world, cell)) == bare + 9


def test_separate_caves_are_separate_pockets():
    world = make(0)
    for along in range(16):
        world.set_block(Cell(0, along, 3, 34), "air")
        world.set_block(above(Cell(0, 9, 12, 32), along), "air")
    tunnel, shaft, _ = mesh(world, ChunkKey(0, 0, 0)).openings[2].tolist()
    assert tunnel == [[3, 4, 2, 3], [0] * 4, [12, 13, 2, 3], [0] * 4, [0] * 4, [0] * 4]
    assert shaft[:BOTTOM] == [[0] * 4] * 4
    assert shaft[BOTTOM:] == [[9, 10, 12, 13]] * 2
