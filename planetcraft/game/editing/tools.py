"""The tools that work on what is in a player's selection."""

import math
from collections.abc import Callable, Generator, Sequence
from functools import partial

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, CUBE, KEEP, BlockTable
from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.editing import editor, selections
from planetcraft.game.editing.builder import Job
from planetcraft.game.editing.figures import cells_of
from planetcraft.game.players.interaction import check_placeable
from planetcraft.game.players.player import Player
from planetcraft.game.state import Clipboard, Selection
from planetcraft.limits import MOST_SHARED_CELLS
from planetcraft.planet.box import Box, Slices, describe_extent
from planetcraft.planet.lattice import CORE_LAYERS, Cell
from planetcraft.world.reader import read_box
from planetcraft.world.volume import Volume

MOST_COPIES = 1000
_Work = Generator[float, None, str]


def carry_out(player: Player, command: c.ToolCommand) -> Job:
    blocks = player.body.chunks.blocks
    if player.is_remote and not isinstance(command, c.FillAround):
        _check_size(player, aim.selected(player))
    match command:
        case c.Fill(state):
            check_placeable(blocks, state)
            return _fill(player, _writable(player), command, selections.starts_low(player))
        case c.FillAround(state=state):
            check_placeable(blocks, state)
            return _fill(player, _around_target(player, command), command, (True,) * 3)
        case c.Replace(old, new):
            becomes = _replacements(blocks, old, new)
            work = _rework(
                player, _writable(player), partial(_replaced, blocks, becomes), "Replaced"
            )
            return Job("Replacing", work)
        case c.Hollow():
            work = _rework(player, _writable(player), partial(_hollowed, blocks.table), "Took out")
            return Job("Hollowing", work)
        case c.Copy():
            return Job("Copying", _copy(player, aim.selected(player)))
        case c.Move(way, count):
            box = _writable(player)
            goal = box.moved(np.multiply(SIDE_STEPS[_side(player, way)], count).tolist())
            editor.check_writable(player.body, goal, "the moved selection")
            if goal.corner.layer < min(box.corner.layer, CORE_LAYERS):
                raise PlanetcraftError("the moved selection would sink into the bedrock core")
            return Job("Moving", _move(player, box, goal, selections.corners_for(player, goal)))
        case c.Stack(way, count):
            box = aim.selected(player)
            return Job(
                "Stacking", _stack(player, box, _copies(player, box, _side(player, way), count))
            )
        case c.Mirror(way):
            return Job(
                "Mirroring", _mirror(player, _writable(player), level_side(_side(player, way)))
            )


def level_side(side: int) -> int:
    if side >= WALLS:
        raise PlanetcraftError("nothing can be mirrored upside down")
    return side


def _check_size(player: Player, box: Box) -> None:
    if player.is_remote and math.prod(box.extent) > MOST_SHARED_CELLS:
        raise PlanetcraftError(f"in another's world the limit is {MOST_SHARED_CELLS:,} cells")


def _side(player: Player, way: c.Way) -> int:
    aim.selected(player)
    return selections.side_of(player, player.selection.corners[0], way)


def _writable(player: Player) -> Box:
    editor.check_writable(player.body, box := aim.selected(player), "the selection")
    return box


def _around_target(player: Player, command: c.FillAround) -> Box:
    radius, target = command.radius, aim.corner(player, command.progress)
    if min(radius, command.height - 1) < 0:
        raise PlanetcraftError("a radius is at least 0, and a height at least 1")
    rise, height = (-radius, 2 * radius + 1) if command.figure == "sphere" else (1, command.height)
    box = Box(target, (2 * radius + 1, 2 * radius + 1, height)).moved((-radius, -radius, rise))
    editor.check_writable(player.body, box, f"the {command.figure}")
    _check_size(player, box)
    return box


def _fill(
    player: Player, box: Box, command: c.Fill | c.FillAround, starts_low: Sequence[bool]
) -> Job:
    _check_single(player.body.chunks.blocks, command.state)

    def part(slices: Slices) -> Volume:
        cells = cells_of(command.figure, command.hollow, box.extent, starts_low, slices)
        return Volume(np.where(cells, command.state, KEEP).astype(np.uint16))

    def work() -> _Work:
        count = yield from editor.write(player.history, player.body, (box, part))
        return (
            f"Filled {describe_extent(box.extent)}"
            if command.figure == "box"
            else f"Placed {count:,} blocks"
        )

    return Job("Filling", work())


