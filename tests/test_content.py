import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import (
    BLOCKS,
    REGISTRY,
    above,
    both_shapes,
    fill,
    heartland,
    make,
    pixels,
    plain,
    point,
    region,
)

from planetcraft import PlanetcraftError, World
from planetcraft.content.builtin import ASSETS
from planetcraft.content.files import read_toml
from planetcraft.content.recipe import Recipe
from planetcraft.content.registry import read_registry
from planetcraft.limits import MOST_TILES
from planetcraft.meshing import layout
from planetcraft.planet.lattice import SEA_LEVEL, column_from_position, planet_lattice
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.locate import locate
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
    blocks = read_registry(assets).blocks
    ember = blocks.id_of("ember")
    assert (blocks.table.light[ember], blocks.table.solid[ember]) == (9, True)
    assert read_registry(assets).textures.colors[ember].tolist() == [[200, 40, 10]] * 6


def test_a_file_saved_by_notepad_reads_the_same(assets):
    file = assets / "blocks.toml"
    file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_registry(assets).blocks.entries == BLOCKS.entries


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('{ name = "stone" }', "'stone' twice"),
        ('{ name = "ember" }', "ember.png"),
        ('{ name = "x", tile = "sand", ligth = 3 }', "ligth"),
        ('{ name = "x", tile = "sand", light = 16 }', "light"),
        ('{ name = "x", tile = "sand", shape = "blob" }', "no shape named 'blob'"),
        ('{ name = "x", tile = "sand", family = "blob" }', "no family named 'blob'"),
        ('{ name = "x", tile = "sand", item = "blob" }', "no block named 'blob'"),
        ('{ name = "x"', "blocks.toml"),
    ],
)
def test_a_mistake_in_the_blocks_is_named(assets, entry, cause):
    add_block(assets, entry)
    with pytest.raises(PlanetcraftError, match=cause):
        read_registry(assets)


def test_clear_texels_have_the_tile_s_colour_so_mipmaps_get_no_fringe():
    blocks = BLOCKS
    leaves = REGISTRY.textures.pixels[blocks.tile_names.index("leaves")].astype(float)
    clear = leaves[..., 3] == 0
    assert clear.any()
    assert np.abs(leaves[clear, :3] - leaves[~clear, :3].mean(axis=0)).max() < 1


