"""The clouds, from the ground to orbit."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import EARTH, make, normalized, pixels

from planetcraft.limits import SIZES
from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import LAYERS, altitude_from_layer, lattice_of
from planetcraft.render.passes import clouds

pytestmark = pytest.mark.usefixtures("each_profile")
CORNER = normalized((1, 1, 1))


def plain_under_clouds(size, cover):
    world = make(size)
    terrain = world._chunks.terrain
    terrain.recipe = replace(terrain.recipe, cloud_cover=cover)
    return world


def cloudiness(size, eye, direction, picture=(240, 240), cover=0.33, **options):
    """How much redder each pixel is for the clouds, since both sky and grass have little red."""
    cloudy, clear = (
        pixels(plain_under_clouds(size, each), eye, direction, picture, **options)
        for each in (cover, 0.0)
    )
    return (cloudy - clear)[..., 0]


def test_clouds_rise_with_the_planet_and_clear_all_land_on_a_large_one():
    bases = [cloud_layer(lattice_of(size)).base for size in SIZES]
    assert bases == sorted(bases)
    assert 800 < bases[-1] < 2000
    for lattice in map(lattice_of, (0, 4096, EARTH)):
        assert cloud_layer(lattice).base > max(altitude_from_layer(lattice, LAYERS), 200)


@pytest.mark.parametrize("size", [0, 4096, EARTH])
def test_at_200_metres_no_cloud_hides_the_ground(size):
    up = CORNER if size else np.array((0, 0, 1.0))
    eye = up * (200 + (0.7 * size or 128))
    assert np.abs(cloudiness(size, eye, -up, quality="low")).max() < 3


@pytest.mark.parametrize("size", [4096, EARTH])
@pytest.mark.parametrize("quality", ["low", "high"])
def test_from_orbit_there_are_crisp_clouds_clear_regions_and_a_clean_rim(size, quality):
    added = cloudiness(size, 2.2 * 0.7 * size * CORNER, -CORNER, quality=quality)
    disc = 120 * np.tan(np.arcsin(1 / 2.2)) / np.tan(np.radians(35))
    from_middle = np.hypot(*(np.indices(added.shape) - 119.5)) / disc
    assert 0.1 < (added[from_middle < 0.9] > 50).mean() < 0.5
    squares = added[70:170, 70:170].reshape(10, 10, 10, 10)
    assert (squares.max(axis=(1, 3)) < 10).sum() >= 5
    assert (np.abs(np.diff(added)) > 40).sum() > 100
    # Farther out, the clouds' bloom can tip the antialiasing of a star.
    assert np.abs(added[(from_middle > 1.01) & (from_middle < 1.2)]).max() < 12


@pytest.mark.parametrize("size", [0, 4096, EARTH])
def test_the_sheet_shows_the_clouds_that_the_march_does(size, monkeypatch):
    up, (base, top, _) = CORNER if size else np.array((0, 0, 1.0)), cloud_layer(lattice_of(size))
    eye, views = up * (top + 18 * (top - base) + (0.7 * size or 128)), []
    for begins in (1, 100):
        monkeypatch.setattr(clouds, "_SHEET_BEGINS", begins)
        monkeypatch.setattr(clouds, "_SHEET_ALONE", begins + 1)
        views.append(
            cloudiness(
                size, eye, normalized(np.cross(up, (0, 1, 0)) - up), cover=0.6, quality="low"
            )
        )
    assert views[0].std() > 10
    assert np.corrcoef(views[0].ravel(), views[1].ravel())[0, 1] > 0.8
