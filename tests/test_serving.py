"""`planetcraft serve` and `connect`, over real sockets on loopback."""

import os
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager

import pytest
from desktop import started
from scenes import REGISTRY, above

from planetcraft import PlanetcraftError, World, connect
from planetcraft.game.constants import TICK
from planetcraft.net import protocol
from planetcraft.net.invite import NO_SECRET, read_invite
from planetcraft.net.server import listener
from planetcraft.net.server.server import Server
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest


@contextmanager
def serving(port=0):
    flags = (
        "./ours.planetcraft",
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
        "--size",
        "64",
        "--terrain",
        "level",
    )
    environment = {name: it for name, it in os.environ.items() if "DISPLAY" not in name}
    command = sys.executable, "-m", "planetcraft", "serve", *flags
    with started(*command, stdin=subprocess.PIPE, env=environment) as process:
        yield process, read_invite(logged(process, "Invite: "))


def logged(process, text, typed=""):
    print(typed, file=process.stdin, flush=True)
    return next(line for line in process.stdout if text in line)


def until(client, condition):
    for _ in range(1200):
        if condition():
            return
        client.wait(0.05)
    raise AssertionError("it never happened")


def test_a_server_has_a_console_stops_cleanly_and_is_found_again(home):
    with ExitStack() as stack:
        with serving() as (process, invite):
            one = stack.enter_context(connect(str(invite), "Zoë"))
            cell = one.world.cell_at(
                [
                    at + 2 * way + 0.5 * up
                    for at, way, up in zip(
                        one.player.position, one.player.forward, one.player.up, strict=True
                    )
                ]
            )
            one.player.hold("lamp")
            one.player.face(
                [
                    at - eye
                    for at, eye in zip(
                        one.world.center(above(cell, -1)), one.player.eye, strict=True
                    )
                ]
            )
            one.player.use()
            one.say("%s\x1b[31m")
            one.wait(0.3)
            assert logged(process, "<Zoë>").endswith("<Zoë> %s[31m\n")
            assert "did you mean kick?" in logged(process, "no command", "kik Zoë")
            assert "Zoë: builder" in logged(process, "on the planet", "players")
            renewed = read_invite(logged(process, "Invite: ", "invite new"))
            with pytest.raises(PlanetcraftError, match="cancelled"):
                connect(str(invite), "late")
            if sys.platform == "win32":
                print("stop", file=process.stdin, flush=True)
            else:
                process.send_signal(signal.SIGTERM)
            assert process.wait(60) == 0 and "Saved and stopped" in process.stdout.read()
        with World.open("ours.planetcraft") as world:
            assert "lamp" in {world.block(it) for it in (cell, *world.neighbors(cell))}
        with serving(invite.port) as (process, again):
            assert again == renewed
            until(one, lambda: one.wait(0) or one._session.problem)
            until(one, lambda: not one._session.problem)
            logged(process, "Zoë disconnected", "kick zoë")
            with pytest.raises(PlanetcraftError, match="sent away"):
                until(one, lambda: False)
    stored = b"".join(it.read_bytes() for it in home.parent.glob("ours.*"))
    assert renewed.secret not in stored and b"PRIVATE" not in stored
    if sys.platform != "win32":
        assert {stat.S_IMODE(it.stat().st_mode) for it in home.glob("keys/*.pem")} == {0o600}


class Host:
    """A server in this thread, which ticks while another connects."""

    def __init__(self, stack, path, **options):
        request = WorldRequest(path, WorldMetadata("Ours", 64, 1, "level"))
        self.session = stack.enter_context(closing(Session.open(request, REGISTRY)))
        self.session.player  # noqa: B018
        self.server = stack.enter_context(
            closing(Server(self.session, "127.0.0.1", 0, "host", **options))
        )
        self.stack, self.threads = stack, stack.enter_context(ThreadPoolExecutor(1))

    def during(self, work, each_tick=lambda: None):
        job = self.threads.submit(work)
        while not job.done():
            self.session.step(TICK)
            each_tick()
            wait([job], TICK / 4)
        return job.result()

    def join(self, name, each_tick=lambda: None, **changes):
        invite = str(self.server.invite._replace(**changes))
        return self.stack.enter_context(self.during(lambda: connect(invite, name), each_tick))


