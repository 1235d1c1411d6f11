"""Roles, areas, the edit log and chat, on a server that trusts no client."""

import pytest
from network import place, to_place
from scenes import BLOCKS, above, line
from survivors import look_at

from planetcraft import Cell, Controls, PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.community import edit_log
from planetcraft.game.survivor import Vitals
from planetcraft.net.protocol import Inputs
from planetcraft.net.server.server import Server
from planetcraft.storage.world_list import WorldRequest

STONE = BLOCKS.id_of("stone")


def ahead(party, steps=2, side=0):
    return line(party.world, party.cell, side, steps + 1)[-1][0]


def move(party, client, cell):
    party.ask(client, to_place(party.world._lattice, cell))


def smash(party, client, cell, up=0.0):
    look_at(client.world, client.player, cell, up)
    return party.ask(client, c.Attack())


def sphere(party, client, cell, radius=2):
    look_at(client.world, client.player, above(cell, -1), up=0.49)
    return party.ask(
        client, c.FillAround(state=STONE, figure="sphere", hollow=False, radius=radius, height=1)
    )


def test_a_visitor_can_open_a_door_and_change_nothing(party):
    party = party("middle")
    guest, door = party.join("guest", "visitor"), ahead(party)
    party.world.set_block(door, "oak_door")
    party.run(0.5)
    look_at(guest.world, guest.player, above(door))
    party.ask(guest, c.Use())
    assert party.world.state(door)["open"]
    floor = above(ahead(party, 2, side=2), -1)
    for answer in (
        smash(party, guest, floor, 0.49),
        sphere(party, guest, floor),
        party.ask(guest, c.Undo()),
    ):
        assert answer == "a visitor can only look round"
    assert guest.world.block(floor) == party.world.block(floor) == "grass"


def test_only_an_owner_rules_the_world(party):
    party = party()
    one, boss = party.join("one"), party.join("boss", "owner")
    for command in (
        *(c.SetHour(1), c.SetMode("survival"), c.SetDifficulty("hard"), c.SetRole("one", "owner")),
        *(c.Expel("boss"), c.Unban("one"), c.Rollback("boss", 9), c.ShowInvite(), c.Admit("x")),
    ):
        assert party.ask(one, command) == "only an owner of this world can do that"
        party.run(0.5)
    assert (
        party.ask(boss, c.SetMode("survival")) == "Mode: survival"
        and one._session.player.mode == "survival"
    )
    assert party.ask(one, c.SetFlying(True)) == "that is not possible in survival"
    old = party.server.invite
    assert (
        party.ask(boss, c.ShowInvite(renews=True))
        == f"Invite: {party.server.invite}"
        != f"Invite: {old}"
    )
    with pytest.raises(PlanetcraftError, match="you have been banned"):
        party.ask(boss, c.Expel("ONE", bans=True))
    party.clients.remove(one)
    with pytest.raises(PlanetcraftError, match="banned"):
        party.server._listener.checked_name("another name", "one")


@pytest.mark.parametrize("site", ["flat", "edge"])
def test_an_area_keeps_out_hands_and_tools_until_one_is_trusted(party, site):
    party = party(site)
    one, two = party.join("one"), party.join("two")
    assert "everyone arrives" in party.ask(one, c.Protect(3))
    move(party, one, ahead(party, 6))
    party.ask(one, c.Protect(3))
    inside, outside = above(ahead(party, 4), -1), above(ahead(party, 2), -1)
    assert smash(party, two, inside, 0.49) == "one has protected this area"
    sphere(party, two, above(outside), radius=2)
    assert [two.world.block(it) for it in (inside, outside)] == ["grass", "stone"]
    party.ask(two, c.Undo())
    move(party, two, ahead(party, 5))
    assert party.ask(two, c.Unprotect()) == "this area is one's"
    party.ask(one, c.Trust("Two"))
    smash(party, two, inside, 0.49)
    assert party.world.block(inside) == "air"


@pytest.mark.parametrize("site", ["flat", "edge"])
def test_a_nuisance_is_found_and_rolled_back_even_after_a_restart(party, site):
    party = party(site)
    one, pest = party.join("one"), party.join("pest")
    sign, pit, since = ahead(party, 2), above(ahead(party, 2, side=1), -1), ahead(party, 2, side=2)
    place(one, sign, "oak_sign")
    party.ask(one, c.WriteSign(sign, "Ours"))
    smash(party, pest, sign, up=0.2)
    smash(party, pest, pit, 0.49)
    place(pest, since, "lava")
    place(one, since, "lamp")
    sphere(party, pest, ball := ahead(party, 14, side=3))
    party.session.flush()
    party.stop()
    party.start(WorldRequest(party.path))
    party.run(2)
    look_at(one.world, one.player, above(ball))
    assert party.ask(one, c.Who()) == "pest placed stone, just now"
    assert party.order(c.Rollback("pest", 0)).startswith("Put back 0 ")
    party.order(c.Rollback("PEST", 5))
    party.run(1)
    found = [one.world.block(it) for it in (sign, pit, since, ball)]
    assert found == ["oak_sign", "grass", "lamp", "air"]
    assert one.world._chunks.block_data(sign) == b"Ours"


