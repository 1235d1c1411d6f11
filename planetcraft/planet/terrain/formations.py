"""Mesas, canyons, cliffs, fjords, ice and great rivers: a profile laid along a noise's contours.

Each is a floor or a ceiling for the height. Outside its region its noise is pushed off the end of
the profile, so it narrows to nothing and keeps its shape, where a blend would melt it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats, Ints
from planetcraft.content.recipe import Recipe
from planetcraft.content.terrain.land import Formation
from planetcraft.jit import helper, inlined
from planetcraft.planet.lattice import Lattice, up_at
from planetcraft.planet.noise import Fbm, fbm, mix, smoothstep, spline
from planetcraft.planet.terrain.biomes import ALTITUDE, RAGGED, likes_table, margin_of, scores_of
from planetcraft.planet.terrain.fields import FORMATIONS, NoiseFactory, Probe, noise_in, sample
from planetcraft.planet.vectors import Vector, advanced, cross, length, unit

NO_FORMATION = 255
_THRESHOLD, _LOWEST, _HIGHEST, _FADE, _CARVES, _FOLDED, _ROLLING, _UNDERCUT, _COARSEST, _BIOME = (
    range(10)
)
_NEVER = 1e9
# How far a noise is pushed for each layer that the land lies outside a formation's heights.
_PUSH_A_LAYER = 0.14
_LOWEST_NOISE = -1.1
# In layers: the least change that a place is named for, and the thinnest lip over an undercut.
_NOTABLE, _LIP = 3.0, 3.0


class Formations(NamedTuple):
    likes: Floats  # [formation, field]
    traits: Floats  # [formation, trait]
    profiles: Floats  # the knots of all
    starts: Ints  # [formation]


class Formed(NamedTuple):
    height: float
    biome: int
    formation: int
    floor: float  # under an overhang, the gap from `floor` to `roof`; elsewhere they are equal
    roof: float


def formation_noises(formations: Sequence[Formation], noises: NoiseFactory) -> list[Fbm]:
    return [noises.noise(f"formation {it.name}", it.noise) for it in formations]


def fit_formations(recipe: Recipe, size: float, samples: Floats) -> Formations:
    """`samples` are the fields, as [sample, field], at points spread evenly over the world."""
    formations, altitudes, traits = recipe.formations, samples[:, ALTITUDE], []
    likes = likes_table([it.likes for it in formations])
    for it, its_likes in zip(formations, likes, strict=True):
        suited = (it.heights[0] <= altitudes) & (altitudes <= it.heights[1])
        ranked = np.sort(scores_of(its_likes, samples)[suited])
        wanted = round(it.share * len(samples))
        threshold = ranked[-wanted - 1] if wanted < len(ranked) else -_NEVER
        shape = (
            it.fade,
            it.carves,
            it.folded,
            it.rolling,
            it.undercut,
            it.coarsest if size >= it.from_size else -1,
            recipe.biome_number(it.biome),
        )
        traits.append((threshold, *it.heights, *shape))
    return Formations(
        likes,
        np.array(traits, np.float64).reshape(-1, _BIOME + 1),
        np.array([knot for it in formations for knot in it.profile], np.float64).reshape(-1, 2),
        np.cumsum([0, *(len(it.profile) for it in formations)], dtype=np.int32),
    )


def highest_formation(formations: Sequence[Formation]) -> float:
    tops = (height + it.rolling for it in formations if not it.carves for _, height in it.profile)
    return max(tops, default=0.0)


@inlined
def formed(
    lattice: Lattice,
    table: Formations,
    probe: Probe,
    fields: tuple[float, ...],
    hills: float,
    land: Formed,
) -> Formed:
    height, biome, formation, floor, roof = land
    traits, altitude = table.traits, fields[ALTITUDE]
    for row in range(len(traits)):
        end = table.profiles[table.starts[row + 1] - 1, 0]
        most = end if traits[row, _FOLDED] else end - _LOWEST_NOISE
        outside = max(traits[row, _LOWEST] - altitude, altitude - traits[row, _HIGHEST], 0.0)
        push = _PUSH_A_LAYER * outside
        if push >= most or probe.spacing > traits[row, _COARSEST]:
            continue
        push += traits[row, _FADE] * max(
            -margin_of(table.likes, row, traits[row, _THRESHOLD], fields), 0.0
        )
        if push >= most:
            continue
        value = sample(probe, FORMATIONS + row)
        value = push + (abs(value) if traits[row, _FOLDED] else value)
        if value >= end:
            continue
        profile = table.profiles[table.starts[row] : table.starts[row + 1]]
        own = spline(profile, value) + traits[row, _ROLLING] * hills
        rise = own - height
        acts = rise < 0 if traits[row, _CARVES] else rise > 0
        if traits[row, _BIOME] >= 0 and (acts or height >= 0):
            biome = int(traits[row, _BIOME])
        if not acts:
            continue
        reach = traits[row, _UNDERCUT] * smoothstep(-0.2, 0.5, fields[RAGGED])
        if reach > 0 and push == 0 and probe.spacing == 0:
            brink = _brink(profile)
            if value > brink:
                # The foot of the cliff is worn away too, or it would wall the overhang in.
                own = mix(own, height, min(reach, 1.0))
            elif rise > 2 * _LIP:
                noise = noise_in(probe.noises, FORMATIONS + row)
                inward = _blocks_inside(lattice, noise, probe.ground, value, brink) / reach
                floor, roof = height, mix(own - _LIP, height, min(inward * inward, 1.0))
        height, formation = own, row if abs(rise) > _NOTABLE else formation
    return Formed(height, biome, formation, floor, roof)


@helper
def _brink(profile: Floats) -> float:
    """The noise at the top of a profile's outermost cliff, which its last two knots make."""
    return float(profile[len(profile) - 2, 0])


@helper
def _blocks_inside(
    lattice: Lattice, noise: Fbm, ground: Vector, value: float, brink: float
) -> float:
    """By the slope. That is 0 in the middle of a lone stack, which so keeps a stem to stand on."""
    up = up_at(lattice, ground)
    first = unit(cross(up, (0.6, 0.64, 0.48)))
    along = fbm(noise, advanced(ground, first, 1.0), 0.0) - value
    across = fbm(noise, advanced(ground, cross(up, first), 1.0), 0.0) - value
    return (brink - value) / (length((along, across, 0.0)) + 1e-9)
