"""A software renderer hoards triangles, tens of megabytes of them, until it is waited for."""

from collections.abc import Iterable, Iterator

import moderngl

from planetcraft.render.gl.batches import QUAD_INDICES, Call

# Waiting any more often slows the frame.
MOST_QUADS = 12_000


class DrawThrottle:
    """One frame's."""

    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._indices = gl, 0

    def paced(self, calls: Iterable[Call]) -> Iterator[Call]:
        """Yield the calls in parts, each when there is room to draw it."""
        most = MOST_QUADS * len(QUAD_INDICES)
        for call in calls:
            for part in call.split((self._indices + call.counts.cumsum() - call.counts) // most):
                if self._indices >= most:
                    self._gl.finish()
                    self._indices %= most
                self._indices += int(part.counts.sum())
                yield part
