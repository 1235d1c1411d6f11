"""What a release stored must open, whole, in every later one. Never renew what is pinned here."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scenes import BLOCKS, EARTH, above, make
from survivors import lying

from planetcraft import Cell, World
from planetcraft.game.commands import Rollback
from planetcraft.game.constants import LOCAL_PLAYER, OPERATOR, PLANET
from planetcraft.game.items.stacks import Stack
from planetcraft.planet.seams import ChunkKey
from planetcraft.storage.settings_file import read_settings

KEPT = Path(__file__).parent / "released"
DIGESTS = json.loads((KEPT / "digests.json").read_text())
# Each world has a brick with a lamp on it, and a spring that had only begun to flow.
BUILT = {
    "planet": Cell(4, 511, 0, 200),
    "flat": Cell(0, -(2**20), 17, 200),
    "mapped": Cell(1, 63, 20, 200),
}


def digest(world, keys):
    """Of the blocks by name, so that ids are free to change."""
    terrain, total = world._chunks.terrain, hashlib.sha256()
    for key in keys:
        states = terrain.generate(ChunkKey(*key)).ravel()
        is_used = np.bincount(states) > 0
        used, places = np.flatnonzero(is_used), (is_used.cumsum() - 1)[states]
        names = np.array(terrain.blocks.state_names)[used]
        total.update(",".join(sorted(names)).encode())
        total.update(names.argsort().argsort().astype(np.uint8)[places].tobytes())
    return total.hexdigest()[:16]


def scattered(size):
    """Chunks at corners, along edges and all over: enough to meet every biome."""
    if not size:
        return [(0, 7 * i - 60, 11 * j - 2**k) for i in range(16) for j, k in enumerate(range(24))]
    last = size // 16 - 1
    steps = sorted({last * n // 7 for n in range(8)})
    return [(face, i, j) for face in range(6) for i in steps for j in steps]


@pytest.mark.parametrize("terrain", ["v1", "v2", "barren", "level"])
@pytest.mark.parametrize(("size", "seed"), [(64, 1), (512, 0), (512, -7), (EARTH, 2), (0, 3)])
def test_a_released_recipe_makes_the_same_land(terrain, size, seed):
    made = digest(make(size, terrain, seed), scattered(size))
    assert made == DIGESTS[f"{terrain} {size} {seed}"]


@pytest.mark.parametrize(("size", "seed"), [(64, 1), (512, 0), (4096, -7), (EARTH, 2)])
def test_the_moon_is_made_the_same(size, seed):
    moon = make(size, seed=seed).moon
    assert digest(moon, scattered(moon._lattice.size)) == DIGESTS[f"moon of {size} {seed}"]


def places_digest(size):
    """The chunks at each kind of site, which scattered ones could miss."""
    world = make(size, "v2", 1)
    sites, keys = world._chunks.terrain.sites, []
    for kind in range(len(sites.kinds)):
        squares = (
            np.ndindex(6, *[size // sites.footprints[kind].spacing] * 2)
            if size
            else np.ndindex(1, 9, 9)
        )
        site = next(filter(None, (sites.in_square(kind, *it) for it in squares)))
        keys += [
            (site.face, site.i // 16 + a - 1, site.j // 16 + b - 1) for a, b in np.ndindex(3, 3)
        ]
    return digest(world, [it for it in keys if not size or 0 <= min(it) <= max(it) < size // 16])


@pytest.mark.parametrize("size", [512, 0])
def test_the_sites_of_v2_are_built_the_same(size):
    assert places_digest(size) == DIGESTS[f"v2 sites {size}"]


def test_the_pinned_chunks_meet_every_biome():
    world = make(512, "v1")
    found = {world.biome(Cell(face, 16 * i + 8, 16 * j + 8, 0)) for face, i, j in scattered(512)}
    assert found == {biome.name for biome in world._chunks.terrain.recipe.biomes}


@pytest.mark.parametrize("migrated", [False, True], ids=["as it is", "migrated"])
@pytest.mark.parametrize("name", BUILT)
def test_a_world_of_format_1_opens_whole(name, migrated):
    cell, path = BUILT[name], shutil.copy(KEPT / f"{name}.planetcraft", ".")
    if migrated:
        with World.open(path) as world:
            world.save()
    with World.open(path) as world:
        assert digest(world, scattered(world._lattice.size)) == DIGESTS[name]
        assert [world.block(above(cell, up)) for up in range(3)] == ["brick", "lamp", "water"]
        assert world.light(above(cell, 2))[1] >= 13
        player = world._game.absent[LOCAL_PLAYER]
        assert (player.slot, BLOCKS.names[player.hotbar[0]], list(player.waypoints)) == (
            4,
            "glass",
            ["Här"],
        )
        assert player.pose.layer == 203
        assert world._game.hour == pytest.approx(17.5)
        assert [animal.kind for animal in world.animals] == ["sheep"]
        beside = world.neighbors(above(cell, 2))[2]
        assert world.block(beside) == "air"
        world.step(0.5)
        assert world.block(beside) == "water"
        world.save()


def test_released_settings_read_the_same():
    settings = read_settings(KEPT / "settings.toml")
    assert (settings.quality, settings.fov, settings.view_distance) == ("medium", 85, 192)
    assert (settings.vsync, settings.keys["jump"]) == (False, ("space", "mouse_4"))


@pytest.mark.parametrize("name", BUILT)
def test_a_world_of_format_2_opens_whole(name):
    """Each was shared, in survival. A friend has built, died once, and protected the place."""
    cell, path = BUILT[name], shutil.copy(KEPT / f"{name} 2.planetcraft", ".")
    for _ in range(2):
        with World.open(path) as world:
            game, chunks = world._game, world._chunks
            assert digest(world, scattered(world._lattice.size)) == DIGESTS[f"{name} 2"]
            tower = [
                (world.block(above(cell, up)), world.state(above(cell, up))) for up in range(3)
            ]
            assert [name for name, _ in tower] == ["brick_stairs", "chest", "oak_sign"]
            assert (tower[0][1]["facing"], tower[0][1]["half"]) == (2, "top")
            assert world.contents(above(cell)) == {"diamond": 5}
            assert chunks.block_data(above(cell, 2)).decode() == "Här"
            host, friend = game.absent[LOCAL_PLAYER], game.absent["friend"]
            assert host.slots[0] == Stack("iron_pickaxe", wear=7) and "iron" in host.goals_met
            assert (host.mode, game.difficulty, host.vitals.health) == ("survival", "hard", 13)
            assert world.contents(Cell(*friend.graves[0].cell)) == {"bread": 2}
            assert (game.members.named("friend").role, game.members.invites) == ("visitor", 1)
            assert [it.radius for it in game.areas] == [9]
            assert lying(world) == {"apple": 3} and len(game.rockets()) == 1
            assert [world.block(it) for it in game.body(PLANET).timers.due] == ["wheat_seedling"]
            if world.moon:
                assert world.moon.block(Cell(*game.beacons[0].cell)) == "beacon"
                assert digest(world.moon, scattered(64)) == DIGESTS[f"moon of {name} 2"]
            world.save()
            world._simulation.execute(OPERATOR, Rollback("friend", 10))
            assert world.block(above(cell, 2)) == "air"


def test_the_settings_that_came_with_format_2_read_the_same():
    settings = read_settings(KEPT / "settings 2.toml")
    assert (settings.quality, settings.weather, settings.keys["drop"]) == ("low", False, ("g",))
    assert (settings.name, settings.keys["chat"], settings.keys["third_person"]) == (
        "Här",
        ("enter",),
        ("f7",),
    )
