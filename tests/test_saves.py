import hashlib
import json
import shutil
import sqlite3
import subprocess
import sys
import time
import tracemalloc
import zlib
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from desktop import started
from scenes import REGISTRY, SITES, above, both_shapes, everywhere, fill, make, plain
from world_files import KEY, SCATTERED, AtOnce, blocks_in, built, evict, full_disk, rewrite, tamper

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.cli.main import main
from planetcraft.content.builtin import ASSETS
from planetcraft.content.registry import read_registry
from planetcraft.game.commands import SetBlock, SetHeld, Spawn
from planetcraft.game.constants import PLANET
from planetcraft.game.editing.builder import Job
from planetcraft.planet.places import place_from_position
from planetcraft.planet.seams import ChunkKey
from planetcraft.storage import database, records, saves, tables
from planetcraft.storage.archive import chunk_row
from planetcraft.storage.autosave import Autosave
from planetcraft.storage.entity_records import EntityRecords
from planetcraft.storage.file import WorldFile
from planetcraft.storage.records import SavedChunk, chunk_number, packed
from planetcraft.storage.session import Session
from planetcraft.storage.tables import ChunkRow


@everywhere
def test_edits_and_their_light_come_back(site):
    world, cell = plain(site)
    cells = fill(world, cell, 2, 2, "brick")
    world.set_block(above(cell, 2), "lamp")
    lights = [world.light(above(it, 2)) for it in cells]
    world.save("w")
    world.close()
    with World.open("w") as opened:
        assert {opened.block(it) for it in cells} == {"brick"}
        assert [opened.light(above(it, 2)) for it in cells] == lights


@pytest.mark.parametrize("site", ["flat", "corner"])
def test_a_flow_goes_on_from_where_it_was_saved(site):
    world, cell = plain(site)
    world.set_block(above(cell, 3), "water")
    world.step(1)
    world.save("w")
    with World.open("w", read_only=True) as opened:
        for each in (world, opened):
            each.step(5)
        key = ChunkKey(cell.face, cell.i // 16, cell.j // 16)
        assert (opened._chunks.snapshot(key).states == world._chunks.snapshot(key).states).all()
        assert opened.block(opened.neighbors(cell)[0]) == "water"


@both_shapes
def test_the_time_and_the_animals_come_back(size):
    world = make(size, "default", 1)
    world._execute(Spawn(PLANET, above(world.surface(10, 10)), "sheep"))
    world.spawn(above(world.surface(10, 10))).controls = Controls(forward=1)
    world.step(1)
    world.save("w")
    with World.open("w", read_only=True) as opened:
        assert opened.animals == world.animals != ()
        assert list(opened._game.entities.rows["id"]) == list(world._game.entities.rows["id"])
        assert opened._game.hour == world._game.hour != 12


@both_shapes
def test_an_autosave_of_a_crowd_may_lag_in_poses_but_in_nothing_else(size):
    world = make(size, "default", 1)
    for _ in range(210):
        world._execute(Spawn(PLANET, above(world.surface(10, 10)), "sheep"))
    store, saver = world._game.entities, EntityRecords(world._game)

    def saved(is_exact=False):
        return {
            it["id"]: it for data in saver.records(is_exact).values() for it in json.loads(data)
        }

    first = saved()
    store.rows["layer"] += 1
    store.rows["health"][5] = 1
    store.remove(store.rows["id"] == store.rows["id"][0])
    hurt, second = int(store.rows["id"][4]), saved()
    assert sorted(second) == store.rows["id"].tolist()
    assert second[hurt]["health"] == 1
    assert sum(it == first[number] for number, it in second.items()) > 150
    for _ in range(15):
        last = saved()
    assert last == saved(is_exact=True)


def test_only_save_writes_and_a_new_path_leaves_the_old_file_alone():
    name = "it's; a 'copy' é#%41" + "?" * (sys.platform != "win32")  # which Windows forbids
    before = built().read_bytes()
    with World.open("w") as world:
        world.set_block(SCATTERED[0], "glass")
    with World.open("w") as world:
        world.set_block(SCATTERED[1], "lamp")
        world.save(name)
    assert Path("w").read_bytes() == before
    assert blocks_in(name) == {"brick", "lamp"}


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: make(0).save(), "needs a path"),
        (lambda: make(0).save("w"), "it exists"),
        (lambda: make(0).save("a\0b"), "name of a file"),
        (lambda: World.open("nothing"), "no world at"),
        (lambda: World.open("w", read_only=True).save(), "read-only"),
    ],
)
def test_a_save_that_cannot_be_is_refused(attempt, cause):
    before = built().read_bytes()
    with pytest.raises(PlanetcraftError, match=cause):
        attempt()
    assert Path("w").read_bytes() == before


