"""Finds somewhere safe: for a grave, or to wake, or to climb out of a rocket."""

import math
from collections.abc import Iterator

import numpy as np

from planetcraft.content.blocks.tables import AIR
from planetcraft.game.body import Body
from planetcraft.game.game import Game
from planetcraft.game.players.player import HEIGHT, RADIUS, Player
from planetcraft.game.pose import Pose
from planetcraft.physics.collider import standing_in
from planetcraft.planet.lattice import LAYERS, Cell
from planetcraft.planet.seams import neighbors
from planetcraft.world.nearby import columns_near

_RADIUS, _MOST_LAYERS, _LAYER_COST = 14, 12, 1.2


def safe_cell(game: Game, body: Body, start: Cell, beyond: float = -1) -> Cell:
    """The nearest empty one with a floor and headroom, and no lava beside it.

    Failing that it is the nearest empty one in that column, as on top of the sea.
    """
    start, best, least = start._replace(layer=min(max(start.layer, 1), LAYERS - 3)), None, math.inf
    # Or a crew would climb out into one another.
    taken = {it.cell for it in game.players.values() if it.body is body and beyond > 0}
    for distance, column in columns_near(body.lattice, start, _RADIUS):
        if distance >= least:
            break
        for cell in _footholds(game, body, column) if distance > beyond else ():
            cost = math.hypot(distance, _LAYER_COST * (cell.layer - start.layer))
            if cost < least and not _is_by_lava(body, cell) and cell not in taken:
                best, least = cell, cost
    return best or _empty_cell(body, start)


def stand_in(player: Player, body: Body, cell: Cell) -> None:
    ground, layer = standing_in(body.lattice, cell, RADIUS, HEIGHT)[:2]
    player.place(body, Pose(ground, layer, player.collider.forward))


def _footholds(game: Game, body: Body, column: Cell) -> Iterator[Cell]:
    table, states = body.chunks.blocks.table, body.chunks.column_states(column).copy()
    is_open = ~table.solid[states] & (table.liquid[states] == AIR)
    for floor in np.flatnonzero(
        table.solid[states[:-2]] & (states[1:-1] == AIR) & is_open[2:]
    ).tolist():
        if (
            abs(floor + 1 - column.layer) <= _MOST_LAYERS
            and not game.registry.survival.rules[states[floor]].hurts
        ):
            yield column._replace(layer=floor + 1)


def _is_by_lava(body: Body, cell: Cell) -> bool:
    blocks = body.chunks.blocks
    around = (
        *neighbors(body.lattice, cell),
        *neighbors(body.lattice, cell._replace(layer=cell.layer - 1)),
    )
    return any(blocks.rules.burns[blocks.table.liquid[body.chunks.block(it)]] for it in around)


def _empty_cell(body: Body, start: Cell) -> Cell:
    for _, column in columns_near(body.lattice, start, _RADIUS):
        states = body.chunks.column_states(column)
        # On something, or it would hang in the air where a faller died.
        layers = np.flatnonzero((states[1:] == AIR) & (states[:-1] != AIR)) + 1
        if len(layers):
            higher = layers[layers >= start.layer]
            return column._replace(layer=int(higher[0] if len(higher) else layers[-1]))
    return start
