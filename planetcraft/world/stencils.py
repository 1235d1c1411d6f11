"""Changes to many blocks at once. A stencil is a chunk in which `KEEP` leaves a cell as it is."""

import numpy as np

from planetcraft.content.arrays import Bools, Bytes
from planetcraft.content.blocks import AIR, KEEP, TORCH, Blocks
from planetcraft.planet.lattice import CHUNK
from planetcraft.planet.seams import BOTTOM, SIDE_STEPS, TOP


def stencilled(kinds: Blocks, blocks: Bytes, stencil: Bytes) -> Bytes:
    """What is unbreakable stays, and a plant that has lost its support goes."""
    table = kinds.table
    kept = (stencil == KEEP) | table.unbreakable[blocks]
    after = np.where(kept, blocks, stencil)
    changed, plants = after != blocks, np.nonzero(kept & table.rooted[blocks])
    under = plants[0], plants[1], plants[2] - 1
    while True:
        plant, floor = after[plants], after[under]
        stacked = (floor == plant) & (table.liquid[plant] != AIR)
        loose = changed[under] & table.rooted[plant] & ~table.solid[floor] & ~stacked
        if not loose.any():
            return after
        after[plants] = np.where(loose, table.liquid[plant], plant)
        changed[plants] |= loose


def restless(kinds: Blocks, padded: Bytes, changed: Bools) -> list[list[int]]:
    """The (i, j, layer) of the changed cells at or beside which something may now flow or fall."""
    table, layers = kinds.table, np.flatnonzero(changed.any(axis=(0, 1)))
    low, high = int(layers[0]), int(layers[-1]) + 1
    here = padded[1:-1, 1:-1, low + 1 : high + 1]
    stirs = (table.liquid != AIR) & ~table.source
    found, is_open = stirs[here], ~table.solid & ~table.source
    for side, (i, j, up) in enumerate(SIDE_STEPS):
        there = padded[1 + i :, 1 + j :, low + 1 + up : high + 1 + up][:CHUNK, :CHUNK]
        found |= stirs[there] | (~table.solid[here] & (table.shape[there] == TORCH))
        for source, goal, upward in ((here, there, side == TOP), (there, here, side == BOTTOM)):
            liquid, other = table.liquid[source], table.liquid[goal]
            found |= (liquid != AIR) & (
                (is_open[goal] & (not upward)) | ((other != AIR) & (other != liquid))
            )
        if side in (BOTTOM, TOP):
            upper, lower = (here, there) if side == BOTTOM else (there, here)
            found |= table.falls[upper] & ~table.solid[lower]
    return np.add(np.argwhere(found & changed[..., low:high]), (0, 0, low)).tolist()
