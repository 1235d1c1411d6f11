"""Chooses where each site stands.

Each face is cut into squares, and a square holds at most one site of a kind, wholly inside it. So a
chunk need only ask about its own square, and nothing lies across an edge of the cube.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, Longs
from planetcraft.content.recipe import Recipe
from planetcraft.content.sides import SIDE_STEPS, WALLS
from planetcraft.content.terrain.sites import Site
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.planet.lattice import SEA_LEVEL, column_from_position
from planetcraft.planet.noise import hash_point, spline
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.terrain.fields import NoiseFactory, knots
from planetcraft.planet.terrain.formations import NO_FORMATION
from planetcraft.planet.terrain.ground import GroundModel, Patch, Survey, survey_columns
from planetcraft.planet.terrain.sites.pads import NO_PADS, STEPS, pad_row
from planetcraft.planet.vectors import Vector

# Places round a disc of radius 1. The first four lie towards the four walls.
_RING = np.array(
    [
        *(it[:2] for it in SIDE_STEPS[:WALLS]),
        *product((0.7, -0.7), repeat=2),
        *product((0.35, -0.35), repeat=2),
    ]
)
_RIVER_BANK = 4


class Placed(NamedTuple):
    kind: int
    face: int
    i: int
    j: int
    layer: int  # of the first air over its levelled ground
    turns: int


class Footprint(NamedTuple):
    """A kind of site as it is on this planet, in blocks."""

    spacing: int
    radius: int
    reach: int
    seed: int
    profile: Floats


class SiteMap:
    def __init__(self, ground: GroundModel, recipe: Recipe, noises: NoiseFactory) -> None:
        self.kinds, self._ground, self._recipe = recipe.sites, ground, recipe
        self._size, self.scale = ground.lattice.size, noises.scale
        self.footprints = [self._fit(kind, noises) for kind in recipe.sites]
        self._finest = min((it.spacing for it in self.footprints), default=1)
        self.in_square = lru_cache(maxsize=8192)(self._place)
        self._in_squares = lru_cache(maxsize=512)(self._gather)

    def near(self, patch: Patch, margin: int = 0) -> tuple[tuple[Placed, ...], Floats]:
        """The sites that may reach a patch and are large enough to show in it, and their pads."""
        if not self.kinds:
            return (), NO_PADS
        span = patch.step * patch.count + margin - 1
        a, b = (
            ((at - margin) // self._finest, (at + span) // self._finest)
            for at in (patch.i, patch.j)
        )
        return self._in_squares(patch.face, a, b, patch.step, len(self.kinds))

    def keeps_rivers_from(self, ground: Vector) -> bool:
        face, i, j = column_from_position(self._ground.lattice, ground)
        return any(
            (site.i - i) ** 2 + (site.j - j) ** 2
            < (self.footprints[site.kind].radius + _RIVER_BANK) ** 2
            for site in self.near(Patch(face, i, j, 1, 1))[0]
        )

    def viewpoint(self, site: Placed) -> tuple[int, int, int]:
        """A column at the edge of its level ground, or for one on a cliff, out over the water."""
        kind, footprint = self.kinds[site.kind], self.footprints[site.kind]
        away = (
            3 * footprint.radius
            if kind.over_water
            else max(footprint.radius * kind.level, 0.72 * footprint.reach)
        )
        di, dj, _ = SIDE_STEPS[site.turns]
        i, j = site.i + int(away * di - away / 6 * dj), site.j + int(away * dj + away / 6 * di)
        column = unfold(self._size, site.face, i, j)
        return site[1:4] if column[0] == NO_FACE else column

    def _fit(self, kind: Site, noises: NoiseFactory) -> Footprint:
        # Twice as far apart on a planet four times as large.
        spacing = kind.spacing[0] << (int(noises.size) // DEFAULT_SIZE).bit_length() // 2
        spacing = min(spacing, kind.spacing[1], self._size or spacing)
        radius = min(int(kind.radius * (self.scale if kind.profile else 1)), spacing // 2 - 1)
        shape = knots(kind.profile or ((0, 0), (1, 0)))
        profile = np.array([self.scale * spline(shape, step / STEPS) for step in range(STEPS + 1)])
        return Footprint(
            spacing, radius, max(radius, kind.reach), noises.seed_for(f"site {kind.name}"), profile
        )

    def _gather(
        self, face: int, a: tuple[int, int], b: tuple[int, int], step: int, kinds: int
    ) -> tuple[tuple[Placed, ...], Floats]:
        found = []
        for kind, (spacing, radius, *_) in enumerate(self.footprints[:kinds]):
            if 2 * step > radius:
                continue
            spans = (
                range(first * self._finest // spacing, last * self._finest // spacing + 1)
                for first, last in (a, b)
            )
            squares = {unfold(self._size // spacing, face, *it) for it in product(*spans)}
            found += [self.in_square(kind, *it) for it in sorted(squares) if it[0] != NO_FACE]
        sites = tuple(filter(None, found))
        return sites, np.vstack([NO_PADS, *map(self._pad, sites)])

    def _pad(self, site: Placed) -> Floats:
        kind, footprint = self.kinds[site.kind], self.footprints[site.kind]
        shape = (
            footprint.radius,
            kind.level,
            kind.ragged * self.scale,
            self._recipe.biome_number(kind.biome),
        )
        return pad_row(
            (site.face, site.i, site.j), *shape, footprint.profile + (site.layer - SEA_LEVEL)
        )

    def _place(self, number: int, face: int, a: int, b: int) -> Placed | None:
        kind, (spacing, radius, reach, seed, _) = self.kinds[number], self.footprints[number]
        # In turn rather than by chance, so that a planet of few squares is sure to have some.
        if (
            (seed + face + a + b) % kind.every
            or spacing <= 2 * reach
            or 0 < self._size < kind.from_size
        ):
            return None
        spans = (
            (it * spacing // self._finest, ((it + 1) * spacing - 1) // self._finest)
            for it in (a, b)
        )
        pads = self._in_squares(face, *spans, 1, number)[1]
        tries = np.arange(kind.tries)
        columns = np.full((len(tries), 3), face)
        for axis, square in ((1, a), (2, b)):
            luck = hash_point(hash_point(seed, face, a, b), tries, axis, 0)  # type: ignore[arg-type]
            columns[:, axis] = square * spacing + reach + luck % (spacing - 2 * reach)
        # Most squares have no land that suits, and a few tries show that.
        if not self.suits(
            kind, survey_columns(self._ground, columns[: len(columns) // 4], pads=pads)
        ).any():
            return None
        middles = survey_columns(self._ground, columns, pads=pads)
        chosen = np.flatnonzero(self.suits(kind, middles))[: kind.tries // 8]
        if not len(chosen):
            return None
        around = self._around(
            columns[chosen], radius if kind.over_water else radius * kind.level, pads
        )
        heights, layers = around.height.reshape(len(chosen), -1), middles.height[chosen]
        faults = self._faults(kind, layers, heights) + 1e9 * around.taken.reshape(
            heights.shape
        ).any(axis=1)
        if faults[best := int(faults.argmin())] > kind.roughest:
            return None
        turns = (
            int(heights[best, :WALLS].argmin())
            if kind.over_water
            else hash_point(seed + 1, face, a, b) % WALLS
        )
        layer = SEA_LEVEL if kind.profile else int(layers[best])
        return Placed(number, face, *columns[chosen[best], 1:].tolist(), layer, turns)  # type: ignore[call-arg]

    def suits(self, kind: Site, ground: Survey) -> Bools:
        lowest, highest = (SEA_LEVEL + it * self.scale for it in kind.heights)
        biomes = np.array([not kind.biomes or it.name in kind.biomes for it in self._recipe.biomes])
        is_free = biomes[ground.biome] & ~ground.taken
        if kind.over_water:
            is_free &= ground.formation != NO_FORMATION
        return np.asarray(is_free & (lowest <= ground.height) & (ground.height <= highest))

    def _around(self, middles: Longs, radius: float, pads: Floats) -> Survey:
        columns = np.repeat(middles[:, None], len(_RING), axis=1)
        columns[..., 1:] += (_RING * radius).astype(int)
        return survey_columns(self._ground, columns.reshape(-1, 3), pads=pads)

    @staticmethod
    def _faults(kind: Site, layers: Ints, heights: Ints) -> Floats:
        """How many layers, on average, levelling would have to move."""
        moved = np.abs(heights - np.reshape(layers, (-1, 1)))
        if not kind.over_water:
            return np.asarray(moved.sum(axis=1) / len(_RING))
        # The ground falls to water on one side, and is level on the other and round the middle.
        behind = np.take_along_axis(moved, heights[:, :WALLS].argmin(axis=1)[:, None] ^ 2, 1)[:, 0]
        is_dry = heights[:, :WALLS].min(axis=1) >= SEA_LEVEL
        return np.asarray(behind + moved[:, -4:].sum(axis=1) / 4 + 1e9 * is_dry)
