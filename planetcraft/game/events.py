"""What the tick reports to whoever shows, sounds or relays the game."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple
from weakref import WeakSet

from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import Cell
from planetcraft.planet.vectors import Vector

BlockAction = Literal["break", "place", "step", "splash", "swim", "open", "shut"]


class BlockEvent(NamedTuple):
    """A player has done something to a block, or in it."""

    action: BlockAction
    player: int
    body: str
    position: Vector
    state: int
    strength: float = 1.0


class AnimalCall(NamedTuple):
    kind: str
    body: str
    position: Vector


class SignOpened(NamedTuple):
    """That player may now write on it."""

    player: int
    cell: Cell


class Reply(NamedTuple):
    """To the sender of a command that has something to say."""

    sender: int
    number: int  # as `send` gave it
    text: str


class Refusal(NamedTuple):
    sender: int
    number: int
    error: PlanetcraftError


GameEvent = BlockEvent | AnimalCall | SignOpened | Reply | Refusal


class EventReader:
    def __init__(self) -> None:
        self.unread = deque[GameEvent]()

    def take(self) -> Iterator[GameEvent]:
        while self.unread:
            yield self.unread.popleft()


class EventLog:
    def __init__(self) -> None:
        self._readers = WeakSet[EventReader]()

    def subscribe(self) -> EventReader:
        """It gets every event from now on, for as long as it is kept."""
        self._readers.add(reader := EventReader())
        return reader

    def emit(self, event: GameEvent) -> None:
        for reader in self._readers:
            reader.unread.append(event)
