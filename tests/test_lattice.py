import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planetcraft.limits import SIZES
from planetcraft.planet import lattice, places, seams, sun
from planetcraft.planet.lattice import FLAT, Cell, planet_lattice

SMALL = planet_lattice(16)
COLUMNS = [Cell(face, i, j, 128) for face, i, j in product(range(6), range(16), range(16))]


@st.composite
def cells(draw):
    size = draw(st.sampled_from(SIZES))
    across = st.one_of(st.sampled_from([0, size - 1]), st.integers(0, size - 1))
    cell = Cell(draw(st.integers(0, 5)), draw(across), draw(across), draw(st.integers(-8, 300)))
    return planet_lattice(size), cell


def corners(shape, cell):
    face, i, j, _ = cell
    return {lattice.ground_from_grid(shape, face, i + a, j + b) for a in (0, 1) for b in (0, 1)}


def test_every_column_of_a_small_planet_shares_an_edge_with_each_neighbor():
    for cell in COLUMNS:
        assert lattice.cell_from_position(SMALL, lattice.center_of(SMALL, cell)) == cell
        for other in seams.neighbors(SMALL, cell)[:4]:
            assert cell in seams.neighbors(SMALL, other)
            assert len(corners(SMALL, cell) & corners(SMALL, other)) == 2


def test_three_columns_meet_at_eight_corners_and_four_everywhere_else():
    meeting = Counter(corner for cell in COLUMNS for corner in corners(SMALL, cell))
    assert Counter(meeting.values()) == {3: 8, 4: len(COLUMNS) - 6}


def test_neighbors_go_round_anticlockwise():
    for cell in COLUMNS:
        here = np.array(lattice.center_of(SMALL, cell))
        steps = [lattice.center_of(SMALL, other) - here for other in seams.neighbors(SMALL, cell)]
        assert all(np.cross(steps[n], steps[(n + 1) % 4]) @ here > 0 for n in range(4))


def test_a_chunk_at_a_corner_has_one_neighbor_fewer():
    shape = planet_lattice(64)
    counts = Counter(
        len(set(seams.chunks_around(shape, seams.ChunkKey(*key))))
        for key in product(range(6), range(4), range(4))
    )
    assert counts == {8: 24, 9: 72}


@given(cells())
def test_a_cell_holds_its_centre_and_is_nearly_a_cube(case):
    shape, cell = case
    middle = lattice.center_of(shape, cell)
    assert lattice.cell_from_position(shape, middle) == cell
    gaps = [math.dist(middle, lattice.center_of(shape, n)) for n in seams.neighbors(shape, cell)]
    assert all(0.78 < gap / lattice.scale_at(shape, cell.layer + 0.5) < 1.2 for gap in gaps)


@given(st.tuples(*[st.floats(-1e9, 1e9)] * 3))
def test_a_flat_cell_is_the_floor_of_the_position(position):
    assert lattice.cell_from_position(FLAT, position) == (0, *map(math.floor, position))


@pytest.mark.parametrize("direction", [(1, 1, 0), (1, 1, 1), (-1, 0, -1), (0, 0, 0)])
def test_a_point_on_a_seam_or_at_the_centre_has_a_real_cell(direction):
    cell = lattice.cell_from_position(SMALL, tuple(8.0 * axis for axis in direction))
    assert cell._replace(layer=128) in COLUMNS


@given(st.floats(-89, 89), st.floats(-179, 179), st.floats(1, 359), st.floats(0.1, 23.9))
def test_places_headings_and_hours_come_back(latitude, longitude, heading, hour):
    ground = places.ground_from_place(SMALL, latitude, longitude)
    assert places.place_from_position(SMALL, ground) == pytest.approx((latitude, longitude))
    forward = places.forward_from_heading(SMALL, ground, heading)
    assert places.heading_from_forward(SMALL, ground, forward) == pytest.approx(heading)
    assert sun.local_hour(SMALL, ground, sun.prime_hour(SMALL, ground, hour)) == pytest.approx(hour)


@pytest.mark.parametrize("shape", [SMALL, FLAT], ids=["planet", "flat"])
def test_the_sun_rises_in_the_east_and_sets_in_the_west(shape):
    ground = places.ground_from_place(shape, 20, 130)
    east, up = places.east_and_north(shape, ground)[0], lattice.up_at(shape, ground)
    at = {hour: sun.heavens(shape, sun.prime_hour(shape, ground, hour))[0] for hour in range(24)}
    assert np.dot(at[6], east) == pytest.approx(1)
    assert np.dot(at[18], east) == pytest.approx(-1)
    assert max(at, key=lambda hour: np.dot(at[hour], up)) == 12
