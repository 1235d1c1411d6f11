"""What a player sees of multiplayer. Servers are on loopback, and the LAN is a stand-in."""

import math
import os
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from desktop import PATIENCE, Game, display, started, wait_until
from msgspec.structs import replace
from scenes import REGISTRY, above, make
from test_menus import SCREENS, User
from test_rocket import board, on_the_pad

from planetcraft import PlanetcraftError, connect
from planetcraft.client.multiplayer.chat import ChatLog
from planetcraft.client.multiplayer.friends import Friends
from planetcraft.client.multiplayer.hosting import Hosting
from planetcraft.client.multiplayer.joining import Joining
from planetcraft.client.multiplayer.screens import MultiplayerScreens
from planetcraft.client.preferences import Preferences
from planetcraft.client.rider_view import RiderView
from planetcraft.client.survivor_hud import SurvivorHud
from planetcraft.errors import DisconnectedError
from planetcraft.game import commands as c
from planetcraft.game.console.interpreter import Interpreter
from planetcraft.game.console.travel import TravelCommands
from planetcraft.game.constants import MOON, PLANET, TICK
from planetcraft.game.events import ChatLine
from planetcraft.game.rights import check_rights
from planetcraft.game.space import transform
from planetcraft.keys import with_defaults
from planetcraft.net.client.servers import past_servers
from planetcraft.net.invite import NO_SECRET
from planetcraft.net.lan import LanGame
from planetcraft.planet.vectors import dot, subtract, unit
from planetcraft.render.camera import camera_for
from planetcraft.scene.effects.actors import Actors
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings, Settings
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.chat import ChatEntry
from planetcraft.ui.menus.base import Input
from planetcraft.ui.menus.chat import ChatMenu
from planetcraft.ui.menus.invite import InviteMenu, Sharing
from planetcraft.ui.menus.join import JoinMenu, ListedGame
from planetcraft.ui.style import FADE_STEPS, TEXT


class Seat(User):
    """A user, and all of a `Frontend` that needs no window."""

    def __init__(self):
        self.menus = self.stack = []
        self.screen, self.preferences = (1280, 720), Preferences(Settings())
        self.notice = self.clipboard = ""

    def open(self, menu):
        menu.open_on(self.menus)

    def tell(self, notice):
        self.notice = notice

    def copy(self, text, what):
        self.clipboard = text


class Room:
    """A host who has just invited friends, and a guest at the page for joining."""

    def __init__(self, session):
        self.session, self.host, self.guest = session, Seat(), Seat()
        self.hosting = Hosting(self.host, session, session.send, "127.0.0.1")
        self.visits, self.lan, self.browsers = [], [], []
        self.joining = Joining(self.guest, REGISTRY, self.visits.append, browse=self.browse)
        self.hosting.open()
        self.host.type("host")
        self.host.press("accept")
        self.joining.open()

    def browse(self):
        self.browsers.append(SimpleNamespace(games=self.lan, close=self.browsers.clear))
        return self.browsers[-1]

    def run_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.session.step(TICK, paused=True)
            self.joining.update()
            for visit in self.visits:
                visit.step(TICK)
            time.sleep(0.002)

    def join_by(self, invite, name):
        for field, text in (("Invite", invite), ("Name", name)):
            self.guest.click(field)
            self.guest.press("select_all")
            self.guest.type(text)
        self.guest.click("Join")

    def knock(self):
        self.hosting._server._listener.takes_applicants = True
        self.lan[:] = [LanGame("Ours", self.hosting.invite._replace(secret=NO_SECRET))]
        self.guest.click("Name")
        self.guest.type("guest")
        self.guest.click("0")
        self.run_until(lambda: self.hosting.prompt and "Waiting" in self.guest.menu.text)


@pytest.fixture
def room(tmp_path):
    request = WorldRequest(tmp_path / "ours", WorldMetadata("Ours", 0, 1, "level"))
    with closing(Session.open(request, REGISTRY)) as session:
        assert session.player
        room = Room(session)
        yield room
        room.joining.close()
        room.hosting.stop()
        for visit in room.visits:
            visit.close()


def test_a_pasted_invite_leads_into_a_world_until_its_host_stops_sharing(room):
    host, guest = room.host, room.guest
    assert host.preferences.settings.name == "host"
    room.join_by(f"come along: {host.clipboard} !", "guest")
    room.run_until(lambda: room.visits and len(room.visits[0].game.players) == 2)
    assert {it.name for it in room.visits[0].game.players.values()} == {"host", "guest"}
    room.visits[0].remember()
    room.joining.open()
    guest.click("forget 0")
    assert (past_servers(), guest.preferences.settings.name) == ([], "guest")

    host.click("Stop sharing")
    assert "guest will be dropped" in host.menu.text
    host.press("accept")
    assert room.session.is_shared
    host.click("Stop sharing")
    host.click("Stop sharing")
    assert (room.session.is_shared, host.menus) == (False, [])
    with pytest.raises(DisconnectedError, match="stopped sharing"):
        room.run_until(lambda: False)


