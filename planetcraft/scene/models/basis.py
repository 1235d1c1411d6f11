"""Where a model is in the world, for kernels and plain Python alike."""

import math
from typing import Any, NamedTuple

from planetcraft.jit import helper
from planetcraft.planet.lattice import Lattice, position_from_ground, scale_at, up_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    leveled,
    scaled,
    subtract,
    unit,
    vector_of,
)


class Basis(NamedTuple):
    """An origin, and axes that are each as long as the model's unit."""

    origin: Vector
    right: Vector
    ahead: Vector
    up: Vector


ORIGIN = 0.0, 0.0, 0.0
UPRIGHT = Basis(ORIGIN, (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@helper
def basis_at(origin: Vector, ahead: Vector, up: Vector, scale: float) -> Basis:
    return Basis(origin, scaled(cross(ahead, up), scale), scaled(ahead, scale), scaled(up, scale))


@helper
def entity_basis(lattice: Lattice, row: Any, progress: float, size: float, lift: float) -> Basis:
    """At its feet, raised by `lift` layers, `progress` of the way through the last tick."""
    last = vector_of(row["last_ground"])
    ground = advanced(last, subtract(vector_of(row["ground"]), last), progress)
    layer = mix(row["last_layer"], row["layer"], progress) + lift
    feet, scale = position_from_ground(lattice, ground, layer), scale_at(lattice, layer) * size
    return basis_at(feet, vector_of(row["forward"]), up_at(lattice, ground), scale)


@helper
def parked_heading(up: Vector) -> Vector:
    """The way that a rocket faces, so that it does not turn as it is boarded or left."""
    return unit(leveled((1.0, 0.0, 0.37), up))


@helper
def rotated(basis: Basis, pivot: Vector, angles: Vector) -> Basis:
    """To the left, then nose up, then right side up."""
    origin, right, ahead, up = basis
    right, ahead = _toward(right, ahead, angles[0])
    ahead, up = _toward(ahead, up, angles[1])
    right, up = _toward(right, up, angles[2])
    shift = subtract(along(basis, pivot), along(Basis(origin, right, ahead, up), pivot))
    return Basis(add(origin, shift), right, ahead, up)


@helper
def moved(basis: Basis, by: Vector, scale: float) -> Basis:
    """Along its own axes, which are then scaled."""
    origin, right, ahead, up = basis
    origin = add(origin, along(basis, by))
    return Basis(origin, scaled(right, scale), scaled(ahead, scale), scaled(up, scale))


@helper
def along(basis: Basis, by: Vector) -> Vector:
    return advanced(advanced(scaled(basis.right, by[0]), basis.ahead, by[1]), basis.up, by[2])


@helper
def _toward(first: Vector, second: Vector, angle: float) -> tuple[Vector, Vector]:
    """Turn two axes in their plane, the first towards the second."""
    if angle == 0:
        return first, second
    cosine, sine = math.cos(angle), math.sin(angle)
    return (
        advanced(scaled(first, cosine), second, sine),
        advanced(scaled(second, cosine), first, -sine),
    )
