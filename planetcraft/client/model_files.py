"""Reads and writes a player's model files without holding up the frame."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, wait
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from planetcraft import arguments
from planetcraft.content.tiles import Textures
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.formats.models import READERS, check_export_path, read_model, write_model
from planetcraft.game import aim
from planetcraft.game.commands import HoldModel, Send
from planetcraft.game.console.interpreter import ConsoleCommand, UsageError, unquoted
from planetcraft.game.state import Clipboard, GameState, PlayerState
from planetcraft.paths import models_folder
from planetcraft.planet.box import Box
from planetcraft.planet.lattice import LAYERS
from planetcraft.ui.menus.base import sentence
from planetcraft.world.reader import read_box

_Result = TypeVar("_Result")
_Steps = Generator[float, None, _Result]
_MOST_FILES_OFFERED = 2000
_POLL_SECONDS = 0.004


class ModelFiles:
    def __init__(
        self,
        game: GameState,
        player: PlayerState,
        send: Send,
        executor: Executor,
        tell: Callable[[str], object],
    ) -> None:
        self._registry, self._player, self._send = game.registry, player, send
        self._executor, self._tell = executor, tell
        self.textures: Textures = game.registry.textures
        self._job: tuple[str, _Steps[str]] | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def commands(self, send: Send) -> list[ConsoleCommand]:
        return [
            ConsoleCommand(
                "paste [FILE]",
                "Hold the copy or a model, to place it",
                partial(self._paste, send),
                partial(_files, READERS),
            ),
            ConsoleCommand(
                "export FILE",
                "Write the selection as .schem or .glb",
                self._export,
                partial(_files, ()),
            ),
        ]

    def load(self, path: Path) -> None:
        self._begin(f"Reading {path.name}", self._reading(path))

    def work(self, has_time: Callable[[], bool]) -> None:
        while self._job:
            (doing, steps), self._job = self._job, None
            try:
                next(steps)
            except StopIteration as end:
                self._tell(end.value)
            except DamagedError:
                raise
            except PlanetcraftError as error:
                self._tell(sentence(str(error)))
            else:
                self._job = doing, steps
                if not has_time():
                    self._tell(f"{doing}…")
                    return

    def finish(self) -> None:
        self.work(lambda: True)

    def _paste(self, send: Send, words: str) -> str:
        if words:
            # A file beside the command that started the game is found too.
            places = arguments.path(unquoted(words)), _located(words)
            paths = (Path(f"{it}{ending}") for it in places for ending in ("", *READERS))
            self.load(next(filter(os.path.isfile, paths), places[1]))
        else:
            send(HoldModel())
        return ""

    def _export(self, words: str) -> str:
        if not words:
            raise UsageError
        path = _located(words)
        path = path if path.suffix else path.with_suffix(".schem")
        if os.path.lexists(path):
            raise PlanetcraftError(f"{path} exists; choose another name")
        check_export_path(path)
        with suppress(OSError):
            models_folder().mkdir(parents=True, exist_ok=True)
        self._begin("Exporting", self._writing(path, aim.selected(self._player)))
        return ""

    def _begin(self, doing: str, steps: _Steps[str]) -> None:
        if busy := self._job or self._player.job_progress:
            raise PlanetcraftError(f"still {busy[0].split()[0].lower()}; try again after that")
        self._job = doing, steps

    def _reading(self, path: Path) -> _Steps[str]:
        room = LAYERS - int(self._player.collider.layer)
        volume, substituted = yield from self._aside(
            lambda: read_model(path, self._registry.mappings, room)
        )
        count = yield from self._aside(volume.count_blocks)
        filled = (yield from self._aside(volume.filled_layers)).stop
        self._send(HoldModel(Clipboard(volume, path.name, substituted, filled)))
        return f"{path.name} has {count:,} blocks. {_summary(substituted)}".strip()

    def _writing(self, path: Path, box: Box) -> _Steps[str]:
        volume = yield from read_box(self._player.body.chunks, box)
        yield from self._aside(
            lambda: write_model(path, volume, self.textures, self._registry.mappings)
        )
        return f"Wrote {path}"

    def _aside(self, job: Callable[[], _Result]) -> _Steps[_Result]:
        future = self._executor.submit(job)
        while not wait([future], _POLL_SECONDS).done:
            yield 0.0
        return future.result()


def _summary(substituted: dict[str, str]) -> str:
    if not substituted:
        return ""
    foreign, ours = next(iter(substituted.items()))
    others = f" and {len(substituted) - 1} more" if len(substituted) > 1 else ""
    return f"Substituted {ours} for {foreign}{others}; the command substitutes lists them"


def _located(words: str) -> Path:
    return models_folder() / arguments.path(unquoted(words))


def _files(suffixes: Iterable[str], typed: str) -> Iterator[str]:
    folder, _ = os.path.split(typed)
    with suppress(OSError, ValueError):
        found = (models_folder() / os.path.expanduser(folder)).iterdir()  # noqa: PTH111
        for path in islice(found, _MOST_FILES_OFFERED):
            if path.is_dir() or path.suffix.lower() in suffixes:
                yield os.path.join(folder, path.name) + os.sep * path.is_dir()  # noqa: PTH118
