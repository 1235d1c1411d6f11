"""The line that chat is typed in, under all that has been said."""

from collections.abc import Callable, Sequence

from planetcraft.limits import LONGEST_CHAT
from planetcraft.render.gl.context import Size
from planetcraft.render.passes.overlay import Panel
from planetcraft.ui.chat import ChatEntry, chat_panels
from planetcraft.ui.menus.console import Console
from planetcraft.ui.menus.text_field import TextField


class ChatMenu(Console):
    """A line that begins with a slash is the console's."""

    is_centred = False

    def __init__(
        self,
        run: Callable[[str], str],
        complete: Callable[[str], list[str]],
        history: list[str],
        say: Callable[[str], object],
        entries: Sequence[ChatEntry],
    ) -> None:
        def obey(line: str) -> str:
            if line.startswith("/"):
                return run(line)
            say(line)
            return ""

        def offer(line: str) -> list[str]:
            return [f"/{it}" for it in complete(line)] if line.startswith("/") else []

        super().__init__(obey, offer, history)
        self._line = TextField(
            hint="Say something, or begin a command with /", longest=LONGEST_CHAT
        )
        self._entries, self._hidden = entries, 0

    def panels(self, screen: Size) -> list[Panel]:
        panels, entries = super().panels(screen), list(self._entries)
        if self._answer:
            return panels
        shown, foot = entries[: len(entries) - self._hidden], panels[0].y - round(4 * self.unit)
        return panels + chat_panels(shown, screen[0], screen[1] // 4, foot, self.unit)

    def scroll(self, rows: int) -> None:
        if self._answer:
            super().scroll(rows)
        else:
            self._hidden = max(min(self._hidden - rows, len(self._entries) - 1), 0)
