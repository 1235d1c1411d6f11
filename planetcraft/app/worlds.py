"""Works out which world the flags ask for, and lists the saved ones."""

import os
from argparse import Namespace
from pathlib import Path

from planetcraft import arguments
from planetcraft.content.recipe import fixed_name
from planetcraft.errors import PlanetcraftError
from planetcraft.paths import worlds_folder
from planetcraft.settings import DEFAULT_SIZE
from planetcraft.storage import library
from planetcraft.storage.backups import backups_of
from planetcraft.storage.library import Listing, Wanted
from planetcraft.storage.records import Label


def world_to_play(flags: Namespace) -> Wanted:
    if flags.world is None:
        last = library.last_played(flags.flat)
        if last and not _contradiction(flags, last.label):
            return Wanted(last.path)
        title = library.free_title("Flat world" if flags.flat else "Planet")
        path = library.free_path(title)
    elif found := _named(flags.world):
        return _agreeing(flags, found)
    elif _looks_like_a_path(flags.world):
        title, path = "", arguments.path(flags.world)
    else:
        title = library.checked_title(flags.world)
        path = library.free_path(title)
    return Wanted(path, _label(flags, title, library.seed_from("")))


def world_to_look_at(flags: Namespace) -> Wanted:
    if flags.world is None:
        return Wanted(None, _label(flags, "", seed=0))
    if found := _named(flags.world):
        return _agreeing(flags, found)
    raise PlanetcraftError(f"there is no world {flags.world!r}; `planetcraft worlds` lists them")


def print_worlds(flags: Namespace) -> None:
    worlds = library.list_worlds()
    for world in worlds:
        about = world.label.describe() if world.label else world.problem
        print(f"{world.title}\n    {about}\n    played {world.played:%Y-%m-%d %H:%M}: {world.path}")
    if not worlds:
        print(f"There are no worlds yet in {worlds_folder()}")


def _named(text: str) -> Listing | None:
    if found := library.find_world(text):
        return found
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    return library.listing_of(path) if os.path.isfile(path) else None  # noqa: PTH113


def _looks_like_a_path(text: str) -> bool:
    """A title may have a slash in it too, as in "AC/DC"."""
    folder = os.path.dirname(os.path.expanduser(text))  # noqa: PTH111, PTH120
    rooted = Path(text).is_absolute() or text.lower().endswith(library.SUFFIX)
    return rooted or os.path.isdir(folder)  # noqa: PTH112


def _agreeing(flags: Namespace, world: Listing) -> Wanted:
    if world.label is None:
        backup = next((path for path in backups_of(world.path) if path.exists()), None)
        raise PlanetcraftError(world.problem + (f". It has a backup: {backup}" if backup else ""))
    if flag := _contradiction(flags, world.label):
        raise PlanetcraftError(
            f"{flag} does not fit {world.title!r}, which is a {world.label.describe()}. "
            "Leave the flag out, or name a new world"
        )
    return Wanted(world.path)


def _contradiction(flags: Namespace, label: Label | None) -> str:
    """The first flag that the world does not have. Any at all, if its label cannot be read."""
    given = {
        "seed": flags.seed,
        "size": flags.size,
        "terrain": flags.terrain and fixed_name(flags.terrain),
    }
    for name, value in given.items():
        if value is not None and value != getattr(label, name, None):
            return f"--{name} {getattr(flags, name)}"
    return "--flat" if flags.flat and label and label.size else ""


def _label(flags: Namespace, title: str, seed: int) -> Label:
    size = 0 if flags.flat else flags.size or DEFAULT_SIZE
    return Label(
        title, size, seed if flags.seed is None else flags.seed, flags.terrain or "default"
    )
