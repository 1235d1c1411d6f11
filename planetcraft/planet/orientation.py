"""Between the angles that a view has against a body's up, and axes that need no up."""

import math
from typing import NamedTuple

from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    leveled,
    pitched,
    scaled,
    unit,
)


class Angles(NamedTuple):
    forward: Vector  # level
    pitch: float
    roll: float  # positive where the right side is the higher


class Orientation(NamedTuple):
    gaze: Vector
    right: Vector

    def turned(self, rightward: float, upward: float) -> "Orientation":
        """About its own axes."""
        gaze = turned_toward(self.gaze, self.right, rightward)
        right = turned_toward(self.right, self.gaze, -rightward)
        return Orientation(turned_toward(gaze, cross(right, gaze), upward), right)

    def angles(self, up: Vector) -> Angles:
        level = leveled(self.gaze, up)
        forward = unit(level if length(level) > 1e-9 else cross(up, self.right))
        right = cross(forward, up)
        roll = math.atan2(dot(self.right, cross(right, self.gaze)), dot(self.right, right))
        return Angles(forward, math.atan2(dot(self.gaze, up), length(level)), roll)


def orientation_of(up: Vector, forward: Vector, pitch: float, roll: float) -> Orientation:
    gaze, right = pitched(forward, up, pitch), cross(forward, up)
    return Orientation(gaze, turned_toward(right, cross(right, gaze), roll) if roll else right)


def turned_toward(axis: Vector, other: Vector, angle: float) -> Vector:
    """The two are of unit length, and square to each other."""
    return advanced(scaled(axis, math.cos(angle)), other, math.sin(angle))