@pytest.mark.parametrize("name", ["folder/../w", "link"])
def test_a_second_writer_is_refused_under_any_name_but_a_reader_is_not(name):
    Path("folder").mkdir()
    if name == "link" and sys.platform == "win32":
        pytest.skip("Windows lets only administrators and developer mode make a link")
    elif name == "link":
        Path(name).symlink_to("w")
    with World.open(built()):
        with pytest.raises(PlanetcraftError, match="another game"):
            World.open(name)
        assert blocks_in("w") == {"brick"}
    World.open(name).close()


@pytest.fixture
def modded(tmp_path):
    """Content with more blocks, which come first, and another animal."""
    folder = shutil.copytree(ASSETS, tmp_path / "assets")
    more = "".join(f'{{ name = "mod:block_{n}", tile = "marble" }},' for n in range(300))
    (folder / "blocks.toml").write_text(
        (ASSETS / "blocks.toml").read_text().replace("block = [", f"block = [{more}")
    )
    animals = (ASSETS / "animals.toml").read_text()
    (folder / "animals.toml").write_text(
        animals.replace("[chicken]", "[dodo]")
        + animals[animals.index("[chicken]") : animals.index("[cow]")]
    )
    return read_registry(folder)


def test_blocks_keep_their_names_when_their_ids_change(modded):
    with World(saves.Save.open(built(), modded)) as world:
        assert {world.block(cell) for cell in SCATTERED} == {"brick"}


