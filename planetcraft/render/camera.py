"""The camera of one frame. Its matrices work on points measured from the eye."""

import math
from typing import NamedTuple

import numpy as np
from pyglm import glm

from planetcraft.content.arrays import Floats
from planetcraft.planet.lattice import (
    LAYERS,
    altitude_from_layer,
    altitude_from_position,
    layer_from_position,
    scale_at,
    up_at,
)
from planetcraft.planet.orientation import orientation_of
from planetcraft.planet.vectors import Vector, cross, dot
from planetcraft.render.gl.context import Rectangle, Size
from planetcraft.render.view import View

# In layers. The corners of the near plane stay inside the player's head.
_NEAR = 0.08
# Short enough not to cut through a liquid's surface that lies just above or below the eye.
_NEAR_AT_WATERLINE = 0.014
_SPLIT_OVER_NEAR = 2**15


class Camera(NamedTuple):
    eye: Vector
    layer: float
    scale: float  # metres per layer, where the eye is or at the build limit
    up: Vector  # the planet's
    gaze: Vector
    right: Vector
    screen_up: Vector
    slopes: tuple[float, float]  # half the view's width and height, one metre ahead
    near: float
    split: float
    projection: glm.dmat4x4

    @property
    def projection_rows(self) -> Floats:
        return np.array(self.projection.to_list()).T.copy()


def camera_for(view: View, size: Size, fov: float = 0.0) -> Camera:
    """A `fov`, in radians, wins over the settings."""
    lattice, eye = view.lattice, view.eye
    up, layer = up_at(lattice, eye), layer_from_position(lattice, eye)
    scale = scale_at(lattice, min(max(layer, 0), LAYERS))
    gaze, right = orientation_of(up, view.forward, view.pitch, view.roll)
    screen_up = cross(right, gaze)
    aspect, fov = size[0] / size[1], fov or math.radians(view.settings.fov)
    slopes = math.tan(fov / 2) * aspect, math.tan(fov / 2)
    # Nothing is built above the limit, so the near plane can move out and sharpen depth.
    above_limit = altitude_from_position(lattice, eye) - altitude_from_layer(lattice, LAYERS + 1)
    least = _NEAR_AT_WATERLINE if view.at_waterline else _NEAR
    clear = min(max(1.75 * least * scale, 0.5 * above_limit), view.nearest)
    near = clear / max(math.hypot(1, *slopes), 1.75)
    turn = glm.lookAt(glm.dvec3(), glm.dvec3(gaze), glm.dvec3(screen_up))
    projection = glm.dmat4(glm.infinitePerspective(fov, aspect, near)) * turn
    split = near * _SPLIT_OVER_NEAR
    return Camera(eye, layer, scale, up, gaze, right, screen_up, slopes, near, split, projection)


def rectangles_round(
    camera: Camera, size: Size, direction: Vector, angle: float
) -> list[Rectangle]:
    """The part of the screen, if any, that holds everything within a small angle of a direction."""
    ahead = dot(direction, camera.gaze)
    if ahead + angle < 1 / math.hypot(1, *camera.slopes):
        return []
    if ahead < 2 * angle:
        return [(0, 0, *size)]
    spans = []
    for axis, edge, pixels in zip(
        (camera.right, camera.screen_up), camera.slopes, size, strict=True
    ):
        slope = dot(direction, axis) / ahead
        reach = angle * math.hypot(1, slope) / (ahead - angle)
        low, high = (
            min(max((it / edge + 1) / 2, 0), 1) * pixels for it in (slope - reach, slope + reach)
        )
        spans.append((math.floor(low), math.ceil(high)))
    (x, right), (y, top) = spans
    return [(x, y, right - x, top - y)] if x < right and y < top else []
