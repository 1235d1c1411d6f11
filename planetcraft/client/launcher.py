"""Plays one world after another, and offers the list of worlds when one cannot be played."""

import gc
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from planetcraft.audio.mixer import Mixer
from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.game_loop import GameLoop
from planetcraft.client.loading import KERNELS_SHARE, LoadingScreen
from planetcraft.content.registry import Registry
from planetcraft.content.sounds import read_sounds
from planetcraft.desktop.audio_device import AudioDevice
from planetcraft.desktop.heap import return_large_blocks
from planetcraft.errors import BusyError, DamagedError, PlanetcraftError
from planetcraft.render.factory import make_renderer
from planetcraft.render.renderer import Renderer
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.scene.shader_warm_up import warm_up_shaders
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.scene.viewpoint import view_from
from planetcraft.scene.warm_up import Compilers, warm_up
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.dialogs import Question
from planetcraft.ui.menus.worlds import WorldList


class Launcher:
    def __init__(
        self, frontend: Frontend, loading: LoadingScreen, registry: Registry, view: str = "lit"
    ) -> None:
        self._frontend, self._loading, self.registry, self._view = frontend, loading, registry, view
        return_large_blocks()
        with closing(Compilers()) as compilers:
            loading.wait_for(compilers.wait)
        self._audio, self._is_warm = AudioDevice(Mixer(read_sounds(registry.folder))), False

    def close(self) -> None:
        self._audio.close()

    def run(self, request: WorldRequest, is_named: bool) -> None:
        session: Session | None
        try:
            session = self._loading.wait_for(lambda: Session.open(request, self.registry))
        except PlanetcraftError as error:
            if is_named or isinstance(error, BusyError):
                raise
            session = self._choose_another(error, request.path)
        while session:
            path = session.path
            try:
                with closing(session), self.playing(session) as loop:
                    session.remember()
                    session = loop.run()
            except DamagedError as error:
                session = self._choose_another(error, path)

    @contextmanager
    def playing(self, session: Session) -> Iterator[GameLoop]:
        """Load what the first frame needs."""
        frontend, game = self._frontend, session.game
        if not self._is_warm:
            self._loading.wait_for(lambda: warm_up(self.registry))
        player, gl = session.player, frontend.window.gl
        meshes = TerrainMeshes(gl, player.body.lattice)
        streamer = ChunkStreamer(
            player.body.chunks, game.registry.textures, meshes, session.workers
        )
        # Visibility has a thread of its own, so that it never queues behind land.
        with ThreadPoolExecutor(1) as writer, ThreadPoolExecutor(1) as culler:
            renderer = make_renderer(gl, frontend.device, culler)
            display = Display(frontend, session, streamer, renderer, writer)
            display.view_name = self._view
            display.follow_pack()
            view = view_from(
                game, player.body.name, player.gaze(), display.settings, display.textures
            )
            self._raise_land(streamer, renderer, view)
            if self._is_warm:
                gc.unfreeze()
                gc.collect()
            # numba leaves enough objects behind that scanning them again would drop a frame.
            gc.freeze()
            self._is_warm = True
            yield GameLoop(frontend, session, display, writer, self._audio.mixer)

    def _raise_land(self, streamer: ChunkStreamer, renderer: Renderer, view: View) -> None:
        """Shaders are warmed up while the workers build, once there is some land to draw."""
        streamer.follow(view.eye, view.settings)
        meshes = streamer.meshes
        warming, is_warm = (
            warm_up_shaders(renderer, meshes, view, self._frontend.window.gl.screen),
            False,
        )
        while (readiness := streamer.readiness) < 1 or not is_warm:
            self._loading.show("Raising the land", KERNELS_SHARE + (1 - KERNELS_SHARE) * readiness)
            streamer.work(lambda: True)
            if not is_warm and (readiness == 1 or (meshes.chunks.slots and meshes.tiles.slots)):
                is_warm = not next(warming, False)
            else:
                time.sleep(0.002)

    def _choose_another(self, error: PlanetcraftError, path: Path | None) -> Session | None:
        frontend, chosen = self._frontend, list[Session]()
        print(f"planetcraft: {error}", file=sys.stderr, flush=True)
        is_damaged = isinstance(error, DamagedError)
        frontend.open(
            WorldList(
                self.registry,
                lambda it: chosen.append(Session.open(it, self.registry)),
                damaged=path if is_damaged else None,
            )
        )
        remedy = " Recover makes a copy from what is whole, and from its backups." * is_damaged
        text = f"{sentence(str(error))}. The file has been left as it is.{remedy}"
        frontend.open(Question("This world cannot be played", text, "OK"))
        frontend.window.capture(False)
        while frontend.menus and not (
            chosen or frontend.window.signal or frontend.window.take_close_request()
        ):
            frontend.show_alone()
            frontend.read(lambda action: None, busy=False)
        frontend.menus.clear()
        return chosen[0] if chosen else None