def test_each_refusal_is_explained_and_leaves_the_page_open(room):
    guest, page, old = room.guest, room.guest.menu, room.host.clipboard
    for invite, name, cause in (("", "a", "Paste"), (old[:-1], "a", "whole"), (old, " ", "name")):
        room.join_by(invite, name)
        assert cause in page.problem
    room.host.click("New invite")
    room.join_by(old, "guest")
    room.run_until(lambda: guest.menu.title == "You have not joined")
    assert "cancelled" in guest.menu.text
    guest.press("accept")
    assert (guest.menus, room.visits) == ([page], [])


@pytest.mark.parametrize("answer", ["Let them in", "Refuse"])
def test_a_newcomer_from_the_lan_waits_for_a_deliberate_answer(room, answer):
    room.host.menus.clear()
    room.knock()
    assert not room.host.menus
    _, ask = room.hosting.button()
    ask()
    room.host.press("accept")
    room.session.step(TICK)
    assert "guest" in room.hosting.prompt
    ask()
    room.host.click(answer)
    room.run_until(lambda: room.guest.menu.title != "Joining")
    assert (len(room.visits), room.hosting.prompt) == (answer == "Let them in", "")


def test_cancelling_withdraws_the_request_and_the_lan_is_asked_only_while_the_page_is_open(room):
    room.knock()
    room.guest.press("back")
    room.run_until(lambda: not room.hosting.prompt)
    assert (len(room.browsers), room.visits) == (1, [])
    room.guest.menus.clear()
    room.joining.update()
    room.joining.join_at_once(room.host.clipboard, "")
    assert (room.browsers, room.guest.menu.title) == ([], "Your name")


def test_only_an_invite_that_was_asked_for_reaches_the_clipboard(room):
    seat, session, reply = Seat(), room.session, f"Invite: {room.host.clipboard}"
    chat = ChatLog(session.game, session.player)
    screens = MultiplayerScreens(seat, session, REGISTRY, chat, print, print)
    assert (screens.takes_invite(reply), seat.clipboard) == (False, "")
    screens.send(c.ShowInvite())
    assert (screens.takes_invite(reply), seat.clipboard) == (True, room.host.clipboard)


