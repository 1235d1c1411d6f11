"""One game in progress: each frame reads input, runs the rules, streams the land and draws."""

import time
from concurrent.futures import Executor

from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.model_files import ModelFiles
from planetcraft.client.player_input import PlayerInput
from planetcraft.client.screens import Screens
from planetcraft.client.session import GameSession, saved_here
from planetcraft.content.registry import Registry
from planetcraft.desktop.heap import return_holes
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.game.constants import TICK
from planetcraft.game.events import (
    AnimalCall,
    BlockEvent,
    ChatLine,
    GameEvent,
    Refusal,
    Reply,
    SignOpened,
    SurvivalEvent,
)
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.dialogs import Question

# After a longer stall the game resumes where it was, rather than racing to catch up.
_LONGEST_FRAME = 0.25
_STREAMING_SHARE, _LEAST_STREAMING = 0.12, 0.0003
_ARRIVAL_SECONDS = 0.05
_FILE_SECONDS = 0.01
_SECONDS_A_TRIM = 10.0


class GameLoop:
    def __init__(
        self,
        frontend: Frontend,
        session: GameSession,
        display: Display,
        writer: Executor,
        mixer: Mixer,
        registry: Registry,
    ) -> None:
        """`registry` is for the next world, and has none of this one's placeholders."""
        self._saved = saved_here(session)
        self.frontend, self.session, self.display, self._mixer = frontend, session, display, mixer
        self._game, self._player, self._events = (
            session.game,
            session.player,
            session.game.subscribe(),
        )
        self._input = PlayerInput(session, frontend.bindings)
        self.files = ModelFiles(self._game, self._player, session.send, writer, frontend.tell)
        self._screens = Screens(frontend, session, display, self.files, registry)
        self._soundscape = Soundscape(self._player.body.chunks, mixer)
        self._heard, self._teleports = (-1, False), self._player.teleports
        self._writer, self._since_trim = writer, _SECONDS_A_TRIM

    def run(self) -> GameSession | None:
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
            frontend.warning = frontend.prompt = ""
            frontend.is_first_start, self._mixer.loops = False, {}
            screens.multiplayer.close()
            saved = screens.finished or not self._saved or self._saved.flush()
            if news := self._saved and self._saved.take_news():
                print(news, flush=True)
        self.files.finish()
        if not saved:
            raise PlanetcraftError(f"the latest edits are lost: {self.session.problem}")
        return screens.next_session

    def frame(self, seconds: float) -> None:
        self._read_input(seconds)
        self.display.begin_frame()
        self._work_on_files()
        self._simulate(seconds)
        self._follow_to_body()
        self._present_events()
        self._follow_player(seconds)
        is_drawn = self.display.draw()
        # These take place while the frame is being drawn.
        self._stream(seconds)
        self._save()
        self._trim_heap(seconds)
        self._screens.multiplayer.update()
        if is_drawn:
            self.frontend.show_frame()

    def _read_input(self, seconds: float) -> None:
        frontend, was_playing = self.frontend, not self.frontend.menus
        is_busy = self.display.scenery.pending or self.files.is_busy or self._player.job_progress
        events = frontend.read(self._act, was_playing or self.session.is_shared or bool(is_busy))
        for path in events.dropped[:1]:
            try:
                self._screens.take_dropped(path)
            except DamagedError:
                raise
            except PlanetcraftError as error:
                frontend.tell(sentence(str(error)))
        if events.lost_focus and not frontend.menus:
            self._screens.pause()
        if frontend.menus:
            self._input.release()
            self._input.guide_view(seconds * self.session.is_shared, is_looking=False)
            if was_playing and self._saved:
                self._saved.autosave.hurry()
        else:
            intent = frontend.bindings.hold(events, seconds)
            self._input.hold(intent, events.notches)
            self._input.guide_view(seconds, any(intent.turn))
            for action in filter(self._input.may_repeat, intent.repeats):
                self._act(action)
        frontend.window.capture(not frontend.menus)

    def _act(self, action: str) -> None:
        if action == "break" and not self._player.selection.holds_model:
            self.display.player_view.swing()
        if not (self._input.act(action) or self._screens.act(action)):
            self.display.act(action)

    def _work_on_files(self) -> None:
        deadline, self.files.textures = time.perf_counter() + _FILE_SECONDS, self.display.textures
        self.files.work(lambda: time.perf_counter() < deadline)

    def _simulate(self, seconds: float) -> None:
        frontend, ticks = self.frontend, self._game.ticks
        is_held_up = bool(frontend.menus) or self.display.streamer.is_arriving
        paused = is_held_up and not self.session.is_shared
        self.session.follow(frontend.preferences.settings)
        self.session.step(seconds, paused)
        if not paused:
            self.display.player_view.animate(seconds)
        if self._game.ticks > ticks:
            frontend.bindings.settle()

    def _follow_to_body(self) -> None:
        if (body := self._player.body).name != self.display.scenery.body:
            self.display.scenery.choose(body.name)
            self.display.player_view.follow_to_body()
            self._soundscape = Soundscape(body.chunks, self._mixer)

    def _present_events(self) -> None:
        game, player, frontend = self._game, self._player, self.frontend
        self._mixer.volume = frontend.preferences.settings.volume
        self._soundscape.has_weather = frontend.preferences.settings.weather
        paused = bool(frontend.menus) and not self.session.is_shared
        events, heard = list(self._events.take()), (game.ticks, paused)
        if events or heard != self._heard:
            self._heard = heard
            gaze, players = player.gaze(game.progress), game.players.values()
            self._soundscape.listen(gaze, game.hour, game.seconds, paused, players)
        for event in events:
            self._show_and_sound(event)
            match event:
                case Reply(player.id, _, text):
                    self._screens.show_reply(text)
                case ChatLine():
                    self._screens.multiplayer.hear(event)
                case Refusal(player.id):
                    self._screens.show_refusal(event)
                case SignOpened(player.id, cell):
                    self._screens.write_sign(cell)
                case SurvivalEvent(player=player.id):
                    self._screens.survival.react(event)
        self._screens.survival.show_ending_when_due()
        if job := player.job_progress:
            frontend.tell(f"{job.doing}… {job.share:.0%}" if job.share else f"{job.doing}…")

    def _show_and_sound(self, event: GameEvent) -> None:
        if not isinstance(event, BlockEvent | SurvivalEvent | AnimalCall):
            return
        # A player who dies may wake on another body.
        is_own = isinstance(event, SurvivalEvent) and event.player == self._player.id
        if is_own or event.body == self._player.body.name:
            self._soundscape.react(event, self._player.id)
        if not isinstance(event, AnimalCall):
            self.display.player_view.react(event, self.display.textures)

    def _follow_player(self, seconds: float) -> None:
        scenery, player = self.display.scenery, self._player
        teleported, self._teleports = player.teleports != self._teleports, player.teleports
        eye = player.gaze(self._game.progress).eye
        scenery.follow(eye, self.display.settings, teleported, seconds)
        scenery.near.show_edits()

    def _stream(self, seconds: float) -> None:
        streamer = self.display.streamer
        hurries = streamer.is_arriving and not self.session.is_shared
        share = (
            _ARRIVAL_SECONDS
            if hurries
            else TICK / 2
            if streamer.is_arriving
            else _STREAMING_SHARE * seconds
        )
        deadline = time.perf_counter() + max(share, _LEAST_STREAMING)
        self.display.scenery.work(lambda: time.perf_counter() < deadline)
        if streamer.is_arriving:
            # With no frame to pace it, this loop would keep the workers waiting.
            time.sleep(_LEAST_STREAMING)

    def _trim_heap(self, seconds: float) -> None:
        self._since_trim += seconds
        if self._since_trim > _SECONDS_A_TRIM:
            self._since_trim = 0.0
            self._writer.submit(return_holes)

    def _save(self) -> None:
        if not (saved := self._saved):
            return
        saved.save_when_due()
        problem = saved.problem
        self.frontend.warning = (
            problem and f"{sentence(problem)}. Your edits are kept; trying again."
        )
        if news := saved.take_news():
            self.frontend.open(Question("About this world's file", news, "OK"))
