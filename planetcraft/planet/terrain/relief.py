"""How high the land is: continents, hills, mountain ranges and lakes."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.recipe import Relief
from planetcraft.jit import helper, inlined, kernel
from planetcraft.planet.lattice import Lattice, ground_from_grid, is_round
from planetcraft.planet.noise import Fbm, fbm, mix, smoothstep, spline
from planetcraft.planet.terrain.fields import SILENCE, Fitting, knots, rank_spline
from planetcraft.planet.vectors import Vector

_SAMPLES_ACROSS = 24
SAMPLES = 6 * _SAMPLES_ACROSS**2
_FLAT_SAMPLE_SPACING = 397.0
# Ridged noise averages this, so mountains keep their height when seen too coarsely to show ridges.
_MEAN_RIDGE = 0.4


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


class Landform(NamedTuple):
    height: float  # over the sea, in a default planet's layers, before lakes and rivers
    continent: float  # a rank
    uplift: float  # a rank
    hills: float  # from -1 to 1
    lake: float  # how far the land sinks towards a lake's bed, from 0 to 1


def fit_landforms(lattice: Lattice, relief: Relief | None, fitting: Fitting) -> Landforms:
    zero = knots(((0, 0), (1, 0)))
    if relief is None:
        noises = (SILENCE, SILENCE, SILENCE, SILENCE, SILENCE)
        return Landforms(1.0, *noises, zero, zero, zero, zero, zero, zero, zero, 0.0)
    forms = Landforms(
        scale=fitting.scale,
        continents=fitting.noise("continents", relief.continents),
        ranges=fitting.noise("ranges", relief.ranges),
        ridges=fitting.noise("ridges", relief.ridges),
        hills=fitting.noise("hills", relief.hills),
        lakes=fitting.noise("lakes", relief.lakes),
        continent_rank=zero,
        uplift_rank=zero,
        base_height=knots(relief.base_height),
        inland=knots(relief.inland),
        hill_height=knots(relief.hill_height),
        mountain_height=knots(relief.mountain_height),
        lake_share=knots(relief.lake_share),
        lake_depth=float(relief.lake_depth),
    )
    # The uplift depends on the continents' rank, so the two are measured in turn.
    samples = np.empty((2, SAMPLES))
    _sample_fields(lattice, forms, samples)
    forms = forms._replace(continent_rank=rank_spline(samples[0]))
    _sample_fields(lattice, forms, samples)
    return forms._replace(uplift_rank=rank_spline(samples[1]))


def highest_peak(forms: Landforms) -> float:
    """A bound on a landform's height."""
    base, hills, mountains = forms.base_height, forms.hill_height, forms.mountain_height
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


@inlined
def landform_at(forms: Landforms, ground: Vector, spacing: float) -> Landform:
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
