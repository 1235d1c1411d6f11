"""Gives the shaders the values that they place a chunk or a far tile with."""

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.meshing.far import Node, span_of
from planetcraft.meshing.layout import FAR_CELLS
from planetcraft.planet.lattice import (
    CHUNK,
    FACE_FRAMES,
    Lattice,
    curvature,
    ground_from_grid,
    ground_from_position,
    is_round,
    up_at,
)
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.vectors import Vector, dot, scaled, subtract
from planetcraft.render.gl.uniforms import FrameUniforms

_LARGEST_WARPED = 4096
# Corners are rounded to this, so that sums along a shared edge are exact in either order.
_GRAIN = 1 / 512
_ANCHOR_STEP = 32.0


def _is_warped(lattice: Lattice) -> bool:
    return 0 < lattice.size <= _LARGEST_WARPED


def lattice_switches(lattice: Lattice) -> tuple[str, ...]:
    return ("WARPED",) if _is_warped(lattice) else ()


def anchor_for(lattice: Lattice, eye: Vector) -> Vector:
    """The point that placements are measured from, so that 32 bits are enough for them."""
    if _is_warped(lattice):
        return 0.0, 0.0, 0.0
    x, y, z = ground_from_position(lattice, eye)
    return x - x % _ANCHOR_STEP, y - y % _ANCHOR_STEP, z - z % _ANCHOR_STEP


def chunk_corners(lattice: Lattice, key: ChunkKey) -> Floats:
    """At sea level, anticlockwise from the first column."""
    grid = (((key.i + a) * CHUNK, (key.j + b) * CHUNK) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1)))
    return np.array([ground_from_grid(lattice, key.face, x, y) for x, y in grid])


def chunk_placement(lattice: Lattice, key: ChunkKey, dryness: Floats) -> Floats:
    """A chunk's `placement`, as [column, row], before the anchor is taken off."""
    placement = np.zeros((4, 4))
    if _is_warped(lattice):
        placement[:3, :3] = FACE_FRAMES[key.face]
        placement[3, :2] = key.i * CHUNK, key.j * CHUNK
    else:
        placement[:, :3] = np.round(chunk_corners(lattice, key) / _GRAIN) * _GRAIN
    placement[:, 3] = dryness[(0, 1, 1, 0), (0, 0, 1, 1)]
    return placement


def tile_placement(lattice: Lattice, node: Node, texels: int) -> Floats:
    """A tile's `placement` in `far.vert`, as [column, row], before the anchor is taken off."""
    span, (outward, along_i, along_j) = span_of(node.level), FACE_FRAMES[node.face]
    x, y = (node.i + 0.5) * span, (node.j + 0.5) * span
    middle = ground_from_grid(lattice, node.face, x, y)
    if not is_round(lattice):
        return np.array(
            [(*middle, texels), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, span / FAR_CELLS)]
        )
    up, across = up_at(lattice, middle), 2 / lattice.size
    shrink = dot(up, outward)
    return np.array(
        [
            (*middle, texels),
            (*scaled(along_i, shrink), x * across - 1),
            (*scaled(along_j, shrink), y * across - 1),
            (*up, span / FAR_CELLS * across),
        ]
    )


def set_lattice(uniforms: FrameUniforms, lattice: Lattice, eye: Vector) -> None:
    anchor, curved = anchor_for(lattice, eye), is_round(lattice)
    uniforms.set(
        anchor=subtract(anchor, eye),
        anchor_up=scaled(anchor, 1 / lattice.radius) if curved else up_at(lattice, eye),
        size=lattice.size,
        curvature=curvature(lattice),
        radius=lattice.radius,
        growth=lattice.growth,
        sea_thickness=lattice.radius * lattice.growth if curved else 1,
    )
