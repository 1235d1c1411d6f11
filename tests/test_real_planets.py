from contextlib import suppress
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image
from scenes import CORNER_COLUMNS, EDGE_COLUMNS

from planetcraft import Cell, PlanetcraftError, World
from planetcraft.cli.main import main
from planetcraft.formats.heightmap import read_heights
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.ground import Patch

LATITUDE, LONGITUDE = np.radians(np.mgrid[89.5:-90:-1, -179.5:180])


def hill(latitude, longitude):
    a, b = np.radians([latitude, longitude])
    cosine = np.sin(a) * np.sin(LATITUDE) + np.cos(a) * np.cos(LATITUDE) * np.cos(LONGITUDE - b)
    return np.exp(4 * (cosine - 1))


HILLS = 0.9 * hill(30, 80) + 0.4 * hill(-20, 180) + 0.3 * hill(-90, 0)
# The heights differ only in their lowest bits.
FAINT = (30000 + 200 * HILLS).astype(np.uint16)
FORMS = {
    "grey.png": lambda name: Image.fromarray((255 * HILLS).astype(np.uint8)).save(name),
    "deep.png": lambda name: Image.fromarray(FAINT).save(name),
    "deep colour.PNG": lambda name: imagecodecs.imwrite(name, np.dstack([FAINT] * 3), "png"),
    "palette.png": lambda name: (
        Image.fromarray((255 * HILLS).astype(np.uint8)).convert("RGB").quantize().save(name)
    ),
    "é.JPG": lambda name: Image.fromarray((255 * HILLS).astype(np.uint8)).convert("RGB").save(name),
    "signed.tif": lambda name: tifffile.imwrite(
        name, (9000 * HILLS - 4000).astype(">i2"), compression="lzw"
    ),
    "holes.tiff": lambda name: tifffile.imwrite(
        name, np.where(np.quantile(HILLS, 0.002) > HILLS, np.nan, HILLS)
    ),
    "planes.tif": lambda name: tifffile.imwrite(
        name, np.stack([FAINT] * 3), photometric="rgb", planarconfig="separate"
    ),
}


def planet(heights=HILLS, size=128, ocean=0.6):
    tifffile.imwrite("map.tif", heights.astype(np.float32))
    return World.planet(3, size, heightmap="map.tif", ocean=ocean)


