"""Checks a cell that a script gives."""

from planetcraft import arguments
from planetcraft.limits import FLAT_REACH
from planetcraft.planet.lattice import Cell, Lattice

_LAYERS = range(-(2**24), 2**24)


def checked_cell(lattice: Lattice, cell: Cell) -> Cell:
    size = lattice.size
    faces, across = (range(6), range(size)) if size else (range(1), range(-FLAT_REACH, FLAT_REACH))
    parts = arguments.several("cell", cell, 4)
    return Cell._make(
        arguments.whole(name, part, allowed, f"a whole number from {allowed[0]} to {allowed[-1]}")
        for name, part, allowed in zip(
            Cell._fields, parts, (faces, across, across, _LAYERS), strict=True
        )
    )
