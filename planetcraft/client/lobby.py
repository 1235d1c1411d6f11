"""The list of worlds with none behind it, for a player who is between two."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from planetcraft.client.frontend import Frontend
from planetcraft.client.session import GameSession
from planetcraft.content.registry import Registry
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.dialogs import Question
from planetcraft.ui.menus.worlds import WorldList

if TYPE_CHECKING:
    from planetcraft.client.multiplayer.joining import Joining


class Lobby:
    """Each way in returns the world that is chosen, or None if the player quits."""

    def __init__(self, frontend: Frontend, registry: Registry) -> None:
        self._frontend, self._registry, self._chosen = frontend, registry, list[GameSession]()
        self._joining: Joining | None = None

    def join(self, invite: str, name: str) -> GameSession | None:
        self._list_worlds()
        self._joiner().join_at_once(invite, name)
        return self._run()

    def after_failure(self, error: PlanetcraftError, path: Path | None) -> GameSession | None:
        is_damaged = isinstance(error, DamagedError) and path is not None
        self._list_worlds(path if is_damaged else None)
        remedy = " Recover makes a copy from what is whole, and from its backups." * is_damaged
        more = f" The file has been left as it is.{remedy}" if path else ""
        return self._explain("This world cannot be played", error, more)

    def after_disconnection(self, error: PlanetcraftError) -> GameSession | None:
        self._list_worlds()
        return self._explain("Disconnected", error)

    def _explain(self, title: str, error: PlanetcraftError, more: str = "") -> GameSession | None:
        print(f"planetcraft: {error}", file=sys.stderr, flush=True)
        self._frontend.open(Question(title, f"{sentence(str(error))}.{more}", "OK"))
        return self._run()

    def _list_worlds(self, damaged: Path | None = None) -> None:
        def play(request: WorldRequest) -> None:
            self._chosen.append(Session.open(request, self._registry))

        self._frontend.open(
            WorldList(self._registry, play, damaged=damaged, join=lambda: self._joiner().open())
        )

    def _joiner(self) -> "Joining":
        from planetcraft.client.multiplayer.joining import Joining

        self._joining = self._joining or Joining(
            self._frontend, self._registry, self._chosen.append
        )
        return self._joining

    def _run(self) -> GameSession | None:
        frontend, window = self._frontend, self._frontend.window
        window.capture(False)
        while frontend.menus and not (self._chosen or window.signal or window.take_close_request()):
            frontend.show_alone()
            frontend.read(lambda action: None, busy=False)
            if self._joining:
                self._joining.update()
        frontend.menus.clear()
        if self._joining:
            self._joining.close()
        return self._chosen[0] if self._chosen else None
