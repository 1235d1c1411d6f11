"""Reads the files in `assets/`."""

from importlib.resources.abc import Traversable
from typing import TypeVar

import msgspec

from planetcraft.errors import PlanetcraftError

_Schema = TypeVar("_Schema")


class Entry(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """A table in a content file. A misspelt key is an error, never ignored."""


class Frozen:
    """Takes no more changes once it has called `freeze`, so any thread or world can share it."""

    _is_frozen = False

    def freeze(self) -> None:
        self._is_frozen = True

    def __setattr__(self, name: str, value: object) -> None:
        if self._is_frozen:
            raise AttributeError(f"{type(self).__name__} is frozen, so {name} cannot be set")
        super().__setattr__(name, value)


def read_toml(file: Traversable, schema: type[_Schema]) -> _Schema:
    try:
        return msgspec.toml.decode(file.read_text(encoding="utf-8-sig"), type=schema)
    except (OSError, UnicodeError, msgspec.MsgspecError) as error:
        raise PlanetcraftError(f"cannot use {file.name}: {error}") from error
