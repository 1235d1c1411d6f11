"""Both ends of a link, given messages of the right form with any values, and with bytes changed."""

import math
import os
import random
import zlib
from contextlib import suppress

import msgspec
import pytest
from msgspec import inspect
from network import place
from scenes import line

from planetcraft import PlanetcraftError
from planetcraft.errors import ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.constants import PLANET, TICK
from planetcraft.net import protocol
from planetcraft.net.client.connection import _LIMITS
from planetcraft.net.client.replica import Replica
from planetcraft.net.invite import Invite, read_invite
from planetcraft.net.link import Link
from planetcraft.net.pacing import Allowance
from planetcraft.scene.entity_models import animal_boxes

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
INTEGERS = (
    0,
    0,
    1,
    1,
    2,
    3,
    5,
    9,
    40,
    41,
    63,
    127,
    128,
    255,
    256,
    -1,
    -7,
    2**16,
    2**31,
    -(2**31),
    2**63,
)
FLOATS = (
    0.0,
    0.0,
    0.5,
    1.0,
    -1.0,
    1e-300,
    40.0,
    128.0,
    1e4,
    1e8,
    -1e8,
    2e9,
    1e300,
    math.nan,
    math.inf,
)
WORDS = (
    "",
    "planet",
    "planet",
    "moon",
    "brick",
    "planks",
    "one",
    "other",
    "\x00\n",
    "%s{}",
    "../x",
    "é" * 300,
)


def any_value(kind, pick):
    """As MessagePack would hold it. Most keep to the type's bounds, to get past the decoder."""
    match kind:
        case inspect.UnionType():
            return any_value(pick.choice(kind.types), pick)
        case inspect.LiteralType():
            return pick.choice(kind.values)
        case inspect.IntType() | inspect.FloatType():
            numbers = INTEGERS if isinstance(kind, inspect.IntType) else FLOATS
            low, high = (-math.inf if kind.ge is None else kind.ge), kind.le or kind.lt or math.inf
            allowed = [
                it for it in (*numbers, kind.ge, kind.le) if it is not None and low <= it <= high
            ]
            return pick.choice(allowed if pick.random() < 0.98 else numbers)
        case inspect.BoolType():
            return pick.random() < 0.5
        case inspect.StrType():
            return pick.choice(WORDS)
        case inspect.BytesType():
            return pick.choice([b"", pick.randbytes(35), zlib.compress(pick.randbytes(2))])
        case inspect.TupleType():
            return [any_value(it, pick) for it in kind.item_types]
        case inspect.CollectionType():
            return [
                any_value(kind.item_type, pick) for _ in range(kind.min_length or pick.randrange(3))
            ]
        case inspect.DictType():
            return {any_value(kind.key_type, pick): any_value(kind.value_type, pick)}
        case inspect.StructType() | inspect.NamedTupleType() | inspect.DataclassType():
            values = {it.name: any_value(it.type, pick) for it in kind.fields}
            if isinstance(kind, inspect.NamedTupleType) or getattr(kind, "array_like", False):
                tag = getattr(kind, "tag", None)
                return [tag] * (tag is not None) + [*values.values()]
            return values
    return None


def mutated(value, pick):
    """With one part of it, somewhere inside, replaced."""
    if isinstance(value, list | dict) and value and pick.random() < 0.95:
        key = pick.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], pick)
        return value
    if isinstance(value, bytes) and value:
        return with_bytes_changed(value, pick)
    return pick.choice(
        {int: INTEGERS, float: FLOATS, str: WORDS}.get(type(value), (None, True, []))
    )


def with_bytes_changed(data, pick):
    data = bytearray(data)
    for _ in range(pick.choice([1, 1, 3])):
        data[pick.randrange(len(data))] = pick.randrange(256)
    return bytes(data[: pick.choice([None, None, None, pick.randrange(len(data))])]) or b"\xc1"


@pytest.mark.parametrize(
    ("site", "mode"), [("flat", "creative"), ("corner", "creative"), ("edge", "survival")]
)
def test_no_input_is_a_fault_on_the_server(party, site, mode, caplog, monkeypatch):
    # The real limits on a selection would allow fills that take minutes.
    monkeypatch.setattr("planetcraft.planet.box.MOST_CELLS", 2**14)
    party, pick, accepted = party(site, 0, 0, mode=mode), random.Random(site), 0
    party.join("other")
    one = party.join("one", "owner")
    party.clients.clear()
    peer, kind = party.server.peers[party.truth(one).id], inspect.type_info(protocol.Input)
    monkeypatch.setattr(party.server, "_carry_out", lambda event: None)
    peer._inputs.allowance = Allowance(math.inf, 0)
    for _ in range(4 * ROUNDS):
        data = msgspec.msgpack.encode([peer._sent, 128, [any_value(kind, pick), None]])
        data = with_bytes_changed(data, pick) if pick.random() < 0.15 else data
        with suppress(ProtocolError):
            peer._accept(protocol.decode(data, protocol.Inputs))
            peer._inputs.feed(0.2)
            accepted += 1
        peer.player.role = "owner"
        party.session.saved.simulation.finish()
        party.run(TICK)
        assert all(map(math.isfinite, peer.player.position))
    assert accepted > 2 * ROUNDS and not [it for it in caplog.records if it.levelname == "ERROR"]
    assert len(party.server.peers) == 2 and party.session.flush()
    party.clients.append(one)


