"""What the land is made of: the top block, the soil, the rock, the core and the sea."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Ints, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.recipe import Recipe
from planetcraft.jit import inlined
from planetcraft.planet.lattice import CORE_LAYERS, LAYERS, SEA_LEVEL

_LOWEST_STRATUM = SEA_LEVEL - 16


class Materials(NamedTuple):
    band_limits: Floats  # [band, (below, veins)]
    band_blocks: Ints  # [band, (top, soil)]
    band_starts: Ints  # [biome]
    strata: States  # [biome, layer]
    freezes_below: float
    soil_depth: int
    cliff: int
    rock: int
    water: int
    ice: int


def fit_materials(recipe: Recipe, blocks: Blocks) -> Materials:
    cover = recipe.cover
    stacks = [(*cover.beds, *biome.ground) for biome in recipe.biomes]
    bands = [band for stack in stacks for band in stack]
    return Materials(
        band_limits=np.array([(band.below, band.veins) for band in bands], np.float64),
        band_blocks=np.array(
            [(blocks.id_of(b.top), blocks.id_of(b.soil)) for b in bands], np.int32
        ),
        band_starts=np.cumsum([0, *map(len, stacks)], dtype=np.int32),
        strata=np.array([_strata(cover.rock, it.strata, blocks) for it in recipe.biomes]),
        freezes_below=float(cover.freezes_below),
        soil_depth=cover.soil_depth,
        cliff=cover.cliff,
        rock=blocks.id_of(cover.rock),
        water=blocks.id_of(cover.sea),
        ice=blocks.id_of(cover.ice),
    )


def _strata(rock: str, strata: tuple[str, ...], blocks: Blocks) -> States:
    column = np.full(LAYERS, blocks.id_of(rock), np.uint16)
    if strata:
        column[_LOWEST_STRATUM:] = np.resize(
            list(map(blocks.id_of, strata)), LAYERS - _LOWEST_STRATUM
        )
    column[:CORE_LAYERS] = blocks.id_of("bedrock")
    return column


@inlined
def ground_blocks(
    materials: Materials, biome: int, height: float, ragged: float
) -> tuple[int, int]:
    """Return the top block and the soil."""
    height += ragged * min(0.3 + 0.12 * abs(height), 3.0)
    band = materials.band_starts[biome] + 0
    last, limits = materials.band_starts[biome + 1] - 1, materials.band_limits
    while band < last and (height >= limits[band, 0] or abs(ragged) >= limits[band, 1]):
        band += 1
    return materials.band_blocks[band, 0], materials.band_blocks[band, 1]
