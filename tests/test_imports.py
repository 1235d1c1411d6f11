"""Other games' states, in and out."""

import gzip
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from model_files import legacy, region, sponge, write_nbt
from pynbt import (
    TAG_Byte_Array,
    TAG_Compound,
    TAG_Int,
    TAG_Int_Array,
    TAG_List,
    TAG_Short,
    TAG_String,
)
from scenes import BLOCKS, REGISTRY, above, everywhere, make, plain

from planetcraft import Cell, PlanetcraftError
from planetcraft.content.blocks.tables import CUBE, KEEP
from planetcraft.content.foreign.states import parse_state
from planetcraft.formats.models import read_model, write_model
from planetcraft.world.volume import Volume

MAPPINGS = REGISTRY.mappings


def ours(state):
    return BLOCKS.state_names[MAPPINGS.match(parse_state(state)).block]


def read(path):
    states = read_model(path, MAPPINGS).volume.states
    return ["keep" if it == KEEP else BLOCKS.state_names[it] for it in states.ravel()]


def entry(name, **properties):
    listed = TAG_Compound({key: TAG_String(it) for key, it in properties.items()})
    return TAG_Compound({"Name": TAG_String(f"minecraft:{name}"), "Properties": listed})


def ints(*values):
    return TAG_List(TAG_Int, list(map(TAG_Int, values)))


def structure(size, entries, blocks):
    listed = [
        TAG_Compound({"pos": ints(*at), "state": TAG_Int(state), **more})
        for at, state, more in blocks
    ]
    lists = {"palette": TAG_List(TAG_Compound, entries), "blocks": TAG_List(TAG_Compound, listed)}
    return write_nbt("a.nbt", {"size": ints(*size), **lists})


def mts(size, nodes):
    """`nodes` are (name, chance, param2), by z, y and x."""
    names = sorted({it[0] for it in nodes})
    head = (
        b"MTSM" + struct.pack(">4H", 4, *size) + b"\x7f" * size[1] + struct.pack(">H", len(names))
    )
    head += b"".join(struct.pack(">H", len(it)) + it.encode() for it in names)
    ids = b"".join(struct.pack(">H", names.index(it[0])) for it in nodes)
    Path("a.mts").write_bytes(
        head + zlib.compress(ids + bytes(it[n] for n in (1, 2) for it in nodes))
    )
    return Path("a.mts")


@pytest.mark.parametrize(
    ("theirs", "name"),
    [
        ("spruce_stairs[facing=north,half=top,shape=straight]", "pine_stairs[facing=1,half=top]"),
        ("stone_brick_slab[type=double]", "stone_brick_slab[half=double]"),
        ("oak_log[axis=z]", "log[axis=j]"),
        (
            "oak_door[facing=east,half=upper,hinge=right,open=true]",
            "oak_door[facing=2,half=top,hinge=right,open=true]",
        ),
        ("ladder[facing=south,waterlogged=true]", "ladder[facing=1,wet=true]"),
        ("wall_torch[facing=west]", "wall_torch"),
        ("oak_button[face=floor,facing=north]", "oak_button[facing=1,tilt=down]"),
        ("barrel[facing=south]", "barrel[facing=3,tilt=level]"),
        ("light_blue_bed[facing=west,part=head]", "sky_bed[facing=2,end=head]"),
        ("vine[east=false,north=false,south=true,west=false]", "vine[facing=3]"),
        ("birch_sign[rotation=8]", "birch_sign[facing=3]"),
        ("snow[layers=3]", "snow_layer[layers=3]"),
        ("waxed_weathered_cut_copper_slab[type=top]", "waxed_weathered_cut_copper_slab[half=top]"),
    ],
)
def test_a_state_means_the_same_both_ways(theirs, name):
    assert ours(theirs) == name
    back, given = MAPPINGS.state_of(BLOCKS.id_of(name)), parse_state(theirs)
    assert back.name == given.name
    assert all(back.properties.get(key, "false") == it for key, it in given.properties.items())


