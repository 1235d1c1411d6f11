"""The cavern round the core: a sea of lava with islands, under a vault that stands on pillars."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.terrain.underground import Core
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, CORE_LAYERS, Lattice, ground_from_grid
from planetcraft.planet.noise import Fbm, chance, fbm_at_all, hash_point, spline
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.fields import NoiseFactory, knots

# The vault comes down this much further to meet a pillar than the floor rises.
_VAULTING = 1.5
_FALL_WIDTH, _CRUST = 2, 3


class CoreCavern(NamedTuple):
    islands: Fbm
    pillars: Fbm
    vault: Fbm
    floor: Floats
    flare: Floats
    ceiling: Floats
    sea_level: int
    bare_from: float
    falls: float
    seed: int
    rock: int
    shore: int
    bedrock: int
    sea: int
    falling: int


def fit_core(core: Core, blocks: Blocks, noises: NoiseFactory) -> CoreCavern:
    unscaled, sea = noises.unscaled(), blocks.id_of(core.sea)
    return CoreCavern(
        islands=unscaled.noise("core islands", core.islands),
        pillars=unscaled.noise("core pillars", core.pillars),
        vault=unscaled.noise("core vault", core.vault),
        floor=knots(core.floor),
        flare=knots(core.flare),
        ceiling=knots(core.ceiling),
        sea_level=core.sea_level,
        bare_from=float(core.bare_from),
        falls=float(core.falls),
        seed=noises.seed_for("core falls"),
        rock=blocks.id_of(core.rock),
        shore=blocks.id_of(core.shore),
        bedrock=blocks.id_of("bedrock"),
        sea=sea,
        falling=blocks.falling(sea) if blocks.table.liquid[sea] else sea,
    )


def hollow_core(
    lattice: Lattice, core: CoreCavern, stone: int, key: ChunkKey, blocks: States
) -> None:
    _hollow(lattice, core, stone, key, np.empty((3, 3, CHUNK * CHUNK)), blocks)


@kernel
def _hollow(
    lattice: Lattice, core: CoreCavern, stone: int, key: ChunkKey, scratch: Floats, blocks: States
) -> None:
    grounds, work, samples = scratch[0], scratch[1], scratch[2]
    for index in range(CHUNK * CHUNK):
        x, y = key.i * CHUNK + index // CHUNK + 0.5, key.j * CHUNK + index % CHUNK + 0.5
        ground = ground_from_grid(lattice, key.face, x, y)
        grounds[0, index], grounds[1, index], grounds[2, index] = ground
    for row, noise in enumerate((core.islands, core.pillars, core.vault)):
        fbm_at_all(noise, grounds, 0.0, work, samples[row])
    for index in range(CHUNK * CHUNK):
        a, b = divmod(index, CHUNK)
        i, j, column = key.i * CHUNK + a, key.j * CHUNK + b, blocks[a, b]
        island, flare = samples[0, index], spline(core.flare, samples[1, index])
        floor = max(int(spline(core.floor, island) + flare), CORE_LAYERS)
        vault = spline(core.ceiling, samples[2, index])
        roof = int(vault - _VAULTING * flare)
        for layer in range(CORE_LAYERS, int(vault) + _CRUST):
            if column[layer] == stone:
                column[layer] = core.rock
        if floor >= roof:
            continue
        column[floor:roof] = AIR
        column[floor : core.sea_level] = core.sea
        if island > core.bare_from and flare < 1:
            column[:floor] = core.bedrock
        elif floor == core.sea_level:
            column[floor - 1] = core.shore
        luck = hash_point(core.seed, key.face, i // _FALL_WIDTH, j // _FALL_WIDTH)
        if floor < core.sea_level and column[roof] != AIR and chance(luck) < core.falls:
            column[core.sea_level : roof], column[roof] = core.falling, core.sea
