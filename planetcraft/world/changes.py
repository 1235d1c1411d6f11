"""The change log: tells any number of readers which chunks have changed, and how."""

from collections.abc import Collection
from typing import NamedTuple
from weakref import WeakSet

from planetcraft.planet.seams import ChunkKey


class Changes(NamedTuple):
    edited: set[ChunkKey]  # their own blocks have changed
    # Those that look different, which a neighbour's blocks and light can bring about too.
    by_players: set[ChunkKey]
    by_updates: set[ChunkKey]  # through flowing liquid and falling sand


class ChangeReader:
    """It holds each chunk once, so it stays small however long it is left unread."""

    def __init__(self) -> None:
        self.unread = Changes(set(), set(), set())

    def take(self) -> Changes:
        changes, self.unread = self.unread, Changes(set(), set(), set())
        return changes


class ChangeLog:
    def __init__(self) -> None:
        self._readers = WeakSet[ChangeReader]()

    def subscribe(self) -> ChangeReader:
        """It is told of every change from now on, for as long as it is kept."""
        self._readers.add(reader := ChangeReader())
        return reader

    def record(
        self, edited: Collection[ChunkKey], shown_in: Collection[ChunkKey], by_player: bool
    ) -> None:
        for reader in self._readers:
            reader.unread.edited.update(edited)
            (reader.unread.by_players if by_player else reader.unread.by_updates).update(shown_in)
