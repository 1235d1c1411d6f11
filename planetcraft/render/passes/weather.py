"""Hands the fronts to the clouds' shaders, and draws rain and snow."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Bytes, Floats
from planetcraft.planet.vectors import subtract
from planetcraft.render.gl.programs import Programs, bind, uniform
from planetcraft.render.gl.uniforms import DROPS_A_COLUMN, FrameUniforms
from planetcraft.render.view import FrontMap, View

_NO_FRONTS = FrontMap(np.zeros((1, 1, 1), np.uint8), np.zeros((3, 3)), np.zeros(3), (1.0, 2.0))
_COLUMN_LAYOUT = ("3f 3f 3f 3f/i", "landing", "side_i", "side_j", "luck")


class FrontCube:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl = gl
        self._cube: Bytes | None = None

    def prepare(self, uniforms: FrameUniforms, view: View) -> None:
        cube, axes, offset, clouding = view.weather.fronts or _NO_FRONTS
        if cube is not self._cube:
            self._cube, self._texture = cube, self._gl.texture3d(cube.shape, 1, cube.tobytes())
        uniforms.set(
            front_axes=axes.T.ravel().tolist(),
            front_origin=((axes @ view.eye + offset) % 1).tolist(),
            clouding=clouding,
            overcast=view.weather.overcast,
            falling=(view.weather.rain, view.weather.snow),
        )

    def bind(self) -> None:
        bind("front_cube", self._texture)


class RainPass:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._buffer = programs, programs.gl.buffer(reserve=4, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}
        self._columns: Floats | None = None
        self._origin = (0.0, 0.0, 0.0)

    def draw(self, view: View, switches: tuple[str, ...]) -> None:
        gl, columns = self._programs.gl, view.weather.columns
        if columns is None or not len(columns) or view.immersion:
            return
        if columns is not self._columns:
            self._columns, self._origin = columns, view.eye
            rows = (columns - np.outer((1, 0, 0, 0), view.eye)).astype(np.float32)
            self._buffer.orphan(rows.nbytes)
            self._buffer.write(rows)
        program = self._programs.get("rain", "rain", *switches)
        if program not in self._arrays:
            self._arrays[program] = gl.vertex_array(program, [(self._buffer, *_COLUMN_LAYOUT)])
        uniform(program, "origin").value = subtract(self._origin, view.eye)
        gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST)
        self._arrays[program].render(vertices=6 * DROPS_A_COLUMN, instances=len(columns))
