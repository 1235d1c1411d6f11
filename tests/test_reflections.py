import numpy as np
import pytest
from scenes import above, everywhere, fill, make, pixels, plain, point, steps_from, up_at

from planetcraft import Cell

pytestmark = pytest.mark.usefixtures("each_profile")


@everywhere
def test_at_high_quality_water_mirrors_a_tower_on_its_shore(site):
    world, middle = plain(site)
    fill(world, above(middle, -3), 7, 3, "water")
    rim = [cell for cell, steps in steps_from(world, middle, 8).items() if steps == 8]
    near, far = max(
        ((a, b) for a in rim for b in rim),
        key=lambda ends: np.linalg.norm(point(world, ends[0]) - point(world, ends[1])),
    )
    eye, up = point(world, above(near, 2)), up_at(world, far)
    # The foot of the tower is in the middle of the picture, so all below that is water.
    view = eye, point(world, far) - 0.5 * up - eye

    def redness(quality):
        picture = pixels(world, *view, (240, 136), quality=quality)[70:]
        return picture[..., 0] - picture[..., 2]

    before = {quality: redness(quality) for quality in ("medium", "high")}
    fill(world, far, 0, 6, "red_wool")
    assert (redness("medium") - before["medium"] > 25).sum() < 5
    columns = np.nonzero(redness("high") - before["high"] > 25)[1]
    assert len(columns) > 30
    assert np.abs(columns - 120).max() < 16


def test_what_stands_in_front_of_water_is_not_mirrored_in_it():
    world = make(0)
    fill(world, Cell(0, 0, 12, 125), 9, 3, "water")
    view = (0.5, 0.0, 131.0), (0, 1, -0.2)
    before = pixels(world, *view, (240, 136))
    world.set_block(Cell(0, 0, 5, 131), "red_wool")
    change = pixels(world, *view, (240, 136)) - before
    assert (change[..., 0] - change[..., 2] > 25)[:56].sum() > 100
    assert (change[..., 0] - change[..., 2] > 25)[56:85].sum() < 5
