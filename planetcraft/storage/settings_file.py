"""Reads `settings.toml`, and changes single values in it while the rest stays as it was typed."""

import re
from collections.abc import Collection, MutableMapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import tomlkit
import webencodings
from tomlkit.exceptions import TOMLKitError

from planetcraft.errors import PlanetcraftError
from planetcraft.files import read_limited, write_whole
from planetcraft.keys import ACTIONS, KEY_NAMES, with_defaults
from planetcraft.settings import OPTIONS, Settings

_LARGEST = 2**17
# TOML has `true` but not `True`.
_BARE_SWITCH = re.compile(r"(?im)^(\s*\w+\s*=\s*)(true|false)\b")
# A line up to its first text or comment. Lines pasted from a web page bring odd spaces.
_UNQUOTED = re.compile(r"""(?m)^[^"'#\n]*""")
# In double quotes, TOML would take a lone backslash for an escape.
_WINDOWS_PATH = re.compile(
    r"""(?im)^(\s*texture_pack\s*=\s*)"([^"'\n]*(?<!\\)\\[^\\"'\n][^"'\n]*)\""""
)
_NEW_FILE = "# planetcraft's settings. The game keeps any comments that you add.\n"


def read_settings(path: Path) -> Settings:
    return _checked(path, _document(path))


def store_settings(path: Path, old: Settings, new: Settings) -> None:
    """Write what differs between the two. A file with a mistake in it is refused, and kept."""
    document = _document(path)
    _checked(path, document)
    for name in OPTIONS:
        if getattr(old, name) != getattr(new, name):
            _set(document, name, getattr(new, name))
    for action, keys in new.keys.items():
        if keys != old.keys[action]:
            table = document.setdefault(_as_typed(document, "keys"), tomlkit.table())
            _set(table, action, keys[0] if len(keys) == 1 else list(keys))
    text = tomlkit.dumps(document)
    if "\r\n" in text:
        text = re.sub(r"\r?\n", "\r\n", text)
    write_whole(path, text.encode(errors="surrogateescape"), make_folder=True)


def _document(path: Path) -> tomlkit.TOMLDocument:
    data = read_limited(path, _LARGEST) if path.exists() else _NEW_FILE.encode()
    try:
        # A comment in an old code page passes through as the bytes that it was.
        text, _ = webencodings.decode(data, "utf-8", errors="surrogateescape")
    except UnicodeError as error:
        raise PlanetcraftError(f"{path} is not whole text: {error}") from error
    text = _WINDOWS_PATH.sub(r"\1'\2'", text)
    text = re.sub(r"\r(?!\n)", "\n", text)
    text = _UNQUOTED.sub(lambda it: it[0].replace("\N{NO-BREAK SPACE}", " "), text)
    try:
        return tomlkit.parse(_BARE_SWITCH.sub(lambda it: it[1] + it[2].lower(), text))
    except (TOMLKitError, RecursionError) as error:
        line = "".join(text.splitlines()[getattr(error, "line", 0) - 1 :][:1]).strip()
        key = line.partition("=")[0].strip().lower()
        if key in OPTIONS and "already exists" not in str(error):
            raise _mistake(path, key, OPTIONS[key].allowed(), line.partition("=")[2]) from error
        raise PlanetcraftError(f"{path} is not valid TOML: {error}") from error


def _checked(path: Path, document: tomlkit.TOMLDocument) -> Settings:
    values = _by_name(path, document.unwrap(), [*OPTIONS, "keys"], "setting")
    keys = values.pop("keys", {})
    if not isinstance(keys, dict):
        raise _mistake(path, "keys", "a table, begun by the line [keys]", repr(keys))
    accepted = {name: OPTIONS[name].accepted(value) for name, value in values.items()}
    for name in (name for name, value in accepted.items() if value is None):
        raise _mistake(path, name, OPTIONS[name].allowed(), repr(values[name]))
    if strays := [name for name in keys if name.lower() in OPTIONS]:
        raise PlanetcraftError(f"{path}: {strays[0]} must stand above the line [keys]")
    bound = {
        action: _key_names(path, action, names)
        for action, names in _by_name(path, keys, ACTIONS, "action under [keys]").items()
    }
    return replace(Settings(), **accepted, keys=with_defaults(bound))


def _by_name(
    path: Path, table: dict[str, Any], known: Collection[str], kind: str
) -> dict[str, Any]:
    found = {}
    for typed, value in table.items():
        if (name := typed.lower()) in found:
            raise PlanetcraftError(f"{path}: {name} is given twice")
        if name not in known:
            close = get_close_matches(name, known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}"
            raise PlanetcraftError(f"{path}: there is no {kind} named {typed!r}; {hint}")
        found[name] = value
    return found


def _key_names(path: Path, action: str, value: Any) -> tuple[str, ...]:
    typed = value if isinstance(value, list) else [value]
    names = tuple(str(name).strip().lower().replace(" ", "_") for name in typed)
    if not set(names) <= set(KEY_NAMES):
        allowed = 'a key such as "w", "f5", "space", "left_shift" or "mouse_4", or a list of them'
        raise _mistake(path, f"keys.{action}", allowed, repr(value))
    return names


def _mistake(path: Path, key: str, allowed: str, given: str) -> PlanetcraftError:
    return PlanetcraftError(f"{path}: {key} must be {allowed}, not {given.strip()[:60] or 'blank'}")


def _as_typed(table: MutableMapping[str, Any], name: str) -> str:
    return next((typed for typed in table if typed.lower() == name), name)


def _set(table: MutableMapping[str, Any], name: str, value: Any) -> None:
    table[_as_typed(table, name)] = value
