"""The one door into a game: commands wait here, and the tick carries them out."""

import logging
from concurrent.futures import Executor
from typing import NamedTuple, Protocol

from planetcraft.errors import DamagedError, PlanetcraftError, ProtocolError
from planetcraft.game.body import Body
from planetcraft.game.commands import Advance, Command, Join
from planetcraft.game.constants import OPERATOR, TICK
from planetcraft.game.dispatch import carry_out
from planetcraft.game.editing.builder import Builder, Job
from planetcraft.game.entities.animals import AnimalSystem
from planetcraft.game.events import Refusal, Reply
from planetcraft.game.game import Game
from planetcraft.game.players.motion import chunks_on_path
from planetcraft.game.players.player import Player
from planetcraft.game.survival.system import SurvivalSystem, move
from planetcraft.planet.lattice import Cell

_TICKS_BETWEEN_LOADS = 10


class Sent(NamedTuple):
    sender: int
    number: int
    command: Command


class RecordedTick(NamedTuple):
    commands: list[Sent]
    passes_time: bool
    advances_jobs: bool


class TickListener(Protocol):
    """Of the ticks in which time passes."""

    def before_tick(self) -> None: ...

    def after_tick(self) -> None: ...


class Simulation:
    def __init__(self, game: Game) -> None:
        self.game, self._animals = game, AnimalSystem(game)
        self._survival = SurvivalSystem(game)
        self.recording: list[RecordedTick] | None = None
        """If it is a list, each tick is added to it. `replay` makes the same game of that."""
        self.server: TickListener | None = None
        """A world that has one is never paused."""
        self._queue: list[Sent] = []
        self._last_bodies: dict[int, Body] = {}  # on which each player has chunks kept
        self._sent, self._paused_seconds, self._job_turns = 0, 0.0, 0

    def load_on(self, executor: Executor) -> None:
        """From now on, have the chunks round each player made ahead of need."""
        for body in self.game.bodies.values():
            body.chunks.executor = executor

    def send(self, sender: int, command: Command) -> int:
        """Return the number that any reply or refusal will carry."""
        self._sent += 1
        self._queue.append(Sent(sender, self._sent, command))
        return self._sent

    def step(self, seconds: float, paused: bool = False) -> None:
        """Run the ticks that are due. If none is, commands get one in which no time passes.

        Only the first works on large edits, or a slow frame would make the next one slower.
        """
        # The margin keeps sixty steps of a sixtieth from rounding down to fifty-nine ticks.
        due, game, firsts = TICK * (1 - 1e-6), self.game, iter([True])
        if paused and not self.server:
            self._paused_seconds += seconds
            while self._paused_seconds > due:
                self._paused_seconds -= TICK
                self.tick(passes_time=False, advances_jobs=next(firsts, False))
        else:
            game.since_tick += seconds
            while game.since_tick > due:
                game.since_tick -= TICK
                self.tick(advances_jobs=next(firsts, False))
        if self._queue:
            self.tick(passes_time=False)

    def finish(self) -> None:
        """Tick, with time standing still, until every command and large edit is done."""
        while self._queue or any(builder.job for builder in self._builders()):
            self.tick(passes_time=False)

    def execute(self, sender: int, command: Command) -> str:
        """For a caller that waits: return the command's reply, or raise its refusal."""
        self.finish()
        events, number = self.game.subscribe(), self.send(sender, command)
        self.finish()
        for event in events.take():
            if isinstance(event, Refusal) and event.number == number:
                raise event.error
            if isinstance(event, Reply) and event.number == number:
                return event.text
        return ""

    def join(self, name: str = "", at: tuple[str, Cell] | None = None) -> Player:
        self.execute(OPERATOR, Join(name, at))
        return next(reversed(self.game.players.values()))

    def replay(self, recording: list[RecordedTick]) -> None:
        for commands, *how in recording:
            self._queue = list(commands)
            self.tick(*how)

    def tick(self, passes_time: bool = True, advances_jobs: bool = True) -> None:
        if server := self.server if passes_time else None:
            server.before_tick()
        commands, self._queue = self._queue, []
        if self.recording is not None:
            self.recording.append(RecordedTick(commands, passes_time, advances_jobs))
        if advances_jobs and (busy := [it for it in self._builders() if it.job]):
            # In turn, so that many builders make a tick no longer than one does.
            self._job_turns += 1
            builder = busy[self._job_turns % len(busy)]
            try:
                self._advance(builder)
            except Exception as error:
                if not _is_remote(builder):
                    raise
                self._refuse(builder, builder.job_number, error)
        for sent in commands:
            self._carry_out(sent)
        if passes_time:
            self._pass_time()
        if server:
            server.after_tick()

    def _builders(self) -> list[Builder]:
        return [self.game.operator, *self.game.players.values()]

    def _carry_out(self, sent: Sent) -> None:
        game, (sender, number, command) = self.game, sent
        # One who has left since may still have commands on their way.
        if not (builder := game.operator if sender == OPERATOR else game.players.get(sender)):
            return
        try:
            outcome = carry_out(game, builder, command)
            if isinstance(outcome, Job):
                builder.begin(outcome, number)
                self._advance(builder)
            elif outcome:
                game.events.emit(Reply(sender, number, outcome))
        except Exception as error:
            moved = game.players.get(command.player) if isinstance(command, Advance) else None
            self._refuse(moved or builder, number, error)

    def _refuse(self, builder: Builder, number: int, error: Exception) -> None:
        """A fault of ours that a remote player has met costs them their link, and nobody else."""
        is_fault = not isinstance(error, PlanetcraftError)
        if isinstance(error, DamagedError) or (is_fault and not _is_remote(builder)):
            raise error
        if not isinstance(error, PlanetcraftError):
            logging.getLogger(__name__).error("A command failed", exc_info=error)
            error = ProtocolError("the server could not carry out a command")
        self.game.events.emit(Refusal(builder.id, number, error))

    def _advance(self, builder: Builder) -> None:
        if text := builder.advance():
            self.game.events.emit(Reply(builder.id, builder.job_number, text))

    def _pass_time(self) -> None:
        game = self.game
        game.ticks += 1
        if game.day_seconds:
            game.hour = (game.hour + 24 * TICK / game.day_seconds) % 24
        self._load_round_players()
        for player in game.players.values():
            if not player.is_remote:
                move(game, player)
        for body in game.bodies.values():
            body.updates.tick()
        self._animals.tick()
        self._survival.tick()

    def _load_round_players(self) -> None:
        """A chunk that is needed before it is ready is waited for, so timing changes nothing."""
        game, bodies = self.game, self._last_bodies
        for number in bodies.keys() - game.players.keys():
            bodies.pop(number).chunks.keep_around(number, set())
        for number, player in game.players.items():
            # Each in a tick of their own, so that a crowd makes no spike.
            if (game.ticks + number) % _TICKS_BETWEEN_LOADS == 0 or number not in bodies:
                body, path = player.body, set(chunks_on_path(player))
                if bodies.get(number, body) is not body:
                    bodies[number].chunks.keep_around(number, set())
                bodies[number] = body
                body.chunks.keep_around(number, path)
                for key in path:
                    body.chunks.prefetch_around(key)
        for body in game.bodies.values():
            if body.chunks.loading:
                body.chunks.receive(lambda: False)


def _is_remote(builder: Builder) -> bool:
    return isinstance(builder, Player) and builder.is_remote
