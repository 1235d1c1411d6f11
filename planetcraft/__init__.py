"""A voxel sandbox on a real, round planet.

The names in `__all__` are public and stay working. Every submodule is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from planetcraft.errors import PlanetcraftError

if TYPE_CHECKING:
    from planetcraft.api import Animal, Cell, Controls, Hit, Pasted, Player, Recipe, World
    from planetcraft.api.client import Client, OtherPlayer, connect

__all__ = [
    "Animal",
    "Cell",
    "Client",
    "Controls",
    "Hit",
    "OtherPlayer",
    "Pasted",
    "PlanetcraftError",
    "Player",
    "Recipe",
    "World",
    "connect",
]


def __getattr__(name: str) -> object:
    # Deferred, so that the command line can open its window before numba has loaded.
    if name in __all__:
        is_remote = name in ("Client", "OtherPlayer", "connect")
        return getattr(import_module("planetcraft.api" + ".client" * is_remote), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
