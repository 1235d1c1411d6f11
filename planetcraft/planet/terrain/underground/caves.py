"""Caverns, tunnels, ravines and lakes, from noise that is sampled coarsely and interpolated."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.terrain.underground import Caves
from planetcraft.jit import helper, inlined, kernel, unsigned
from planetcraft.planet.lattice import (
    CHUNK,
    CORE_LAYERS,
    LAYERS,
    SEA_LEVEL,
    Lattice,
    ground_from_grid,
    is_round,
    up_at,
)
from planetcraft.planet.noise import Fbm, fbm, fbm_at_all, mix, smoothstep, spline
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.fields import SILENCE, NoiseFactory, knots
from planetcraft.planet.vectors import Vector, advanced

_STEP = 4
_POSTS, _LEVELS = CHUNK // _STEP + 1, LAYERS // _STEP + 1
# From `_MOUTH` on, a field has one value for a whole column.
_CAVERN, _TUNNEL_A, _TUNNEL_B, _MOUTH, _RAVINE, _RAVINE_EXTENT, _LAKES, _FIELDS = range(8)
# Caves are wider than they are tall, so that their floors can be walked.
_FLATTENING = 1.6
_CAVERN_FADE = 22.0
# Past its threshold by this much, a ravine has its full width and depth.
_RAVINE_TAPER = 0.25


class CaveShapes(NamedTuple):
    caverns: Fbm
    tunnels_a: Fbm
    tunnels_b: Fbm
    mouths: Fbm
    cavern_threshold: float
    tunnel_width: float
    mouth_threshold: float
    roof: int
    lava_below: int
    lava: int
    ravines: Fbm = SILENCE
    ravine_extent: Fbm = SILENCE
    ravine_threshold: float = 1.0
    ravine_width: float = 0.0
    ravine_bottom: int = LAYERS
    lakes: Fbm = SILENCE  # caves are flooded where this is positive
    floor: Floats = knots(((0, CORE_LAYERS), (1, CORE_LAYERS)))  # by `lakes`
    water_below: int = 0
    water: int = AIR


def fit_caves(caves: Caves | None, blocks: Blocks, noises: NoiseFactory) -> CaveShapes:
    if caves is None:
        return CaveShapes(SILENCE, SILENCE, SILENCE, SILENCE, 1.0, 0.0, 1.0, LAYERS, 0, AIR)
    unscaled = noises.unscaled()
    shapes = CaveShapes(
        caverns=unscaled.noise("caverns", caves.caverns),
        tunnels_a=unscaled.noise("tunnels a", caves.tunnels),
        tunnels_b=unscaled.noise("tunnels b", caves.tunnels),
        mouths=noises.noise("mouths", caves.mouths),
        cavern_threshold=float(caves.cavern_threshold),
        tunnel_width=float(caves.tunnel_width),
        mouth_threshold=float(caves.mouth_threshold),
        roof=caves.roof,
        lava_below=caves.lava_below,
        lava=blocks.id_of("lava"),
    )
    if ravines := caves.ravines:
        shapes = shapes._replace(
            ravines=unscaled.noise("ravines", ravines.course),
            ravine_extent=unscaled.noise("ravine extent", ravines.extent),
            ravine_threshold=float(ravines.threshold),
            ravine_width=float(ravines.width),
            ravine_bottom=ravines.deepest,
        )
    if lakes := caves.lakes:
        shapes = shapes._replace(
            lakes=unscaled.noise("cave lakes", lakes.regions),
            floor=knots(lakes.floor),
            water_below=lakes.level,
            water=blocks.id_of("water"),
        )
    return shapes


def carve_caves(
    lattice: Lattice,
    shapes: CaveShapes,
    key: ChunkKey,
    heights: Ints,
    sealed: Bools,
    blocks: States,
) -> None:
    """`heights` has a border of one column, so that no cave opens sideways into the sea.

    No mouth opens where `sealed`, which has the same border, is set.
    """
    levels = min(heights.max() // _STEP + 2, _LEVELS)
    posts, profile = np.empty((_POSTS, _POSTS, _FIELDS, levels)), np.empty((_FIELDS, levels))
    _carve(lattice, shapes, key, heights, sealed, posts, profile, blocks)


@kernel
def _carve(
    lattice: Lattice,
    shapes: CaveShapes,
    key: ChunkKey,
    heights: Ints,
    sealed: Bools,
    posts: Floats,
    profile: Floats,
    blocks: States,
) -> None:
    deepest = float(LAYERS)
    for knot in shapes.floor:
        deepest = min(deepest, knot[1])
    levels = int(deepest) // _STEP, profile.shape[1]
    for a in range(_POSTS):
        for b in range(_POSTS):
            x, y = float(key.i * CHUNK + a * _STEP), float(key.j * CHUNK + b * _STEP)
            _sample_post(lattice, shapes, key.face, x, y, levels, posts[a, b], profile)
    for i in range(CHUNK):
        for j in range(CHUNK):
            _blend_posts(posts, i, j, levels, profile)
            height, column = heights[i + 1, j + 1], blocks[i, j]
            lowest = min(heights[i, j + 1], heights[i + 2, j + 1], height)
            lowest = min(lowest, heights[i + 1, j], heights[i + 1, j + 2])
            ceiling = lowest - shapes.roof
            end = height if lowest > SEA_LEVEL + 1 and not sealed[i + 1, j + 1] else ceiling
            has_mouth = profile[_MOUTH, 0] > shapes.mouth_threshold
            _carve_column(shapes, profile, end if has_mouth else ceiling, ceiling, column)
            depth = _ravine_depth(shapes, profile[_RAVINE, 0], profile[_RAVINE_EXTENT, 0])
            if depth > 0:
                column[int(mix(height, shapes.ravine_bottom, depth)) : end] = AIR


@inlined
def _ravine_depth(shapes: CaveShapes, course: float, extent: float) -> float:
    """From 0 at its rim to 1 along its middle."""
    length = min((extent - shapes.ravine_threshold) / _RAVINE_TAPER, 1.0)
    if length <= 0:
        return 0.0
    aside = course / (shapes.ravine_width * math.sqrt(length))
    return math.sqrt(length * max(1.0 - aside * aside, 0.0))


@inlined
def _noise_point(lattice: Lattice, ground: Vector, layer: int) -> Vector:
    # Layers are sampled at even steps, whatever their thickness, and never near the centre.
    lowest = -0.5 * SEA_LEVEL * _FLATTENING
    if is_round(lattice):
        lowest = max(lowest, -0.5 * lattice.radius)
    return advanced(ground, up_at(lattice, ground), lowest + layer * _FLATTENING)


@helper
def may_open(lattice: Lattice, shapes: CaveShapes, ground: Vector, layer: int) -> bool:
    """Whether a mouth could take away the ground here. The margins allow for interpolation."""
    extent = fbm(shapes.ravine_extent, ground, 0.0) + 0.05
    if (
        extent > shapes.ravine_threshold
        and abs(fbm(shapes.ravines, ground, 0.0)) < 1.5 * shapes.ravine_width
    ):
        return True
    if fbm(shapes.mouths, ground, 0.0) < shapes.mouth_threshold - 0.1:
        return False
    point = _noise_point(lattice, ground, layer)
    across, along = fbm(shapes.tunnels_a, point, 0.0), fbm(shapes.tunnels_b, point, 0.0)
    return across * across + along * along < 3.0 * shapes.tunnel_width * shapes.tunnel_width


@helper
def _sample_post(
    lattice: Lattice,
    shapes: CaveShapes,
    face: int,
    x: float,
    y: float,
    levels: tuple[int, int],
    post: Floats,
    work: Floats,
) -> None:
    ground = ground_from_grid(lattice, face, x, y)
    post[_MOUTH, 0] = fbm(shapes.mouths, ground, 0.0)
    post[_RAVINE, 0] = fbm(shapes.ravines, ground, 0.0)
    post[_RAVINE_EXTENT, 0] = fbm(shapes.ravine_extent, ground, 0.0)
    post[_LAKES, 0] = fbm(shapes.lakes, ground, 0.0)
    first, end = levels
    for at in range(end - first):
        work[0, at], work[1, at], work[2, at] = _noise_point(lattice, ground, (first + at) * _STEP)
    for field, noise in enumerate((shapes.caverns, shapes.tunnels_a, shapes.tunnels_b)):
        fbm_at_all(noise, work[:3], 0.0, work[3:], post[_CAVERN + field, first:end])


@inlined
def _blend_posts(posts: Floats, i: int, j: int, levels: tuple[int, int], profile: Floats) -> None:
    a, b = i // _STEP, j // _STEP
    u, v = (i % _STEP + 0.5) / _STEP, (j % _STEP + 0.5) / _STEP
    first, second, third, fourth = (
        posts[a, b],
        posts[a + 1, b],
        posts[a, b + 1],
        posts[a + 1, b + 1],
    )
    for field in range(_FIELDS):
        for index in range(*levels) if field < _MOUTH else range(1):
            level = unsigned(index)
            near = mix(first[field, level], second[field, level], u)
            profile[field, level] = mix(near, mix(third[field, level], fourth[field, level], u), v)


@inlined
def _carve_column(
    shapes: CaveShapes, profile: Floats, end: int, ceiling: int, column: States
) -> None:
    """Caverns stay below the layer `ceiling`, and tunnels below `end`."""
    width, floor = shapes.tunnel_width, int(spline(shapes.floor, profile[_LAKES, 0]))
    flooded_below = shapes.water_below if profile[_LAKES, 0] > 0 else 0
    for level in range(floor // _STEP, (end + _STEP - 1) // _STEP):
        low, high = unsigned(level), unsigned(level + 1)
        cavern, next_cavern = profile[_CAVERN, low], profile[_CAVERN, high]
        a, next_a = profile[_TUNNEL_A, low], profile[_TUNNEL_A, high]
        b, next_b = profile[_TUNNEL_B, low], profile[_TUNNEL_B, high]
        no_tunnel = _stays_clear(a, next_a, width) or _stays_clear(b, next_b, width)
        if no_tunnel and max(cavern, next_cavern) < shapes.cavern_threshold:
            continue
        for layer in range(max(level * _STEP, floor), min((level + 1) * _STEP, end)):
            t = (layer % _STEP + 0.5) / _STEP
            # Caverns close towards the roof in a dome, where a cut would leave a flat lid.
            closing = smoothstep(_CAVERN_FADE, 0.0, float(ceiling - layer))
            in_cavern = mix(cavern, next_cavern, t) > shapes.cavern_threshold + closing
            across, along = mix(a, next_a, t), mix(b, next_b, t)
            if (in_cavern and layer < ceiling) or across * across + along * along < width * width:
                filling = shapes.water if layer < flooded_below else AIR
                column[layer] = shapes.lava if layer < shapes.lava_below else filling


@inlined
def _stays_clear(start: float, end: float, width: float) -> bool:
    return min(start, end) > width or max(start, end) < -width
