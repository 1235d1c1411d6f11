"""Where the block in a player's hand goes, and which way it lies."""

from typing import NamedTuple

from planetcraft.content.blocks.shapes import Value, facing_of
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import BOTTOM, SIDE_STEPS, TOP, WALLS
from planetcraft.game import aim
from planetcraft.game.editing.pairs import JOINT_TURNS, holds_water, with_other_halves
from planetcraft.game.state import PlayerState
from planetcraft.physics.ray import Hit
from planetcraft.planet.lattice import LAYERS, Cell, offset_in_cell
from planetcraft.planet.seams import neighbors, side_back
from planetcraft.planet.vectors import Vector
from planetcraft.world.joins import turned_to
from planetcraft.world.reader import ChunkReader
from planetcraft.world.support import is_supported

# Looking more steeply than this, in radians, stands a barrel on end.
_STEEP = 0.8
_TILTS = {BOTTOM: "down", TOP: "up"}


class Placement(NamedTuple):
    cell: Cell
    states: dict[Cell, int]  # with any other cells that change


class _Click(NamedTuple):
    """As seen from the cell that is to be filled."""

    against: int  # the side on which the clicked block is
    point: Vector
    gaze: int  # the wall that the player looks towards
    pitch: float


def placement(player: PlayerState, held: int, hit: Hit, progress: float) -> Placement | None:
    chunks, blocks = player.body.chunks, player.body.chunks.blocks
    lattice, aimed, gaze = chunks.lattice, chunks.block(hit.cell), player.gaze(progress)
    face = neighbors(lattice, hit.cell).index(hit.before)
    for cell, side in ((hit.cell, face), (hit.before, None)):
        if thicker := _thickened(blocks, chunks.block(cell), held, side):
            return Placement(cell, {cell: thicker})
    # Grass and flowers give way, rather than being built on.
    gives_way = blocks.entries[aimed].replaceable and blocks.item(aimed) != held
    cell = hit.cell if gives_way else hit.before
    click = _Click(
        BOTTOM if gives_way else side_back(lattice, hit.cell, face),
        offset_in_cell(lattice, cell, aim.point_hit(player, hit, progress)),
        aim.side_toward(lattice, cell, gaze.forward),
        gaze.pitch,
    )
    if click.against < WALLS and (on_wall := blocks.entries[held].on_wall):
        held = blocks.id_of(on_wall)
    state = blocks.changed(held, **_values(blocks, held, click), wet=holds_water(chunks, cell))
    state = blocks.changed(state, hinge=_hinge(chunks, cell, state, click.point))
    if not (_can_stay(chunks, cell, state) and _has_room(chunks, cell, state)):
        return None
    if partner := blocks.partner(state):
        if not _has_room(chunks, neighbors(lattice, cell)[partner[0]], partner[1]):
            return None
    elif not player.controls.sneak and (joined := _joined(chunks, cell, state)):
        return Placement(cell, joined)
    return Placement(cell, with_other_halves(chunks, cell, state))


def _thickened(blocks: Blocks, state: int, held: int, side: int | None) -> int | None:
    """Two slabs make a whole block, and snow piles up. `side` is the one that was clicked."""
    if blocks.item(state) != held:
        return None
    values = blocks.values(state)
    open_side = TOP if values.get("half", "bottom") == "bottom" else BOTTOM
    thicker = blocks.changed(state, half="double", layers=int(values.get("layers", 0)) + 1)
    fits = thicker != state and side in (open_side, None)
    return blocks.changed(thicker, wet=False) if fits else None


def _values(blocks: Blocks, held: int, click: _Click) -> dict[str, Value]:
    entry, (against, point, gaze, pitch) = blocks.shape(held).entry, click
    is_wall = against < WALLS
    facing, tilt = gaze, "level"
    if entry.placed == "toward":
        facing, tilt = gaze + 2, "up" if pitch < -_STEEP else "down" if pitch > _STEEP else tilt
    elif entry.placed == "against":
        facing, tilt = against if is_wall else gaze, _TILTS.get(against, tilt)
    elif entry.placed == "outward":
        facing, tilt = against + 2, _TILTS.get(against ^ 1, tilt)
    is_high = (point[2] > 0.5 if is_wall else against == TOP) and not entry.pair
    return {
        "facing": facing % WALLS,
        "tilt": tilt,
        "axis": "ij"[against % 2] if is_wall else "up",
        "half": "top" if is_high else "bottom",
        "hanging": against == TOP,
        # Nobody puts up a lamp for it to stay dark.
        "lit": not blocks.entries[held].front,
    }


def _hinge(chunks: ChunkReader, cell: Cell, state: int, point: Vector) -> str:
    """Away from a door beside it, so that the two open as a pair. Else on the side clicked."""
    blocks, facing = chunks.blocks, facing_of(chunks.blocks.values(state))
    around = neighbors(chunks.lattice, cell)
    for turns, theirs, ours in ((3, "left", "right"), (1, "right", "left")):
        side = (facing + turns) % WALLS
        other = blocks.values(turned_to(chunks, cell, side, around[side]))
        if (other.get("hinge"), other.get("facing")) == (theirs, facing):
            return ours
    di, dj, _ = SIDE_STEPS[(facing + 1) % WALLS]
    return "right" if (point[0] - 0.5) * di + (point[1] - 0.5) * dj > 0 else "left"


def _joined(chunks: ChunkReader, cell: Cell, state: int) -> dict[Cell, int]:
    """A chest joins a single one beside it that faces the same way."""
    blocks, around = chunks.blocks, neighbors(chunks.lattice, cell)
    if "joint" not in (values := blocks.values(state)):
        return {}
    for ours, theirs in (("left", "right"), ("right", "left")):
        side = (facing_of(values) + JOINT_TURNS[ours]) % WALLS
        other = around[side]
        if blocks.changed(turned_to(chunks, cell, side, other), wet=values["wet"]) == state:
            return {
                cell: blocks.changed(state, joint=ours),
                other: blocks.changed(chunks.block(other), joint=theirs),
            }
    return {}


def _has_room(chunks: ChunkReader, cell: Cell, state: int) -> bool:
    blocks, there = chunks.blocks, chunks.block(cell)
    if not 0 <= cell.layer < LAYERS or there == state or not blocks.entries[there].replaceable:
        return False
    # A plant or a torch would be washed away, or dry out, in the wrong liquid.
    is_washed = blocks.rules.support[state] and not blocks.rules.dams[state]
    return not is_washed or blocks.table.liquid[state] == blocks.table.liquid[there]


def _can_stay(chunks: ChunkReader, cell: Cell, state: int) -> bool:
    """What needs holding must also touch what holds it, and not float over a slab."""
    rules, lattice = chunks.blocks.rules, chunks.lattice
    touches = (
        rules.firm[chunks.block(other)] >> side_back(lattice, cell, side) & 1
        for side, other in enumerate(neighbors(lattice, cell))
        if rules.support[state] >> side & 1
    )
    is_firm = not rules.support[state] or rules.stacks[state] or any(touches)
    return bool(is_firm) and is_supported(chunks, cell, state)
