"""Reads the files in `assets/`."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TypeVar

import msgspec

from planetcraft.errors import PlanetcraftError

ASSETS = files("planetcraft.assets")

_Schema = TypeVar("_Schema")


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """A table in a content file. A misspelt key is an error, never ignored."""


def read_toml(file: Traversable, schema: type[_Schema]) -> _Schema:
    try:
        return msgspec.toml.decode(file.read_text(encoding="utf-8-sig"), type=schema)
    except (OSError, UnicodeError, msgspec.MsgspecError) as error:
        raise PlanetcraftError(f"cannot use {file.name}: {error}") from error
