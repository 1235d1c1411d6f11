"""What a client sees and feels over a slow, uneven link."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
from network import place, to_place
from PIL import Image
from scenes import BLOCKS, REGISTRY, above, everywhere, line
from survivors import look_at, lying

from planetcraft import Controls
from planetcraft.game import commands as c
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.events import BlockEvent
from planetcraft.game.items.stacks import CURSOR, OWN_SLOTS, Stack
from planetcraft.game.state import Clipboard
from planetcraft.net.client.prediction import Prediction
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.storage.real_planets import with_heightmap
from planetcraft.storage.world_list import WorldRequest
from planetcraft.world.volume import Volume

BRICK = BLOCKS.id_of("brick")


@pytest.fixture
def corrections(monkeypatch):
    """How far each correction has moved a player."""
    moved, replay = [], Prediction._replay

    def measured(self, *details):
        before = self._player.position
        replay(self, *details)
        moved.append(math.dist(before, self._player.position))

    monkeypatch.setattr(Prediction, "_replay", measured)
    return moved


def ahead(party, steps=2, side=0):
    return line(party.world, party.cell, side, steps + 1)[-1][0]


@everywhere
def test_a_wild_walk_answers_at_once_and_is_never_corrected(party, corrections, site):
    party, pick = party(site), random.Random(2)
    one = party.join("one")
    party.run(1)
    corrections.clear()
    start, one.player.controls = one.player.position, Controls(forward=1)
    party.run(2 * TICK)
    assert one.player.position != start
    for _ in range(12):
        keys = (pick.random() < 0.4 for _ in range(3))
        one.player.controls = Controls(pick.choice([1, 1, -1]), pick.choice([0, 1]), *keys)
        party.run(0.3, lambda: one._session.send(c.Turn(pick.uniform(-0.1, 0.2), 0.01)))
    one.player.controls = Controls()
    party.run(1.5)
    assert not corrections
    assert one.player.position == pytest.approx(party.truth(one).position, abs=1e-4)


@pytest.mark.parametrize("site", ["flat, far out", "corner"])
def test_another_is_seen_to_walk_evenly(party, site):
    party = party(site)
    one, two = party.join("one"), party.join("two")
    one.player.controls, seen = Controls(forward=1), []
    party.run(4)
    party.run(4, lambda: seen.append(two.players[0].position))
    steps = np.array([math.dist(*it) for it in pairwise(seen)]) / (4.3 * TICK)
    assert np.mean(np.abs(steps - 1) < 0.15) > 0.9 and steps.max() < 1.8
    one.close()
    party.clients.remove(one)
    party.run(1)
    assert two.players == ()


def test_a_correction_is_spread_over_many_frames(party):
    party = party("flat")
    one, eyes = party.join("one"), []
    party.run(1)
    truth = party.truth(one)
    truth.collider = truth.collider._replace(
        ground=tuple(np.add(truth.collider.ground, (1, 0, 0)).tolist())
    )
    party.run(2, lambda: eyes.append(one.player.eye))
    assert 0.05 < max(math.dist(*it) for it in pairwise(eyes)) < 0.15
    assert eyes[-1] == pytest.approx(truth.gaze().eye, abs=0.01)


@everywhere
def test_an_edit_shows_at_once_never_flickers_and_reaches_the_others(party, site):
    party = party(site)
    one, two = party.join("one"), party.join("two")
    cell, shown, heard = ahead(party), [], [it._session.game.subscribe() for it in (one, two)]
    place(one, cell, "oak_door")
    party.run(0.1, lambda: shown.append(one.world.state(cell).get("open")))
    look_at(one.world, one.player, cell)
    one.player.use()
    party.run(1.5, lambda: shown.append(one.world.state(cell).get("open")))
    assert shown == [False] * 6 + [True] * 90
    assert two.world.state(above(cell)) == party.world.state(above(cell)) != {}
    for events in heard:
        assert [it.action for it in events.take() if isinstance(it, BlockEvent)] == [
            "place",
            "open",
        ]


def test_of_two_edits_to_one_cell_both_end_with_the_server_s(party):
    party = party()
    one, two, cell = party.join("one"), party.join("two"), ahead(party)
    place(one, cell, "brick")
    place(two, cell, "lamp")
    assert (one.world.block(cell), two.world.block(cell)) == ("brick", "lamp")
    party.run(1.5)
    for near in (cell, above(cell), *party.world.neighbors(cell)):
        assert one.world.block(near) == two.world.block(near) == party.world.block(near)
        assert one.world.light(near) == party.world.light(near)


def test_digging_and_crafting_answer_at_once_and_are_not_taken_back(party):
    party = party(mode="survival")
    one, cell, shown = party.join("one"), ahead(party, 1), []
    party.world.set_block(cell, "log")
    party.give(one, log=1)
    one.player.craft("planks")
    one._session.send(c.ClickSlot(0))
    assert one._session.player.slots[CURSOR] == Stack("planks", 4)
    look_at(one.world, one.player, cell)
    one.player.controls = Controls(attack=True)
    party.run(
        2.8, lambda: shown.append((one.world.block(cell), one._session.player.slots[CURSOR].count))
    )
    assert set(shown[:142]) == {("log", 4)} and set(shown[145:]) == {("air", 4)}
    one.player.controls = Controls()
    party.run(1.5)
    assert one.player.inventory == {"planks": 4, "log": 1}


def test_a_chest_s_contents_are_told_only_to_one_who_opens_it(party):
    party = party(mode="survival")
    one, two, cell = party.join("one"), party.join("two"), ahead(party)
    party.give(one, chest=1, diamond=9)
    place(one, cell, "chest")
    look_at(one.world, one.player, cell)
    party.ask(one, c.Use(), c.QuickMove(1))
    late = party.join("late")
    assert [it.world.contents(cell) for it in (one, two, late)] == [{"diamond": 9}, {}, {}]
    look_at(two.world, two.player, cell)
    party.ask(two, c.Use())
    for client in (one, two):
        client._session.send(c.QuickMove(OWN_SLOTS))
        assert client.player.inventory == {"diamond": 9}
    party.run(1)
    assert sum(it.player.inventory.get("diamond", 0) for it in (one, two)) == 9


def test_mobs_and_drops_are_seen_where_they_are_and_can_be_hit(party):
    party = party("corner", mode="survival")
    one, events = party.join("one"), party.game.subscribe()
    party.give(one, iron_sword=1, brick=3)
    party.order(c.Spawn(PLANET, ahead(party), "cow"))
    party.ask(one, c.DropItem(1, whole=True))
    assert lying(one.world) == {"brick": 3}
    (seen,), (truth,) = one.world.animals, party.world.animals
    assert seen.kind == "cow" and math.dist(seen.position, truth.position) < 1
    one.player.face(np.add(seen.position, 0.6 * np.array(one.player.up)) - one.player.eye)
    one.player.controls = Controls(attack=True)
    party.run(0.1)
    one.player.controls = Controls()
    party.run(1)
    assert [it.subject for it in events.take() if getattr(it, "action", "") == "hit"] == ["cow"]
    party.game.entities.remove(party.game.entities.rows["id"] > 0)
    party.run(1)
    assert not one.world.animals and not lying(one.world)


def test_water_flows_and_time_passes_for_everyone(party):
    party = party()
    one = party.join("one")
    place(one, source := ahead(party, 3), "water")
    party.world.hour = 3
    party.run(4)
    for cell in party.world.neighbors(source)[:4]:
        assert one.world._chunks.block(cell) == party.world._chunks.block(cell) != 0
    assert one.world.hour == pytest.approx(party.world.hour, abs=0.02)


def test_each_has_their_own_pastes_and_undo(party):
    party = party("middle")
    one, two = party.join("one"), party.join("two")
    look_at(one.world, one.player, above(corner := ahead(party, 4), -1), up=0.49)
    model = Clipboard(Volume(np.full((3, 2, 4), BRICK, np.uint16)), "hut", {})
    party.ask(one, c.HoldModel(model), c.TurnModel(1))
    assert one._session.player.clipboard.volume.extent == (2, 3, 4)
    assert party.ask(one, c.Use()) == "Placed 24 blocks"
    place(two, lamp := ahead(party, 2, side=2), "lamp")
    party.run(1)
    assert two.world.block(above(corner, 3)) == "brick"
    party.ask(one, c.Undo())
    assert [two.world.block(it) for it in (above(corner, 3), lamp)] == ["air", "lamp"]


@pytest.mark.parametrize("body", [PLANET, MOON])
def test_a_far_build_is_sent_as_a_surface_and_whole_once_one_is_near(party, body):
    party = party("middle", size=512)
    one, world = party.join("one"), party.world if body == PLANET else party.world.moon
    copy = one.world if body == PLANET else one.world.moon
    tower = above(world._chunks.surface(3, 70, 70))
    for name in ("brick", "lamp"):
        world.set_block(tower, name)
        party.session.flush()
        party.run(8)
        (diff,) = copy._chunks.saved_diffs(ChunkKey(3, 0, 0), 32, ())
        assert (diff.i[0], BLOCKS.names[diff.values[1, 0]], copy.block(tower)) == (70, name, "air")
        party.ask(one, to_place(world._lattice, above(tower, 4), body, flying=True))
        assert (one.player.body, copy.block(tower)) == (body, name)
        party.ask(one, to_place(party.world._lattice, party.cell))


def test_a_planet_from_a_height_map_is_the_same_for_a_client(party, tmp_path):
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (32, 64), np.uint8)).save("map.png")
    party = party(terrain="default")
    request = WorldRequest(tmp_path / "mapped", party.session.saved.metadata)
    party.stop()
    party.start(with_heightmap(request, tmp_path / "map.png", 0.3, REGISTRY))
    one, key = party.join("one"), ChunkKey(2, 1, 1)
    assert np.array_equal(
        one.world._chunks.snapshot(key).states, party.world._chunks.snapshot(key).states
    )


def test_a_client_that_stalls_is_sent_little_slows_nobody_and_catches_up(party):
    party = party()
    one, slow = party.join("one"), party.join("slow")
    slow._session._connection.down.is_held = True
    peer, cells = party.server.peers[party.truth(slow).id], []
    for step in range(40):
        party.world.set_block(cell := above(ahead(party, 3), step), "brick")
        party.run(0.2)
        cells.append(cell)
    assert one.world.block(cells[-3]) == "brick" and len(peer._in_flight) <= 60
    slow._session._connection.down.is_held = False
    party.run(2)
    assert {slow.world.block(it) for it in cells} == {"brick"}


def test_a_dropped_link_comes_back_without_what_the_server_has_lost(party):
    party = party("flat")
    one, kept, lost = party.join("one"), ahead(party), ahead(party, 2, side=3)
    assert chunk_of(kept) != chunk_of(lost)
    place(one, kept, "brick")
    party.run(1)
    party.session.flush()
    place(one, lost, "brick")
    party.run(1)
    party.stop()
    party.start(WorldRequest(party.path))
    problems = set()
    party.run(3, lambda: problems.add(bool(one._session.problem)))
    assert problems == {False, True} and not one._session.problem
    assert (one.world.block(kept), one.world.block(lost)) == ("brick", "air")
    place(one, lost, "lamp")
    party.run(1)
    assert party.world.block(lost) == "lamp"


@pytest.mark.parametrize("pilot_leaves", [False, True])
def test_one_rocket_carries_two_to_the_moon(party, corrections, pilot_leaves):
    party = party("middle", mode="survival")
    one, two, pad = party.join("one"), party.join("two"), ahead(party, 3)
    party.give(one, rocket=1)
    place(one, pad, "rocket")
    for client in (one, two):
        party.run(3.5)
        look_at(client.world, client.player, above(pad))
        client.player.use()
    assert party.truth(one).ride.waits
    party.run(10)
    assert party.truth(two).ride.pilot == party.truth(one).id
    if pilot_leaves:
        party.clients.remove(one)
        one.close()
    party.run(27)
    assert [it.player.body for it in party.clients] == [MOON] * len(party.clients)
    assert (
        not party.truth(two).ride
        and len(party.game.rockets()) == len(two._session.game.rockets()) == 1
    )
