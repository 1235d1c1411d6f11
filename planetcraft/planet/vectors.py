"""Three floats as a tuple, the one vector type that kernels and plain Python can share."""

import math
from typing import Any

from planetcraft.jit import helper

Vector = tuple[float, float, float]


@helper
def vector_of(row: Any) -> Vector:
    return row[0], row[1], row[2]


@helper
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@helper
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def scaled(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@helper
def advanced(start: Vector, direction: Vector, distance: float) -> Vector:
    x, y, z = direction
    return start[0] + x * distance, start[1] + y * distance, start[2] + z * distance


@helper
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def length(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@helper
def unit(a: Vector) -> Vector:
    return scaled(a, 1.0 / length(a))


@helper
def leveled(a: Vector, up: Vector) -> Vector:
    """The part of `a` that is square to the unit vector `up`."""
    return advanced(a, up, -dot(a, up))


def pitched(forward: Vector, up: Vector, pitch: float) -> Vector:
    """Raise the level unit vector `forward` by `pitch` radians."""
    return advanced(scaled(forward, math.cos(pitch)), up, math.sin(pitch))
