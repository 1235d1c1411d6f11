import gzip
import json
import re
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from model_files import chunk, legacy, litematic, region, shape, sponge, transform, vox
from pynbt import NBTFile, TAG_Short
from scenes import BLOCKS, REGISTRY, above, everywhere, make, plain

from planetcraft import Cell, PlanetcraftError
from planetcraft.content.blocks.tables import KEEP
from planetcraft.formats import models

OURS = np.array(["air", "stone", "planks", "brick", "glass"])
STATES = [f"minecraft:{it}" for it in ("air", "stone", "oak_planks", "bricks", "glass")]
CELLS = np.random.default_rng(1).integers(5, size=(3, 4, 7))
UPRIGHT = OURS[CELLS].transpose(2, 1, 0)[:, ::-1]
ELL = shape((3, 2, 1), [(0, 0, 0, 1), (1, 0, 0, 1), (2, 0, 0, 1), (0, 1, 0, 1)])
WRITERS = {
    "sponge 2": lambda: sponge("My hüt.SCHEM", CELLS, STATES),
    "sponge 3": lambda: sponge("a.schem", CELLS, STATES, 3),
    "long palette": lambda: sponge(
        "a.schem", CELLS + 300, [f"m:b{n}" for n in range(300)] + STATES
    ),
    "legacy": lambda: legacy("a.schematic", np.array([0, 1, 5, 45, 20])[CELLS], 0 * CELLS),
    "litematic": lambda: litematic("a.litematic", region(CELLS, STATES)),
    "backwards": lambda: litematic("a.litematic", region(CELLS, STATES, (9, 9, 9), (-1, 1, -1))),
}


def read_model(path):
    return models.read_model(path, REGISTRY.mappings)


def scene():
    return vox(
        "a.vox",
        ELL,
        transform(0, 1, {}),
        chunk("nGRP", 1, {}, 3, 2, 4, 5),
        transform(2, 3, {"_t": "9 9 9", "_f": "1"}, {"_t": "0 0 0"}),
        chunk("nSHP", 3, {}, 1, 0, {}),
        transform(4, 3, {"_t": "0 0 2", "_r": "17"}),
        transform(5, 3, {"_t": "50 0 0"}, _hidden="1"),
        version=200,
    )


def names(path):
    return np.array(BLOCKS.names)[read_model(path).volume.states]


@pytest.mark.parametrize("form", WRITERS)
def test_every_schematic_reads_the_same(form):
    path = WRITERS[form]()
    assert np.array_equal(names(path), UPRIGHT)
    assert read_model(path).substituted == {}


def test_the_gap_between_two_regions_is_left_alone():
    one = np.ones((1, 1, 1), int)
    model = read_model(
        litematic("a.litematic", region(one, STATES), region(one, STATES, (2, 0, 0)))
    )
    assert model.volume.states[1, 0, 0] == KEEP
    assert model.volume.count_blocks() == 2


def test_foreign_blocks_fall_back_by_material_and_are_reported():
    swaps = {
        "minecraft:spruce_hanging_sign": "pine_sign",
        "minecraft:red_shulker_box": "red_concrete",
        "minecraft:resin_brick_slab": "roof_tile_slab",
        "somemod:gizmo": "stone",
    }
    path = sponge("a.schem", np.arange(4).reshape(1, 1, 4), [f"{it}[a=b]" for it in swaps])
    assert make(0).paste(path, Cell(0, 0, 0, 128)).substituted == swaps


@pytest.mark.parametrize(
    ("color", "word"),
    [
        *(((255, 255, 255), "white|snow"), ((255, 0, 0), "red"), ((40, 60, 170), "blue")),
        *(((0, 0, 255), "blue|lapis"), ((0, 0, 119), "blue|lapis"), ((0, 0, 0), "black|obsidian")),
        *(((0, 160, 0), "green|lime"), ((255, 255, 0), "yellow"), ((128, 0, 200), "purple")),
    ],
)
def test_a_colour_goes_to_the_nearest_block_even_from_a_short_palette(color, word):
    path = vox("a.vox", shape((1, 1, 1), [(0, 0, 0, 1)]), chunk("RGBA", bytes([*color, 255])))
    assert re.search(word, names(path).item())


@pytest.mark.parametrize(
    "material", [chunk("MATT", 1, 2, 0, 0), chunk("MATL", 1, {"_type": "_glass"})]
)
@pytest.mark.parametrize(
    ("color", "name"), [((220, 230, 240), "glass"), ((200, 30, 30), "red_stained_glass")]
)
def test_a_glass_voxel_keeps_its_colour(material, color, name):
    palette = chunk("RGBA", bytes([*color, 255]))
    assert names(vox("a.vox", shape((1, 1, 1), [(0, 0, 0, 1)]), palette, material)).item() == name


