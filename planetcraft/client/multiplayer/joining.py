"""The page for joining a friend. The world behind it goes on until the new one is ready."""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Protocol

from planetcraft.client.frontend import Frontend
from planetcraft.client.loading import in_background
from planetcraft.client.multiplayer.visit import Visit
from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.names import plain_text, player_name
from planetcraft.net import lan
from planetcraft.net.client.servers import PastServer, forget_server, past_servers
from planetcraft.net.invite import Invite, read_invite
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.dialogs import Question, name_dialog
from planetcraft.ui.menus.join import JoinMenu, ListedGame


class LanBrowser(Protocol):
    @property
    def games(self) -> list[lan.LanGame]: ...

    def close(self) -> None: ...


class _Attempt:
    """It runs on a thread of its own, and shows how far it has got."""

    def __init__(self, invite: Invite, name: str, registry: Registry) -> None:
        self.invite, self.name, self._is_cancelled = invite, name, False
        self.dialog = Question("Joining", f"Connecting to {invite.address}…", "Cancel")
        self._was_waiting = False
        self.visit = in_background(partial(Visit, invite, name, registry, self._on_wait))

    def cancel(self) -> None:
        def leave(visit: Future[Visit]) -> None:
            if not visit.exception():
                visit.result().close()

        self._is_cancelled = True
        self.visit.add_done_callback(leave)

    def _on_wait(self, is_for_approval: bool) -> None:
        if self._is_cancelled:
            raise PlanetcraftError("it was cancelled")
        if is_for_approval:
            self.dialog.text, self._was_waiting = "Waiting for the host to let you in…", True
        elif self._was_waiting:
            self.dialog.text = "Fetching the world…"


class Joining:
    def __init__(
        self,
        frontend: Frontend,
        registry: Registry,
        arrive: Callable[[Visit], object],
        when_free: Callable[[Callable[[], object]], object] = lambda then: then(),
        here: Callable[[], Invite | None] = lambda: None,
        browse: Callable[[], LanBrowser] = lan.Browser,
    ) -> None:
        """`when_free` may ask before the present world is left, and `here` is its invite."""
        self._frontend, self._registry, self._arrive = frontend, registry, arrive
        self._when_free, self._here, self._browse = when_free, here, browse
        self._page: tuple[JoinMenu, LanBrowser] | None = None
        self._attempt: _Attempt | None = None
        self._past: list[PastServer] = []

    def open(self, invite: str = "", name: str = "") -> None:
        self.close()
        browser, self._past = self._browse(), past_servers()
        name = name or self._frontend.preferences.settings.name
        page = JoinMenu(invite, name, partial(self._listed, browser), self._join)
        self._page = page, browser
        self._frontend.open(page)

    def join_at_once(self, invite: str, name: str) -> None:
        """Without the page, so the LAN is asked nothing."""
        name = name or self._frontend.preferences.settings.name
        name_dialog(self._frontend.open, name, "Join", partial(self._join, invite))

    def update(self) -> None:
        """In each frame, since there are many ways for a menu to go."""
        menus, attempt = self._frontend.menus, self._attempt
        if attempt and attempt.dialog not in menus:
            self._give_up()
        elif attempt and attempt.visit.done():
            self._attempt = None
            attempt.dialog.close()
            self._finish(attempt)
        if self._page and self._page[0] not in menus:
            self._stop_browsing()

    def close(self) -> None:
        self._give_up()
        self._stop_browsing()

    def _give_up(self) -> None:
        if self._attempt:
            self._attempt.cancel()
            self._attempt = None

    def _stop_browsing(self) -> None:
        if self._page:
            self._page[1].close()
            self._page = None

    def _is_here(self, invite: Invite) -> bool:
        here = self._here()
        return bool(here and (here.fingerprint, here.port) == (invite.fingerprint, invite.port))

    def _listed(self, browser: LanBrowser) -> list[ListedGame]:
        near = [
            ListedGame(it.title, f"On your network, at {it.invite.host}", str(it.invite))
            for it in browser.games
            if not self._is_here(it.invite)
        ]
        return near + [
            ListedGame(
                plain_text(it.title),
                f"Played before, as {plain_text(it.name)}",
                it.invite,
                it.name,
                partial(self._forget, it),
            )
            for it in self._past
        ]

    def _forget(self, server: PastServer) -> None:
        forget_server(server)
        self._past = past_servers()

    def _join(self, text: str, name: str) -> None:
        invite, name = read_invite(text), player_name(name)
        if self._is_here(invite):
            raise PlanetcraftError("you are in that world already")

        def begin() -> None:
            self._give_up()
            self._attempt = _Attempt(invite, name, self._registry)
            self._frontend.open(self._attempt.dialog)

        self._when_free(begin)

    def _finish(self, attempt: _Attempt) -> None:
        def correct() -> None:
            question.close()
            self.open(str(attempt.invite), attempt.name)

        try:
            visit = attempt.visit.result()
        except PlanetcraftError as error:
            print(f"planetcraft: {error}", file=sys.stderr, flush=True)
            answers = [] if self._page else [("Try again", correct)]
            question = Question("You have not joined", f"{sentence(str(error))}.", "OK", answers)
            self._frontend.open(question)
        else:
            self._frontend.preferences.change(name=attempt.name)
            self._arrive(visit)
