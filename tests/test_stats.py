from itertools import count
from types import SimpleNamespace

from scenes import both_shapes, make
from stream import Viewer

from planetcraft import Cell
from planetcraft.client import stats
from planetcraft.scene.photo import gaze_along, headless_renderer


@both_shapes
def test_a_frame_painted_twice_for_a_screenshot_is_reported_once(size, monkeypatch):
    monkeypatch.setattr(stats, "time", SimpleNamespace(perf_counter=count().__next__))
    world, figures = make(size), stats.Stats()
    player = world.spawn(Cell(0, 8, 8, 128))
    with headless_renderer().gl:
        viewer = Viewer(world)
    gaze = gaze_along(world._lattice, player.eye, player.forward)
    view = viewer.view(gaze)
    figures.begin_frame()
    for triangles in (1000, 2000):
        figures.report(view, viewer.streamer, triangles)
    assert dict(figures.rows)["triangles"] == "1,000"
    figures.begin_frame()
    figures.report(view, viewer.streamer, 3000)
    assert dict(figures.rows)["triangles"] == "3,000"
