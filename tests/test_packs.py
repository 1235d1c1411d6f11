import json
import shutil
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from scenes import BLOCKS, REGISTRY

from planetcraft import PlanetcraftError
from planetcraft.cli.main import main
from planetcraft.formats.packs import pack_names, read_pack
from planetcraft.ui.icons import block_icon

THEIRS = "assets/minecraft/textures/block"
RED, BLUE, GREY = (200, 0, 0, 255), (0, 0, 200, 255), (140, 140, 140, 255)


@pytest.fixture
def paint(home):
    def paint(name, *frames, side=16):
        path = home / "packs" / "Päck 1" / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        strip = np.repeat(np.array(frames, np.uint8)[:, None], side, 0).repeat(side, 1)
        Image.fromarray(strip).save(path)
        return path

    return paint


def tile(textures, name):
    return textures.pixels[BLOCKS.tile_names.index(name)]


@pytest.mark.parametrize("form", ["folder", "zip", "zipped folder"])
@pytest.mark.parametrize("side", [16, 128])
def test_a_minecraft_pack_is_tinted_and_what_it_lacks_is_ours(paint, home, form, side):
    paint(f"{THEIRS}/bricks", RED, side=side)
    paint(f"{THEIRS}/lava_still", BLUE, RED, side=side)
    paint(f"{THEIRS}/oak_leaves", GREY)
    paint(f"{THEIRS}/cherry_leaves", RED)
    name, packs = "Päck 1", home / "packs"
    if form != "folder":
        folders = (packs / name,) if form == "zip" else (packs, name)
        name = shutil.move(shutil.make_archive("z", "zip", *folders), packs / "z.ZIP").name
    assert name in pack_names()
    textures, own = read_pack(name, REGISTRY).textures, REGISTRY.textures
    assert textures.pixels.shape[1:3] == (side, side)
    assert (tile(textures, "brick") == RED).all()
    assert (tile(textures, "lava") == BLUE).all()
    assert (tile(textures, "cherry_leaves") == RED).all()
    leaves = BLOCKS.id_of("leaves")
    assert textures.colors[leaves, 0] == pytest.approx(own.colors[leaves, 0].astype(int), abs=1)
    assert np.array_equal(tile(textures, "stone")[:: side // 16, :: side // 16], tile(own, "stone"))
    assert block_icon(textures, BLOCKS.id_of("brick"), 32).getpixel((16, 7)) == RED


@pytest.mark.parametrize("altitude", ["5", "600"])
def test_the_chosen_pack_shows_near_and_far(paint, home, altitude):
    paint("tiles/grass", RED, side=32)
    (home / "settings.toml").write_text('texture_pack = "Päck 1"', "utf-8")
    flags = f"--terrain level --window 32x32 --view albedo --pitch -90 --altitude {altitude}"
    assert main(["shot", "a.png", *flags.split()]) == 0
    red, green, _ = Image.open("a.png").getpixel((16, 16))
    assert red > 150 > 20 > green


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda path: path.write_bytes(path.read_bytes()[:50]), "stone.png is not a whole PNG"),
        (lambda path: Image.new("1", (9000, 9000)).save(path), "stone.png is 9,000 by 9,000"),
        (lambda path: path.unlink(), "no block's picture"),
        (lambda path: shutil.rmtree(path.parent.parent), "No such file"),
    ],
)
def test_a_bad_pack_is_named_with_its_cause(paint, spoil, cause):
    spoil(paint("tiles/stone", RED))
    with pytest.raises(PlanetcraftError, match=f"Päck 1.*{cause}"):
        read_pack("Päck 1", REGISTRY)


def test_a_mutated_zip_gives_tiles_or_a_plain_error(paint, home, rng):
    archive = shutil.make_archive(
        home / "packs" / "z", "zip", paint("tiles/stone", RED).parent.parent
    )
    whole, refused = np.fromfile(archive, np.uint8), 0
    for _ in range(150):
        data = whole.copy()
        data[rng.integers(len(data), size=3)] = rng.integers(256, size=3)
        data.tofile(archive)
        try:
            assert (tile(read_pack("z.zip", REGISTRY).textures, "stone") == RED).all()
        except PlanetcraftError:
            refused += 1
    assert refused > 50


def test_what_minecraft_tints_is_tinted_however_warm_its_grey(paint):
    paint(f"{THEIRS}/grass_block_top", (150, 131, 108, 255))
    paint(f"{THEIRS}/vine", GREY)
    paint(f"{THEIRS}/stone", GREY)
    textures = read_pack("Päck 1", REGISTRY).textures
    for red, green, blue, _ in (tile(textures, it)[0, 0].tolist() for it in ("grass", "vine")):
        assert green > max(red, blue) + 20
    assert (tile(textures, "stone") == GREY).all()


def test_odd_pictures_are_used_if_they_can_be_and_else_named(paint):
    Image.new("RGB", (16, 16), RED[:3]).save(paint(f"{THEIRS}/clay", RED), "BMP")
    Image.new("RGB", (48, 16), RED[:3]).save(paint(f"{THEIRS}/sand", RED))
    paint(f"{THEIRS}/lava_still", RED, *[BLUE] * 300)
    paint(f"{THEIRS}/gravel", RED).write_bytes(b"not a picture")
    pack = read_pack("Päck 1", REGISTRY)
    assert all((tile(pack.textures, it) == RED).all() for it in ("clay", "sand", "lava"))
    assert np.array_equal(tile(pack.textures, "gravel"), tile(REGISTRY.textures, "gravel"))
    assert len(pack.problems) == 1
    assert "gravel.png" in pack.warning()


@pytest.mark.parametrize("formats", [34, [30, 40], {"min_inclusive": 34, "max_inclusive": 99}])
def test_only_an_overlay_for_the_pack_s_own_version_counts(paint, formats):
    folder = paint(f"{THEIRS}/stone", RED).parents[4]
    for name in (f"{THEIRS}/clay", f"old/{THEIRS}/stone", f"now/{THEIRS}/clay"):
        paint(name, RED if name.startswith("now") else BLUE)
    overlays = [{"formats": formats, "directory": "now"}, {"formats": [4, 18], "directory": "old"}]
    about = {"pack": {"pack_format": 34}, "overlays": {"entries": overlays}}
    (folder / "pack.mcmeta").write_text(json.dumps(about), "utf-8-sig")
    textures = read_pack("Päck 1", REGISTRY).textures
    assert (tile(textures, "stone") == RED).all()
    assert (tile(textures, "clay") == RED).all()


def test_a_pack_covers_the_builder_s_palette(paint):
    names = {
        "spruce_door_bottom": "pine_door",
        "stripped_dark_oak_log_top": "stripped_dark_oak_log_end",
        "light_gray_concrete": "silver_concrete",
        "mossy_stone_bricks": "mossy_stone_brick",
        "light_blue_wool": "sky_wool",
    }
    for theirs in names:
        paint(f"{THEIRS}/{theirs}", RED)
    textures = read_pack("Päck 1", REGISTRY).textures
    assert all((tile(textures, it) == RED).all() for it in names.values())


def test_one_damaged_member_does_not_lose_a_zip(paint):
    with ZipFile(path := paint("tiles/stone", RED).parents[2] / "z.zip", "w") as archive:
        archive.write(paint("tiles/stone", RED), "tiles/stone.png")
        archive.writestr("tiles/clay.png", b"to be damaged")
    path.write_bytes(path.read_bytes().replace(b"to be", b"it is"))
    pack = read_pack("z.zip", REGISTRY)
    assert (tile(pack.textures, "stone") == RED).all()
    assert "clay.png" in pack.warning()
