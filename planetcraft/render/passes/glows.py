"""Blends soft discs and beams of light over the scene."""

import moderngl
import numpy as np

from planetcraft.planet.vectors import subtract
from planetcraft.render.gl.programs import Programs
from planetcraft.render.view import View

_LAYOUT = ("3f 3f 2f 4f 1f/i", "start", "end", "radii", "color", "is_in_sky")


class GlowPass:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._buffer = programs, programs.gl.buffer(reserve=4, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, view: View, switches: tuple[str, ...]) -> None:
        if not view.glows:
            return
        gl, program = self._programs.gl, self._programs.get("glow", "glow", *switches)
        if program not in self._arrays:
            self._arrays[program] = gl.vertex_array(program, [(self._buffer, *_LAYOUT)])
        rows = np.array(
            [
                (
                    *subtract(it.start, view.eye),
                    *subtract(it.end, view.eye),
                    *(it.radius, it.least_angle, *it.color, it.opacity, it.is_in_sky),
                )
                for it in view.glows
            ],
            np.float32,
        )
        self._buffer.orphan(rows.nbytes)
        self._buffer.write(rows)
        gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        gl.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._arrays[program].render(moderngl.TRIANGLE_STRIP, 4, instances=len(rows))
        gl.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
