"""The console's commands for building."""

import re
from collections.abc import Callable
from typing import get_args

from planetcraft.content.blocks.search import block_typed
from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.commands import Send
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError, wordless
from planetcraft.game.state import PlayerState

_SUBSTITUTES_A_PAGE = 16
_WAYS: tuple[c.Way, ...] = get_args(c.Way)
_MOST_SIZES = {"sphere": 1, "cylinder": 2}


class BuildCommands:
    def __init__(self, player: PlayerState, send: Send) -> None:
        self._player, self._send, self._blocks = player, send, player.body.chunks.blocks
        self._names = sorted({"air", *(self._blocks.names[it] for it in self._blocks.placeable)})

    def all(self) -> list[ConsoleCommand]:
        send = self._send
        return [
            ConsoleCommand(
                "select WAY N | none",
                "Stretch the selection up, down, left, north…, or drop it",
                self._select,
                lambda _: [*(f"{way} " for way in _WAYS), "none"],
            ),
            self._figure("fill BLOCK", "Fill the selection", "box"),
            self._figure("walls BLOCK", "Build its four sides", "walls"),
            self._figure("line BLOCK", "Join its two corners", "line"),
            self._figure(
                "sphere BLOCK [RADIUS] [hollow]",
                "Make one in it, or round the block that you aim at",
                "sphere",
            ),
            self._figure(
                "cylinder BLOCK [RADIUS [HEIGHT]] [hollow]",
                "Make one in it, or on that block",
                "cylinder",
            ),
            ConsoleCommand(
                "move [WAY] [N]", "Move it", lambda it: self._along(c.Move, it), lambda _: _WAYS
            ),
            ConsoleCommand(
                "stack [WAY] [N]", "Repeat it", lambda it: self._along(c.Stack, it), lambda _: _WAYS
            ),
            ConsoleCommand(
                "mirror [WAY]", "Mirror it, or the held model", self._mirror, lambda _: _WAYS[2:]
            ),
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
            return ""
        if not words:
            raise UsageError
        return self._along(c.StretchSelection, words)

    def _along(self, command: Callable[[c.Way, int], c.Command], words: str) -> str:
        """In either order. The default is one, forward."""
        given = words.lower().split()
        ways = [way for way in _WAYS if way in given]
        counts = [int(it) for it in given if re.fullmatch(r"[-+]?\d{1,9}", it)]
        if max(len(ways), len(counts)) > 1 or len(ways) + len(counts) != len(given):
            raise UsageError(f"WAY is one of {', '.join(_WAYS)}")
        self._send(command(ways[0] if ways else "forward", counts[0] if counts else 1))
        return ""

    def _mirror(self, words: str) -> str:
        if not (ways := [way for way in _WAYS if way == (words.lower() or "left")]):
            raise UsageError(f"WAY is one of {', '.join(_WAYS[2:])}")
        self._send(c.Mirror(ways[0]))
        return ""

    def _figure(self, usage: str, text: str, figure: c.Figure) -> ConsoleCommand:
        def run(words: str) -> str:
            given = words.lower().split()
            sizes = [int(it) for it in given if re.fullmatch(r"\d{1,9}", it)]
            name, hollow = (
                " ".join(it for it in given if it != "hollow" and not it.isdecimal()),
                "hollow" in given,
            )
            if (
                not name
                or len(sizes) > _MOST_SIZES.get(figure, 0)
                or len(sizes) < sum(map(str.isdecimal, given))
            ):
                raise UsageError
            if "~" in name:
                raise UsageError("the selection says where")
            state = block_typed(self._blocks, name)
            if sizes:
                radius, height = [*sizes, 1][:2]
                self._send(
                    c.FillAround(
                        state=state, figure=figure, hollow=hollow, radius=radius, height=height
                    )
                )
            else:
                self._send(c.Fill(state, figure, hollow))
            return ""

        return ConsoleCommand(usage, text, run, lambda _: self._names)

    def _replace(self, words: str) -> str:
        names = re.split(r" +with +", words.lower())
        if len(names := names if len(names) > 1 else words.split()) != 2:
            raise UsageError
        self._send(c.Replace(*(block_typed(self._blocks, name) for name in names)))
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