def _check_single(blocks: Blocks, state: int) -> None:
    if blocks.partner(state):
        raise PlanetcraftError(f"{blocks.names[state]} takes two cells; place it by hand")


def _replacements(blocks: Blocks, old: int, new: int) -> States:
    """For every state of the old block, the new one lying the same way."""
    check_placeable(blocks, old, new)
    if blocks.shape(old) is not blocks.shape(new):
        _check_single(blocks, new)
    becomes, is_plain = np.full(len(blocks.names), KEEP, np.uint16), blocks.rules.block[new] == new
    for state, entry in enumerate(blocks.entries):
        if blocks.names[old] in (entry.name, entry.item):
            becomes[state] = blocks.changed(new, **blocks.values(state)) if is_plain else new
    return becomes


def _copy(player: Player, box: Box) -> _Work:
    volume = yield from read_box(player.body.chunks, box)
    player.clipboard = Clipboard(volume, "the copy", {})
    return f"Copied {describe_extent(box.extent)}. To place it: paste"


def _move(player: Player, box: Box, goal: Box, corners: tuple[Cell, Cell]) -> _Work:
    volume = yield from read_box(player.body.chunks, box)
    emptied = Volume(np.broadcast_to(np.uint16(AIR), box.extent))
    yield from editor.write(player.history, player.body, (box, emptied.part), (goal, volume.part))
    player.selection = Selection(corners)
    return f"Moved {volume.count_blocks():,} blocks"


def _copies(player: Player, box: Box, side: int, count: int) -> list[Box]:
    if not 1 <= count <= MOST_COPIES:
        raise PlanetcraftError(f"a stack has from 1 to {MOST_COPIES:,} copies")
    step = np.multiply(SIDE_STEPS[side], box.extent)
    copies = [box.moved((step * number).tolist()) for number in range(1, count + 1)]
    along_i, along_j, height = (box.extent + np.abs(step) * (count - 1)).tolist()
    whole = Box(min(copies[0].corner, copies[-1].corner), (along_i, along_j, height))
    editor.check_writable(player.body, whole, "the stack")
    _check_size(player, whole)
    return copies


def _stack(player: Player, box: Box, copies: list[Box]) -> _Work:
    volume = yield from read_box(player.body.chunks, box)
    count = yield from editor.write(
        player.history, player.body, *((it, volume.part) for it in copies)
    )
    return f"Placed {count:,} blocks"


def _mirror(player: Player, box: Box, side: int) -> _Work:
    volume = yield from read_box(player.body.chunks, box)
    mirrored = volume.mirrored(player.body.chunks.blocks, side % 2)
    yield from editor.write(player.history, player.body, (box, mirrored.part))
    return f"Mirrored {describe_extent(box.extent)}"


def _rework(
    player: Player, box: Box, change: Callable[[Volume, Slices], Volume], done: str
) -> _Work:
    """`change` gives the stencil for one part of what is in the box."""
    volume = yield from read_box(player.body.chunks, box)
    count = yield from editor.write(player.history, player.body, (box, partial(change, volume)))
    return f"{done} {count:,} blocks"


def _replaced(blocks: Blocks, becomes: States, volume: Volume, part: Slices) -> Volume:
    """A sign of another wood says the same."""
    old, data = volume.part(part)
    new = becomes[old]
    alike = (
        at for at in data if new[at] != KEEP and blocks.shape(new[at]) is blocks.shape(old[at])
    )
    return Volume(new, {at: data[at] for at in alike})


def _hollowed(table: BlockTable, volume: Volume, part: Slices) -> Volume:
    """Air wherever a block has cubes on all six sides, and `KEEP` elsewhere."""
    states = volume.states
    spans = [range(side)[cut] for side, cut in zip(states.shape, part, strict=True)]
    bordered = tuple(slice(max(it.start - 1, 0), it.stop + 1) for it in spans)
    # Beyond the box nothing counts as solid.
    missing = [
        (int(it.start == 0), int(it.stop == n)) for it, n in zip(spans, states.shape, strict=True)
    ]
    solid = np.pad(table.shape[states[bordered]] == CUBE, missing)
    shifted = (np.roll(solid, by, axis) for by in (-1, 1) for axis in range(3))
    buried = np.all([solid, *shifted], axis=0)[1:-1, 1:-1, 1:-1]
    return Volume(np.where(buried, AIR, KEEP).astype(np.uint16))
