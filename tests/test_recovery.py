"""Recover, and saves whose file has been damaged, replaced or written over while it was open."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest
from format1 import format1_world
from scenes import REGISTRY, make
from world_files import KEY, SCATTERED, blocks_in, built, evict, rewrite, tamper

from planetcraft import Cell, PlanetcraftError, World
from planetcraft.storage import backups, tables, world_list
from planetcraft.storage.file import WorldFile
from planetcraft.storage.recovery import recover
from planetcraft.storage.session import Session


def test_recovery_takes_each_chunk_from_the_newest_whole_copy():
    with World.open(built()) as world:
        backups.back_up(world._save.file)
        for cell in SCATTERED:
            world.set_block(cell, "glass")
        world.save()
    tamper("w", "UPDATE chunks SET data = x'00' WHERE key = ?", KEY)
    with closing(WorldFile.open(Path("w"))) as file, pytest.raises(PlanetcraftError):
        backups.back_up(file)
    assert recover(Path("w"), Path("mended"), "Mended", REGISTRY) == (17, 1, 0, True)
    with World.open("mended") as world:
        assert [world.block(cell) for cell in SCATTERED] == ["brick"] + ["glass"] * 17


@pytest.mark.parametrize(
    "record", ["revision", "index", "manifest", "palette", "state", "planet/terrain", "thumbnail"]
)
def test_recovery_needs_no_backup_for_a_damaged_record(record):
    rewrite(built(), {"thumbnail": b"picture"})
    tamper("w", "UPDATE records SET crc = 0 WHERE name = ?", record)
    assert recover(Path("w"), Path("mended"), "Mended", REGISTRY) == (18, 0, 0, record != "index")
    assert blocks_in("mended") == {"brick"}


def test_recovery_reads_a_file_that_is_cut_short_and_leaves_it_alone():
    with World.open(built()) as world:
        backups.back_up(world._save.file)
        for cell in SCATTERED:
            world.set_block(cell, "glass")
        world.save()
    Path("w").write_bytes(cut := Path("w").read_bytes()[:-4200])
    whole, older, lost, _ = recover(Path("w"), Path("mended"), "Mended", REGISTRY)
    assert (whole + older, lost) == (18, 0)
    assert min(whole, older) > 0
    assert Path("w").read_bytes() == cut


@pytest.mark.parametrize("harm", ["cut", "noise"])
@pytest.mark.parametrize("version", [1, 2])
def test_recovery_counts_what_was_really_lost(version, harm, rng):
    cells = [Cell(0, 16 * n, 0, 200) for n in range(60)]
    if version == 1:
        format1_world("w", dict.fromkeys(cells, "brick"))
    else:
        with make(0) as world:
            for cell in cells:
                world.set_block(cell, "brick")
            world.save("w")
    whole, outcomes = Path("w").read_bytes(), set()
    for trial in range(40):
        at = int(rng.integers(4096, len(whole)))
        rest = (rng.bytes(60) + whole[at + 60 :]) * (harm == "noise")
        Path("w").write_bytes(whole[:at] + rest)
        try:
            found = recover(Path("w"), Path(str(trial)), "Mended", REGISTRY)
        except PlanetcraftError as error:
            assert "no backup" in str(error)
            continue
        with World.open(str(trial)) as world:
            lost = sum(world.block(cell) != "brick" for cell in cells)
        assert found.whole == len(cells) - lost
        assert found.lost == lost if found.is_exact else found.lost <= lost
        assert (" 0 could not be found" in found.describe()) <= (lost == 0)
        outcomes.add(lost > 0)
    assert True in outcomes


def replace_with(source):
    if sys.platform == "win32":
        pytest.skip("Windows lets nothing replace a file that is open")
    Path(shutil.copy(source, "w.tmp")).replace("w")


def write_over(source):
    shutil.copy(source, "w")


@pytest.mark.parametrize("moment", ["between saves", "during a save"])
def test_edits_outlast_a_sync_tool_that_replaces_the_file_with_its_copy(moment, monkeypatch):
    first, second = (SCATTERED[0]._replace(i=i) for i in (1, 2))
    with World.open(built()) as world:
        world.set_block(first, "lamp")
        if moment == "between saves":
            replace_with("w")
            world.save()
        else:
            commit, old = tables.Tables.commit, shutil.copy("w", "old")
            with monkeypatch.context() as patch, pytest.raises(PlanetcraftError, match="replaced"):
                patch.setattr(
                    tables.Tables, "commit", lambda *given: (commit(*given), replace_with(old))[0]
                )
                world.save()
            world.save("elsewhere")
        evict(world)
        world.set_block(second, "glass")
        world.save()
        path = world._save.file.path
    with World.open(path) as world:
        assert (world.block(first), world.block(second)) == ("lamp", "glass")


@pytest.mark.parametrize("harm", [replace_with, write_over, lambda _: Path("w").write_bytes(b"")])
def test_a_save_elsewhere_is_whole_whatever_has_become_of_the_file(harm):
    new = Cell(0, 40, 40, 200)
    with World.open(built()) as world:
        shutil.copy("w", "old")
        world.set_block(new, "lamp")
        world.set_block(SCATTERED[0], "glass")
        world.save()
        evict(world)
        for cell in SCATTERED[1:] if harm not in (replace_with, write_over) else ():
            world.block(cell)
        harm("old")
        theirs = Path("w").read_bytes()
        with pytest.raises(PlanetcraftError, match="something else"):
            world.save()
        world.save("rescue")
    assert Path("w").read_bytes() == theirs
    with World.open("rescue") as world:
        assert [world.block(it) for it in (new, *SCATTERED)] == ["lamp", "glass"] + ["brick"] * 17


def test_a_save_that_cannot_be_whole_opens_but_does_not_report_success():
    shutil.copy(built(), "old")
    with World.open("w") as world:
        world.set_block(Cell(0, 40, 40, 200), "lamp")
        world.save()
    with World.open("w") as world:
        write_over("old")
        world.set_block(SCATTERED[0], "glass")
        with pytest.raises(
            PlanetcraftError, match=r"rescue is saved, but.*may be older.* 1 are untouched"
        ):
            world.save("rescue")
        world.save()
    assert blocks_in("rescue") == {"brick", "glass"}


def test_a_copy_mends_a_damaged_chunk_from_a_backup_and_says_so():
    with World.open(built()) as world:
        backups.back_up(world._save.file)
    tamper("w", "UPDATE chunks SET crc = 0 WHERE key = ?", KEY)
    with World.open("w") as world, pytest.raises(PlanetcraftError, match="1 may be older"):
        world.save("copy")
    assert blocks_in("copy") == {"brick"}


@pytest.mark.parametrize("harm", [replace_with, write_over])
def test_a_game_whose_file_is_taken_over_goes_on_in_a_copy(harm):
    world = World.open(built())
    with closing(Session(world._save)) as session:
        shutil.copy("w", "old")
        for block in ("sand", "glass"):
            world.set_block(SCATTERED[0], block)
            assert session.flush()
            harm("old")
        assert "w (rescued)" in session.take_news()
        assert not session.take_news()
    assert blocks_in("w") == {"brick"}
    assert blocks_in(world_list.last_played(flat=False).path) == {"brick", "glass"}
