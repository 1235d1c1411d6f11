"""What the tick reports to whoever shows, sounds or relays the game."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple
from weakref import WeakSet

from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import Cell
from planetcraft.planet.vectors import Vector

BlockAction = Literal["break", "place", "step", "splash", "swim", "open", "shut", "dig"]
SurvivalAction = Literal[
    "hurt",  # by the subject, for `amount` points
    "die",  # by the subject, at that position. The player has woken already
    "eat",
    "pick_up",  # `amount` of the subject, which lay at that position
    "craft",
    "equip",
    "wear_out",
    "swing",  # at nothing, or at something that is then hit
    "hit",  # an entity of that kind
    "kill",
    "warn",  # a monster of that kind is about to strike. It has no player
    "strike",  # and now it does
    "feed",
    "open",  # a container or station of that name, for which the player's screen can open
    "goal",  # of that name is met
    "star",  # has begun to fall
    "board",
    "lift_off",
    "land",
    "ending",
]


class BlockEvent(NamedTuple):
    """A player has done something to a block, or in it."""

    action: BlockAction
    player: int
    body: str
    position: Vector
    state: int
    strength: float = 1.0


class SurvivalEvent(NamedTuple):
    action: SurvivalAction
    player: int
    body: str
    position: Vector
    subject: str = ""
    amount: float = 1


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
    number: int  # as `send` gave it, or 0 for news that no command asked for
    text: str


class Refusal(NamedTuple):
    sender: int
    number: int
    error: PlanetcraftError


class ChatLine(NamedTuple):
    """For everyone. With no name it is news, such as who has joined."""

    name: str
    text: str


class HostEvent(NamedTuple):
    """What an owner has asked for, and only the server can do."""

    action: Literal["kick", "ban", "invite", "admit", "refuse"]
    sender: int
    name: str = ""


GameEvent = (
    BlockEvent | SurvivalEvent | AnimalCall | SignOpened | Reply | Refusal | ChatLine | HostEvent
)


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
