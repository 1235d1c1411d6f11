"""A block as it is shown by itself: in an icon, or in the hand."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.blocks.entries import SKINS
from planetcraft.content.blocks.forms import SHEET, Quad
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.sides import CORNERS, FINE, SIDE_STEPS, TOP

_IN_VIEW = 2, 3, TOP, SHEET
_TOWARD_EYE = np.array([-1, -1, 1])
_FORMS_SHOWN = {"fence": 0b0101, "wall": 0b0101}
_SMALLEST = 10  # sixteenths; nothing is enlarged more than a block of this size


class ShownQuad(NamedTuple):
    corners: Floats  # within the unit cube
    texels: list[tuple[float, float]]
    side: int
    tile: int


@lru_cache(maxsize=1024)
def shown_quads(blocks: Blocks, state: int) -> list[ShownQuad]:
    """Those that show from above -i and -j, the farthest first. A flat block has one, facing -j."""
    entry = blocks.shape(state).entry
    if entry.flat:
        tile = int(blocks.form_table.skins[state, -1 if entry.pair else 0])
        return [ShownQuad(CORNERS[3] + (0, 0.5, 0), [(0, 1), (1, 1), (1, 0), (0, 0)], 3, tile)]
    # With its front to the eye.
    state = blocks.changed(state, facing=3 if entry.placed == "toward" else 1, lit=True)
    cells = [((0, 0, 0), state)]
    if partner := blocks.partner(state):
        cells.append((SIDE_STEPS[partner[0]], partner[1]))
    quads = [
        ShownQuad(
            np.add(np.multiply(step, FINE), it.corners, dtype=float),
            it.texels(),
            it.side,
            tile_of(blocks, part, it),
        )
        for step, part in cells
        for it in blocks.forms[
            blocks.joins.first_form[part] + _FORMS_SHOWN.get(entry.joins, 0)
        ].quads
        if it.side in _IN_VIEW
    ]
    if not quads:
        return []
    corners = np.array([it.corners for it in quads])
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners = (corners - (low + high) / 2) / max((high - low).max(), _SMALLEST) + 0.5
    return [quads[index]._replace(corners=corners[index]) for index in _far_to_near(corners)]


def tile_of(blocks: Blocks, state: int, quad: Quad) -> int:
    if quad.skin in SKINS:
        return int(blocks.form_table.skins[state, SKINS.index(quad.skin)])
    return blocks.tile_names.index(quad.skin)


def _far_to_near(corners: Floats) -> list[int]:
    """One is behind another if a plane parts them that way, and none parts them the other way."""
    nearness = corners * _TOWARD_EYE
    is_parted = (nearness.max(axis=1)[:, None] <= nearness.min(axis=1)[None] + 1e-9).any(axis=2)
    is_behind, left, order = is_parted & ~is_parted.T, list(range(len(corners))), []
    while left:
        order.append(left.pop(int(is_behind[left][:, left].sum(axis=0).argmin())))
    return order