@pytest.fixture
def host(tmp_path):
    with ExitStack() as stack:
        yield Host(stack, tmp_path / "ours", most_players=3)


def test_each_refusal_says_why(host, monkeypatch, tmp_path):
    def refusal(name, **changes):
        with pytest.raises(PlanetcraftError) as caught:
            host.join(name, **changes)
        return str(caught.value)

    one = host.join("one")
    assert "is not the invite's" in refusal("two", fingerprint=bytes(16))
    assert "invite is wrong" in refusal("two", secret=b"x" * 14)
    assert "need an invite" in refusal("two", secret=NO_SECRET)
    assert "1 to 24 characters" in refusal("x" * 25)
    for name in ("Player", "HOST", "server"):
        assert "someone else's" in refusal(name)
    with monkeypatch.context() as patch:
        patch.setenv("PLANETCRAFT_HOME", str(tmp_path / "another"))
        assert "someone else's" in refusal("Ｏne")  # noqa: RUF001
        patch.setattr(protocol, "PROTOCOL", 99)
        assert "another version" in refusal("two")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "no game answers" in refusal("two", port=unused.getsockname()[1])
    host.join("two")
    assert "full, with 3" in refusal("three")
    again = host.join("ONE", secret=NO_SECRET)
    host.during(lambda: until(again, lambda: len(again.players) == 2))
    assert {it.name for it in again.players} == {"host", "two"}
    with pytest.raises(PlanetcraftError, match="somewhere else"):
        host.during(lambda: until(one, lambda: False))


def test_strangers_who_never_finish_are_counted_and_let_go(host, monkeypatch):
    monkeypatch.setattr(listener, "GREETING_SECONDS", 0.3)
    greetings, most = host.server._listener.greetings, 0
    with ExitStack() as strangers:
        for _ in range(30):
            strangers.enter_context(socket.create_connection(host.server.invite[:2]))
        while not most or greetings:
            host.session.step(TICK)
            most = max(most, len(greetings))
        assert most == listener.GREETINGS_AN_ADDRESS
        monkeypatch.setattr(listener, "GREETING_SECONDS", 60)
        assert host.join("one").player.on_ground


def test_a_shared_world_does_not_pause_and_a_taken_port_is_named(host):
    host.session.step(1.0, paused=True)
    assert host.session.game.ticks == 60
    with pytest.raises(PlanetcraftError, match="something else is listening"):
        Server(host.session, *host.server.invite[:2])


LAN = """
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from planetcraft import connect
from planetcraft.content.builtin import builtin_registry
from planetcraft.game.commands import Admit
from planetcraft.net.lan import Browser
from planetcraft.net.server.server import Server
from planetcraft.storage.session import Session
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.world_list import WorldRequest

request = WorldRequest(Path("w"), WorldMetadata("Ours", 64, 1, "level"))
session = Session.open(request, builtin_registry())
server, browser = Server(session), Browser()
while not browser.games:
    time.sleep(0.1)
((title, invite),) = browser.games
print(title, invite.host, any(invite.secret))
for name, admits in (("pest", False), ("friend", True)):
    joining = ThreadPoolExecutor(1).submit(connect, str(invite), name)
    while not joining.done():
        session.step(1 / 60)
        time.sleep(0.005)
        for applicant in server.applicants:
            session.send(Admit(applicant.name, admits))
    print(joining.exception() or joining.result().player.on_ground)
browser.close()
server.close()
"""


def test_a_game_is_found_on_the_lan_and_its_host_lets_newcomers_in():
    """In a network of its own, so that nothing is sent to the real one."""
    steps = "link add lan0 type veth peer name lan1", "addr add 192.168.7.1/24 dev lan0"
    ups = (f"link set {it} up" for it in ("lo", "lan0", "lan1"))
    network = " && ".join(f"ip {it}" for it in (*steps, *ups))
    isolated = "unshare", "-rn", "sh", "-c", f'{network} && exec "$@"', "sh"
    if sys.platform != "linux" or subprocess.run([*isolated, "true"], check=False).returncode:
        pytest.skip("it needs a network namespace")
    said = subprocess.check_output([*isolated, sys.executable, "-c", LAN], text=True, timeout=120)
    assert said.splitlines() == ["Ours 192.168.7.1 False", "the host did not let you in", "True"]
