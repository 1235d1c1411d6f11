"""The cube-sphere lattice, and the flat world as one face with no edges.

Coordinate spaces (docs/lattice.md has the reasons):

    cell      (face, i, j, layer), in integers
    grid      (face, x, y): continuous i and j, so the middle of a column is at i + 0.5
    ground    the point at sea level that lies on the same vertical, in metres
    layer     continuous height: the floor of layer 128 is sea level
    position  a point in space, in metres

Only `planet/` and the vertex shaders convert between these. Code elsewhere may ask `is_round`
where the two shapes differ by design, as the sky and the level of detail do.
"""

import math
from typing import NamedTuple

from planetcraft.jit import helper
from planetcraft.limits import FLAT_REACH
from planetcraft.planet.vectors import Vector, advanced, dot, length, scaled, unit

LAYERS = 256
SEA_LEVEL = 128
CORE_LAYERS = 4
CHUNK = 16
RADIUS_PER_COLUMN = 0.7
WARP = 0.4

_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_MINUS_X, _MINUS_Y, _MINUS_Z = (-1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, -1.0)
# For each face: outward, along +i, along +j.
FACE_FRAMES = (
    (_X, _Y, _Z),
    (_Y, _MINUS_X, _Z),
    (_MINUS_X, _MINUS_Y, _Z),
    (_MINUS_Y, _X, _Z),
    (_Z, _Y, _MINUS_X),
    (_MINUS_Z, _Y, _X),
)


class Cell(NamedTuple):
    """The address of one block. On every face +i, +j and up are right-handed."""

    face: int
    i: int
    j: int
    layer: int


class Lattice(NamedTuple):
    size: int  # columns along a face; 0 in a flat world
    radius: float  # at sea level
    growth: float  # the logarithm of how much thicker each layer is than the one below


FLAT = Lattice(0, 0.0, 0.0)


def planet_lattice(size: int) -> Lattice:
    radius = RADIUS_PER_COLUMN * size
    return Lattice(size, radius, math.log1p(1 / radius))


def lattice_of(size: int) -> Lattice:
    """Size 0 is the flat world."""
    return planet_lattice(size) if size else FLAT


def has_cell(lattice: Lattice, cell: Cell) -> bool:
    """Whether a block can be stored there."""
    across = range(lattice.size) if lattice.size else range(-2 * FLAT_REACH, 2 * FLAT_REACH)
    faces = range(6 if lattice.size else 1)
    return cell.face in faces and cell.i in across and cell.j in across and 0 <= cell.layer < LAYERS


@helper
def is_round(lattice: Lattice) -> bool:
    return lattice.size > 0


@helper
def curvature(lattice: Lattice) -> float:
    """Of the sea: one over its radius, and 0 where it is flat."""
    return 1.0 / lattice.radius if is_round(lattice) else 0.0


@helper
def _warp(a: float) -> float:
    # Algebraic, so exactly 1 on the rim and the same on every CPU.
    return a / math.sqrt(1.0 + WARP * (1.0 - a * a))


@helper
def _unwarp(u: float) -> float:
    return u * math.sqrt((1.0 + WARP) / (1.0 + WARP * u * u))


@helper
def face_coordinate(lattice: Lattice, grid: float) -> float:
    """Where a grid line meets the cube, which runs from -1 to 1."""
    return _warp(2.0 * grid / lattice.size - 1.0)


@helper
def face_toward(direction: Vector) -> int:
    x, y, z = abs(direction[0]), abs(direction[1]), abs(direction[2])
    if x >= y and x >= z:
        return 0 if direction[0] >= 0 else 2
    if y >= z:
        return 1 if direction[1] >= 0 else 3
    return 4 if direction[2] >= 0 else 5


@helper
def ground_from_grid(lattice: Lattice, face: int, x: float, y: float) -> Vector:
    if not is_round(lattice):
        return float(x), float(y), float(SEA_LEVEL)
    outward, along_i, along_j = FACE_FRAMES[face]
    u, v = face_coordinate(lattice, x), face_coordinate(lattice, y)
    return scaled(unit(advanced(advanced(outward, along_i, u), along_j, v)), lattice.radius)


