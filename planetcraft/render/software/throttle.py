"""A software renderer hoards triangles, tens of megabytes of them, until it is waited for."""

from collections.abc import Iterable, Iterator

import moderngl

# Waiting any more often slows the frame.
MOST_QUADS = 12_000


class DrawThrottle:
    """One frame's."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._quads = gl, 0

    def paced(self, runs: Iterable[list[int]]) -> Iterator[list[int]]:
        """Yield each (owner, first, count) when there is room to draw it."""
        for run in runs:
            if self._quads > MOST_QUADS:
                self._gl.finish()
                self._quads = 0
            self._quads += run[2]
            yield run
