"""Draws lines of a steady width, faintly where something hides them."""

import moderngl

from planetcraft.render.gl.programs import Programs, uniform
from planetcraft.render.view import View

_HIDDEN_OPACITY = 0.3


class LinePass:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._ends = programs, programs.gl.buffer(reserve=4, dynamic=True)
        self._arrays: dict[moderngl.Program, moderngl.VertexArray] = {}

    def draw(self, view: View, switches: tuple[str, ...]) -> None:
        gl = self._programs.gl
        for lines in (*view.weather.bolts, *view.lines):
            program = self._programs.get("line", "line", *switches)
            if program not in self._arrays:
                content = [(self._ends, "3f 3f/i", "start", "end")]
                self._arrays[program] = gl.vertex_array(program, content)
            ends = (lines.segments - view.eye).astype("f4")
            self._ends.orphan(ends.nbytes)
            self._ends.write(ends)
            hidden = [(moderngl.NOTHING, _HIDDEN_OPACITY)] * lines.shows_through
            for test, opacity in (*hidden, (moderngl.DEPTH_TEST, 1)):
                gl.enable_only(moderngl.BLEND | test)
                uniform(program, "color").value = *lines.color, opacity
                self._arrays[program].render(moderngl.TRIANGLE_STRIP, 4, instances=len(ends))
