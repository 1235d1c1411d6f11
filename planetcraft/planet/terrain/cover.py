"""What the land is made of: the top block, the soil, the rock, the core and the sea."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Ints
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.recipe import Recipe
from planetcraft.jit import inlined


class Materials(NamedTuple):
    band_tops: Floats
    band_blocks: Ints  # [band, (top, soil)]
    band_starts: Ints  # [biome]
    freezes_below: float
    soil_depth: int
    cliff: int
    rock: int
    bedrock: int
    water: int
    ice: int


def fit_materials(recipe: Recipe, blocks: Blocks) -> Materials:
    cover = recipe.cover
    stacks = [(*cover.beds, *biome.ground) for biome in recipe.biomes]
    bands = [band for stack in stacks for band in stack]
    return Materials(
        band_tops=np.array([band.below for band in bands], np.float64),
        band_blocks=np.array(
            [(blocks.id_of(b.top), blocks.id_of(b.soil)) for b in bands], np.int32
        ),
        band_starts=np.cumsum([0, *map(len, stacks)], dtype=np.int32),
        freezes_below=float(cover.freezes_below),
        soil_depth=cover.soil_depth,
        cliff=cover.cliff,
        rock=blocks.id_of(cover.rock),
        bedrock=blocks.id_of("bedrock"),
        water=blocks.id_of("water"),
        ice=blocks.id_of(cover.ice),
    )


@inlined
def ground_blocks(
    materials: Materials, biome: int, height: float, ragged: float
) -> tuple[int, int]:
    """Return the top block and the soil."""
    height += ragged * min(0.3 + 0.12 * abs(height), 3.0)
    band = materials.band_starts[biome] + 0
    while band < materials.band_starts[biome + 1] - 1 and height >= materials.band_tops[band]:
        band += 1
    return materials.band_blocks[band, 0], materials.band_blocks[band, 1]
