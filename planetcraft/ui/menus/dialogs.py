"""Small menus that ask one thing."""

from collections.abc import Callable, Sequence
from functools import partial

from planetcraft.content.signs import LONGEST_LINE
from planetcraft.errors import PlanetcraftError
from planetcraft.names import player_name
from planetcraft.ui.menus.base import MARGIN, Box, Menu, Widget, button, sentence
from planetcraft.ui.menus.text_field import TextField
from planetcraft.ui.menus.visuals import Text
from planetcraft.ui.style import FAINT

Answers = Sequence[tuple[str, Callable[[], object]]]


class PauseMenu(Menu):
    def __init__(self, title: str, answers: Callable[[], Answers]) -> None:
        super().__init__()
        self.title, self._answers = title, answers
        self.size = 340, 132 + 50 * len(answers())

    def widgets(self) -> list[Widget]:
        return [
            button(Box(MARGIN, 66 + 50 * row, self.size[0] - 2 * MARGIN, 42), *answer)
            for row, answer in enumerate([("Resume", self.close), *self._answers()])
        ]


class Question(Menu):
    """The focus starts on the answer that does nothing."""

    size = 680, 250

    def __init__(self, title: str, text: str, refusal: str, answers: Answers = ()) -> None:
        super().__init__()
        self.title, self.text, self.focus = title, text, refusal
        self._answers = [*answers, (refusal, self.close)]

    def widgets(self) -> list[Widget]:
        words = Widget(Box(MARGIN, 64, self.size[0] - 2 * MARGIN, 115), Text(self.text, 18, FAINT))
        return [words, *self.footer(*self._answers)]


class Naming(Menu):
    size = 680, 200

    def __init__(
        self, title: str, name: str, answer: Callable[[str], object], verb: str = "", hint: str = ""
    ) -> None:
        super().__init__()
        self.title, self._line, self._answer = title, TextField(name, hint), answer
        self._verb = verb or title

    def widgets(self) -> list[Widget]:
        box, line = Box(MARGIN, 70, self.size[0] - 2 * MARGIN, 44), self._line
        return [
            Widget(box, line.visual, "name", {"accept": self._finish}, line=line),
            *self.footer((self._verb, self._finish), ("Cancel", self.close)),
        ]

    def _finish(self) -> None:
        self._answer(self._line.text)
        self.close()


def name_dialog(
    show: Callable[[Menu], object], name: str, verb: str, then: Callable[[str], object]
) -> None:
    """It shows only if the player has no name yet, or that one will not do."""

    def answer(typed: str) -> None:
        then(player_name(typed))

    dialog = Naming("Your name", name, answer, verb, "What friends will see over your head")
    try:
        answer(name)
    except PlanetcraftError as error:
        dialog.problem = sentence(str(error)) if name else ""
        show(dialog)


class SignEditor(Menu):
    """However it is left, what was typed is kept."""

    size, title = (520, 340), "Sign"

    def __init__(self, lines: Sequence[str], write: Callable[[str], object]) -> None:
        super().__init__()
        self._lines, self._write = [TextField(longest=LONGEST_LINE) for _ in lines], write
        for field, text in zip(self._lines, lines, strict=True):
            field.replace(text)

    def widgets(self) -> list[Widget]:
        widgets = []
        for row, line in enumerate(self._lines):
            box, is_last = (
                Box(MARGIN, 64 + 50 * row, self.size[0] - 2 * MARGIN, 44),
                line is self._lines[-1],
            )
            accept = self.close if is_last else partial(self.focus_on, str(row + 1))
            widgets.append(Widget(box, line.visual, str(row), {"accept": accept}, line=line))
        return widgets + self.footer(
            ("Done", self.close), hint="Enter goes to the next line, and Esc finishes."
        )

    def close(self) -> None:
        self._write("\n".join(line.text for line in self._lines))
        super().close()