def test_unknown_blocks_and_entities_outlast_a_visit_without_their_content(modded):
    cells = {Cell(0, n % 16, n // 16 % 16, 140 + n // 256): f"mod:block_{n}" for n in range(300)}
    with World(saves.Save.open(built(), modded)) as world:
        for cell, name in cells.items():
            world._execute(SetBlock(PLANET, cell, modded.blocks.id_of(name), name.encode()))
        for kind in ("dodo", "sheep"):
            world._execute(Spawn(PLANET, Cell(0, 3, 3, 128), kind))
        world._simulation.execute(world._simulation.join("Ann").id, SetHeld(1))
        world.save()
    with World.open("w") as world:
        assert {cell: world.block(cell) for cell in cells} == cells
        assert [animal.kind for animal in world.animals] == ["sheep"]
        assert (
            world.surface(
                *place_from_position(world._lattice, world.center(Cell(0, 3, 9, 140)))
            ).layer
            == 140
        )
        world.set_block(Cell(0, 3, 3, 150), "lamp")
        world._execute(Spawn(PLANET, Cell(0, 3, 3, 128), "chicken"))
        world.export("out.schem", Cell(0, 0, 0, 140), (2, 2, 1))
        world.step(1)
        world.photo(world.center(Cell(0, 3, 3, 160)), (-1, 0.5, 0.5), (16, 9), quality="low")
        world.save()
    with World(saves.Save.open(Path("w"), modded)) as world:
        assert all(
            world._chunks.block_data(it).decode() == world.block(it) == cells[it] for it in cells
        )
        assert [animal.kind for animal in world.animals] == ["dodo", "sheep", "chicken"]
        assert modded.blocks.names[world._game.absent["Ann"].held] == "mod:block_0"


def test_a_recipe_s_unknown_blocks_and_animals_are_placeholders_too():
    with make(64, "v1") as world:
        world.save("w")
        terrain = world._save.file.record("planet/terrain")
    rewrite(
        "w",
        {"planet/terrain": terrain.replace(b'"stone"', b'"mod:tuff"').replace(b"sheep", b"dodo")},
    )
    with World.open("w") as world:
        assert "mod:tuff" in {world.block(Cell(0, 3, 3, layer)) for layer in range(100)}
        world.spawn(above(world.surface(0, 0)))
        world.step(2)


def test_a_very_long_queue_of_flow_opens_again(monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_ROW", 40_000)
    monkeypatch.setattr(records, "_CELLS_A_RECORD", 500)
    cells = [Cell(0, n, -n, 130) for n in range(9_000)]
    with make(0) as world:
        world._game.body(PLANET).updates.resume(cells, [(7, cell) for cell in cells[:1234]])
        world.save("w")
    with World.open("w") as world:
        updates = world._game.body(PLANET).updates
        assert updates.pending() == (cells, [(7, cell) for cell in cells[:1234]])
        updates.__init__(world._chunks, 1)
        world.save()
    with closing(sqlite3.connect("w")) as connection:
        assert not connection.execute(
            "SELECT 1 FROM records WHERE name LIKE '%updates%'"
        ).fetchall()


def test_a_record_has_room_for_the_longest_cells():
    longest = len(json.dumps([[2**53, [5, -(2**31), -(2**31), 255]], [5, -(2**31), -(2**31), 255]]))
    assert longest * records._CELLS_A_RECORD < tables.LARGEST_ROW


@pytest.mark.parametrize("fault", ["too large", "not a number"])
def test_what_would_not_open_again_is_not_saved(fault, monkeypatch):
    with World.open(built()) as world:
        world.set_block(SCATTERED[0], "glass")
        if fault == "too large":
            monkeypatch.setattr(tables, "LARGEST_ROW", 50)
        else:
            world._game.hour = float("nan")
        with pytest.raises(PlanetcraftError, match="cannot save"):
            world.save()
    assert blocks_in("w") == {"brick"}


def test_a_save_reaches_the_disk_itself():
    with World.open(built()) as world:
        world.save()
        query = world._save.file.database.query
        assert (query("PRAGMA fullfsync"), query("PRAGMA synchronous")) == ([(1,)], [(3,)])


def test_a_kill_at_any_moment_leaves_one_whole_state(rng):
    built()
    script = f"""
from itertools import cycle
from planetcraft import Cell, World
world = World.open("w")
for name in cycle(["planks", "glass", "lamp"]):
    for cell in {SCATTERED}:
        world.set_block(cell, name)
    world.save()
    print(flush=True)
"""
    for _ in range(5):
        with started(sys.executable, "-c", script) as saver:
            assert saver.stdout.readline()
            time.sleep(rng.uniform(0, 0.1))
        assert blocks_in("w") in ({"planks"}, {"glass"}, {"lamp"})


def test_a_kill_in_the_middle_of_the_commit_is_rolled_back():
    built()
    script = """
import os, sqlite3
writer = sqlite3.connect("w", isolation_level=None)
writer.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE chunks SET data = zeroblob(99999)")
os._exit(9)
"""
    subprocess.run([sys.executable, "-c", script], check=False)
    assert Path("w-journal").exists()
    assert blocks_in("w") == {"brick"}


@pytest.mark.parametrize("is_new", [True, False])
def test_on_a_full_disk_edits_wait_in_memory_and_are_saved_later(is_new):
    save = (
        saves.Save.of(saves.WorldRequest(Path("w"), make(64)._save.metadata), REGISTRY)
        if is_new
        else None
    )
    world = World(save) if save else World.open(built())
    autosave = Autosave(world._save, AtOnce())
    for cell in SCATTERED:
        world.set_block(cell, "glass")
    with full_disk():
        assert not autosave.flush()
    assert "cannot save" in str(autosave.error)
    assert not Path("w").exists() if is_new else blocks_in("w") == {"brick"}
    evict(world)
    assert autosave.flush()
    assert blocks_in("w") == {"glass"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete a file that is open")
def test_a_world_that_is_deleted_during_play_is_written_again_whole():
    with World.open(built()) as world:
        Path("w").unlink()
        world.save()
    assert blocks_in("w") == {"brick"}


def test_any_cut_or_changed_byte_is_noticed_or_harmless(rng):
    whole, noticed = built().read_bytes(), 0
    for trial in range(120):
        data, at = bytearray(whole), rng.integers(len(whole))
        data[at:] = data[at:].translate(bytes(range(255, -1, -1)))[:1] + data[at + 1 :]
        data = bytes(data[:at] if trial % 4 == 0 else data)
        Path("broken").write_bytes(data)
        try:
            assert blocks_in("broken") == {"brick"}
        except PlanetcraftError as error:
            assert "broken" in str(error)
            noticed += 1
        assert Path("broken").read_bytes() == data
    assert noticed > 30


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 3", "newer version"),
        ("PRAGMA application_id = 7", "another program"),
        ("CREATE TRIGGER t AFTER INSERT ON chunks BEGIN DELETE FROM records; END", "its tables"),
        ("DELETE FROM chunks", "chunk at face 0, i 0, j 0 is missing"),
        ("UPDATE chunks SET data = data || x'00'", "checksum"),
        ("DELETE FROM records WHERE name = 'planet/terrain'", "terrain is missing"),
    ],
)
def test_a_file_that_is_not_as_it_was_written_names_the_cause(statement, cause):
    tamper(built(), statement)
    before = Path("w").read_bytes()
    with pytest.raises(PlanetcraftError, match=cause):
        blocks_in("w")
    assert Path("w").read_bytes() == before


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: zlib.compress(bytes(10**8), 1), "does not unpack"),
        (lambda: zlib.compress(b"text"), "makes no sense"),
        (lambda: packed(SavedChunk(["air"], bytes(99))), "65,536 blocks"),
        (lambda: packed(SavedChunk(["air"], bytes(65536), [(16, 0, 0, b"x")])), "block data"),
        (lambda: packed(SavedChunk(["unobtainium"], bytes(65536))), "unobtainium"),
    ],
)
def test_a_chunk_with_a_good_checksum_is_still_checked(data, cause):
    rewrite(built(), chunks=[ChunkRow(PLANET, KEY, data(), b"")])
    with pytest.raises(PlanetcraftError, match=cause):
        blocks_in("w")


