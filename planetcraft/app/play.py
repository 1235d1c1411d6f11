"""One game in progress: each frame reads input, runs the rules, streams the land and draws."""

import time
from concurrent.futures import Executor, Future
from dataclasses import replace

from planetcraft.app.bindings import Bindings, Intent, describe_controls
from planetcraft.app.screenshots import save_screenshot
from planetcraft.app.stats import Stats
from planetcraft.app.window import Window
from planetcraft.audio.mixer import Mixer
from planetcraft.audio.soundscape import Soundscape
from planetcraft.game.hands import Hands
from planetcraft.game.simulation import Simulation
from planetcraft.render.context import Framebuffer, Target
from planetcraft.render.renderer import Renderer
from planetcraft.scene.first_person import FirstPerson
from planetcraft.scene.scenery import Scenery
from planetcraft.settings import VIEWS, Look
from planetcraft.ui.hud import Hud, hud_panels

# After a longer stall the game resumes where it was, rather than racing to catch up.
_LONGEST_FRAME = 0.25
_STREAMING_SHARE, _LEAST_STREAMING = 0.12, 0.002
_CONTROLS_SHOWN = 10.0
_IDLE_WAIT = 0.05


class Play:
    def __init__(
        self,
        window: Window,
        renderer: Renderer,
        scenery: Scenery,
        simulation: Simulation,
        look: Look,
        writer: Executor,
        mixer: Mixer,
    ) -> None:
        self.window, self.renderer, self.scenery = window, renderer, scenery
        self.simulation, self.look, self._writer = simulation, look, writer
        self.player, self.hands = simulation.players[0], Hands(simulation)
        self._first_person = FirstPerson(simulation, self.player, self.hands)
        self._soundscape = Soundscape(simulation.chunks, mixer)
        self._bindings, self._controls = Bindings(), describe_controls()
        self._stats: Stats | None = None
        self._shows_hud, self._wants_screenshot = True, False
        self._notice, self._notice_left = "", 0.0
        self._saving: list[Future[str]] = []

    def run(self) -> None:
        self.window.poll()
        self.window.capture(self.window.focused)
        last = time.perf_counter()
        while not self.window.closing:
            now = time.perf_counter()
            self.frame(min(now - last, _LONGEST_FRAME))
            last = now

    def frame(self, seconds: float) -> None:
        window, simulation = self.window, self.simulation
        self._obey(self._bindings.read(window.poll(0 if window.captured else _IDLE_WAIT), seconds))
        stats = self._stats if self._stats and self._stats.begin_frame() else None
        if window.captured:
            ticks = simulation.ticks
            simulation.step(seconds)
            self._first_person.animate(seconds)
            if simulation.ticks > ticks:
                self._bindings.settle()
        gaze = self.player.gaze(simulation.progress)
        self.hands.aim(gaze)
        self._soundscape.listen(
            gaze, simulation.hour, simulation.seconds, paused=not window.captured
        )
        while simulation.happenings:
            happening = simulation.happenings.popleft()
            self._first_person.particles.react(happening)
            self._soundscape.react(happening)
        deadline = time.perf_counter() + max(_STREAMING_SHARE * seconds, _LEAST_STREAMING)
        self.scenery.follow(gaze.eye, self.look)
        self.scenery.work(lambda: time.perf_counter() < deadline)
        self._update_notice(seconds)
        if screen := window.screen():
            if self._wants_screenshot:
                self._take_screenshot(screen)
            self._draw(screen, stats)
            window.show_frame()

    def _obey(self, intent: Intent) -> None:
        playing = self.window.captured
        if playing:
            self.player.controls = intent.controls
            self.player.turn(*intent.turn)
        if intent.slots:
            self._choose(self.hands.slot + intent.slots)
        for action in intent.actions:
            if playing:
                self._act_in_world(action)
            elif action == "break":
                self.window.capture(True)
            self._act_on_screen(action)
        if not playing:
            self._bindings.forget()

    def _act_in_world(self, action: str) -> None:
        hands = self.hands
        if action in ("break", "place", "pick"):
            hands.aim(self.player.gaze(self.simulation.progress))
        match action:
            case "break":
                hands.break_block()
                self._first_person.swing()
            case "place" if hands.place_block():
                self._first_person.swing()
            case "pick":
                hands.pick_block()
                self._choose(hands.slot)
            case "fly":
                self.player.flying = not self.player.flying
                self._tell(
                    "Flying: Space climbs, Shift descends" if self.player.flying else "Walking"
                )

    def _act_on_screen(self, action: str) -> None:
        match action.split():
            case ["slot", slot]:
                self._choose(int(slot))
            case ["pause"]:
                self.window.capture(not self.window.captured)
            case ["hud"]:
                self._shows_hud = not self._shows_hud
            case ["screenshot"]:
                self._wants_screenshot = True
            case ["stats"]:
                self._stats = None if self._stats else Stats()
            case ["view"]:
                view = VIEWS[(VIEWS.index(self.look.view) + 1) % len(VIEWS)]
                self.look = replace(self.look, view=view)
                self._tell(f"View: {view}")
            case ["ink"]:
                self.look = replace(
                    self.look, style="natural" if self.look.style == "ink" else "ink"
                )
                self._tell(f"Style: {self.look.style}")
            case ["fullscreen"]:
                self.window.toggle_fullscreen()

    def _choose(self, slot: int) -> None:
        self.hands.choose(slot)
        self._tell(
            self.simulation.chunks.kinds.names[self.hands.held].replace("_", " ").capitalize()
        )

    def _tell(self, notice: str) -> None:
        self._notice, self._notice_left = notice, 1.5 + len(notice) / 20

    def _update_notice(self, seconds: float) -> None:
        self._notice_left -= seconds
        if self._notice_left <= 0:
            self._notice = ""
        while self._saving and self._saving[0].done():
            self._tell(self._saving.pop(0).result())
            print(self._notice, flush=True)

    def _take_screenshot(self, screen: Framebuffer) -> None:
        # Drawn off screen, since a window's own pixels are undefined where it is covered.
        target = Target(self.window.gl, (screen.viewport[2], screen.viewport[3]))
        self._wants_screenshot, self._notice = False, ""
        self._draw(target.framebuffer, None)
        self._saving.append(self._writer.submit(save_screenshot, target.picture()))

    def _draw(self, target: Framebuffer, stats: Stats | None) -> None:
        view = self._first_person.view(self.look, shows_hand=self._shows_hud)
        hud = Hud(
            tuple(self.hands.hotbar),
            self.hands.slot,
            self._notice,
            self._stats.rows if self._stats else (),
            controls=self._controls,
            shows_controls=self.simulation.seconds < _CONTROLS_SHOWN,
            paused=not self.window.captured,
        )
        size = target.viewport[2], target.viewport[3]
        panels = hud_panels(self.simulation.chunks.kinds, hud, size) if self._shows_hud else []
        if stats:
            stats.lap("game")
        self.renderer.draw(self.scenery.land, view, target, panels, stats.lap if stats else None)
        if stats:
            stats.report(view, self.scenery, self.renderer.triangles)
