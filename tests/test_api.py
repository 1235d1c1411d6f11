import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import make

import planetcraft
from planetcraft import Cell, Controls, PlanetcraftError, World

CELL = Cell(0, 3, 3, 128)


def test_the_public_names():
    names = "Animal Cell Client Controls Hit OtherPlayer Pasted PlanetcraftError Player Recipe"
    names += " World connect"
    assert [getattr(planetcraft, name).__name__ for name in planetcraft.__all__] == names.split()


def test_only_a_photo_loads_opengl():
    script = (
        "import sys, planetcraft as p; w = p.World.flat(); w.spawn(w.surface(0, 0)); w.step(1);"
        "sys.exit('moderngl' in sys.modules or 'glfw' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_numpy_values_serve_and_plain_ones_come_back():
    world = World.planet(np.int64(1), np.int32(64), "level")
    world.set_block(Cell(*np.array(CELL, np.int16)), np.str_("brick"))
    cell = world.cell_at(np.array(world.center(CELL), np.float32))
    assert world.block(cell) == "brick"
    assert {
        type(part) for part in (*cell, *world.surface(np.float32(1), 2), *world.light(cell))
    } == {int}


def test_beyond_the_layers_lie_bedrock_and_air():
    assert [make(64).block(CELL._replace(layer=n)) for n in (-1, 256)] == ["bedrock", "air"]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda w: World.planet(size=100), "size must be a power of two"),
        (lambda w: World.planet(seed=1.5), "seed"),
        (lambda w: World.flat(terrain="../blocks"), "terrain must be one of"),
        (lambda w: w.set_block(CELL, "Brik"), "did you mean 'brick'"),
        (lambda w: w.set_block(CELL._replace(layer=256), "air"), "layer 256"),
        (lambda w: w.set_block(CELL._replace(layer=0), "air"), "bedrock"),
        (lambda w: w.block(CELL._replace(i=64)), "i must be a whole number from 0 to 63"),
        (lambda w: w.block(CELL._replace(face=6)), "face"),
        (lambda w: w.block((1, 2, 3)), "cell must be 4"),
        (lambda w: w.cell_at((0, math.nan, 0)), "position"),
        (lambda w: w.surface(91, 0), "latitude"),
        (lambda w: w.raycast((50, 0, 0), (0, 0, 0), 5), "direction must not be zero"),
        (lambda w: w.raycast((50, 0, 0), (1, 0, 0), -1), "reach"),
        (lambda w: w.center(CELL._replace(layer=2**23)), "layer must be at most"),
        (lambda w: w.spawn(CELL._replace(layer=40_000)), "layer must be at most"),
        (lambda w: w.step(-1), "seconds"),
        (lambda w: w.step(10**400), "seconds"),
        (lambda w: w.step(np.zeros(2)), "seconds"),
        (lambda w: w.step(math.inf), "seconds"),
        (lambda w: Controls(forward=math.nan), "forward"),
        (lambda w: setattr(w.spawn(CELL), "controls", None), "Controls"),
        (lambda w: w.photo((50, 0, 0), (1, 0, 0), size=(0, 5)), "size"),
        (lambda w: w.photo((50, 0, 0), (1, 0, 0), style="oil"), "style must be one of"),
        (lambda w: w.photo((50, 0, 0), (1, 0, 0), hour=math.nan), "hour"),
    ],
)
def test_a_mistake_is_named(mistake, cause):
    with pytest.raises(PlanetcraftError, match=cause):
        mistake(make(64))


def test_the_manual_s_script_runs():
    manual = (Path(__file__).parents[1] / "docs" / "scripting.md").read_text("utf-8")
    exec(manual.split("```python")[1].split("```")[0])
    assert Image.open("walk.png").size == (640, 360)


class Odd:
    def __fspath__(self):
        return b"bytes"


ODD = [
    *(
        None,
        "",
        "abc",
        "\ud800",
        b"x",
        1j,
        [],
        {},
        object(),
        Odd(),
        math.nan,
        -math.inf,
        1e308,
        5e-324,
    ),
    *(
        10**400,
        -(10**5000),
        Fraction(10**400),
        Decimal(1),
        True,
        -1,
        np.float16(3),
        np.uint64(2**63),
    ),
    *(
        np.array(1.0),
        np.array(1),
        np.array("a"),
        np.zeros(0),
        np.zeros(3),
        np.ones((3, 3)),
        range(10**12),
    ),
]
USUAL = {
    "cell_at": [(50, 1, 2)],
    "center": [CELL],
    "neighbors": [CELL],
    "surface": [1, 2],
    "block": [CELL],
    "set_block": [CELL, "brick"],
    "paste": ["a.schem", CELL, 1],
    "export": ["a.schem", CELL, (1, 1, 1)],
    "light": [CELL],
    "biome": [CELL],
    "raycast": [(50, 1, 2), (-1, 0, 0), 10],
    "spawn": [CELL],
    "step": [0.1],
    "save": ["w"],
    "open": ["w", True],
    "planet": [1, 64, "level", None, None],
    "flat": [1, "level"],
}


def odd_calls(usual):
    """Each argument in turn is odd, and then each part of it."""
    for (index, given), odd in product(enumerate(usual), ODD):
        parts = range(len(given)) if isinstance(given, tuple) else ()
        for value in (odd, *((*given[:n], odd, *given[n + 1 :]) for n in parts)):
            yield *usual[:index], value, *usual[index + 1 :]


@pytest.mark.parametrize("size", [0, 64, 2**23])
def test_an_odd_argument_works_or_gets_the_usual_error(size):
    world, refused = make(size), 0
    world.export("a.schem", CELL, (1, 1, 1))
    player = world.spawn(CELL)
    calls = [(getattr(world, name), usual) for name, usual in USUAL.items()]
    calls += [(player.face, [(1, 2, 3)]), (Controls, [0, 0, False, False, False])]
    calls += [(partial(setattr, player, name), [True]) for name in ("flying", "controls")]
    calls += [(world.photo, [(50, 1, 2), (1, 0, 0), (2, 2), 12, "albedo", "natural", "low"])] * (
        size == 64
    )
    for call, usual in calls:
        for given in odd_calls(usual):
            try:
                call(*given)
            except PlanetcraftError as error:
                refused += 1
                assert len(str(error).splitlines()) == 1 and len(str(error)) < 400
    assert refused > 1500


@pytest.mark.parametrize("size", [64, 512, 2**23])
def test_a_ray_from_within_the_core_meets_it_at_once(size):
    for origin in ((0, 0, 0), (1e-9, 0, 0), (0.3, 0.3, 0.3)):
        hit = make(size).raycast(origin, (1, 0, 0), 10)
        assert (hit.distance, hit.cell.layer < 0) == (0, True)