def test_a_backup_can_be_read_but_not_built_in():
    built().rename("w.backup1")
    assert blocks_in("w.backup1") == {"brick"}
    with pytest.raises(PlanetcraftError, match="play a copy"):
        World.open("w.backup1")


def test_a_reader_sees_whole_what_a_writer_has_built_higher():
    with World.open(built()) as writer, World.open("w", read_only=True) as reader:
        writer.set_block(top := SCATTERED[0]._replace(layer=250), "lamp")
        writer.save()
        assert [reader.block(SCATTERED[0]), reader.block(top)] == ["brick", "lamp"]


def test_a_network_folder_has_no_host_in_its_uri():
    assert database.uri_of(PureWindowsPath("//nas/games/w")) == "file:////nas/games/w"
    assert database.uri_of(PureWindowsPath("C:/w")) == "file:///C:/w"


def test_a_job_that_crashes_does_not_stop_the_last_save():
    def crashing():
        yield 0.0
        raise MemoryError

    world = World.open(built())
    with closing(Session(world._save)) as session:
        world.set_block(SCATTERED[0], "glass")
        world._game.operator.begin(Job("Filling", crashing()), 0)
        with pytest.raises(MemoryError):
            session.flush()
        assert not world._game.operator.job
    assert blocks_in("w") == {"brick", "glass"}


def test_three_backups_roll():
    with World.open(built()) as world:
        for block in ("sand", "log", "glass", "lamp"):
            world.set_block(SCATTERED[0], block)
            assert Autosave(world._save, AtOnce()).flush()
    kept = [blocks_in(path) - {"brick"} for path in sorted(Path().glob("w.backup*"))]
    assert kept == [{"lamp"}, {"glass"}, {"log"}]


def test_a_large_world_reads_and_writes_only_what_is_needed(monkeypatch):
    world, cell = plain("flat")
    world.set_block(cell, "brick")
    world.save("w")
    key = ChunkKey(0, -1, 0)
    row = chunk_row(PLANET, world._chunks.terrain, key, world._chunks.snapshot(key), set())
    world.close()
    rewrite(
        "w", chunks=[row._replace(key=chunk_number(0, n // 100, n % 100)) for n in range(10_000)]
    )
    checked, checksum = [], database.checksum
    for module in (database, tables):
        monkeypatch.setattr(
            module, "checksum", lambda name, data: checked.append(name) or checksum(name, data)
        )
    with World.open("w") as opened:
        assert not any(name[-9:].isdigit() for name in checked)
        opened.set_block(SITES["flat, far out"][1]._replace(layer=128), "glass")
        opened.save()
        opened.save()
        assert sum(name[-9:].isdigit() for name in checked) == 1
    tracemalloc.start()
    with closing(WorldFile.open(Path("w"))):
        assert tracemalloc.get_traced_memory()[0] < 10 * 10_000
    tracemalloc.stop()


def test_a_shot_and_a_map_of_a_world_in_play_change_nothing(home):
    digest = hashlib.sha256(built().read_bytes()).digest()
    with World.open("w"):
        assert main(["shot", "a.png", "--world", "w", "--window", "32x18"]) == 0
        assert main(["map", "b.png", "--world", "w", "--width", "32"]) == 0
    assert hashlib.sha256(Path("w").read_bytes()).digest() == digest
    assert not home.exists()
