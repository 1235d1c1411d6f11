"""Which columns and chunks lie side by side. All 24 edge crossings follow from the face frames."""

from functools import lru_cache
from typing import NamedTuple

from planetcraft.content.sides import OPPOSITE, SIDE_STEPS, WALLS
from planetcraft.jit import helper
from planetcraft.planet.lattice import CHUNK, FACE_FRAMES, Cell, Lattice, face_toward
from planetcraft.planet.vectors import advanced, dot, scaled

NO_FACE = -1


class ChunkKey(NamedTuple):
    """A chunk's address, counted in chunks."""

    face: int
    i: int
    j: int


def chunk_of(cell: Cell) -> ChunkKey:
    return ChunkKey(cell.face, cell.i // CHUNK, cell.j // CHUNK)


@helper
def unfold(size: int, face: int, i: int, j: int) -> tuple[int, int, int]:
    """Return the square that lies at (i, j) when the faces beside `face` are folded out flat.

    `size` is how many squares make a face's side, or 0 for an endless face. Only three squares
    meet at a corner of the cube, so what lies diagonally past one has the face `NO_FACE`.
    """
    past_i, past_j = i < 0 or i >= size, j < 0 or j >= size
    if size == 0 or not (past_i or past_j):
        return face, i, j
    if past_i and past_j:
        return NO_FACE, i, j
    # In half squares from the cube's middle, so that every value is a whole number.
    x, y = 2 * i + 1 - size, 2 * j + 1 - size
    overhang = max(abs(x), abs(y)) - size
    x, y = min(max(x, -size), size), min(max(y, -size), size)
    outward, along_i, along_j = FACE_FRAMES[face]
    point = scaled(outward, float(size - overhang))
    point = advanced(advanced(point, along_i, float(x)), along_j, float(y))
    face = face_toward(point)
    _, along_i, along_j = FACE_FRAMES[face]
    return face, (int(dot(point, along_i)) + size) // 2, (int(dot(point, along_j)) + size) // 2


@helper
def beside(size: int, face: int, i: int, j: int, wall: int) -> tuple[int, int, int]:
    step = SIDE_STEPS[wall]
    return unfold(size, face, i + step[0], j + step[1])


@helper
def wall_back(size: int, face: int, i: int, j: int, wall: int) -> int:
    """The wall of the square beyond `wall` that leads back here."""
    other = beside(size, face, i, j, wall)
    for back in range(WALLS):
        if beside(size, other[0], other[1], other[2], back) == (face, i, j):
            break
    return back


@helper
def turns_from(size: int, face: int, i: int, j: int) -> int:
    """Quarter turns anticlockwise, from the axes of the square that `unfold` finds to `face`'s."""
    if size == 0 or (0 <= i < size and 0 <= j < size):
        return 0
    wall = 0 if i >= size else 1 if j >= size else 2 if i < 0 else 3
    back = wall_back(size, face, min(max(i, 0), size - 1), min(max(j, 0), size - 1), wall)
    return (wall + 2 - back) % WALLS


def neighbors(lattice: Lattice, cell: Cell) -> tuple[Cell, ...]:
    """The six cells that share a side with `cell`, in the order of `SIDE_STEPS`."""
    face, i, j, layer = cell
    return tuple(
        Cell(*unfold(lattice.size, face, i + di, j + dj), layer + up) for di, dj, up in SIDE_STEPS
    )


def side_back(lattice: Lattice, cell: Cell, side: int) -> int:
    """The side of the neighbour beyond `side` that leads back to `cell`."""
    return wall_back(lattice.size, *cell[:3], side) if side < WALLS else OPPOSITE[side]


@lru_cache(maxsize=2048)
def chunks_around(lattice: Lattice, key: ChunkKey) -> tuple[ChunkKey, ...]:
    """A chunk and all that touch it: nine, or eight at a corner of the cube."""
    size, (face, i, j) = lattice.size // CHUNK, key
    found = (unfold(size, face, i + di, j + dj) for di in (0, -1, 1) for dj in (0, -1, 1))
    return tuple(ChunkKey(*other) for other in found if other[0] != NO_FACE)
