"""Boxes of cells. A box keeps one face's axes, and rolls over the cube's edges like a ribbon."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from planetcraft.errors import PlanetcraftError
from planetcraft.limits import MOST_CELLS
from planetcraft.planet.lattice import (
    CHUNK,
    FACE_FRAMES,
    LAYERS,
    Cell,
    Lattice,
    face_toward,
    ground_from_grid,
)
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.vectors import Vector, scaled

Extent = tuple[int, int, int]
Slices = tuple[slice, slice, slice]


class Box(NamedTuple):
    corner: Cell  # the lowest; its i or its j may lie beyond its face
    extent: Extent  # along i, along j and up

    def moved(self, by: Sequence[int]) -> "Box":
        face, i, j, layer = self.corner
        return Box(Cell(face, i + by[0], j + by[1], layer + by[2]), self.extent)


class Piece(NamedTuple):
    """The part of a box that lies in one chunk."""

    key: ChunkKey
    turns: int  # quarter turns anticlockwise, from the box's axes to the chunk's
    in_box: Slices
    in_chunk: Slices  # of the chunk once it is turned to the box's axes


def describe_extent(extent: tuple[int, ...]) -> str:
    return " \N{MULTIPLICATION SIGN} ".join(f"{side:,}" for side in extent)


def box_between(lattice: Lattice, first: Cell, second: Cell) -> Box:
    """The smallest that holds both cells, in the axes of the first."""
    size, found = lattice.size, []
    for steps, (di, dj) in product((0, 1, -1, 2, -2), ((1, 0), (0, 1))):
        face, turns = _rolled(first.face, steps * di, steps * dj)
        if face == second.face:
            i, j = _turned(second.i, second.j, -turns, size - 1)
            found.append((int(i) + steps * di * size, int(j) + steps * dj * size))
    i, j = min(found, key=lambda at: abs(at[0] - first.i) + abs(at[1] - first.j))
    corner = Cell(first.face, min(first.i, i), min(first.j, j), min(first.layer, second.layer))
    return Box(
        corner, (abs(first.i - i) + 1, abs(first.j - j) + 1, abs(first.layer - second.layer) + 1)
    )


def misfit(lattice: Lattice, box: Box) -> str:
    """Why a box cannot lie where it is, worded to follow its name. Empty if it can."""
    (_, i, j, layer), (along_i, along_j, height), size = *box, lattice.size
    if along_i * along_j * height > MOST_CELLS:
        return f"is {describe_extent(box.extent)} cells, and the limit is {MOST_CELLS:,}"
    if layer + height > LAYERS:
        return f"would pass the build limit: from layer {layer} it reaches {layer + height - 1}"
    if layer < 0:
        return "would reach below the bottom of the world"
    if size and not (0 <= i <= size - along_i or 0 <= j <= size - along_j):
        return "would cover one of the planet's eight corners, where only three columns meet"
    if size and max(along_i, along_j) > 4 * size:
        return "would go round the planet and meet itself"
    return ""


def check_fit(lattice: Lattice, box: Box, name: str) -> None:
    if reason := misfit(lattice, box):
        raise PlanetcraftError(f"{name} {reason}")


def pieces_of(lattice: Lattice, box: Box) -> list[Piece]:
    (face, i, j, layer), (along_i, along_j, height) = box
    across, pieces = lattice.size // CHUNK, []
    for (a, box_i, chunk_i), (b, box_j, chunk_j) in product(_cuts(i, along_i), _cuts(j, along_j)):
        key, turns = ChunkKey(face, a, b), 0
        if across:
            other, turns = _rolled(face, a // across, b // across)
            key = ChunkKey(other, *map(int, _turned(a % across, b % across, turns, across - 1)))
        layers = slice(layer, layer + height)
        pieces.append(Piece(key, turns, (box_i, box_j, slice(None)), (chunk_i, chunk_j, layers)))
    return pieces


def cell_beyond(lattice: Lattice, cell: Cell) -> Cell:
    """The true address of a cell of a box, which may lie past the edges of the box's face."""
    if not (size := lattice.size):
        return cell
    face, turns = _rolled(cell.face, cell.i // size, cell.j // size)
    i, j = map(int, _turned(cell.i % size, cell.j % size, turns, size - 1))
    return Cell(face, i, j, cell.layer)


def ground_beyond(lattice: Lattice, face: int, x: float, y: float) -> Vector:
    """Like `ground_from_grid`, for a point that may lie past the edges of its face."""
    if size := lattice.size:
        # The far edge still belongs to this face, or a box that ends on it would seem to cross it.
        steps_i, steps_j = (0 if 0 <= at <= size else int(at // size) for at in (x, y))
        face, turns = _rolled(face, steps_i, steps_j)
        x, y = _turned(x - steps_i * size, y - steps_j * size, turns, size)
    return ground_from_grid(lattice, face, x, y)


def _cuts(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    """Along one axis: each chunk's number, and the stretch that it shares with the box."""
    for chunk in range(start // CHUNK, (start + length - 1) // CHUNK + 1):
        low, high = max(chunk * CHUNK, start), min((chunk + 1) * CHUNK, start + length)
        yield chunk, slice(low - start, high - start), slice(low % CHUNK, (high - 1) % CHUNK + 1)


def _rolled(face: int, steps_i: int, steps_j: int) -> tuple[int, int]:
    """The face that many faces away, and the quarter turns from the first one's axes to its own."""
    outward, along_i, along_j = FACE_FRAMES[face]
    for _ in range(steps_i % 4):
        outward, along_i = along_i, scaled(outward, -1.0)
    for _ in range(steps_j % 4):
        outward, along_j = along_j, scaled(outward, -1.0)
    _, own_i, own_j = FACE_FRAMES[face := face_toward(outward)]
    return face, (own_i, own_j, scaled(own_i, -1.0), scaled(own_j, -1.0)).index(along_i)


def _turned(x: float, y: float, turns: int, last: int) -> tuple[float, float]:
    """Turn a point anticlockwise about the middle of a square that runs from 0 to `last`."""
    for _ in range(turns % 4):
        x, y = last - y, x
    return x, y
