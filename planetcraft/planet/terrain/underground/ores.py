"""Veins of ore, and of other stone, that wander through the rock."""

from collections.abc import Sequence

import numpy as np

from planetcraft.content.arrays import Ints, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import SIDE_STEPS
from planetcraft.content.terrain.underground import Ore
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, LAYERS
from planetcraft.planet.noise import hash_point, scramble
from planetcraft.planet.seams import ChunkKey


def fit_ores(ores: Sequence[Ore], blocks: Blocks) -> Ints:
    rows = [
        (blocks.id_of(ore.name), ore.veins, ore.size, min(ore.layers), max(ore.layers))
        for ore in ores
    ]
    return np.array(rows, np.int32).reshape(-1, 5)


@kernel
def lay_ores(ores: Ints, rock: int, seed: int, key: ChunkKey, blocks: States) -> None:
    luck = hash_point(seed, key.face, key.i, key.j)
    for row in range(len(ores)):
        block, veins, size, lowest, highest = ores[row]
        for vein in range(veins):
            luck = scramble(luck + vein + 1)
            i, j, layer = (
                luck % CHUNK,
                (luck >> 4) % CHUNK,
                lowest + (luck >> 8) % (highest - lowest + 1),
            )
            for step in range(size):
                if (
                    0 <= i < CHUNK
                    and 0 <= j < CHUNK
                    and 0 <= layer < LAYERS
                    and blocks[i, j, layer] == rock
                ):
                    blocks[i, j, layer] = block
                di, dj, up = SIDE_STEPS[scramble(luck + step) % 6]
                i, j, layer = i + di, j + dj, layer + up
