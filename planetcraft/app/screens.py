"""Opens the menus of a game in progress, and carries out what is chosen in them."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from planetcraft import arguments
from planetcraft.app.build_commands import BuildCommands
from planetcraft.app.commands import Command, Commands, unquoted
from planetcraft.app.listener import key_label
from planetcraft.app.session import Session
from planetcraft.app.shell import Shell
from planetcraft.app.travel_commands import TravelCommands
from planetcraft.errors import PlanetcraftError
from planetcraft.files import HEIGHT_MAP_SUFFIXES
from planetcraft.formats.packs import blocks_in_pack, pack_names
from planetcraft.planet.projection import Projection
from planetcraft.scene.chart import Chart
from planetcraft.scene.scenery import Scenery
from planetcraft.storage.library import Wanted
from planetcraft.storage.saves import Save
from planetcraft.ui.block_menu import BlockMenu
from planetcraft.ui.console import Console
from planetcraft.ui.dialogs import Answers, PauseMenu, Question
from planetcraft.ui.map_menu import MapMenu, Pieces
from planetcraft.ui.settings_menus import SettingsMenu
from planetcraft.ui.world_menus import NewWorld, WorldList


class Screens:
    def __init__(self, shell: Shell, session: Session, scenery: Scenery, workers: Executor) -> None:
        self._shell, self._session, self._scenery, self._workers = shell, session, scenery, workers
        self._travel = TravelCommands(session.simulation, session.player)
        saving = Command("save [PATH]", "Save now, or go on in a copy at that path", self._save)
        building = BuildCommands(session.workshop, session.simulation.chunks.kinds)
        self.commands = Commands([*self._travel.all(), *building.all(), saving], shell.tell)
        self.finished = False
        self.next_world: Save | None = None

    def pause(self) -> None:
        shell = self._shell
        answers: Answers = [
            (
                "Settings",
                lambda: shell.open(SettingsMenu(shell.preferences, key_label, self._packs())),
            ),
            ("Worlds", self._list_worlds),
            ("Save and quit", self.leave),
        ]
        shell.open(PauseMenu(self._session.title, answers))

    def blocks(self) -> None:
        self._shell.open(BlockMenu(self._session.simulation.chunks.kinds, self._session.hands))

    def console(self) -> None:
        self._shell.open(Console(self.commands.run, self.commands.complete, self._shell.history))

    def map(self) -> None:
        simulation, avatar = self._session.simulation, self._session.simulation.avatar
        places = ({"Home": avatar.home} if avatar.home else {}) | avatar.waypoints
        self._scenery.read_landmarks()
        pose = self._session.player.pose
        self._shell.open(MapMenu(simulation.lattice, pose, places, self._paint, self._travel.go))

    def take_dropped(self, path: Path) -> None:
        """A model is held, an image offers a planet, and a zip or a folder is a texture pack."""
        shell, suffix = self._shell, path.suffix.lower()
        if suffix == ".zip" or path.is_dir():
            blocks_in_pack(str(path))
            shell.preferences.change(texture_pack=str(path))
            shell.tell(f"Texture pack: {path.name}")
        elif suffix in HEIGHT_MAP_SUFFIXES:
            shell.open(NewWorld(self.leave, path))
        else:
            self._session.workshop.load(path)
            shell.menus.clear()

    def leave(self, wanted: Wanted | None = None) -> None:
        """For another world, or for good. It asks first if the world cannot be saved."""
        if self._session.flush():
            self._finish(wanted)
            return
        text = (
            f"Your latest edits are only in memory: {self._session.autosave.problem}."
            " Make room and try again, or save elsewhere with the console's save command."
        )

        def retry() -> None:
            question.close()
            self.leave(wanted)

        answers: Answers = [("Try again", retry), ("Leave anyway", partial(self._finish, wanted))]
        question = Question("The world is not saved", text, "Stay", answers)
        self._shell.open(question)

    def _packs(self) -> list[str]:
        return sorted({*pack_names(), self._shell.preferences.settings.texture_pack} - {""})

    def _finish(self, wanted: Wanted | None) -> None:
        self.next_world, self.finished = wanted and Save.of(wanted), True

    def _list_worlds(self) -> None:
        self._session.flush()
        self._shell.open(WorldList(self.leave, self._session.path, self._rename))

    def _rename(self, title: str) -> None:
        save = self._session.save
        save.label = replace(save.label, title=title)
        self._shell.menus[0].title = title
        if not self._session.flush():
            raise PlanetcraftError(self._session.autosave.problem)

    def _save(self, words: str) -> str:
        self._session.flush()
        self._session.save.save(arguments.path(unquoted(words)) if words else None)
        self._session.flush()
        self._session.remember()
        return f"Saved {self._session.path}"

    def _paint(self, projection: Projection) -> Pieces:
        chart = Chart(self._scenery.chunks.terrain, self._scenery.landmarks, projection)
        return {piece[:2]: self._workers.submit(chart.paint, piece) for piece in chart.pieces()}
