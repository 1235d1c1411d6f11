import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import heartland, region

from planetcraft import PlanetcraftError
from planetcraft.content.blocks import Blocks, builtin_blocks
from planetcraft.content.files import ASSETS, read_toml
from planetcraft.content.recipe import Recipe
from planetcraft.planet.lattice import planet_lattice
from planetcraft.planet.terrain.generator import Terrain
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


def test_the_manual_s_block_tree_and_biome_work_with_data_alone(assets):
    manual = (Path(__file__).parents[1] / "docs" / "content.md").read_text("utf-8")
    block, tree, biome = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    add_block(assets, block.strip())
    Image.new("RGB", (16, 16), (200, 70, 20)).save(assets / "tiles" / "maple_leaves.png")
    plains, file = '[[biomes]]\nname = "plains"', assets / "terrain" / "autumn.toml"
    file.write_text(
        (assets / "terrain" / "v1.toml").read_text().replace(plains, tree + biome + plains)
    )

    land = Terrain(planet_lattice(512), read_toml(file, Recipe), Blocks(assets), seed=1)
    face, i, j = heartland(land, "maple_wood", 4)
    assert (region(land, i, j, 4, face) == land.blocks.id_of("maple_leaves")).sum() > 1000


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('name = "cactus", chance', 'name = "saguaro", chance', "saguaro"),
        ('wood = "cactus"', 'wood = "cactsu"', "did you mean 'cactus'"),
        ("{ grove = 1", "{ groove = 1", "groove"),
        ('axiom = "FL"', 'axiom = "FL]"', "never began"),
        ('"FLF!T"] }, depth = 4', '"TTTT"] }, depth = 40', "grows past"),
        ('biome = "city"', 'biome = "forest"', "has a level"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(assets, right, wrong, cause):
    file = assets / "terrain" / "v1.toml"
    assert right in file.read_text()
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(PlanetcraftError, match=cause):
        Terrain(planet_lattice(64), read_toml(file, Recipe), builtin_blocks(), seed=1)


def test_there_is_a_builder_s_palette():
    names = set(builtin_blocks().names)
    assert len(names) >= 64
    assert len({name for name in names if name.endswith("_wool")}) == 16
    assert len({name for name in names if name.endswith("planks")}) == 5
