"""The shortcuts for software renderers save work, and leave the picture as it was."""

import numpy as np
import pytest
from scenes import EARTH, above, make, normalized, point, up_at
from stream import Session

from planetcraft import Cell
from planetcraft.content.blocks import builtin_blocks
from planetcraft.render.renderer import Renderer, Shortcuts
from planetcraft.scene.photo import headless_renderer

PLAIN = Shortcuts(sifts=False, fuses=False)
SIFTING, FUSING = PLAIN._replace(sifts=True), PLAIN._replace(fuses=True)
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
        monkeypatch.setattr(headless_renderer(), "renderer", Renderer(gl, builtin_blocks()))
        yield headless_renderer().renderer


def standing(place, **look):
    size, column = PLACES[place]
    session = Session(make(size, "default", 1), SIZE, **look)
    ground = session.world._chunks.surface(*column[:3])
    ground = ground._replace(layer=max(ground.layer, 128))
    session.settle(point(session.world, above(ground, 2)))
    return session, ground


def drawn(session, shortcuts, *view, **changes):
    headless_renderer().renderer.shortcuts = shortcuts
    return session.frame(*view, **changes)


def level(world, ground, rng):
    return normalized(np.cross(up_at(world, ground), rng.normal(size=3)))


@pytest.mark.parametrize("place", PLACES)
def test_the_sieve_loses_no_pixel_however_the_camera_moves(place, rng):
    session, ground = standing(place, quality="low", view="albedo")
    eye, gaze = point(session.world, above(ground, 2)), level(session.world, ground, rng)
    for step in range(60):
        # Mostly small steps, which reveal a sliver of what was hidden, and now and then a leap.
        eye = eye + rng.normal(size=3) * 0.1 + up_at(session.world, ground) * 0.002 * step**2
        gaze = normalized(gaze + rng.normal(size=3) * (0.02 if step % 6 else 0.7))
        sifted, plain = (
            drawn(session, it, eye, gaze, seconds=0.3 * step) for it in (SIFTING, PLAIN)
        )
        # At a few scattered pixels two far walls tie for depth, and the order of drawing decides.
        differs = (sifted != plain).any(axis=2)
        assert differs.mean() < (0.002 if place == "earth's corner" else 0.0003), step


def test_the_sieve_leaves_out_most_of_a_forest(renderer, rng):
    session, ground = standing("flat", quality="low", view_distance=96)
    view = point(session.world, above(ground, 2)), level(session.world, ground, rng)
    drawn(session, PLAIN, *view)
    everything = renderer.triangles
    for _ in range(3):
        drawn(session, SIFTING, *view)
    assert 0 < renderer.triangles < everything / 4


@pytest.mark.parametrize("quality", ["low", "high"])
@pytest.mark.parametrize("place", list(PLACES)[:3])
def test_light_is_the_same_in_sorted_regions(place, quality, rng):
    session, ground = standing(place, quality=quality)
    for layers, hour in ((2, 9), (2, 18), (6, 0), (45, 12)):
        eye = point(session.world, above(ground, layers))
        view = eye, level(session.world, ground, rng) - 0.3 * up_at(session.world, ground)
        session.settle(eye)
        for _ in range(10):  # for the clouds' map to catch up
            plain = drawn(session, PLAIN, *view, hour=hour)
        drawn(session, SIFTING, eye, -view[1], hour=hour)
        for _ in range(2):
            sifted = drawn(session, SIFTING, *view, hour=hour)
            assert (np.abs(sifted - plain).max(axis=2) > 2).mean() < 0.001, (layers, hour)


@pytest.mark.parametrize("place", list(PLACES)[1:])
def test_fused_light_looks_like_deferred_light(place, renderer, rng):
    session, ground = standing(place, quality="low")
    for cell, block in zip(
        session.world.neighbors(above(ground)), ("lamp", "glass", "lava"), strict=False
    ):
        session.world.set_block(cell, block)
    eye = point(session.world, above(ground, 4))
    for hour in range(0, 24, 3):
        view = eye, level(session.world, ground, rng) - 0.6 * up_at(session.world, ground)
        fused, plain = (drawn(session, it, *view, hour=hour) for it in (FUSING, PLAIN))
        assert np.abs(fused - plain).mean() < 1.0, hour
        assert (np.abs(fused - plain) > 12).mean() < 0.01, hour
    assert any("FUSED" in key for key in renderer.programs.linked)
