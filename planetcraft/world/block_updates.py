"""What happens after a block changes: liquids flow, sand falls, and what lost its support goes.

Only cells beside a change are ever looked at, so still water costs nothing. A tick does a bounded
amount of work and leaves the rest waiting, so a great flood is slow rather than a stall. What
follows from a paste waits in a queue of its own, and does not hold up a bucket poured elsewhere.
"""

import heapq
from collections import deque
from collections.abc import Iterable

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.sides import BOTTOM, TOP, WALLS
from planetcraft.planet.lattice import LAYERS, Cell
from planetcraft.planet.seams import neighbors, side_back
from planetcraft.world.chunks import Chunks
from planetcraft.world.support import is_supported, loses_support
from planetcraft.world.volume import BlockData, Replaced

# Looking at a cell costs 1. Changing it costs more, and most if light has to be spread again.
WORK_A_TICK = 64
_CHANGE_WORK, _RELIGHT_WORK = 2, 10
_FALL_SECONDS = 0.06
_FAR_BEHIND = 30  # ticks


class _Queue:
    def __init__(self) -> None:
        self.disturbed: deque[Cell] = deque()
        self.heap: list[tuple[int, Cell]] = []  # a heap, by the tick at which each is due
        self.due: dict[Cell, int] = {}


class BlockUpdates:
    def __init__(self, chunks: Chunks, tick_seconds: float) -> None:
        self._chunks, self._blocks = chunks, chunks.blocks
        table, rules, entries = chunks.blocks.table, chunks.blocks.rules, chunks.blocks.entries
        # Lists, which Python indexes several times faster than arrays.
        self._dams, self._source = rules.dams.tolist(), rules.source.tolist()
        self._liquid, self._level = table.liquid.tolist(), rules.level.tolist()
        self._delays = [
            max(round((_FALL_SECONDS if entry.falls else entry.pace) / tick_seconds), 1)
            if entry.falls or entry.shape == "liquid"
            else 0
            for entry in (entries[self._liquid[block] or block] for block in range(len(entries)))
        ]
        self._needs_support = rules.support.astype(bool).tolist()
        self._closed = table.closed.tolist()
        self._has_air, self._now = chunks.terrain.recipe.air, 0
        self._queues = self._prompt, self._bulk = _Queue(), _Queue()
        self._queue = self._prompt
        self._work = 0
        self.destroyed: list[Replaced] = []
        """What the last tick washed away, buried or left with no support."""

    @property
    def waiting(self) -> int:
        return sum(len(queue.disturbed) + len(queue.due) for queue in self._queues)

    def pending(self) -> tuple[list[Cell], list[tuple[int, Cell]]]:
        """The cells that have changed unnoticed, and those due, with the ticks until each is."""
        due = [(max(at - self._now, 0), cell) for it in self._queues for cell, at in it.due.items()]
        return [cell for queue in self._queues for cell in queue.disturbed], due

    def clear(self) -> None:
        self._queues = self._prompt, self._bulk = _Queue(), _Queue()
        self._queue = self._prompt

    def resume(self, disturbed: Iterable[Cell], due: Iterable[tuple[int, Cell]] = ()) -> None:
        self._bulk.disturbed.extend(disturbed)
        for delay, cell in due:
            self._schedule(self._bulk, cell, delay)

    def set_block(
        self,
        cell: Cell,
        block: int,
        data: BlockData = b"",
        by_player: bool = True,
        cascades: bool = True,
    ) -> list[Replaced]:
        """Return what was there, and in the cells of what it held, if it `cascades`."""
        chunks = self._chunks
        replaced = [Replaced(cell, chunks.block(cell), chunks.block_data(cell))]
        chunks.set_block(cell, block, data, by_player)
        around = {other: chunks.block(other) for other in neighbors(chunks.lattice, cell)}
        # Or a script that builds without stepping would leave its every block waiting in the save.
        if any(self._delays[it] for it in (block, *around.values())):
            self._queue.disturbed.append(cell)
        for other, held in around.items():
            if (
                cascades
                and self._needs_support[held]
                and loses_support(chunks, other, cell, replaced[0].state)
            ):
                replaced += self.set_block(other, self._liquid[held], b"", by_player)
        return replaced

    def tick(self) -> None:
        self._now, self._work, self.destroyed = self._now + 1, 0, []
        # The prompt queue goes last, to be the one that edits between ticks are put in.
        is_shared = self._prompt.disturbed or self._prompt.due
        self._serve(self._bulk, WORK_A_TICK // 4 if is_shared else WORK_A_TICK)
        self._serve(self._prompt, WORK_A_TICK)

    def _serve(self, queue: _Queue, most_work: int) -> None:
        self._queue, halfway = queue, (self._work + most_work) // 2
        while queue.disturbed and self._work < halfway:
            self._wake_around(queue.disturbed.popleft())
        while queue.heap and queue.heap[0][0] <= self._now and self._work < most_work:
            due, cell = heapq.heappop(queue.heap)
            if queue.due.get(cell) == due:
                del queue.due[cell]
                if self._update(cell) and self._now - due > _FAR_BEHIND:
                    # Or a fall that has lost its source would sink as a slab, at great cost.
                    self._schedule(queue, cell._replace(layer=cell.layer - 1), due - self._now)

    def _wake_around(self, changed: Cell) -> None:
        self._work += 1
        cells = (changed, *neighbors(self._chunks.lattice, changed))
        blocks = [self._chunks.block(cell) for cell in cells]
        paces = [self._delays[block] for block in blocks if self._liquid[block]]
        for cell, block in zip(cells, blocks, strict=True):
            if self._delays[block]:
                self._schedule(self._queue, cell, self._delays[block])
            elif paces and not self._dams[block]:
                self._schedule(self._queue, cell, min(paces))

    def _schedule(self, queue: _Queue, cell: Cell, delay: int) -> None:
        if 0 <= cell.layer < LAYERS and self._now + delay < queue.due.get(cell, 2**62):
            queue.due[cell] = self._now + delay
            heapq.heappush(queue.heap, (self._now + delay, cell))

    def _update(self, cell: Cell) -> bool:
        """Return whether a flow has dried up."""
        self._work += 1
        block, around = self._chunks.block(cell), neighbors(self._chunks.lattice, cell)
        if self._blocks.entries[block].falls:
            below = self._chunks.block(around[BOTTOM])
            if not self._dams[below]:
                # It changes places with a source while under its surface, so the sea gets no hole.
                beside = [self._chunks.block(other) for other in around[:WALLS]]
                sinking = self._source[below] and any(self._source[other] for other in beside)
                self._change(cell, block, self._liquid[below] if sinking else AIR)
                self._change(around[BOTTOM], below, block)
        elif not self._dams[block]:
            kept = block if is_supported(self._chunks, cell, block) else AIR
            if (becomes := self._after_vacuum(cell, self._after_flow(cell, kept, around))) != block:
                self._change(cell, block, becomes)
                return becomes == AIR and self._liquid[block] != AIR
        return False

    def _after_flow(self, cell: Cell, block: int, around: tuple[Cell, ...]) -> int:
        """What the liquids around a cell make of the block in it."""
        beside = [self._chunks.block(other) for other in around]
        liquids = [self._liquid_from(cell, side, other) for side, other in enumerate(beside)]
        own, entries = self._liquid[block], self._blocks.entries
        hardened = entries[own].hardens
        if hardened and any(other not in (AIR, own) for other in liquids):
            return self._blocks.id_of(hardened)
        if self._source[block]:
            return block
        level, liquid, sources = 0, AIR, 0
        for neighbor, other, feeds in zip(around[:WALLS], beside, liquids, strict=False):
            if (
                feeds
                and own in (AIR, feeds)
                and self._spreads_sideways(neighbor, other, beside[BOTTOM])
            ):
                level, liquid = max((level, liquid), (self._level[other] - 1, feeds))
                sources += self._source[other] and entries[feeds].renews
        if sources >= 2 and (self._dams[beside[BOTTOM]] or self._source[beside[BOTTOM]]):
            return liquid
        if (falling := liquids[TOP]) and own in (AIR, falling):
            return self._blocks.flowing(falling, self._level[falling])
        if level > 0:
            return self._blocks.flowing(liquid, level)
        return AIR if own else block

    def _after_vacuum(self, cell: Cell, block: int) -> int:
        frozen = self._blocks.entries[self._liquid[block]].freezes
        if self._has_air or not frozen or self._chunks.surface(*cell[:3]).layer > cell.layer:
            return block
        return self._blocks.id_of(frozen) if self._source[block] else AIR

    def _liquid_from(self, cell: Cell, side: int, beside: int) -> int:
        """A block that stands in water keeps it in on the sides that it fills."""
        liquid, closed = self._liquid[beside], self._closed[beside]
        if liquid and closed and closed >> side_back(self._chunks.lattice, cell, side) & 1:
            return AIR
        return liquid

    def _spreads_sideways(self, cell: Cell, block: int, under_goal: int) -> bool:
        """A flow that can fall does only that, and one beside a drop runs only over the edge."""
        if self._source[block]:
            return True
        if not self._is_dam(cell, -1):
            return False
        self._work += 1
        others = neighbors(self._chunks.lattice, cell)[:WALLS]
        return not self._dams[under_goal] or all(
            self._is_dam(it, -1) or self._is_dam(it, 0) for it in others
        )

    def _is_dam(self, cell: Cell, up: int) -> bool:
        return self._dams[self._chunks.block(Cell(cell.face, cell.i, cell.j, cell.layer + up))]

    def _change(self, cell: Cell, old: int, new: int) -> None:
        table = self._blocks.table
        relights = table.light[old] != table.light[new] or table.seals[old] != table.seals[new]
        self._work += _RELIGHT_WORK if relights else _CHANGE_WORK
        replaced = self.set_block(cell, new, by_player=False)
        # A block that falls has only moved.
        self.destroyed += replaced[self._blocks.entries[old].falls :]
