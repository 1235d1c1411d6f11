"""The console's commands for building."""

import re

from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.commands import Send
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError, wordless
from planetcraft.game.state import PlayerState

_SUBSTITUTES_A_PAGE = 16


class BuildCommands:
    def __init__(self, player: PlayerState, send: Send) -> None:
        self._player, self._send, self._blocks = player, send, player.body.chunks.blocks
        self._names = sorted({"air", *(self._blocks.names[it] for it in self._blocks.placeable)})

    def all(self) -> list[ConsoleCommand]:
        send = self._send
        return [
            ConsoleCommand(
                "select up N | down N | none",
                "Stretch the selection, or drop it",
                self._select,
                lambda _: ["up ", "down ", "none"],
            ),
            ConsoleCommand("fill BLOCK", "Fill the selection", self._fill, lambda _: self._names),
            ConsoleCommand(
                "replace OLD NEW", "Swap one block for another in it", self._replace, self._pairs
            ),
            ConsoleCommand(
                "hollow", "Take out the blocks buried in it", wordless(send, c.Hollow())
            ),
            ConsoleCommand("copy", "Copy it", wordless(send, c.Copy())),
            ConsoleCommand("rotate [DEGREES]", "Turn the copy anticlockwise", self._rotate),
            ConsoleCommand(
                "substitutes [PAGE]", "List the model's blocks that were swapped", self._substitutes
            ),
            ConsoleCommand("undo", "Take back the last edit", wordless(send, c.Undo())),
            ConsoleCommand("redo", "Make it again", wordless(send, c.Redo())),
        ]

    def _select(self, words: str) -> str:
        if words.lower() in ("none", "clear"):
            self._send(c.ClearSelection())
        elif match := re.fullmatch(r"(up|down) +(\d{1,9})", words.lower()):
            self._send(c.StretchSelection(int(match[2]) * (1 if match[1] == "up" else -1)))
        else:
            raise UsageError
        return ""

    def _fill(self, words: str) -> str:
        if not words:
            raise UsageError
        self._send(c.Fill(self._blocks.id_of("_".join(words.lower().split()))))
        return ""

    def _replace(self, words: str) -> str:
        if len(names := [name for name in words.lower().split() if name != "with"]) != 2:
            raise UsageError
        self._send(c.Replace(*map(self._blocks.id_of, names)))
        return ""

    def _pairs(self, words: str) -> list[str]:
        first, space, _ = words.partition(" ")
        return [f"{first} {name}" for name in self._names] if space else self._names

    def _rotate(self, words: str) -> str:
        match = re.fullmatch(r"([-+]?\d{1,9})°?", words or "90")
        if not match or int(match[1]) % 90:
            raise PlanetcraftError(f"a model turns by 90, 180 or 270 degrees, not {words!r}")
        self._send(c.TurnModel(int(match[1]) // 90))
        return f"Turned by {int(match[1])}°"

    def _substitutes(self, words: str) -> str:
        if not re.fullmatch(r"([1-9]\d{0,5})?", words):
            raise UsageError
        model, page = self._player.clipboard, int(words or 1)
        rows = [
            f"{theirs}\t{ours}" for theirs, ours in (model.substituted if model else {}).items()
        ]
        rows = rows[(page - 1) * _SUBSTITUTES_A_PAGE :]
        if len(rows) > _SUBSTITUTES_A_PAGE:
            more = len(rows) - _SUBSTITUTES_A_PAGE
            rows[_SUBSTITUTES_A_PAGE:] = [f"{more:,} more\tsubstitutes {page + 1}"]
        return "\n".join(rows) or "Nothing to list"
