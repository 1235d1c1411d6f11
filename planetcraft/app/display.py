"""Puts a game on the screen: the world at its render scale, then the HUD and the menus."""

from concurrent.futures import Executor, Future

from planetcraft.app.listener import key_label
from planetcraft.app.screenshots import save_screenshot
from planetcraft.app.session import Session
from planetcraft.app.shell import Shell
from planetcraft.app.stats import Stats
from planetcraft.content.blocks import builtin_blocks
from planetcraft.errors import PlanetcraftError
from planetcraft.formats.packs import blocks_in_pack
from planetcraft.planet.places import describe_place, heading_from_forward
from planetcraft.planet.sun import describe_hour, local_hour
from planetcraft.planet.vectors import subtract
from planetcraft.render.context import Framebuffer, Size, Target
from planetcraft.render.overlay import Panel
from planetcraft.render.renderer import Renderer, Stopwatch
from planetcraft.scene.first_person import FirstPerson
from planetcraft.scene.scenery import Scenery
from planetcraft.settings import PICTURE_SIDES, VIEWS, Look
from planetcraft.ui.compass import Bearings
from planetcraft.ui.hints import draft_hints, first_hints
from planetcraft.ui.hud import Hud, hud_panels
from planetcraft.ui.menu import sentence

_HINT_SECONDS = 25.0
# Clouds and shadows are refreshed in slices, so a changed view takes this many frames to settle.
_SETTLING_FRAMES = 6
_THUMBNAIL_WIDTH = 640
_WAYPOINTS_ON_COMPASS = 12