def test_chat_fades_and_is_kept_and_a_slash_makes_a_command():
    world, now, ran, said = make(0), [0.0], [], []
    player = world.spawn(above(world.surface(0, 0)))._player
    chat = ChatLog(world._game, player, lambda: now[0])
    chat.hear(ChatLine("guest", "/kick one"))
    chat.note("first\nsecond")
    opacities = []
    for now[0] in (1, 11.3, 13):
        opacities.append([it.opacity for it in chat.fading()])
    assert opacities == [[FADE_STEPS] * 3, [FADE_STEPS // 2] * 3, []]
    assert [it.text for it in chat.entries] == ["/kick one", "first", "second"]
    for line in ("kick one", "/players"):
        user = User(ChatMenu(lambda it: ran.append(it) or "", print, [], said.append, chat.entries))
        user.type(line)
        user.press("accept")
        assert not user.stack
    assert (said, ran) == (["kick one"], ["/players"])


def test_an_older_file_keeps_its_t():
    assert (with_defaults({})["chat"], with_defaults({"fly": ("t",)})["chat"]) == (("t",), ())


@pytest.mark.parametrize("screen", SCREENS[::2])
def test_the_screens_fit_whatever_others_call_themselves(screen):
    name, invite = "W" * 24, "planetcraft://" + "w" * 200
    lines = [ChatEntry("W" * 256, name), ChatEntry("a\u0301 世界 " * 40), ChatEntry("")] * 9
    sharing = Sharing(invite, 65535, [(name, "visitor", TEXT)] * 64, name)
    for menu in (
        ChatMenu(str, print, [], print, lines),
        InviteMenu(lambda: sharing, *[print] * 4),
        JoinMenu(invite, name, lambda: [ListedGame(name * 3, name, "", name, print)] * 50, print),
    ):
        menu.fit(screen, 1)
        menu.handle(Input("", key="page_up"))
        for picture, x, y, _ in menu.panels(screen):
            assert 0 <= x <= screen[0] - picture.width
            assert 0 <= y <= screen[1] - picture.height


@pytest.mark.parametrize("size", [0, 512])
def test_a_name_fades_with_distance_and_then_becomes_a_marker(size):
    world = make(size)
    game, cell = world._game, above(world.surface(0, 0))
    one, guest = (world._simulation.join(it, (PLANET, cell)) for it in ("one", "guest"))
    friends, shown = Friends(game, one), []
    for metres in (5, 55, 100):
        ground = tuple(
            a + metres * b for a, b in zip(one.pose.ground, one.pose.forward, strict=True)
        )
        guest.place(one.body, replace(one.pose, ground=ground))
        view = view_from(game, PLANET, one.gaze(), RenderSettings(), REGISTRY.textures, (), ())
        shown.append(friends.in_view(camera_for(view, (1280, 720))))
    (near,), (far,), (marker,) = shown[0][0], shown[1][0], shown[2][1]
    assert (near.name, near.right) == ("guest", pytest.approx(0, abs=1e-3))
    assert near.opacity > far.opacity > 0
    assert marker.color == near.color == friends.marks()[0].color
    if size:
        guest.place(game.body(MOON), replace(one.pose, body=MOON))
        assert friends.in_view(camera_for(view, (1280, 720)))[1][0].text == "guest  on the moon"
        assert not friends.marks()
    sent = []
    Interpreter(TravelCommands(game, one, sent.append).all(), str).run("tp GUEST")
    assert sent == [c.Teleport(guest.pose)]
    one.role = "builder"
    with pytest.raises(PlanetcraftError, match="only an owner"):
        check_rights(one, c.SetHour(12))


def test_a_crew_has_one_rocket_and_is_told_why_it_waits():
    world, player = on_the_pad(name="one")
    game, pilot = world._game, player._player
    guest, watcher = (world._simulation.join(it, (PLANET, pilot.cell)) for it in ("guest", "two"))
    board(world, player)
    world._simulation.send(guest.id, c.Face(subtract(pilot.position, guest.position)))
    world._simulation.send(guest.id, c.Use())
    world.step(0.1)
    for viewer, drawn in ((pilot, pilot), (guest, guest), (watcher, pilot)):
        assert [it for it in Actors(game, PLANET, viewer)._players() if it.ride] == [drawn]
    assert Friends(game, guest).crew() == [pilot]
    assert "Press jump to leave now" in SurvivorHud(game, pilot, str).banner().text
    assert "one can leave now" in SurvivorHud(game, guest, str).banner().text


@pytest.mark.parametrize(("size", "place"), [(64, (80, 170)), (512, (-35, -135))])
def test_an_idle_rider_keeps_the_goal_in_a_picture_that_turns_gently(size, place):
    world, rider = on_the_pad(size, place)
    game, player = world._game, rider._player
    view = RiderView(game, player)
    for goal in (MOON, PLANET):
        board(world, rider)
        seen, turns = [], [0.0]
        while player.ride:
            body, before = player.body.name, player.orientation
            world._simulation.send(player.id, c.Turn(*view.turn(3 * TICK, is_looking=False)))
            world.step(3 * TICK)
            if player.ride and player.body.name == goal:
                moved = transform(game, goal, body).direction
                alike = min(
                    dot(moved(a), b) for a, b in zip(before, player.orientation, strict=True)
                )
                turns.append(math.acos(min(alike, 1)) / (3 * TICK))
                radius = player.body.lattice.radius
                limb = math.asin(min(radius / math.hypot(*player.position), 1))
                seen.append(math.acos(-dot(player.orientation.gaze, unit(player.position))) - limb)
        assert max(seen) < math.radians(35)
        assert max(turns) < 1.0
    assert view.turn(10, is_looking=True) == (0, 0)


def test_playing_alone_loads_nothing_of_the_network():
    script = "import sys, planetcraft.cli.play, planetcraft.client.launcher; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"planetcraft.net", "cryptography", "zeroconf"} & set(loaded)


@pytest.mark.long
def test_a_window_joins_chats_and_outlasts_a_kick():
    program = sys.executable, "-m", "planetcraft"
    flags = "--flat", "--terrain", "level", "--bind", "127.0.0.1", "--port", "0"
    with started(*program, "serve", *flags, stdin=subprocess.PIPE) as server, display() as screen:
        invite = next(it for it in server.stdout if "planetcraft://" in it).split()[-1]
        look = "--window", "480x270", "--view-distance", "32"
        joining = *program, "join", invite, "--name", "guest", *look
        with started(*joining, env=screen) as window, connect(invite, "one") as one:
            game = Game(window, screen)
            os.set_blocking(window.stdout.fileno(), False)
            wait_until(lambda: one.wait(0.1) or one.players)
            game.press_f2()  # keys are ignored until the land has loaded
            game.do("key t sleep 0.3 type hello")
            game.do("key Return")
            wait_until(lambda: one.wait(0.1) or ("guest", "hello") in one.chat)
            print("kick guest", file=server.stdin, flush=True)
            wait_until(lambda: one.wait(0.1) or not one.players)
            game.do("sleep 1 key Return sleep 0.3")
            assert window.poll() is None
            game.do("key Escape")
            assert window.wait(PATIENCE) == 0
    assert [it.name for it in past_servers()] == ["guest"]
