"""A software renderer hoards triangles, tens of megabytes of them, until it is waited for."""

from collections.abc import Iterable, Iterator

import moderngl

from planetcraft.render.gl.context import is_software

# Waiting any more often slows the frame.
MOST_QUADS = 12_000


class DrawThrottle:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._hoards = gl, is_software(gl.info["GL_RENDERER"])
        self.quads = 0

    def paced(self, runs: Iterable[list[int]]) -> Iterator[list[int]]:
        """Yield each (owner, first, count) when there is room to draw it."""
        for run in runs:
            if self._hoards and self.quads > MOST_QUADS:
                self._gl.finish()
                self.quads = 0
            self.quads += run[2]
            yield run
