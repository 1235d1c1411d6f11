"""What the host of a shared world sees: the invite, and who is playing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from planetcraft.ui.menus.base import MARGIN, Box, Menu, Widget, button
from planetcraft.ui.menus.visuals import Background, Choice, Text
from planetcraft.ui.style import ACCENT, FAINT, SUNKEN, Color

_COLUMNS, _MOST_LISTED, _WIDTH = 3, 12, 792


class Sharing(NamedTuple):
    invite: str
    port: int
    players: Sequence[tuple[str, str, Color]]  # the name, the role and the colour of each
    applicant: str = ""


class InviteMenu(Menu):
    title = "Invite friends"

    def __init__(
        self,
        sharing: Callable[[], Sharing],
        copy: Callable[[], object],
        renew: Callable[[], object],
        stop: Callable[[], object],
        answer: Callable[[], object],
    ) -> None:
        super().__init__()
        self._sharing, self._answer, self.focus = sharing, answer, "Done"
        self._buttons = ("Copy", copy), ("New invite", renew), ("Stop sharing", stop)

    def widgets(self) -> list[Widget]:
        invite, port, players, applicant = self._sharing()
        about = (
            "The invite is on your clipboard. Anyone who has it can join, until you make a new one."
        )
        ports = (
            "Friends on your network also find this world under Join a friend. For those far off, "
            f"forward TCP port {port} on your router to this computer, and put your public address "
            "in the invite."
        )
        widgets = [
            Widget(Box(MARGIN, 62, _WIDTH, 24), Text(about)),
            Widget(Box(MARGIN, 94, _WIDTH, 44), Background(SUNKEN, 7)),
            Widget(Box(MARGIN + 8, 105, _WIDTH - 16, 24), Text(invite, 17, ACCENT, "m")),
            Widget(Box(MARGIN, 148, _WIDTH, 42), Text(ports, 15, FAINT)),
            Widget(Box(MARGIN, 212, 400, 26), Text(f"Playing now: {len(players)}", 19)),
        ]
        if applicant:
            box = Box(MARGIN + _WIDTH - 324, 204, 324, 36)
            widgets.append(button(box, f"Answer {applicant}", self._answer, ACCENT))
        for index, (name, role, color) in enumerate(players[:_MOST_LISTED]):
            row, column = divmod(index, _COLUMNS)
            box = Box(MARGIN + 267 * column, 248 + 42 * row, 258, 36)
            widgets.append(Widget(box, Choice(name, role, None, FAINT, 17, color)))
        hint = "Nothing pauses a shared world."
        return widgets + self.footer(*self._buttons, ("Done", self.close), hint=hint)
