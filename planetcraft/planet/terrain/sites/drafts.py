"""Boxes of blocks that designs are drawn in, and stamped into the land from."""

from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks.shapes import Value
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.planet.noise import HashRandom, chance, hash_point

EAST, NORTH, WEST, SOUTH = range(4)
"""Facings: +i, +j, -i and -j."""


class Stamp(NamedTuple):
    """A box, and its lowest corner from the first cell of air at the middle of a site."""

    i: int
    j: int
    up: int
    box: States
    is_soft: bool = False  # it leaves the ground as it is

    def moved(self, i: int, j: int, up: int = 0) -> "Stamp":
        return self._replace(i=self.i + i, j=self.j + j, up=self.up + up)

    def turned(self, blocks: Blocks, turns: int) -> "Stamp":
        """Anticlockwise about the middle."""
        i, j, box = self.i, self.j, self.box
        for _ in range(turns % 4):
            i, j, box = 1 - j - box.shape[1], i, np.rot90(box)
        return self._replace(i=i, j=j, box=blocks.joins.rotated[turns % 4][box])


class Setting(NamedTuple):
    """What a design is told of its place. Lengths are in blocks."""

    blocks: Blocks
    random: HashRandom
    radius: int
    level_radius: float
    layer: int  # of the first air over the levelled ground
    scale: float

    def state(self, name: str, **values: Value) -> int:
        return self.blocks.changed(self.blocks.id_of(name), **values)

    def between(self, least: int, most: int) -> int:
        return self.random.choice(range(least, most + 1))

    def rolls(self, shape: tuple[int, ...]) -> Any:
        """An array of numbers from 0 up to 1."""
        numbers = np.arange(np.prod(shape), dtype=np.int64).reshape(shape)
        seed = int(self.random.roll() * 2**31)
        return chance(hash_point(seed, numbers, 0, 0))  # type: ignore[arg-type]


def blank(*shape: int) -> States:
    return np.full(shape, KEEP, np.uint16)


def centered(box: States, up: int, is_soft: bool = False) -> Stamp:
    return Stamp(-(box.shape[0] // 2), -(box.shape[1] // 2), up, box, is_soft)
