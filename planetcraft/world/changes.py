"""The change log: tells any number of readers which chunks have changed, and how."""

from collections.abc import Collection
from typing import NamedTuple
from weakref import WeakSet

from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.volume import Replaced


class Changes(NamedTuple):
    edited: set[ChunkKey]  # their own blocks have changed
    # Those that look different, which a neighbour's blocks and light can bring about too.
    by_players: set[ChunkKey]
    by_updates: set[ChunkKey]  # through flowing liquid and falling sand, or from afar
    distant: set[ChunkKey]  # all that is known of them is a new view from above


class ChangeReader:
    """It holds each chunk once, so it stays small however long it is left unread."""

    def __init__(self) -> None:
        self.unread = Changes(set(), set(), set(), set())

    def take(self) -> Changes:
        changes, self.unread = self.unread, Changes(set(), set(), set(), set())
        return changes


class CellReader:
    """For one that must know each cell, and that empties it at every tick."""

    def __init__(self) -> None:
        self.before: dict[Cell, Replaced] = {}
        self.whole: set[ChunkKey] = set()


class ChangeLog:
    def __init__(self) -> None:
        self._readers, self.cell_readers = WeakSet[ChangeReader](), WeakSet[CellReader]()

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

    def record_cell(self, before: Replaced) -> None:
        for reader in self.cell_readers:
            reader.before.setdefault(before.cell, before)

    def record_distant(self, key: ChunkKey) -> None:
        for reader in self._readers:
            reader.unread.edited.discard(key)
            reader.unread.distant.add(key)
