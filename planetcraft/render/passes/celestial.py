"""What the other body does to this one's light: it shines by night, and sometimes hides the sun."""

import math
from typing import NamedTuple

from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.vectors import Vector, dot, length, scaled, subtract, unit
from planetcraft.render.gl.uniforms import SUN_RADIUS
from planetcraft.render.view import View

# The sun is drawn with its glare. This much of that is the sun itself, which the moon just covers.
_TRUE_SUN = 0.78 * SUN_RADIUS


class Celestial(NamedTuple):
    moon: Vector  # towards whatever lights the night
    moonlight: float  # against a full moon's
    eclipse: float  # the share of sunlight that the land in view has lost
    hidden: float  # the share of the sun that the eye has lost


def celestial_light(view: View, sun: Vector, in_space: float) -> Celestial:
    """From space a body is lit as a whole, by what its centre would get."""
    if not (companion := view.companion):
        return Celestial(scaled(sun, -1.0), 1.0, 0.0, 0.0)
    middle, radius, own = companion.placement.origin, companion.lattice.radius, view.lattice.radius
    offset = subtract(middle, scaled(view.eye, 1 - in_space))
    lit_share = 0.5 - 0.5 * dot(unit(offset), sun)
    darkened = _covered(sun, scaled(middle, -1.0), own) * min(own / radius, 1.0) ** 2
    return Celestial(
        unit(offset),
        lit_share**1.5 * (1 - 0.9 * darkened),
        _covered(sun, offset, radius) * mix(1.0, min(radius / own, 1.0) ** 2, in_space),
        _covered(sun, subtract(middle, view.eye), radius),
    )


def _covered(sun: Vector, offset: Vector, radius: float) -> float:
    """How much of the sun a ball hides."""
    size = math.asin(min(radius / length(offset), 1.0))
    apart = math.acos(min(max(dot(sun, unit(offset)), -1.0), 1.0))
    # Nearly central is as good as total, or a total one would last for an instant.
    overlap = smoothstep(
        size + _TRUE_SUN, abs(size - _TRUE_SUN) + 0.2 * min(size, _TRUE_SUN), apart
    )
    return overlap * min(size / _TRUE_SUN, 1.0) ** 2
