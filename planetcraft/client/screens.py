"""Opens the menus of a game in progress, and carries out what is chosen in them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from planetcraft import arguments
from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.model_files import ModelFiles
from planetcraft.client.multiplayer.screens import MultiplayerScreens
from planetcraft.client.session import GameSession, saved_here
from planetcraft.client.survival_screens import SurvivalScreens
from planetcraft.content.registry import Registry
from planetcraft.content.signs import sign_lines
from planetcraft.desktop.input_listener import key_label
from planetcraft.errors import PlanetcraftError
from planetcraft.files import HEIGHT_MAP_SUFFIXES
from planetcraft.formats.packs import pack_names, read_pack
from planetcraft.game.commands import Command, Teleport, Travel, WriteSign
from planetcraft.game.console.building import BuildCommands
from planetcraft.game.console.interpreter import ConsoleCommand, Interpreter, unquoted
from planetcraft.game.console.modes import mode_commands
from planetcraft.game.console.social import social_commands
from planetcraft.game.console.travel import TravelCommands
from planetcraft.game.console.weather import weather_command
from planetcraft.game.events import Refusal
from planetcraft.game.pose import Pose
from planetcraft.game.rights import check_rights
from planetcraft.planet.lattice import Cell
from planetcraft.planet.projection import Projection
from planetcraft.planet.vectors import Vector
from planetcraft.scene.map_painter import MapPainter
from planetcraft.storage.session import Session
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.menus.base import sentence
from planetcraft.ui.menus.blocks import BlockMenu
from planetcraft.ui.menus.chat import ChatMenu
from planetcraft.ui.menus.console import Console
from planetcraft.ui.menus.dialogs import Answers, PauseMenu, Question, SignEditor
from planetcraft.ui.menus.map import MapMenu, Pieces
from planetcraft.ui.menus.settings import SettingsMenu
from planetcraft.ui.menus.worlds import NewWorld, WorldList


class Screens:
    def __init__(
        self,
        frontend: Frontend,
        session: GameSession,
        display: Display,
        files: ModelFiles,
        registry: Registry,
    ) -> None:
        self._frontend, self._session, self._display, self._files = (
            frontend,
            session,
            display,
            files,
        )
        self._registry, self._saved, player = registry, saved_here(session), session.player
        self.multiplayer = MultiplayerScreens(
            frontend, session, registry, display.chat, self._when_free, self._go_on_in
        )
        building = [
            *BuildCommands(player, self._send_typed).all(),
            *files.commands(self._send_typed),
        ]
        commands = [
            *TravelCommands(session.game, player, self._send_typed).all(),
            weather_command(session.game, player, lambda: frontend.preferences.settings.weather),
            *mode_commands(session.game, lambda: player.mode, self._send_typed),
            *(it._replace(is_creative=True) for it in building),
            ConsoleCommand("save [PATH]", "Save now, or go on in a copy at that path", self._save),
            *social_commands(session.game, self._send_typed),
        ]
        self._interpreter = Interpreter(commands, frontend.tell, lambda: self._is_survivor)
        self.survival = SurvivalScreens(frontend, session, display, self.leave)
        self._typed: int | None = None  # the number of the last command from the console
        self.finished = False
        self.next_session: GameSession | None = None

    @property
    def _is_survivor(self) -> bool:
        return self._session.player.mode == "survival"

    def act(self, action: str) -> bool:
        """Return whether the action opens a screen."""
        screens = {
            "pause": self.pause,
            "blocks": self.survival.inventory if self._is_survivor else self._blocks,
            "journal": self.survival.journal,
            "map": self._map,
            "console": self._console,
            "chat": self._chat,
        }
        if action in screens:
            screens[action]()
        return action in screens

    def show_reply(self, text: str) -> None:
        if self.multiplayer.takes_invite(text):
            return
        if "\n" in text:
            self._display.chat.note(text)
        # That menu has the name of the block in hand on screen already.
        elif not any(isinstance(menu, BlockMenu) for menu in self._frontend.menus):
            self._frontend.tell(text)

    def show_refusal(self, refusal: Refusal) -> None:
        """One that was typed comes back in the console, like any other mistake there."""
        if refusal.number == self._typed and not self._frontend.menus:
            self._typed = None
            self._console().show_mistake(refusal.error)
        else:
            self._frontend.tell(sentence(str(refusal.error)))

    def write_sign(self, cell: Cell) -> None:
        if not self._frontend.menus:
            lines = sign_lines(self._session.player.body.chunks.block_data(cell))
            self._frontend.open(
                SignEditor(lines, lambda text: self._session.send(WriteSign(cell, text)))
            )

    def pause(self) -> None:
        frontend = self._frontend

        def settings() -> None:
            frontend.open(SettingsMenu(frontend.preferences, key_label, self._packs()))

        def answers() -> Answers:
            return [
                ("Settings", settings),
                ("Worlds", self._list_worlds),
                *self.multiplayer.buttons(),
                ("Save and quit" if self._saved else "Quit", self.leave),
            ]

        frontend.open(PauseMenu(self._session.title, answers))

    def _blocks(self) -> None:
        self._frontend.open(
            BlockMenu(self._display.textures, self._session.player, self._session.send)
        )

    def _console(self) -> Console:
        console = Console(self._interpreter.run, self._interpreter.complete, self._frontend.history)
        self._frontend.open(console)
        return console

    def _chat(self) -> None:
        commands, history = self._interpreter, self._frontend.chat_history
        said, say = self._display.chat.entries, self.multiplayer.say
        self._frontend.open(ChatMenu(commands.run, commands.complete, history, say, said))

    def _send_typed(self, command: Command) -> None:
        check_rights(self._session.player, command)
        self._typed = self.multiplayer.send(command)

    def _map(self) -> None:
        player = self._session.player
        places = {**({"Home": player.home} if player.home else {}), **player.waypoints}
        here = {name: pose for name, pose in places.items() if pose.body == player.body.name}
        self._display.streamer.update_diffs()
        go = None if self._is_survivor or player.ride else self._go
        marks = self._display.marks
        self._frontend.open(MapMenu(player.body.lattice, player.pose, here, self._paint, go, marks))

    def _go(self, goal: Vector | Pose) -> None:
        self._session.send(Teleport(goal) if isinstance(goal, Pose) else Travel(goal))

    def take_dropped(self, path: Path) -> None:
        """A model is held, an image offers a planet, and a zip or a folder is a texture pack."""
        frontend, suffix = self._frontend, path.suffix.lower()
        if suffix == ".zip" or path.is_dir():
            read_pack(str(path), self._registry)
            frontend.preferences.change(texture_pack=str(path))
            frontend.tell(f"Texture pack: {path.name}")
        elif suffix in HEIGHT_MAP_SUFFIXES:
            frontend.open(NewWorld(self._registry, self.leave, path))
        elif self._is_survivor:
            raise PlanetcraftError(
                "models are for creative. The console's mode command changes over"
            )
        else:
            self._files.load(path)
            frontend.menus.clear()

    def leave(self, request: WorldRequest | None = None) -> None:
        """For another world, or for good."""
        self._when_free(lambda: self._go_on_in(request and Session.open(request, self._registry)))

    def _when_free(self, then: Callable[[], object]) -> None:
        """It asks first if friends would be dropped, or if the world cannot be saved."""
        self.multiplayer.unless_friends_stay(partial(self._when_saved, then))

    def _when_saved(self, then: Callable[[], object]) -> None:
        if not self._saved or self._saved.flush():
            then()
            return
        text = (
            f"Your latest edits are only in memory: {self._session.problem}."
            " Make room and try again, or save elsewhere with the console's save command."
        )

        def retry() -> None:
            question.close()
            self._when_saved(then)

        answers: Answers = [("Try again", retry), ("Leave anyway", then)]
        question = Question("The world is not saved", text, "Stay", answers)
        self._frontend.open(question)

    def _packs(self) -> list[str]:
        return sorted({*pack_names(), self._frontend.preferences.settings.texture_pack} - {""})

    def _go_on_in(self, session: GameSession | None) -> None:
        self.next_session, self.finished = session, True

    def _list_worlds(self) -> None:
        def rename(title: str) -> None:
            assert saved
            self._frontend.menus[0].title = title
            saved.rename(title)

        if saved := self._saved:
            saved.flush()
        path, join = saved.path if saved else None, self.multiplayer.join
        self._frontend.open(WorldList(self._registry, self.leave, path, rename, join=join))

    def _save(self, words: str) -> str:
        if not self._saved:
            raise PlanetcraftError("this world is saved by its host, every few seconds")
        self._saved.save(arguments.path(unquoted(words)) if words else None)
        return f"Saved {self._saved.path}"

    def _paint(self, projection: Projection) -> Pieces:
        streamer, submit = self._display.streamer, self._session.workers.submit
        painter = MapPainter(
            streamer.chunks.terrain, self._display.textures, streamer.diffs, projection
        )
        pieces = painter.pieces_from(self._session.player.collider.ground)
        return {piece[:2]: submit(painter.paint, piece) for piece in pieces}
