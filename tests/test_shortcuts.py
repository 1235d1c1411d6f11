"""The shortcuts for software renderers save work, and leave the picture as it was."""

import numpy as np
import pytest
from scenes import EARTH, above, long_for, make, normalized, point, up_at
from stream import Viewer

from planetcraft import Cell
from planetcraft.render.device import GPU
from planetcraft.render.renderer import Renderer
from planetcraft.render.software.renderer import SoftwareRenderer
from planetcraft.scene.photo import headless_renderer

PLAIN = GPU
CULLING, FUSING = PLAIN._replace(culls_occluded=True), PLAIN._replace(fuses_lighting=True)
# Sides that no square of the depth pyramid divides.
SIZE = (323, 181)
PLACES = {
    "flat": (0, Cell(0, -1659, 704, 0)),
    "edge": (512, Cell(0, 511, 300, 0)),
    "corner of a small planet": (64, Cell(2, 0, 63, 0)),
    "earth's corner": (EARTH, Cell(5, 0, 0, 0)),
}


@pytest.fixture(autouse=True)
def renderer(monkeypatch):
    with headless_renderer().gl as gl:
        monkeypatch.setattr(headless_renderer(), "renderer", SoftwareRenderer(gl, PLAIN))
        yield headless_renderer().renderer


def standing(place, **look):
    size, column = PLACES[place]
    viewer = Viewer(make(size, "default", 1), SIZE, **look)
    ground = viewer.world._chunks.surface(*column[:3])
    ground = ground._replace(layer=max(ground.layer, 128))
    viewer.settle(point(viewer.world, above(ground, 2)))
    return viewer, ground


def drawn(viewer, profile, *view, **changes):
    headless_renderer().renderer.profile = profile
    return viewer.frame(*view, **changes)


def level(world, ground, rng):
    return normalized(np.cross(up_at(world, ground), rng.normal(size=3)))


@pytest.mark.parametrize("place", long_for(PLACES, "earth's corner"))
def test_occlusion_culling_loses_no_pixel_however_the_camera_moves(place, rng):
    viewer, ground = standing(place, quality="low", view="albedo")
    eye, gaze = point(viewer.world, above(ground, 2)), level(viewer.world, ground, rng)
    for step in range(60):
        # Mostly small steps, which reveal a sliver of what was hidden, and now and then a leap.
        eye = eye + rng.normal(size=3) * 0.1 + up_at(viewer.world, ground) * 0.002 * step**2
        gaze = normalized(gaze + rng.normal(size=3) * (0.02 if step % 6 else 0.7))
        culled, plain = (
            drawn(viewer, it, eye, gaze, seconds=0.3 * step) for it in (CULLING, PLAIN)
        )
        # At a few scattered pixels two far walls tie for depth, and the order of drawing decides.
        differs = (culled != plain).any(axis=2)
        assert differs.mean() < (0.002 if place in ("flat", "earth's corner") else 0.0003), step


def test_occlusion_culling_leaves_out_most_of_a_forest(renderer, rng):
    viewer, ground = standing("flat", quality="low", view_distance=96)
    view = point(viewer.world, above(ground, 2)), level(viewer.world, ground, rng)
    drawn(viewer, PLAIN, *view)
    everything = renderer.triangles
    for _ in range(3):
        drawn(viewer, CULLING, *view)
    assert 0 < renderer.triangles < everything / 4


@pytest.mark.parametrize("quality", ["low", pytest.param("high", marks=pytest.mark.long)])
@pytest.mark.parametrize("place", list(PLACES)[:3])
def test_light_is_the_same_in_sorted_regions(place, quality, rng):
    viewer, ground = standing(place, quality=quality)
    for layers, hour in ((2, 9), (2, 18), (6, 0), (45, 12)):
        eye = point(viewer.world, above(ground, layers))
        view = eye, level(viewer.world, ground, rng) - 0.3 * up_at(viewer.world, ground)
        viewer.settle(eye)
        for _ in range(10):  # for the clouds' map to catch up
            plain = drawn(viewer, PLAIN, *view, hour=hour)
        drawn(viewer, CULLING, eye, -view[1], hour=hour)
        for _ in range(2):
            culled = drawn(viewer, CULLING, *view, hour=hour)
            assert (np.abs(culled - plain).max(axis=2) > 2).mean() < 0.002, (layers, hour)


@pytest.mark.parametrize("place", long_for(list(PLACES)[1:], "earth's corner"))
def test_fused_light_looks_like_deferred_light(place, renderer, rng):
    viewer, ground = standing(place, quality="low")
    for cell, block in zip(
        viewer.world.neighbors(above(ground)), ("lamp", "glass", "lava"), strict=False
    ):
        viewer.world.set_block(cell, block)
    eye = point(viewer.world, above(ground, 4))
    for hour in range(0, 24, 3):
        view = eye, level(viewer.world, ground, rng) - 0.6 * up_at(viewer.world, ground)
        fused, plain = (drawn(viewer, it, *view, hour=hour) for it in (FUSING, PLAIN))
        assert np.abs(fused - plain).mean() < 1.0, hour
        assert (np.abs(fused - plain) > 12).mean() < 0.01, hour
    assert any("FUSED" in key for key in renderer.programs.linked)


@pytest.mark.parametrize("quality", ["low", pytest.param("high", marks=pytest.mark.long)])
@pytest.mark.parametrize("place", list(PLACES)[:2])
def test_with_no_shortcut_it_draws_what_a_gpu_draws(place, quality, renderer, rng):
    viewer, ground = standing(place, quality=quality)
    view = point(viewer.world, above(ground, 6)), level(viewer.world, ground, rng)
    plain = drawn(viewer, PLAIN, *view)
    headless_renderer().renderer = Renderer(renderer.gl)
    assert (np.abs(viewer.frame(*view) - plain).max(axis=2) > 2).mean() < 0.001
    assert plain.std() > 10
