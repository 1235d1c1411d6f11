"""Finds the way to a player for all the monsters that hunt them, by one flood outwards from there.

It follows the links between columns, so seams are nothing to it. It keeps to the chunks round the
player, which are always loaded, so what else happens to be changes nothing.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import FINE, WALLS
from planetcraft.game.entities.kinds import HUNT, Traits
from planetcraft.game.entities.senses import set_vector
from planetcraft.game.entities.store import PATH_STEPS
from planetcraft.game.state import Entities
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import (
    CHUNK,
    LAYERS,
    Cell,
    Lattice,
    column_from_position,
    ground_from_grid,
)
from planetcraft.planet.seams import chunk_of, chunks_around
from planetcraft.planet.vectors import vector_of
from planetcraft.world.chunks import Chunks
from planetcraft.world.columns import MISSING, PER_CHUNK, column_in_slot

CLEAR, WATER, FLOOR, BARRIER = range(4)
MOST_NODES = 3000
LONGEST_DROP = 3
_CHUNKS, _WINDOW = 9, 32
_UNSEEN, _OVER_GAP = -1, 1 << 24
_STEPPED_OVER = FINE // 4


class Flood(NamedTuple):
    """A node is a cell to stand in: a column of those chunks, and a layer of the window."""

    lattice: Lattice
    blocks: States
    links: Ints
    passage: Bytes
    chunks: Longs  # [chunk, (face, i, j, slot)]
    bottom: int  # of the window
    onward: Ints  # [node]: the next one towards the player
    queue: Ints


def passage_of(blocks: Blocks) -> Bytes:
    """[state]: what it is to one on foot. A barrier can be neither crossed nor stood on."""
    tops = np.array([max((box[5] for box in it.solid), default=0) for it in blocks.forms])
    tops, liquid = tops[blocks.joins.first_form], blocks.table.liquid
    for state, entry in enumerate(blocks.entries):
        if entry.shape in ("door", "gate", "trapdoor") and blocks.values(state)["open"]:
            tops[state] = 0
    cases = [blocks.rules.burns[liquid] | (tops > FINE), tops > _STEPPED_OVER, liquid != 0]
    return np.select(cases, [BARRIER, FLOOR, WATER], CLEAR).astype(np.uint8)


class PathFinder:
    def __init__(self, passage: Bytes) -> None:
        self._passage = passage
        self._onward = np.empty(_CHUNKS * PER_CHUNK * _WINDOW, np.int32)
        self._queue = np.empty(MOST_NODES, np.int32)

    def plan(self, chunks: Chunks, goal: Cell, prey: int, rows: Entities, kinds: Traits) -> int:
        """Give a path to each that hunts that player, who is at `goal`. Return the nodes seen."""
        chunks.require_around(chunk_of(goal))
        store, keys = chunks.store, chunks_around(chunks.lattice, chunk_of(goal))
        flood = Flood(
            chunks.lattice,
            store.columns.blocks,
            store.columns.links,
            self._passage,
            np.array([(*key, store.slots[key]) for key in keys], np.int64),
            min(max(goal.layer - _WINDOW // 2, 1), LAYERS - _WINDOW - 3),
            self._onward,
            self._queue,
        )
        return _plan(flood, goal, prey, rows, kinds)


@kernel
def _plan(flood: Flood, goal: Cell, prey: int, rows: Entities, kinds: Traits) -> int:
    flood.onward[:] = _UNSEEN
    start = _node_under(flood, goal.face, goal.i, goal.j, goal.layer)
    if start == MISSING:
        return 0
    flood.onward[start], flood.queue[0] = start, start
    done, count = 0, 1
    while done < count:
        count = _spread(flood, int(flood.queue[done]), count)
        done += 1
    for index in range(len(rows)):
        if rows[index]["prey"] == prey and kinds[rows[index]["kind"]]["gait"] == HUNT:
            _trace(flood, rows[index])
    return count


@helper
def _spread(flood: Flood, node: int, count: int) -> int:
    """To each node from which this one is a step, a hop, a drop or a leap away."""
    chunk, layer = node // _WINDOW // PER_CHUNK, flood.bottom + node % _WINDOW
    column = flood.chunks[chunk, 3] * PER_CHUNK + node // _WINDOW % PER_CHUNK
    for wall in range(WALLS):
        other = flood.links[column, wall]
        if _chunk_of(flood, other) == MISSING:
            continue
        for start in range(layer - 1, min(layer + LONGEST_DROP + 1, LAYERS - 2)):
            # A hop needs headroom where it starts, and a drop needs room to fall.
            room = _at(flood, other if start < layer else column, max(start, layer) + 1)
            if room >= FLOOR and start >= layer:
                break
            if room < FLOOR and _stands(flood, other, start):
                count = _reach(flood, _node(flood, other, start), node, count)
        if _is_gap(flood, other, layer):
            # Straight on, though the walls may be numbered otherwise over a seam.
            for back in range(WALLS):
                far = flood.links[other, (back + 2) % WALLS]
                if flood.links[other, back] == column and far != MISSING:
                    if _stands(flood, far, layer):
                        count = _reach(flood, _node(flood, far, layer), node | _OVER_GAP, count)
                    break
    return count


@helper
def _reach(flood: Flood, node: int, onward: int, count: int) -> int:
    if node == MISSING or flood.onward[node] != _UNSEEN or count == MOST_NODES:
        return count
    flood.onward[node], flood.queue[count] = onward, node
    return count + 1


@helper
def _trace(flood: Flood, monster: Any) -> None:
    """One that is in the air, or beyond the flood, keeps what it has."""
    face, i, j = column_from_position(flood.lattice, vector_of(monster["ground"]))
    node = _node_under(flood, face, i, j, math.floor(monster["layer"] + 0.7))
    if node == MISSING or flood.onward[node] == _UNSEEN or abs(monster["rise"]) > 2:
        return
    monster["path_step"] = monster["path_length"] = 0
    while monster["path_length"] < PATH_STEPS and flood.onward[node] != node:
        leaps, node = flood.onward[node] & _OVER_GAP != 0, flood.onward[node] & ~_OVER_GAP
        key, within = flood.chunks[node // _WINDOW // PER_CHUNK], node // _WINDOW % PER_CHUNK
        x, y = key[1] * CHUNK + within // CHUNK + 0.5, key[2] * CHUNK + within % CHUNK + 0.5
        step = monster["path"][monster["path_length"]]
        set_vector(step, ground_from_grid(flood.lattice, key[0], x, y))
        step[3], step[4] = flood.bottom + node % _WINDOW, leaps
        monster["path_length"] += 1


@helper
def _at(flood: Flood, column: int, layer: int) -> int:
    return int(flood.passage[flood.blocks[column, layer]])


@helper
def _stands(flood: Flood, column: int, layer: int) -> bool:
    feet = _at(flood, column, layer)
    is_held = feet == WATER or (feet == CLEAR and _at(flood, column, layer - 1) == FLOOR)
    return is_held and _at(flood, column, layer + 1) == CLEAR


@helper
def _is_gap(flood: Flood, column: int, layer: int) -> bool:
    for up in range(-1, 3):  # noqa: SIM110 (a kernel has no generators)
        if _at(flood, column, layer + up) != CLEAR:
            return False
    return True


@helper
def _chunk_of(flood: Flood, column: int) -> int:
    for chunk in range(len(flood.chunks)):
        if flood.chunks[chunk, 3] == column // PER_CHUNK:
            return chunk
    return MISSING


@helper
def _node(flood: Flood, column: int, layer: int) -> int:
    chunk = _chunk_of(flood, column)
    if chunk == MISSING or not 0 <= layer - flood.bottom < _WINDOW:
        return MISSING
    return (chunk * PER_CHUNK + column % PER_CHUNK) * _WINDOW + layer - flood.bottom


@helper
def _node_under(flood: Flood, face: int, i: int, j: int, layer: int) -> int:
    for key in flood.chunks:
        if (key[0], key[1], key[2]) == (face, i // CHUNK, j // CHUNK):
            column = column_in_slot(key[3], i, j)
            for feet in range(min(layer + 1, LAYERS - 2), max(layer - LONGEST_DROP - 1, 0), -1):
                if _stands(flood, column, feet):
                    return _node(flood, column, feet)
    return MISSING
