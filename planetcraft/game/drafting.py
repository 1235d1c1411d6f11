"""A builder's selection and the model in their hands, and where each lies as they aim."""

from planetcraft.content.arrays import Bytes
from planetcraft.content.blocks import PLANT
from planetcraft.errors import PlanetcraftError
from planetcraft.game.player import Gaze
from planetcraft.physics.ray import cast_ray
from planetcraft.planet.box import Box, box_between, check_fit
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    Lattice,
    cell_from_position,
    ground_from_grid,
    layer_from_position,
    scale_at,
    up_at,
)
from planetcraft.planet.vectors import Vector, advanced, dot, pitched, subtract
from planetcraft.world.chunks import Chunks

LONG_REACH = 64
# Where a model hangs when there is only sky behind it.
_IN_THE_AIR = 12


class Draft:
    def __init__(self, chunks: Chunks) -> None:
        self._chunks, self.lattice = chunks, chunks.lattice
        self.corners: list[Cell] = []
        self.held: Bytes | None = None
        self.lift = 0
        """How many layers the held model is raised."""
        self.selection: Box | None = None
        """With one corner marked, it reaches to where the player aims."""
        self.footing: Box | None = None
        """Where the held model would go."""

    def mark(self, gaze: Gaze) -> None:
        """The first corner, then the second, then neither. With only sky ahead, the eye's cell."""
        self.corners = [*self.corners, self._aimed(gaze, 0)[0]] if len(self.corners) < 2 else []
        self.aim(gaze)

    def stretch(self, layers: int) -> None:
        """Move the selection's top up by that many, or its bottom down by that many below 0."""
        self.selected()
        index = (self.corners[1].layer >= self.corners[0].layer) == (layers > 0)
        corner = self.corners[index]
        self.corners[index] = _in_range(corner._replace(layer=corner.layer + layers))
        self.selection = box_between(self.lattice, *self.corners)

    def selected(self) -> Box:
        if len(self.corners) < 2 or not self.selection:
            raise PlanetcraftError("select two corners first")
        check_fit(self.lattice, self.selection, "the selection")
        return self.selection

    def aim(self, gaze: Gaze) -> None:
        self.selection = self.footing = None
        if self.corners:
            second = self.corners[1] if self.corners[1:] else self._aimed(gaze, 0)[0]
            self.selection = box_between(self.lattice, self.corners[0], second)
        if self.held is not None:
            cell, (along_i, along_j, height) = self._aimed(gaze, _IN_THE_AIR)[1], self.held.shape
            # Its near side is where the player aims, so that it does not bury them.
            di, dj = _heading_in(self.lattice, cell, gaze.forward)
            i, j = cell.i - (along_i - 1) * (1 - di) // 2, cell.j - (along_j - 1) * (1 - dj) // 2
            self.footing = Box(
                Cell(cell.face, i, j, cell.layer + self.lift), (along_i, along_j, height)
            )

    def _aimed(self, gaze: Gaze, otherwise: float) -> tuple[Cell, Cell]:
        """The block in the crosshair and the free cell before it, else the cell that far ahead."""
        chunks, lattice = self._chunks, self.lattice
        layer = layer_from_position(lattice, gaze.eye)
        direction = pitched(gaze.forward, up_at(lattice, gaze.eye), gaze.pitch)
        scale, hit = scale_at(lattice, min(layer, LAYERS)), None
        if layer < LAYERS + LONG_REACH:
            at_eye = chunks.block(cell_from_position(lattice, gaze.eye))
            # From above the water, a model floats on it.
            wades = self.held is None or bool(chunks.kinds.table.liquid[at_eye])
            hit = cast_ray(chunks, gaze.eye, direction, LONG_REACH * scale, wades)
        if hit is None:
            cell = cell_from_position(lattice, advanced(gaze.eye, direction, otherwise * scale))
            return _in_range(cell), _in_range(cell)
        if chunks.kinds.table.shape[chunks.block(hit.cell)] == PLANT:
            return _in_range(hit.cell._replace(layer=hit.cell.layer - 1)), hit.cell
        return _in_range(hit.cell), _in_range(hit.before)


def _in_range(cell: Cell) -> Cell:
    return cell._replace(layer=min(max(cell.layer, 0), LAYERS - 1))


def _heading_in(lattice: Lattice, cell: Cell, forward: Vector) -> tuple[int, int]:
    here = ground_from_grid(lattice, *cell[:3])

    def alignment(step: tuple[int, int]) -> float:
        there = ground_from_grid(lattice, cell.face, cell.i + step[0], cell.j + step[1])
        return dot(subtract(there, here), forward)

    return max(((1, 0), (-1, 0), (0, 1), (0, -1)), key=alignment)
