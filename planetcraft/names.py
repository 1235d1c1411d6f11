"""The names that players give to worlds, waypoints and themselves, and their chat."""

import unicodedata
from collections.abc import Iterable

from planetcraft.errors import PlanetcraftError
from planetcraft.limits import LONGEST_NAME, LONGEST_PLAYER_NAME

# They could move a terminal's cursor, break a line, or turn the text round.
_UNSHOWN = "Cc", "Cs", "Cf", "Zl", "Zp"


def tidy_name(text: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise PlanetcraftError(f"a name needs 1 to {LONGEST_NAME} characters, not {len(name)}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise PlanetcraftError(f"the name {name!a} has a character that cannot be shown")
    return name


def folded(title: str) -> str:
    return unicodedata.normalize("NFC", " ".join(title.split())).casefold()


def find_name(typed: str, names: Iterable[str]) -> str:
    """The one that differs from it at most in case and spacing, or else nothing."""
    return next((name for name in names if folded(name) == folded(typed)), "")


def plain_text(text: str) -> str:
    """As one line that can be shown anywhere."""
    return "".join(it for it in " ".join(text.split()) if unicodedata.category(it) not in _UNSHOWN)


def player_name(text: str) -> str:
    name = unicodedata.normalize("NFKC", " ".join(text.split()))
    if not 0 < len(name) <= LONGEST_PLAYER_NAME:
        raise PlanetcraftError(
            f"a player's name needs 1 to {LONGEST_PLAYER_NAME} characters, not {len(name)}"
        )
    if name != plain_text(name):
        raise PlanetcraftError(f"the name {name!a} has a character that cannot be shown")
    return name
