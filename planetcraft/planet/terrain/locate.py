"""Finds the nearest place of a kind: a biome, a formation, a site, or somewhere underground."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planetcraft.content.arrays import Bools
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import CHUNK, SEA_LEVEL, column_from_position, ground_from_grid
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch, Survey, columns_of
from planetcraft.planet.terrain.underground.finds import CellTest, cave_tests
from planetcraft.planet.vectors import Vector

Column = tuple[int, int, int]
_SAMPLES = 96
_SEARCH_STEPS = (4, 16, 64, 256, 2048)
_TRIED_IN_A_ROUND = 24
_MOST_SQUARES_AWAY, _MOST_CHUNKS = 6, 700


class Found(NamedTuple):
    ground: Vector
    layer: int | None = None  # to stand in, if that is not on the surface
    seen_from: Vector | None = None  # the ground to look at it from, if not from within


def place_finders(terrain: Terrain) -> dict[str, Callable[[Vector], Found | None]]:
    """By name, what searches from a place."""
    recipe, finders = terrain.recipe, {}
    size = terrain.lattice.size or (recipe.relief.flat_size if recipe.relief else 0)
    for number, biome in enumerate(recipe.biomes):
        finders[biome.name] = partial(_region, terrain, lambda land, n=number: land.biome == n)
    for number, formation in enumerate(recipe.formations):
        if size >= formation.from_size:
            finders[formation.name] = partial(
                _region, terrain, lambda land, n=number: land.formation == n
            )
    if any(formation.undercut for formation in recipe.formations):
        finders["overhang"] = partial(_overhang, terrain)
    for number, site in enumerate(recipe.sites):
        finders |= dict.fromkeys(
            (site.biome or site.name, site.name), partial(_site, terrain, number)
        )
    for name, test in cave_tests(recipe, terrain.blocks).items():
        finders[name] = partial(_underground, terrain, test)
    return dict(finders)


def locate(terrain: Terrain, name: str, start: Vector) -> Found:
    if name not in (finders := place_finders(terrain)):
        raise PlanetcraftError(
            f"there is no kind of place named {name!r}; there are {', '.join(finders)}"
        )
    if found := finders[name](start):
        return found
    raise PlanetcraftError(f"no {name.replace('_', ' ')} was found on this world")


def _ground(terrain: Terrain, column: Column) -> Vector:
    return ground_from_grid(terrain.lattice, column[0], column[1] + 0.5, column[2] + 0.5)


def _region(terrain: Terrain, test: Callable[[Survey], Bools], start: Vector) -> Found | None:
    """A place that lies well inside one."""
    for patches in _search_rounds(terrain, start):
        found = []
        for patch in patches:
            inside = test(terrain.survey(patch))
            company = sliding_window_view(np.pad(inside, 5), (11, 11)).sum(axis=(2, 3)) * inside
            chosen = (company >= max(0.9 * company.max(), 1)).ravel()
            found += [
                tuple(it)
                for it in columns_of(terrain.lattice, patch)[chosen].tolist()
                if it[0] != NO_FACE
            ]
        found.sort(key=lambda column: math.dist(_ground(terrain, column), start))
        # A coarse survey leaves out fine noise, so each find is checked.
        for column in found[:_TRIED_IN_A_ROUND]:
            if test(terrain.survey(Patch(*column, 1, 1))).all():
                return Found(_ground(terrain, column))
    return None


def _overhang(terrain: Terrain, start: Vector) -> Found | None:
    undercut = [n for n, it in enumerate(terrain.recipe.formations) if it.undercut]
    if not (cliffs := _region(terrain, lambda land: np.isin(land.formation, undercut), start)):
        return None
    for face, a, b in _squares_from(terrain, cliffs.ground, 64, 3):
        land = terrain.survey(Patch(face, 64 * a, 64 * b, 1, 64))
        floor = np.maximum(land.floor, SEA_LEVEL)
        i, j = divmod(int((land.roof - floor).argmax()), 64)
        if land.roof[i, j] - floor[i, j] > 3:
            return Found(_ground(terrain, (face, 64 * a + i, 64 * b + j)), int(floor[i, j]))
    return None


def _site(terrain: Terrain, number: int, start: Vector, is_last_try: bool = False) -> Found | None:
    kind, footprint = terrain.recipe.sites[number], terrain.sites.footprints[number]
    for square in _squares_from(terrain, start, footprint.spacing, _MOST_SQUARES_AWAY):
        if site := terrain.sites.in_square(number, *square):
            return Found(
                _ground(terrain, site[1:4]),
                seen_from=_ground(terrain, terrain.sites.viewpoint(site)),
            )
    if is_last_try:
        return None
    # On a large planet the nearest land that suits it may be far off.
    suited = _region(terrain, partial(terrain.sites.suits, kind), start)
    return suited and _site(terrain, number, suited.ground, is_last_try=True)


def _underground(terrain: Terrain, test: CellTest, start: Vector) -> Found | None:
    """Caves are known only by making them, so chunks are tried in turn."""
    if test.needs_land and (land := _region(terrain, lambda it: it.height > SEA_LEVEL + 2, start)):
        start = land.ground
    for face, a, b in islice(_squares_from(terrain, start, 2 * CHUNK, 13), _MOST_CHUNKS):
        patch = Patch(face, 2 * a * CHUNK, 2 * b * CHUNK, 1, CHUNK)
        if cell := test.best_cell(
            terrain.generate(ChunkKey(face, 2 * a, 2 * b)), terrain.survey(patch).floor
        ):
            return Found(_ground(terrain, (face, patch.i + cell[0], patch.j + cell[1])), cell[2])
    return None


def _squares_from(terrain: Terrain, start: Vector, side: int, most_away: int) -> list[Column]:
    """Counted in squares of that side, from the nearest."""
    (face, i, j), across = (
        column_from_position(terrain.lattice, start),
        terrain.lattice.size // side,
    )
    steps = range(-most_away, most_away + 1)
    squares = {unfold(across, face, i // side + a, j // side + b) for a, b in product(steps, steps)}
    if 0 < across <= most_away:
        squares = set(product(range(6), range(across), range(across)))

    def distance(square: Column) -> float:
        return math.dist(
            start,
            _ground(
                terrain, (square[0], square[1] * side + side // 2, square[2] * side + side // 2)
            ),
        )

    return sorted((it for it in squares if it[0] != NO_FACE), key=distance)


def _search_rounds(terrain: Terrain, start: Vector) -> Iterator[list[Patch]]:
    size, (face, i, j) = terrain.lattice.size, column_from_position(terrain.lattice, start)
    for step in _SEARCH_STEPS:
        if not size or step * _SAMPLES <= size:
            half = step * _SAMPLES // 2
            yield [Patch(face, i - half, j - half, step, _SAMPLES)]
    if size:
        count = min(size, 128)
        yield [Patch(face, 0, 0, size // count, count) for face in range(6)]
