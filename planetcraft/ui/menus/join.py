"""The page for joining a friend: by an invite, from the LAN, or where one has played before."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from planetcraft.errors import PlanetcraftError
from planetcraft.limits import LONGEST_PLAYER_NAME
from planetcraft.ui.menus.base import MARGIN, Box, Handlers, Menu, Widget, scroll_bar
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Button, Choice, Text
from planetcraft.ui.style import FAINT

_ROWS, _ROW, _TOP, _WIDTH = 5, 43, 204, 792
_LONGEST_INVITE = 1000  # it may be pasted with the message that it came in


class ListedGame(NamedTuple):
    title: str
    detail: str
    invite: str
    name: str = ""  # the player's there, if they have one
    forget: Callable[[], object] | None = None


class JoinMenu(Menu):
    title = "Join a friend"

    def __init__(
        self,
        invite: str,
        name: str,
        listed: Callable[[], Sequence[ListedGame]],
        join: Callable[[str, str], object],
    ) -> None:
        super().__init__()
        self._invite = TextField(invite, "Paste it here, with Ctrl+V", _LONGEST_INVITE)
        self._name = TextField(name, "What others will see over your head", LONGEST_PLAYER_NAME)
        self._listed, self._join, self._first = listed, join, 0

    def widgets(self) -> list[Widget]:
        widgets, games = list[Widget](), self._listed()
        for row, (title, line) in enumerate((("Invite", self._invite), ("Name", self._name))):
            box, on = Box(100, 64 + 52 * row, _WIDTH + MARGIN - 100, 44), {"accept": self._typed}
            widgets.append(Widget(Box(MARGIN, box.y + 10, 70, 24), Text(title, 18, FAINT)))
            widgets.append(Widget(box, line.visual, title, dict(on), line=line))
        about = (
            "Or choose a world" if games else "Worlds that are shared on your network show here."
        )
        widgets.append(Widget(Box(MARGIN, _TOP - 28, _WIDTH, 22), Text(about, 16, FAINT)))
        self._first = max(min(self._first, len(games) - _ROWS), 0)
        for index in range(self._first, min(self._first + _ROWS, len(games))):
            widgets += self._row(games, index)
        bar = Box(MARGIN + _WIDTH + 6, _TOP, 4, _ROWS * _ROW - 5)
        widgets += scroll_bar(bar, self._first, _ROWS, len(games))
        return widgets + self.footer(("Join", self._typed), ("Back", self.close))

    def scroll(self, rows: int) -> None:
        self._first += rows

    def _row(self, games: Sequence[ListedGame], index: int) -> list[Widget]:
        game, top = games[index], _TOP + _ROW * (index - self._first)
        on: Handlers = {"accept": partial(self._join_as, game.invite, game.name)}
        for way, other in (("up", index - 1), ("down", index + 1)):
            if 0 <= other < len(games):
                on[way] = partial(self._choose, other)
        box, visual = Box(MARGIN, top, _WIDTH, 38), Choice(game.title, game.detail, None, FAINT)
        if not game.forget:
            return [Widget(box, visual, str(index), on)]
        forget = Box(MARGIN + _WIDTH - 90, top, 90, 38), Button("Forget", FAINT, 16)
        return [
            Widget(box._replace(width=_WIDTH - 96), visual, str(index), on),
            Widget(*forget, f"forget {index}", {"accept": game.forget}),
        ]

    def _choose(self, index: int) -> None:
        self.focus, self._first = str(index), min(max(self._first, index - _ROWS + 1), index)

    def _typed(self) -> None:
        if not self._invite.text.strip():
            self.focus = "Invite"
            raise PlanetcraftError("paste a friend's invite, or choose a world from the list")
        self._join_as(self._invite.text, "")

    def _join_as(self, invite: str, name: str) -> None:
        if not (name := name or self._name.text.strip()):
            self.focus = "Name"
            raise PlanetcraftError("type a name first")
        self._join(invite, name)
