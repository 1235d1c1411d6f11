"""The view from so far above that one sample stands for many columns, as their mean.

Octaves finer than a sample are left out. In their place the ground is worked out for a few fixed
variants of what they might add, and the results are blended. So a mixed region has a mixed colour,
where one column picked from each sample would give static.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Floats, Ints, Pixels, States
from planetcraft.jit import helper, inlined, kernel
from planetcraft.planet.lattice import SEA_LEVEL, Lattice, ground_from_grid, is_round
from planetcraft.planet.noise import hash_point, mix, smoothstep, spread_within
from planetcraft.planet.terrain.fields import noise_in
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.terrain.vegetation.rules import CHANCE, WHAT, patch_share, suits
from planetcraft.planet.terrain.vegetation.species import SPECIMENS
from planetcraft.planet.terrain.vegetation.trees import GRID, TreeRules
from planetcraft.planet.vectors import Vector, advanced, dot, scaled, subtract, unit

VARIANTS, BORDER = 4, 2
# An octave that spans only two samples would show as grain, so it is left out sooner.
BLUR = 2
_QUANTILES = [NormalDist().inv_cdf((n + 0.5) / VARIANTS) for n in range(VARIANTS)]
SHALLOWS, DEEPS = (72.0, 170.0, 200.0), (17.0, 52.0, 112.0)
# Far woods are mostly seen at a slant, so their crowns hide more ground than they stand over.
_SHADE_OF_CROWNS, _SLANT = 0.76, 1.5
# A rise of so many layers from one sample to the next takes half the strongest shading.
_TELLING_RISE, _STRONGEST_SHADE = 2.5, 0.6


class FarView(NamedTuple):
    """A `TopView` with its colours."""

    height: Ints
    top: States  # of one variant
    glow: Bytes
    deck: Ints
    color: Pixels  # with the relief shaded. Where the height is under the sea, that of the bed


class Paints(NamedTuple):
    colors: Pixels  # [state, rgb]
    glows: Bytes  # [biome]
    ice: int
    has_sea: bool


def variant_offsets(noises: Floats, step: int) -> Floats:
    """[variant, noise]. Each noise takes the quantiles in an order of its own."""
    columns = [
        np.multiply(
            sorted(_QUANTILES, key=lambda it: hash_point(row, int(1000 * it), 0, 0)),
            spread_within(noise_in(noises, row), BLUR * step),
        )
        for row in range(len(noises))
    ]
    return np.ascontiguousarray(np.transpose(columns))


def first_variant(variants: Survey, patch: Patch) -> Survey:
    side = patch.count + 2 * BORDER
    return Survey._make(
        it[::VARIANTS].reshape(side, side)[BORDER:-BORDER, BORDER:-BORDER] for it in variants
    )


def average(tree_rules: TreeRules, paints: Paints, patch: Patch, variants: Survey) -> FarView:
    """`variants` covers the patch and a border."""
    shape = patch.count, patch.count
    found = FarView(
        np.empty(shape, np.int32),
        np.empty(shape, np.uint16),
        np.empty(shape, np.uint8),
        np.zeros((2, *shape), np.int32),
        np.empty((*shape, 3), np.uint8),
    )
    relief = (
        np.maximum(variants.relief, 0 if paints.has_sea else -SEA_LEVEL)
        .reshape(patch.count + 2 * BORDER, -1, VARIANTS)
        .mean(axis=2)
    )
    # Smoothed, or the finest hills would hide the shape of a range.
    relief = (relief[2:] + relief[1:-1] + relief[:-2]) / 3
    relief = (relief[:, 2:] + relief[:, 1:-1] + relief[:, :-2]) / 3
    _average(tree_rules, paints, patch, variants, relief, found)
    return found


@inlined
def _color(paints: Paints, block: int) -> Vector:
    return (
        1.0 * paints.colors[block, 0],
        1.0 * paints.colors[block, 1],
        1.0 * paints.colors[block, 2],
    )


@inlined
def _mixed(a: Vector, b: Vector, share: float) -> Vector:
    return advanced(a, subtract(b, a), share)


@inlined
def _with_crowns(
    tree_rules: TreeRules, paints: Paints, top: int, height: int, biome: int
) -> tuple[Vector, float]:
    """The colour of dry ground among its trees, and how much they raise it."""
    rules, templates, color, rise = tree_rules.rules, tree_rules.templates, _color(paints, top), 0.0
    for rule in range(rules.starts[biome], rules.starts[biome + 1]):
        species = rules.counts[rule, WHAT]
        if suits(rules, rule, top, height) and not templates.submerged[species]:
            _, tall, crown, columns = templates.extents[species * SPECIMENS]
            crowns = rules.limits[rule, CHANCE] * columns / GRID**2
            share = patch_share(rules, rule) * (1.0 - math.exp(-_SLANT * crowns))
            color = _mixed(color, scaled(_color(paints, crown), _SHADE_OF_CROWNS), share)
            rise = mix(rise, 0.75 * tall, share)
    return color, rise


@helper
def _shade(lattice: Lattice, patch: Patch, a: int, b: int, relief: Floats) -> float:
    """Lit from the north-west as on a map, and far steeper than life, so that ranges stand out."""
    x, y = patch.i + (a + 0.5) * patch.step, patch.j + (b + 0.5) * patch.step
    here = ground_from_grid(lattice, patch.face, x, y)
    along_i = unit(subtract(ground_from_grid(lattice, patch.face, x + 1.0, y), here))
    along_j = unit(subtract(ground_from_grid(lattice, patch.face, x, y + 1.0), here))
    toward = (-0.7, 0.7, 0.0)
    if is_round(lattice):
        toward = scaled((here[1] / lattice.radius, -here[0] / lattice.radius, 1.0), 0.8)
    rise = (relief[a, b + 1] - relief[a + 2, b + 1]) * dot(along_i, toward)
    rise += (relief[a + 1, b] - relief[a + 1, b + 2]) * dot(along_j, toward)
    # Nearer land has slopes of its own for the sun to shade.
    strength = _STRONGEST_SHADE * smoothstep(-24.0, 40.0, 1.0 * patch.step)
    return 1.0 + strength * rise / (abs(rise) + 2 * _TELLING_RISE)


@kernel
def _average(
    tree_rules: TreeRules,
    paints: Paints,
    patch: Patch,
    variants: Survey,
    relief: Floats,
    found: FarView,
) -> None:
    for index in range(patch.count * patch.count):
        a, b = divmod(index, patch.count)
        first = ((a + BORDER) * (patch.count + 2 * BORDER) + b + BORDER) * VARIANTS
        seen, bed, wet, depth, height, glow = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 0, 0.0, 0.0, 0
        for at in range(first, first + VARIANTS):
            top, layers, biome = (
                variants.top[at] + 0,
                variants.height[at] + 0,
                variants.biome[at] + 0,
            )
            color, rise = _color(paints, top), 0.0
            bed, glow = advanced(bed, color, 1.0 / VARIANTS), max(glow, paints.glows[biome] + 0)
            if layers >= SEA_LEVEL or not paints.has_sea:
                color, rise = _with_crowns(tree_rules, paints, top, layers, biome)
            elif variants.frozen[at]:
                color, layers = _color(paints, paints.ice), SEA_LEVEL
            else:
                under = 1.0 * (SEA_LEVEL - layers)
                color = _mixed(SHALLOWS, DEEPS, 1.0 - 0.8 * math.exp(-under / 10))
                wet, depth, layers = wet + 1, depth + under, SEA_LEVEL
            seen, height = advanced(seen, color, 1.0 / VARIANTS), height + layers + rise
        seen = scaled(seen, _shade(tree_rules.lattice, patch, a, b, relief))
        found.height[a, b] = round(height / VARIANTS)
        if wet >= VARIANTS - 1:
            seen, found.height[a, b] = bed, SEA_LEVEL - max(round(depth / VARIANTS), 1)
        found.top[a, b], found.glow[a, b] = variants.top[first], glow
        for channel in range(3):
            found.color[a, b, channel] = min(seen[channel], 255.0)
