"""A world that is played on another machine. To a client it is what `Session` is for its own."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import cast

from planetcraft.content.registry import Registry
from planetcraft.errors import DisconnectedError, PlanetcraftError, ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.constants import TICK
from planetcraft.game.controls import Controls
from planetcraft.game.events import Refusal
from planetcraft.game.players import motion
from planetcraft.game.state import GameState, PlayerState
from planetcraft.names import plain_text, player_name
from planetcraft.net import protocol as p
from planetcraft.net.client.connection import Admission, Connection
from planetcraft.net.client.follower import Follower
from planetcraft.net.client.replica import Replica
from planetcraft.net.invite import Invite
from planetcraft.net.models import model_of
from planetcraft.net.pacing import MOST_POINTS, POINTS_A_SECOND, Allowance, cost_of
from planetcraft.storage.session import worker_count

# With so many unanswered the player stands still, since the server has given up waiting for them.
_MOST_UNANSWERED = 180
_POLL, _FAREWELL_SECONDS, _READY_SECONDS = 0.002, 1.5, 120.0
_MAP = range(0x80, 0x90)  # how a `Refused` begins, and no `Update` does


class RemoteSession:
    def __init__(
        self,
        invite: Invite,
        name: str,
        registry: Registry,
        on_wait: Callable[[bool], object] = lambda is_for_approval: None,
    ) -> None:
        """It returns once the player stands in the world. `on_wait` may raise to give up."""
        self.invite, self.sight = invite, 128
        """The distance within which it wants whole chunks."""
        self._connection = Connection(invite, player_name(name), p.content_digest(registry))
        self.workers = ThreadPoolExecutor(worker_count())
        # Half of what the server allows, so that a stall on the way cannot make it too much.
        self._allowance = Allowance(MOST_POINTS / 2, POINTS_A_SECOND / 2)
        self._controls, self._ended, self._sent_at = Controls(), "", (0, 0.0)
        self.is_linked = False
        try:
            self._join(registry, on_wait)
        except BaseException:
            self.is_linked = False
            self.close()
            raise

    def _join(self, registry: Registry, on_wait: Callable[[bool], object]) -> None:
        connection = self._connection
        connection.dial(persists=False)
        while not connection.admissions:
            if connection.failure:
                raise connection.failure
            on_wait(connection.is_waiting)
            time.sleep(_POLL)
        first = self._admission = connection.admissions.popleft()
        self._replica, self.title = Replica(registry, first), plain_text(first.welcome.title)
        self._follower, self.is_linked = Follower(self._replica, first.welcome), True
        self.game: GameState = self._replica
        self.player: PlayerState = self._follower.player
        for body in self._replica.bodies.values():
            body.chunks.executor = self.workers
        deadline = time.monotonic() + _READY_SECONDS
        while not self._follower.is_ready:
            if not self.is_linked or time.monotonic() > deadline:
                raise PlanetcraftError(f"the link to {self.invite.address} was lost while joining")
            on_wait(False)
            time.sleep(_POLL)
            self.step(0.0)

    @property
    def problem(self) -> str:
        return "" if self._is_playing else f"the link to {self.invite.address} is lost"

    @property
    def _is_playing(self) -> bool:
        return self.is_linked and self._follower.is_ready

    def close(self) -> None:
        """It waits a moment for the last inputs to be carried out."""
        with suppress(PlanetcraftError):
            deadline = time.monotonic() + _FAREWELL_SECONDS
            while (
                self.is_linked
                and self._follower.prediction.has_commands_unanswered
                and time.monotonic() < deadline
            ):
                self.step(0.0)
                time.sleep(_POLL)
        self.is_linked, self._ended = False, self._ended or "you have left this world"
        self._connection.close()
        self.workers.shutdown(cancel_futures=True)

    def send(self, command: c.Command) -> int:
        """Return the number that any reply or refusal will carry."""
        player = self._follower.player
        if isinstance(command, c.Turn | c.Face):
            motion.carry_out(player, command)
            return 0
        if isinstance(command, c.SetControls):
            self._controls = command.controls
        try:
            sent = self._checked(command)
        except PlanetcraftError as error:
            if not isinstance(command, c.SetControls):
                self._replica.events.emit(Refusal(player.id, -1, error))
            return -1
        return self._follower.prediction.run(sent)

    def step(self, seconds: float, paused: bool = False) -> None:
        """Nothing pauses another's world. It raises `DisconnectedError` if there is no way back."""
        game, follower = self._replica, self._follower
        try:
            if not self._ended:
                self._receive()
                game.since_tick += seconds
                while game.since_tick > TICK * (1 - 1e-6):
                    game.since_tick -= TICK
                    self._tick()
        except DisconnectedError as error:
            self._ended = str(error)
        except PlanetcraftError as error:
            self._ended = f"the server cannot be understood: {error}"
        if self._ended:
            if self.is_linked:
                self._connection.hang_up(self._admission.link, self._ended)
            self.is_linked = False
            raise DisconnectedError(self._ended)
        self._flush(follower)

    def _checked(self, command: c.Command) -> p.Input:
        """As the server will read it, so that a slip here never costs the link."""
        if not self._is_playing:
            raise PlanetcraftError(self._ended or self.problem)
        sent: object = command
        if isinstance(command, c.HoldModel):
            sent = model_of(command.model) if command.model else p.HoldClipboard()
        try:
            data = p.encode(sent)
            if len(data) > p.LONGEST_INPUTS // 2:
                raise PlanetcraftError("that is too large to send")
            checked: p.Input = p.decode(data, p.Input)
        except (ProtocolError, OverflowError, UnicodeError):
            raise PlanetcraftError("that is beyond what a server takes") from None
        clipboard = self._follower.player.clipboard
        if not self._allowance.spend(
            cost_of(checked, clipboard.volume.states.size if clipboard else 0)
        ):
            raise PlanetcraftError("that is too much at once; wait a moment")
        return checked

    def _tick(self) -> None:
        follower, prediction = self._follower, self._follower.prediction
        if self._is_playing and prediction.moves_unanswered < _MOST_UNANSWERED:
            if follower.player.controls != self._controls:
                self.send(c.SetControls(self._controls))
            prediction.run(None)
        else:
            follower.player.note_eye()
        follower.tick()

    def _receive(self) -> None:
        connection, link = self._connection, self._admission.link
        if not self.is_linked:
            if isinstance(connection.failure, DisconnectedError):
                raise connection.failure
            if connection.admissions:
                self._relink(connection.admissions.popleft())
            return
        # Read first, so that all that came before the end is dealt with.
        has_ended = link.ended
        while data := link.take():
            if data[0] not in _MAP:
                self._follower.take(p.decode(data, p.Update))
            elif (refused := cast(p.Refused, p.decode(data, p.Refused))).is_final:
                raise DisconnectedError(plain_text(refused.reason[:500]))
        if has_ended and link.is_broken:
            raise ProtocolError(has_ended)
        if has_ended:
            self.is_linked = False
            connection.dial(persists=True)

    def _relink(self, new: Admission) -> None:
        old = self._admission
        self._admission, self.is_linked = new, True
        if (new.records, new.welcome.placeholders) != (old.records, old.welcome.placeholders):
            raise DisconnectedError("the server has another world now; join it again")
        self._follower.start_again(new.welcome)
        self._sent_at = 0, 0.0

    def _flush(self, follower: Follower) -> None:
        """Movement goes 20 times a second, and anything else at the next chance."""
        outbox, (updates, sent_at), now = (
            follower.prediction.outbox,
            self._sent_at,
            time.monotonic(),
        )
        is_urgent = any(it is not None and not isinstance(it, c.Look) for it in outbox)
        is_due = outbox.count(None) >= p.TICKS_AN_UPDATE or (is_urgent and now > sent_at + TICK)
        has_news = outbox or follower.updates > updates
        if self.is_linked and (is_due or (has_news and now > sent_at + 4 * TICK)):
            # A model fills half a message by itself.
            batch = 1 if any(isinstance(it, p.Model) for it in outbox) else p.MOST_INPUTS // 2
            for first in range(0, max(len(outbox), 1), batch):
                message = p.Inputs(follower.updates, self.sight, outbox[first : first + batch])
                self._connection.send(self._admission.link, message)
            follower.prediction.outbox, self._sent_at = [], (follower.updates, now)
