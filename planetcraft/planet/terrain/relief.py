"""How high the land is: continents, hills, mountain ranges and lakes."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.recipe import Recipe
from planetcraft.content.terrain.land import HeightMap, Relief
from planetcraft.content.terrain.values import Range
from planetcraft.jit import helper, inlined, kernel
from planetcraft.planet.lattice import Lattice, ground_from_grid, is_round
from planetcraft.planet.noise import Fbm, fbm, mix, octaves_of, smoothstep, spline
from planetcraft.planet.terrain.elevations import (
    NO_ELEVATIONS,
    STEPS_A_LAYER,
    Elevations,
    cells_across,
    elevation_at,
)
from planetcraft.planet.terrain.fields import (
    CONTINENTS,
    HILLS,
    LAKES,
    RANGES,
    RIDGES,
    UPLANDS,
    NoiseFactory,
    Probe,
    knots,
    noise_in,
    rank_spline,
    sample,
)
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
    continent_rank: Floats
    uplift_rank: Floats
    base_height: Floats
    inland: Floats
    hill_height: Floats
    mountain_height: Floats
    lake_share: Floats
    upland_height: Floats
    lake_depth: float = 0.0
    valley_share: float = 0.0
    elevations: Elevations = NO_ELEVATIONS  # if there are any, they stand in for the continents
    roughness: float = 0.0


class Landform(NamedTuple):
    height: float  # over the sea, in a default planet's layers, before lakes and rivers
    continent: float  # a rank
    uplift: float  # a rank
    hills: float  # from -1 to 1
    lake: float  # how far the land sinks towards a lake's bed, from 0 to 1


def relief_noises(relief: Relief | None, noises: NoiseFactory) -> list[Fbm]:
    names = "continents", "ranges", "ridges", "hills", "lakes", "uplands"
    return [noises.noise(name, getattr(relief, name, None)) for name in names]


def fit_landforms(lattice: Lattice, recipe: Recipe, noises: NoiseFactory) -> Landforms:
    relief, zero = recipe.relief, knots(((0, 0), (1, 0)))
    if relief is None:
        return Landforms(1.0, zero, zero, zero, zero, zero, zero, zero, zero)
    forms = Landforms(
        scale=noises.scale,
        continent_rank=zero,
        uplift_rank=zero,
        base_height=knots(relief.base_height),
        inland=knots(relief.inland),
        hill_height=knots(relief.hill_height),
        mountain_height=knots(relief.mountain_height),
        lake_share=knots(relief.lake_share),
        upland_height=knots(relief.upland_height),
        lake_depth=float(relief.lake_depth),
        valley_share=float(relief.valley_share),
    )
    if recipe.height_map and len(noises.elevations):
        return _following(forms, recipe.height_map, noises)
    # The uplift depends on the continents' rank, so the two are measured in turn.
    samples, (continents, ranges, *_) = np.empty((2, SAMPLES)), relief_noises(relief, noises)
    _sample_fields(lattice, forms, continents, ranges, samples)
    ranks = rank_spline(samples[0])
    if relief.shore:
        ranks = _with_steep_shores(ranks, relief.shore, continents, forms.base_height)
    forms = forms._replace(continent_rank=ranks)
    _sample_fields(lattice, forms, continents, ranges, samples)
    return forms._replace(uplift_rank=rank_spline(samples[1]))


def _with_steep_shores(ranks: Floats, shore: Range, continents: Fbm, base_height: Floats) -> Floats:
    """Keep the ranks in `shore` as few blocks wide as on a default planet.

    Stretched with a large one, they would make every coast a marsh that is days across.
    """
    local = min(
        (it for length, it in octaves_of(continents) if length >= continents.knee), default=1.0
    )
    squeeze, waterline = min(2 * local, 1.0), spline(base_height[:, ::-1], 0.0)
    lowest, low, middle, high, highest = (
        spline(ranks[:, ::-1], rank) for rank in (0.0, shore[0], waterline, shore[1], 1.0)
    )
    moves = knots(
        (
            (lowest, lowest),
            (low, mix(middle, low, squeeze)),
            (high, mix(middle, high, squeeze)),
            (highest, highest),
        )
    )
    values = sorted({*ranks[:, 0].tolist(), low, high})
    return np.array([(spline(moves, value), spline(ranks, value)) for value in values])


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
    return forms.scale * float(
        sum(it[:, 1].max() for it in (base, hills, mountains, forms.upland_height))
    )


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
def _sample_fields(
    lattice: Lattice, forms: Landforms, continents: Fbm, ranges: Fbm, samples: Floats
) -> None:
    for index in range(samples.shape[1]):
        ground = sample_ground(lattice, index)
        samples[0, index] = fbm(continents, ground, 0.0)
        inland = spline(forms.inland, spline(forms.continent_rank, samples[0, index]))
        samples[1, index] = _uplift(inland, fbm(ranges, ground, 0.0))


@inlined
def _uplift(inland: float, ranges: float) -> float:
    return 1.3 * inland + ranges


@inlined
def _ridge(probe: Probe) -> float:
    """1 along crests, falling to 0 in the valleys between them."""
    crest = max(1.0 - 1.15 * abs(sample(probe, RIDGES)), 0.0)
    blurred = smoothstep(0.25, 1.0, probe.spacing / noise_in(probe.noises, RIDGES).wavelength)
    return mix(crest * crest, _MEAN_RIDGE, blurred)


@inlined
def _mapped_landform(forms: Landforms, probe: Probe, hills: float) -> Landform:
    height = elevation_at(forms.elevations, probe.ground)
    rank = spline(forms.continent_rank, height)
    # Less than the height itself, so that no noise floods a plain or raises an island.
    detail = hills * min(spline(forms.hill_height, rank), 0.4 * abs(height))
    if height > _FOOTHILLS:
        detail += _CRAGS * (height - _FOOTHILLS) * (_ridge(probe) - _MEAN_RIDGE)
    return Landform(height + forms.roughness * detail, rank, rank, hills, 0.0)


@inlined
def landform_at(forms: Landforms, probe: Probe) -> Landform:
    hills = min(max(sample(probe, HILLS), -1.0), 1.0)
    if len(forms.elevations):
        return _mapped_landform(forms, probe, hills)
    continent = spline(forms.continent_rank, sample(probe, CONTINENTS))
    inland = spline(forms.inland, continent)
    uplift = spline(forms.uplift_rank, _uplift(inland, sample(probe, RANGES)))
    height = spline(forms.base_height, continent) + hills * spline(forms.hill_height, uplift)
    mountains = spline(forms.mountain_height, uplift)
    if inland > 0:
        mountains += inland * spline(forms.upland_height, sample(probe, UPLANDS))
    if mountains > 0:
        height += mountains * mix(forms.valley_share, 1.0, _ridge(probe))
    lake = inland * smoothstep(4.0, 0.5, mountains)
    if lake > 0:
        lake *= spline(forms.lake_share, sample(probe, LAKES))
    return Landform(height, continent, uplift, hills, lake)
