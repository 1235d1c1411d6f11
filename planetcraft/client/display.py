"""Puts a game on the screen: the world at its render scale, then the HUD and the menus."""

import time
from collections.abc import Sequence
from concurrent.futures import Executor, Future

from planetcraft.client.frontend import Frontend
from planetcraft.client.multiplayer.chat import ChatLog
from planetcraft.client.multiplayer.friends import Friends
from planetcraft.client.navigation import Navigation
from planetcraft.client.screenshots import save_screenshot
from planetcraft.client.session import GameSession, saved_here
from planetcraft.client.stats import Stats
from planetcraft.client.survivor_hud import SurvivorHud
from planetcraft.errors import PlanetcraftError
from planetcraft.formats.packs import read_pack
from planetcraft.game.constants import TICK
from planetcraft.limits import PICTURE_SIDES
from planetcraft.render.camera import camera_for
from planetcraft.render.gl.context import Framebuffer, Size, Target
from planetcraft.render.gl.raw import flush
from planetcraft.render.passes.overlay import Panel
from planetcraft.render.renderer import Renderer, Stopwatch
from planetcraft.render.view import View
from planetcraft.scene.player_view import PlayerView
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.settings import VIEWS, RenderSettings, Settings
from planetcraft.ui.hints import (
    editing_hints,
    first_hints,
    flight_hints,
    rocket_hints,
    survivor_hints,
)
from planetcraft.ui.hud import Hud, Rows, hud_panels
from planetcraft.ui.loading import loading_panel
from planetcraft.ui.markers import Mark, Marker, NameTag, name_panels
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.survival import meters

_HINT_SECONDS = 25.0
_HUD_SECONDS, _HIDDEN_WAIT = 0.005, 0.1
# After a teleport the last frame stays up for this long, and then a progress bar takes its place.
_SECONDS_BEFORE_PROGRESS, _PROGRESS_SECONDS = 0.8, 0.15
# Clouds and shadows are refreshed in slices, so a changed view takes this many frames to settle.
_REFRESH_FRAMES = 6
_THUMBNAIL_WIDTH = 640


