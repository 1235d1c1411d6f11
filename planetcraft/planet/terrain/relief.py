"""How high the land is: continents, hills, mountain ranges and lakes."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.recipe import HeightMap, Recipe
from planetcraft.jit import helper, inlined, kernel
from planetcraft.planet.lattice import Lattice, ground_from_grid, is_round
from planetcraft.planet.noise import Fbm, fbm, mix, smoothstep, spline
from planetcraft.planet.terrain.elevations import (
    NO_ELEVATIONS,
    STEPS_A_LAYER,
    Elevations,
    cells_across,
    elevation_at,
)
from planetcraft.planet.terrain.fields import SILENCE, NoiseFactory, knots, rank_spline
from planetcraft.planet.vectors import Vector

_SAMPLES_ACROSS = 24
SAMPLES = 6 * _SAMPLES_ACROSS**2
_FLAT_SAMPLE_SPACING = 397.0
# Ridged noise averages this, so mountains keep their height when seen too coarsely to show ridges.
_MEAN_RIDGE = 0.4
# On a real planet, ridges move land by this share of its height over the foothills.
_CRAGS, _FOOTHILLS = 0.45, 8.0


class Landforms(NamedTuple):
    scale: float
    continents: Fbm
    ranges: Fbm
    ridges: Fbm
    hills: Fbm
    lakes: Fbm
    continent_rank: Floats
    uplift_rank: Floats
    base_height: Floats
    inland: Floats
    hill_height: Floats
    mountain_height: Floats
    lake_share: Floats
    lake_depth: float
    elevations: Elevations = NO_ELEVATIONS  # if there are any, they stand in for the continents
    roughness: float = 0.0


class Landform(NamedTuple):
    height: float  # over the sea, in a default planet's layers, before lakes and rivers
    continent: float  # a rank
    uplift: float  # a rank
    hills: float  # from -1 to 1
    lake: float  # how far the land sinks towards a lake's bed, from 0 to 1


def fit_landforms(lattice: Lattice, recipe: Recipe, noises: NoiseFactory) -> Landforms:
    relief, zero = recipe.relief, knots(((0, 0), (1, 0)))
    if relief is None:
        silent = (SILENCE, SILENCE, SILENCE, SILENCE, SILENCE)
        return Landforms(1.0, *silent, zero, zero, zero, zero, zero, zero, zero, 0.0)
    forms = Landforms(
        scale=noises.scale,
        continents=noises.noise("continents", relief.continents),
        ranges=noises.noise("ranges", relief.ranges),
        ridges=noises.noise("ridges", relief.ridges),
        hills=noises.noise("hills", relief.hills),
        lakes=noises.noise("lakes", relief.lakes),
        continent_rank=zero,
        uplift_rank=zero,
        base_height=knots(relief.base_height),
        inland=knots(relief.inland),
        hill_height=knots(relief.hill_height),
        mountain_height=knots(relief.mountain_height),
        lake_share=knots(relief.lake_share),
        lake_depth=float(relief.lake_depth),
    )
    if recipe.height_map and len(noises.elevations):
        return _following(forms, recipe.height_map, noises)
    # The uplift depends on the continents' rank, so the two are measured in turn.
    samples = np.empty((2, SAMPLES))
    _sample_fields(lattice, forms, samples)
    forms = forms._replace(continent_rank=rank_spline(samples[0]))
    _sample_fields(lattice, forms, samples)
    return forms._replace(uplift_rank=rank_spline(samples[1]))


def _following(forms: Landforms, style: HeightMap, noises: NoiseFactory) -> Landforms:
    elevations, shore = noises.elevations, style.shore_rank
    cells = cells_across(elevations)
    stride = max(cells // (4 * _SAMPLES_ACROSS), 1)
    samples = elevations[:, 1:-1:stride, 1:-1:stride].ravel() / STEPS_A_LAYER
    # The two are ranked apart, so that a shore has its usual rank however much sea there is.
    sea, land = (
        rank_spline(np.r_[samples[samples < 0], -1e-3]),
        rank_spline(np.r_[samples[samples >= 0], 0]),
    )
    ranks = np.vstack([sea * (1, shore), land * (1, 1 - shore) + (0, shore)])
    ranks = ranks[np.unique(ranks[:, 0], return_index=True)[1]]
    roughness = spline(knots(style.roughness), noises.size / cells)
    return forms._replace(continent_rank=ranks, elevations=elevations, roughness=float(roughness))


def highest_peak(forms: Landforms) -> float:
    """A bound on a landform's height."""
    base, hills, mountains = forms.base_height, forms.hill_height, forms.mountain_height
    if len(forms.elevations):
        summit = max(float(forms.elevations.max()) / STEPS_A_LAYER, 0.0)
        return forms.scale * (summit * (1 + _CRAGS * (1 - _MEAN_RIDGE)) + float(hills[:, 1].max()))
    return forms.scale * float(base[:, 1].max() + hills[:, 1].max() + mountains[:, 1].max())


