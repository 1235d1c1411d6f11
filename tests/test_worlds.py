"""Which world the flags ask for, and the folder that holds them."""

from contextlib import closing
from io import BytesIO, TextIOWrapper
from pathlib import Path

import pytest
from scenes import REGISTRY

from planetcraft import PlanetcraftError
from planetcraft.cli.flags import parse
from planetcraft.cli.main import main
from planetcraft.cli.world_flags import world_to_play
from planetcraft.storage import world_list
from planetcraft.storage.saves import Save


def play(*words):
    with closing(Save.of(world_to_play(parse(words)), REGISTRY)) as save:
        save.save()
        world_list.remember_played(save.file.path, not save.metadata.size, save.metadata.mode)
        return save


def test_each_shape_resumes_its_last_world_unless_a_flag_asks_for_another():
    planet, flat = play("--size=64"), play("--flat")
    assert (play().file.path, play("--flat").file.path) == (planet.file.path, flat.file.path)
    assert play("--size=64", f"--seed={planet.metadata.seed}").file.path == planet.file.path
    others = [play(flag) for flag in ("--seed=-5", "--size=128", "--terrain=level")]
    assert [it.metadata.title for it in others] == ["Planet 2", "Planet 3", "Planet 4"]
    assert play().file.path == others[-1].file.path


def test_each_mode_resumes_its_own_world_and_leaves_the_other_alone():
    creative, survival = play("--size=64"), play("--size=64", "--mode=Survival")
    assert (creative.game.mode, survival.game.mode) == ("creative", "survival")
    assert play().file.path == survival.file.path != creative.file.path
    for save in (creative, survival, survival):
        again = play("--mode", save.game.mode)
        assert (again.file.path, again.game.mode) == (save.file.path, save.game.mode)


def test_a_world_of_an_older_default_terrain_still_answers_to_the_default():
    old = play("--world", "Old", "--size=64", "--terrain=v1")
    assert play("--world", "Old", "--terrain=default").file.path == old.file.path
    with pytest.raises(PlanetcraftError, match="does not fit"):
        play("--world", "Old", "--terrain=v2")


@pytest.mark.parametrize(
    "flag", ["--seed=2", "--size=128", "--terrain=level", "--flat", "--mode=survival"]
)
def test_a_flag_that_contradicts_a_named_world_is_refused(flag):
    play("--world", "Home", "--seed=1", "--size=64")
    with pytest.raises(PlanetcraftError, match=flag.partition("=")[0] + ".* does not fit 'Home'"):
        play("--world", "home", flag)


@pytest.mark.parametrize(
    "name", ["AC/DC", "世界 🌍", "O'Neil\"; DROP", "CON", "..", "a\\b", "é" * 60]
)
def test_any_name_stays_in_the_folder_and_finds_its_world_again(name, home, capsys):
    made = play("--world", name, "--flat")
    assert made.file.path.parent == home / "worlds"
    assert play("--world", name.upper()).file.path == made.file.path
    assert main(["worlds"]) == 0
    assert capsys.readouterr().out.splitlines()[0] == name


def test_a_path_is_used_as_it_is():
    assert play("--world", "./my world", "--flat").file.path == Path("my world").resolve()
    assert play("--flat").file.path.name == "my world"


def test_renaming_and_deleting(home):
    first, second = (play("--world", name, "--flat").file.path for name in "AB")
    with pytest.raises(PlanetcraftError, match="already"):
        world_list.rename_world(first, " b ")
    world_list.rename_world(first, "Ça/va")
    with (
        closing(Save.open(second, REGISTRY)),
        pytest.raises(PlanetcraftError, match="another game"),
    ):
        world_list.delete_world(second)
    world_list.delete_world(second)
    assert [it.title for it in world_list.list_worlds()] == ["Ça/va"]


@pytest.mark.parametrize("command", ["shot", "map"])
def test_looking_at_a_world_never_makes_one(command, home, capsys):
    assert main([command, "a.png", "--world", "Atlantis"]) == 1
    assert "no world 'Atlantis'" in capsys.readouterr().err
    assert not home.exists()


def test_a_seed_may_be_any_text():
    assert world_list.seed_from(" -42 ") == -42
    assert (
        world_list.seed_from("café")
        == world_list.seed_from("cafe\u0301")
        != world_list.seed_from("cafe")
    )


def test_a_name_that_the_terminal_cannot_show_is_listed_in_escapes(monkeypatch):
    play("--world=地球", "--size=64")
    monkeypatch.setattr("sys.stdout", stdout := TextIOWrapper(BytesIO(), "cp1252"))
    assert main(["worlds"]) == 0
    stdout.seek(0)
    assert stdout.readline() == "\\u5730\\u7403\n"
