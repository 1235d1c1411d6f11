"""Which biome a place has, and how the biomes around it reshape the land.

Each biome scores a place by the fields that it likes. The score that it takes to win is measured
for each seed, so every planet has every biome in the share that the recipe asks for.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np

from planetcraft.content.arrays import Bools, Floats
from planetcraft.content.recipe import Recipe
from planetcraft.content.terrain.land import Biome, Climate
from planetcraft.content.terrain.values import Field
from planetcraft.jit import inlined
from planetcraft.planet.lattice import Lattice, is_round
from planetcraft.planet.noise import Fbm, mix, smoothstep, spline, worley_masks
from planetcraft.planet.terrain import fields as rows
from planetcraft.planet.terrain.fields import NoiseFactory, Probe, knots, sample
from planetcraft.planet.terrain.relief import Landform

FIELDS: tuple[Field, ...] = get_args(Field)
ALTITUDE, WARMTH, RAGGED = (FIELDS.index(name) for name in ("altitude", "warmth", "ragged"))
_FIELD_COUNT = len(FIELDS)
_ALWAYS = -1e9
_CHILL_A_LAYER = 0.012
_THRESHOLD, _BLEND, _ROLLING, _BUMPS, _LEVEL = range(5)


class Biomes(NamedTuple):
    belts: Floats  # knots of the moisture that a latitude adds
    mask_seed: int
    mask_spacing: float  # 0 if nothing likes them
    likes: Floats  # [biome, field]
    traits: Floats  # [biome, (threshold, blend, rolling, bumps, level or -1)]
    sea: Bools


def climate_noises(climate: Climate | None, noises: NoiseFactory) -> list[Fbm]:
    names = "warmth", "moisture", "ragged", "woods"
    return [noises.noise(name, getattr(climate, name, None)) for name in names]


def likes_table(likes: Sequence[Mapping[Field, float]]) -> Floats:
    rows = [[its.get(name, 0) for name in FIELDS] for its in likes]
    return np.array(rows, float).reshape(-1, _FIELD_COUNT)


def scores_of(likes: Floats, samples: Floats) -> Floats:
    # Added one by one: a matrix product rounds differently from one processor to the next.
    return np.asarray(sum(samples[:, field] * like for field, like in enumerate(likes)))


def fit_biomes(recipe: Recipe, noises: NoiseFactory) -> Biomes:
    """Until they are `calibrated`, the first biome wins everywhere."""
    biomes, climate, mapped = recipe.biomes, recipe.climate, recipe.height_map
    liked = [it.likes for it in biomes] + [it.likes for it in recipe.formations]
    has_masks = any(its.keys() & {"town", "grove"} for its in liked)
    return Biomes(
        belts=knots(mapped.moisture) if mapped and len(noises.elevations) else np.zeros((0, 2)),
        mask_seed=noises.seed_for("masks"),
        mask_spacing=climate.mask_spacing * min(noises.scale, 1.0)
        if climate and has_masks
        else 0.0,
        likes=likes_table([biome.likes for biome in biomes]),
        traits=np.array(
            [
                (
                    _ALWAYS if b.score is None else b.score,
                    b.blend,
                    b.rolling,
                    b.bumps,
                    -1 if b.level is None else b.level,
                )
                for b in biomes
            ]
        ),
        sea=np.array([biome.sea for biome in biomes]),
    )


def shares_on_a_map(biomes: Sequence[Biome], samples: Floats, usual_sea: float) -> list[float]:
    """Each keeps its part of the land or the sea, and a town takes only land near its level."""
    altitudes, shares = samples[:, ALTITUDE], []
    sea = np.count_nonzero(altitudes < 0) / len(samples)
    for biome in biomes:
        share = biome.share * (sea / usual_sea if biome.sea else (1 - sea) / (1 - usual_sea))
        if biome.level is not None:
            low = np.count_nonzero((altitudes >= 0) & (altitudes < 2 * biome.level))
            share = min(share, 0.1 * low / len(samples))
        shares.append(float(share))
    return shares


def calibrated(table: Biomes, shares: Sequence[float], samples: Floats) -> Biomes:
    """`samples` are the fields, as [sample, field], at points spread evenly over the world."""
    traits, left = table.traits.copy(), np.ones(len(samples), np.bool_)
    for index, share in enumerate(shares):
        scores = scores_of(table.likes[index], samples)
        open_to = left & ((samples[:, ALTITUDE] < 0) == table.sea[index])
        ranked, wanted = np.sort(scores[open_to]), round(share * len(samples))
        is_last, is_fixed = (
            table.sea[index] not in table.sea[index + 1 :],
            traits[index, _THRESHOLD] != _ALWAYS,
        )
        if wanted < len(ranked) and not (is_last or is_fixed):
            traits[index, _THRESHOLD] = ranked[-wanted - 1]
        left &= ~(open_to & (scores > traits[index, _THRESHOLD]))
    return table._replace(traits=traits)


def highest_rise(biomes: Sequence[Biome]) -> float:
    return max(max(biome.rolling + biome.bumps, biome.level or 0) for biome in biomes)


@inlined
def fields_at(lattice: Lattice, biomes: Biomes, form: Landform, probe: Probe) -> tuple[float, ...]:
    """In the order of `FIELDS`."""
    ground, warmth = probe.ground, sample(probe, rows.WARMTH)
    if is_round(lattice):
        polar = ground[2] / lattice.radius
        warmth = 1.0 - 2.0 * polar * polar + 0.4 * warmth
    warmth -= _CHILL_A_LAYER * max(form.height, 0.0)
    moisture, ragged = sample(probe, rows.MOISTURE), sample(probe, rows.RAGGED)
    if len(biomes.belts):
        from_equator = abs(ground[2]) / lattice.radius + 0.07 * moisture + 0.025 * ragged
        moisture += spline(biomes.belts, from_equator)
    town, grove, cell = 0.0, 0.0, biomes.mask_spacing
    if form.height >= 0 and probe.spacing < 0.5 * cell:
        town, grove = worley_masks(
            biomes.mask_seed, ground[0] / cell, ground[1] / cell, ground[2] / cell + 0.3
        )
    woods = sample(probe, rows.WOODS)
    return form.height, form.continent, form.uplift, warmth, moisture, town, grove, ragged, woods


@inlined
def margin_of(likes: Floats, row: int, threshold: float, fields: tuple[float, ...]) -> float:
    """By how much a place's score passes a threshold."""
    margin = -threshold
    for field in range(_FIELD_COUNT):
        margin += likes[row, field] * fields[field]
    return margin


