"""Grass, flowers and kelp: whatever stands in one column."""

from planetcraft.content.arrays import Bools, States
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL, Lattice
from planetcraft.planet.noise import hash_point
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.ground import Survey
from planetcraft.planet.terrain.vegetation.rules import (
    NO_RULE,
    SHORTEST,
    TALLEST,
    WHAT,
    Plot,
    Rules,
    choose_rule,
)


@kernel
def sow_plants(
    lattice: Lattice,
    rules: Rules,
    liquids: States,
    seed: int,
    key: ChunkKey,
    survey: Survey,
    near_tree: Bools,
    blocks: States,
) -> None:
    """The survey has a border of one column. `liquids` says what each block stands in."""
    for a in range(CHUNK):
        for b in range(CHUNK):
            i, j, column = key.i * CHUNK + a, key.j * CHUNK + b, blocks[a, b]
            height, luck = survey.height[a + 1, b + 1] + 0, hash_point(seed, key.face, i, j)
            plot = Plot(
                key.face, i, j, height, column[height - 1] + 0, survey.biome[a + 1, b + 1] + 0
            )
            rule = choose_rule(lattice, rules, plot, luck, near_tree[a, b])
            if rule == NO_RULE:
                continue
            plant, shortest = rules.counts[rule, WHAT], rules.counts[rule, SHORTEST]
            end = height + shortest + (luck >> 12) % (rules.counts[rule, TALLEST] - shortest + 1)
            # A water plant keeps a block of water over it.
            for layer in range(height, min(end, SEA_LEVEL - 1 if liquids[plant] else LAYERS)):
                if column[layer] != liquids[plant]:
                    break
                column[layer] = plant
