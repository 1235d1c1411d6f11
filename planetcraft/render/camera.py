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
from planetcraft.planet.vectors import Vector, cross, dot, pitched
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
    projection: Floats  # [row, column]


def camera_for(view: View, size: Size) -> Camera:
    lattice, eye = view.lattice, view.eye
    up, layer = up_at(lattice, eye), layer_from_position(lattice, eye)
    scale = scale_at(lattice, min(max(layer, 0), LAYERS))
    gaze, right = pitched(view.forward, up, view.pitch), cross(view.forward, up)
    screen_up = cross(right, gaze)
    aspect, fov = size[0] / size[1], math.radians(view.settings.fov)
    slopes = math.tan(fov / 2) * aspect, math.tan(fov / 2)
    # Nothing is built above the limit, so the near plane can move out and sharpen depth.
    above_limit = altitude_from_position(lattice, eye) - altitude_from_layer(lattice, LAYERS + 1)
    least = _NEAR_AT_WATERLINE if view.at_waterline else _NEAR
    near = max(1.75 * least * scale, 0.5 * above_limit) / max(math.hypot(1, *slopes), 1.75)
    turn = glm.lookAt(glm.dvec3(), glm.dvec3(gaze), glm.dvec3(screen_up))
    projection = np.array(
        (glm.dmat4(glm.infinitePerspective(fov, aspect, near)) * turn).to_list()
    ).T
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
    slopes = np.array([dot(direction, camera.right), dot(direction, camera.screen_up)]) / ahead
    reach = angle * np.hypot(1, slopes) / (ahead - angle)
    low, high = (
        np.clip((it / camera.slopes + 1) / 2, 0, 1) * size
        for it in (slopes - reach, slopes + reach)
    )
    x, y, right, top = (
        math.floor(low[0]),
        math.floor(low[1]),
        math.ceil(high[0]),
        math.ceil(high[1]),
    )
    return [(x, y, right - x, top - y)] if x < right and y < top else []
