"""Runs one's own inputs at once, by the server's rules, and runs them again if it disagrees."""

import math
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from planetcraft.errors import PlanetcraftError, ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.community.guard import Guard
from planetcraft.game.dispatch import carry_out
from planetcraft.game.editing.builder import History
from planetcraft.game.events import EventLog, Reply
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Gaze
from planetcraft.game.state import JobProgress, Selection
from planetcraft.game.survivor import Digging, Vitals
from planetcraft.names import plain_text
from planetcraft.net import players
from planetcraft.net.client.land import LandCopy
from planetcraft.net.client.replica import Replica
from planetcraft.net.models import clipboard_of
from planetcraft.net.protocol import Belongings, Input, Motion, Notes, Own, PredictedCommand
from planetcraft.physics.collider import moved_to
from planetcraft.planet.lattice import SEA_LEVEL, altitude_from_layer
from planetcraft.planet.vectors import Vector, add, length, scaled, subtract

_NO_ERROR = 0.0, 0.0, 0.0
# Machines round differently, so this much is no disagreement.
_TOLERANCE = 1e-4
_ERROR_KEPT_A_TICK, _LARGEST_HIDDEN = 0.88, 4.0


@dataclass(kw_only=True, eq=False)
class PredictedPlayer(Player):
    error: Vector = _NO_ERROR
    """By which the eye is still behind a correction, so that one is never a jerk."""

    def gaze(self, progress: float = 1.0) -> Gaze:
        gaze = Player.gaze(self, progress)
        return gaze if self.error is _NO_ERROR else gaze._replace(eye=add(gaze.eye, self.error))


class _Unanswered(NamedTuple):
    number: int
    sent: Input


