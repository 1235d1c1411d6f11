"""The console's commands for a world's mode and difficulty."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from planetcraft.game.commands import Send, SetDifficulty, SetMode
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError
from planetcraft.game.constants import DIFFICULTIES, MODES, Mode
from planetcraft.game.state import GameState

_Word = TypeVar("_Word", bound=str)


def mode_commands(game: GameState, mode: Callable[[], Mode], send: Send) -> list[ConsoleCommand]:
    return [
        _choice("mode", MODES, mode, lambda it: send(SetMode(it))),
        _choice(
            "difficulty", DIFFICULTIES, lambda: game.difficulty, lambda it: send(SetDifficulty(it))
        ),
    ]


def _choice(
    name: str, allowed: Sequence[_Word], now: Callable[[], str], put: Callable[[_Word], object]
) -> ConsoleCommand:
    def run(words: str) -> str:
        if not words:
            return f"{name.capitalize()}: {now()}"
        if not (chosen := [it for it in allowed if it == words.lower()]):
            raise UsageError
        put(chosen[0])
        return ""

    usage = f"{name} [{' | '.join(allowed)}]"
    return ConsoleCommand(usage, f"Tell or change the {name}", run, lambda _: allowed)
