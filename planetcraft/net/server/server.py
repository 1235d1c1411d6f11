"""Shares a running world. It has no thread: its sockets are served as a part of each tick."""

import asyncio
import errno
import ipaddress
import logging
import secrets
import time
from collections.abc import Sequence

from planetcraft.errors import PlanetcraftError, ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR
from planetcraft.game.events import (
    AnimalCall,
    BlockEvent,
    ChatLine,
    HostEvent,
    Refusal,
    Reply,
    SurvivalEvent,
)
from planetcraft.names import folded, player_name
from planetcraft.net import lan
from planetcraft.net.identity import ServerKey
from planetcraft.net.invite import USUAL_PORT, Invite
from planetcraft.net.link import Link
from planetcraft.net.protocol import MOST_PLAYERS, TICKS_AN_UPDATE, Refused, Welcome
from planetcraft.net.server.land import BuiltLand
from planetcraft.net.server.listener import Applicant, Arrival, Listener
from planetcraft.net.server.peer import Peer
from planetcraft.net.server.roster import Roster
from planetcraft.storage.session import Session

EVERYWHERE = "0.0.0.0"
# Of each tick, for packing chunks.
_LAND_SECONDS = 0.002
_SILENT_SECONDS, _TICKS_A_CHECK = 30.0, 30
_log = logging.getLogger(__name__)


