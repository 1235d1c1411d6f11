"""The rules by which trees and plants choose where to grow."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, Longs
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.terrain.land import Growth
from planetcraft.jit import inlined
from planetcraft.planet.lattice import SEA_LEVEL, Lattice, ground_from_grid
from planetcraft.planet.noise import DEVIATION, chance, perlin, scramble, smoothstep
from planetcraft.planet.terrain.fields import NoiseFactory

NO_RULE = -1
WHAT, SHORTEST, TALLEST, _PATCH = range(4)
CHANCE, _NEAR_TREES, _LOWEST, _HIGHEST, _PATCH_FROM, _PATCH_TO = range(6)


class Rules(NamedTuple):
    starts: Ints  # [biome]
    counts: Longs  # [rule, (what grows, shortest, tallest, the seed of its patches or -1)]
    limits: Floats  # [rule, (chance, near trees, lowest, highest, patch from, patch to)]
    soils: Bools  # [rule, block]
    patch_wavelength: float


class Plot(NamedTuple):
    """A column on which something might grow."""

    face: int
    i: int
    j: int
    height: int
    top: int
    biome: int


def fit_rules(
    by_biome: Sequence[Sequence[Growth]],
    number_of: Callable[[str], int],
    blocks: Blocks,
    noises: NoiseFactory,
    patch_wavelength: float,
) -> Rules:
    rules = [rule for biome in by_biome for rule in biome]
    soils = np.zeros((len(rules), len(blocks.names)), np.bool_)
    counts, limits = np.empty((len(rules), 4), np.int64), np.empty((len(rules), 6))
    for row, rule in enumerate(rules):
        soils[row, [blocks.id_of(name) for name in rule.on]] = True
        patch = noises.seed_for(f"patch {rule.patch}") if rule.patch else -1
        counts[row] = number_of(rule.name), min(rule.tall), max(rule.tall), patch
        limits[row] = (
            rule.chance,
            rule.near_trees,
            *(SEA_LEVEL + h * noises.scale for h in rule.heights),
            *rule.within,
        )
    starts = np.cumsum([0, *map(len, by_biome)], dtype=np.int32)
    return Rules(starts, counts, limits, soils, float(patch_wavelength))


@inlined
def patch_share(rules: Rules, rule: int) -> float:
    """About how much of the land lies in a rule's patches."""
    reach = 2.4 * DEVIATION
    below_end = smoothstep(-reach, reach, rules.limits[rule, _PATCH_TO])
    return below_end - smoothstep(-reach, reach, rules.limits[rule, _PATCH_FROM])


@inlined
def suits(rules: Rules, rule: int, top: int, height: int) -> bool:
    return (
        rules.soils[rule, top]
        and rules.limits[rule, _LOWEST] <= height <= rules.limits[rule, _HIGHEST]
    )


@inlined
def in_patch(lattice: Lattice, rules: Rules, rule: int, plot: Plot) -> bool:
    if rules.counts[rule, _PATCH] < 0:
        return True
    x, y, z = ground_from_grid(lattice, plot.face, plot.i + 0.5, plot.j + 0.5)
    size = rules.patch_wavelength
    value = perlin(rules.counts[rule, _PATCH], x / size + 0.3, y / size + 0.6, z / size + 0.2)
    return rules.limits[rule, _PATCH_FROM] <= value <= rules.limits[rule, _PATCH_TO]


@inlined
def choose_rule(lattice: Lattice, rules: Rules, plot: Plot, luck: int, near_tree: bool) -> int:
    """The first rule of the plot's biome that takes it, or NO_RULE."""
    for rule in range(rules.starts[plot.biome], rules.starts[plot.biome + 1]):
        likely = rules.limits[rule, CHANCE] * (
            rules.limits[rule, _NEAR_TREES] if near_tree else 1.0
        )
        lucky = chance(scramble(luck + rule)) < likely
        if (
            lucky
            and suits(rules, rule, plot.top, plot.height)
            and in_patch(lattice, rules, rule, plot)
        ):
            return rule
    return NO_RULE
