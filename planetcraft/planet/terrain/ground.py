"""The bare ground of any column: relief, biomes, lakes, rivers and cover, in that order."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Floats, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.recipe import Recipe
from planetcraft.jit import kernel
from planetcraft.planet.lattice import (
    CHUNK,
    CORE_LAYERS,
    LAYERS,
    SEA_LEVEL,
    Lattice,
    ground_from_grid,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.terrain import biomes
from planetcraft.planet.terrain.biomes import (
    FIELDS,
    RAGGED,
    WARMTH,
    Biomes,
    blend_biomes,
    fields_at,
    is_levelled,
)
from planetcraft.planet.terrain.cover import Materials, fit_materials, ground_blocks
from planetcraft.planet.terrain.fields import NoiseFactory
from planetcraft.planet.terrain.relief import (
    SAMPLES,
    Landforms,
    fit_landforms,
    landform_at,
    sample_ground,
)
from planetcraft.planet.terrain.valleys import carved
from planetcraft.planet.vectors import Vector


class Patch(NamedTuple):
    """A square of `count` x `count` samples, each standing for `step` x `step` columns."""

    face: int
    i: int
    j: int
    step: int
    count: int  # type: ignore[assignment]


class Survey(NamedTuple):
    """Bare ground, with one entry for each column that was asked about."""

    height: Ints  # how many layers of ground there are
    top: States
    soil: States
    biome: Bytes
    frozen: Bools  # any water here has a lid of ice

    def shaped(self, count: int) -> "Survey":
        """The first entries as a square."""
        return Survey._make(values[: count * count].reshape(count, count) for values in self)


class GroundModel(NamedTuple):
    lattice: Lattice
    forms: Landforms
    biomes: Biomes
    materials: Materials


def fit_ground(
    lattice: Lattice, recipe: Recipe, blocks: Blocks, noises: NoiseFactory
) -> GroundModel:
    table = biomes.fit_biomes(recipe, noises)
    ground_model = GroundModel(
        lattice,
        fit_landforms(lattice, recipe, noises),
        table,
        fit_materials(recipe, blocks),
    )
    samples = np.empty((SAMPLES, len(FIELDS)))
    _sample_fields(ground_model, samples)
    shares = [biome.share for biome in recipe.biomes]
    if recipe.height_map and len(noises.elevations):
        shares = biomes.shares_on_a_map(recipe.biomes, samples, recipe.height_map.shore_rank)
    return ground_model._replace(biomes=biomes.calibrated(table, shares, samples))


def columns_of(lattice: Lattice, patch: Patch) -> Longs:
    """Rows of (face, i, j). A patch may hang over the edge of its face."""
    columns = np.empty((patch.count * patch.count, 3), np.int64)
    _list_columns(lattice.size, patch, columns)
    return columns


def survey_columns(ground_model: GroundModel, columns: Longs, reaches: Floats, step: int) -> Survey:
    (top, soil), biome = np.zeros((2, len(columns)), np.uint16), np.zeros(len(columns), np.uint8)
    survey = Survey(
        np.full(len(columns), SEA_LEVEL, np.int32),
        top,
        soil,
        biome,
        np.zeros(len(columns), np.bool_),
    )
    _survey(ground_model, columns, reaches, 0.0 if step == 1 else float(step), survey)
    return survey


@kernel
def height_for_rivers(ground_model: GroundModel, ground: Vector) -> float:
    """The height before lakes and rivers. A town counts as a mountain, which rivers keep out of."""
    form = landform_at(ground_model.forms, ground, 0.0)
    fields = fields_at(ground_model.lattice, ground_model.biomes, form, ground, 0.0)
    biome, height, _ = blend_biomes(ground_model.biomes, form, fields)
    return float(LAYERS) if is_levelled(ground_model.biomes, biome) else height


@kernel
def _list_columns(size: int, patch: Patch, columns: Longs) -> None:
    for index in range(len(columns)):
        i = patch.i + index // patch.count * patch.step + patch.step // 2
        j = patch.j + index % patch.count * patch.step + patch.step // 2
        columns[index, 0], columns[index, 1], columns[index, 2] = unfold(size, patch.face, i, j)


@kernel
def _sample_fields(ground_model: GroundModel, samples: Floats) -> None:
    for index in range(len(samples)):
        ground = sample_ground(ground_model.lattice, index)
        form = landform_at(ground_model.forms, ground, 0.0)
        for field, value in enumerate(
            fields_at(ground_model.lattice, ground_model.biomes, form, ground, 0.0)
        ):
            samples[index, field] = value


@kernel
def _survey(
    ground_model: GroundModel, columns: Longs, reaches: Floats, spacing: float, survey: Survey
) -> None:
    lattice, forms, table, materials = ground_model
    for index in range(len(columns)):
        if columns[index, 0] == NO_FACE:
            continue
        ground = ground_from_grid(
            lattice, columns[index, 0], columns[index, 1] + 0.5, columns[index, 2] + 0.5
        )
        form = landform_at(forms, ground, spacing)
        fields = fields_at(lattice, table, form, ground, spacing)
        biome, height, lake = blend_biomes(table, form, fields)
        height = carved(reaches, ground, mix(height, -forms.lake_depth, lake), forms.scale)
        layers = SEA_LEVEL + math.floor(height * forms.scale + 0.5)
        survey.height[index], survey.biome[index] = min(max(layers, CORE_LAYERS + 1), LAYERS), biome
        survey.top[index], survey.soil[index] = ground_blocks(
            materials, biome, height, fields[RAGGED]
        )
        survey.frozen[index] = fields[WARMTH] + 0.04 * fields[RAGGED] < materials.freezes_below


@kernel
def fill_chunk(materials: Materials, survey: Survey, blocks: States) -> None:
    """The survey has a border of one column."""
    for i in range(1, CHUNK + 1):
        for j in range(1, CHUNK + 1):
            heights, column = survey.height, blocks[i - 1, j - 1]
            height = heights[i, j]
            lowest = min(heights[i - 1, j], heights[i + 1, j], heights[i, j - 1], heights[i, j + 1])
            column[:height] = materials.rock
            if height - lowest < materials.cliff:
                column[max(height - 1 - materials.soil_depth, 0) : height] = survey.soil[i, j]
                column[height - 1] = survey.top[i, j]
            column[:CORE_LAYERS] = materials.bedrock
            column[height:SEA_LEVEL] = materials.water
            if survey.frozen[i, j] and height < SEA_LEVEL:
                column[SEA_LEVEL - 1] = materials.ice