class Display:
    def __init__(
        self,
        frontend: Frontend,
        session: GameSession,
        scenery: Scenery,
        renderer: Renderer,
        writer: Executor,
    ) -> None:
        self._frontend, self._session, self.scenery = frontend, session, scenery
        self.renderer, self._writer = renderer, writer
        self.player_view = PlayerView(session.game, session.player)
        self.textures = session.game.registry.textures
        self.view_name, self.draws_companion = "lit", True
        self.stopwatch: Stopwatch | None = None
        self._stats: Stats | None = None
        self._shows_hud, self._wants_screenshot, self._wants_thumbnail = True, False, True
        self._saving: list[Future[str]] = []
        self._canvas: Target | None = None
        self._painted: tuple[object, ...] = ()
        self._frames_unchanged, self._pack = 0, ""
        self._chosen: tuple[Settings, str] | None = None
        self.survivor = SurvivorHud(session.game, session.player, frontend.keys_of)
        self.chat = ChatLog(session.game, session.player)
        self._friends = Friends(session.game, session.player)
        self._navigation = Navigation(session.game, session.player, self.marks)
        self._saved, self._had_menu = saved_here(session), False
        # A friend's world is new to this player, however old it is.
        self._hints_end = _HINT_SECONDS + (0.0 if self._saved else session.game.seconds)
        self._view: View | None = None
        self._panels: Sequence[Panel] = ()
        self._hud_ends = self._progress_due = 0.0

    @property
    def streamer(self) -> ChunkStreamer:
        return self.scenery.near

    @property
    def settings(self) -> RenderSettings:
        chosen = self._frontend.preferences.settings, self.view_name
        if chosen != self._chosen:
            self._chosen = chosen
            self._settings = chosen[0].for_rendering(self._frontend.device.quality, self.view_name)
        return self._settings

    def marks(self) -> list[Mark]:
        return self.survivor.landmarks.marks() + self._friends.marks()

    def act(self, action: str) -> None:
        frontend = self._frontend
        match action:
            case "hud":
                self._shows_hud = not self._shows_hud
            case "screenshot":
                self._wants_screenshot = True
            case "stats":
                self._stats = None if self._stats else Stats()
            case "view":
                self.view_name = VIEWS[(VIEWS.index(self.view_name) + 1) % len(VIEWS)]
                frontend.tell(f"View: {self.view_name}")
            case "ink":
                frontend.preferences.change(
                    style="natural" if self.settings.style == "ink" else "ink"
                )
                frontend.tell(f"Style: {self.settings.style}")
            case "third_person":
                self.player_view.third_person = not self.player_view.third_person
            case "fullscreen":
                frontend.window.toggle_fullscreen()

    def follow_pack(self) -> None:
        """Change the tiles if the settings name another texture pack."""
        if (name := self._frontend.preferences.settings.texture_pack) == self._pack:
            return
        registry = self._session.game.registry
        self._pack, self.textures = name, registry.textures
        try:
            pack = read_pack(name, registry)
            self.textures = pack.textures
            if pack.problems:
                self._frontend.tell(sentence(pack.warning()))
        except PlanetcraftError as error:
            self._frontend.tell(sentence(str(error)))
        self.scenery.use_textures(self.textures)

    def begin_frame(self) -> None:
        self.follow_pack()
        if self._stats:
            self._stats.begin_frame()

    def draw(self) -> bool:
        """Start a frame on the GPU. Return False if the screen is to stay as it is."""
        frontend = self._frontend
        while self._saving and self._saving[0].done():
            frontend.tell(notice := self._saving.pop(0).result())
            print(notice, flush=True)
        if not (screen := frontend.window.screen()):
            # Friends feel any wait that is longer than a tick.
            frontend.window.wait_a_moment(TICK / 2 if self._session.is_shared else _HIDDEN_WAIT)
            return False
        if self.streamer.is_arriving:
            if time.perf_counter() > self._progress_due:
                size, progress = screen.viewport[2:], self.streamer.readiness
                frontend.show_alone([loading_panel(size, "Raising the land", progress)])
                self._progress_due = time.perf_counter() + _PROGRESS_SECONDS
            return False
        self._progress_due = time.perf_counter() + _SECONDS_BEFORE_PROGRESS
        if self._wants_screenshot:
            # Drawn off screen, since a window's own pixels are undefined where it is covered.
            target, self._wants_screenshot = Target(frontend.window.gl, screen.viewport[2:]), False
            self.paint(target.framebuffer, quiet=True)
            self._saving.append(self._writer.submit(save_screenshot, target.picture()))
        self.paint(screen)
        flush(frontend.window.gl)
        return True

    def paint(self, target: Framebuffer, quiet: bool = False) -> None:
        frontend, size = self._frontend, target.viewport[2:]
        lap = self._stats.lap if self._stats and self._stats.is_timing else self.stopwatch
        if lap:
            lap("game")
        scale = min(frontend.preferences.settings.render_scale, PICTURE_SIDES[-1] / max(size))
        if scale == 1 and not frontend.menus and not self._wants_thumbnail:
            self._paint_world(target, lap)
            self._canvas = None
        else:
            canvas = self._fresh_canvas(
                (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)), lap
            )
            frontend.overlay.stretch(target, canvas.texture)
        self._wants_thumbnail, self._had_menu = False, bool(frontend.menus)
        frontend.lay_over(target, self._hud(target), quiet or not self._shows_hud)
        if lap:
            frontend.window.gl.finish()
            lap("hud")

    def _fresh_canvas(self, size: Size, lap: Stopwatch | None) -> Target:
        """Behind a menu the world is drawn again only when it changes."""
        frontend, game = self._frontend, self._session.game
        if self._canvas is None or self._canvas.texture.size != size:
            self._canvas, self._painted = Target(frontend.window.gl, size), ()
        state = (
            (self.settings, self._pack),
            self._session.player.pose,
            game.seconds,
            self.streamer.revision,
            game.hour,
            bool(frontend.menus),
            self._session.player.selection,
        )
        unchanged = state == self._painted and not self.scenery.pending and frontend.menus
        self._frames_unchanged = self._frames_unchanged + 1 if unchanged else 0
        if self._frames_unchanged < _REFRESH_FRAMES:
            self._paint_world(self._canvas.framebuffer, lap)
        is_news = not self._had_menu if self._session.is_shared else state[2:] != self._painted[2:]
        if self._saved and (self._wants_thumbnail or (frontend.menus and is_news)):
            small = Target(
                frontend.window.gl,
                (_THUMBNAIL_WIDTH, min(max(_THUMBNAIL_WIDTH * size[1] // size[0], 1), 960)),
            )
            frontend.overlay.stretch(small.framebuffer, self._canvas.texture)
            self._saved.autosave.thumbnail = small.picture()
        self._painted = state
        return self._canvas

    def _paint_world(self, target: Framebuffer, lap: Stopwatch | None) -> None:
        shows_preview = self._shows_hud and not self._wants_thumbnail
        view = self.player_view.view(
            self.settings, self.textures, shows_preview and not self._frontend.menus, shows_preview
        )
        self._view, far = view, self.scenery.far_meshes if self.draws_companion else None
        self.renderer.draw(self.streamer.meshes, view, target, lap, far)
        if self._stats:
            self._stats.report(view, self.streamer, self.renderer.triangles)

    def _hud(self, target: Framebuffer) -> Sequence[Panel]:
        if not self._shows_hud or any(it.hides_world for it in self._frontend.menus):
            return []
        if self._frontend.menus:
            size = target.viewport[2:]
            return name_panels(self._friends_in_view(size)[0], size, self._frontend.unit(target))
        if (now := time.perf_counter()) > self._hud_ends:
            self._panels, self._hud_ends = self._new_hud(target), now + _HUD_SECONDS
        return self._panels

    def _new_hud(self, target: Framebuffer) -> Sequence[Panel]:
        player, size = self._session.player, target.viewport[2:]
        names, far_friends = self._friends_in_view(size)
        hud = Hud(
            tuple(player.hotbar),
            player.slot,
            self._navigation.bearings(),
            self._stats.rows if self._stats else (),
            self._hints(),
            self._navigation.markers(self._view, size) + far_friends if self._view else (),
            self.survivor.status(self.textures),
            self.survivor.banner(),
            not (player.ride or player.asleep),
            names,
            self.chat.fading(),
        )
        self._frontend.notice_lift = meters.HEIGHT if hud.status else 0
        return hud_panels(self.textures, hud, size, self._frontend.unit(target))

    def _friends_in_view(self, size: Size) -> tuple[tuple[NameTag, ...], tuple[Marker, ...]]:
        if not self._view or len(self._session.game.players) < 2:
            return (), ()
        return self._friends.in_view(camera_for(self._view, size))

    def _hints(self) -> Rows:
        frontend, game, player = self._frontend, self._session.game, self._session.player
        named, is_early = frontend.keys_of, game.seconds < self._hints_end and not frontend.warning
        if player.ride:
            return rocket_hints(player, named, [it.name for it in self._friends.crew()])
        if player.mode == "survival":
            return survivor_hints(named) if is_early else ()
        return (
            editing_hints(player, game.progress, named)
            or flight_hints(player, named)
            or (first_hints(named) if is_early and frontend.is_first_start else ())
        )