@helper
def up_at(lattice: Lattice, position: Vector) -> Vector:
    distance = length(position) if is_round(lattice) else 0.0
    return scaled(position, 1.0 / distance) if distance > 0 else _Z


@helper
def grid_from_position(lattice: Lattice, position: Vector) -> tuple[int, float, float]:
    if not is_round(lattice):
        return 0, position[0], position[1]
    up = up_at(lattice, position)
    face = face_toward(up)
    x, y = _grid_toward(lattice, face, up)
    return face, x, y


@helper
def _grid_toward(lattice: Lattice, face: int, up: Vector) -> tuple[float, float]:
    outward, along_i, along_j = FACE_FRAMES[face]
    depth, half = max(dot(up, outward), 1e-9), lattice.size / 2
    u, v = dot(up, along_i) / depth, dot(up, along_j) / depth
    return (_unwarp(u) + 1.0) * half, (_unwarp(v) + 1.0) * half


def offset_in_cell(lattice: Lattice, cell: Cell, position: Vector) -> Vector:
    """Along the cell's own axes, from 0 to 1 within it. The position may be on another face."""
    x, y = position[:2]
    if is_round(lattice):
        x, y = _grid_toward(lattice, cell.face, up_at(lattice, position))
    return x - cell.i, y - cell.j, layer_from_position(lattice, position) - cell.layer


@helper
def ground_from_position(lattice: Lattice, position: Vector) -> Vector:
    if is_round(lattice):
        return scaled(up_at(lattice, position), lattice.radius)
    return position[0], position[1], float(SEA_LEVEL)


@helper
def scale_at(lattice: Lattice, layer: float) -> float:
    """Metres per layer, and per column, relative to sea level."""
    return math.exp((layer - SEA_LEVEL) * lattice.growth)


@helper
def altitude_from_layer(lattice: Lattice, layer: float) -> float:
    """Metres above sea level."""
    if is_round(lattice):
        return lattice.radius * math.expm1((layer - SEA_LEVEL) * lattice.growth)
    return float(layer - SEA_LEVEL)


@helper
def layer_from_altitude(lattice: Lattice, altitude: float) -> float:
    if is_round(lattice):
        # The centre itself is endlessly many layers down.
        share = max(altitude / lattice.radius, -1.0 + 1e-12)
        return SEA_LEVEL + math.log1p(share) / lattice.growth
    return SEA_LEVEL + altitude


@helper
def position_from_ground(lattice: Lattice, ground: Vector, layer: float) -> Vector:
    return advanced(ground, up_at(lattice, ground), altitude_from_layer(lattice, layer))


@helper
def position_from_grid(lattice: Lattice, face: int, x: float, y: float, layer: float) -> Vector:
    return position_from_ground(lattice, ground_from_grid(lattice, face, x, y), layer)


@helper
def altitude_from_position(lattice: Lattice, position: Vector) -> float:
    if is_round(lattice):
        return length(position) - lattice.radius
    return position[2] - SEA_LEVEL


@helper
def layer_from_position(lattice: Lattice, position: Vector) -> float:
    if is_round(lattice):
        return layer_from_altitude(lattice, altitude_from_position(lattice, position))
    return position[2]


@helper
def column_from_position(lattice: Lattice, position: Vector) -> tuple[int, int, int]:
    face, x, y = grid_from_position(lattice, position)
    i, j = math.floor(x), math.floor(y)
    if is_round(lattice):
        # A point exactly on a seam belongs to the face that claimed it.
        i, j = min(max(i, 0), lattice.size - 1), min(max(j, 0), lattice.size - 1)
    return face, i, j


@helper
def cell_from_position(lattice: Lattice, position: Vector) -> Cell:
    face, i, j = column_from_position(lattice, position)
    return Cell(face, i, j, math.floor(layer_from_position(lattice, position)))


@helper
def center_of(lattice: Lattice, cell: Cell) -> Vector:
    return position_from_grid(lattice, cell.face, cell.i + 0.5, cell.j + 0.5, cell.layer + 0.5)
