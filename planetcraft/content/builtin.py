"""The game's own content. Only the ways into the program ask for it; the rest is handed it."""

import hashlib
import os
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from planetcraft.content.registry import Registry, read_registry
from planetcraft.errors import PlanetcraftError
from planetcraft.files import write_whole
from planetcraft.paths import cache_folder

ASSETS = files("planetcraft.assets")


@cache
def builtin_registry() -> Registry:
    """Baking shapes and reading tiles is slow, so the result is cached until they change."""
    path, fingerprint = cache_folder() / "content", _fingerprint()
    # Whatever is wrong with a cache, the answer is to do without it.
    with suppress(Exception):
        stored = path.read_bytes()
        if stored.startswith(fingerprint):
            return pickle.loads(stored.removeprefix(fingerprint))
    registry, stream = read_registry(ASSETS), BytesIO()
    pickler = pickle.Pickler(stream, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {MappingProxyType: lambda it: (_read_only, (dict(it),))}
    pickler.dump(registry)
    with suppress(PlanetcraftError):
        write_whole(path, fingerprint + stream.getvalue(), make_folder=True)
    return registry


def _read_only(mapping: Mapping[Any, Any]) -> Mapping[Any, Any]:
    return MappingProxyType(mapping)


def _fingerprint() -> bytes:
    """Of the files, the code that reads them, and the limits that it holds them to."""
    package = Path(__file__).parents[1]
    folders = (
        str(ASSETS),
        str(ASSETS / "tiles"),
        package,
        package / "content",
        package / "content/blocks",
    )
    found = [
        (it.path, it.stat().st_size, it.stat().st_mtime_ns)
        for folder in folders
        for it in os.scandir(folder)
        if it.is_file()
    ]
    return hashlib.sha256(repr((sys.version, np.__version__, found)).encode()).digest()
