"""Craters of every size, with rims and rays.

Space is cut into cubes, for one size after another. A cube has one point, and where that lies near
the ground a crater is struck beneath it. Each is struck into what the larger ones have left.
"""

import math
from typing import NamedTuple

from planetcraft.content.recipe import Recipe
from planetcraft.jit import helper, inlined
from planetcraft.planet.lattice import RADIUS_PER_COLUMN, Lattice, curvature, ground_from_position
from planetcraft.planet.noise import chance, hash_point, mix, perlin, scramble, smoothstep
from planetcraft.planet.terrain.fields import NoiseFactory
from planetcraft.planet.vectors import Vector, length, scaled, subtract

# In cubes. A point keeps to the middle half of its own, so only eight can be within these two.
_NEAR_GROUND, _REACH = 0.25, 0.5
_SMALLEST, _LARGEST, _LARGEST_FRESH = 0.1, 0.26, 0.14
# From one size to the next. A large moon has room for so many that they must be farther apart.
_CLOSE_SIZES, _SPARSE_SIZES, _WIDE_CUBE = 0.87, 0.76, 400.0
_SLOPE, _MOST_OF_HEIGHT, _RIM, _APRON = 0.7, 0.8, 0.28, 1.9
_RAYS_ROUND, _BURIED = 3.4, 0.92
_PEAKS_FROM = 40.0  # metres of radius


class CraterField(NamedTuple):
    """Heights are in a default planet's layers."""

    sizes: int = 0
    first_cube: float = 1.0  # its side in metres
    shrink: float = 1.0
    seed: int = 0
    scale: float = 1.0
    deepest: float = 0.0
    fresh: float = 0.0
    flooded_below: float = 0.0
    floor: int = 0
    rays: int = 0
    shadowed: int = 0
    shadowed_from: float = 1.0  # the sine of a latitude


def fit_craters(recipe: Recipe, noises: NoiseFactory) -> CraterField:
    if not (craters := recipe.craters):
        return CraterField()
    cube, sizes = craters.widest * RADIUS_PER_COLUMN * noises.size / _LARGEST, 0
    smaller, shrink = cube, _SPARSE_SIZES if cube > _WIDE_CUBE else _CLOSE_SIZES
    while smaller * _LARGEST >= craters.narrowest:
        smaller, sizes = smaller * shrink, sizes + 1
    return CraterField(
        sizes,
        float(cube),
        shrink,
        noises.seed_for("craters"),
        float(noises.scale),
        float(craters.deepest),
        float(craters.fresh),
        float(craters.flooded_below),
        recipe.biome_number(craters.floor),
        recipe.biome_number(craters.rays),
        recipe.biome_number(craters.shadowed),
        # Rounded, since a sine may differ in its last bit from one system to another.
        round(math.sin(math.radians(craters.shadowed_from)), 3),
    )


def highest_rim(field: CraterField) -> float:
    """How far above the land that craters are struck into."""
    return _RIM * field.deepest


@helper
def cratered(
    lattice: Lattice,
    field: CraterField,
    ground: Vector,
    spacing: float,
    fields: tuple[float, float],
    land: tuple[float, int],
) -> tuple[float, int]:
    """`land` is a height and a biome, and so is the result. It stays above the sea's level.

    `fields` are `inland` and `ragged`.
    """
    (height, biome), (inland, ragged), cube = land, fields, field.first_cube
    highest, flooded = (
        height + _RIM * field.deepest,
        smoothstep(0.04, -0.04, inland - field.flooded_below),
    )
    for size in range(field.sizes):
        if cube * _LARGEST < spacing:
            break
        # Shifted, or every size would leave the same three great circles bare.
        shift = 0.37 * size + 0.2
        x, y, z = ground[0] / cube + shift, ground[1] / cube + shift, ground[2] / cube + shift
        i, j, k = math.floor(x - 0.5), math.floor(y - 0.5), math.floor(z - 0.5)
        for corner in range(8):
            a, b, c = i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)
            bits = hash_point(field.seed + size, a, b, c)
            point = (
                (a + 0.25 + (bits & 255) / 512.0 - shift) * cube,
                (b + 0.25 + (bits >> 8 & 255) / 512.0 - shift) * cube,
                (c + 0.25 + (bits >> 16 & 255) / 512.0 - shift) * cube,
            )
            if length(subtract(point, ground)) < (_NEAR_GROUND + _REACH) * cube:
                middle = ground_from_position(lattice, point)
                if length(subtract(point, middle)) < _NEAR_GROUND * cube:
                    polar = abs(middle[2]) * curvature(lattice) > field.shadowed_from
                    # A wide one is too shallow to keep the sun out.
                    polar &= cube < _WIDE_CUBE or bits >> 24 & 7 == 0
                    offset = scaled(subtract(ground, middle), 1 / cube)
                    struck = _struck(field, bits, cube, offset, polar, ragged, height, biome)
                    # Most are older than the plains, whose lava has left only a trace of them.
                    left = 1.0 - _BURIED * flooded * (bits >> 27 & 3 > 0)
                    height, biome = mix(height, struck[0], left), struck[1] if left > 0.5 else biome
        cube *= field.shrink
    return min(height, highest), biome


@inlined
def _struck(
    field: CraterField,
    bits: int,
    cube: float,
    offset: Vector,
    polar: bool,
    ragged: float,
    height: float,
    biome: int,
) -> tuple[float, int]:
    """`offset` is from the crater's middle, in cubes."""
    apart, radius = length(offset), mix(_SMALLEST, _LARGEST, chance(scramble(bits)))
    out = apart / radius * (1.0 + 0.05 * min(max(ragged, -1.0), 1.0))
    is_fresh = radius < _LARGEST_FRESH and chance(scramble(bits + 1)) < field.fresh
    if is_fresh and apart < _REACH:
        way = scaled(offset, _RAYS_ROUND / (apart + 1e-9))
        streak = perlin(bits, way[0], way[1], way[2]) + 0.12 * ragged
        if out < 1.3 or streak > mix(-0.25, 0.5, apart / _REACH):
            biome = field.rays
    if out >= _APRON:
        return height, biome
    steep = _SLOPE * radius * cube / field.scale
    depth = min(field.deepest * steep / (field.deepest + steep), _MOST_OF_HEIGHT * height)
    if out >= 1:
        apron = (_APRON - out) / (_APRON - 1)
        return height + _RIM * depth * apron * apron * apron, biome
    wide = smoothstep(0.0, 2 * _PEAKS_FROM, radius * cube)
    # A wide one has a level floor, with a peak in its middle.
    wall = max(out - 0.55 * wide, 0.0) / (1.0 - 0.55 * wide)
    peak = 0.55 * wide * wide * smoothstep(0.22, 0.0, out)
    if out < 0.72:
        biome = field.shadowed if polar and out < 0.6 else biome if is_fresh else field.floor
    return height + depth * (mix(-1.0, _RIM, wall * wall) + peak), biome
