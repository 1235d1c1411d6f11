"""Whoever edits blocks: their own history, and the one large edit that they may have under way."""

from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from planetcraft.content.arrays import Bools
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.state import JobProgress
from planetcraft.planet.lattice import Cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.volume import PackedVolume, Replaced, Volume

STEPS_KEPT = 100_000
# By a count and never by the clock, so that a replay is exact.
CHUNKS_A_TICK = 4


class UndoStep(NamedTuple):
    """What puts things back as they were."""

    body: Body
    cells: list[Replaced]
    stencils: dict[ChunkKey, PackedVolume]


class EditGuard(Protocol):
    """Says where a builder may edit, and keeps a log of what they do."""

    def check(self, body: Body, cells: Iterable[Cell]) -> None:
        """Raise, if any of them is not theirs to change."""

    def closed_columns(self, body: Body, key: ChunkKey) -> Bools | None:
        """[i, j], or None if there are none."""

    def log_cells(self, body: Body, before: Iterable[Replaced]) -> None: ...

    def log_chunk(self, body: Body, key: ChunkKey, before: Volume, after: Volume) -> None: ...


class History:
    def __init__(self, guard: EditGuard | None = None) -> None:
        self.guard = guard
        self.done, self.undone = deque[UndoStep](maxlen=STEPS_KEPT), deque[UndoStep]()

    def check(self, body: Body, cells: Iterable[Cell]) -> None:
        if self.guard:
            self.guard.check(body, cells)

    def add(self, step: UndoStep) -> None:
        self.done.append(step)
        self.undone.clear()


class Job(NamedTuple):
    doing: str
    work: Generator[float, None, str]
    """It yields the share that is done after each chunk's worth of work, and returns a reply."""


@dataclass(kw_only=True, eq=False, slots=True)
class Builder:
    id: int
    history: History = field(default_factory=History)
    job: Job | None = None
    job_number: int = 0  # of the command that started it
    job_progress: JobProgress | None = None

    def check_idle(self) -> None:
        if self.job:
            raise PlanetcraftError(f"still {self.job.doing.lower()}; try again after that")

    def begin(self, job: Job, number: int) -> None:
        self.check_idle()
        self.job, self.job_number = job, number

    def advance(self) -> str:
        """Do one tick's share of the job. Return its reply if that ends it."""
        # A job that fails is over too.
        job, self.job, self.job_progress = self.job, None, None
        assert job
        try:
            shares = [next(job.work) for _ in range(CHUNKS_A_TICK)]
        except StopIteration as end:
            return end.value
        self.job, self.job_progress = job, JobProgress(job.doing, shares[-1])
        return ""
