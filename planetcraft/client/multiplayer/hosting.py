"""Opens the running world to friends, and asks its host about newcomers from the LAN."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from planetcraft.client.frontend import Frontend
from planetcraft.game.commands import Admit, Command, ShowInvite
from planetcraft.scene.models.avatar import shirt_color
from planetcraft.storage.session import Session
from planetcraft.ui.menus.dialogs import Question, name_dialog
from planetcraft.ui.menus.invite import InviteMenu, Sharing
from planetcraft.ui.style import legible

if TYPE_CHECKING:
    from planetcraft.net.invite import Invite
    from planetcraft.net.server.listener import Applicant
    from planetcraft.net.server.server import Server


class Hosting:
    def __init__(
        self,
        frontend: Frontend,
        session: Session,
        send: Callable[[Command], object],
        bind: str = "0.0.0.0",
    ) -> None:
        self._frontend, self._session, self._send, self._bind = frontend, session, send, bind
        self._server: Server | None = None
        self.name = ""
        """What friends see the host as."""

    @property
    def invite(self) -> "Invite | None":
        return self._server.invite if self._server else None

    @property
    def prompt(self) -> str:
        """It takes no key from play, so nobody is let in by a slip of the hand."""
        if not (asking := self._applicant):
            return ""
        how = "" if self._frontend.menus else ". Press Esc to answer"
        return f"{asking.name} asks to join{how}"

    def button(self) -> tuple[str, Callable[[], object]]:
        """The pause menu's."""
        if asking := self._applicant:
            return f"Answer {asking.name}", self._ask
        return "Invite friends", self.open

    def open(self) -> None:
        name = self._frontend.preferences.settings.name
        if self._server:
            self._show()
        else:
            name_dialog(self._frontend.open, name, "Invite", self._start)

    def unless_friends_stay(self, title: str, then: Callable[[], object]) -> None:
        """Do what would drop them, once the host has agreed to that."""
        if not (self._server and (peers := list(self._server.peers.values()))):
            then()
            return

        def agree() -> None:
            then()
            question.close()

        who = peers[0].player.name if len(peers) == 1 else f"{len(peers)} friends"
        text = f"{who} will be dropped from this world. All that they have and built is kept."
        question = Question(f"{title}?", text, "Cancel", [(title, agree)])
        self._frontend.open(question)

    def stop(self) -> None:
        if server := self._server:
            self._server = None
            server.close(is_final=True)
            self._session.flush()

    @property
    def _applicant(self) -> "Applicant | None":
        return next(iter(self._server.applicants), None) if self._server else None

    def _start(self, name: str) -> None:
        from planetcraft.net.server.server import Server

        self._server, self.name = Server(self._session, self._bind, alias=name), name
        self._frontend.preferences.change(name=name)
        # An invite is no use if a crash loses the id that the world has just been given.
        self._session.autosave.hurry()
        self._show()

    def _show(self) -> None:
        def stop() -> None:
            self.stop()
            menu.close()
            self._frontend.tell("This world is no longer shared")

        menu = InviteMenu(
            self._sharing,
            self._copy,
            partial(self._send, ShowInvite(renews=True)),
            partial(self.unless_friends_stay, "Stop sharing", stop),
            self._ask,
        )
        self._frontend.open(menu)
        self._copy()

    def _copy(self) -> None:
        self._frontend.copy(str(self.invite), "invite")

    def _sharing(self) -> Sharing:
        invite, game, asking = self.invite, self._session.game, self._applicant
        assert invite
        players = [
            (
                self.name if it is self._session.player else it.name,
                it.role,
                legible(shirt_color(game.registry, it.id)),
            )
            for it in game.players.values()
        ]
        return Sharing(str(invite), invite.port, players, asking.name if asking else "")

    def _ask(self) -> None:
        if not (asking := self._applicant):
            return

        def answer(admits: bool) -> None:
            question.close()
            # Someone else may have taken that name since.
            if self._server and asking in self._server.applicants:
                self._send(Admit(asking.name, admits))
            else:
                self._frontend.tell(f"{asking.name} is no longer waiting")

        text = (
            f"They are on your network, at {asking.address}, and have no invite. "
            "Once they are let in they can build, and come back without asking."
        )
        answers = [("Let them in", partial(answer, True)), ("Refuse", partial(answer, False))]
        question = Question(f"{asking.name} asks to join", text, "Not now", answers)
        self._frontend.open(question)
