"""Lays out the city: lots are the cells of Manhattan-distance Worley noise, between streets.

Distances are measured on the cube, so streets run along the blocks and carry on over its edges.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.content.recipe import Recipe
from planetcraft.content.terrain.land import City
from planetcraft.jit import helper, kernel
from planetcraft.planet.lattice import CHUNK, FACE_FRAMES, LAYERS, SEA_LEVEL, Lattice
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.city.buildings import ROOF, STOREY, design_building
from planetcraft.planet.terrain.fields import NoiseFactory
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.terrain.vegetation.trees import TopView
from planetcraft.planet.vectors import Vector, advanced, scaled, subtract

_LOT = 24
_JITTER = 2
# By how much nearer the nearest lot is than the next.
_STREET, _PAVEMENT = 4, 7
_STREET_GLOW, _LAMP_GLOW = 11, 13


class _Plan(NamedTuple):
    size: int
    lots: int  # along a face; 0 in a flat world
    spacing: float
    seed: int
    biome: int
    street: int
    pavement: int


class _Building(NamedTuple):
    i: int
    j: int
    layer: int
    box: States


class CityBuilder:
    """`survey` gives the bare ground of rows of (face, i, j) that lie close together, and
    `biomes` the biomes of any."""

    def __init__(
        self,
        lattice: Lattice,
        recipe: Recipe,
        city: City,
        blocks: Blocks,
        noises: NoiseFactory,
        survey: Callable[[Longs], Survey],
        biomes: Callable[[Longs], Bytes],
    ) -> None:
        self._city, self._blocks, self._survey, self._biomes = city, blocks, survey, biomes
        self.biome = [biome.name for biome in recipe.biomes].index(city.biome)
        self.tallest = max(city.storeys) * STOREY + ROOF
        lots = round(lattice.size / _LOT)
        spacing = lattice.size / lots if lots else float(_LOT)
        paving = blocks.id_of(city.street), blocks.id_of(city.pavement)
        self._plan = _Plan(
            lattice.size, lots, spacing, noises.seed_for("city"), self.biome, *paving
        )
        self._building_on = lru_cache(maxsize=1024)(self._erect)

    def pave(self, columns: Longs, survey: Survey) -> None:
        _pave(self._plan, columns, survey)

    def build(self, key: ChunkKey, blocks: States) -> None:
        patch = Patch(key.face, key.i * CHUNK, key.j * CHUNK, 1, CHUNK)
        for layer, box, where in self._sampled(patch):
            room = blocks[where][..., layer : layer + box.shape[2]]
            box = box[..., : LAYERS - layer]
            np.copyto(room, box, where=box != KEEP)

    def raise_roofs(self, patch: Patch, ground: Survey, top_view: TopView) -> None:
        plan, table = self._plan, self._blocks.table
        top_view.glow[(ground.top == plan.street) | (ground.top == plan.pavement)] = _STREET_GLOW
        top_view.glow[ground.top == plan.pavement] = _LAMP_GLOW
        if patch.step > _LOT // 3:
            return
        for layer, box, where in self._sampled(patch):
            built = box != KEEP
            height = box.shape[2] - built[..., ::-1].argmax(axis=2)
            top, there = (
                np.take_along_axis(box, height[..., None] - 1, 2)[..., 0],
                built.any(axis=2),
            )
            top_view.height[where][there], top_view.top[where][there] = (
                layer + height[there],
                top[there],
            )
            top_view.glow[where] = _LAMP_GLOW
            top_view.glow[where][there] = table.light[top[there]]

    def _sampled(self, patch: Patch) -> Iterator[tuple[int, States, tuple[slice, slice]]]:
        """For each building in a patch: its lowest layer, its samples, and where they lie."""
        step, spacing = patch.step, self._plan.spacing
        spans = (
            range(
                math.floor(first / spacing),
                math.floor((first + step * patch.count - 1) / spacing) + 1,
            )
            for first in (patch.i, patch.j)
        )
        lots = list(product(*spans))
        middles = np.array([(patch.face, *_lot_middle(self._plan, patch.face, *it)) for it in lots])
        for a, b in compress(lots, self._biomes(middles) == self.biome):
            if building := self._building_on(patch.face, a, b):
                i = patch.i + step // 2 + step * np.arange(patch.count) - building.i
                j = patch.j + step // 2 + step * np.arange(patch.count) - building.j
                (rows,), (columns,) = (
                    np.nonzero((at >= 0) & (at < side))
                    for at, side in zip((i, j), building.box.shape, strict=False)
                )
                if len(rows) and len(columns):
                    where = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
                    yield building.layer, building.box[np.ix_(i[rows], j[columns])], where

    def _erect(self, face: int, a: int, b: int) -> _Building | None:
        """A building stays inside its lot's square, so it never lies across an edge of the cube."""
        i, j = _lot_middle(self._plan, face, a, b)
        box = design_building(
            self._city, self._blocks, HashRandom(hash_point(self._plan.seed + 1, face, a, b))
        )
        wide, deep = box.shape[0] // 2, box.shape[1] // 2
        probes = product((face,), (i - wide, i, i + wide), (j - deep, j, j + deep))
        ground = self._survey(np.array(list(probes)))
        lowest, highest = int(ground.height.min()), int(ground.height.max())
        if (ground.biome != self.biome).any() or highest - lowest > 1 or lowest < SEA_LEVEL:
            return None
        return _Building(i - wide, j - deep, highest - 1, box)


@helper
def _lot_middle(plan: _Plan, face: int, a: int, b: int) -> tuple[int, int]:
    luck, choices = hash_point(plan.seed, face, a, b), 2 * _JITTER + 1
    i, j = math.floor((a + 0.5) * plan.spacing), math.floor((b + 0.5) * plan.spacing)
    return i + luck % choices - _JITTER, j + (luck >> 8) % choices - _JITTER


@helper
def _on_cube(size: int, face: int, i: int, j: int) -> Vector:
    outward, along_i, along_j = FACE_FRAMES[face]
    half = 0.5 * size
    return advanced(
        advanced(scaled(outward, half), along_i, i + 0.5 - half), along_j, j + 0.5 - half
    )


@kernel
def _pave(plan: _Plan, columns: Longs, survey: Survey) -> None:
    for index in range(len(columns)):
        face, i, j = columns[index]
        if face == NO_FACE or survey.biome[index] != plan.biome or survey.height[index] < SEA_LEVEL:
            continue
        here, nearest, next_nearest = _on_cube(plan.size, face, i, j), math.inf, math.inf
        home_a, home_b = math.floor(i / plan.spacing), math.floor(j / plan.spacing)
        for around in range(9):
            other, a, b = unfold(plan.lots, face, home_a + around // 3 - 1, home_b + around % 3 - 1)
            if other != NO_FACE:
                lot_i, lot_j = _lot_middle(plan, other, a, b)
                x, y, z = subtract(_on_cube(plan.size, other, lot_i, lot_j), here)
                distance = abs(x) + abs(y) + abs(z)
                nearest, next_nearest = (
                    min(nearest, distance),
                    min(next_nearest, max(nearest, distance)),
                )
        if next_nearest - nearest <= _PAVEMENT:
            survey.top[index] = plan.street if next_nearest - nearest <= _STREET else plan.pavement
