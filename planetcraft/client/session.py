"""What a client needs of a world, whether it runs on this machine or on a friend's."""

from concurrent.futures import Executor
from typing import Protocol

from planetcraft.game.commands import Command
from planetcraft.game.state import GameState, PlayerState
from planetcraft.settings import Settings
from planetcraft.storage.session import Session


class GameSession(Protocol):
    @property
    def game(self) -> GameState: ...
    @property
    def player(self) -> PlayerState: ...
    @property
    def workers(self) -> Executor: ...
    @property
    def title(self) -> str: ...

    @property
    def is_shared(self) -> bool:
        """Then nothing pauses it."""

    @property
    def problem(self) -> str:
        """With its file or its link. It keeps trying by itself."""

    def send(self, command: Command) -> int: ...

    def step(self, seconds: float, paused: bool = False) -> None: ...

    def follow(self, settings: Settings) -> None: ...

    def remember(self) -> None:
        """So that it is offered next time."""

    def close(self) -> None: ...


def saved_here(session: GameSession) -> Session | None:
    """Only such a world has a file, and can be opened to friends."""
    return session if isinstance(session, Session) else None
