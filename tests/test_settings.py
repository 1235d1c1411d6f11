from dataclasses import replace
from pathlib import Path

import pytest

from planetcraft import PlanetcraftError
from planetcraft.cli.flags import parse
from planetcraft.client.preferences import Preferences, settings_from
from planetcraft.keys import DEFAULT_KEYS, conflicts
from planetcraft.settings import OPTIONS, Settings
from planetcraft.storage.settings_file import read_settings, store_settings

FILE = Path("settings.toml")
TYPED = '# réglages\nQuality = "LOW"  # slow laptop\nfov = 90\nvsync = False\n[Keys]\nfly = "G"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved_and_keeps_its_comments(encoding, newline):
    FILE.write_text(TYPED, encoding, newline=newline)
    old = read_settings(FILE)
    assert old == Settings("low", fov=90, vsync=False, keys={**DEFAULT_KEYS, "fly": ("g",)})
    new = replace(old, quality="high", volume=0.5, keys={**old.keys, "map": ("tab", "n")})
    store_settings(FILE, old, new)
    assert read_settings(FILE) == new
    assert b"glages" in FILE.read_bytes()
    assert b"# slow laptop" in FILE.read_bytes()


@pytest.mark.parametrize(
    "typed", [r'"C:\new\x.zip"', r'"C:\\new\\x.zip"', r"'C:\new\x.zip'"], ids=range(3)
)
def test_a_windows_path_means_the_same_however_it_is_quoted(typed):
    FILE.write_text(f"texture_pack = {typed}")
    assert read_settings(FILE).texture_pack == r"C:\new\x.zip"


def test_a_file_that_ends_in_half_a_character_is_refused():
    FILE.write_bytes("fov = 90".encode("utf-16")[:-1])
    with pytest.raises(PlanetcraftError, match="not whole text"):
        read_settings(FILE)


def test_spaces_pasted_from_a_web_page_count_as_spaces_outside_quotes():
    FILE.write_text('\xa0fov\xa0=\xa090\ntexture_pack =\xa0"a\xa0b"', "utf-8")
    assert read_settings(FILE) == Settings(fov=90, texture_pack="a\xa0b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fov = 500", "fov must be a number from 30 to 110, not 500"),
        ("fov = nan", "fov must be"),
        ("view_distance = 64.5", "view_distance must be a whole number"),
        ("quality = low", 'quality must be one of "auto", "low"'),
        ("vsync = 1", "vsync must be true or false"),
        ("qualty = 1", "did you mean quality"),
        ("fov = 50\nFOV = 60", "fov is given twice"),
        ('[keys]\nfly = "hyper"', "keys.fly must be a key such as"),
        ("[keys]\nfov = 50", "fov must stand above"),
        ("[[[", "not valid TOML"),
        ("#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_and_the_file_is_never_overwritten(text, cause):
    FILE.write_text(text)
    with pytest.raises(PlanetcraftError, match=f"settings.toml.*{cause}"):
        read_settings(FILE)
    with pytest.raises(PlanetcraftError):
        store_settings(FILE, Settings(), Settings(volume=0.0))
    assert FILE.read_text() == text


def test_every_step_that_the_menu_offers_is_read_back():
    for name, option in OPTIONS.items():
        for step in option.steps:
            new = replace(old := read_settings(FILE), **{name: option.accepted(step)})
            store_settings(FILE, old, new)
            assert getattr(read_settings(FILE), name) == step


def test_a_flag_wins_over_the_file_and_is_not_stored(home):
    store_settings(home / FILE, Settings(), Settings("high", fov=50))
    preferences = Preferences(settings_from(parse(["--quality", "low"])))
    preferences.change(volume=0.5)
    assert (preferences.store(), preferences.settings.quality) == ("", "low")
    assert read_settings(home / FILE) == Settings("high", fov=50, volume=0.5)


def test_keys_conflict_unless_one_of_them_needs_ctrl():
    assert conflicts(DEFAULT_KEYS) == conflicts({**DEFAULT_KEYS, "fly": ("z",)}) == {}
    assert conflicts({**DEFAULT_KEYS, "fly": ("e",)}) == {"fly": ["blocks"], "blocks": ["fly"]}


def test_a_new_action_leaves_a_key_alone_that_an_older_file_has_bound(tmp_path):
    (path := tmp_path / "settings.toml").write_text('[keys]\nleft = "q"\nundo = "j"\n')
    keys = read_settings(path).keys
    assert (keys["left"], keys["drop"], keys["journal"]) == (("q",), (), ("j",))
