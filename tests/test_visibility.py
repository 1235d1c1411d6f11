"""What is visible is found ahead of time and used again, and that never shows."""

import math

import numpy as np
import pytest
from scenes import EARTH, above, fill, long_for, make, normalized, point, up_at
from stream import Viewer, Workers

from planetcraft import Cell
from planetcraft.render.renderer import Renderer
from planetcraft.render.visibility import tracker
from planetcraft.render.visibility.visible_set import land_of, visible_all_round, visible_through
from planetcraft.scene.photo import headless_renderer

PLACES = {
    "flat": (0, Cell(0, -1659, 704, 0)),
    "edge": (512, Cell(0, 511, 300, 0)),
    "corner of a small planet": (64, Cell(2, 0, 63, 0)),
    "earth's corner": (EARTH, Cell(5, 0, 0, 0)),
}


@pytest.fixture(autouse=True)
def context():
    with headless_renderer().gl:
        yield


@pytest.fixture
def searches(monkeypatch):
    """Those that a frame had to make for itself."""
    made = []

    def search(*given):
        made.append(given)
        return visible_through(*given)

    monkeypatch.setattr(tracker, "visible_through", search)
    return made


class Comparison:
    """Draws each view with a worker that a test controls, and again with none."""

    def __init__(self, place, monkeypatch):
        size, column = PLACES[place]
        self.viewer = Viewer(make(size, "default", 1), view="depth", quality="low")
        self.world, self.worker, self._patch = self.viewer.world, Workers(), monkeypatch
        self.ground = self.world._chunks.surface(*column[:3])
        self.eye = point(self.world, above(self.ground, 3))
        self.viewer.settle(self.eye)
        gl = headless_renderer().gl
        self.ahead, self._exact = Renderer(gl, self.worker), Renderer(gl)

    def frame(self, eye, gaze, renderer=None):
        self._patch.setattr(headless_renderer(), "renderer", renderer or self.ahead)
        return self.viewer.frame(eye, gaze)

    def prime(self, eye, gaze):
        for _ in range(16):
            self.frame(eye, gaze)
            self.worker.finish()

    def error(self, eye, gaze):
        """The share of pixels that see past something. In this view, nearer is brighter."""
        ahead, exact = self.frame(eye, gaze), self.frame(eye, gaze, self._exact)
        return (exact - ahead > 1).any(axis=2).mean()


@pytest.mark.parametrize("place", long_for(PLACES, "earth's corner"))
def test_a_set_holds_all_that_any_eye_within_its_margin_sees(place, monkeypatch, rng):
    game = Comparison(place, monkeypatch)
    column = [game.ground._replace(layer=it) for it in range(30, 200)]
    open_cells = [it for it in column if game.world.block(it) == "air"]
    for cell in open_cells[:: len(open_cells) // 8]:
        game.viewer.settle(eye := point(game.world, cell))
        land, margin = land_of(game.viewer.streamer.meshes), rng.uniform(0.5, 4)
        wide = visible_all_round(land, tuple(eye.tolist()), margin)
        for offset in rng.normal(size=(12, 3)):
            moved = tuple((eye + 0.999 * margin * normalized(offset)).tolist())
            exact = visible_all_round(land, moved, 0.0)
            # A window is a rectangle round what is seen, so even this has a little to spare.
            missing = np.bitwise_count(exact.sections & ~wide.sections).sum()
            assert missing <= 0.01 * np.bitwise_count(exact.sections).sum()


@pytest.mark.parametrize("place", long_for(PLACES, "earth's corner"))
def test_no_turn_shows_a_hole_or_makes_the_frame_search(place, searches, monkeypatch, rng):
    game = Comparison(place, monkeypatch)
    game.prime(game.eye, gaze := rng.normal(size=3))
    searches.clear()
    for step in range(60):
        # Small turns, which use a list again, and now and then a leap.
        gaze = normalized(gaze + rng.normal(size=3) * (0.03 if step % 8 else 3.0))
        eye = game.eye + 0.7 * math.sin(step / 9) * normalized((1, 2, 3))
        assert game.error(eye, gaze) == 0, step
    assert len(searches) == 60  # the exact renderer's


@pytest.mark.parametrize("place", long_for(PLACES, "earth's corner", "flat"))
def test_a_worker_that_lags_behind_the_eye_and_the_land_leaves_no_hole(place, monkeypatch, rng):
    game = Comparison(place, monkeypatch)
    up = up_at(game.world, game.ground)
    way = normalized(np.cross(up, rng.normal(size=3)))
    for step in range(90):
        eye = game.eye + 0.3 * step * way + 0.002 * step**2 * up
        game.viewer.workers.finish(3)
        if step % 7 == 0:
            game.worker.finish()
        assert game.error(eye, way - 0.4 * up + 0.1 * rng.normal(size=3)) == 0, step


@pytest.mark.parametrize("place", list(PLACES)[:3])
def test_digging_through_shows_what_is_beyond_in_the_very_next_frame(place, monkeypatch):
    game = Comparison(place, monkeypatch)
    world, floor = game.world, game.ground._replace(layer=40)
    fill(world, floor, 3, 60, "stone")
    fill(world, floor, 1, 3, "air")
    game.viewer.settle(eye := point(world, above(floor)))
    game.prime(eye, up := up_at(world, floor))
    before = game.frame(eye, up)
    fill(world, floor, 1, 100, "air")
    assert game.error(eye, up) == 0
    assert (game.frame(eye, up) != before).any()


def test_standing_still_asks_nothing_more_of_the_worker(monkeypatch):
    game = Comparison("edge", monkeypatch)
    game.prime(game.eye, (0, 0, 1))
    for _ in range(30):
        game.frame(game.eye, (0, 0, 1))
    assert not game.worker.queue


@pytest.mark.parametrize("place", list(PLACES)[:3])
def test_a_hop_beyond_the_margin_uses_nothing_that_was_found_before(place, monkeypatch):
    game = Comparison(place, monkeypatch)
    world, floor = game.world, game.ground._replace(layer=40)
    fill(world, floor, 3, 60, "stone")
    fill(world, floor, 1, 3, "air")
    game.viewer.settle(buried := point(world, above(floor)))
    game.viewer.settle(game.eye)
    game.prime(buried, down := -up_at(world, floor))
    assert game.error(game.eye, down) == 0
