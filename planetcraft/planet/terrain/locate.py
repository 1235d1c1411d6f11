"""Finds the nearest place of a kind: a biome, a formation, a site, or somewhere underground."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planetcraft.content.arrays import Bools
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.lattice import (
    CHUNK,
    SEA_LEVEL,
    column_from_position,
    ground_from_grid,
    ground_from_position,
)
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch, Survey, columns_of
from planetcraft.planet.terrain.underground.finds import CellTest, cave_tests, middle_one
from planetcraft.planet.vectors import Vector, advanced, subtract

Column = tuple[int, int, int]
LandTest = Callable[[Survey], Bools]
_SAMPLES = 96
_SEARCH_STEPS = (4, 16, 64, 256, 2048)
_TRIED_IN_A_ROUND = 24
# How many squares a search goes out, and how many chunks it may make.
_SITES_AWAY, _CAVES_AWAY, _MOST_CHUNKS = 6, 12, 1000


class Found(NamedTuple):
    ground: Vector
    layer: int | None = None  # to stand in, if that is not on the surface
    seen_from: Vector | None = None  # the ground to look at it from, if not from within


def place_finders(terrain: Terrain) -> dict[str, Callable[[Vector], Found | None]]:
    """By name, what searches from a place."""
    recipe, finders = terrain.recipe, {}
    size = terrain.lattice.size or (recipe.relief.flat_size if recipe.relief else 0)
    for number, biome in enumerate(recipe.biomes):
        finders[biome.name] = partial(_region, terrain, partial(_has, "biome", number))
    for number, formation in enumerate(recipe.formations):
        if size >= formation.from_size:
            finders[formation.name] = partial(_region, terrain, partial(_has, "formation", number))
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


def _has(field: str, number: int, land: Survey) -> Bools:
    return np.asarray(getattr(land, field) == number)


def _region(terrain: Terrain, test: LandTest, start: Vector) -> Found | None:
    """On a large planet a beach is too thin to be hit by chance, so the coast is tried too."""
    column = _well_inside(terrain, test, start)
    if not column and (coast := _coast_near(terrain, start)):
        column = _well_inside(terrain, test, coast)
    return column and Found(_ground(terrain, column))


def _well_inside(terrain: Terrain, test: LandTest, start: Vector) -> Column | None:
    return next(_finds(terrain, test, _search_rounds(terrain, start), start), None)


def _finds(
    terrain: Terrain, test: LandTest, rounds: Iterable[list[Patch]], start: Vector
) -> Iterator[Column]:
    """From each round that has any, the nearest place among those deepest inside a region."""
    for patches in rounds:
        found: list[Column] = []
        for patch in patches:
            inside = test(terrain.spot_checks(patch))
            company = sliding_window_view(np.pad(inside, 5), (11, 11)).sum(axis=(2, 3)) * inside
            chosen = (company >= max(0.9 * company.max(), 1)).ravel()
            found += [
                tuple(it)
                for it in columns_of(terrain.lattice, patch)[chosen].tolist()
                if it[0] != NO_FACE
            ]
        found.sort(key=lambda column: math.dist(_ground(terrain, column), start))
        for column in found[:_TRIED_IN_A_ROUND]:
            if patches[0].step > _SEARCH_STEPS[1]:
                here = _ground(terrain, column)
                column = next(
                    _finds(terrain, test, islice(_search_rounds(terrain, here), 1), here), column
                )
            # A river, or a site too small to show from afar, may have taken it.
            if test(terrain.survey(Patch(*column, 1, 1))).all():
                yield column
                break


def _starts(terrain: Terrain, test: LandTest, start: Vector) -> Iterator[Vector]:
    """A place, and then ever larger stretches of the land that suits, which may be far off."""
    yield start
    yield from (
        _ground(terrain, it) for it in _finds(terrain, test, _search_rounds(terrain, start), start)
    )


def _coast_near(terrain: Terrain, start: Vector) -> Vector | None:
    lattice, is_sea = terrain.lattice, np.array([biome.sea for biome in terrain.recipe.biomes])

    def is_at_sea(ground: Vector) -> bool:
        return bool(is_sea[terrain.biome(*column_from_position(lattice, ground))])

    from_sea = is_at_sea(start)
    if not (other := _well_inside(terrain, lambda land: is_sea[land.biome] != from_sea, start)):
        return None
    end = _ground(terrain, other)
    while math.dist(start, end) > CHUNK:
        middle = ground_from_position(lattice, advanced(start, subtract(end, start), 0.5))
        start, end = (middle, end) if is_at_sea(middle) == from_sea else (start, middle)
    return start


def _overhang(terrain: Terrain, start: Vector) -> Found | None:
    if not (
        found := _region(
            terrain, lambda land: land.roof - np.maximum(land.floor, SEA_LEVEL) > 3, start
        )
    ):
        return None
    land = terrain.survey(Patch(*column_from_position(terrain.lattice, found.ground), 1, 1))
    return found._replace(layer=max(int(land.floor[0, 0]), SEA_LEVEL))


def _site(terrain: Terrain, number: int, start: Vector) -> Found | None:
    sites = terrain.sites
    for middle in _starts(terrain, partial(sites.suits, sites.kinds[number]), start):
        squares = _squares_from(terrain, middle, sites.footprints[number].spacing, _SITES_AWAY)
        # The nearest square need not hold the nearest site.
        if found := list(islice(filter(None, (sites.in_square(number, *it) for it in squares)), 5)):
            site = min(found, key=lambda it: math.dist(_ground(terrain, it[1:4]), start))
            return Found(
                _ground(terrain, site[1:4]), seen_from=_ground(terrain, sites.viewpoint(site))
            )
    return None


def _underground(terrain: Terrain, test: CellTest, start: Vector) -> Found | None:
    """Caves are known only by making them. The longer the search, the less it asks for."""
    best, most = None, 0.0
    for tried, key in enumerate(_chunks_to_try(terrain, test, start)):
        patch = Patch(key.face, key.i * CHUNK, key.j * CHUNK, 1, CHUNK)
        cells = test.cells(blocks := terrain.generate(key), terrain.survey(patch).floor)
        if (worth := test.worth(blocks, cells)) > most:
            (i, j, layer), most = middle_one(cells), worth
            best = Found(_ground(terrain, (key.face, patch.i + i, patch.j + j)), layer)
        if most >= test.columns * (1 - tried / _MOST_CHUNKS):
            break
    return best


def _chunks_to_try(terrain: Terrain, test: CellTest, start: Vector) -> Iterator[ChunkKey]:
    """One in four."""

    def suits(land: Survey) -> Bools:
        return land.height > (SEA_LEVEL + 2 if test.needs_land else 0)

    tried: set[Column] = set()
    for middle in _starts(terrain, suits, start):
        for face, a, b in _squares_from(terrain, middle, 2 * CHUNK, _CAVES_AWAY):
            corner = Patch(face, 2 * a * CHUNK, 2 * b * CHUNK, 1, 1)
            if (face, a, b) not in tried and suits(terrain.spot_checks(corner)).all():
                tried.add((face, a, b))
                yield ChunkKey(face, 2 * a, 2 * b)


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
