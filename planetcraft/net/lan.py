"""Finding games on the local network, by multicast DNS. An advert holds no secret."""

import ipaddress
import logging
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import psutil

from planetcraft.limits import LONGEST_NAME
from planetcraft.names import plain_text
from planetcraft.net.invite import FINGERPRINT_BYTES, Invite

if TYPE_CHECKING:
    from zeroconf import ServiceStateChange, Zeroconf

_SERVICE = "_planetcraft._tcp.local."
_MOST_GAMES = 50
_log = logging.getLogger(__name__)


class LanGame(NamedTuple):
    title: str
    invite: Invite


def own_addresses() -> list[str]:
    """Of this machine's networks that are up. Those of a home come first."""
    stats = psutil.net_if_stats()
    found = [
        it.address
        for name, its in psutil.net_if_addrs().items()
        for it in its
        if it.family == socket.AF_INET and name in stats and stats[name].isup
        if not ipaddress.ip_address(it.address).is_loopback
    ]
    return sorted(
        found, key=lambda it: (not it.startswith("192.168."), it.startswith(("169.", "172.")))
    )


class Advert:
    def __init__(self, title: str, invite: Invite, addresses: list[str]) -> None:
        self._zeroconf: Zeroconf | None = None
        # Making sure that its name is free takes a second or two.
        self._starter = ThreadPoolExecutor(1)
        self._starter.submit(self._start, title, invite, addresses)

    def close(self) -> None:
        self._starter.shutdown()
        if self._zeroconf:
            self._zeroconf.close()

    def _start(self, title: str, invite: Invite, addresses: list[str]) -> None:
        from zeroconf import Error, ServiceInfo, Zeroconf

        name = f"{invite.fingerprint[:6].hex()}-{invite.port}"
        facts = {"title": title[:LONGEST_NAME], "fingerprint": invite.fingerprint.hex()}
        info = ServiceInfo(
            _SERVICE,
            f"{name}.{_SERVICE}",
            invite.port,
            properties=facts,
            server=f"{name}.local.",
            parsed_addresses=addresses,
        )
        try:
            self._zeroconf = Zeroconf(addresses)
            self._zeroconf.register_service(info)
        except (Error, OSError) as error:
            _log.warning("The game is not listed on the LAN, but its invite works: %r", error)


class Browser:
    """It asks the network from when it is made until it is closed."""

    def __init__(self) -> None:
        from zeroconf import ServiceBrowser, Zeroconf

        self._found, self._lock = dict[str, LanGame](), threading.Lock()
        self._zeroconf: Zeroconf | None = None
        if addresses := own_addresses():
            with suppress(OSError):
                self._zeroconf = Zeroconf(addresses)
                ServiceBrowser(self._zeroconf, _SERVICE, handlers=[self._on_change])

    @property
    def games(self) -> list[LanGame]:
        with self._lock:
            return sorted(self._found.values())

    def close(self) -> None:
        if self._zeroconf:
            self._zeroconf.close()

    def _on_change(
        self, zeroconf: "Zeroconf", service_type: str, name: str, state_change: "ServiceStateChange"
    ) -> None:
        game = None if state_change.name == "Removed" else _game_named(zeroconf, name)
        with self._lock:
            self._found.pop(name, None)
            if game and len(self._found) < _MOST_GAMES:
                self._found[name] = game


def _game_named(zeroconf: "Zeroconf", name: str) -> LanGame | None:
    from zeroconf import Error

    with suppress(Error, ValueError):
        if info := zeroconf.get_service_info(_SERVICE, name):
            facts = info.decoded_properties
            fingerprint = bytes.fromhex(facts.get("fingerprint") or "")
            # Anyone can advertise anything, so it must not lead off the local network.
            hosts = [it for it in info.parsed_addresses() if ipaddress.ip_address(it).is_private]
            if hosts and info.port and len(fingerprint) == FINGERPRINT_BYTES:
                title = plain_text(facts.get("title") or "")[:LONGEST_NAME]
                return LanGame(title, Invite(hosts[0], info.port, fingerprint))
    return None
