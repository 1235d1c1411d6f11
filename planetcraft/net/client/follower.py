"""Keeps a replica in step with a server's updates. It knows nothing of sockets or of the clock."""

from collections import deque

from planetcraft.content.blocks.tables import AIR
from planetcraft.errors import PlanetcraftError, ProtocolError
from planetcraft.game.constants import HOTBAR_SLOTS, PLANET, TICK
from planetcraft.game.events import AnimalCall, BlockEvent, ChatLine, Refusal, Reply, SurvivalEvent
from planetcraft.limits import LONGEST_CHAT
from planetcraft.names import plain_text
from planetcraft.net.client.entities import EntityCopy
from planetcraft.net.client.land import LandCopy
from planetcraft.net.client.others import Others
from planetcraft.net.client.prediction import PredictedPlayer, Prediction
from planetcraft.net.client.replica import Replica
from planetcraft.net.pacing import JitterBuffer
from planetcraft.net.players import from_steps
from planetcraft.net.protocol import UNIT_STEPS, Happenings, Own, Update, Welcome

_OF_ENTITIES = "hit", "kill", "warn", "strike", "feed"
# In ticks: by how much the clock may be out before it is nudged, and before it is set.
_DRIFT, _JUMP = 2, 60


class Follower:
    def __init__(self, game: Replica, welcome: Welcome) -> None:
        self._game, name = game, plain_text(welcome.name)
        self.player = PredictedPlayer(
            id=welcome.player, name=name, body=game.body(PLANET), hotbar=[AIR] * HOTBAR_SLOTS
        )
        self._lands = {name: LandCopy(game, body) for name, body in game.bodies.items()}
        self._others, self._entities = Others(game), EntityCopy(game)
        self.start_again(welcome)

    def start_again(self, welcome: Welcome) -> None:
        """For a new link, on which everything is told afresh."""
        for land in self._lands.values():
            land.doubt_all()
        # A server that was killed may have forgotten a newcomer, and given them another id.
        self.player.id = welcome.player
        self._others.start_again(self.player)
        self._entities.clear()
        self.prediction = Prediction(self._game, self.player, self._lands)
        self.updates, self.is_ready, self._has_player = 0, False, False
        # Others are shown a little late, so that they move evenly however updates arrive.
        self._delayed, self._buffer, self._shown_tick = deque[Update](), JitterBuffer(), -1

    def take(self, update: Update) -> None:
        game, self.updates = self._game, self.updates + 1
        if update.shared:
            game.take_shared(update.shared)
        if update.areas is not None:
            game.areas = update.areas
        for land in update.land:
            self._lands[game.body(land.body).name].take(land)
        if update.is_whole:
            for copy in self._lands.values():
                copy.drop_doubted()
        if update.own:
            self.prediction.answer(update.own, update.tick)
            self._set_clock(update.tick, update.own)
            self._has_player = True
        if not self._has_player:
            raise ProtocolError("it did not say where the player is")
        self.is_ready |= update.is_ready
        if update.happenings:
            self._emit(update.happenings)
        self._delayed.append(update)
        # One that is late holds the rest back by as much from now on.
        if self._shown_tick < 0 or update.tick <= self._shown_tick:
            self._shown_tick = update.tick - 1
        while len(self._delayed) > 1 and (
            len(self._delayed) > _JUMP or update.tick - self._shown_tick > _JUMP
        ):
            self._show(first := self._delayed.popleft())
            self._shown_tick = first.tick

    def tick(self) -> None:
        game, delayed = self._game, self._delayed
        game.ticks += 1
        if game.day_seconds:
            game.hour = (game.hour + 24 * TICK / game.day_seconds) % 24
        waiting = delayed[-1].tick - self._shown_tick if delayed else 0
        self._shown_tick += 1 + self._buffer.should_hurry(waiting)
        while delayed and delayed[0].tick <= self._shown_tick:
            self._show(delayed.popleft())
        self._others.tick()
        self._entities.tick()

    def _show(self, update: Update) -> None:
        self._others.take(update)
        self._entities.take(update)

    def _set_clock(self, tick: int, own: Own) -> None:
        """To when the server will come to the input that is being made now."""
        game, ahead = self._game, self.prediction.moves_unanswered
        behind = tick + ahead - game.ticks
        game.ticks += behind if abs(behind) > _JUMP else (behind > _DRIFT) - (behind < -_DRIFT)
        a_tick = 24 * TICK / game.day_seconds if game.day_seconds else 0.0
        game.hour = (own.hour + a_tick * (game.ticks - tick)) % 24

    def _emit(self, heard: Happenings) -> None:
        game, own, body = self._game, self.player.id, self.player.body.name
        emit, kinds = game.events.emit, game.registry.entities
        for action, player, at, state, strength in heard.blocks:
            state = game.checked_state(state)
            emit(
                BlockEvent(action, player, body, from_steps(at), state, abs(strength) / UNIT_STEPS)
            )
        for kind, at in heard.calls:
            if kind in kinds:
                emit(AnimalCall(kind, body, from_steps(at)))
        for deed, player, at, subject, amount in heard.survival:
            known = kinds if deed in _OF_ENTITIES else game.registry.survival.goal_needs
            if subject in known or deed not in (*_OF_ENTITIES, "goal"):
                emit(SurvivalEvent(deed, player, body, from_steps(at), plain_text(subject), amount))
        for number, text, is_refusal in heard.texts:
            text = "\n".join(map(plain_text, text.split("\n")))
            emit(
                Refusal(own, number, PlanetcraftError(text))
                if is_refusal
                else Reply(own, number, text)
            )
        for name, text in heard.chat:
            emit(ChatLine(plain_text(name), plain_text(text[:LONGEST_CHAT])))
