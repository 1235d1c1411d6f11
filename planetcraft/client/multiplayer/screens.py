"""Ties hosting, joining and chat to a game in progress."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from planetcraft.client.frontend import Frontend
from planetcraft.client.multiplayer.chat import ChatLog
from planetcraft.client.multiplayer.hosting import Hosting
from planetcraft.client.session import GameSession, saved_here
from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import Command, Say, ShowInvite
from planetcraft.game.events import ChatLine
from planetcraft.ui.menus.dialogs import Answers

if TYPE_CHECKING:
    from planetcraft.client.multiplayer.joining import Joining
    from planetcraft.net.invite import Invite


class MultiplayerScreens:
    def __init__(
        self,
        frontend: Frontend,
        session: GameSession,
        registry: Registry,
        chat: ChatLog,
        when_free: Callable[[Callable[[], object]], object],
        arrive: Callable[[GameSession], object],
    ) -> None:
        self._frontend, self._session, self._registry = frontend, session, registry
        self._chat, self._when_free, self._arrive = chat, when_free, arrive
        saved = saved_here(session)
        self._hosting = Hosting(frontend, saved, self.send) if saved else None
        self._joining: Joining | None = None
        self._wants_invite = self._has_met = False

    def buttons(self) -> Answers:
        """The pause menu's."""
        return [*([self._hosting.button()] if self._hosting else ()), ("Join a friend", self.join)]

    def join(self) -> None:
        from planetcraft.client.multiplayer.joining import Joining

        self._joining = self._joining or Joining(
            self._frontend, self._registry, self._arrive, self._when_free, self._invite
        )
        self._joining.open()

    def unless_friends_stay(self, then: Callable[[], object]) -> None:
        if self._hosting:
            self._hosting.unless_friends_stay("Leave", then)
        else:
            then()

    def send(self, command: Command) -> int:
        self._wants_invite |= isinstance(command, ShowInvite)
        return self._session.send(command)

    def say(self, text: str) -> None:
        """The line stays where it was typed, if it cannot go."""
        if self._is_reconnecting:
            raise PlanetcraftError(self._session.problem)
        self._session.send(Say(text))

    def hear(self, line: ChatLine) -> None:
        self._chat.hear(line, self._hosting.name if self._hosting else "")

    def takes_invite(self, reply: str) -> bool:
        """Only one that was asked for is copied, so a server has no hold on the clipboard."""
        if self._wants_invite:
            from planetcraft.net.invite import read_invite

            with suppress(PlanetcraftError):
                invite, self._wants_invite = str(read_invite(reply)), False
                if not self._frontend.menus:
                    self._chat.note(invite)
                self._frontend.copy(invite, "invite")
                return True
        return False

    def update(self) -> None:
        frontend = self._frontend
        if self._joining:
            self._joining.update()
        if self._hosting:
            frontend.prompt = self._hosting.prompt
        else:
            frontend.prompt = "Reconnecting…" if self._is_reconnecting else ""
        if not self._has_met and len(self._session.game.players) > 1:
            self._has_met = True
            if key := frontend.keys_of("chat"):
                self._chat.note(f"Press {key} to chat")

    def close(self) -> None:
        if self._joining:
            self._joining.close()
        if self._hosting:
            self._hosting.stop()

    @property
    def _is_reconnecting(self) -> bool:
        return not self._hosting and bool(self._session.problem)

    def _invite(self) -> "Invite | None":
        from planetcraft.client.multiplayer.visit import Visit

        if isinstance(self._session, Visit):
            return self._session.invite
        return self._hosting.invite if self._hosting else None
