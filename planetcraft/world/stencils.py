"""Changes to many blocks at once. A stencil is a chunk in which `KEEP` leaves a cell as it is."""

from collections.abc import Iterator

import numpy as np

from planetcraft.content.arrays import Bools, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.content.sides import BOTTOM, OPPOSITE, SIDE_STEPS, TOP
from planetcraft.planet.lattice import CHUNK
from planetcraft.world.support import holds
from planetcraft.world.volume import Volume


def stencilled(blocks: Blocks, before: Volume, stencil: Volume) -> Volume:
    """What is unbreakable stays, and a plant that has lost its floor goes."""
    table, rules = blocks.table, blocks.rules
    kept = (stencil.states == KEEP) | rules.unbreakable[before.states]
    # Nor is any made, by a copy of the core: nothing could take it away again.
    kept |= rules.unbreakable[np.where(kept, AIR, stencil.states)]
    after = np.where(kept, before.states, stencil.states)
    # What a wall could hold may lie in the next chunk, so it is left until all are written.
    plants = np.nonzero(kept & (rules.support == 1 << BOTTOM)[before.states])
    changed, under = after != before.states, (plants[0], plants[1], plants[2] - 1)
    while True:
        plant = after[plants]
        loose = changed[under] & ~changed[plants] & ~holds(blocks, plant, after[under], BOTTOM)
        if not loose.any():
            break
        after[plants] = np.where(loose, table.liquid[plant], plant)
        changed[plants] |= loose
    data = {at: held for at, held in before.data.items() if kept[at] and not changed[at]}
    return Volume(after, data | {at: held for at, held in stencil.data.items() if not kept[at]})


def cells_that_held(
    blocks: Blocks, padded: States, vacated: Bools
) -> Iterator[tuple[list[int], int]]:
    """The vacated cells that something may have hung on, each with the side that it is on."""
    cells = np.argwhere(vacated)
    for side, step in enumerate(SIDE_STEPS):
        needs = blocks.rules.support[padded[tuple((cells + step + 1).T)]]
        yield from ((it, side) for it in cells[needs >> OPPOSITE[side] & 1 == 1].tolist())


def cells_to_update(blocks: Blocks, padded: States, changed: Bools) -> list[list[int]]:
    """The (i, j, layer) of the changed cells at or beside which something may now flow or fall."""
    table, rules = blocks.table, blocks.rules
    layers = np.flatnonzero(changed.any(axis=(0, 1)))
    low, high = int(layers[0]), int(layers[-1]) + 1
    here = padded[1:-1, 1:-1, low + 1 : high + 1]
    stirs = (table.liquid != AIR) & ~rules.source
    found, is_open = stirs[here], ~rules.dams & ~rules.source
    for side, (i, j, up) in enumerate(SIDE_STEPS):
        there = padded[1 + i :, 1 + j :, low + 1 + up : high + 1 + up][:CHUNK, :CHUNK]
        found |= stirs[there]
        for source, goal, upward in ((here, there, side == TOP), (there, here, side == BOTTOM)):
            liquid, other = table.liquid[source], table.liquid[goal]
            found |= (liquid != AIR) & (
                (is_open[goal] & (not upward)) | ((other != AIR) & (other != liquid))
            )
        if side in (BOTTOM, TOP):
            upper, lower = (here, there) if side == BOTTOM else (there, here)
            found |= rules.falls[upper] & ~rules.dams[lower]
    return np.add(np.argwhere(found & changed[..., low:high]), (0, 0, low)).tolist()
