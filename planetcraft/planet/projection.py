"""Between the pixels of a map and the ground. North is up."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.planet.lattice import Lattice, ground_from_position, is_round, up_at
from planetcraft.planet.places import east_and_north, place_from_position
from planetcraft.planet.vectors import Vector, dot, scaled, subtract


class Projection(NamedTuple):
    """With a `middle`, the plane that touches the ground there; otherwise longitude by latitude."""

    lattice: Lattice
    size: tuple[int, int]
    metres_a_pixel: float
    middle: Vector | None = None

    def grounds(self, x: Floats, y: Floats) -> Floats:
        """A point over each pixel's ground, with its axes last."""
        right, up = x - self.size[0] / 2, self.size[1] / 2 - y
        if self.middle is None:
            longitude, latitude = math.tau * right / self.size[0], math.pi * up / self.size[1]
            ring = np.cos(latitude)
            axes = ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)
            return self.lattice.radius * np.stack(axes, axis=-1)
        east, north = east_and_north(self.lattice, self.middle)
        across = np.multiply.outer(right, east) + np.multiply.outer(up, north)
        return self.metres_a_pixel * across + self.middle

    def ground_at(self, x: float, y: float) -> Vector:
        return ground_from_position(
            self.lattice, tuple(self.grounds(np.array(x), np.array(y)).tolist())
        )

    def pixel_of(self, ground: Vector) -> tuple[float, float] | None:
        """None if it is off the map."""
        (width, height), lattice = self.size, self.lattice
        if self.middle is None:
            latitude, longitude = place_from_position(lattice, ground)
            return width * (0.5 + longitude / 360), height * (0.5 - latitude / 180)
        if is_round(lattice):
            if (facing := dot(up_at(lattice, ground), up_at(lattice, self.middle))) < 1e-3:
                return None
            ground = scaled(up_at(lattice, ground), lattice.radius / facing)
        offset = scaled(subtract(ground, self.middle), 1 / self.metres_a_pixel)
        east, north = east_and_north(lattice, self.middle)
        x, y = width / 2 + dot(offset, east), height / 2 - dot(offset, north)
        return (x, y) if 0 <= x <= width and 0 <= y <= height else None


def whole_planet(lattice: Lattice, size: tuple[int, int]) -> Projection:
    return Projection(lattice, size, math.tau * lattice.radius / size[0])
