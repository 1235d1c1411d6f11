import shutil

import numpy as np
import pytest
from PIL import Image

from planetcraft import PlanetcraftError
from planetcraft.content.blocks import Blocks, builtin_blocks
from planetcraft.content.files import ASSETS
from scripts.tiles.__main__ import painted_tiles


@pytest.fixture
def assets(tmp_path):
    return shutil.copytree(ASSETS, tmp_path / "assets")


def add_block(assets, entry):
    file = assets / "blocks.toml"
    file.write_text(file.read_text().rstrip().removesuffix("]") + f"    {entry},\n]\n")


def test_the_tiles_are_what_the_script_paints():
    painted = painted_tiles()
    assert {file.name for file in (ASSETS / "tiles").iterdir()} == {f"{n}.png" for n in painted}
    for name, tile in painted.items():
        assert np.array_equal(tile, Image.open(ASSETS / "tiles" / f"{name}.png")), name


def test_a_new_block_is_an_entry_and_a_tile(assets):
    add_block(assets, '{ name = "ember", light = 9 }')
    Image.new("RGB", (16, 16), (200, 40, 10)).save(assets / "tiles" / "ember.png")
    blocks = Blocks(assets)
    ember = blocks.id_of("ember")
    assert (blocks.table.light[ember], blocks.table.solid[ember]) == (9, True)
    assert blocks.table.color[ember].tolist() == [[200, 40, 10]] * 6


def test_a_file_saved_by_notepad_reads_the_same(assets):
    file = assets / "blocks.toml"
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Blocks(assets).entries == builtin_blocks().entries


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('{ name = "stone" }', "'stone' twice"),
        ('{ name = "ember" }', "ember.png"),
        ('{ name = "x", tile = "sand", ligth = 3 }', "ligth"),
        ('{ name = "x", tile = "sand", light = 16 }', "light"),
        ('{ name = "x"', "blocks.toml"),
    ],
)
def test_a_mistake_in_the_blocks_is_named(assets, entry, cause):
    add_block(assets, entry)
    with pytest.raises(PlanetcraftError, match=cause):
        Blocks(assets)


def test_clear_texels_have_the_tile_s_colour_so_mipmaps_get_no_fringe():
    blocks = builtin_blocks()
    leaves = blocks.tiles[blocks.tile_names.index("leaves")].astype(float)
    clear = leaves[..., 3] == 0
    assert clear.any()
    assert np.abs(leaves[clear, :3] - leaves[~clear, :3].mean(axis=0)).max() < 1
