import hashlib
import sqlite3
import subprocess
import sys
import time
import tracemalloc
import zlib
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager
from pathlib import Path, PureWindowsPath

import pytest
from desktop import started
from scenes import SITES, above, both_shapes, everywhere, fill, make, plain

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.cli.main import main
from planetcraft.client.autosave import Autosave
from planetcraft.client.session import Session
from planetcraft.client.workshop import Workshop
from planetcraft.content.blocks import Blocks
from planetcraft.content.files import ASSETS
from planetcraft.planet.seams import ChunkKey
from planetcraft.storage import backups, saves
from planetcraft.storage import file as world_file
from planetcraft.storage.archive import chunk_row, stored_key
from planetcraft.storage.file import ChunkRow, WorldFile

SCATTERED = [Cell(face, i, 8 * face, 200) for face in range(6) for i in (0, 30, 63)]


def built(path="w", block="brick"):
    with make(64) as world:
        for cell in SCATTERED:
            world.set_block(cell, block)
        world.save(path)
    return Path(path)


def blocks_in(path):
    with World.open(path, read_only=True) as world:
        return {world.block(cell) for cell in SCATTERED}


def tamper(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


@contextmanager
def full_disk():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


class AtOnce(Executor):
    def submit(self, job, *arguments):
        future = Future()
        try:
            future.set_result(job(*arguments))
        except PlanetcraftError as error:
            future.set_exception(error)
        return future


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
        assert (opened._chunks.snapshot(key) == world._chunks.snapshot(key)).all()
        assert opened.block(opened.neighbors(cell)[0]) == "water"


@both_shapes
def test_the_time_and_the_animals_come_back(size):
    world = make(size, "default", 1)
    world._simulation.herd.add(world._simulation.herd.kinds[0], above(world.surface(10, 10)))
    world.spawn(above(world.surface(10, 10))).controls = Controls(forward=1)
    world.step(1)
    world.save("w")
    with World.open("w", read_only=True) as opened:
        assert opened.animals == world.animals != ()
        assert opened._simulation.hour == world._simulation.hour != 12


def test_only_save_writes_and_a_new_path_leaves_the_old_file_alone():
    before = built().read_bytes()
    with World.open("w") as world:
        world.set_block(SCATTERED[0], "glass")
    with World.open("w") as world:
        world.set_block(SCATTERED[1], "lamp")
        world.save("it's; a 'copy' é?#%41")
    assert Path("w").read_bytes() == before
    assert blocks_in("it's; a 'copy' é?#%41") == {"brick", "lamp"}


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


def test_a_second_writer_is_refused_under_any_name_but_a_reader_is_not():
    Path("link").symlink_to(built())
    with World.open("w"):
        with pytest.raises(PlanetcraftError, match="another game"):
            World.open("link")
        assert blocks_in("w") == {"brick"}
    World.open("link").close()


def test_blocks_keep_their_names_when_their_ids_change(monkeypatch, tmp_path):
    built()
    text = (ASSETS / "blocks.toml").read_text()
    first = 'block = [\n{ name = "chalk", tile = "marble" },'
    (tmp_path / "blocks.toml").write_text(text.replace("block = [", first))
    (tmp_path / "tiles").symlink_to(ASSETS / "tiles")
    monkeypatch.setattr(saves, "builtin_blocks", lambda: Blocks(tmp_path))
    assert blocks_in("w") == {"brick"}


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
    save = saves.Save.of(saves.WorldRequest(Path("w"), make(64)._save.metadata)) if is_new else None
    world = World(save) if save else World.open(built())
    autosave = Autosave(world._save, AtOnce())
    for cell in SCATTERED:
        world.set_block(cell, "glass")
    with full_disk():
        assert not autosave.flush()
    assert "cannot save" in autosave.problem
    assert not Path("w").exists() if is_new else blocks_in("w") == {"brick"}
    for key in list(world._chunks._slots):
        world._chunks.unload(key)
    assert autosave.flush()
    assert blocks_in("w") == {"glass"}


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
        ("PRAGMA user_version = 2", "newer version"),
        ("PRAGMA application_id = 7", "another program"),
        ("CREATE TRIGGER t AFTER INSERT ON chunks BEGIN DELETE FROM records; END", "its tables"),
        ("DELETE FROM chunks", "chunk at face 0, i 0, j 0 is missing"),
        ("UPDATE chunks SET data = data || x'00'", "checksum"),
        ("DELETE FROM records WHERE name = 'recipe'", "recipe is missing"),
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
    [(bytes(10**8), "does not unpack"), (b"unobtainium\n" + bytes(65536), "unobtainium")],
    ids=["bomb", "unknown block"],
)
def test_a_chunk_with_a_good_checksum_is_still_checked(data, cause):
    with closing(WorldFile.open(built())) as file:
        file.write({}, [ChunkRow(stored_key(0, 0, 0), zlib.compress(data, 1), b"")])
    with pytest.raises(PlanetcraftError, match=cause):
        blocks_in("w")