@helper
def sample_ground(lattice: Lattice, index: int) -> Vector:
    """One of a fixed set of points, spread evenly over the world."""
    row, column = divmod(index, _SAMPLES_ACROSS)
    if not is_round(lattice):
        return ground_from_grid(
            lattice, 0, row * _FLAT_SAMPLE_SPACING, column * _FLAT_SAMPLE_SPACING
        )
    face, row = divmod(row, _SAMPLES_ACROSS)
    spacing = lattice.size / _SAMPLES_ACROSS
    return ground_from_grid(lattice, face, (row + 0.5) * spacing, (column + 0.5) * spacing)


@kernel
def _sample_fields(lattice: Lattice, forms: Landforms, samples: Floats) -> None:
    for index in range(samples.shape[1]):
        ground = sample_ground(lattice, index)
        continents = fbm(forms.continents, ground, 0.0)
        samples[0, index] = continents
        samples[1, index] = _uplift(forms, spline(forms.continent_rank, continents), ground, 0.0)


@inlined
def _uplift(forms: Landforms, continent: float, ground: Vector, spacing: float) -> float:
    return 1.3 * spline(forms.inland, continent) + fbm(forms.ranges, ground, spacing)


@inlined
def _ridge(forms: Landforms, ground: Vector, spacing: float) -> float:
    """1 along crests, falling to 0 in the valleys between them."""
    crest = max(1.0 - 1.15 * abs(fbm(forms.ridges, ground, spacing)), 0.0)
    blurred = smoothstep(0.25, 1.0, spacing / forms.ridges.wavelength)
    return mix(crest * crest, _MEAN_RIDGE, blurred)


@helper
def _mapped_landform(forms: Landforms, ground: Vector, spacing: float) -> Landform:
    height = elevation_at(forms.elevations, ground)
    rank = spline(forms.continent_rank, height)
    hills = min(max(fbm(forms.hills, ground, spacing), -1.0), 1.0)
    # Less than the height itself, so that no noise floods a plain or raises an island.
    detail = hills * min(spline(forms.hill_height, rank), 0.4 * abs(height))
    if height > _FOOTHILLS:
        detail += _CRAGS * (height - _FOOTHILLS) * (_ridge(forms, ground, spacing) - _MEAN_RIDGE)
    return Landform(height + forms.roughness * detail, rank, rank, hills, 0.0)


@inlined
def landform_at(forms: Landforms, ground: Vector, spacing: float) -> Landform:
    if len(forms.elevations):
        return _mapped_landform(forms, ground, spacing)
    continent = spline(forms.continent_rank, fbm(forms.continents, ground, spacing))
    uplift = spline(forms.uplift_rank, _uplift(forms, continent, ground, spacing))
    hills = min(max(fbm(forms.hills, ground, spacing), -1.0), 1.0)
    height = spline(forms.base_height, continent) + hills * spline(forms.hill_height, uplift)
    mountains = spline(forms.mountain_height, uplift)
    if mountains > 0:
        height += mountains * mix(0.55, 1.0, _ridge(forms, ground, spacing))
    lake = spline(forms.inland, continent) * smoothstep(4.0, 0.5, mountains)
    if lake > 0:
        lake *= spline(forms.lake_share, fbm(forms.lakes, ground, spacing))
    return Landform(height, continent, uplift, hills, lake)
