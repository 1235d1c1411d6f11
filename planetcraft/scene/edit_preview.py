"""Draws a selection as an outline bent onto the planet, and a held model as beads."""

import math
from functools import lru_cache
from itertools import product

import numpy as np

from planetcraft.content.arrays import Floats, Longs, States
from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.game import aim
from planetcraft.game.state import PlayerState
from planetcraft.planet.box import Box, ground_beyond, misfit
from planetcraft.planet.lattice import Lattice, position_from_ground
from planetcraft.render.view import Boxes, Lines

_SELECTED, _HELD, _REFUSED = (1.0, 0.72, 0.1), (0.25, 0.85, 1.0), (1.0, 0.08, 0.05)
_MOST_PIECES = 24  # of one edge
_MOST_BEADS = 1200
_MOST_ACROSS = 64
_BEAD = 0.62  # of a block. Those that stand for more grow slowly, and leave a view through
_HALF_STEPS = np.array([(0, 0, 0), (0.5, 0, 0), (0, 0.5, 0), (0, 0, 0.5)])


class EditPreview:
    def __init__(self, player: PlayerState) -> None:
        self._player = player
        self._sampled: tuple[States, tuple[Longs, States, int]] | None = None
        self._placed: tuple[Box, Boxes] | None = None

    def figures(self, progress: float) -> tuple[tuple[Lines, ...], tuple[Boxes, ...]]:
        player = self._player
        selection, model = aim.selection_box(player, progress), aim.model_box(player, progress)
        return self._lines(selection, model), self._beads(model)

    def _lines(self, selection: Box | None, model: Box | None) -> tuple[Lines, ...]:
        lattice, boxes = self._player.body.lattice, ((selection, _SELECTED), (model, _HELD))
        return tuple(
            Lines(_outline(lattice, box), _REFUSED if misfit(lattice, box) else color)
            for box, color in boxes
            if box
        )

    def _beads(self, box: Box | None) -> tuple[Boxes, ...]:
        body, model = self._player.body, self._player.clipboard
        if model is None or box is None or misfit(body.lattice, box):
            return ()
        lattice, table, held = body.lattice, body.chunks.blocks.table, model.volume.states
        if not self._sampled or self._sampled[0] is not held:
            self._sampled, self._placed = (held, _outer_cells(held)), None
        cells, blocks, stride = self._sampled[1]
        if not len(cells):
            return ()
        if not self._placed or self._placed[0] != box:
            steps = _points(lattice, box, _HALF_STEPS)
            axes = np.broadcast_to(
                (steps[1:] - steps[0]) * 2 * _BEAD * stride**0.7, (len(cells), 3, 3)
            )
            windows, light = (np.tile(it, (len(cells), 1)) for it in ((0, 0, 1.0), (1.0, 0.5)))
            tiles = table.tiles[blocks][:, (0, 0, -1)].astype(float)
            self._placed = (
                box,
                Boxes(
                    _points(lattice, box, cells.astype(float) + 0.5), axes, tiles, windows, light
                ),
            )
        return (self._placed[1],)


def _points(lattice: Lattice, box: Box, offsets: Floats) -> Floats:
    face, i, j, layer = box.corner
    ground = lru_cache(None)(lambda x, y: ground_beyond(lattice, face, i + x, j + y))
    return np.array(
        [position_from_ground(lattice, ground(x, y), layer + up) for x, y, up in offsets.tolist()]
    )


@lru_cache(maxsize=2)
def _outline(lattice: Lattice, box: Box) -> Floats:
    segments = []
    for axis, sides in product(range(3), product((0, 1), repeat=2)):
        shares = np.linspace(0, 1, min(box.extent[axis], _MOST_PIECES) + 1)
        offsets = np.insert(np.tile(sides, (len(shares), 1)).astype(float), axis, shares, axis=1)
        points = _points(lattice, box, offsets * box.extent)
        lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
        # An edge that passes a corner of the cube leaps across the gap there.
        segments.append(np.stack([points[:-1], points[1:]], 1)[lengths < 4 * np.median(lengths)])
    return np.concatenate(segments)


def _outer_cells(blocks: States) -> tuple[Longs, States, int]:
    """Evenly spaced cells of a model's outside, their blocks, and how far apart they are."""
    stride = max(math.ceil((blocks.size / _MOST_ACROSS**3) ** (1 / 3)), 1)
    while True:
        few = blocks[::stride, ::stride, ::stride]
        filled = np.pad((few != AIR) & (few != KEEP), 1)
        buried = np.all([np.roll(filled, by, axis) for by in (-1, 1) for axis in range(3)], axis=0)
        shown = (filled & ~buried)[1:-1, 1:-1, 1:-1]
        if np.count_nonzero(shown) <= _MOST_BEADS:
            return np.argwhere(shown) * stride, few[shown], stride
        stride += 1