class Server:
    def __init__(
        self,
        session: Session,
        bind: str = EVERYWHERE,
        port: int | None = None,
        alias: str = "",
        most_players: int = MOST_PLAYERS,
    ) -> None:
        """With no port it takes the usual one, or any if that is in use.

        `alias` is the name under which others see whoever plays on this machine.
        """
        self._session, save = session, session.saved
        self._simulation, game = save.simulation, save.game
        self._game, self._key = game, ServerKey()
        self._listener, self._loop = (
            Listener(game, self._key, most_players),
            asyncio.new_event_loop(),
        )
        try:
            self._socket = self._listen(bind, port)
            self._simulation.execute(
                OPERATOR, c.Share(secrets.token_hex(8), alias and player_name(alias))
            )
        except PlanetcraftError:
            if hasattr(self, "_socket"):
                self._socket.close()
            self._loop.close()
            raise
        bound, self._port = self._socket.sockets[0].getsockname()[:2]
        address = ipaddress.ip_address(bound)
        addresses = lan.own_addresses() if address.is_unspecified else [bound]
        self._host = addresses[0] if addresses else "127.0.0.1"
        self._listener.takes_applicants = bool(addresses) and not address.is_loopback
        self._advert = (
            lan.Advert(session.title, self.invite, addresses)
            if self._listener.takes_applicants
            else None
        )
        self._lands = {name: BuiltLand(save, body) for name, body in game.bodies.items()}
        self._roster, self._events = Roster(game), game.subscribe()
        self.peers: dict[int, Peer] = {}
        self._arriving: Arrival | None = None
        self._simulation.server = self

    @property
    def invite(self) -> Invite:
        return Invite(self._host, self._port, self._key.fingerprint, self._listener.secret)

    @property
    def applicants(self) -> Sequence[Applicant]:
        """Newcomers from the LAN, who wait for an `Admit` command."""
        return [it for it in self._listener.applicants if not it.answer.done()]

    def close(self, is_final: bool = False) -> None:
        """Unless it is final, clients go on trying to come back, in case it is started again."""
        self._simulation.server = None
        self._socket.close()
        for peer in list(self.peers.values()):
            reason = (
                "the host has stopped sharing this world" if is_final else "the server has stopped"
            )
            self._drop(peer, reason, is_final)
        for arrival in filter(None, (*self._listener.arrivals, self._arriving)):
            arrival.link.close("the server has stopped")
        for greeting in self._listener.greetings:
            greeting.cancel()
        self._loop.run_until_complete(asyncio.sleep(0.05))
        self._loop.close()
        if is_final:
            self._simulation.send(OPERATOR, c.StopSharing())
        self._simulation.finish()
        if self._advert:
            self._advert.close()

    def before_tick(self) -> None:
        self._loop.call_soon(self._loop.stop)
        self._loop.run_forever()
        for peer in list(self.peers.values()):
            try:
                peer.receive()
            except ProtocolError as error:
                self._drop(peer, f"the server ended the link: {error}")
            else:
                if self._game.ticks % _TICKS_A_CHECK == 0:
                    peer.link.check_silence(_SILENT_SECONDS)
                if peer.link.ended:
                    self._drop(peer, peer.link.ended)
        if self._listener.arrivals:
            self._let_in(self._listener.arrivals.popleft())

    def after_tick(self) -> None:
        if self._arriving:
            self._welcome(self._arriving)
        self._pass_on_events()
        for name, land in self._lands.items():
            for number, cells in land.take_changes().items():
                middle = tuple(land.middles[number].tolist())
                for peer in self.peers.values():
                    peer.feeds[name].note(number, cells, middle)
        self._roster.refresh()
        ticks, peers = self._game.ticks, self.peers
        due = [peer for number, peer in peers.items() if (ticks + number) % TICKS_AN_UPDATE == 0]
        # Each has first call on the time for land in turn.
        first = ticks // TICKS_AN_UPDATE % max(len(due), 1)
        until = time.perf_counter() + _LAND_SECONDS
        for peer in due[first:] + due[:first]:
            peer.send_update(self._roster, until)

    def _listen(self, bind: str, port: int | None) -> asyncio.Server:
        wanted = USUAL_PORT if port is None else port
        try:
            serving = self._loop.create_server(self._listener.new_connection, bind, wanted)
            return self._loop.run_until_complete(serving)
        except (OSError, UnicodeError) as error:
            is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
            if is_taken and port is None:
                return self._listen(bind, 0)
            cause = (
                "something else is listening there"
                if is_taken
                else "this machine has no such address, or may not use that port"
            )
            raise PlanetcraftError(f"cannot listen on {bind}, port {wanted}: {cause}") from error

    def _let_in(self, arrival: Arrival) -> None:
        try:
            # Much may have happened while they were being sent the terrain.
            arrival = arrival._replace(name=self._listener.checked_name(arrival.name, arrival.key))
        except PlanetcraftError as error:
            _send_away(arrival.link, str(error), is_final=True)
            return
        for peer in [it for it in self.peers.values() if it.player.name == arrival.name]:
            self._drop(peer, "you have joined from somewhere else")
        self._simulation.send(OPERATOR, c.Join(arrival.name, key=arrival.key))
        self._arriving = arrival

    def _welcome(self, arrival: Arrival) -> None:
        self._arriving, link, game = None, arrival.link, self._game
        if not (
            player := next((it for it in game.players.values() if it.name == arrival.name), None)
        ):
            _send_away(link, "the server could not find you a place", is_final=True)
            return
        placeholders = list(game.registry.blocks.placeholders)
        link.send(Welcome(player.id, player.name, self._session.title[:200], placeholders))
        link.heard_at = time.monotonic()
        self.peers[player.id] = Peer(link, self._simulation, player, self._lands)
        _log.info("%s connected from %s", player.name, arrival.address)
        self._simulation.send(OPERATOR, c.Announce(f"{player.name} has joined"))

    def _drop(self, peer: Peer, reason: str, is_final: bool = True) -> None:
        _log.info("%s disconnected: %s", peer.player.name, reason)
        _send_away(peer.link, reason, is_final)
        del self.peers[peer.player.id]
        self._simulation.send(OPERATOR, c.Leave(peer.player.id))
        self._simulation.send(OPERATOR, c.Announce(f"{peer.player.name} has left"))

    def _pass_on_events(self) -> None:
        peers = self.peers
        for event in self._events.take():
            if isinstance(event, BlockEvent | SurvivalEvent | AnimalCall):
                for peer in peers.values():
                    peer.hear(event)
            elif isinstance(event, ChatLine):
                for peer in peers.values():
                    peer.chat(event)
            elif isinstance(event, HostEvent):
                self._carry_out(event)
            elif isinstance(event, Reply | Refusal) and (asker := peers.get(event.sender)):
                if isinstance(event, Refusal) and isinstance(event.error, ProtocolError):
                    self._drop(asker, str(event.error), is_final=False)
                else:
                    asker.answer(event)

    def _carry_out(self, event: HostEvent) -> None:
        if event.action == "invite":
            self._game.events.emit(Reply(event.sender, 0, f"Invite: {self.invite}"))
        elif event.action in ("kick", "ban"):
            done = "sent away" if event.action == "kick" else "banned"
            for peer in [it for it in self.peers.values() if it.player.name == event.name]:
                self._drop(peer, f"you have been {done} from this world")
        elif asking := [it for it in self.applicants if folded(it.name) == folded(event.name)]:
            asking[0].answer.set_result(event.action == "admit")
        else:
            self._game.events.emit(
                Reply(event.sender, 0, f"Nobody named {event.name!r} is waiting")
            )


def _send_away(link: Link, reason: str, is_final: bool) -> None:
    link.send(Refused(reason, is_final))
    link.close(reason)