def test_the_manual_s_block_tree_biome_and_site_work_with_data_alone(assets):
    manual = (Path(__file__).parents[1] / "docs" / "content.md").read_text("utf-8")
    block, tree, biome, site = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    add_block(assets, block.strip())
    Image.new("RGB", (16, 16), (200, 70, 20)).save(assets / "tiles" / "maple_leaves.png")
    plains, file = '[[biomes]]\nname = "plains"', assets / "terrain" / "autumn.toml"
    file.write_text(
        (assets / "terrain" / "v2.toml").read_text().replace(plains, tree + biome + plains) + site
    )

    land = Terrain(
        planet_lattice(512), read_toml(file, Recipe), read_registry(assets).blocks, seed=1
    )
    face, i, j = heartland(land, "maple_wood", 4)
    assert (region(land, i, j, 4, face) == land.blocks.id_of("maple_leaves")).sum() > 1000
    face, i, j = column_from_position(land.lattice, locate(land, "needle", (1.0, 0.0, 0.0)).ground)
    column = region(land, i // 16, j // 16, 1, face)[i % 16, j % 16, SEA_LEVEL:]
    assert (column == land.blocks.id_of("marble")).sum() > 20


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
        Terrain(planet_lattice(64), read_toml(file, Recipe), BLOCKS, seed=1)


def test_there_is_a_builder_s_palette():
    names = set(BLOCKS.names)
    assert len(names) >= 64
    assert len({name for name in names if name.endswith("_wool")}) == 16
    for kind in ("concrete", "terracotta", "carpet", "stained_glass", "stained_glass_pane", "bed"):
        assert all(it.replace("wool", kind) in names for it in names if it.endswith("_wool"))
    assert len({name for name in names if name.endswith("planks")}) == 12


def test_the_registry_cannot_be_changed():
    for holder, name in (
        (REGISTRY, "blocks"),
        (BLOCKS, "names"),
        (REGISTRY.textures, "pixels"),
        (BLOCKS.entries[1], "light"),
    ):
        with pytest.raises(AttributeError):
            setattr(holder, name, None)
    assert not any(
        array.flags.writeable
        for array in (*BLOCKS.table, *BLOCKS.rules, *BLOCKS.joins, REGISTRY.textures.pixels)
    )


def test_a_tile_past_what_a_vertex_can_hold_is_refused(assets):
    assert 2**layout.TILE.bits == MOST_TILES
    for number in range(MOST_TILES - len(BLOCKS.tile_names)):
        shutil.copy(assets / "tiles" / "stone.png", assets / "tiles" / f"spare_{number}.png")
    assert len(read_registry(assets).textures.pixels) == MOST_TILES
    shutil.copy(assets / "tiles" / "stone.png", assets / "tiles" / "too_many.png")
    with pytest.raises(PlanetcraftError, match=f"{MOST_TILES + 1:,} tiles"):
        read_registry(assets)


def test_a_state_past_what_a_cell_can_hold_is_refused():
    with pytest.raises(PlanetcraftError, match="block states, and the limit is 65,535"):
        BLOCKS.with_placeholders(f"mod:{number}" for number in range(2**16 - len(BLOCKS.names)))


@both_shapes
def test_ids_past_a_byte_make_the_same_land_light_picture_and_files(assets, size, monkeypatch):
    def made(name):
        world = make(size and 64, "v1", 1)
        ground = world.surface(35, 45)
        for up, block in enumerate(("lamp", "torch", "glass", "water", "air", "sand"), 1):
            world.set_block(above(ground, up), block)
        world.step(2)
        world.export(f"{name}.schem", ground._replace(i=8, j=8, layer=110), (20, 20, 40))
        world.paste(f"{name}.schem", ground._replace(i=30, j=30, layer=150), 1)
        world.save(name)
        world.close()
        with World.open(name) as opened:
            eye = point(opened, above(ground, 30))
            cells = [above(ground, up) for up in range(8)]
            return [(opened.block(it), opened.light(it)) for it in cells], pixels(
                opened, eye, point(opened, ground) - eye + 5, quality="low"
            )

    usual = made("usual")
    file, spares = (
        assets / "blocks.toml",
        "".join(f'{{ name = "mod:n{n}", tile = "clay" }},' for n in range(40_000)),
    )
    file.write_text(file.read_text().replace("block = [", f"block = [{spares}"))
    registry = read_registry(assets)
    assert registry.blocks.id_of("stone") > 2**15
    monkeypatch.setattr("planetcraft.api.world.builtin_registry", lambda: registry)
    shifted = made("shifted")
    assert shifted[0] == usual[0]
    assert np.array_equal(shifted[1], usual[1])


def test_behaviour_follows_a_property_and_not_a_look(assets, monkeypatch):
    add_block(
        assets, '{ name = "nectar", shape = "liquid", tile = "lava", light = 12, spread = 1 }'
    )
    registry = read_registry(assets)
    monkeypatch.setattr("planetcraft.api.world.builtin_registry", lambda: registry)
    sunk = {}
    for liquid in ("water", "nectar", "lava"):
        world, bed = plain("flat", 110)
        fill(world, bed, 1, 12, liquid)
        player = world.spawn(above(bed, 8))
        world.step(2)
        sunk[liquid] = 118 - player.position[2]
    assert sunk["water"] == sunk["nectar"] > 2 * sunk["lava"]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("ceiling = [[-1, 44]", "ceiling = [[-1, 4400]", "layers of ceiling"),
        ("flare = [[0.24, 0]", "flare = [[0.24, -900]", "layers of flare"),
        ("floor = [[-0.3, 36]", "floor = [[-0.3, -36]", "layers of floor"),
        ("deepest = 84", "deepest = 0", "deepest"),
        ("[[0.015, -2.5]", "[[0.5, -2.5]", "rising order"),
        ('design = "ruin"', 'design = "castle"', "castle"),
    ],
)
def test_a_recipe_that_reaches_outside_the_world_is_refused(assets, right, wrong, cause):
    file = assets / "terrain" / "v2.toml"
    assert right in file.read_text()
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(PlanetcraftError, match=cause):
        read_toml(file, Recipe)
