"""Caverns and winding tunnels, carved from 3D noise that is sampled coarsely and interpolated."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.recipe import Caves
from planetcraft.jit import helper, inlined, kernel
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
from planetcraft.planet.noise import Fbm, fbm, mix, smoothstep
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.fields import SILENCE, NoiseFactory
from planetcraft.planet.vectors import Vector, advanced

_STEP = 4
_POSTS, _LEVELS = CHUNK // _STEP + 1, LAYERS // _STEP + 1
_CAVERN, _TUNNEL_A, _TUNNEL_B, _MOUTH = range(4)
# Caves are wider than they are tall, so that their floors can be walked.
_FLATTENING = 1.6
_CAVERN_FADE = 22.0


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


def fit_caves(caves: Caves | None, blocks: Blocks, noises: NoiseFactory) -> CaveShapes:
    if caves is None:
        return CaveShapes(SILENCE, SILENCE, SILENCE, SILENCE, 1.0, 0.0, 1.0, LAYERS, 0, AIR)
    # A player is the same size on every planet, so caves are too.
    unscaled = noises._replace(scale=1.0)
    return CaveShapes(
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
    posts, profile = np.empty((_POSTS, _POSTS, 4, levels)), np.empty((4, levels))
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
    levels = profile.shape[1]
    for a in range(_POSTS):
        for b in range(_POSTS):
            x, y = key.i * CHUNK + a * _STEP, key.j * CHUNK + b * _STEP
            _sample_post(lattice, shapes, key.face, float(x), float(y), levels, posts[a, b])
    for i in range(CHUNK):
        for j in range(CHUNK):
            _blend_posts(posts, i, j, levels, profile)
            lowest = min(heights[i, j + 1], heights[i + 2, j + 1], heights[i + 1, j + 1])
            lowest = min(lowest, heights[i + 1, j], heights[i + 1, j + 2])
            opens = lowest > SEA_LEVEL + 1 and profile[_MOUTH, 0] > shapes.mouth_threshold
            end = (
                heights[i + 1, j + 1]
                if opens and not sealed[i + 1, j + 1]
                else lowest - shapes.roof
            )
            _carve_column(shapes, profile, end, lowest - shapes.roof, blocks[i, j])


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
    if fbm(shapes.mouths, ground, 0.0) < shapes.mouth_threshold - 0.1:
        return False
    point = _noise_point(lattice, ground, layer)
    across, along = fbm(shapes.tunnels_a, point, 0.0), fbm(shapes.tunnels_b, point, 0.0)
    return across * across + along * along < 3.0 * shapes.tunnel_width * shapes.tunnel_width


@helper
def _sample_post(
    lattice: Lattice, shapes: CaveShapes, face: int, x: float, y: float, levels: int, post: Floats
) -> None:
    ground = ground_from_grid(lattice, face, x, y)
    post[_MOUTH, 0] = fbm(shapes.mouths, ground, 0.0)
    for level in range(levels):
        point = _noise_point(lattice, ground, level * _STEP)
        post[_CAVERN, level] = fbm(shapes.caverns, point, 0.0)
        post[_TUNNEL_A, level] = fbm(shapes.tunnels_a, point, 0.0)
        post[_TUNNEL_B, level] = fbm(shapes.tunnels_b, point, 0.0)


@inlined
def _blend_posts(posts: Floats, i: int, j: int, levels: int, profile: Floats) -> None:
    a, b = i // _STEP, j // _STEP
    u, v = (i % _STEP + 0.5) / _STEP, (j % _STEP + 0.5) / _STEP
    first, second, third, fourth = (
        posts[a, b],
        posts[a + 1, b],
        posts[a, b + 1],
        posts[a + 1, b + 1],
    )
    for field in range(4):
        for level in range(1 if field == _MOUTH else levels):
            near = mix(first[field, level], second[field, level], u)
            profile[field, level] = mix(near, mix(third[field, level], fourth[field, level], u), v)


@inlined
def _carve_column(
    shapes: CaveShapes, profile: Floats, end: int, ceiling: int, column: States
) -> None:
    """Caverns stay below the layer `ceiling`, and tunnels below `end`."""
    width = shapes.tunnel_width
    for level in range(CORE_LAYERS // _STEP, (end + _STEP - 1) // _STEP):
        cavern, next_cavern = profile[_CAVERN, level], profile[_CAVERN, level + 1]
        a, next_a = profile[_TUNNEL_A, level], profile[_TUNNEL_A, level + 1]
        b, next_b = profile[_TUNNEL_B, level], profile[_TUNNEL_B, level + 1]
        no_tunnel = _stays_clear(a, next_a, width) or _stays_clear(b, next_b, width)
        if no_tunnel and max(cavern, next_cavern) < shapes.cavern_threshold:
            continue
        for layer in range(level * _STEP, min((level + 1) * _STEP, end)):
            t = (layer % _STEP + 0.5) / _STEP
            # Caverns close towards the roof in a dome, where a cut would leave a flat lid.
            closing = smoothstep(_CAVERN_FADE, 0.0, float(ceiling - layer))
            in_cavern = mix(cavern, next_cavern, t) > shapes.cavern_threshold + closing
            across, along = mix(a, next_a, t), mix(b, next_b, t)
            if (in_cavern and layer < ceiling) or across * across + along * along < width * width:
                column[layer] = shapes.lava if layer < shapes.lava_below else AIR


@inlined
def _stays_clear(start: float, end: float, width: float) -> bool:
    return min(start, end) > width or max(start, end) < -width
