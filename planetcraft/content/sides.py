"""The six sides of a cell, in the cell's own axes."""

import numpy as np

# +i, +j, -i, -j (anticlockwise from above), then below and above.
SIDE_STEPS = ((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, -1), (0, 0, 1))
WALLS, BOTTOM, TOP = 4, 4, 5
OPPOSITE = (2, 3, 0, 1, TOP, BOTTOM)
# Shapes and vertices lie on a grid this many times finer than blocks.
FINE = 16

OUTWARD = np.array(SIDE_STEPS)
UPWARD = np.array([(0, 0, 1)] * WALLS + [(0, 1, 0)] * 2)
RIGHTWARD = np.cross(UPWARD, OUTWARD)
CORNER_SIGNS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
CORNERS = np.stack(
    [(1 + OUTWARD + x * RIGHTWARD + y * UPWARD) // 2 for x, y in CORNER_SIGNS], axis=1
)
"""[side, corner, axis]: 0 or 1, anticlockwise from the bottom left as seen from outside."""
