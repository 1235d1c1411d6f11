"""Works out which world the flags ask for."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import cast

from planetcraft import arguments
from planetcraft.content.builtin import builtin_registry
from planetcraft.content.recipe import DEFAULTS
from planetcraft.errors import PlanetcraftError
from planetcraft.files import digest_of
from planetcraft.game.constants import Mode
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.names import tidy_name
from planetcraft.storage import world_list
from planetcraft.storage.opening import backups_of
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.world_list import Listing, WorldRequest


def world_to_play(flags: Namespace) -> WorldRequest:
    if flags.world is None:
        last = world_list.last_played(flags.flat, flags.mode)
        if last and not _contradiction(flags, last.metadata):
            return WorldRequest(last.path)
        title = world_list.free_title(_usual_title(flags))
        path = world_list.free_path(title)
    elif found := _named(flags.world):
        return _agreeing(flags, found)
    elif _looks_like_a_path(flags.world):
        title, path = "", arguments.path(flags.world)
    else:
        title = world_list.checked_title(flags.world)
        path = world_list.free_path(title)
    return _new_world(flags, path, title, world_list.seed_from(""))


def world_to_look_at(flags: Namespace) -> WorldRequest:
    if flags.world is None:
        return _new_world(flags, None, "", seed=0)
    if found := _named(flags.world):
        return _agreeing(flags, found)
    raise PlanetcraftError(f"there is no world {flags.world!r}; `planetcraft worlds` lists them")


def _named(text: str) -> Listing | None:
    if found := world_list.find_world(text):
        return found
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    return world_list.listing_of(path) if os.path.isfile(path) else None  # noqa: PTH113


def _looks_like_a_path(text: str) -> bool:
    """A title may have a slash in it too, as in "AC/DC"."""
    folder = os.path.dirname(os.path.expanduser(text))  # noqa: PTH111, PTH120
    rooted = Path(text).is_absolute() or text.lower().endswith(world_list.SUFFIX)
    return rooted or os.path.isdir(folder)  # noqa: PTH112


def _agreeing(flags: Namespace, world: Listing) -> WorldRequest:
    if world.metadata is None:
        backup = next((path for path in backups_of(world.path) if path.exists()), None)
        remedy = f". Choose Recover in the list of worlds, or play a copy of its backup {backup}"
        raise PlanetcraftError(world.problem + (remedy if backup else ""))
    if flags.mode not in (None, world.metadata.mode):
        raise PlanetcraftError(
            f"--mode {flags.mode} does not fit {world.title!r}, which is a {world.metadata.mode} "
            "world. Name a new world, or leave the flag out and use the console's mode command"
        )
    if flag := _contradiction(flags, world.metadata):
        raise PlanetcraftError(
            f"{flag} does not fit {world.title!r}, which is a {world.metadata.describe()}. "
            "Leave the flag out, or name a new world"
        )
    return WorldRequest(world.path)


def _contradiction(flags: Namespace, metadata: WorldMetadata | None) -> str:
    """The first flag that the world does not have. Any at all, if its metadata cannot be read."""
    was_default = flags.terrain == "default" and metadata and metadata.terrain in DEFAULTS
    given = {
        "seed": flags.seed,
        "size": flags.size,
        "terrain": None if was_default else flags.terrain,
    }
    for name, value in given.items():
        if value is not None and value != getattr(metadata, name, None):
            return f"--{name} {getattr(flags, name)}"
    source = metadata and metadata.heightmap
    if flags.heightmap and not (
        source and source.sha256 == digest_of(arguments.path(flags.heightmap))
    ):
        return f"--heightmap {flags.heightmap}"
    if flags.ocean is not None and not (source and source.ocean == flags.ocean):
        return f"--ocean {flags.ocean:g}"
    left = flags.left_longitude
    if left is not None and not (source and source.left_longitude == left):
        return f"--left-longitude {left:g}"
    return "--flat" if flags.flat and metadata and metadata.size else ""


def _usual_title(flags: Namespace) -> str:
    with suppress(PlanetcraftError):
        return tidy_name(flags.heightmap.stem if flags.heightmap else "")
    if flags.mode == "survival":
        return "Flat survival" if flags.flat else "Survival"
    return "Flat world" if flags.flat else "Planet"


def _new_world(flags: Namespace, path: Path | None, title: str, seed: int) -> WorldRequest:
    size, seed = (
        0 if flags.flat else flags.size or DEFAULT_SIZE,
        seed if flags.seed is None else flags.seed,
    )
    terrain, mode = flags.terrain or "default", cast(Mode, flags.mode or "creative")
    request = WorldRequest(path, WorldMetadata(title, size, seed, terrain, mode=mode))
    if flags.heightmap:
        # Imported here because it loads numba, which the window should not wait for.
        from planetcraft.storage.real_planets import with_heightmap

        request = with_heightmap(
            request,
            arguments.path(flags.heightmap),
            flags.ocean,
            builtin_registry(),
            flags.left_longitude,
        )
        if flags.ocean is None and request.metadata and (source := request.metadata.heightmap):
            print(f"The sea covers {source.ocean:.0%}. To change that: --ocean SHARE", flush=True)
    elif flags.ocean is not None:
        raise PlanetcraftError("--ocean needs --heightmap")
    elif flags.left_longitude is not None:
        raise PlanetcraftError("--left-longitude needs --heightmap")
    return request