def test_the_log_drops_its_oldest_pages(party, monkeypatch):
    monkeypatch.setattr(edit_log, "_PAGE_BYTES", 100)
    monkeypatch.setattr(edit_log, "MOST_BYTES", 400)
    party = party(delay=0, jitter=0)
    one, cell = party.join("one"), ahead(party)
    for _ in range(15):
        place(one, cell, "brick")
        look_at(one.world, one.player, cell)
        one._session.send(c.Attack())
        party.run(0.1)
    log = party.game.edit_log
    assert sum(map(len, log.sealed.values())) <= 400 and min(log.sealed) > 5


def test_chat_is_one_plain_line(party):
    party = party()
    one, two = party.join("one"), party.join("two")
    one.say("%s {0}\n\x1b[2J\u202e<b>'; ö")
    party.run(1)
    two.wait(0)
    assert two.chat == [("one", "%s {0} [2J<b>'; ö")]
    with pytest.raises(PlanetcraftError, match="at most 256"):
        one.say("x" * 257)


def test_a_changed_client_is_no_faster_and_does_not_hang_in_the_air(party):
    party = party("flat", delay=0, jitter=0)
    cheat = party.join("cheat")
    party.clients.clear()
    truth, link = party.truth(cheat), cheat._session._admission.link
    peer, start = party.server.peers[truth.id], truth.position
    link.send(Inputs(peer._sent, 128, [c.SetControls(Controls(forward=1))]))
    party.run(4, lambda: link.send(Inputs(peer._sent, 128, [None] * 5)))
    assert 4.0 < (truth.position[0] - start[0]) / 4 < 4.3 * 1.02 + 0.1
    truth.collider = truth.collider._replace(layer=140.0)
    party.run(2)
    assert truth.collider.layer == 128
    party.clients.append(cheat)


@pytest.mark.parametrize(
    ("forged", "reason"),
    [
        ([c.Say("spam")] * 50, "commands came too fast"),
        ([c.SetBlock("planet", (0, 0, 0, 128), 1)], "made no sense"),
        ([c.Advance(1)], "made no sense"),
        ([c.Attack(float("nan"))], "made no sense"),
        ([None] * 1001, "made no sense"),
    ],
)
def test_passing_a_limit_ends_that_link_alone(party, forged, reason):
    party = party(delay=0, jitter=0)
    one, cheat = party.join("one"), party.join("cheat")
    cheat._session._admission.link.send(Inputs(cheat._session._follower.updates, 128, forged))
    with pytest.raises(PlanetcraftError, match=reason):
        party.run(0.5)
    party.clients.remove(cheat)
    place(one, cell := ahead(party), "brick")
    party.run(0.5)
    assert party.world.block(cell) == "brick" and one.players == ()


def test_an_honest_client_holds_itself_to_the_limits(party):
    party = party()
    one = party.join("one")
    assert party.ask(one, *[c.Say("hello")] * 60) == "that is too much at once; wait a moment"
    assert party.ask(one, c.Stack("up", 10**12)) == "that is beyond what a server takes"
    assert party.server.peers


def test_a_grave_opens_only_to_its_own_player(party):
    party = party(mode="survival")
    one, two = party.join("one"), party.join("two")
    party.give(one, diamond=3)
    party.truth(one).vitals = Vitals(health=0.0)
    party.run(1)
    grave = Cell(*party.truth(one).graves[0].cell)
    for client, answer in ((two, "this is the grave of one"), (one, "")):
        assert party.ask(client, c.Transfer(grave, "diamond", 3, stores=False)) == answer
    assert (one.player.inventory, two.player.inventory) == ({"diamond": 3}, {})


def test_a_visitor_neither_shears_nor_feeds(party):
    party = party("middle", mode="survival")
    guest, cell = party.join("guest", "visitor"), ahead(party, 1)
    for items in ({}, {"wheat": 1}):
        party.give(guest, **items)
        party.order(c.Spawn("planet", cell, "sheep"))
        look_at(guest.world, guest.player, cell)
        assert party.ask(guest, c.Use()) == "a visitor can only look round"


def test_a_refused_undo_keeps_its_step(party):
    party = party("middle")
    one, floor = party.join("one"), above(ahead(party), -1)
    smash(party, one, floor, 0.49)
    boss = party.join("boss", "owner")
    party.ask(boss, c.Protect(5))
    assert party.ask(one, c.Undo()) == "boss has protected this area"
    party.ask(boss, c.Unprotect())
    party.ask(one, c.Undo())
    assert party.world.block(floor) == "grass"


def test_a_figure_and_a_stack_are_held_to_the_shared_limit(party):
    party = party("flat")
    one, floor = party.join("one"), above(ahead(party), -1)
    assert "limit is 4,194,304" in sphere(party, one, above(floor), radius=90)
    party.ask(one, c.MarkCorner(), c.MarkCorner())
    party.ask(one, c.StretchSelection("north", 99), c.StretchSelection("up", 99))
    assert "limit is 4,194,304" in party.ask(one, c.Stack("east", 500))


def test_a_world_that_is_no_longer_shared_has_no_invite(party):
    party = party()
    party.server.close(is_final=True)
    with pytest.raises(PlanetcraftError, match="not shared"):
        party.order(c.ShowInvite(renews=True))
    party.server = Server(party.session, "127.0.0.1", 0)
    party.order(c.ShowInvite(renews=True))
    assert party.game.members.invites == 1
