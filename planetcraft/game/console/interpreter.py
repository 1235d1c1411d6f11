"""Runs what is typed in the console. A command's words are only ever data."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import Command, Send
from planetcraft.game.rights import ONLY_CREATIVE

# What other games and editors call ours.
_ELSEWHERE = {"set": "fill", "flip": "mirror", "expand": "select", "cyl": "cylinder", "cut": "move"}
_ELSEWHERE["gamemode"] = "mode"


class ConsoleCommand(NamedTuple):
    usage: str  # its name, then what may follow
    help: str
    run: Callable[[str], str]  # from the rest of the line to the answer
    offer: Callable[[str], Iterable[str]] = lambda rest: ()  # what the rest could become
    is_creative: bool = False


class UsageError(Exception):
    """The words after a command's name do not fit its usage. It may explain a word of that."""


class Interpreter:
    def __init__(
        self,
        commands: Iterable[ConsoleCommand],
        tell: Callable[[str], object],
        is_survivor: Callable[[], bool] = lambda: False,
    ) -> None:
        helping = ConsoleCommand(
            "help [COMMAND]", "List the commands", self._help, lambda _: self._usable
        )
        self._all: dict[str, ConsoleCommand] = {
            it.usage.split()[0]: it for it in (*commands, helping)
        }
        self._tell, self._is_survivor = tell, is_survivor

    @property
    def _usable(self) -> dict[str, ConsoleCommand]:
        hides = self._is_survivor()
        return {name: it for name, it in self._all.items() if not (hides and it.is_creative)}

    def run(self, line: str) -> str:
        """Return an answer that the console should stay open for. Brief ones go to `tell`."""
        name, rest = _split(line)
        command = self._named(name)
        try:
            answer = command.run(rest.strip())
        except UsageError as error:
            more = f", where {error}" if error.args else ""
            raise PlanetcraftError(f"use it like this: {command.usage}{more}") from None
        if "\t" in answer:
            return answer
        if answer:
            self._tell(answer)
        return ""

    def complete(self, line: str) -> list[str]:
        """Whole lines that this one could become."""
        name, rest = _split(line)
        if " " not in line.lstrip():
            return [f"{other} " for other in sorted(self._usable) if other.startswith(name)]
        offers = self._all[name].offer(rest) if name in self._usable else ()
        return [f"{name} {it}" for it in sorted(offers) if it.lower().startswith(rest.lower())]

    def _named(self, name: str) -> ConsoleCommand:
        if name not in self._all:
            close = get_close_matches(_ELSEWHERE.get(name, name), self._all, n=1)
            hint = f"did you mean {close[0]}?" if close else "help lists them"
            raise PlanetcraftError(f"there is no command {name!r}; {hint}")
        if name not in self._usable:
            raise PlanetcraftError(f"“{name}” {ONLY_CREATIVE}")
        return self._all[name]

    def _help(self, name: str) -> str:
        listed = [self._named(name.lower())] if name else self._usable.values()
        return "\n".join(f"{command.usage}\t{command.help}" for command in listed)


def wordless(send: Send, command: Command) -> Callable[[str], str]:
    """For a console command that takes nothing after its name."""

    def run(words: str) -> str:
        if words:
            raise UsageError
        send(command)
        return ""

    return run


def unquoted(words: str) -> str:
    """A path as a file manager copies it."""
    return words[1:-1] if words[:1] in "\"'" and words[:1] == words[-1:] else words


def _split(line: str) -> tuple[str, str]:
    name, _, rest = line.lstrip().lstrip("/").partition(" ")
    return name.lower(), rest.lstrip()
