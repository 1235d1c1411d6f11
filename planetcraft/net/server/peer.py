"""One remote player, as the server sees them: their inputs in, and their updates out.

Updates go only as fast as they are dealt with. Meanwhile what has changed is marked, not queued,
so a slow client costs a bounded amount and holds up nobody else.
"""

import math
import time
from collections import deque
from collections.abc import Mapping

import numpy as np

from planetcraft.errors import ProtocolError
from planetcraft.game.community.areas import Area
from planetcraft.game.constants import MOON, TICK
from planetcraft.game.entities.packing import MOST_PACKED, PACKED, Viewer, pack_entities
from planetcraft.game.events import AnimalCall, BlockEvent, ChatLine, Refusal, Reply, SurvivalEvent
from planetcraft.game.players.player import Player
from planetcraft.game.simulation import Simulation
from planetcraft.game.state import Clipboard
from planetcraft.game.survivor import Vitals
from planetcraft.jit import with_fixed_types
from planetcraft.net import players
from planetcraft.net.link import Link
from planetcraft.net.models import model_of
from planetcraft.net.protocol import (
    TICKS_AN_UPDATE,
    UNIT_STEPS,
    UPDATES_A_FAR_SIGHTING,
    UPDATES_A_SIGHTING,
    Appearance,
    Belongings,
    Happenings,
    Inputs,
    Notes,
    Own,
    Shared,
    Text,
    Update,
    decode,
)
from planetcraft.net.server.inputs import InputQueue
from planetcraft.net.server.land import BuiltLand, LandFeed
from planetcraft.net.server.roster import Roster

# On their way at once. Land waits as soon as it would delay the rest by a few updates.
_MOST_UPDATES, _MOST_BYTES, _SLACK = 60, 2**18, 5
_LAND_BYTES, _WORTH_PACKING = 24_000, 1000  # in an update
_MOST_EVENTS = 200  # of each kind, waiting
_HEARD_WITHIN, _NEAR, _IN_SIGHT = 40.0, 40.0, 128.0
_PRIVATE = "goal", "open", "craft", "ending"
_LONGEST_LAG, _USUAL_SIGHT = 0.5, 128
_NOTHING = Happenings()
_pack_entities = with_fixed_types(pack_entities)


