"""The tools that work on a player's selection."""

from collections.abc import Callable, Generator
from functools import partial

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks import AIR, KEEP, BlockTable
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.editing import editor
from planetcraft.game.editing.builder import Job
from planetcraft.game.players.interaction import check_placeable
from planetcraft.game.players.player import Player
from planetcraft.game.state import Clipboard, Selection
from planetcraft.planet.box import Box, Slices, describe_extent
from planetcraft.world.reader import read_box
from planetcraft.world.volume import Volume

_Work = Generator[float, None, str]


def carry_out(player: Player, command: c.SelectionCommand) -> str | Job:
    blocks, corners = player.body.chunks.blocks, player.selection.corners
    match command:
        case c.MarkCorner(progress):
            marked = (*corners, aim.corner(player, progress)) if len(corners) < 2 else ()
            player.selection = Selection(marked)
            return ""
        case c.StretchSelection(layers):
            return _stretch(player, layers)
        case c.ClearSelection():
            player.selection = player.selection._replace(corners=())
            return "Nothing is selected"
        case c.Fill(state):
            check_placeable(blocks, state)
            return Job("Filling", _fill(player, _writable(player), state))
        case c.Replace(old, new):
            check_placeable(blocks, old, new)
            # By block, so that a liquid's flows go with its sources.
            becomes = np.where(np.equal(blocks.names, blocks.names[old]), new, KEEP).astype("u2")
            work = _rework(player, _writable(player), lambda it, at: becomes[it[at]], "Replaced")
            return Job("Replacing", work)
        case c.Hollow():
            work = _rework(player, _writable(player), partial(_hollowed, blocks.table), "Took out")
            return Job("Hollowing", work)
        case c.Copy():
            return Job("Copying", _copy(player, aim.selected(player)))


def _writable(player: Player) -> Box:
    editor.check_writable(player.body, box := aim.selected(player), "the selection")
    return box


def _stretch(player: Player, layers: int) -> str:
    aim.selected(player)
    corners = list(player.selection.corners)
    index = (corners[1].layer >= corners[0].layer) == (layers > 0)
    corners[index] = aim.in_layers(corners[index]._replace(layer=corners[index].layer + layers))
    player.selection = Selection(tuple(corners))
    return f"Selected {describe_extent(aim.selected(player).extent)}"


def _fill(player: Player, box: Box, state: int) -> _Work:
    volume = Volume(np.broadcast_to(np.uint16(state), box.extent))
    yield from editor.write(player.history, player.body, box, volume.part)
    return f"Filled {describe_extent(box.extent)}"


def _copy(player: Player, box: Box) -> _Work:
    volume = yield from read_box(player.body.chunks, box)
    player.clipboard = Clipboard(volume, "the copy", {})
    return f"Copied {describe_extent(box.extent)}. To place it: paste"


def _rework(
    player: Player, box: Box, change: Callable[[States, Slices], States], done: str
) -> _Work:
    """`change` gives the stencil for one part of what is in the box."""
    body = player.body
    states = (yield from read_box(body.chunks, box)).states
    count = yield from editor.write(
        player.history, body, box, lambda part: Volume(change(states, part))
    )
    return f"{done} {count:,} blocks"


def _hollowed(table: BlockTable, states: States, part: Slices) -> States:
    """Air wherever a block has solid blocks on all six sides, and `KEEP` elsewhere."""
    spans = [range(side)[cut] for side, cut in zip(states.shape, part, strict=True)]
    bordered = tuple(slice(max(it.start - 1, 0), it.stop + 1) for it in spans)
    # Beyond the box nothing counts as solid.
    missing = [
        (int(it.start == 0), int(it.stop == n)) for it, n in zip(spans, states.shape, strict=True)
    ]
    solid = np.pad(table.solid[states[bordered]], missing)
    shifted = (np.roll(solid, by, axis) for by in (-1, 1) for axis in range(3))
    buried = np.all([solid, *shifted], axis=0)[1:-1, 1:-1, 1:-1]
    return np.where(buried, AIR, KEEP).astype(np.uint16)
