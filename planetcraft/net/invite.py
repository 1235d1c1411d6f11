"""An invite says where a server is, how to know it, and the secret that lets a newcomer in."""

import base64
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from planetcraft.errors import PlanetcraftError

USUAL_PORT = 27480
# Together they are a whole number of letters, so that every letter counts.
FINGERPRINT_BYTES, SECRET_BYTES = 16, 14
NO_SECRET = bytes(SECRET_BYTES)
_LONGEST = 2000
_FORM = re.compile(r"planetcraft://[\w.:%\[\]-]+/[a-z2-7]{48}(?![a-z\d])", re.IGNORECASE | re.ASCII)


class Invite(NamedTuple):
    host: str
    port: int
    fingerprint: bytes
    secret: bytes = NO_SECRET
    """A member needs none, and a newcomer on the LAN can ask to be let in without."""

    def __str__(self) -> str:
        code = base64.b32encode(self.fingerprint + self.secret).decode().lower()
        return f"planetcraft://{self.address}/{code}"

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_invite(text: object) -> Invite:
    """It may come with the rest of the message that it was sent in."""
    problem = "that is not a whole invite, which looks like planetcraft://HOST:PORT/ and 48 letters"
    if not (found := isinstance(text, str) and _FORM.search(text[:_LONGEST])):
        raise PlanetcraftError(problem)
    try:
        parts = urlsplit(found[0])
        host, port = parts.hostname, parts.port
    except ValueError:
        raise PlanetcraftError(problem) from None
    if not (host and port):
        raise PlanetcraftError(problem)
    code = base64.b32decode(parts.path[1:], casefold=True)
    return Invite(host, port, code[:FINGERPRINT_BYTES], code[FINGERPRINT_BYTES:])
