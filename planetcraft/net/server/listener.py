"""Takes connections, and lets through those that prove who they are and that they may come in."""

import asyncio
import hmac
import ipaddress
import logging
import secrets
from collections import Counter, deque
from collections.abc import Callable
from importlib.metadata import version
from typing import NamedTuple, cast

from planetcraft.errors import DisconnectedError, PlanetcraftError
from planetcraft.game.community.social import SERVER
from planetcraft.game.constants import LOCAL_PLAYER
from planetcraft.game.game import Game
from planetcraft.limits import MOST_MEMBERS
from planetcraft.names import folded, player_name
from planetcraft.net import protocol as p
from planetcraft.net.identity import ServerKey, is_signed
from planetcraft.net.invite import NO_SECRET
from planetcraft.net.link import Limits, Link
from planetcraft.net.pacing import Allowance
from planetcraft.storage.game_records import terrain_records

GREETING_SECONDS, APPROVAL_SECONDS, LAND_SECONDS = 10.0, 120.0, 600.0
MOST_GREETINGS, GREETINGS_AN_ADDRESS, MOST_APPLICANTS, NAMES_A_KEY = 64, 16, 4, 100
_STRANGER = Limits(1024, 4096, 8)
_MEMBER = Limits(p.LONGEST_INPUTS, 2 * p.LONGEST_INPUTS, 2000)
_PART = 2**16
_log = logging.getLogger(__name__)


class Arrival(NamedTuple):
    link: Link
    name: str
    key: str
    address: str


class Applicant(NamedTuple):
    name: str
    address: str
    answer: asyncio.Future[bool]


class _Knock(asyncio.Protocol):
    """A connection before TLS, so that those which never finish it can be counted."""

    def __init__(self, on_knock: Callable[[asyncio.Transport], None]) -> None:
        self._on_knock = on_knock

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).pause_reading()
        self._on_knock(cast(asyncio.Transport, transport))


