"""The builder's tools in play. A large job is done a little in each frame, with its progress."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor, wait
from pathlib import Path
from typing import TypeVar

import numpy as np

from planetcraft.content.arrays import Bytes
from planetcraft.content.blocks import KEEP
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.formats.model import Model
from planetcraft.formats.models import check_export_path, read_model, write_model
from planetcraft.game.drafting import Draft
from planetcraft.game.editor import Work, hollowed
from planetcraft.game.simulation import Simulation
from planetcraft.planet.box import Box, describe_extent
from planetcraft.ui.menus.base import sentence

_Result = TypeVar("_Result")
Steps = Generator[float, None, _Result]
"""Yields the share that is done, or 0 while there is no telling."""
_PATIENCE = 0.004


class Workshop:
    def __init__(
        self, simulation: Simulation, helper: Executor, tell: Callable[[str], object]
    ) -> None:
        self._chunks, self._editor = simulation.chunks, simulation.editor
        self._helper, self._tell = helper, tell
        self.draft = Draft(simulation.chunks)
        self.clipboard: Model | None = None
        self._name = ""
        self._job: tuple[str, Steps[str]] | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def work(self, has_time: Callable[[], bool]) -> None:
        while self._job:
            (doing, steps), self._job = self._job, None
            try:
                share = next(steps)
            except StopIteration as end:
                self._tell(end.value)
            except DamagedError:
                raise
            except PlanetcraftError as error:
                self._tell(sentence(str(error)))
            else:
                self._job = doing, steps
                if not has_time():
                    self._tell(f"{doing}… {share:.0%}" if share else f"{doing}…")
                    return

    def finish(self) -> None:
        self.work(lambda: True)

    def fill(self, block: int) -> None:
        box = self.draft.selected()
        work = self._editor.write(
            box.corner, np.broadcast_to(np.uint8(block), box.extent), "the selection"
        )
        self._begin("Filling", _then(work, f"Filled {describe_extent(box.extent)}"))

    def replace(self, old: int, new: int) -> None:
        names = self._chunks.kinds.names
        # By name, so that a liquid's flows go with its sources.
        becomes = np.array([new if name == names[old] else KEEP for name in names], np.uint8)
        self._begin(
            "Replacing", self._rework(self.draft.selected(), becomes.__getitem__, "Replaced")
        )

    def hollow(self) -> None:
        table, box = self._chunks.kinds.table, self.draft.selected()
        self._begin("Hollowing", self._rework(box, lambda it: hollowed(table, it), "Took out"))

    def copy(self) -> None:
        def steps(box: Box) -> Steps[str]:
            self.clipboard, self._name = Model((yield from self._read(box)), {}), "the copy"
            return f"Copied {describe_extent(box.extent)}. To place it: paste"

        self._begin("Copying", steps(self.draft.selected()))

    def export(self, path: Path) -> None:
        def steps(box: Box) -> Steps[str]:
            blocks = yield from self._read(box)
            yield from self._aside(lambda: write_model(path, blocks, self._chunks.kinds))
            return f"Wrote {path}"

        check_export_path(path)
        self._begin("Exporting", steps(self.draft.selected()))

    def load(self, path: Path) -> None:
        def steps() -> Steps[str]:
            model = yield from self._aside(lambda: read_model(path))
            self.clipboard, self._name = model, path.name
            self.hold()
            return f"{path.name} has {model.count:,} blocks. {_summary(model.substituted)}".strip()

        self._begin(f"Reading {path.name}", steps())

    def hold(self) -> None:
        self.draft.held, self.draft.lift, self.draft.corners = self._copied().blocks, 0, []

    def turn(self, turns: int) -> None:
        self.clipboard = self._copied().turned(turns)
        if self.draft.held is not None:
            self.draft.held = self.clipboard.blocks

    def place(self) -> None:
        if box := self.draft.footing:
            model = self._copied()
            work = self._editor.write(box.corner, model.blocks, self._name)
            self._begin("Placing", _then(work, f"Placed {model.count:,} blocks"))
            self.draft.held = None

    def undo(self) -> None:
        told = "Undone" if self._editor.can_undo else "There is nothing to undo"
        self._begin("Undoing", _then(self._editor.undo(), told))

    def redo(self) -> None:
        told = "Redone" if self._editor.can_redo else "There is nothing to redo"
        self._begin("Redoing", _then(self._editor.redo(), told))

    def _copied(self) -> Model:
        if self.clipboard is None:
            raise PlanetcraftError(
                "nothing has been copied; use copy, or drop a model on the window"
            )
        return self.clipboard

    def _begin(self, doing: str, steps: Steps[str]) -> None:
        if self._job:
            raise PlanetcraftError(f"still {self._job[0].split()[0].lower()}; try again after that")
        self._job = doing, steps

    def _read(self, box: Box) -> Steps[Bytes]:
        blocks = np.empty(box.extent, np.uint8)
        yield from (0.0 for _ in self._editor.read(box, blocks))
        return blocks

    def _rework(self, box: Box, change: Callable[[Bytes], Bytes], done: str) -> Steps[str]:
        blocks = yield from self._read(box)
        stencil = yield from self._aside(lambda: change(blocks))
        yield from self._editor.write(box.corner, stencil, "the selection")
        changes = (stencil != KEEP) & ~self._chunks.kinds.table.unbreakable[blocks]
        return f"{done} {np.count_nonzero(changes):,} blocks"

    def _aside(self, job: Callable[[], _Result]) -> Steps[_Result]:
        future = self._helper.submit(job)
        while not wait([future], _PATIENCE).done:
            yield 0.0
        return future.result()


def _then(work: Work, told: str) -> Steps[str]:
    yield from work
    return told


def _summary(substituted: dict[str, str]) -> str:
    if not substituted:
        return ""
    foreign, ours = next(iter(substituted.items()))
    others = f" and {len(substituted) - 1} more" if len(substituted) > 1 else ""
    return f"Substituted {ours} for {foreign}{others}; the command substitutes lists them"
