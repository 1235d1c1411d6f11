"""Draws the aurorae, as glowing curtains above the clouds. A world needs air and poles for them."""

import math

import moderngl

from planetcraft.planet.cloud_layer import cloud_layer
from planetcraft.planet.lattice import Lattice, altitude_from_position, is_round, up_at
from planetcraft.planet.noise import mix, smoothstep
from planetcraft.planet.vectors import dot
from planetcraft.render.frame import Frame
from planetcraft.render.gl.programs import Programs, uniform
from planetcraft.render.gl.uniforms import AURORA_PIECES

_RINGS, _BRIGHTNESS = 4, 0.42
# A hem lies above the clouds, and on a large planet at this share of the radius, as Earth's does.
_OVER_CLOUDS, _HEM_IN_RADII = 1.3, 0.018
_LEAST_DROP, _MOST_DROP = 0.045, 0.17  # from top to hem, in radii
# Upright curtains would be mere lines from high above, so there they lie back. In radians.
_LEAN, _LEAN_FROM_AFAR = 0.03, 0.14
# From the ground they fade in between these latitudes. A small planet would show them far south.
_FIRST_SEEN, _FULLY_SEEN = math.radians(40), math.radians(52)


def _hem(lattice: Lattice) -> float:
    return max(_OVER_CLOUDS * cloud_layer(lattice).top, _HEM_IN_RADII * lattice.radius)


def top_of_aurorae(lattice: Lattice) -> float:
    """In metres above the sea."""
    hem = _hem(lattice)
    return hem + min(max(hem, _LEAST_DROP * lattice.radius), _MOST_DROP * lattice.radius)


def draw_aurorae(programs: Programs, frame: Frame, switches: tuple[str, ...]) -> None:
    view, lattice, gl = frame.view, frame.view.lattice, programs.gl
    if not (
        frame.features.clouds and is_round(lattice) and (frame.day.starry or frame.warms_up_for)
    ):
        return
    radius, altitude = lattice.radius, altitude_from_position(lattice, view.eye)
    hem, top = _hem(lattice), top_of_aurorae(lattice)
    latitude, aloft = math.asin(up_at(lattice, view.eye)[2]), smoothstep(hem, 2 * top, altitude)
    dark = smoothstep(0.02, -0.2, frame.day.sun_height)
    folds = max(round(_MOST_DROP * radius / (top - hem)), 1)
    afar = smoothstep(top, top + 0.8 * radius, altitude)
    # Over the day side, only scraps of them would show past the rim.
    in_view = smoothstep(0.55, 0.2, dot(frame.camera.up, frame.day.sun))
    # From as far as the moon they would stand out from the planet like horns.
    in_view *= mix(1.0, 0.25, smoothstep(2 * radius, 5 * radius, altitude))
    for pole in (1, -1):
        near = smoothstep(_FIRST_SEEN, _FULLY_SEEN, pole * latitude)
        strength = mix(dark * near, in_view * smoothstep(-0.45, -0.2, pole * latitude), aloft)
        if not (strength or frame.warms_up_for):
            continue
        program = programs.get("aurora", "aurora", *switches)
        uniform(program, "heights").value = hem, top
        uniform(program, "pole").value = pole
        uniform(program, "folds").value = folds
        uniform(program, "lean").value = mix(_LEAN / folds, _LEAN_FROM_AFAR, afar)
        uniform(program, "strength").value = _BRIGHTNESS * strength * (1 + afar)
        gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        gl.blend_func = moderngl.ONE, moderngl.ONE
        strip = programs.without_vertices(program)
        strip.render(moderngl.TRIANGLE_STRIP, 2 * AURORA_PIECES + 2, instances=_RINGS)
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
