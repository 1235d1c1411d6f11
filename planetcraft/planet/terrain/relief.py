"""How high the land is: continents, hills, mountain ranges and lakes."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.recipe import Relief
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import Lattice, ground_from_grid, is_round
from planetcraft.planet.noise import Fbm, fbm, mix, smoothstep, spline
from planetcraft.planet.terrain.fields import SILENCE, Fitting, knots, rank_spline
from planetcraft.planet.vectors import Vector

_SAMPLES_ACROSS = 24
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
    samples = np.empty((2, 6 * _SAMPLES_ACROSS**2))
    _sample_fields(lattice, forms, samples)
    forms = forms._replace(continent_rank=rank_spline(samples[0]))
    _sample_fields(lattice, forms, samples)
    return forms._replace(uplift_rank=rank_spline(samples[1]))


def highest_peak(forms: Landforms) -> float:
    """A bound on `height_at`."""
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


@helper
def _uplift(forms: Landforms, continent: float, ground: Vector, spacing: float) -> float:
    return 1.6 * spline(forms.inland, continent) + fbm(forms.ranges, ground, spacing)


@helper
def _ridge(forms: Landforms, ground: Vector, spacing: float) -> float:
    """1 along crests, falling to 0 in the valleys between them."""
    crest = max(1.0 - 1.15 * abs(fbm(forms.ridges, ground, spacing)), 0.0)
    blurred = smoothstep(0.25, 1.0, spacing / forms.ridges.wavelength)
    return mix(crest * crest, _MEAN_RIDGE, blurred)


@helper
def height_at(forms: Landforms, ground: Vector, spacing: float) -> float:
    """The land's height over the sea, in a default planet's layers."""
    continent = spline(forms.continent_rank, fbm(forms.continents, ground, spacing))
    uplift = spline(forms.uplift_rank, _uplift(forms, continent, ground, spacing))
    hills = min(fbm(forms.hills, ground, spacing), 1.0)
    height = spline(forms.base_height, continent) + hills * spline(forms.hill_height, uplift)
    mountains = spline(forms.mountain_height, uplift)
    if mountains > 0:
        height += mountains * mix(0.5, 1.0, _ridge(forms, ground, spacing))
    lowland = spline(forms.inland, continent) * smoothstep(10.0, 2.0, mountains)
    if lowland > 0:
        lake = lowland * spline(forms.lake_share, fbm(forms.lakes, ground, spacing))
        height = mix(height, -forms.lake_depth, lake)
    return height