class Listener:
    def __init__(self, game: Game, key: ServerKey, most_players: int) -> None:
        self._game, self._key, self._most_players = game, key, most_players
        self.arrivals, self.applicants = deque[Arrival](), list[Applicant]()
        self.takes_applicants = False
        self.greetings: dict[asyncio.Task[None], str] = {}  # with the address of each
        self._challenge = p.PROTOCOL, version("planetcraft"), p.content_digest(game.registry)
        self._complaints = Allowance(20, 0.2)
        self._records = {
            n: it() for body in game.bodies.values() for n, it in terrain_records(body).items()
        }

    @property
    def secret(self) -> bytes:
        return self._key.secret(self._game.members.world_id, self._game.members.invites)

    def new_connection(self) -> asyncio.Protocol:
        return _Knock(self._on_knock)

    def checked_name(self, name: str, key: str) -> str:
        """As this world spells it. It raises if that key cannot play under it now."""
        game, name = self._game, player_name(name)
        member, own = game.members.find(name), game.members.of_key(key)
        if any(it.is_banned for it in own):
            raise DisconnectedError("you have been banned from this world")
        others = (it.shown_name for it in (*game.players.values(), *game.absent.values()))
        is_reserved = folded(name) in map(folded, (*others, LOCAL_PLAYER, SERVER))
        if member.key != key if member else is_reserved:
            raise DisconnectedError(f"the name {name} is someone else's here; choose another")
        if not member and (len(game.members.by_name) >= MOST_MEMBERS or len(own) >= NAMES_A_KEY):
            raise DisconnectedError("this world takes no more names")
        name = member.name if member else name
        if sum(it.name != name for it in game.players.values()) >= self._most_players:
            raise DisconnectedError(f"the server is full, with {self._most_players} players")
        return name

    def _on_knock(self, transport: asyncio.Transport) -> None:
        address, counts = (
            (transport.get_extra_info("peername") or "?")[0],
            Counter(self.greetings.values()),
        )
        if counts.total() >= MOST_GREETINGS or counts[address] >= GREETINGS_AN_ADDRESS:
            transport.abort()
            return
        task = asyncio.create_task(self._greet(transport, address))
        self.greetings[task] = address
        task.add_done_callback(self.greetings.pop)

    async def _greet(self, transport: asyncio.Transport, address: str) -> None:
        link = Link(is_server=True, limits=_STRANGER)
        try:
            async with asyncio.timeout(GREETING_SECONDS):
                hello = await self._hear_hello(transport, link)
            name, key = await self._admit(link, hello, address), hello.key.hex()
            link.limits = _MEMBER
            async with asyncio.timeout(LAND_SECONDS):
                await self._send_records(link)
            self.arrivals.append(Arrival(link, name, key, address))
        except PlanetcraftError as error:
            if self._complaints.spend(1):
                _log.info("Refused %s: %s", address, error)
            link.send(p.Refused(str(error)))
            link.close(str(error))
        except OSError:
            transport.abort()
        except asyncio.CancelledError:
            transport.abort()
            raise

    async def _hear_hello(self, transport: asyncio.Transport, link: Link) -> p.Hello:
        loop, context, nonce = (
            asyncio.get_running_loop(),
            self._key.context,
            secrets.token_bytes(32),
        )
        secure = await loop.start_tls(
            transport, link, context, server_side=True, ssl_shutdown_timeout=5
        )
        if not secure:
            raise ConnectionError
        link.connection_made(secure)
        link.send(p.Challenge(*self._challenge, nonce))
        hello: p.Hello = p.decode(await link.next(), p.Hello)
        if hello.protocol != p.PROTOCOL:
            raise DisconnectedError(
                f"the server runs planetcraft {self._challenge[1]}; yours differs"
            )
        if not is_signed(hello.key, hello.signature, self._key.fingerprint, nonce):
            raise DisconnectedError("that signature is not your key's")
        return hello

    async def _admit(self, link: Link, hello: p.Hello, address: str) -> str:
        member, key = self._game.members.find(player_name(hello.name)), hello.key.hex()
        if (member and member.key == key) or hmac.compare_digest(hello.secret, self.secret):
            return self.checked_name(hello.name, key)
        if hello.secret != NO_SECRET:
            raise DisconnectedError(
                "that invite is wrong, or has been cancelled; ask for a new one"
            )
        if not (self.takes_applicants and ipaddress.ip_address(address).is_private):
            raise DisconnectedError("you need an invite to join under that name")
        name = self.checked_name(hello.name, key)
        is_asking = any(
            it.address == address or folded(it.name) == folded(name) for it in self.applicants
        )
        if is_asking or len(self.applicants) >= MOST_APPLICANTS:
            raise DisconnectedError("others are waiting for the host's answer; try again soon")
        applicant = Applicant(name, address, asyncio.get_running_loop().create_future())
        self.applicants.append(applicant)
        _log.info(
            "%s asks to join from %s. Type: admit %s, or refuse %s", name, address, name, name
        )
        try:
            for _ in range(round(APPROVAL_SECONDS)):
                link.send(p.Waiting())
                link.take()
                await asyncio.wait([applicant.answer], timeout=1)
                if applicant.answer.done() or link.ended:
                    break
        finally:
            self.applicants.remove(applicant)
        if not (applicant.answer.done() and applicant.answer.result()):
            raise DisconnectedError("the host did not let you in")
        return name

    async def _send_records(self, link: Link) -> None:
        for name, data in self._records.items():
            for start in range(0, len(data), _PART):
                link.send(p.RecordPart(name, data[start : start + _PART]))
                # A height map is large, so it goes a little at each tick.
                if start:
                    await asyncio.sleep(0.01)
                while link.unsent > _PART:
                    await asyncio.sleep(0.01)
                if link.ended:
                    raise ConnectionError
