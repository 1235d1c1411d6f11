"""Plays one world after another, and offers the list of worlds when one cannot be played."""

import gc
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from itertools import chain
from threading import Event, Lock

from planetcraft.audio.mixer import Mixer
from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.game_loop import GameLoop
from planetcraft.client.loading import KERNELS_SHARE, LoadingScreen, in_background
from planetcraft.client.lobby import Lobby
from planetcraft.client.session import GameSession, saved_here
from planetcraft.content.registry import Registry
from planetcraft.content.sounds import read_sounds
from planetcraft.desktop.audio_device import AudioDevice
from planetcraft.desktop.heap import return_large_blocks
from planetcraft.errors import BusyError, DamagedError, DisconnectedError, PlanetcraftError
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.lattice import planet_lattice
from planetcraft.render.factory import make_renderer
from planetcraft.render.placement import lattice_switches
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.scene.compilers import Compilers, compile_here
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.shader_warm_up import stand_in_view, warm_up_shaders
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.scene.warm_up import SURVIVAL, jobs_for, warm_up
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest

# In seconds: for the first frames, and for a thread that is still loading kernels at the end.
_HEAD_START, _LONGEST_WAIT, _POLL = 1.0, 3.0, 0.1
_USUAL_THRESHOLD = 2000


class Launcher:
    def __init__(
        self, frontend: Frontend, loading: LoadingScreen, registry: Registry, view: str = "lit"
    ) -> None:
        self._frontend, self._loading, self.registry, self._view = frontend, loading, registry, view
        return_large_blocks()
        # Visibility has a thread of its own, so that it never queues behind land.
        self._culler, self._jobs = ThreadPoolExecutor(1), jobs_for(frontend.device)
        self._renderer = make_renderer(frontend.window.gl, frontend.device, self._culler)
        with closing(Compilers(self._jobs)) as compilers:
            if compilers.are_needed:
                # The default planet's, since no world can be opened until its kernels are there.
                meshes = TerrainMeshes(frontend.window.gl, planet_lattice(DEFAULT_SIZE))
                for _ in self._shader_steps(meshes, has_clouds=True):
                    loading.show_compiling()
            loading.wait_for(compilers.wait)
        # What they could not leave in the cache has to be compiled here.
        loading.wait_for(lambda: compile_here(registry, self._jobs))
        self._audio = AudioDevice(Mixer(read_sounds(registry.folder)))
        self._closing, self._survival_lock = Event(), Lock()
        self.loading_kernels: Future[None] | None = None
        """Those that the first frame did without, from when play begins."""

    def close(self) -> None:
        self._closing.set()
        self._audio.close()
        self._culler.shutdown()
        if self.loading_kernels and wait([self.loading_kernels], _LONGEST_WAIT).done:
            self.loading_kernels.result()  # for its exception, if it has one

    def run(self, request: WorldRequest, is_named: bool) -> None:
        session: GameSession | None
        try:
            session = self._loading.wait_for(lambda: Session.open(request, self.registry))
        except PlanetcraftError as error:
            if is_named or isinstance(error, BusyError):
                raise
            session = self._lobby().after_failure(error, request.path)
        self._play(session)

    def join(self, invite: str, name: str) -> None:
        self._play(self._lobby().join(invite, name))

    def _lobby(self) -> Lobby:
        return Lobby(self._frontend, self.registry)

    def _play(self, session: GameSession | None) -> None:
        while session:
            path = saved.path if (saved := saved_here(session)) else None
            try:
                with closing(session), self.playing(session) as loop:
                    session.remember()
                    session = loop.run()
                # Or the whole world would outlive the collection before the next.
                del loop, saved
            except DamagedError as error:
                session = self._lobby().after_failure(error, path)
            except DisconnectedError as error:
                session = self._lobby().after_disconnection(error)

    @contextmanager
    def playing(self, session: GameSession) -> Iterator[GameLoop]:
        """Load what the first frame needs."""
        frontend, game = self._frontend, session.game
        scenery = Scenery(frontend.window.gl, game, session.workers)
        has_clouds = scenery.near.chunks.terrain.recipe.cloud_cover > 0
        warming = self._shader_steps(scenery.near.meshes, has_clouds)
        if (moon := scenery.far_meshes) and lattice_switches(moon.lattice) != lattice_switches(
            scenery.near.meshes.lattice
        ):
            warming = chain(warming, self._shader_steps(moon, has_clouds=False))
        joining = in_background(lambda: session.player)
        while not joining.done() and next(warming, False):
            self._loading.show("Starting", KERNELS_SHARE)
        player = self._loading.wait_for(joining.result)
        if player.mode == "survival":
            self._loading.wait_for(self._load_survival)
        scenery.choose(player.body.name)
        with ThreadPoolExecutor(1) as writer:
            display = Display(frontend, session, scenery, self._renderer, writer)
            display.view_name = self._view
            display.follow_pack()
            scenery.follow(player.gaze().eye, display.settings)
            self._raise_land(scenery.near, warming)
            if self.loading_kernels:
                gc.unfreeze()
                gc.collect()
            # Starting leaves enough objects behind that scanning them again would drop a frame.
            gc.freeze()
            gc.set_threshold(_USUAL_THRESHOLD)
            loop = GameLoop(frontend, session, display, writer, self._audio.mixer, self.registry)
            self.loading_kernels = self.loading_kernels or in_background(self._load_kernels)
            yield loop

    def _load_kernels(self) -> None:
        if not self._closing.wait(_HEAD_START):
            warm_up(self.registry, self._jobs)
            # The console can change a world's mode at any time.
            self._load_survival()

    def _load_survival(self) -> None:
        with self._survival_lock, closing(Compilers([SURVIVAL])) as compilers:
            while compilers.are_running:
                if self._closing.wait(_POLL):
                    return
            warm_up(self.registry, [SURVIVAL])

    def _shader_steps(self, meshes: TerrainMeshes, has_clouds: bool) -> Iterator[bool]:
        frontend = self._frontend
        settings = frontend.preferences.settings.for_rendering(frontend.device.quality)
        view = stand_in_view(self.registry, meshes.lattice, settings, has_clouds)
        return warm_up_shaders(self._renderer, meshes, view, frontend.window.gl.screen)

    def _raise_land(self, streamer: ChunkStreamer, warming: Iterator[bool]) -> None:
        """The rest of the shaders are warmed up while the workers build."""
        streamer.work(lambda: True)
        while (is_warming := next(warming, False)) or streamer.is_arriving:
            progress = KERNELS_SHARE + (1 - KERNELS_SHARE) * streamer.readiness
            self._loading.show("Raising the land", progress)
            time.sleep(0 if is_warming else 0.002)
            if streamer.is_arriving:
                streamer.work(lambda: True)
