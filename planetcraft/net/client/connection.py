"""Dials a server, on a thread that keeps the link alive and dials again when it drops."""

import asyncio
import threading
from collections import deque
from importlib.metadata import version
from typing import NamedTuple

from planetcraft.errors import DisconnectedError, PlanetcraftError, ProtocolError
from planetcraft.names import plain_text
from planetcraft.net import protocol as p
from planetcraft.net.identity import PlayerKey, client_context, fingerprint_of
from planetcraft.net.invite import Invite
from planetcraft.net.link import Limits, Link

_LIMITS = Limits(p.LONGEST_UPDATE, 4 * p.LONGEST_UPDATE, 1000)
_MOST_RECORD_BYTES, _MOST_RECORDS = 2**26, 16
_DIAL_SECONDS, _PULSE_SECONDS, _LONGEST_PAUSE = 10.0, 2.0, 5.0
# A server speaks at least every 2 seconds, so a client need not wait as long as a server must.
_SILENT_SECONDS = 12.0


class Admission(NamedTuple):
    link: Link
    welcome: p.Welcome
    records: dict[str, bytes]


class Connection:
    def __init__(self, invite: Invite, name: str, content: bytes) -> None:
        self._invite, self._name, self._content, self._key = invite, name, content, PlayerKey()
        self.admissions = deque[Admission]()
        self.failure: PlanetcraftError | None = None
        """Why the last dial came to nothing."""
        self.is_waiting = False
        """For the host's approval."""
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="link", daemon=True)
        self._thread.start()

    def dial(self, persists: bool) -> None:
        asyncio.run_coroutine_threadsafe(self._keep(persists), self._loop)

    def send(self, link: Link, message: p.Inputs) -> None:
        self._loop.call_soon_threadsafe(link.send, message)

    def hang_up(self, link: Link, reason: str) -> None:
        self._loop.call_soon_threadsafe(link.close, reason)

    def close(self) -> None:
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._cancel_all(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _cancel_all(self) -> None:
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await asyncio.sleep(0.01)

    async def _keep(self, persists: bool) -> None:
        """One link, from the first try until it ends."""
        pause = 0.25
        while True:
            link = Link(is_server=False, limits=_LIMITS)
            pulse = asyncio.create_task(_pulse(link))
            try:
                self.admissions.append(await self._greet(link))
                await pulse
                return
            except ProtocolError as error:
                self.failure = DisconnectedError(f"the server cannot be understood: {error}")
            except DisconnectedError as error:
                self.failure = error
            except (OSError, UnicodeError) as error:
                cause = (
                    "it did not answer"
                    if isinstance(error, TimeoutError)
                    else "no game answers there"
                )
                self.failure = PlanetcraftError(f"cannot reach {self._invite.address}: {cause}")
            finally:
                self.is_waiting = False
                pulse.cancel()
                link.close("it was given up")
            if not persists or isinstance(self.failure, DisconnectedError):
                return
            await asyncio.sleep(pause := min(1.5 * pause, _LONGEST_PAUSE))

    async def _greet(self, link: Link) -> Admission:
        invite = self._invite
        async with asyncio.timeout(_DIAL_SECONDS):
            transport, _ = await self._loop.create_connection(
                lambda: link, invite.host, invite.port, ssl=client_context(), server_hostname=""
            )
            certificate = transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
            if fingerprint_of(certificate or b"") != invite.fingerprint:
                raise DisconnectedError(
                    f"the server at {invite.address} is not the invite's; ask for a new one"
                )
            challenge: p.Challenge = p.decode(await link.next(), p.Challenge)
        if (challenge.protocol, challenge.content) != (p.PROTOCOL, self._content):
            theirs, ours = plain_text(challenge.version), version("planetcraft")
            raise DisconnectedError(
                f"the server has another version of planetcraft ({theirs}, protocol "
                f"{challenge.protocol}; yours is {ours}, protocol {p.PROTOCOL}). Both need the same"
            )
        signature = self._key.sign(invite.fingerprint, challenge.nonce)
        link.send(p.Hello(p.PROTOCOL, self._name, self._key.public, signature, invite.secret))
        records: dict[str, bytearray] = {}
        while True:
            message: p.Greeting = p.decode(await link.next(), p.Greeting)
            self.is_waiting = isinstance(message, p.Waiting)
            if isinstance(message, p.Welcome):
                return Admission(link, message, {name: bytes(it) for name, it in records.items()})
            if isinstance(message, p.Refused):
                raise DisconnectedError(plain_text(message.reason[:500]))
            if isinstance(message, p.RecordPart):
                records.setdefault(message.name, bytearray()).extend(message.data)
            if len(records) > _MOST_RECORDS or sum(map(len, records.values())) > _MOST_RECORD_BYTES:
                raise ProtocolError("its terrain is too large")


async def _pulse(link: Link) -> None:
    while not link.ended:
        await asyncio.sleep(_PULSE_SECONDS)
        link.send(None)
        link.check_silence(_SILENT_SECONDS)
