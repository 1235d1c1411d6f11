"""One remote player's inputs, handed to the simulation at the pace of the server's own clock."""

from collections import deque

from planetcraft.errors import ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR
from planetcraft.game.players.player import Player
from planetcraft.game.simulation import Simulation
from planetcraft.net.models import clipboard_of
from planetcraft.net.pacing import MOST_POINTS, POINTS_A_SECOND, Allowance, JitterBuffer, cost_of
from planetcraft.net.protocol import MOST_INPUTS, HoldClipboard, Input, Model, PredictedCommand

# In ticks. Clocks differ a little, so a client may be 1% fast. More gains it nothing.
_EARNED, _MOST_SAVED = 1.01, 60.0
_TICKS_BEFORE_IDLE, _LONGEST_BACKLOG = 30, 30
_COMMANDS_A_TICK, _ANSWERS_KEPT = 24, 64


class InputQueue:
    def __init__(self, simulation: Simulation, player: Player) -> None:
        self._simulation, self._player = simulation, player
        self.allowance = Allowance(MOST_POINTS, POINTS_A_SECOND)
        self.done = 0
        """How many the simulation has been given."""
        self.asked: dict[int, tuple[int, bool]] = {}
        """By the simulation's number: the client's, and whether it has foreseen the reply."""
        self._waiting, self._moves, self._buffer = deque[Input](), 0, JitterBuffer()
        self._credit, self._starved = 0.0, 0

    def add(self, inputs: list[Input]) -> None:
        cells = self._player.clipboard.volume.states.size if self._player.clipboard else 0
        if not self.allowance.spend(sum(cost_of(it, cells) for it in inputs)):
            raise ProtocolError("commands came too fast")
        if len(self._waiting) + len(inputs) > MOST_INPUTS:
            raise ProtocolError("too many commands were waiting")
        self._waiting += inputs
        self._moves += inputs.count(None)

    def feed(self, lag: float) -> None:
        """One tick's worth."""
        self._credit = min(self._credit + _EARNED, _MOST_SAVED)
        is_behind = self._moves > _LONGEST_BACKLOG
        moves, commands = 1 + self._buffer.should_hurry(self._moves) + 2 * is_behind, 0
        self._starved = 0 if self._moves else self._starved + 1
        while self._waiting and commands < _COMMANDS_A_TICK:
            if self._waiting[0] is not None:
                commands += 1
            elif not moves or (self._credit < 1 and not is_behind):
                break
            sent, self.done = self._waiting.popleft(), self.done + 1
            if sent is not None:
                self._send(sent)
                continue
            self._moves, moves = self._moves - 1, moves - 1
            # One for which there is no time left is dropped, and the client is put right.
            if self._credit >= 1:
                self._advance(lag, is_idle=False)
        # Or one who sent nothing would hang in the air.
        if self._starved > _TICKS_BEFORE_IDLE:
            self._advance(lag, is_idle=True)

    def _advance(self, lag: float, is_idle: bool) -> None:
        self._credit -= 1
        self._simulation.send(OPERATOR, c.Advance(self._player.id, lag, is_idle))

    def _send(self, sent: c.Command | Model | HoldClipboard) -> None:
        if isinstance(sent, Model):
            sent = c.HoldModel(clipboard_of(self._player.body.chunks.blocks, sent))
        elif isinstance(sent, HoldClipboard):
            sent = c.HoldModel()
        number = self._simulation.send(self._player.id, sent)
        if type(sent) not in (c.Look, c.SetControls):
            # All that a `Use` ever says is how the paste that it began has ended.
            is_predicted = isinstance(sent, PredictedCommand) and not isinstance(sent, c.Use)
            self.asked[number] = self.done, is_predicted
            if len(self.asked) > _ANSWERS_KEPT:
                del self.asked[next(iter(self.asked))]
