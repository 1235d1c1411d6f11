"""The console's commands for a shared world. A server's own console has those that need no body."""

from collections.abc import Callable

from planetcraft.game import commands as c
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError, wordless
from planetcraft.game.constants import ROLES
from planetcraft.game.state import GameState
from planetcraft.limits import AREA_RADII

_USUAL_RADIUS = 16


def social_commands(game: GameState, send: c.Send, has_body: bool = True) -> list[ConsoleCommand]:
    def sending(make: Callable[[str], c.Command], needs_words: bool = True) -> Callable[[str], str]:
        def run(words: str) -> str:
            if needs_words and not words:
                raise UsageError
            send(make(words))
            return ""

        return run

    def names(rest: str) -> list[str]:
        return [it.name for it in game.players.values()]

    def of_a_name(word: str, about: str, make: Callable[[str], c.Command]) -> ConsoleCommand:
        return ConsoleCommand(f"{word} NAME", about, sending(make), names)

    anywhere = [
        ConsoleCommand("say TEXT", "Say it to everyone", sending(c.Say)),
        ConsoleCommand("players", "List who is playing", wordless(send, c.ListPlayers())),
        ConsoleCommand(
            "invite [new]",
            "Show the invite, or cancel it for another",
            sending(_invite, False),
            lambda _: ["new"],
        ),
        of_a_name("admit", "Let in one who asks from the LAN", c.Admit),
        of_a_name("refuse", "Or do not", lambda name: c.Admit(name, admits=False)),
        ConsoleCommand(
            f"role NAME {' | '.join(ROLES)}", "Set what they may do", sending(_role), names
        ),
        of_a_name("kick", "Send them away for now", c.Expel),
        of_a_name("ban", "Send them away for good", lambda name: c.Expel(name, bans=True)),
        of_a_name("unban", "Let them come back", c.Unban),
        ConsoleCommand(
            "rollback NAME MINUTES",
            "Put back the blocks that they have changed",
            sending(_rollback),
            names,
        ),
    ]
    on_the_spot = [
        ConsoleCommand(
            "who", "Tell who has changed the block that you aim at", wordless(send, c.Who())
        ),
        ConsoleCommand(
            "protect [RADIUS]", "Keep others from building near you", sending(_protect, False)
        ),
        ConsoleCommand(
            "unprotect", "Give up the area that you stand in", wordless(send, c.Unprotect())
        ),
        of_a_name("trust", "Let them build in that area", c.Trust),
        of_a_name("distrust", "Or no longer", lambda name: c.Trust(name, trusts=False)),
    ]
    return anywhere + on_the_spot * has_body


def _invite(words: str) -> c.Command:
    if words.lower() not in ("", "new"):
        raise UsageError
    return c.ShowInvite(renews=bool(words))


def _role(words: str) -> c.Command:
    """A name may have spaces in it."""
    name, _, last = words.rpartition(" ")
    if not name or not (role := next((it for it in ROLES if it == last.lower()), None)):
        raise UsageError
    return c.SetRole(name, role)


def _rollback(words: str) -> c.Command:
    name, _, minutes = words.rpartition(" ")
    if not (name and minutes.isdecimal() and len(minutes) < 9):
        raise UsageError
    return c.Rollback(name, int(minutes))


def _protect(words: str) -> c.Command:
    if words and not (words.isdecimal() and len(words) < 9 and int(words) in AREA_RADII):
        raise UsageError(f"RADIUS is from {AREA_RADII[0]} to {AREA_RADII[-1]}")
    return c.Protect(int(words or _USUAL_RADIUS))