class Prediction:
    def __init__(
        self, game: Replica, player: PredictedPlayer, lands: Mapping[str, LandCopy]
    ) -> None:
        self._game, self._player, self._lands = game, player, lands
        self._scratch, self._guard = EventLog(), Guard(game, player)
        self._raised = self._scratch.subscribe()
        self.outbox: list[Input] = []
        self.count = self.moves_unanswered = 0
        self._unanswered = deque[_Unanswered]()
        self._guesses: dict[int, tuple[Motion, Belongings]] = {}  # after each input
        self._view = self._view_now()
        # What the server has last said.
        self._belongings: Belongings | None = None
        self._vitals, self._notes = Vitals(), players.notes_of(player)

    @property
    def has_commands_unanswered(self) -> bool:
        return len(self._unanswered) > self.moves_unanswered

    def run(self, sent: Input) -> int:
        """Return its number."""
        self._note_turning()
        self.count += 1
        self.outbox.append(sent)
        self._unanswered.append(_Unanswered(self.count, sent))
        self._predict(self.count, sent, is_new=True)
        if sent is None:
            self.moves_unanswered, error = self.moves_unanswered + 1, self._player.error
            self._player.error = (
                scaled(error, _ERROR_KEPT_A_TICK) if length(error) > 1e-3 else _NO_ERROR
            )
        return self.count

    def answer(self, own: Own, tick: int) -> None:
        player, first = self._player, self.count - len(self._unanswered)
        self._belongings = own.belongings or self._belongings
        if not (self._belongings and first <= own.inputs <= self.count):
            raise ProtocolError("it answered inputs that were never sent")
        self._vitals, self._notes = (
            own.vitals or self._vitals,
            self._checked(own.notes) or self._notes,
        )
        if own.clipboard:
            player.clipboard = clipboard_of(self._game.registry.blocks, own.clipboard)
        self._note_turning()
        while self._unanswered and self._unanswered[0].number <= own.inputs:
            number, sent = self._unanswered.popleft()
            self.moves_unanswered -= sent is None
            self._guesses.pop(number - 1, None)
        guess = self._guesses.get(own.inputs)
        is_right = guess and _agree(guess[0], own.motion) and guess[1] == self._belongings
        for land in self._lands.values():
            land.settle(own.inputs if is_right else math.inf)
        self._take_unpredicted()
        if not is_right:
            self._replay(own, self._belongings, tick)

    def _view_now(self) -> tuple[Vector, float, float]:
        return self._player.collider.forward, self._player.pitch, self._player.roll

    def _note_turning(self) -> None:
        """Any number of turns since the last input are one `Look`."""
        if (view := self._view_now()) != self._view:
            self._view = view
            self.run(c.Look(*view, self._player.body.name, self._player.teleports))

    def _predict(self, number: int, sent: Input, is_new: bool) -> None:
        game, player, store = self._game, self._player, self._game.entities
        if sent is None or isinstance(sent, PredictedCommand):
            # Only the player and blocks are predicted, so all else is put back afterwards.
            kept = game.events, game.beacons, store.rows, store.item_names, player.error
            game.events, game.beacons, player.error = self._scratch, list(game.beacons), _NO_ERROR
            store.rows, store.item_names = store.rows.copy(), list(store.item_names)
            player.history, outcome = History(self._guard), None
            try:
                with suppress(PlanetcraftError):
                    sender = player if sent else game.operator
                    outcome = carry_out(game, sender, sent or c.Advance(player.id))
            finally:
                game.events, game.beacons, store.rows, store.item_names, player.error = kept
            self._take_unpredicted()
            self._lands[player.body.name].note_guesses(number)
            for event in self._raised.take():
                if is_new and players.is_predicted(event, player.id):
                    game.events.emit(event)
            if is_new and outcome and isinstance(outcome, str):
                game.events.emit(Reply(player.id, number, outcome))
        self._guesses[number] = players.motion_of(player), players.belongings_of(player)
        self._view = self._view_now()

    def _take_unpredicted(self) -> None:
        player, notes = self._player, self._notes
        player.vitals, player.home, player.waypoints = self._vitals, notes.home, notes.waypoints
        player.graves, player.goals_met = list(notes.graves), set(notes.goals_met)
        player.job_progress = notes.job_progress and JobProgress(*notes.job_progress)

    def _replay(self, own: Own, belongings: Belongings, tick: int) -> None:
        game, player, ticks = self._game, self._player, self._game.ticks
        was, eye = (player.body, player.teleports), player.gaze().eye
        self._restore(own.motion, belongings)
        self._guesses[own.inputs], self._view = (own.motion, belongings), self._view_now()
        game.ticks = tick
        for number, sent in self._unanswered:
            self._predict(number, sent, is_new=False)
            game.ticks += sent is None
        game.ticks, player.error = ticks, _NO_ERROR
        error = subtract(eye, player.gaze().eye)
        aloft = max(altitude_from_layer(player.body.lattice, player.collider.layer - SEA_LEVEL), 0)
        if was == (player.body, player.teleports) and length(error) < _LARGEST_HIDDEN + 0.1 * aloft:
            player.error = error if length(error) > 1e-3 else _NO_ERROR

    def _restore(self, motion: Motion, belongings: Belongings) -> None:
        game, player, pose = self._game, self._player, motion.pose
        body = player.body = game.body(game.checked_pose(pose).body)
        if math.hypot(*motion.velocity, motion.rise) > 500 + 10 * max(pose.layer - SEA_LEVEL, 0):
            raise ProtocolError("a speed was beyond any that the rules allow")
        placed = moved_to(body.lattice, player.collider, pose.ground, pose.layer, pose.forward)
        player.collider = placed._replace(
            velocity=motion.velocity,
            rise=motion.rise,
            on_ground=motion.on_ground,
            blocked=motion.blocked,
        )
        player.pitch, player.roll, player.flying = pose.pitch, pose.roll, pose.flying
        for name in players.COPIED:
            setattr(player, name, getattr(motion, name))
        if digging := motion.digging:
            cell, state = game.checked_cell(body, digging[0]), game.checked_state(digging[1])
            player.digging = Digging(cell, state, digging[2])
        if ride := motion.ride:
            game.checked_ground(game.body(ride.goal), ride.spot, SEA_LEVEL)
            if not (game.orbit and 0.9 < length(ride.nose) < 1.1):
                raise ProtocolError("a ride made no sense")
        player.note_eye()
        corners, holds_model, lift = belongings.selection
        for cell in (*corners, *belongings.opened):
            game.checked_cell(body, cell)
        player.slots, player.slot = list(belongings.slots), belongings.slot
        player.hotbar = list(map(game.checked_state, belongings.hotbar))
        player.opened, player.selection = belongings.opened, Selection(corners, holds_model, lift)
        player.mode, player.role = belongings.mode, belongings.role

    def _checked(self, notes: Notes | None) -> Notes | None:
        if not notes:
            return None
        game, job = self._game, notes.job_progress
        return Notes(
            notes.home and game.checked_pose(notes.home),
            {plain_text(name): game.checked_pose(it) for name, it in notes.waypoints.items()},
            list(map(game.checked_place, notes.graves)),
            notes.goals_met,
            job and (plain_text(job[0]), job[1]),
        )


def _agree(guess: Motion, truth: Motion) -> bool:
    def numbers(motion: Motion) -> tuple[float, ...]:
        pose = motion.pose
        view = *pose.forward, pose.pitch, pose.roll, motion.eye_height
        return *pose.ground, pose.layer, *motion.velocity, motion.rise, *view

    rest = replace(
        guess,
        pose=truth.pose,
        velocity=truth.velocity,
        rise=truth.rise,
        eye_height=truth.eye_height,
    )
    is_same = (guess.pose.body, guess.pose.flying) == (truth.pose.body, truth.pose.flying)
    return is_same and rest == truth and math.dist(numbers(guess), numbers(truth)) < _TOLERANCE
