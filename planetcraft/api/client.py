"""A script's place in a world that a server runs."""

import time
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn, Self, cast

from planetcraft import arguments
from planetcraft.api.player import Player
from planetcraft.api.world import World
from planetcraft.content.builtin import builtin_registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.constants import MOON, OPERATOR, PLANET, TICK
from planetcraft.game.events import ChatLine
from planetcraft.game.game import Game
from planetcraft.limits import LONGEST_CHAT
from planetcraft.net.client.session import RemoteSession
from planetcraft.net.invite import read_invite
from planetcraft.planet.vectors import Vector

_LINES_KEPT = 10_000
# A longer gap between calls is time in which the player has stood still.
_LONGEST_GAP = 0.25


@dataclass(frozen=True)
class OtherPlayer:
    name: str
    position: Vector
    """Of their feet, in the axes of their body."""
    body: str


class _RemoteWorld(World):
    def __init__(self, game: Game, body: str = PLANET) -> None:
        self._replica, self._body, self._lattice = game, body, game.body(body).lattice

    @cached_property
    def moon(self) -> World | None:
        has_one = self._body == PLANET and self._game.orbit
        return _RemoteWorld(self._game, MOON) if has_one else None

    def close(self) -> None:
        raise PlanetcraftError("close the client, and not its world")

    @property
    def _game(self) -> Game:
        return self._replica

    @property
    def _opened(self) -> NoReturn:
        raise PlanetcraftError("a client can only read its world; its player can build")


class _Remote:
    """What a `Player` asks of a simulation."""

    def __init__(self, session: RemoteSession) -> None:
        self._session, self.game = session, session.game

    def send(self, sender: int, command: c.Command) -> int:
        if sender == OPERATOR:
            raise PlanetcraftError("only a script that has the world itself can do that")
        return self._session.send(command)

    def execute(self, sender: int, command: c.Command) -> str:
        self.send(sender, command)
        return ""

    def finish(self) -> None:
        """A prediction is made at once, so there is nothing to wait for."""


class Client:
    """Made by `connect`. The link stays alive between calls, and comes back if it drops."""

    def __init__(self, session: RemoteSession) -> None:
        self._session, self._events, self._played_until = session, session.game.subscribe(), 0.0
        self._chat = deque[tuple[str, str]](maxlen=_LINES_KEPT)
        self.player = Player(_Remote(session), session.player)
        self.world: World = _RemoteWorld(cast(Game, session.game))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    @property
    def players(self) -> tuple[OtherPlayer, ...]:
        return tuple(
            OtherPlayer(it.name, it.position, it.body.name)
            for it in self._session.game.players.values()
            if it is not self._session.player
        )

    @property
    def chat(self) -> list[tuple[str, str]]:
        """The lines so far, as (name, text)."""
        return list(self._chat)

    def say(self, text: str) -> None:
        if not isinstance(text, str) or len(text) > LONGEST_CHAT:
            raise PlanetcraftError(f"a line is text of at most {LONGEST_CHAT} characters")
        self._session.send(c.Say(text))

    def wait(self, seconds: float) -> None:
        """Play for that much real time."""
        now = time.monotonic()
        end = now + arguments.real("seconds", seconds, 0, 10**9)
        if now - self._played_until > _LONGEST_GAP:
            self._played_until = now
        while True:
            self._session.step(min(now - self._played_until, _LONGEST_GAP))
            self._played_until = now
            lines = (it for it in self._events.take() if isinstance(it, ChatLine))
            self._chat += ((name, text) for name, text in lines if name)
            if now >= end:
                return
            time.sleep(max(min(TICK / 2, end - time.monotonic()), 0))
            now = time.monotonic()


def connect(invite: str, name: str) -> Client:
    """Join a server. It returns once the player stands in its world."""
    if not isinstance(name, str):
        raise PlanetcraftError(f"name must be text, not {arguments.shown(name)}")
    return Client(RemoteSession(read_invite(invite), name, builtin_registry()))
