"""Opens the menus of a game in progress, and carries out what is chosen in them."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from planetcraft import arguments
from planetcraft.client.build_commands import BuildCommands
from planetcraft.client.commands import Command, Commands, unquoted
from planetcraft.client.frontend import Frontend
from planetcraft.client.session import Session
from planetcraft.client.travel_commands import TravelCommands
from planetcraft.desktop.input_listener import key_label
from planetcraft.errors import PlanetcraftError
from planetcraft.files import HEIGHT_MAP_SUFFIXES
from planetcraft.formats.packs import blocks_in_pack, pack_names
from planetcraft.planet.projection import Projection
from planetcraft.scene.map_painter import MapPainter
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.storage.saves import Save
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.menus.blocks import BlockMenu
from planetcraft.ui.menus.console import Console
from planetcraft.ui.menus.dialogs import Answers, PauseMenu, Question
from planetcraft.ui.menus.map import MapMenu, Pieces
from planetcraft.ui.menus.settings import SettingsMenu
from planetcraft.ui.menus.worlds import NewWorld, WorldList


class Screens:
    def __init__(
        self, frontend: Frontend, session: Session, streamer: ChunkStreamer, workers: Executor
    ) -> None:
        self._frontend, self._session, self._streamer, self._workers = (
            frontend,
            session,
            streamer,
            workers,
        )
        self._travel = TravelCommands(session.simulation, session.player)
        saving = Command("save [PATH]", "Save now, or go on in a copy at that path", self._save)
        building = BuildCommands(session.workshop, session.simulation.chunks.kinds)
        self.commands = Commands([*self._travel.all(), *building.all(), saving], frontend.tell)
        self.finished = False
        self.next_world: Save | None = None

    def pause(self) -> None:
        frontend = self._frontend
        answers: Answers = [
            (
                "Settings",
                lambda: frontend.open(SettingsMenu(frontend.preferences, key_label, self._packs())),
            ),
            ("Worlds", self._list_worlds),
            ("Save and quit", self.leave),
        ]
        frontend.open(PauseMenu(self._session.title, answers))

    def blocks(self) -> None:
        self._frontend.open(BlockMenu(self._session.simulation.chunks.kinds, self._session.hands))

    def console(self) -> None:
        self._frontend.open(
            Console(self.commands.run, self.commands.complete, self._frontend.history)
        )

    def map(self) -> None:
        simulation, avatar = self._session.simulation, self._session.simulation.avatar
        places = ({"Home": avatar.home} if avatar.home else {}) | avatar.waypoints
        self._streamer.update_diffs()
        pose = self._session.player.pose
        self._frontend.open(MapMenu(simulation.lattice, pose, places, self._paint, self._travel.go))

    def take_dropped(self, path: Path) -> None:
        """A model is held, an image offers a planet, and a zip or a folder is a texture pack."""
        frontend, suffix = self._frontend, path.suffix.lower()
        if suffix == ".zip" or path.is_dir():
            blocks_in_pack(str(path))
            frontend.preferences.change(texture_pack=str(path))
            frontend.tell(f"Texture pack: {path.name}")
        elif suffix in HEIGHT_MAP_SUFFIXES:
            frontend.open(NewWorld(self.leave, path))
        else:
            self._session.workshop.load(path)
            frontend.menus.clear()

    def leave(self, request: WorldRequest | None = None) -> None:
        """For another world, or for good. It asks first if the world cannot be saved."""
        if self._session.flush():
            self._finish(request)
            return
        text = (
            f"Your latest edits are only in memory: {self._session.autosave.problem}."
            " Make room and try again, or save elsewhere with the console's save command."
        )

        def retry() -> None:
            question.close()
            self.leave(request)

        answers: Answers = [("Try again", retry), ("Leave anyway", partial(self._finish, request))]
        question = Question("The world is not saved", text, "Stay", answers)
        self._frontend.open(question)

    def _packs(self) -> list[str]:
        return sorted({*pack_names(), self._frontend.preferences.settings.texture_pack} - {""})

    def _finish(self, request: WorldRequest | None) -> None:
        self.next_world, self.finished = request and Save.of(request), True

    def _list_worlds(self) -> None:
        self._session.flush()
        self._frontend.open(WorldList(self.leave, self._session.path, self._rename))

    def _rename(self, title: str) -> None:
        save = self._session.save
        save.metadata = replace(save.metadata, title=title)
        self._frontend.menus[0].title = title
        if not self._session.flush():
            raise PlanetcraftError(self._session.autosave.problem)

    def _save(self, words: str) -> str:
        self._session.flush()
        self._session.save.save(arguments.path(unquoted(words)) if words else None)
        self._session.flush()
        self._session.remember()
        return f"Saved {self._session.path}"

    def _paint(self, projection: Projection) -> Pieces:
        map_painter = MapPainter(self._streamer.chunks.terrain, self._streamer.diffs, projection)
        return {
            piece[:2]: self._workers.submit(map_painter.paint, piece)
            for piece in map_painter.pieces()
        }
