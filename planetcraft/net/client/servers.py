"""The servers that have been played on. No secret is kept, since a member needs none."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from planetcraft.errors import PlanetcraftError
from planetcraft.files import read_limited, write_whole
from planetcraft.net.invite import NO_SECRET, Invite
from planetcraft.paths import servers_path

_MOST_KEPT = 50


class PastServer(Struct, frozen=True):
    title: str
    invite: str
    name: str
    """The player's, there."""


def past_servers() -> list[PastServer]:
    """The last played first."""
    with suppress(PlanetcraftError, msgspec.MsgspecError, UnicodeError):
        return msgspec.json.decode(read_limited(servers_path(), 2**20), type=list[PastServer])
    return []


def remember_server(title: str, invite: Invite, name: str) -> None:
    new = PastServer(title, str(invite._replace(secret=NO_SECRET)), name)
    _write([new, *(it for it in past_servers() if (it.invite, it.name) != (new.invite, name))])


def forget_server(server: PastServer) -> None:
    _write([it for it in past_servers() if it != server])


def _write(servers: list[PastServer]) -> None:
    # Without the list, an invite has only to be pasted again.
    with suppress(PlanetcraftError):
        write_whole(servers_path(), msgspec.json.encode(servers[:_MOST_KEPT]), make_folder=True)