class Display:
    def __init__(
        self, shell: Shell, session: Session, scenery: Scenery, renderer: Renderer, writer: Executor
    ) -> None:
        self._shell, self._session, self._scenery = shell, session, scenery
        self.renderer, self._writer = renderer, writer
        self.first_person = FirstPerson(
            session.simulation, session.player, session.hands, session.workshop.draft
        )
        self.view_name = "lit"
        self.stopwatch: Stopwatch | None = None
        self._stats: Stats | None = None
        self._shows_hud, self._wants_screenshot, self._wants_thumbnail = True, False, True
        self._saving: list[Future[str]] = []
        self._canvas: Target | None = None
        self._painted: tuple[object, ...] = ()
        self._frames_unchanged, self._pack = 0, ""

    @property
    def look(self) -> Look:
        return self._shell.preferences.settings.look(self._shell.suited_quality, self.view_name)

    def act(self, action: str) -> None:
        shell = self._shell
        match action:
            case "hud":
                self._shows_hud = not self._shows_hud
            case "screenshot":
                self._wants_screenshot = True
            case "stats":
                self._stats = None if self._stats else Stats()
            case "view":
                self.view_name = VIEWS[(VIEWS.index(self.view_name) + 1) % len(VIEWS)]
                shell.tell(f"View: {self.view_name}")
            case "ink":
                shell.preferences.change(style="natural" if self.look.style == "ink" else "ink")
                shell.tell(f"Style: {self.look.style}")
            case "fullscreen":
                shell.window.toggle_fullscreen()

    def follow_pack(self) -> None:
        """Change the tiles if the settings name another texture pack."""
        if (name := self._shell.preferences.settings.texture_pack) == self._pack:
            return
        self._pack, kinds = name, builtin_blocks()
        try:
            kinds = blocks_in_pack(name)
        except PlanetcraftError as error:
            self._shell.tell(sentence(str(error)))
        self._scenery.chunks.retile(kinds)
        self._scenery.repaint_far_land()
        self.renderer.use_tiles(kinds)

    def begin_frame(self) -> None:
        self.follow_pack()
        if self._stats:
            self._stats.begin_frame()

    def draw(self) -> None:
        shell = self._shell
        while self._saving and self._saving[0].done():
            shell.tell(notice := self._saving.pop(0).result())
            print(notice, flush=True)
        if not (screen := shell.window.screen()):
            shell.window.wait_a_moment()
            return
        if self._wants_screenshot:
            # Drawn off screen, since a window's own pixels are undefined where it is covered.
            target, self._wants_screenshot = Target(shell.window.gl, screen.viewport[2:]), False
            self.paint(target.framebuffer, quiet=True)
            self._saving.append(self._writer.submit(save_screenshot, target.picture()))
        self.paint(screen)
        shell.show_frame()

    def paint(self, target: Framebuffer, quiet: bool = False) -> None:
        shell, size = self._shell, target.viewport[2:]
        lap = self._stats.lap if self._stats and self._stats.is_timing else self.stopwatch
        if lap:
            lap("game")
        scale = min(shell.preferences.settings.render_scale, PICTURE_SIDES[-1] / max(size))
        if scale == 1 and not shell.menus and not self._wants_thumbnail:
            self._paint_world(target, lap)
            self._canvas = None
        else:
            canvas = self._fresh_canvas(
                (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)), lap
            )
            shell.overlay.stretch(target, canvas.texture)
        self._wants_thumbnail = False
        shell.lay_over(target, self._hud(target), quiet or not self._shows_hud)
        if lap:
            shell.window.gl.finish()
            lap("hud")

    def _fresh_canvas(self, size: Size, lap: Stopwatch | None) -> Target:
        """Behind a menu the world stands still, and is drawn again only when it changes."""
        shell, simulation = self._shell, self._session.simulation
        if self._canvas is None or self._canvas.texture.size != size:
            self._canvas, self._painted = Target(shell.window.gl, size), ()
        state = (
            (self.look, self._pack),
            self._session.player.pose,
            simulation.seconds,
            simulation.hour,
            bool(shell.menus),
            self._session.workshop.draft.selection,
        )
        unchanged = state == self._painted and not self._scenery.pending and shell.menus
        self._frames_unchanged = self._frames_unchanged + 1 if unchanged else 0
        if self._frames_unchanged < _SETTLING_FRAMES:
            self._paint_world(self._canvas.framebuffer, lap)
        if self._wants_thumbnail or (shell.menus and state[2:] != self._painted[2:]):
            small = Target(
                shell.window.gl,
                (_THUMBNAIL_WIDTH, min(max(_THUMBNAIL_WIDTH * size[1] // size[0], 1), 960)),
            )
            shell.overlay.stretch(small.framebuffer, self._canvas.texture)
            self._session.autosave.thumbnail = small.picture()
        self._painted = state
        return self._canvas

    def _paint_world(self, target: Framebuffer, lap: Stopwatch | None) -> None:
        shows_draft = self._shows_hud and not self._wants_thumbnail
        view = self.first_person.view(self.look, shows_draft and not self._shell.menus, shows_draft)
        self.renderer.draw(self._scenery.land, view, target, lap)
        if self._stats:
            self._stats.report(view, self._scenery, self.renderer.triangles)

    def _hud(self, target: Framebuffer) -> list[Panel]:
        simulation, hands = self._session.simulation, self._session.hands
        if self._shell.menus or not self._shows_hud:
            return []
        is_new = self._shell.is_first_start and simulation.seconds < _HINT_SECONDS
        hint = first_hints(self._keys_of) if is_new and not self._shell.warning else ()
        hint = draft_hints(self._session.workshop.draft, self._keys_of) or hint
        stats = self._stats.rows if self._stats else ()
        hud = Hud(tuple(hands.hotbar), hands.slot, self._bearings(), stats, hint)
        return hud_panels(
            simulation.chunks.kinds, hud, target.viewport[2:], self._shell.unit(target)
        )

    def _bearings(self) -> Bearings:
        simulation, body = self._session.simulation, self._session.player.body
        lattice, here = simulation.lattice, body.ground
        hour = describe_hour(local_hour(lattice, here, simulation.hour))
        goals = list(simulation.avatar.waypoints.values())[-_WAYPOINTS_ON_COMPASS:]
        return Bearings(
            heading_from_forward(lattice, here, body.forward),
            f"{describe_place(lattice, here)}   ·   {hour}",
            tuple(
                heading_from_forward(lattice, here, subtract(it.ground, here))
                for it in goals
                if it.ground != here
            ),
        )

    def _keys_of(self, *actions: str) -> str:
        keys = self._shell.preferences.settings.keys
        return ", ".join(key_label(key) for action in actions for key in keys[action][:1])
