"""Runs a recipe's stages. A result depends on the seed and the place alone."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Ints
from planetcraft.content.blocks import Blocks
from planetcraft.content.recipe import Recipe
from planetcraft.jit import kernel
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL, Lattice, ground_from_grid
from planetcraft.planet.noise import spline
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.caves import carve_caves, fit_caves
from planetcraft.planet.terrain.cover import Materials, fill_column, fit_materials, site_at
from planetcraft.planet.terrain.fields import Fitting, knots
from planetcraft.planet.terrain.relief import Landforms, fit_landforms, highest_peak
from planetcraft.settings import DEFAULT_SIZE


class Patch(NamedTuple):
    """A square of `count` x `count` samples, each standing for `step` x `step` columns."""

    face: int
    i: int
    j: int
    step: int
    count: int  # type: ignore[assignment]


class Survey(NamedTuple):
    """The untouched surface of a patch, as [i, j] arrays."""

    height: Ints  # how many layers of ground there are
    top: Bytes
    soil: Bytes


class Terrain:
    """One seed of one recipe on one lattice. Safe to use from many threads."""

    def __init__(self, lattice: Lattice, recipe: Recipe, blocks: Blocks, seed: int) -> None:
        self.lattice, self.recipe, self.blocks, self.seed = lattice, recipe, blocks, seed
        fitting = Fitting(seed, DEFAULT_SIZE, 1.0)
        if relief := recipe.relief:
            size = lattice.size or relief.flat_size
            fitting = Fitting(seed, size, spline(knots(relief.scale_by_size), size))
        self._forms = fit_landforms(lattice, relief, fitting)
        self._materials = fit_materials(recipe.cover, blocks, fitting)
        self._caves = recipe.caves and fit_caves(recipe.caves, blocks, fitting)
        self.cloud_seed = fitting.seed_for("clouds")
        self.ceiling = min(SEA_LEVEL + math.ceil(highest_peak(self._forms)), LAYERS)
        """No generated block lies in this layer or above."""

    def survey(self, patch: Patch) -> Survey:
        shape = (patch.count, patch.count)
        survey = Survey(
            np.full(shape, SEA_LEVEL, np.int32),
            np.zeros(shape, np.uint8),
            np.zeros(shape, np.uint8),
        )
        _survey(self.lattice, self._forms, self._materials, patch, survey)
        return survey

    def generate(self, key: ChunkKey) -> Bytes:
        """Return a chunk's blocks as [i, j, layer]."""
        survey = self.survey(Patch(key.face, key.i * CHUNK - 1, key.j * CHUNK - 1, 1, CHUNK + 2))
        blocks = np.zeros((CHUNK, CHUNK, LAYERS), np.uint8)
        _fill(self._materials, survey, blocks)
        if self._caves:
            carve_caves(self.lattice, self._caves, key, survey.height, blocks)
        return blocks


@kernel
def _survey(
    lattice: Lattice, forms: Landforms, materials: Materials, patch: Patch, survey: Survey
) -> None:
    step = patch.step
    spacing = 0.0 if step == 1 else float(step)
    for a in range(patch.count):
        for b in range(patch.count):
            i, j = patch.i + a * step + step // 2, patch.j + b * step + step // 2
            face, i, j = unfold(lattice.size, patch.face, i, j)
            if face != NO_FACE:
                ground = ground_from_grid(lattice, face, i + 0.5, j + 0.5)
                site = site_at(lattice, forms, materials, ground, spacing)
                survey.height[a, b], survey.top[a, b], survey.soil[a, b] = site


@kernel
def _fill(materials: Materials, survey: Survey, blocks: Bytes) -> None:
    for i in range(CHUNK):
        for j in range(CHUNK):
            at = i + 1, j + 1
            fill_column(materials, survey.height[at], survey.top[at], survey.soil[at], blocks[i, j])
