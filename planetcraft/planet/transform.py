"""From one body's axes to another's."""

from typing import NamedTuple

from planetcraft.planet.vectors import Vector, add, advanced, dot, scaled


class Transform(NamedTuple):
    """A turn and a shift. Its fields are the source's axes and centre, as the target has them."""

    x: Vector
    y: Vector
    z: Vector
    origin: Vector

    def direction(self, source: Vector) -> Vector:
        return advanced(advanced(scaled(self.x, source[0]), self.y, source[1]), self.z, source[2])

    def point(self, source: Vector) -> Vector:
        return add(self.direction(source), self.origin)

    def inverse(self) -> "Transform":
        x, y, z, origin = self
        first, second, third = zip(x, y, z, strict=True)
        return Transform(first, second, third, (-dot(x, origin), -dot(y, origin), -dot(z, origin)))


IDENTITY = Transform((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, 0.0))