def test_recovery_takes_each_chunk_from_the_newest_whole_copy():
    with World.open(built()) as world:
        backups.back_up(world._save.file)
        for cell in SCATTERED:
            world.set_block(cell, "glass")
        world.save()
    tamper("w", "UPDATE chunks SET data = x'00' WHERE key = ?", stored_key(0, 0, 0))
    with closing(WorldFile.open(Path("w"))) as file, pytest.raises(PlanetcraftError):
        backups.back_up(file)
    assert backups.recover(Path("w"), Path("mended"), "Mended") == (17, 1, 0)
    with World.open("mended") as world:
        assert [world.block(cell) for cell in SCATTERED] == ["brick"] + ["glass"] * 17


@pytest.mark.parametrize("record", ["revision", "index", "state", "recipe", "thumbnail"])
def test_recovery_needs_no_backup_for_a_damaged_record(record):
    with closing(WorldFile.open(built())) as file:
        file.write({"thumbnail": b"picture"})
    tamper("w", "UPDATE records SET crc = 0 WHERE name = ?", record)
    assert backups.recover(Path("w"), Path("mended"), "Mended") == (18, 0, 0)
    assert blocks_in("mended") == {"brick"}


def test_recovery_reads_a_file_that_is_cut_short_and_leaves_it_alone():
    with World.open(built()) as world:
        backups.back_up(world._save.file)
        for cell in SCATTERED:
            world.set_block(cell, "glass")
        world.save()
    Path("w").write_bytes(cut := Path("w").read_bytes()[:-4200])
    whole, older, lost = backups.recover(Path("w"), Path("mended"), "Mended")
    assert (whole + older, lost) == (18, 0)
    assert min(whole, older) > 0
    assert Path("w").read_bytes() == cut


def test_a_copy_carries_damage_along_and_is_not_stopped_by_it():
    with closing(WorldFile.open(built())) as file:
        file.write({"thumbnail": b"picture"})
    tamper("w", "UPDATE records SET crc = 0 WHERE name = 'thumbnail'")
    tamper("w", "UPDATE chunks SET crc = 0 WHERE key = ?", stored_key(0, 0, 0))
    with World.open("w") as world:
        world.save("copy")
    with World.open("copy") as world:
        assert world.block(SCATTERED[-1]) == "brick"
        with pytest.raises(PlanetcraftError, match="is missing"):
            world.block(SCATTERED[0])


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
    assert world_file.uri_of(PureWindowsPath("//nas/games/w")) == "file:////nas/games/w"
    assert world_file.uri_of(PureWindowsPath("C:/w")) == "file:///C:/w"


def test_a_job_that_crashes_does_not_stop_the_last_save():
    def crashing():
        yield 0.0
        raise MemoryError

    with World.open(built()) as world:
        session = Session(world._save, AtOnce(), Workshop(world._simulation, AtOnce(), print))
        world.set_block(SCATTERED[0], "glass")
        session.workshop._begin("Filling", crashing())
        with pytest.raises(MemoryError):
            session.flush()
        assert not session.workshop.is_busy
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
    row = chunk_row(world._chunks.terrain, key, world._chunks.snapshot(key))
    rows = (row._replace(key=stored_key(0, n // 100, n % 100)) for n in range(10_000))
    world._save.file.write({}, rows)
    world.close()
    checked, checksum = [], world_file._checksum
    monkeypatch.setattr(
        world_file, "_checksum", lambda name, data: checked.append(name) or checksum(name, data)
    )
    with World.open("w") as opened:
        assert all(isinstance(name, str) for name in checked)
        opened.set_block(SITES["flat, far out"][1]._replace(layer=128), "glass")
        opened.save()
        opened.save()
        assert sum(isinstance(name, int) for name in checked) == 1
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
