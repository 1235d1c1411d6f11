"""Meshes far land: a tile of sixteen by sixteen big blocks, with a finer picture laid over it.

A tile has four quarters, each of which is drawn until a finer tile or a chunk takes its place.
Every quarter is ringed by a deep skirt, so no gap shows whatever lies beside it.
"""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bytes, Floats, Ints, Pixels, States, Words
from planetcraft.content.sides import CORNERS, SIDE_STEPS, TOP, WALLS
from planetcraft.jit import helper, kernel
from planetcraft.meshing import layout
from planetcraft.meshing.layout import FAR_CELLS, FAR_GRAIN, FAR_SEA, FAR_WATER, put
from planetcraft.planet.lattice import (
    CHUNK,
    SEA_LEVEL,
    Lattice,
    altitude_from_layer,
    ground_from_grid,
)
from planetcraft.planet.vectors import Vector, length, subtract

_HALF = FAR_CELLS // 2
# A wall shares its top edge exactly. Its foot flares, and is deeper by this share of a cell, which
# closes the pinholes of T-junctions.
_FOOTING = 0.3
# The finest tiles lie beside chunks, and close the ends of their ravines.
_BELOW_RAVINES = SEA_LEVEL - 48.0
# Level with the average of the waves.
_SINK = 0.08
# A level quarter is drawn in as few pieces as keep each within this share of a face.
_LARGEST_PIECE = 1 / 96


class Node(NamedTuple):
    """A square of 2 ** level by 2 ** level chunks, counted in squares of that size."""

    level: int
    face: int
    i: int
    j: int


@helper
def span_of(level: int) -> int:
    return CHUNK << level


class Overview(NamedTuple):
    """What shows of a node from above, as [i, j] arrays."""

    surface: Ints  # the layer above the highest block or liquid
    top: States  # the highest block that is not water
    color: Pixels  # of that, or the mean of all that a sample stands for
    depth: Ints  # of the water over it
    glow: Bytes  # block light
    built: Bytes  # 1 where the land stands out enough that it must not be averaged away
    deck: Ints  # [(bottom, top), i, j]: the layers of anything that was built in the air above that


class FarTile(NamedTuple):
    node: Node
    quads: Words  # [quad, corner, word]
    starts: Ints  # [quarter]: its first quad; the last entry is the total
    bounds: Floats  # [quarter, (ground x, y, z, spread, lowest altitude, highest altitude)]
    picture: Pixels  # [i, j, rgba]


class _TileBuilder(NamedTuple):
    lattice: Lattice
    node: Node
    heights: Floats  # [i, j], in layers
    decks: Floats  # [(bottom, top), i, j]
    walls: Pixels  # [i, j, rgb]
    quads: Words


def mesh_far(lattice: Lattice, colors: Pixels, node: Node, overview: Overview) -> FarTile:
    picture = _picture(node, overview)
    # A far wall stands for a slope of many small steps, so it is part tread and part riser.
    blend = 0.5 * colors[overview.top, 0] + 0.45 * picture[..., :3]
    walls = _by_cell(blend).mean(axis=2).astype(np.uint8)
    quads = np.empty((11 * FAR_CELLS**2, 4, 2), np.uint32)
    heights = _heights(node, overview)
    bottoms, tops = map(_by_cell, overview.deck)
    decks = np.array([np.where(tops > 0, bottoms, np.inf).min(axis=2), tops.max(axis=2)])
    builder = _TileBuilder(lattice, node, heights, decks, walls, quads)
    starts, bounds = np.zeros(5, np.int32), np.empty((4, 6))
    _write_quarters(builder, float((overview.surface - overview.depth).min()), starts, bounds)
    return FarTile(node, quads[: starts[-1]].copy(), starts, bounds, picture)


def _by_cell(samples: Floats | Ints) -> Floats:
    """Regroup [i, j, ...] as [cell i, cell j, sample, ...]."""
    across, rest = len(samples) // FAR_CELLS, samples.shape[2:]
    grouped = samples.reshape(FAR_CELLS, across, FAR_CELLS, across, *rest).swapaxes(1, 2)
    return np.asarray(grouped.reshape(FAR_CELLS, FAR_CELLS, across * across, *rest), np.float64)


