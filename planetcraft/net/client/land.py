"""A client's copy of what has been built, with its own unanswered edits laid over it."""

from collections import defaultdict
from collections.abc import Container, Iterator

from planetcraft.errors import ProtocolError
from planetcraft.game.body import Body
from planetcraft.net.client.replica import Replica
from planetcraft.net.protocol import Land, LinkData
from planetcraft.planet.lattice import CHUNK, Cell
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.storage.archive import read_chunk, read_surface
from planetcraft.world.surface_diff import SurfaceDiff
from planetcraft.world.timers import Timers
from planetcraft.world.volume import Offset, Replaced, Volume

_MOST_SURFACES, _MOST_CHUNKS = 500_000, 100_000
_GROUP = 16  # chunks along the side of a square of surfaces


class FarLand:
    """The `ChunkArchive` of a replica. It has only surfaces, so no chunk is ever in it."""

    def __init__(self) -> None:
        self._groups: dict[ChunkKey, dict[ChunkKey, SurfaceDiff]] = {}
        self.count = 0

    def __contains__(self, key: ChunkKey) -> bool:
        return False

    def contents(self, key: ChunkKey) -> Volume:
        raise KeyError(key)

    def put(self, key: ChunkKey, diff: SurfaceDiff | None) -> None:
        group = self._groups.setdefault(ChunkKey(key.face, key.i // _GROUP, key.j // _GROUP), {})
        self.count -= group.pop(key, None) is not None
        if diff and len(diff.i):
            group[key], self.count = diff, self.count + 1

    def surface_diffs(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]:
        def overlaps(at: ChunkKey, size: int) -> bool:
            is_inside = (
                -size < size * at.i - first.i < side and -size < size * at.j - first.j < side
            )
            return at.face == first.face and is_inside

        # Copies, since workers ask while more come.
        for corner, group in self._groups.copy().items():
            if overlaps(corner, _GROUP):
                found = sorted(group.copy().items(), key=lambda it: it[0])
                yield from (diff for key, diff in found if overlaps(key, 1) and key not in skipped)


class LandCopy:
    def __init__(self, game: Replica, body: Body) -> None:
        self._game, self._body, self._chunks = game, body, body.chunks
        self._far = body.chunks.source.archive = FarLand()
        self._changes = body.chunks.subscribe_to_cells()
        self._guessed: dict[Cell, tuple[int, Replaced]] = {}
        """By cell: the last input that has changed it here, and what the server has there."""
        self._doubted: set[ChunkKey] = set()

    def note_guesses(self, number: int) -> None:
        """Whatever the rules have just changed, for that input."""
        if changes := self._changes.before:
            for cell, before in changes.items():
                self._guessed[cell] = number, self._guessed.get(cell, (0, before))[1]
            self._changes.before = {}
            # What follows from an edit is the server's to work out.
            self._body.updates.clear()
            self._body.timers = Timers()

    def settle(self, inputs: float) -> None:
        """Go by the server wherever it has answered, which is up to so many inputs."""
        for cell in [cell for cell, (number, _) in self._guessed.items() if number <= inputs]:
            self._chunks.set_block(*self._guessed.pop(cell)[1])
        self._changes.before = {}

    def doubt_all(self) -> None:
        """After a new link. The server may have lost its last seconds, and will not say which."""
        self.settle(float("inf"))
        self._doubted = set(self._chunks.edited())

    def drop_doubted(self) -> None:
        for key in self._doubted:
            self._chunks.replace(key, Volume(self._chunks.terrain.generate(key)))
        self._doubted, self._changes.whole = set(), set()

    def take(self, news: Land) -> None:
        game, body, chunks = self._game, self._body, self._chunks
        for key, data in news.surfaces:
            self._far.put(
                game.checked_key(body, key), read_surface(LinkData(), chunks.blocks, key, data)
            )
            self._doubted.discard(key)
            chunks.forget(key)
        for key, data in news.chunks:
            self._put(
                game.checked_key(body, key), read_chunk(LinkData(), chunks.blocks, data, "a chunk")
            )
        by_chunk = defaultdict(list)
        for cell, state, held in news.cells:
            new = Replaced(game.checked_cell(body, cell), game.checked_state(state), held)
            by_chunk[chunk_of(cell)].append(new)
        for key, cells in by_chunk.items():
            self._change(key, cells)
        self._changes.before, self._changes.whole = {}, set()
        if self._far.count > _MOST_SURFACES or len(chunks.source.versions) > _MOST_CHUNKS:
            raise ProtocolError("it sent more land than there is room for")

    def _change(self, key: ChunkKey, cells: list[Replaced]) -> None:
        chunks, is_doubted = self._chunks, key in self._doubted
        if key in chunks and not is_doubted:
            for new in cells:
                if new.cell in self._guessed:
                    self._guessed[new.cell] = self._guessed[new.cell][0], new
                else:
                    chunks.set_block(*new, by_player=False)
        else:
            # Loading it would load its neighbours too, for light that nobody is there to see.
            before = Volume(chunks.terrain.generate(key)) if is_doubted else chunks.contents(key)
            truths = [it for cell, (_, it) in self._guessed.items() if chunk_of(cell) == key]
            self._put(key, _patched(before, [*([] if is_doubted else truths), *cells]))

    def _put(self, key: ChunkKey, truth: Volume) -> None:
        chunks, guesses = self._chunks, []
        for cell, (number, _) in self._guessed.items():
            if chunk_of(cell) == key:
                guesses.append(Replaced(cell, chunks.block(cell), chunks.block_data(cell)))
                at = _offset(cell)
                self._guessed[cell] = (
                    number,
                    Replaced(cell, int(truth.states[at]), truth.data.get(at, b"")),
                )
        self._doubted.discard(key)
        self._far.put(key, None)
        chunks.replace(key, _patched(truth, guesses))


def _patched(volume: Volume, cells: list[Replaced]) -> Volume:
    data = dict(volume.data)
    for cell, state, held in cells:
        volume.states[at := _offset(cell)], data[at] = state, held
    return Volume(volume.states, {at: it for at, it in data.items() if it})


def _offset(cell: Cell) -> Offset:
    return cell.i % CHUNK, cell.j % CHUNK, cell.layer