@inlined
def blend_biomes(
    biomes: Biomes, form: Landform, fields: tuple[float, ...]
) -> tuple[int, float, float]:
    """Return the biome, then the height and the lake that it and its neighbours leave the land."""
    left, height, winner, lake = 1.0, 0.0, 0, form.lake
    for index in range(len(biomes.sea)):
        if biomes.sea[index] != (form.height < 0):
            continue
        margin = margin_of(biomes.likes, index, biomes.traits[index, _THRESHOLD], fields)
        weight = left * smoothstep(-biomes.traits[index, _BLEND], 0.0, margin)
        own = form.height + biomes.traits[index, _ROLLING] * (0.5 + 0.5 * form.hills)
        own += biomes.traits[index, _BUMPS] * min(abs(fields[RAGGED]), 1.0)
        own = own if biomes.traits[index, _LEVEL] < 0 else biomes.traits[index, _LEVEL]
        lake -= weight * form.lake * (biomes.traits[index, _LEVEL] >= 0)
        left, height, winner = left - weight, height + weight * own, index
        if margin > 0:
            break
    # Land and sea have biomes of their own, so neither may move the shore.
    inshore = smoothstep(0.0, 2.2, abs(form.height))
    return winner, mix(form.height, height + left * form.height, inshore), lake


@inlined
def is_levelled(biomes: Biomes, biome: int) -> bool:
    return biomes.traits[biome, _LEVEL] >= 0
