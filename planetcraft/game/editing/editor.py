"""Every change that a player or a script makes to blocks, and its undoing."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import partial

import numpy as np

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.editing.builder import CHUNKS_A_TICK, History, Job, UndoStep
from planetcraft.game.editing.cleanup import EditCleanup
from planetcraft.game.editing.pairs import with_other_halves
from planetcraft.planet.box import Box, Piece, Slices, check_fit, pieces_of
from planetcraft.planet.lattice import CORE_LAYERS, LAYERS, Cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.stencils import stencilled
from planetcraft.world.volume import (
    CHUNK_SHAPE,
    LONGEST_BLOCK_DATA,
    BlockData,
    Replaced,
    Volume,
    VolumeBuilder,
)

Parts = Callable[[Slices], Volume]
"""Gives any part of what is to fill a box, so that no tick has to work out the whole."""
Writing = Generator[float, None, int]
"""Yields the share that is done, and returns how many cells have changed."""

_WRITING_SHARE = 0.8


def set_block(
    history: History, body: Body, cell: Cell, state: int, data: BlockData | None = None
) -> None:
    """With its other half, if it has one."""
    if data and len(data) > LONGEST_BLOCK_DATA:
        raise PlanetcraftError(f"a block holds at most {LONGEST_BLOCK_DATA:,} bytes")
    set_blocks(
        history,
        body,
        with_other_halves(body.chunks, cell, state),
        {} if data is None else {cell: data},
    )


def set_blocks(
    history: History,
    body: Body,
    states: Mapping[Cell, int],
    data: Mapping[Cell, BlockData] | None = None,
) -> None:
    """As one step of the history. Without `data`, a block that only turns keeps its own."""
    chunks, rules, wanted = body.chunks, body.chunks.blocks.rules, []
    for cell, state in states.items():
        if not 0 <= cell.layer < LAYERS:
            raise PlanetcraftError(f"layer {cell.layer} is outside 0..{LAYERS - 1}")
        old, held = chunks.block(cell), chunks.block_data(cell)
        kept = held if rules.block[old] == rules.block[state] else b""
        if (new := Replaced(cell, state, (data or {}).get(cell, kept))) != (cell, old, held):
            if rules.unbreakable[old]:
                raise PlanetcraftError(f"{chunks.blocks.names[old]} cannot be replaced")
            wanted.append(new)
    if wanted:
        history.check(body, states)
        history.add(UndoStep(body, _set_each(history, body, wanted, cascades=True), {}))


def _set_each(
    history: History, body: Body, cells: Iterable[Replaced], cascades: bool
) -> list[Replaced]:
    """Return what was there first. It works upwards, so that a plant has its support."""
    before: dict[Cell, Replaced] = {}
    for new in sorted(cells, key=lambda it: it.cell.layer):
        for old in body.updates.set_block(*new, cascades=cascades):
            before.setdefault(old.cell, old)
    if history.guard:
        history.guard.log_cells(body, before.values())
    return list(before.values())


def paste(history: History, body: Body, corner: Cell, volume: Volume, name: str) -> Job:
    """Empty layers at its top may pass the build limit."""
    if (room := LAYERS - corner.layer) < volume.extent[2]:
        volume = volume.layers(0, max(room, volume.filled_layers().stop))
    box = Box(corner, volume.extent)
    check_writable(body, box, name)
    history.check(body, ())

    def work() -> Generator[float, None, str]:
        yield from write(history, body, (box, volume.part))
        return f"Placed {volume.count_blocks():,} blocks"

    return Job("Placing", work())


def check_writable(body: Body, box: Box, name: str) -> None:
    check_fit(body.lattice, box, name)
    if box.corner.layer + box.extent[2] <= CORE_LAYERS:
        raise PlanetcraftError(f"{name} would lie inside the bedrock core")


def write(history: History, body: Body, *boxes: tuple[Box, Parts]) -> Writing:
    """One step of the history, even if it is cut short. Of boxes that overlap, the last wins."""
    pieces = defaultdict(list)
    for box, parts in boxes:
        for piece in pieces_of(body.lattice, box):
            pieces[piece.key].append((piece, parts))
    stencils = {key: partial(_stencil, body.chunks.blocks, its) for key, its in pieces.items()}
    return (yield from write_stencils(history, body, stencils))


def write_stencils(
    history: History, body: Body, stencils: Mapping[ChunkKey, Callable[[], Volume]]
) -> Writing:
    back, changed = UndoStep(body, [], {}), list[int]()
    try:
        yield from _apply(history, stencils, back, changed, cascades=True)
    finally:
        if changed:
            history.add(back)
    return sum(changed)


def undo(history: History) -> Job:
    return Job("Undoing", _reverse(history, history.done, history.undone, "Undone", "undo"))


def redo(history: History) -> Job:
    return Job("Redoing", _reverse(history, history.undone, history.done, "Redone", "redo"))


def _reverse(
    history: History, source: deque[UndoStep], goal: deque[UndoStep], done: str, verb: str
) -> Generator[float, None, str]:
    if not source:
        return f"There is nothing to {verb}"
    history.check(source[-1].body, (it.cell for it in source[-1].cells))
    step = source.pop()
    # Nothing cascades, or it would take with it what the step never touched.
    goal.append(
        back := UndoStep(step.body, _set_each(history, step.body, step.cells, cascades=False), {})
    )
    yield from _apply(
        history, {key: it.unpacked for key, it in step.stencils.items()}, back, [], cascades=False
    )
    return done


def _apply(
    history: History,
    stencils: Mapping[ChunkKey, Callable[[], Volume]],
    back: UndoStep,
    changed: list[int],
    cascades: bool,
) -> Generator[float, None, None]:
    """Fill `back`, and add to `changed` a count of cells for each chunk that changes."""
    body, keys, cleanup = back.body, list(stencils), EditCleanup(back.body)
    for first in range(0, len(keys), CHUNKS_A_TICK):
        # A batch is read and written in one go, so no flow or other builder can come between.
        batch, written = keys[first : first + CHUNKS_A_TICK], {}
        for key in batch:
            before, stencil = body.chunks.snapshot(key), stencils[key]()
            closed = history.guard.closed_columns(body, key) if history.guard else None
            if closed is not None:
                stencil = Volume(np.where(closed[..., None], KEEP, stencil.states), stencil.data)
            after = stencilled(body.chunks.blocks, before, stencil)
            differs = after.states != before.states
            # With the cells that did not change, since the model's water may flow into them.
            is_kept = ~differs & (stencil.states == KEEP)
            data = {at: held for at, held in before.data.items() if not is_kept[at]}
            back.stencils[key] = Volume(np.where(is_kept, KEEP, before.states), data).packed()
            if count := int(np.count_nonzero(differs)):
                cleanup.note(key, before.states, after.states)
            if count or after.data != before.data:
                written[key] = after
                changed.append(count)
                if history.guard:
                    history.guard.log_chunk(body, key, before, after)
        body.chunks.put(written)
        yield from [_WRITING_SHARE * first / len(keys)] * len(batch)
    for done, key in enumerate(touched := cleanup.keys):
        padded = body.chunks.padded(key)[0]
        for orphan in cleanup.orphans(key, padded) if cascades else ():
            back.cells.extend(_set_each(history, body, [Replaced(*orphan, b"")], cascades=True))
        cleanup.wake(key, padded)
        yield _WRITING_SHARE + (1 - _WRITING_SHARE) * done / len(touched)


def _stencil(blocks: Blocks, pieces: list[tuple[Piece, Parts]]) -> Volume:
    """A box that goes right round the planet may begin and end in one chunk."""
    stencil = VolumeBuilder(CHUNK_SHAPE)
    for piece, parts in pieces:
        stencil.put(piece.in_chunk, parts(piece.in_box))
    return stencil.volume.turned(blocks, pieces[0][0].turns)
