"""The game's own content. Only the ways into the program ask for it; the rest is handed it."""

from functools import cache
from importlib.resources import files

from planetcraft.content.registry import Registry, read_registry

ASSETS = files("planetcraft.assets")


@cache
def builtin_registry() -> Registry:
    return read_registry(ASSETS)
