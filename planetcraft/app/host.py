"""Plays one world after another, and offers the list of worlds when one cannot be played."""

import gc
import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from planetcraft.app.display import Display
from planetcraft.app.heap import return_large_blocks
from planetcraft.app.loading import KERNELS_SHARE, LoadingScreen
from planetcraft.app.play import Play
from planetcraft.app.session import Session
from planetcraft.app.shell import Shell
from planetcraft.app.speaker import Speaker
from planetcraft.app.workshop import Workshop
from planetcraft.errors import BusyError, DamagedError, PlanetcraftError
from planetcraft.render.land import Land
from planetcraft.render.renderer import Renderer
from planetcraft.render.view import View
from planetcraft.scene.rehearsal import rehearse
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.viewpoint import view_from
from planetcraft.scene.warm_up import Compilers, warm_up
from planetcraft.storage.library import Wanted
from planetcraft.storage.saves import Save
from planetcraft.ui.dialogs import Question
from planetcraft.ui.menu import sentence
from planetcraft.ui.world_menus import WorldList

_MOST_WORKERS = 4


class Host:
    def __init__(self, shell: Shell, loading: LoadingScreen, view: str = "lit") -> None:
        self._shell, self._loading, self._view = shell, loading, view
        return_large_blocks()
        with closing(Compilers()) as compilers:
            loading.wait_for(compilers.wait)
        self._speaker, self._is_warm = Speaker(), False

    def close(self) -> None:
        self._speaker.close()

    def run(self, wanted: Wanted, is_named: bool) -> None:
        save: Save | None
        try:
            save = self._loading.wait_for(lambda: Save.of(wanted))
        except PlanetcraftError as error:
            if is_named or isinstance(error, BusyError):
                raise
            save = self._choose_another(error, wanted.path)
        while save:
            try:
                with closing(save), self.playing(save) as play:
                    play.session.remember()
                    save = play.run()
            except DamagedError as error:
                save = self._choose_another(error, save.file.path if save and save.file else None)

    @contextmanager
    def playing(self, save: Save) -> Iterator[Play]:
        """Load what the first frame needs."""
        shell, loading, simulation = self._shell, self._loading, save.simulation
        land = Land(shell.window.gl, simulation.lattice)
        if not self._is_warm:
            loading.wait_for(warm_up)
        workers = ThreadPoolExecutor(min(max((os.cpu_count() or 1) - 1, 1), _MOST_WORKERS))
        with ThreadPoolExecutor(1) as writer, ThreadPoolExecutor(1) as saver:
            try:
                session = Session(save, saver, Workshop(simulation, writer, shell.tell))
                scenery = Scenery(simulation.chunks, land, workers)
                renderer = Renderer(shell.window.gl, simulation.chunks.kinds)
                display = Display(shell, session, scenery, renderer, writer)
                display.view_name = self._view
                display.follow_pack()
                gaze = session.player.gaze()
                self._raise_land(scenery, renderer, view_from(simulation, gaze, display.look))
                if self._is_warm:
                    gc.unfreeze()
                    gc.collect()
                # numba leaves enough objects behind that scanning them again would drop a frame.
                gc.freeze()
                self._is_warm = True
                yield Play(shell, session, scenery, display, workers, self._speaker.mixer)
            finally:
                workers.shutdown(cancel_futures=True)

    def _raise_land(self, scenery: Scenery, renderer: Renderer, view: View) -> None:
        """Shaders are rehearsed while the workers build, once there is some land to draw."""
        scenery.follow(view.eye, view.look)
        land = scenery.land
        rehearsal, rehearsed = rehearse(renderer, land, view, self._shell.window.gl.screen), False
        while (readiness := scenery.readiness) < 1 or not rehearsed:
            self._loading.show("Raising the land", KERNELS_SHARE + (1 - KERNELS_SHARE) * readiness)
            scenery.work(lambda: True)
            if not rehearsed and (readiness == 1 or (land.chunks and land.shown_tiles)):
                rehearsed = not next(rehearsal, False)
            else:
                time.sleep(0.002)

    def _choose_another(self, error: PlanetcraftError, path: Path | None) -> Save | None:
        shell, chosen = self._shell, list[Save]()
        print(f"planetcraft: {error}", file=sys.stderr, flush=True)
        is_damaged = isinstance(error, DamagedError)
        shell.open(
            WorldList(lambda it: chosen.append(Save.of(it)), damaged=path if is_damaged else None)
        )
        remedy = " Recover makes a copy from what is whole, and from its backups." * is_damaged
        text = f"{sentence(str(error))}. The file has been left as it is.{remedy}"
        shell.open(Question("This world cannot be played", text, "OK"))
        shell.window.capture(False)
        while shell.menus and not (
            chosen or shell.window.signal or shell.window.take_close_request()
        ):
            shell.show_alone()
            shell.read(lambda action: None, busy=False)
        shell.menus.clear()
        return chosen[0] if chosen else None