def test_every_block_comes_back_from_an_export_looking_the_same():
    def looks(state):
        form = BLOCKS.forms[BLOCKS.joins.first_form[state]]
        return (
            BLOCKS.names[state],
            sorted(form.aimed),
            BLOCKS.table.tiles[state].tolist(),
            BLOCKS.table.liquid[state],
        )

    states = [
        it
        for it in range(len(BLOCKS.names))
        if "flow" not in BLOCKS.state_names[it] and BLOCKS.names[it] != "bedrock"
    ]
    # Minecraft has no hopper that points up.
    states = [it for it in states if BLOCKS.names[it] != "hopper"]
    spaced = np.zeros((2 * 64, 2 * (len(states) // 64 + 1), 1), np.uint16)
    spaced[::2, ::2, 0].flat[: len(states)] = states
    write_model(Path("all.schem"), Volume(spaced), REGISTRY.textures, MAPPINGS)
    back = read_model(Path("all.schem"), MAPPINGS).volume.states[::2, ::2].ravel().tolist()
    assert list(map(looks, back[: len(states)])) == list(map(looks, states))


def test_an_export_says_how_its_blocks_join():
    world = make(0)
    for i, name in enumerate(("oak_fence", "oak_fence", "stone", "cobblestone_wall")):
        world.set_block(Cell(0, i, 0, 128), name)
    world.export("a.schem", Cell(0, 0, 0, 128), (4, 1, 1))
    text = gzip.decompress(Path("a.schem").read_bytes())
    assert b"oak_fence[east=true,north=false,south=false,west=true]" in text
    assert b"cobblestone_wall[east=none,north=none,south=none,up=true,west=low]" in text
    assert b"WEOffsetX" in text


@pytest.mark.parametrize(
    ("theirs", "name"),
    [
        ("mod:maple_stairs[facing=west,half=top]", "_stairs[facing=2,half=top]"),
        ("mod:spruce_bench[facing=west,half=bottom,shape=straight]", "_stairs[facing=2]"),
        ("smooth_quartz_wall", "diorite_wall"),
        ("potted_bamboo", "potted_fern"),
        ("soul_wall_torch[facing=north]", "wall_torch[facing=3]"),
        ("soul_campfire[lit=false,facing=east]", "campfire[lit=false]"),
        ("trapped_chest[facing=north,type=left]", "chest[facing=1,joint=left]"),
        ("deepslate_iron_ore", "iron_ore"),
        ("fire_coral[waterlogged=false]", "dead_bush"),
        ("sea_pickle[waterlogged=false]", "green_candle"),
        ("mod:pipe[waterlogged=true]", "water"),
    ],
)
def test_what_we_lack_keeps_its_shape_and_state(theirs, name):
    assert ours(theirs).endswith(name)


@pytest.mark.parametrize(
    "theirs",
    [
        *("lever", "tripwire_hook", "pale_hanging_moss", "pitcher_plant", "bell", "brewing_stand"),
        *(
            "weeping_vines",
            "powered_rail",
            "oak_hanging_sign",
            "white_banner",
            "zombie_head",
            "cake",
        ),
        *(
            "pointed_dripstone",
            "large_amethyst_bud",
            "exposed_copper_chain",
            "big_dripleaf",
            "repeater",
        ),
        *(
            "heavy_weighted_pressure_plate",
            "flowering_azalea",
            "turtle_egg",
            "sculk_vein",
            "grindstone",
        ),
    ],
)
def test_nothing_thin_becomes_a_cube(theirs):
    assert BLOCKS.table.shape[BLOCKS.id_of(ours(theirs))] != CUBE


@pytest.mark.parametrize(
    "theirs",
    [
        "redstone_lamp",
        "redstone_torch",
        "redstone_wall_torch",
        "red_candle",
        "candle_cake",
        "waxed_copper_bulb",
        "mod:desk_lamp",
        "campfire",
    ],
)
def test_nothing_unlit_glows(theirs):
    assert [
        bool(BLOCKS.table.light[BLOCKS.id_of(ours(f"{theirs}[lit={it}]"))])
        for it in ("false", "true")
    ] == [False, True]


def test_legacy_data_values_say_how_blocks_lie():
    cells = {
        (134, 7): "pine_stairs[facing=1,half=top]",
        (126, 13): "dark_oak_slab[half=top]",
        (43, 5): "stone_brick_slab[half=double]",
        (17, 6): "birch_log[axis=i]",
        (50, 1): "wall_torch[facing=2]",
        (50, 5): "torch",
        (96, 13): "oak_trapdoor[facing=1,half=top,open=true]",
        (159, 9): "cyan_terracotta",
        (65, 2): "ladder[facing=3]",
    }
    assert read(legacy("a.schematic", *np.array(list(cells)).T[:, None, None])) == list(
        cells.values()
    )
    door = legacy("a.schematic", np.full((2, 1, 1), 64), np.array([5, 9]))
    assert read(door) == [
        f"oak_door[facing=1,{it}hinge=right,open=true]" for it in ("", "half=top,")
    ]


def test_a_schematic_s_own_table_of_names_wins():
    names = TAG_Compound({"minecraft:wool": TAG_Short(1), "minecraft:glass": TAG_Short(10)})
    path = legacy(
        "a.schematic", np.array([[[1, 10, 4]]]), np.array([14, 0, 0]), SchematicaMapping=names
    )
    assert read(path) == ["red_wool", "glass", "cobblestone"]


def test_a_mod_s_high_bits_leave_the_next_block_alone():
    names = TAG_Compound({"minecraft:glass": TAG_Short(0x1A5)})
    added = TAG_Byte_Array(bytearray([0x10]))
    ids, data = np.array([[[0xA5, 4]]]), np.array([0, 0])
    path = legacy("a.schematic", ids, data, SchematicaMapping=names, AddBlocks=added)
    assert read(path) == ["glass", "cobblestone"]


def test_a_litematic_from_1_12_has_its_colours_woods_and_halves():
    entries = {
        "silver_wool": entry("wool", color="silver"),
        "blue_concrete": entry("concrete", color="blue"),
        "planks": entry("planks", variant="oak"),
        "dark_oak_log[axis=i]": entry("log2", variant="dark_oak", axis="x"),
        "grass": entry("grass"),
        "stone_brick_slab[half=top]": entry("stone_slab", variant="stone_brick", half="top"),
        "cobblestone_stairs[facing=2]": entry("stone_stairs", facing="west"),
        "polished_andesite": entry("stone", variant="smooth_andesite"),
        "wall_torch[facing=3]": entry("torch", facing="north"),
        "snow": entry("snow"),
    }
    part = region(np.arange(len(entries))[None, None], list(entries))
    part["BlockStatePalette"] = TAG_List(TAG_Compound, list(entries.values()))
    tags = {"MinecraftDataVersion": TAG_Int(1343), "Regions": TAG_Compound({"a": part})}
    assert read(write_nbt("a.litematic", tags)) == list(entries)


def test_a_structure_has_north_along_j_and_leaves_unlisted_cells_alone():
    lines = {
        f"Text{n}": TAG_String(it)
        for n, it in enumerate(['{"text":"A","extra":["b"]}', '"c"', "", "[d"], 1)
    }
    blocks = [((0, 0, 0), 0, {}), ((1, 0, 1), 1, {"nbt": TAG_Compound(lines)})]
    path = structure((2, 1, 2), [entry("bricks"), entry("oak_wall_sign", facing="west")], blocks)
    assert read(path) == ["keep", "brick", "oak_wall_sign", "keep"]
    assert read_model(path, MAPPINGS).volume.data == {(1, 0, 0): b"Ab\nc\n\n[d"}


@everywhere
def test_a_sign_s_text_is_pasted_and_exported(site):
    messages = TAG_Compound({"messages": TAG_List(TAG_String, [TAG_String('"Gr\\u00fc\\u00df"')])})
    sign = TAG_Compound({"Pos": TAG_Int_Array([0, 0, 0]), "front_text": messages})
    entities = TAG_List(TAG_Compound, [TAG_Compound({"Pos": TAG_Int(3)}), sign])
    world, cell = plain(site)
    world.paste(
        sponge("a.schem", np.zeros((1, 1, 1), int), ["oak_sign"], BlockEntities=entities), cell
    )
    world.export("b.schem", cell, (1, 1, 2))
    world.paste("b.schem", above(cell, 5), 1)
    assert world._chunks.block_data(above(cell, 5)).decode() == "Grüß"


def test_luanti_s_nodes_keep_their_shapes_and_the_way_that_they_lie():
    nodes = {
        ("stairs:stair_pine_wood", 127, 1): "pine_stairs",
        ("stairs:stair_stonebrick", 127, 21): "stone_brick_stairs[facing=2,half=top]",
        ("stairs:slab_cobble", 127, 20): "cobblestone_slab[half=top]",
        ("default:jungletree", 127, 12): "jungle_log[axis=i]",
        ("default:wood", 255, 0): "planks",
        ("default:fence_aspen_wood", 127, 0): "birch_fence",
        ("default:torch_wall", 127, 4): "wall_torch[facing=1]",
        ("wool:dark_grey", 60, 0): "grey_wool",
        ("default:dirt_with_grass", 127, 0): "grass",
        ("default:water_source", 127, 0): "water",
        ("air", 127, 0): "air",
        ("air", 0, 0): "keep",
    }
    assert read(mts((len(nodes), 1, 1), list(nodes))) == list(nodes.values())
    door = [("doors:door_wood_b", 127, 0), ("doors:hidden", 127, 0), *[("air", 127, 0)] * 2]
    assert read(mts((1, 2, 2), door)) == [
        "oak_door[facing=3,hinge=right]",
        "oak_door[facing=3,half=top,hinge=right]",
        "air",
        "air",
    ]


@pytest.mark.parametrize(
    "node",
    [
        *("flowers:tulip_black", "farming:cotton_8", "vessels:glass_bottle", "fire:basic_flame"),
        *(
            "default:bush_stem",
            "default:coral_green",
            "xpanes:obsidian_pane_flat",
            "carts:powerrail",
        ),
        *(
            "xpanes:door_steel_bar_a",
            "xpanes:trapdoor_steel_bar",
            "default:mese_post_light_pine_wood",
        ),
    ],
)
def test_no_thin_node_of_luanti_s_becomes_a_cube(node):
    assert BLOCKS.table.shape[MAPPINGS.match(MAPPINGS.luanti.state_of(node, 0)).block] != CUBE


def test_empty_layers_do_not_count_against_the_build_limit():
    for low, height in ((0, 200), (195, 200), (0, 384), (300, 384)):
        world, cells = make(0), np.zeros((height, 1, 1), int)
        cells[low : low + 5] = 1
        assert (
            world.paste(sponge("a.schem", cells, ["air", "bricks"]), Cell(0, 0, 0, 251)).placed == 5
        )
        assert world.block(Cell(0, 0, 0, 255)) == "brick"
        with pytest.raises(PlanetcraftError, match="build limit"):
            world.paste("a.schem", Cell(0, 0, 0, 252))


@pytest.mark.parametrize("kind", ["mts", "nbt"])
def test_a_plain_file_reads_and_a_mutated_one_gives_a_model_or_a_plain_error(kind, rng):
    if kind == "mts":
        path = mts((2, 1, 1), [("default:brick", 127, 0)] * 2)
    else:
        path = structure(
            (2, 1, 1), [entry("bricks")], [((n, 0, 0), 0, {"nbt": entry("x")}) for n in (0, 1)]
        )
        path.write_bytes(gzip.decompress(path.read_bytes()))
    assert read(path) == ["brick"] * 2
    whole, refused = np.fromfile(path, np.uint8), 300
    for _ in range(refused):
        data = whole[: None if rng.random() < 0.8 else rng.integers(len(whole))].copy()
        data[rng.integers(len(whole)) :][:1] = rng.integers(256)
        data.tofile(path)
        with suppress(PlanetcraftError):
            refused -= bool(read_model(path, MAPPINGS))
    assert refused > 100
