"""The reading half of a body's blocks, which is all that is seen of them outside the rules."""

from collections.abc import (
    Callable,
    Container,
    Generator,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    Set,
)
from typing import Protocol

from planetcraft.content.arrays import Light, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.planet.box import Box, pieces_of
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.changes import ChangeReader
from planetcraft.world.surface_diff import SurfaceDiff
from planetcraft.world.volume import BlockData, Offset, Volume, VolumeBuilder

# Reading this many chunks is about as much work as writing one.
_CHUNKS_A_STEP = 4


class ChunkReader(Protocol):
    """A chunk that is asked about is loaded at once. Loading changes no block."""

    @property
    def terrain(self) -> Terrain: ...

    @property
    def lattice(self) -> Lattice: ...

    @property
    def blocks(self) -> Blocks: ...

    @property
    def ceiling(self) -> int:
        """There is only air from this layer up, so nothing need be loaded to know it."""

    @property
    def loading(self) -> int:
        """How many requested chunks have yet to be received."""

    def __contains__(self, key: ChunkKey) -> bool: ...

    def __len__(self) -> int: ...

    def block(self, cell: Cell) -> int: ...

    def block_data(self, cell: Cell) -> BlockData: ...

    def data_in(self, key: ChunkKey) -> Mapping[Offset, BlockData]:
        """Of a whole chunk. One that has never been edited has none, and is not loaded."""

    def light(self, cell: Cell) -> tuple[int, int]:
        """Return (sky, block)."""

    def surface(self, face: int, i: int, j: int) -> Cell:
        """The highest block of a column that a body could stand on."""

    def column_states(self, cell: Cell) -> States:
        """A view, by layer, that is good until another chunk loads."""

    def snapshot(self, key: ChunkKey) -> Volume: ...

    def padded(self, key: ChunkKey) -> tuple[States, Light]: ...

    def subscribe(self) -> ChangeReader: ...

    def edited(self) -> Iterable[ChunkKey]:
        """Since the world was opened."""

    def is_saved(self, key: ChunkKey) -> bool: ...

    def saved_diffs(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]:
        """Of the saved chunks in a square. Any thread may ask."""

    def keep_around(self, owner: Hashable, keys: Set[ChunkKey]) -> None:
        """Never unload these or those that touch them, until the owner names others."""

    def release(self, has_time: Callable[[], bool]) -> bool:
        """Give back every chunk's memory, unless any is kept. Return whether that is done."""

    def request(self, key: ChunkKey) -> None:
        """Start to load a chunk in the background."""

    def receive(self, has_time: Callable[[], bool]) -> None:
        """Take in those that are ready."""


def read_box(chunks: ChunkReader, box: Box) -> Generator[float, None, Volume]:
    """Copy a box, in its own axes. It yields the share that is done."""
    pieces, copy = pieces_of(chunks.lattice, box), VolumeBuilder(box.extent)
    for done, piece in enumerate(pieces, 1):
        turned = chunks.snapshot(piece.key).turned(chunks.blocks, -piece.turns)
        copy.put(piece.in_box, turned.part(piece.in_chunk))
        if done % _CHUNKS_A_STEP == 0:
            yield done / len(pieces)
    return copy.volume


def read_box_now(chunks: ChunkReader, box: Box) -> Volume:
    steps = read_box(chunks, box)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value
