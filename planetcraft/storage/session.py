"""A saved world that is played on this machine. It is a client's only way to the simulation."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from planetcraft.content.registry import Registry
from planetcraft.errors import DamagedError, IncompleteError, PlanetcraftError, ReplacedError
from planetcraft.game.commands import Command, SetDayLength
from planetcraft.game.constants import DAY_SECONDS, LOCAL_PLAYER, OPERATOR
from planetcraft.game.state import GameState, PlayerState
from planetcraft.limits import LONGEST_NAME
from planetcraft.settings import Settings
from planetcraft.storage import world_list
from planetcraft.storage.autosave import Autosave
from planetcraft.storage.saves import Save
from planetcraft.storage.world_list import WorldRequest

_MOST_WORKERS = 4


def worker_count() -> int:
    return min(max((os.cpu_count() or 1) - 1, 1), _MOST_WORKERS)


class Session:
    def __init__(self, save: Save) -> None:
        self._save, self._simulation, self._saver = save, save.simulation, ThreadPoolExecutor(1)
        self.game: GameState = save.game
        self.workers = ThreadPoolExecutor(worker_count())
        self.autosave = Autosave(save, self._saver)
        self._simulation.load_on(self.workers)

    @classmethod
    def open(cls, request: WorldRequest, registry: Registry) -> "Session":
        return cls(Save.of(request, registry))

    def close(self) -> None:
        """What was not saved is discarded."""
        self.workers.shutdown(cancel_futures=True)
        self._saver.shutdown()
        self._save.close()

    @property
    def saved(self) -> Save:
        """For a server to share."""
        return self._save

    @cached_property
    def player(self) -> PlayerState:
        """They join when they are first asked for."""
        return self._simulation.join(LOCAL_PLAYER)

    def send(self, command: Command) -> int:
        return self._simulation.send(self.player.id, command)

    def step(self, seconds: float, paused: bool = False) -> None:
        self._simulation.step(seconds, paused)

    @property
    def is_shared(self) -> bool:
        return self._simulation.server is not None

    def follow(self, settings: Settings) -> None:
        # Survival cannot be finished without nights.
        seconds = 60 * settings.day_length or DAY_SECONDS * (self.player.mode == "survival")
        if seconds != self._save.game.day_seconds:
            self._simulation.send(OPERATOR, SetDayLength(seconds))

    @property
    def path(self) -> Path:
        assert self._save.file
        return self._save.file.path

    @property
    def title(self) -> str:
        return self._save.metadata.title or self.path.stem

    @property
    def problem(self) -> str:
        """Why the last save failed."""
        return str(self.autosave.error or "")

    def take_news(self) -> str:
        """What the player must be told about their world's file, once."""
        news, self.autosave.shortfall = self.autosave.shortfall, ""
        return news

    def remember(self) -> None:
        world_list.remember_played(self.path, not self._save.metadata.size, self._save.game.mode)

    def rename(self, title: str) -> None:
        self._save.metadata = replace(self._save.metadata, title=title)
        if not self.flush():
            raise PlanetcraftError(self.problem)

    def save_when_due(self) -> None:
        self.autosave.poll()
        if isinstance(self.autosave.error, ReplacedError):
            self.flush()

    def flush(self) -> bool:
        """Finish every edit, and save. Return whether that worked."""
        # However an edit ends, all else must still be saved.
        try:
            with suppress(DamagedError):
                self._simulation.finish()
        finally:
            if not self.autosave.flush() and isinstance(self.autosave.error, ReplacedError):
                self._rescue()
        return not self.autosave.error

    def save(self, path: Path | None) -> None:
        """With a path, go on in a copy there."""
        self.flush()
        try:
            self._save.save(path)
        finally:
            self.flush()
            self.remember()

    def _rescue(self) -> None:
        """The file is now someone else's work, so it is left alone, and this goes on as a copy."""
        old, metadata, shortfall = self.path, self._save.metadata, ""
        title = world_list.free_title(f"{self.title[: LONGEST_NAME - 20]} (rescued)")
        self._save.metadata = replace(metadata, title=title)
        try:
            self._save.save(world_list.free_path(title))
        except IncompleteError as error:
            shortfall = f" {error}."
        except PlanetcraftError as error:
            self._save.metadata, self.autosave.error = metadata, error
            return
        self.autosave.flush()
        self.remember()
        self.autosave.shortfall = (
            f"Something else changed {old.name}, so that file has been left alone. "
            f"Your game goes on as “{title}”.{shortfall}"
        )