class Peer:
    def __init__(
        self, link: Link, simulation: Simulation, player: Player, lands: Mapping[str, BuiltLand]
    ) -> None:
        self.link, self.player, self._game = link, player, simulation.game
        self.feeds = {name: LandFeed(land, player) for name, land in lands.items()}
        self._inputs, self._sight = InputQueue(simulation, player), _USUAL_SIGHT
        self._sent, self._in_flight = 0, deque[tuple[int, int]]()
        """The tick of each, and the link's count of bytes before it."""
        self._round = -1
        self._fewest_in_flight, self._lag = _MOST_UPDATES, 0.0
        self._happenings, self._said = Happenings(), ("", 0)
        self._position, self._near, self._in_sight = player.position, list[int](), list[int]()
        self._ids = np.zeros((3, MOST_PACKED), np.int64)
        self._known, self._packed = self._ids[0, :0], np.zeros(MOST_PACKED, PACKED)
        # What the client has been told.
        self._told: tuple[Vitals | None, Belongings | None, Notes | None] = None, None, None
        self._clipboard: Clipboard | None = None
        self._shared: Shared | None = None
        self._areas: list[Area] | None = None
        self._appearances: dict[int, Appearance] = {}
        self._roster_revision, self._items = -1, 0
        self._is_ready = self._is_whole = False

    def receive(self) -> None:
        while (data := self.link.take()) is not None:
            if not self._inputs.allowance.spend(1 + len(data) // 4096):
                raise ProtocolError("messages came too fast")
            if data:
                self._accept(decode(data, Inputs))
        self._inputs.feed(self._lag)

    def _accept(self, message: Inputs) -> None:
        if not 0 <= (left := self._sent - message.updates) <= len(self._in_flight):
            raise ProtocolError("it had dealt with updates that were never sent")
        while len(self._in_flight) > left:
            age = self._game.ticks - self._in_flight.popleft()[0] + TICKS_AN_UPDATE
            self._lag = min(age * TICK, _LONGEST_LAG)
        # It creeps up, in case the link has become slower for good.
        self._fewest_in_flight = min(left, self._fewest_in_flight + (self._sent % 40 == 0))
        self._sight = message.sight
        self._inputs.add(message.inputs)

    def hear(self, event: BlockEvent | SurvivalEvent | AnimalCall) -> None:
        own, heard = self.player.id, self._happenings
        is_own = isinstance(event, SurvivalEvent) and event.player == own
        if not is_own and (
            math.dist(event.position, self._position) > _HEARD_WITHIN
            or event.body != self.player.body.name
        ):
            return
        if players.is_predicted(event, own):
            return
        at = players.in_steps(event.position)
        if isinstance(event, BlockEvent):
            strength = round(UNIT_STEPS * event.strength)
            heard.blocks.append((event.action, event.player, at, event.state, strength))
        elif isinstance(event, AnimalCall):
            heard.calls.append((event.kind, at))
        elif is_own or event.action not in _PRIVATE:
            heard.survival.append((event.action, event.player, at, event.subject, event.amount))

    def answer(self, event: Reply | Refusal) -> None:
        number, was_predicted = self._inputs.asked.get(event.number, (0, False))
        text = event.text if isinstance(event, Reply) else str(event.error)
        # A held button may be refused at every tick.
        is_repeated = not number and self._said[0] == text and self._game.ticks < self._said[1]
        if not is_repeated and not (was_predicted and isinstance(event, Reply)):
            self._happenings.texts.append(Text(number, text[: 2**14], isinstance(event, Refusal)))
            self._said = text, self._game.ticks + round(2 / TICK)

    def chat(self, line: ChatLine) -> None:
        self._happenings.chat.append(line)

    def send_update(self, roster: Roster, land_until: float) -> None:
        """Land is added only until that time, but for the chunk that they need most."""
        link, happenings, game = self.link, self._happenings, self._game
        on_way = link.bytes_sent - self._in_flight[0][1] if self._in_flight else 0
        if len(self._in_flight) >= _MOST_UPDATES or on_way > _MOST_BYTES:
            # Sounds that came late would only confuse.
            happenings.blocks, happenings.calls = [], []
            for kept in (happenings.survival, happenings.texts, happenings.chat):
                del kept[:-_MOST_EVENTS]
            if game.ticks % 120 < TICKS_AN_UPDATE and not link.unsent:
                link.send(None)
            return
        self._round += 1
        # Every other one is only for what cannot wait.
        has_news = (
            self._near or happenings != _NOTHING or any(it.has_news for it in self.feeds.values())
        )
        if self._round % 2 and not has_news:
            return
        self._position = self.player.position
        update = self._with_entities()
        self._add_players(update, roster)
        self._add_land(update, land_until)
        if self._round % 2 == 0:
            update.own = self._own()
        if happenings != _NOTHING:
            del happenings.blocks[_MOST_EVENTS:], happenings.survival[_MOST_EVENTS:]
            update.happenings, self._happenings = happenings, Happenings()
        if roster.shared is not self._shared:
            update.shared = self._shared = roster.shared
        if game.areas is not self._areas:
            update.areas = self._areas = game.areas
        self._in_flight.append((game.ticks, link.bytes_sent))
        self._sent += 1
        # One who is alone is sent so little that packing it would only cost time.
        link.send(update, packs_from=1 if self._near[1:] else _WORTH_PACKING)

    def _with_entities(self) -> Update:
        game, store, player = self._game, self._game.entities, self.player
        x, y, z = players.in_steps(player.collider.ground, 1)
        place = store.bodies.index(player.body.name), (1.0 * x, 1.0 * y, 1.0 * z)
        seen, gone = self._ids[self._sent % 2], self._ids[2]
        viewer = Viewer(
            *place, player.collider.layer, game.ticks, self._round, self._known, seen, gone
        )
        counts = _pack_entities(store.rows, store.traits, viewer, self._packed)
        # Like bytes side by side pack far better.
        rows = self._packed[: counts[0]].view(np.uint8).reshape(-1, PACKED.itemsize)
        update = Update(game.ticks, (x, y, z, player.body.name == MOON), rows.T.tobytes())
        self._known, update.gone = seen[: counts[1]], gone[: counts[2]].tolist()
        update.items = store.item_names[self._items : self._items + MOST_PACKED]
        self._items += len(update.items)
        return update

    def _add_players(self, update: Update, roster: Roster) -> None:
        own, everyone, told = self.player, self._game.players, self._appearances
        new = list[int]()
        if roster.revision != self._roster_revision:
            now = roster.appearances
            update.appearances = [
                it for n, it in now.items() if it is not told.get(n) and n != own.id
            ]
            update.left, new = [*told.keys() - now.keys()], [*now.keys() - told.keys() - {own.id}]
            self._appearances, self._roster_revision = dict(now), roster.revision
        if new or self._round % 20 == 0:
            # In flight, a crew is strung out by its speed.
            here, slack = own.collider.ground, own.collider.layer if own.ride else 0.0
            others = (it for it in everyone.values() if it.body is own.body and it is not own)
            apart = [(math.dist(it.collider.ground, here) - slack, it.id) for it in others]
            self._near = [number for distance, number in apart if distance < _NEAR]
            self._in_sight = [number for distance, number in apart if _NEAR <= distance < _IN_SIGHT]
        update.near = [roster.sighting(it) for it in self._near if it in everyone]
        if self._round % UPDATES_A_SIGHTING == 0:
            update.in_sight = [roster.sighting(it) for it in self._in_sight if it in everyone]
        # A few at a time, and each newcomer at once.
        turn, turns = self._round % UPDATES_A_FAR_SIGHTING, UPDATES_A_FAR_SIGHTING
        far = [it for it in everyone if 2 * it % turns == turn and it != own.id]
        update.far = [
            roster.sighting(it, 30)
            for it in {*far}.difference(self._near, self._in_sight).union(new)
        ]

    def _add_land(self, update: Update, until: float) -> None:
        room, is_first = _LAND_BYTES, True
        is_clear = len(self._in_flight) <= self._fewest_in_flight + _SLACK

        def may_send(size: int) -> bool:
            nonlocal room, is_first
            room, is_urgent, is_first = room - size, is_first or not self._is_ready, False
            is_urgent = is_urgent and not feed.is_ready
            return room > 0 and (is_urgent or (is_clear and time.perf_counter() < until))

        for feed in self.feeds.values():
            feed.sight = self._sight
            if news := feed.news(update.tick, may_send):
                update.land.append(news)
        feed = self.feeds[self.player.body.name]
        update.is_ready = feed.is_ready and not self._is_ready
        update.is_whole = feed.is_whole and not self._is_whole
        self._is_ready, self._is_whole = (
            self._is_ready or feed.is_ready,
            self._is_whole or feed.is_whole,
        )

    def _own(self) -> Own:
        player, told = self.player, self._told
        now = self._told = player.vitals, players.belongings_of(player), players.notes_of(player)
        own = Own(self._inputs.done, self._game.hour, players.motion_of(player))
        own.vitals = now[0] if now[0] != told[0] else None
        own.belongings = now[1] if now[1] != told[1] else None
        own.notes = now[2] if now[2] != told[2] else None
        if player.clipboard and player.clipboard is not self._clipboard:
            own.clipboard, self._clipboard = model_of(player.clipboard), player.clipboard
        return own
