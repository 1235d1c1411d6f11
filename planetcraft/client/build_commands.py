"""The console's commands for building."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from planetcraft import arguments
from planetcraft.client.commands import Command, UsageError, unquoted
from planetcraft.client.workshop import Workshop
from planetcraft.content.blocks import Blocks
from planetcraft.errors import PlanetcraftError
from planetcraft.formats.models import READERS
from planetcraft.paths import models_folder
from planetcraft.planet.box import describe_extent

_MOST_FILES_OFFERED = 2000
_SUBSTITUTES_A_PAGE = 16


class BuildCommands:
    def __init__(self, workshop: Workshop, kinds: Blocks) -> None:
        self._workshop, self._kinds = workshop, kinds
        self._blocks = sorted({it.name for it in kinds.entries if not it.unbreakable})

    def all(self) -> list[Command]:
        shop = self._workshop
        return [
            Command(
                "select up N | down N | none",
                "Stretch the selection, or drop it",
                self._select,
                lambda _: ["up ", "down ", "none"],
            ),
            Command("fill BLOCK", "Fill the selection", self._fill, lambda _: self._blocks),
            Command(
                "replace OLD NEW", "Swap one block for another in it", self._replace, self._pairs
            ),
            Command("hollow", "Take out the blocks buried in it", _wordless(shop.hollow)),
            Command("copy", "Copy it", _wordless(shop.copy)),
            Command("export FILE", "Write it as .schem or .glb", self._export, partial(_files, ())),
            Command(
                "paste [FILE]",
                "Hold the copy or a model, to place it",
                self._paste,
                partial(_files, READERS),
            ),
            Command("rotate [DEGREES]", "Turn the copy anticlockwise", self._rotate),
            Command(
                "substitutes [PAGE]", "List the model's blocks that were swapped", self._substitutes
            ),
            Command("undo", "Take back the last edit", _wordless(shop.undo)),
            Command("redo", "Make it again", _wordless(shop.redo)),
        ]

    def _select(self, words: str) -> str:
        draft = self._workshop.draft
        if words.lower() in ("none", "clear"):
            draft.corners = []
            return "Nothing is selected"
        if not (match := re.fullmatch(r"(up|down) +(\d{1,9})", words.lower())):
            raise UsageError
        draft.stretch(int(match[2]) * (1 if match[1] == "up" else -1))
        return f"Selected {describe_extent(draft.selected().extent)}"

    def _fill(self, words: str) -> str:
        if not words:
            raise UsageError
        self._workshop.fill(self._block("_".join(words.split())))
        return ""

    def _replace(self, words: str) -> str:
        if len(names := [name for name in words.split() if name.lower() != "with"]) != 2:
            raise UsageError
        self._workshop.replace(*map(self._block, names))
        return ""

    def _pairs(self, words: str) -> list[str]:
        first, space, _ = words.partition(" ")
        return [f"{first} {name}" for name in self._blocks] if space else self._blocks

    def _block(self, name: str) -> int:
        block = self._kinds.id_of(name.lower())
        if self._kinds.table.unbreakable[block]:
            raise PlanetcraftError(f"{name} cannot be placed or taken away")
        return block

    def _export(self, words: str) -> str:
        if not words:
            raise UsageError
        path = _located(words)
        path = path if path.suffix else path.with_suffix(".schem")
        if os.path.lexists(path):
            raise PlanetcraftError(f"{path} exists; choose another name")
        with suppress(OSError):
            models_folder().mkdir(parents=True, exist_ok=True)
        self._workshop.export(path)
        return ""

    def _paste(self, words: str) -> str:
        if words:
            # A file beside the command that started the game is found too.
            places = arguments.path(unquoted(words)), _located(words)
            paths = (Path(f"{it}{ending}") for it in places for ending in ("", *READERS))
            self._workshop.load(next(filter(os.path.isfile, paths), places[1]))
        else:
            self._workshop.hold()
        return ""

    def _rotate(self, words: str) -> str:
        match = re.fullmatch(r"([-+]?\d{1,9})°?", words or "90")
        if not match or int(match[1]) % 90:
            raise PlanetcraftError(f"a model turns by 90, 180 or 270 degrees, not {words!r}")
        self._workshop.turn(int(match[1]) // 90)
        return f"Turned by {int(match[1])}°"

    def _substitutes(self, words: str) -> str:
        if not re.fullmatch(r"([1-9]\d{0,5})?", words):
            raise UsageError
        model, page = self._workshop.clipboard, int(words or 1)
        rows = [
            f"{theirs}\t{ours}" for theirs, ours in (model.substituted if model else {}).items()
        ]
        rows = rows[(page - 1) * _SUBSTITUTES_A_PAGE :]
        if len(rows) > _SUBSTITUTES_A_PAGE:
            more = len(rows) - _SUBSTITUTES_A_PAGE
            rows[_SUBSTITUTES_A_PAGE:] = [f"{more:,} more\tsubstitutes {page + 1}"]
        return "\n".join(rows) or "Nothing to list"


def _wordless(action: Callable[[], None]) -> Callable[[str], str]:
    def run(words: str) -> str:
        if words:
            raise UsageError
        action()
        return ""

    return run


def _located(words: str) -> Path:
    return models_folder() / arguments.path(unquoted(words))


def _files(suffixes: Iterable[str], typed: str) -> Iterator[str]:
    folder, _ = os.path.split(typed)
    with suppress(OSError, ValueError):
        found = (models_folder() / os.path.expanduser(folder)).iterdir()  # noqa: PTH111
        for path in islice(found, _MOST_FILES_OFFERED):
            if path.is_dir() or path.suffix.lower() in suffixes:
                yield os.path.join(folder, path.name) + os.sep * path.is_dir()  # noqa: PTH118
