import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from scenes import make

from planetcraft import Cell, World

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"


@pytest.fixture
def run(monkeypatch):
    def run(name, size, *words):
        with make(size) as world:
            world.save("w.planetcraft")
        monkeypatch.setattr(sys, "argv", [name, "w.planetcraft", *words])
        runpy.run_path(str(EXAMPLES / name))
        return World.open("w.planetcraft", read_only=True)

    return run


def test_the_road_goes_all_the_way_round(run):
    with run("equator_road.py", 64) as world:
        laid = {world.block(Cell(face, i, 32, 132)) for face in range(4) for i in range(64)}
    assert laid == {"lamp", "stone_brick"}


@pytest.mark.parametrize("size", [64, 0])
def test_the_tower_reaches_the_build_limit(run, size):
    with run("tower.py", size, "0", "45", "tower.png") as world:
        foot = world.surface(0, 45)
        wall = world.neighbors(world.neighbors(foot)[1])[1]
        assert (foot.layer, world.block(wall._replace(layer=255))) == (127, "lamp")
    assert Image.open("tower.png").size == (540, 960)


def test_the_time_lapse_turns_day_to_night(run):
    run("time_lapse.py", 64, "day.webp", "2").close()
    with Image.open("day.webp") as film:
        noon, midnight = (
            np.asarray(it)[200:280, 200:280].mean() for it in ImageSequence.Iterator(film)
        )
    assert noon > 1.5 * midnight