def heights_of(world):
    size, land = world._lattice.size, world._chunks.terrain
    return np.array([land.survey(Patch(face, 0, 0, size // 64, 64)).height for face in range(6)])


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_image_keeps_its_depth(name):
    FORMS[name](name)
    found = read_heights(Path(name), 360)
    assert np.abs((found - found.min()) / np.ptp(found) - HILLS / HILLS.max()).max() < 0.02


@pytest.mark.parametrize("size", [128, 2**23])
def test_north_is_up_and_east_is_right(size):
    world = planet(size=size)
    land = world._chunks.terrain

    def height(*place):
        return int(land.survey(Patch(*world.surface(*place)[:3], 1, 1)).height[0, 0])

    assert height(30, 80) > height(-20, 180) > 128 > max(height(30, -80), height(-30, 0))
    assert heights_of(world).max() <= land.ceiling


@pytest.mark.parametrize("ocean", [0, 0.25, 0.71, 1])
@pytest.mark.parametrize("heights", [HILLS, np.maximum(HILLS, 0.1)], ids=["whole", "blank sea"])
def test_the_sea_takes_its_share(heights, ocean):
    share = (heights_of(planet(heights, 512, ocean)) < 128).mean()
    assert share == pytest.approx(ocean, abs=0.035 if 0 < ocean < 1 else 0)


def test_relief_is_about_that_of_the_default_terrain():
    own, usual = heights_of(planet(size=512)), heights_of(World.planet(3))
    assert (own.min(), own.max()) == pytest.approx((usual.min(), usual.max()), abs=9)


def test_the_lowest_island_beside_a_cliff_stays_dry():
    heights = np.full(HILLS.shape, -9000.0)
    heights[60:120, 100:150], heights[60:120, 150:200] = 1, 8000
    world = planet(heights, 512, None)
    assert min(world.surface(0, longitude).layer for longitude in range(-79, -20)) >= 127


def test_there_is_no_step_at_the_date_line_a_pole_or_a_seam(rng):
    heights = HILLS.copy()
    heights[[0, -1]] += rng.uniform(0, 0.2, 360)
    world = planet(heights, 64)
    land = world._chunks.terrain
    special = [world.surface(a, 180)[:3] for a in (-90, -20, 0, 90)]
    for column in EDGE_COLUMNS + CORNER_COLUMNS + special:
        cells = Cell(*column, 0), *world.neighbors(Cell(*column, 0))[:4]
        assert np.ptp([land.survey(Patch(*it[:3], 1, 1)).height for it in cells]) <= 2


def test_the_save_outlives_the_image():
    with planet() as world:
        world.save("w")
        Path("map.tif").unlink()
        world.save("copy")
        made = world._chunks.terrain.generate(ChunkKey(1, 3, 6))
    with World.open("copy") as world:
        assert np.array_equal(world._chunks.terrain.generate(ChunkKey(1, 3, 6)), made)


def test_the_command_line_tells_its_choice_and_refuses_a_contradiction(capsys):
    planet(np.maximum(HILLS, 0.1), ocean=None).save("w")
    assert main(["map", "m.png", "--heightmap", "map.tif", "--width", "32"]) == 0
    assert "The sea covers 38%" in capsys.readouterr().out
    assert main(["map", "m.png", "--heightmap", "map.tif", "--world", "w", "--width", "32"]) == 0
    FORMS["grey.png"]("grey.png")
    for flags in (
        ["--world", "w", "--ocean", "0.1"],
        ["--world", "w", "--heightmap", "grey.png"],
        ["--ocean", "0.1"],
        ["--flat", "--heightmap", "grey.png"],
    ):
        assert main(["map", "m.png", *flags]) == 1
        assert flags[-2] in capsys.readouterr().err


@pytest.mark.parametrize(
    "write, cause",
    [
        (lambda: Image.effect_noise((64, 64), 9).save("a.png"), "2:1"),
        (lambda: Image.new("1", (21700, 10850)).save("a.png"), "limit is 21,600"),
        (lambda: Image.new("L", (64, 32)).save("a.png"), "same height"),
        (lambda: Image.new("L", (64, 32)).save("a.png", "GIF"), "not a whole PNG"),
        (lambda: None, "No such file"),
    ],
)
def test_a_bad_image_is_named_with_its_cause(write, cause):
    write()
    with pytest.raises(PlanetcraftError, match=f"a.png.*{cause}"):
        World.planet(heightmap="a.png")


@pytest.mark.parametrize("name", ["deep.png", "é.JPG", "signed.tif"])
def test_half_an_image_is_refused(name):
    FORMS[name](name)
    Path(name).write_bytes(Path(name).read_bytes()[: Path(name).stat().st_size // 2])
    with pytest.raises(PlanetcraftError, match=name):
        read_heights(Path(name), 360)


@pytest.mark.parametrize("name", ["deep.png", "é.JPG", "signed.tif"])
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=3))
def test_a_mutated_header_gives_sound_heights_or_a_plain_error(name, changes):
    FORMS[name](name)
    data = np.fromfile(name, np.uint8)
    data[list(changes)] = list(changes.values())
    data.tofile(name)
    with suppress(PlanetcraftError):
        assert np.isfinite(read_heights(Path(name), 360)).all()


def test_the_lowest_signed_number_is_a_void_and_no_depth():
    heights = np.arange(32 * 64, dtype=np.int16).reshape(32, 64) - 100
    heights[9, 9] = -32768
    tifffile.imwrite("voids.tif", heights)
    assert read_heights(Path("voids.tif"), 64).min() == -100


def agrees_with_the_hills(found):
    return np.abs((found - found.min()) / np.ptp(found) - HILLS / HILLS.max()).max() < 0.02


@pytest.mark.parametrize(
    ("step", "left", "middle"), [(1, 0, None), (1, -90, None), (5e4, -9e6, 180)]
)
def test_a_geotiff_s_own_longitudes_are_followed(step, left, middle):
    keys = (1, 1, 0, 1, 1024, 0, 1, 2) if middle is None else (1, 1, 0, 1, 3088, 34736, 1, 0)
    tags = [(33550, "d", 3, (step, step, 0)), (33922, "d", 6, (0, 0, 0, left, 90 * step, 0))]
    tags += [(34735, "H", 8, keys), (34736, "d", 2, (middle or 0, 0))]
    edge = (middle or 0) + int(left / step)
    tifffile.imwrite("a.tif", np.roll(HILLS, -180 - edge, 1), extratags=tags)
    assert agrees_with_the_hills(read_heights(Path("a.tif"), 360))


def test_a_flag_says_that_a_map_runs_from_0_to_360():
    Image.fromarray(FAINT).save("usual.png")
    Image.fromarray(np.roll(FAINT, 180, 1)).save("rolled.png")
    flags = "--size", "64", "--width", "64", "--ocean", "0.5", "--heightmap"
    assert main(["map", "a.png", *flags, "usual.png"]) == 0
    assert main(["map", "b.png", *flags, "rolled.png", "--left-longitude", "0"]) == 0
    assert np.abs(np.asarray(Image.open("a.png"), float) - Image.open("b.png")).mean() < 1
    with pytest.raises(PlanetcraftError, match="left_longitude needs a heightmap"):
        World.planet(left_longitude=0)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("channels", [1, 3])
def test_what_is_transparent_is_blank(name, channels):
    is_sea, grey = HILLS < 0.1, (255 * HILLS).astype(np.uint8)
    layers = [np.where(is_sea, 255, grey)] * channels + [255 * ~is_sea]
    Image.fromarray(np.dstack(layers).astype(np.uint8)).save(name)
    found = read_heights(Path(name), 360)
    assert (found[is_sea] == found.min()).all()


@pytest.mark.parametrize(
    ("offset", "steps"), [(32768, 256), (10000, 10)], ids=["Terrarium", "Terrain-RGB"]
)
def test_heights_packed_into_a_colour_are_unpacked(offset, steps):
    metres = 11000 * HILLS - 5000
    packed = np.rint((metres + offset) * steps).astype(int)
    Image.fromarray(
        np.dstack([packed >> 16, packed >> 8 & 255, packed & 255]).astype(np.uint8)
    ).save("a.png")
    assert read_heights(Path("a.png"), 360) == pytest.approx(metres, abs=0.2)


@pytest.mark.parametrize(("step", "left"), [(0.01, 12), (30, 4e5), (1, None)])
def test_tags_that_are_not_of_a_whole_planet_turn_nothing(step, left):
    tags = [(33550, "d", 3, (step, step, 0))] + [(33922, "d", 6, (0, 0, 0, left, 9, 0))] * bool(
        left
    )
    tifffile.imwrite("a.tif", HILLS, extratags=tags)
    assert agrees_with_the_hills(read_heights(Path("a.tif"), 360))


def test_no_data_is_no_peak_where_white_is_zero():
    depths = np.where(np.quantile(HILLS, 0.1) > HILLS, -9999, -HILLS).astype(np.float32)
    tags = [(42113, "s", 0, "-9999")]
    tifffile.imwrite("a.tif", depths, photometric="miniswhite", extratags=tags)
    assert read_heights(Path("a.tif"), 360).max() <= HILLS.max() + 1
