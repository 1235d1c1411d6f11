"""From format 1 to today's."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from format1 import RELEASED, format1_world
from scenes import REGISTRY
from world_files import evict, full_disk

from planetcraft import Cell, PlanetcraftError, World
from planetcraft.cli.main import main
from planetcraft.game.constants import LOCAL_PLAYER, PLANET
from planetcraft.planet.seams import ChunkKey
from planetcraft.storage import world_list
from planetcraft.storage.recovery import recover
from planetcraft.world.surface_diff import surface_diff

BUILT = {Cell(0, 16 * n - 40, n, 200): "brick" for n in range(30)}
NEW = Cell(0, 500, 500, 200)


def version_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def assert_whole(path):
    with World.open(path, read_only=True) as world:
        assert {cell: world.block(cell) for cell in BUILT} == BUILT
        assert list(world._game.absent[LOCAL_PLAYER].waypoints) == ["Här"]
        return world.block(NEW)


def test_looking_at_an_old_world_leaves_it_untouched():
    before = format1_world("w", BUILT).read_bytes()
    with World.open("w") as world:
        world.set_block(NEW, "lamp")
        world.step(1)
    with World.open("w", read_only=True) as world:
        world.save("copy")
    assert (
        main(
            [
                "shot",
                "a.png",
                "--world",
                "w",
                "--window",
                "32x18",
                "--at",
                "0,0",
                "--quality",
                "low",
            ]
        )
        == 0
    )
    assert main(["map", "b.png", "--world", "w", "--width", "32"]) == 0
    assert world_list.listing_of(Path("w")).metadata.size == 0
    assert (assert_whole("copy"), Path("w").read_bytes()) == ("air", before)
    assert [path.name for path in Path().glob("w*")] == ["w"]


@pytest.mark.parametrize("write", ["save", "rename"])
def test_the_first_write_keeps_the_original_beside_it(write):
    before = format1_world("w", BUILT).read_bytes()
    with World.open("w", read_only=True) as reader:
        if write == "rename":
            world_list.rename_world(Path("w").resolve(), "Renamed")
        with World.open("w") as world:
            for block in ("glass", "lamp"):
                world.set_block(NEW, block)
                world.save()
        assert {reader.block(cell) for cell in BUILT} == {"brick"}
    assert (version_of("w"), assert_whole("w")) == (2, "lamp")
    assert Path("w.format1").read_bytes() == before
    assert sorted(path.name for path in Path().glob("w*")) == ["w", "w.format1"]
    world_list.delete_world(Path("w"))
    assert not list(Path().glob("w*"))


def test_an_earlier_original_is_never_overwritten():
    earlier = format1_world("w.format1", {NEW: "glass"}).read_bytes()
    later = format1_world("w", BUILT).read_bytes()
    with World.open("w") as world:
        world.save()
    assert [Path(it).read_bytes() for it in ("w.format1", "w.format1-2")] == [earlier, later]


def test_flows_far_views_and_unknown_things_come_through():
    blocks = {Cell(0, 0, 0, 9): "water:3", Cell(0, 1, 0, 9): "lava:4", Cell(0, 2, 0, 9): "maple"}
    pose = {"ground": [0, 0, 128], "layer": 5, "forward": [1, 0, 0]}
    format1_world("w", blocks, animals=[{"kind": "dodo", "pose": pose}])
    for _ in range(2):
        with World.open("w") as world:
            names = [world._chunks.blocks.state_names[world._chunks.block(it)] for it in blocks]
            assert names == ["water[flow=3]", "lava[flow=4]", "maple"]
            assert b"dodo" in world._game.entities.placeholders[0].saved
            world.save()
    with World.open(shutil.copy(RELEASED, "released")) as world:
        key = ChunkKey(0, -(2**16), 1)
        expected = surface_diff(world._chunks.terrain, key, world._chunks.snapshot(key).states)
        for _ in range(2):
            (found,) = world._chunks.saved_diffs(key, 1, ())
            assert len(found.i) and all(map(np.array_equal, found, expected))
            world.save()


def test_a_state_too_long_for_its_own_release_to_open_opens(monkeypatch):
    format1_world(
        "w", BUILT, disturbed=[[0, n, n, 130] for n in range(3000)], padding=" " * 70 * 2**20
    )
    for _ in range(2):
        with World.open("w") as world:
            assert world._game.body(PLANET).updates.waiting == 3000
            world.save()


def test_a_disk_that_fills_at_any_point_loses_nothing():
    failures = 0
    for room in range(0, 80_000, 4000):
        before = format1_world(f"w{room}", BUILT).read_bytes()
        with World.open(f"w{room}") as world:
            world.set_block(NEW, "lamp")
            try:
                with full_disk(room):
                    world.save()
            except PlanetcraftError as error:
                failures += 1
                assert "cannot save" in str(error)
                assert Path(f"w{room}").read_bytes() == before
                evict(world)
                world.save()
        assert assert_whole(f"w{room}") == "lamp"
        assert [it.read_bytes() for it in Path().glob(f"w{room}.*")] == [before]
    assert 3 < failures < 20


def test_a_kill_before_any_step_loses_nothing():
    script = f"""
import os, shutil, sys
from itertools import count
from planetcraft import Cell, World

def kill_at_the_last(frame, event, function):
    global steps
    acts = "execute", "fsync", "replace", "unlink", "sendfile", "close"
    if event == "c_call" and function.__name__ in acts:
        steps -= 1
        if steps < 0:
            os._exit(9)

World.flat(terrain="level").set_block({NEW}, "lamp")
for trial in count():
    shutil.copy("old", f"w{{trial}}")
    if not os.fork():
        world, steps = World.open(f"w{{trial}}"), 5 * trial
        world.set_block({NEW}, "lamp")
        sys.setprofile(kill_at_the_last)
        world.save()
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""
    pytest.importorskip("posix", reason="it forks, which Windows cannot")
    before = format1_world("old", BUILT).read_bytes()
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)
    versions = []
    for path in (it for it in Path().glob("w*") if not it.suffix):
        versions.append(version_of(path))
        assert assert_whole(path) == ("air" if versions[-1] == 1 else "lamp")
        with World.open(path) as world:
            world.save()
        assert [it.read_bytes() for it in Path().glob(f"{path}.*")] == [before]
    assert versions.count(1) > 12 and versions.count(2) > 0


def test_old_backups_and_the_original_serve_recovery():
    with World.open(format1_world("w", BUILT)) as world:
        world.save()
    Path("w").write_bytes(b"")
    assert recover(Path("w"), Path("mended"), "Mended", REGISTRY) == (0, 30, 0, False)
    assert_whole("mended")
