"""A server and its clients in one thread, on wires with a seeded delay and a clock of their own."""

import random
from collections import deque
from types import SimpleNamespace

from scenes import REGISTRY, SITES, above
from survivors import look_at

from planetcraft import World
from planetcraft.api.client import Client
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR, PLANET, TICK
from planetcraft.game.events import Refusal, Reply
from planetcraft.game.pose import Pose
from planetcraft.net import pacing, protocol
from planetcraft.net.client import session as client_session
from planetcraft.net.client.connection import _LIMITS, Admission
from planetcraft.net.link import Link
from planetcraft.net.server.listener import _MEMBER, Arrival
from planetcraft.net.server.server import Server
from planetcraft.physics.collider import standing_in
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest


class Wire:
    """One direction. Like TCP, it keeps the order however the delay varies."""

    def __init__(self, party, receiver):
        self.party, self.receiver, self.on_way, self.is_held = party, receiver, deque(), False

    def write(self, data):
        party = self.party
        self.on_way.append((party.now + party.delay + party.jitter * party.pick.random(), data))

    def close(self):
        self.write(None)

    def get_write_buffer_size(self):
        return 0

    def deliver(self):
        while self.on_way and self.on_way[0][0] <= self.party.now and not self.is_held:
            data = self.on_way.popleft()[1]
            self.receiver.data_received(data) if data else self.receiver.connection_lost(None)


class Dialler:
    """In place of a `Connection`, from after the greeting."""

    def __init__(self, party, name):
        self.party, self.name, self.admissions = party, name, deque()
        self.failure, self.is_waiting, self.link = None, False, None

    def dial(self, persists):
        self.link, far = Link(False, _LIMITS), Link(True, _MEMBER)
        self.up, self.down = Wire(self.party, far), Wire(self.party, self.link)
        self.link.connection_made(self.up)
        far.connection_made(self.down)
        self.party.wires += [self.up, self.down]
        self.party.dialling.append(self)
        self.party.server._listener.arrivals.append(Arrival(far, self.name, self.name, "a wire"))

    def greet(self):
        if data := self.link.take():
            welcome, records = (
                protocol.decode(data, protocol.Welcome),
                self.party.server._listener._records,
            )
            self.admissions.append(Admission(self.link, welcome, records))
            self.party.dialling.remove(self)

    def send(self, link, message):
        link.send(message)

    def hang_up(self, link, reason):
        link.close(reason)

    def close(self):
        self.link.close("it left")


class Party:
    def __init__(self, monkeypatch, folder, site="edge", delay=0.15, jitter=0.06, **label):
        self.delay, self.jitter, self.pick, self.now = delay, jitter, random.Random(1), 0.0
        self.wires, self.dialling, self.clients, self.path = [], [], [], folder / "shared"
        clock = SimpleNamespace(monotonic=lambda: self.now, sleep=lambda seconds: self.run(TICK))
        for module in (pacing, client_session):
            monkeypatch.setattr(module, "time", clock)
        monkeypatch.setattr(client_session, "Connection", lambda _, name, __: Dialler(self, name))
        size, cell = SITES[site]
        label = {"title": "Ours", "size": size, "seed": 1, "terrain": "level"} | label
        self.start(WorldRequest(self.path, WorldMetadata(**label)))
        self.cell = above(self.world._chunks.surface(*cell[:3]))
        self.game.start = Pose(*standing_in(self.world._lattice, self.cell, 0.0, 0.0)[:3])

    def start(self, request):
        self.session = Session.open(request, REGISTRY)
        self.server = Server(self.session, "127.0.0.1", 0)
        self.world, self.game = World(self.session.saved), self.session.saved.game

    def stop(self):
        self.server.close()
        self.session.close()

    def close(self):
        for client in self.clients:
            client._session.is_linked = False
            client.close()
        self.stop()

    def join(self, name, role=None):
        client = Client(client_session.RemoteSession(self.server.invite, name, REGISTRY))
        self.clients.append(client)
        if role:
            self.order(c.SetRole(name, role))
            self.run(0.5)
        return client

    def order(self, command):
        return self.session.saved.simulation.execute(OPERATOR, command)

    def truth(self, client):
        return self.game.players[client._session.player.id]

    def give(self, client, **items):
        for item, count in items.items():
            self.order(c.Give(self.truth(client).id, item, count))
        self.run(0.5)

    def run(self, seconds, each_tick=lambda: None):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            for wire in self.wires:
                wire.deliver()
            self.session.step(TICK)
            for dialler in list(self.dialling):
                dialler.greet()
            for client in self.clients:
                client._session.step(TICK)
            each_tick()

    def ask(self, client, *commands):
        """Return the last reply or refusal, once the server has had time to answer."""
        events, answers = client._session.game.subscribe(), [""]
        for command in commands:
            client._session.send(command)
        self.run(1)
        for event in events.take():
            if isinstance(event, Reply | Refusal):
                answers.append(str(event[2]))
        return answers[-1]


def place(client, cell, item):
    client.player.hold(item)
    look_at(client.world, client.player, above(cell, -1), up=0.49)
    client.player.use()


def to_place(lattice, cell, body=PLANET, flying=False):
    return c.Teleport(Pose(*standing_in(lattice, cell, 0.0, 0.0)[:3], flying=flying, body=body))
