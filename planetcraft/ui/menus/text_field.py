"""A line of text that is being edited."""

import unicodedata

from planetcraft.ui.menus.visuals import Line


class TextField:
    def __init__(self, text: str = "", hint: str = "", longest: int = 60) -> None:
        """The first text is selected, so typing replaces it."""
        self.text, self._hint, self._longest = text, hint, longest
        self._caret, self._selected = len(text), bool(text)

    @property
    def visual(self) -> Line:
        return Line(self.text, self._caret, self._hint, self._selected)

    def replace(self, text: str) -> None:
        self.text, self._caret, self._selected = text, len(text), False

    def edit(self, command: str, typed: str = "") -> bool:
        """Return whether the command was one for a line of text."""
        text, caret = self.text, self._caret
        if self._selected and command in ("type", "erase", "erase_word", "delete"):
            text, caret = "", 0
        before, after = text[:caret], text[caret:]
        match command:
            case "type":
                typed = "".join(
                    it for it in typed[:4096] if unicodedata.category(it) not in ("Cc", "Cs")
                )
                before += typed[: self._longest - len(text)]
            case "erase":
                before = before[:-1]
            case "erase_word":
                before = before[: before.rstrip().rfind(" ") + 1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home":
                before, after = "", text
            case "end" | "select_all":
                before, after = text, ""
            case _:
                return False
        self.text, self._caret = before + after, len(before)
        self._selected = command == "select_all"
        return True
