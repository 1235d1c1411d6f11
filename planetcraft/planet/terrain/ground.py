"""The bare ground of any column: relief, biomes, craters, formations, rivers, sites and cover."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Floats, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.recipe import Recipe
from planetcraft.jit import inlined, kernel, unsigned
from planetcraft.planet.lattice import (
    CHUNK,
    CORE_LAYERS,
    LAYERS,
    SEA_LEVEL,
    Lattice,
    ground_from_grid,
)
from planetcraft.planet.noise import fbm_at_all, mix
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
from planetcraft.planet.terrain.craters import CraterField, cratered, fit_craters
from planetcraft.planet.terrain.fields import EVERYWHERE, NoiseFactory, Probe, noise_in, noise_table
from planetcraft.planet.terrain.formations import (
    NO_FORMATION,
    Formations,
    Formed,
    fit_formations,
    formation_noises,
    formed,
)
from planetcraft.planet.terrain.relief import (
    SAMPLES,
    Landforms,
    fit_landforms,
    landform_at,
    relief_noises,
    sample_ground,
)
from planetcraft.planet.terrain.sites.pads import NO_PADS, padded
from planetcraft.planet.terrain.valleys import NO_REACHES, carved, from_bank
from planetcraft.planet.vectors import Vector

# The rows of a survey's samples: each of `EVERYWHERE`, the ground's axes, and three to work in.
_GROUND, _WORK = len(EVERYWHERE), len(EVERYWHERE) + 3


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
    formation: Bytes
    taken: Bools  # a site has it, so no tree grows and no cave opens there
    floor: Ints  # under an overhang, the gap from `floor` to `roof`; elsewhere both are `height`
    roof: Ints
    relief: Floats  # the height over the sea, before it is rounded

    def shaped(self, count: int) -> "Survey":
        """The first entries as a square."""
        return Survey._make(values[: count * count].reshape(count, count) for values in self)


class GroundModel(NamedTuple):
    lattice: Lattice
    noises: Floats
    forms: Landforms
    biomes: Biomes
    formations: Formations
    materials: Materials
    craters: CraterField


def fit_ground(
    lattice: Lattice, recipe: Recipe, blocks: Blocks, noises: NoiseFactory
) -> GroundModel:
    forms, table = fit_landforms(lattice, recipe, noises), biomes.fit_biomes(recipe, noises)
    rows = noise_table(
        relief_noises(recipe.relief, noises)
        + biomes.climate_noises(recipe.climate, noises)
        + formation_noises(recipe.formations, noises)
    )
    samples = np.empty((SAMPLES, len(FIELDS)))
    _sample_fields(lattice, rows, forms, table, np.zeros((2, len(rows))), samples)
    shares = [biome.share for biome in recipe.biomes]
    if recipe.height_map and len(noises.elevations):
        shares = biomes.shares_on_a_map(recipe.biomes, samples, recipe.height_map.shore_rank)
    return GroundModel(
        lattice,
        rows,
        forms,
        biomes.calibrated(table, shares, samples),
        fit_formations(recipe, noises.size, samples),
        fit_materials(recipe, blocks),
        fit_craters(recipe, noises),
    )


def columns_of(lattice: Lattice, patch: Patch) -> Longs:
    """Rows of (face, i, j). A patch may hang over the edge of its face."""
    columns = np.empty((patch.count * patch.count, 3), np.int64)
    _list_columns(lattice.size, patch, columns)
    return columns


def survey_columns(
    ground_model: GroundModel,
    columns: Longs,
    step: int = 1,
    reaches: Floats = NO_REACHES,
    pads: Floats = NO_PADS,
    offsets: Floats | None = None,
) -> Survey:
    """With `offsets`, as [variant, noise], each column has an entry for each variant."""
    scratch = new_scratch(ground_model)
    if offsets is not None:
        scratch = np.vstack([scratch[:1], offsets])
    count = len(columns) * (len(scratch) - 1)
    (top, soil), (frozen, taken) = np.zeros((2, count), np.uint16), np.zeros((2, count), np.bool_)
    height, floor, roof = np.full((3, count), SEA_LEVEL, np.int32)
    biome, formation = np.zeros(count, np.uint8), np.full(count, NO_FORMATION, np.uint8)
    survey = Survey(
        height, top, soil, biome, frozen, formation, taken, floor, roof, np.zeros(count)
    )
    spacing, samples = 0.0 if step == 1 else float(step), np.empty((_WORK + 3, len(columns)))
    _sample_ahead(ground_model.lattice, ground_model.noises, columns, spacing, samples)
    _survey(ground_model, scratch, columns, samples, reaches, pads, spacing, survey)
    return survey


def new_scratch(ground_model: GroundModel) -> Floats:
    """Room for what a probe knows, and then its offsets."""
    return np.zeros((2, len(ground_model.noises)))


@kernel
def height_for_rivers(ground_model: GroundModel, scratch: Floats, ground: Vector) -> float:
    """The height before lakes and rivers. A town counts as a mountain, which rivers keep out of."""
    scratch[0] = math.nan
    land, _, _ = _land_at(
        ground_model, Probe(ground_model.noises, scratch[0], scratch[1], ground, 0.0), 0.0
    )
    return float(LAYERS) if is_levelled(ground_model.biomes, land.biome) else land.height


@inlined
def _land_at(ground_model: GroundModel, probe: Probe, lakes: float) -> tuple[Formed, float, float]:
    """Return the land before rivers and sites, its warmth, and its `ragged` field."""
    lattice, _, forms, table, formations, _, craters = ground_model
    form = landform_at(forms, probe)
    fields = fields_at(lattice, table, form, probe)
    biome, height, lake = blend_biomes(table, form, fields)
    if craters.sizes:
        height, biome = cratered(
            lattice,
            craters,
            probe.ground,
            probe.spacing,
            (form.continent, fields[RAGGED]),
            (height, biome),
        )
    land = Formed(mix(height, -forms.lake_depth, lakes * lake), biome, NO_FORMATION, 0.0, 0.0)
    return (
        formed(lattice, formations, probe, fields, form.hills, land),
        fields[WARMTH],
        fields[RAGGED],
    )


@kernel
def _list_columns(size: int, patch: Patch, columns: Longs) -> None:
    for index in range(len(columns)):
        i = patch.i + index // patch.count * patch.step + patch.step // 2
        j = patch.j + index % patch.count * patch.step + patch.step // 2
        columns[index, 0], columns[index, 1], columns[index, 2] = unfold(size, patch.face, i, j)


@kernel
def _sample_fields(
    lattice: Lattice,
    noises: Floats,
    forms: Landforms,
    table: Biomes,
    scratch: Floats,
    samples: Floats,
) -> None:
    for index in range(len(samples)):
        scratch[0] = math.nan
        probe = Probe(noises, scratch[0], scratch[1], sample_ground(lattice, index), 0.0)
        for field, value in enumerate(fields_at(lattice, table, landform_at(forms, probe), probe)):
            samples[index, field] = value


@inlined
def _layers(height: float) -> int:
    return min(max(SEA_LEVEL + math.floor(height + 0.5), CORE_LAYERS + 1), LAYERS)


@kernel
def _sample_ahead(
    lattice: Lattice, noises: Floats, columns: Longs, spacing: float, samples: Floats
) -> None:
    grounds = samples[_GROUND:_WORK]
    for index in range(len(columns)):
        face, i, j = max(columns[index, 0], 0), columns[index, 1], columns[index, 2]
        ground = ground_from_grid(lattice, face, i + 0.5, j + 0.5)
        grounds[0, index], grounds[1, index], grounds[2, index] = ground
    for row, noise in enumerate(EVERYWHERE):
        fbm_at_all(noise_in(noises, noise), grounds, spacing, samples[_WORK:], samples[row])


@kernel
def _survey(
    ground_model: GroundModel,
    scratch: Floats,
    columns: Longs,
    samples: Floats,
    reaches: Floats,
    pads: Floats,
    spacing: float,
    survey: Survey,
) -> None:
    materials, scale, variants = ground_model.materials, ground_model.forms.scale, len(scratch) - 1
    for index in range(len(columns)):
        column = columns[index]
        if column[0] == NO_FACE:
            continue
        ground = samples[_GROUND, index], samples[_GROUND + 1, index], samples[_GROUND + 2, index]
        scratch[0], outside = math.nan, from_bank(reaches, ground)
        for row, noise in enumerate(EVERYWHERE):
            scratch[0, noise] = samples[row, index]
        for variant in range(variants):
            probe = Probe(ground_model.noises, scratch[0], scratch[1 + variant], ground, spacing)
            land, warmth, ragged = _land_at(ground_model, probe, 1.0)
            height, at = carved(reaches, outside, land.height, scale), index * variants + variant
            relief, biome, taken = padded(pads, column, ragged, height * scale, land.biome)
            untouched, layers = relief == height * scale, _layers(relief)
            floor, roof = _layers(land.floor * scale), min(_layers(land.roof * scale), layers - 2)
            overhangs = untouched and roof > floor + 1
            survey.height[at], survey.relief[at], survey.biome[at] = layers, relief, biome
            survey.floor[at], survey.roof[at] = (floor, roof) if overhangs else (layers, layers)
            survey.formation[at], survey.taken[at] = land.formation, taken
            survey.top[at], survey.soil[at] = ground_blocks(
                materials, biome, height if untouched else relief / scale, ragged
            )
            survey.frozen[at] = warmth + 0.04 * ragged < materials.freezes_below


@kernel
def fill_chunk(materials: Materials, survey: Survey, blocks: States) -> None:
    """The survey has a border of one column."""
    for i in range(1, CHUNK + 1):
        for j in range(1, CHUNK + 1):
            heights, column, strata = (
                survey.height,
                blocks[i - 1, j - 1],
                materials.strata[survey.biome[i, j]],
            )
            height, floor, roof = heights[i, j], survey.floor[i, j], survey.roof[i, j]
            lowest = min(heights[i - 1, j], heights[i + 1, j], heights[i, j - 1], heights[i, j + 1])
            for layer in range(height):
                column[unsigned(layer)] = strata[unsigned(layer)]
            if height - lowest < materials.cliff:
                # Soil over a gap would fall into it.
                deepest = height - 1 - (materials.soil_depth if floor == roof else 0)
                column[max(deepest, CORE_LAYERS) : height] = survey.soil[i, j]
                column[height - 1] = survey.top[i, j]
            column[floor:roof] = AIR
            column[floor : min(roof, SEA_LEVEL)] = materials.water
            column[height:SEA_LEVEL] = materials.water
            if survey.frozen[i, j] and height < SEA_LEVEL:
                column[SEA_LEVEL - 1] = materials.ice
