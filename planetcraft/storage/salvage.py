"""Finds the newest whole copy of each part of a world, among its file and those beside it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.storage.opening import backups_of, open_tables, originals_of
from planetcraft.storage.tables import Tables

_Found = TypeVar("_Found")


@contextmanager
def copies_of(path: Path) -> Iterator[list[Tables]]:
    """The newest first. One that cannot be opened at all is left out."""
    with ExitStack() as stack:
        copies = []
        for each in (path, *backups_of(path), *originals_of(path)):
            with suppress(PlanetcraftError):
                copies.append(stack.enter_context(closing(open_tables(each, salvage=True))))
        yield copies


def first_whole(copies: Iterable[Tables], read: Callable[[Tables], _Found]) -> _Found | None:
    for copy in copies:
        with suppress(DamagedError):
            return read(copy)
    return None