def test_a_scene_is_placed_by_the_first_frame_of_its_transforms():
    filled = names(scene()) != "air"
    assert filled.shape == (3, 3, 3)
    assert np.argwhere(filled[..., 0]).tolist() == [[0, 0], [0, 1], [1, 0], [2, 0]]
    # A quarter turn anticlockwise.
    assert np.argwhere(filled[..., 2]).tolist() == [[0, 0], [1, 0], [1, 1], [1, 2]]


def test_an_old_animation_gives_its_first_frame():
    path = vox("a.vox", chunk("PACK", 2), ELL, shape((9, 9, 9), [(0, 0, 0, 1)]))
    assert names(path).shape == (3, 2, 1)


def nested():
    Path("a.schem").write_bytes(gzip.compress(b"\x0a\0\0" * 100_000))
    return Path("a.schem")


def claiming(header):
    Path("a.schem").write_bytes(gzip.compress(b"\x0a\0\0" + header + struct.pack(">i", 2**31 - 1)))
    return Path("a.schem")


@pytest.mark.parametrize(
    "write, cause",
    [
        (lambda: sponge("a.schem", CELLS, STATES, Width=TAG_Short(30000)), "limit"),
        (lambda: sponge("a.schem", np.ones((300, 1, 1), int), STATES), "build limit"),
        (lambda: sponge("a.schem", CELLS, STATES, Width=TAG_Short(8)), "as many blocks"),
        (lambda: sponge("a.schem", CELLS, STATES[:3]), "palette lacks"),
        (lambda: sponge("a.schem", CELLS, STATES, 9), "version 9"),
        (lambda: sponge("a.vox", CELLS, STATES), "not a MagicaVoxel"),
        (lambda: vox("a.schem", ELL), "not a schematic"),
        (lambda: vox("a.obj", ELL), "ends in"),
        (lambda: vox("a.vox", ELL, transform(0, 0, {})), "nested"),
        (lambda: vox("a.vox", shape((4000, 4000, 200), [(0, 0, 0, 1)])), "limit"),
        (lambda: claiming(b"\x07\0\1a"), "limit"),
        (lambda: claiming(b"\x09\0\1a\0"), "no type"),
        (nested, "nested"),
        (lambda: Path("absent.vox"), "No such file"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_changes_nothing(write, cause):
    world, path = make(0), write()
    with pytest.raises(PlanetcraftError, match=f"{path.name}.*{cause}"):
        world.paste(path, Cell(0, 0, 0, 128))
    assert not world._chunks.edited()


@pytest.mark.parametrize("write", [*WRITERS.values(), scene], ids=[*WRITERS, "vox"])
@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    changes=st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=4),
    kept=st.floats(0, 4),
)
def test_a_mutated_file_gives_a_sound_model_or_a_plain_error(write, changes, kept):
    path = write()
    zipped = path.suffix != ".vox"
    data = bytearray(gzip.decompress(path.read_bytes()) if zipped else path.read_bytes())
    for at, value in changes:
        data[int(at * len(data))] = value
    whole, data = len(data), data[: int(kept * len(data))]
    path.write_bytes(gzip.compress(data) if zipped else data)
    with suppress(PlanetcraftError):
        blocks = read_model(path).volume.states
        assert ((blocks < len(BLOCKS.names)) | (blocks == KEEP)).all()
        assert len(data) == whole or changes


@everywhere
def test_another_reader_agrees_with_an_export(site):
    world, cell = plain(site)
    cell = cell._replace(j=cell.j - 4) if "corner" in site and cell.j else cell
    world.paste(sponge("in.schem", CELLS, STATES), cell)
    world.export("out.schem", cell, UPRIGHT.shape)
    with gzip.open("out.schem") as stream:
        tags = NBTFile(stream)
    states = {tag.value: state for state, tag in tags["Palette"].items()}
    assert [tags[it].value for it in ("Version", "Height", "Length", "Width")] == [2, *CELLS.shape]
    assert [states[n] for n in tags["BlockData"].value] == [STATES[n] for n in CELLS.ravel()]


def test_a_glb_is_closed_upright_and_textured():
    world, cell = plain("edge")
    for part in (cell, above(cell), world.neighbors(cell)[0]):
        world.set_block(part, "red_wool")
    world.export("out.GLB", cell, (4, 4, 4))
    (mesh,) = trimesh.load("out.GLB", "glb").geometry.values()
    assert mesh.bounds.tolist() == [[0, 0, -1], [2, 2, 0]]
    assert mesh.volume == pytest.approx(3)
    picture = np.asarray(mesh.visual.material.baseColorTexture)
    red, green, _ = picture[len(picture) // 2, len(picture) // 2, :3].tolist()
    assert red > 2 * green
    data = Path("out.GLB").read_bytes()
    tree = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    assert tree["samplers"][0]["magFilter"] == 9728


def test_a_tall_empty_workspace_does_not_pass_the_build_limit():
    world, path = make(0), vox("tall.vox", shape((4, 4, 256), [(1, 2, 0, 1)]))
    assert world.paste(path, Cell(0, 0, 0, 200)).placed == 1
    assert world.block(Cell(0, 1, 2, 200)) != "air"
