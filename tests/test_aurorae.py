import numpy as np
import pytest
from msgspec.structs import replace
from scenes import EARTH, make, pixels

from planetcraft.planet.places import forward_from_heading, ground_from_place

pytestmark = pytest.mark.usefixtures("each_profile")


def green_share(size, latitude, altitude, gaze_up, cover=0.01, **options):
    """Of a picture of the sky, or of a planet whose own green is too dark to count."""
    world = make(size)
    terrain, ground = world._chunks.terrain, ground_from_place(world._lattice, latitude, 45)
    terrain.recipe = replace(terrain.recipe, cloud_cover=cover)
    up = np.divide(ground, world._lattice.radius)
    poleward = forward_from_heading(world._lattice, ground, 0 if latitude > 0 else 180)
    picture = pixels(world, ground + altitude * up, poleward + gaze_up * up, (240, 135), **options)
    red, green, blue = picture.transpose(2, 0, 1)
    return ((green > 70) & (green > 1.3 * red) & (green > 1.05 * blue)).mean()


@pytest.mark.parametrize("size", [64, 512, 4096, EARTH])
@pytest.mark.parametrize(("latitude", "quality"), [(58, "high"), (-58, "low")])
def test_an_aurora_shows_near_a_pole_at_night(size, latitude, quality):
    assert green_share(size, latitude, 3, 0.8, hour=0, quality=quality) > 0.01
    assert green_share(size, latitude, 0.9 * size, -9, hour=0, quality=quality) > 0.002


@pytest.mark.parametrize(
    ("latitude", "options"),
    [(58, {"hour": 12}), (20, {"hour": 0}), (58, {"hour": 0, "cover": 0.0})],
)
def test_there_is_none_by_day_in_the_tropics_or_on_a_world_without_clouds(latitude, options):
    assert green_share(512, latitude, 3, 0.8, **options) == 0


def test_a_sky_full_of_clouds_hides_it():
    clear, cloudy = (green_share(512, 58, 3, 1.5, cover, hour=0) for cover in (0.01, 1.0))
    assert cloudy < 0.1 * clear
