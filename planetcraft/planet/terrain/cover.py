"""What the land is made of: the top block, the soil, the rock, the core and the sea."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Floats
from planetcraft.content.blocks import Blocks
from planetcraft.content.recipe import Cover
from planetcraft.jit import helper
from planetcraft.planet.lattice import CORE_LAYERS, LAYERS, SEA_LEVEL, Lattice, is_round
from planetcraft.planet.noise import Fbm, fbm, smoothstep
from planetcraft.planet.terrain.fields import Fitting
from planetcraft.planet.terrain.relief import Landforms, height_at
from planetcraft.planet.vectors import Vector


class Materials(NamedTuple):
    band_tops: Floats
    band_blocks: Bytes  # [band, (top, soil)]
    ragged: Fbm
    polar_rise: float
    soil_depth: int
    rock: int
    bedrock: int
    water: int


class Site(NamedTuple):
    """One column of untouched land."""

    height: int  # how many layers of ground there are
    top: int
    soil: int


def fit_materials(cover: Cover, blocks: Blocks, fitting: Fitting) -> Materials:
    pairs = [(blocks.id_of(band.top), blocks.id_of(band.soil)) for band in cover.bands]
    return Materials(
        band_tops=np.array([band.below for band in cover.bands], np.float64),
        band_blocks=np.array(pairs, np.uint8),
        ragged=fitting.noise("ragged", cover.ragged),
        polar_rise=float(cover.polar_rise),
        soil_depth=cover.soil_depth,
        rock=blocks.id_of(cover.rock),
        bedrock=blocks.id_of("bedrock"),
        water=blocks.id_of("water"),
    )


@helper
def site_at(
    lattice: Lattice, forms: Landforms, materials: Materials, ground: Vector, spacing: float
) -> Site:
    height = height_at(forms, ground, spacing)
    layers = SEA_LEVEL + math.floor(height * forms.scale + 0.5)
    ragged = fbm(materials.ragged, ground, spacing)
    if layers >= SEA_LEVEL and is_round(lattice):
        polar = abs(ground[2]) / lattice.radius + 0.015 * ragged
        height += materials.polar_rise * smoothstep(0.89, 0.93, polar)
    height += ragged * min(0.3 + 0.12 * abs(height), 3.0)
    band = 0
    while band < len(materials.band_tops) - 1 and height >= materials.band_tops[band]:
        band += 1
    top, soil = materials.band_blocks[band, 0], materials.band_blocks[band, 1]
    return Site(min(max(layers, CORE_LAYERS + 1), LAYERS), top + 0, soil + 0)


@helper
def fill_column(materials: Materials, height: int, top: int, soil: int, column: Bytes) -> None:
    column[:height] = materials.rock
    column[max(height - 1 - materials.soil_depth, 0) : height] = soil
    column[height - 1] = top
    column[:CORE_LAYERS] = materials.bedrock
    column[height:SEA_LEVEL] = materials.water
