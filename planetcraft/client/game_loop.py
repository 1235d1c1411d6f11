"""One game in progress: each frame reads input, runs the rules, streams the land and draws."""

import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.screens import Screens
from planetcraft.client.session import Session
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.game.controls import Controls
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.storage.saves import Save
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.blocks import block_title

# After a longer stall the game resumes where it was, rather than racing to catch up.
_LONGEST_FRAME = 0.25
_STREAMING_SHARE, _LEAST_STREAMING = 0.12, 0.002
_BUILDING_SECONDS = 0.03


class GameLoop:
    def __init__(
        self,
        frontend: Frontend,
        session: Session,
        streamer: ChunkStreamer,
        display: Display,
        workers: Executor,
        mixer: Mixer,
    ) -> None:
        self.frontend, self.session, self.streamer, self.display = (
            frontend,
            session,
            streamer,
            display,
        )
        self.simulation, self.player, self.hands = session.simulation, session.player, session.hands
        self._screens, self._mixer = Screens(frontend, session, streamer, workers), mixer
        self._soundscape, self._workshop = (
            Soundscape(self.simulation.chunks, mixer),
            session.workshop,
        )

    def run(self) -> Save | None:
        """Return the world that is to be played next. However it ends, the world is saved."""
        frontend, screens, last = self.frontend, self._screens, time.perf_counter()
        frontend.window.poll()
        if not frontend.window.focused:
            screens.pause()
        try:
            while not screens.finished and not frontend.window.signal:
                now = time.perf_counter()
                self.frame(min(now - last, _LONGEST_FRAME))
                last = now
                if frontend.window.take_close_request():
                    screens.leave()
        finally:
            frontend.menus.clear()
            frontend.warning, frontend.is_first_start, self._mixer.loops = "", False, {}
            saved = screens.finished or self.session.flush()
        if not saved:
            raise PlanetcraftError(f"the latest edits are lost: {self.session.autosave.problem}")
        return screens.next_world

    def frame(self, seconds: float) -> None:
        frontend, simulation, settings = (
            self.frontend,
            self.simulation,
            self.frontend.preferences.settings,
        )
        self.obey(seconds)
        self.display.begin_frame()
        simulation.day_seconds, self._mixer.volume = 60 * settings.day_length, settings.volume
        if not frontend.menus:
            ticks = simulation.ticks
            simulation.step(seconds)
            self.display.first_person.animate(seconds)
            if simulation.ticks > ticks:
                frontend.bindings.settle()
        gaze = self.player.gaze(simulation.progress)
        self.hands.aim(gaze)
        building_ends = time.perf_counter() + _BUILDING_SECONDS
        self._workshop.work(lambda: time.perf_counter() < building_ends)
        self._workshop.draft.aim(gaze)
        self._soundscape.listen(gaze, simulation.hour, simulation.seconds, bool(frontend.menus))
        while simulation.events:
            event = simulation.events.popleft()
            self.display.first_person.particles.react(event)
            self._soundscape.react(event)
        deadline = time.perf_counter() + max(_STREAMING_SHARE * seconds, _LEAST_STREAMING)
        self.streamer.follow(gaze.eye, self.display.settings)
        self.streamer.work(lambda: time.perf_counter() < deadline)
        self.session.save_when_due()
        problem = self.session.autosave.problem
        frontend.warning = problem and f"{sentence(problem)}. Your edits are kept; trying again."
        self.display.draw()

    def obey(self, seconds: float) -> None:
        frontend, was_playing = self.frontend, not self.frontend.menus
        busy = was_playing or self.streamer.pending > 0 or self._workshop.is_busy
        events = frontend.read(self.act, busy)
        for path in events.dropped[:1]:
            with self._telling_mistakes():
                self._screens.take_dropped(path)
        if events.lost_focus and not frontend.menus:
            self._screens.pause()
        if frontend.menus:
            self.player.controls = Controls()
            if was_playing:
                self.session.autosave.hurry()
        else:
            intent = frontend.bindings.hold(events, seconds)
            self.player.controls = intent.controls
            self.player.turn(*intent.turn)
            for action in intent.repeats:
                self.act(action)
            if self._workshop.draft.held is not None:
                self._workshop.draft.lift -= events.notches
            elif events.notches:
                self._choose(self.hands.slot + events.notches)
        frontend.window.capture(not frontend.menus)

    def act(self, action: str) -> None:
        with self._telling_mistakes():
            if not self._act_as_builder(action):
                self._act_as_player(action)

    def _act_as_builder(self, action: str) -> bool:
        """Return whether the tools took the action."""
        workshop, draft = self._workshop, self._workshop.draft
        gaze, holds = self.player.gaze(self.simulation.progress), draft.held is not None
        match action:
            case "select":
                draft.held = None
                draft.mark(gaze)
            case "turn" if holds:
                workshop.turn(1)
            case "place" if holds:
                self.frontend.bindings.stop_repeating()
                draft.aim(gaze)
                workshop.place()
            case "break" | "pause" if holds:
                self.frontend.bindings.stop_repeating()
                draft.held = None
            case "undo":
                workshop.undo()
            case "redo":
                workshop.redo()
            case _:
                # An edit in the middle of a job would muddle the history.
                return workshop.is_busy and action in ("break", "place")
        workshop.work(lambda: False)
        return True

    def _act_as_player(self, action: str) -> None:
        hands, first_person = self.hands, self.display.first_person
        if action in ("break", "place", "pick"):
            hands.aim(self.player.gaze(self.simulation.progress))
        match action.split("_"):
            case ["break"]:
                hands.break_block()
                first_person.swing()
            case ["place"] if hands.place_block():
                first_person.swing()
            case ["pick"]:
                hands.pick_block()
                self._choose(hands.slot)
            case ["fly"]:
                self.player.flying = not self.player.flying
                self.frontend.tell("Flying" if self.player.flying else "Walking")
            case ["slot", number]:
                self._choose(int(number) - 1)
            case [way, "slot"]:
                self._choose(hands.slot + (1 if way == "next" else -1))
            case ["pause"]:
                self._screens.pause()
            case ["blocks"]:
                self._screens.blocks()
            case ["map"]:
                self._screens.map()
            case ["console"]:
                self._screens.console()
            case _:
                self.display.act(action)

    @contextmanager
    def _telling_mistakes(self) -> Iterator[None]:
        try:
            yield
        except DamagedError:
            raise
        except PlanetcraftError as error:
            self.frontend.tell(sentence(str(error)))

    def _choose(self, slot: int) -> None:
        self.hands.choose(slot)
        self.frontend.tell(block_title(self.simulation.chunks.kinds, self.hands.held))
