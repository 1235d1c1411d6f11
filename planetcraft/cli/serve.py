"""Runs a world for others to join, with no window. Its console is standard input."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from argparse import Namespace
from collections import deque
from contextlib import closing, suppress
from queue import SimpleQueue

import numpy as np
import psutil

from planetcraft.cli.world_flags import world_to_play
from planetcraft.content.builtin import builtin_registry
from planetcraft.desktop.heap import return_holes
from planetcraft.errors import PlanetcraftError
from planetcraft.game.commands import Command
from planetcraft.game.console.interpreter import ConsoleCommand, Interpreter
from planetcraft.game.console.modes import mode_commands
from planetcraft.game.console.social import social_commands
from planetcraft.game.constants import OPERATOR, TICK
from planetcraft.game.events import ChatLine, Refusal, Reply
from planetcraft.game.players.start import world_start
from planetcraft.net.server.server import Server
from planetcraft.scene.compilers import Compilers
from planetcraft.scene.warm_up import SERVER_JOBS, warm_up
from planetcraft.storage.session import Session

_USUAL_WORLD = "Server"
# After a longer stall the world goes on from where it was, rather than racing to catch up.
_LONGEST_CATCH_UP = 0.5
_TICKS_TIMED, _LONGEST_LINE = 36_000, 1000
# Any lower a priority, and a busy machine would hardly ever get round to saving.
_BACKGROUND_NICENESS = 12
_SWITCH_SECONDS, _TICKS_A_TRIM = 0.005, 1800
_log = logging.getLogger("planetcraft")


def serve(flags: Namespace) -> None:
    logging.basicConfig(
        stream=sys.stdout, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S"
    )
    _log.setLevel(logging.INFO)
    # It would complain of every stranger who hangs up.
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    flags.world = flags.world or flags.named_world or _USUAL_WORLD
    request, registry = world_to_play(flags), builtin_registry()
    with closing(Compilers(SERVER_JOBS)) as compilers:
        if compilers.are_needed:
            _log.info("Compiling for this processor, which is done only once")
        while compilers.are_running:
            if stopping.wait(0.1):
                return
    warm_up(registry, SERVER_JOBS)
    with closing(Session.open(request, registry)) as session:
        world_start(session.saved.game)
        try:
            with closing(Server(session, flags.bind, flags.port)) as server:
                # An invite that outlived a kill but its world's id did not would be no use.
                if not session.flush():
                    raise PlanetcraftError(session.problem)
                _log.info("Serving %s, from %s", session.title, session.path)
                _log.info("Invite: %s", server.invite)
                _ServerLoop(session, server, stopping).run()
        finally:
            is_saved = session.flush()
        if not is_saved:
            raise PlanetcraftError(f"the latest edits are lost: {session.problem}")
        _log.info("Saved and stopped")


def _put_ticks_first() -> None:
    """On few cores, saving and making land would otherwise take their turns inside a tick."""
    # A worker that waits for the interpreter lock can wait until the tick is over.
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.platform == "linux":
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and thread.native_id:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, thread.native_id, _BACKGROUND_NICENESS)
                    os.sched_setscheduler(thread.native_id, os.SCHED_BATCH, os.sched_param(0))


class _ServerLoop:
    def __init__(self, session: Session, server: Server, stopping: threading.Event) -> None:
        self._session, self._server, self._stopping = session, server, stopping
        game, self._events = session.saved.game, session.game.subscribe()
        self._lines, self._times, self._problem = (
            SimpleQueue[str](),
            deque[float](maxlen=_TICKS_TIMED),
            "",
        )
        commands = [
            *social_commands(game, self._send, has_body=False),
            *mode_commands(game, lambda: game.mode, self._send),
            ConsoleCommand(
                "status", "Tell how long ticks have taken since it was last asked", self._status
            ),
            ConsoleCommand(
                "save", "Save and back up now", lambda _: "Saved" if session.flush() else ""
            ),
            ConsoleCommand("stop", "Save and stop", self._stop),
        ]
        self._interpreter = Interpreter(commands, lambda text: _log.info("%s", text))

    def run(self) -> None:
        threading.Thread(target=self._read_console, daemon=True).start()
        gc.collect()
        gc.freeze()
        gc.set_threshold(20_000)
        due, threads = time.perf_counter(), 0
        while not self._stopping.is_set():
            started = time.perf_counter()
            self._session.step(TICK)
            self._session.save_when_due()
            self._report()
            if self._session.game.ticks % _TICKS_A_TRIM == 0:
                return_holes()
            self._times.append((now := time.perf_counter()) - started)
            if threading.active_count() != threads:
                threads = threading.active_count()
                _put_ticks_first()
            while not self._lines.empty():
                self._obey(self._lines.get())
            due = max(due + TICK, now - _LONGEST_CATCH_UP)
            time.sleep(max(due - time.perf_counter(), 0))

    def _read_console(self) -> None:
        """It ends with its input, and the server goes on."""
        if sys.stdin:
            with open(sys.stdin.fileno(), errors="replace", closefd=False) as stream:
                while line := stream.readline(_LONGEST_LINE):
                    self._lines.put(line)

    def _obey(self, line: str) -> None:
        try:
            if line.strip() and (table := self._interpreter.run(line.strip())):
                print(table.expandtabs(40), flush=True)
        except PlanetcraftError as error:
            _log.info("%s", error)

    def _send(self, command: Command) -> None:
        self._session.saved.simulation.send(OPERATOR, command)

    def _report(self) -> None:
        for event in self._events.take():
            if isinstance(event, ChatLine):
                _log.info("%s", f"<{event.name}> {event.text}" if event.name else event.text)
            elif isinstance(event, Reply | Refusal) and event.sender == OPERATOR:
                _log.info("%s", event.text if isinstance(event, Reply) else event.error)
        if (problem := self._session.problem) != self._problem:
            _log.warning(
                "%s", f"Not saved, and trying again: {problem}" if problem else "Saved again"
            )
            self._problem = problem
        if news := self._session.take_news():
            _log.warning("%s", news)

    def _stop(self, words: str) -> str:
        self._stopping.set()
        return ""

    def _status(self, words: str) -> str:
        median, p99, most = 1000 * np.percentile(self._times or [0.0], (50, 99, 100))
        self._times.clear()
        megabytes = psutil.Process().memory_info().rss / 1e6
        return (
            f"Status: {len(self._server.peers)} players, {megabytes:.0f} MB; a tick takes "
            f"{median:.2f} ms, {p99:.2f} ms at the 99th percentile, and {most:.2f} ms at most"
        )