def _heights(node: Node, overview: Overview) -> Floats:
    samples = _by_cell(overview.surface - SEA_LEVEL)
    # An islet would lift all the water in its cell, and show as a wall that stands out at sea.
    is_water = _by_cell(np.minimum(overview.depth, 1)).mean(axis=2) > 0.5
    heights = np.where(is_water, np.median(samples, axis=2), samples.mean(axis=2))
    if overview.built.any():
        standing_out = np.abs(samples - heights[..., None]) * _by_cell(
            overview.built.astype(np.int32)
        )
        boldest = np.take_along_axis(samples, standing_out.argmax(axis=2)[..., None], 2)[..., 0]
        heights = np.where(standing_out.any(axis=2), boldest, heights)
    # A step lower than this would be thinner than a pixel.
    step = max(2**node.level // 16, 1)
    return np.asarray(SEA_LEVEL - _SINK + np.floor(heights / step + 0.5) * step, np.float64)


def _picture(node: Node, overview: Overview) -> Pixels:
    spacing = span_of(node.level) / len(overview.surface)
    # Stands in for the ambient occlusion that darkens the foot of each step.
    slope = np.hypot(*np.gradient(overview.surface)) / spacing
    picture = np.empty((*slope.shape, 4), np.uint8)
    picture[..., :3] = overview.color * (1 - 0.16 * np.minimum(slope, 1))[..., None]
    water = np.minimum(FAR_WATER + 4 * overview.depth, 255)
    picture[..., 3] = np.where(overview.depth > 0, water, overview.glow)
    return picture


@kernel
def _write_quarters(builder: _TileBuilder, lowest: float, starts: Ints, bounds: Floats) -> None:
    lattice, node, cell = builder.lattice, builder.node, 1 << builder.node.level
    floor = min(lowest, SEA_LEVEL) - 2.0 * cell - 6.0
    if node.level == 1:
        floor = min(floor, _BELOW_RAVINES)
    count = 0
    for quarter in range(4):
        first_i, first_j = quarter // 2 * _HALF, quarter % 2 * _HALF
        low, high = math.inf, -math.inf
        for i in range(first_i, first_i + _HALF):
            for j in range(first_j, first_j + _HALF):
                low, high = min(low, builder.heights[i, j]), max(high, builder.heights[i, j])
        piece, largest = 1, _LARGEST_PIECE * lattice.size if lattice.size else math.inf
        while low == high and piece < _HALF and 2 * piece * cell <= largest:
            piece *= 2
        # Tops first, so that the depth test rejects the buried part of each wall.
        for side in range(TOP, -1, -1):
            if side == TOP or side < WALLS:
                count = _write_side(builder, count, (first_i, first_j), piece, side, floor)
        for i in range(first_i, first_i + _HALF):
            for j in range(first_j, first_j + _HALF):
                if builder.decks[1, i, j] > builder.heights[i, j] + 0.5:
                    high = max(high, builder.decks[1, i, j])
                    for side in range(6):
                        _write_quad(
                            builder,
                            count + side,
                            (i, j),
                            1,
                            side,
                            (builder.decks[0, i, j], builder.decks[1, i, j]),
                        )
                    count += 6
        starts[quarter + 1] = count
        middle = ground_in_tile(lattice, node, first_i + _HALF / 2, first_j + _HALF / 2)
        spread = 0.0
        for corner in range(4):
            at = ground_in_tile(
                lattice,
                node,
                first_i + corner // 2 * 1.0 * _HALF,
                first_j + corner % 2 * 1.0 * _HALF,
            )
            spread = max(spread, length(subtract(at, middle)))
        bounds[quarter, 0], bounds[quarter, 1], bounds[quarter, 2] = middle
        bounds[quarter, 3] = spread
        bounds[quarter, 4] = altitude_from_layer(lattice, min(low, lowest))
        bounds[quarter, 5] = altitude_from_layer(lattice, high)


@helper
def ground_in_tile(lattice: Lattice, node: Node, i: float, j: float) -> Vector:
    cell = 1 << node.level
    x, y = (node.i * FAR_CELLS + i) * cell, (node.j * FAR_CELLS + j) * cell
    return ground_from_grid(lattice, node.face, x, y)


@helper
def _write_side(
    builder: _TileBuilder, count: int, first: tuple[int, int], piece: int, side: int, floor: float
) -> int:
    """Add one quarter's quads that face `side` to the first `count`. Return the new count."""
    for i in range(first[0], first[0] + _HALF, piece):
        for j in range(first[1], first[1] + _HALF, piece):
            a, b = i + SIDE_STEPS[side][0] * piece, j + SIDE_STEPS[side][1] * piece
            inside = first[0] <= a < first[0] + _HALF and first[1] <= b < first[1] + _HALF
            foot = builder.heights[a, b] if inside else floor
            if side == TOP or foot < builder.heights[i, j]:
                _write_quad(
                    builder,
                    count,
                    (i, j),
                    piece,
                    side,
                    (foot - _FOOTING * (1 << builder.node.level), builder.heights[i, j]),
                )
                count += 1
    return count


@helper
def _write_quad(
    builder: _TileBuilder,
    number: int,
    cell: tuple[int, int],
    piece: int,
    side: int,
    layers: tuple[float, float],
) -> None:
    i, j = cell
    red, green, blue = (
        builder.walls[i, j, 0] >> 2,
        builder.walls[i, j, 1] >> 2,
        builder.walls[i, j, 2] >> 2,
    )
    attributes = (
        put(layout.FAR_RED, red) | put(layout.FAR_GREEN, green) | put(layout.FAR_BLUE, blue)
    )
    is_bank = side < WALLS and layers[1] > SEA_LEVEL
    attributes |= put(layout.FAR_SIDE, side) | put(layout.FAR_BANK, int(is_bank))
    for corner in range(4):
        a, b, up = CORNERS[side, corner, 0], CORNERS[side, corner, 1], CORNERS[side, corner, 2]
        along = 1 if up or side >= WALLS else 2 * (a if side & 1 else b)
        altitude = FAR_SEA + round(altitude_from_layer(builder.lattice, layers[up]) / FAR_GRAIN)
        words = builder.quads[number, corner]
        words[0] = attributes | put(layout.FAR_I, i + a * piece) | put(layout.FAR_J, j + b * piece)
        words[1] = put(layout.FAR_ALONG, along) | put(layout.FAR_ALTITUDE, altitude)