@pytest.mark.parametrize("site", ["flat", "corner"])
def test_no_update_is_a_fault_on_the_client(party, site, monkeypatch):
    party, pick, real = party(site, 0, 0), random.Random(site), []
    take = Link.take

    def recorded(link):
        if (data := take(link)) and data[1] == 0 and link._inflater:
            real.append(data)
        return data

    monkeypatch.setattr(Link, "take", recorded)
    other, cells = party.join("other"), [it for it, _ in line(party.world, party.cell, 0, 5)]
    place(other, cells[2], "chest")
    party.order(c.Spawn(PLANET, cells[3], "cow"))
    party.run(0.5)
    real.clear()
    party.clients.remove(other)
    session = party.join("one")._session
    party.ask(party.clients[0], c.Say("hello"), c.MarkCorner(), c.MarkCorner(), c.Copy(), c.Use())
    party.clients.append(other)
    monkeypatch.setattr(Link, "take", take)
    follower, kind, survived = session._follower, inspect.type_info(protocol.Update), 0
    real.sort(key=len, reverse=True)
    for _ in range(3 * ROUNDS):
        update = msgspec.msgpack.decode(pick.choice(real[:6]))
        if pick.random() < 0.3:
            update += [[]] * (14 - len(update))
            index = pick.randrange(min(len(update) - 1, len(kind.fields)))
            update[index + 1] = any_value(kind.fields[index].type, pick)
        else:
            update = mutated(update, pick)
        follower.start_again(session._admission.welcome)
        with suppress(PlanetcraftError):
            follower.take(protocol.decode(real[0], protocol.Update))
            follower.prediction.count = update[5][0] if _has_own(update) else 0
            follower.take(protocol.decode(msgspec.msgpack.encode(update), protocol.Update))
            for _ in range(4):
                follower.prediction.run(None)
                follower.tick()
            follower._show(protocol.decode(msgspec.msgpack.encode(update), protocol.Update))
            follower.tick()
            animal_boxes(session.game, PLANET)
            assert all(
                math.isfinite(at) for it in session.game.players.values() for at in it.gaze().eye
            )
            survived += 1
    assert survived > ROUNDS // 2


def _has_own(update):
    return (
        isinstance(update, list)
        and len(update) > 5
        and isinstance(update[5], list)
        and update[5]
        and isinstance(update[5][0], int)
    )


def test_no_terrain_from_a_server_is_a_fault(party):
    party, pick = party(terrain="default"), random.Random(3)
    session = party.join("one")._session
    admission, refused = session._admission, 0
    for _ in range(ROUNDS // 20):
        name = pick.choice(list(admission.records))
        changed = mutated(msgspec.json.decode(admission.records[name]), pick)
        try:
            Replica(
                session.game.registry,
                admission._replace(
                    records=admission.records | {name: msgspec.json.encode(changed)}
                ),
            )
        except PlanetcraftError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    "stream",
    [
        b"\xff" * 8,
        (9 + 2**31).to_bytes(4) + b"not zlib!",
        (len(bomb := zlib.compress(bytes(2**25))) + 2**31).to_bytes(4) + bomb,
    ],
    ids=["too long", "not packed", "unpacks to too much"],
)
def test_a_stream_past_its_limits_ends_the_link(stream):
    link = Link(False, _LIMITS)
    link.data_received(stream)
    assert link.is_broken and link.take() is None


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "home.example"])
def test_an_invite_is_read_however_it_was_passed_on(host):
    invite = Invite(host, 9, bytes(range(16)), bytes(range(14)))
    for text in (f"{invite}", f" “{invite}”\r\n", f"Come! <{invite}>.", str(invite).upper()):
        assert read_invite(text) == invite
    for text in (str(invite)[:-1], f"{invite}a", str(invite).replace(":9/", ":99999/"), "", None):
        with pytest.raises(PlanetcraftError, match="not a whole invite"):
            read_invite(text)
