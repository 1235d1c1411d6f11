"""A box of blocks that is not in a world: a chunk's contents, a model, a copy or a stencil."""

import zlib
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.planet.box import Extent, Slices
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell

CHUNK_SHAPE = CHUNK, CHUNK, LAYERS
Offset = tuple[int, int, int]
BlockData = bytes
"""What a block holds besides its state. Only that kind of block knows what it means."""
LONGEST_BLOCK_DATA = 4096


class Replaced(NamedTuple):
    cell: Cell
    state: int
    data: BlockData


class Volume(NamedTuple):
    states: States  # [i, j, up]
    data: Mapping[Offset, BlockData] = MappingProxyType({})

    @property
    def extent(self) -> Extent:
        along_i, along_j, height = self.states.shape
        return along_i, along_j, height

    def count_blocks(self) -> int:
        """Air aside."""
        return int(np.count_nonzero(self.states != AIR) - np.count_nonzero(self.states == KEEP))

    def filled_layers(self) -> range:
        """From the lowest with a block in it to the highest."""
        layers = np.flatnonzero(((self.states != AIR) & (self.states != KEEP)).any(axis=(0, 1)))
        return range(layers[0], layers[-1] + 1) if len(layers) else range(1)

    def layers(self, low: int, high: int) -> "Volume":
        return self.part((slice(None), slice(None), slice(low, high)))

    def turned(self, blocks: Blocks, turns: int) -> "Volume":
        """By quarter turns, anticlockwise from above. Each block turns with it."""
        states, data = self
        states = blocks.joins.rotated[turns % 4][states] if turns % 4 else states
        for _ in range(turns % 4):
            last = states.shape[1] - 1
            data = {(last - j, i, up): held for (i, j, up), held in data.items()}
            states = np.rot90(states)
        return Volume(states, data)

    def mirrored(self, blocks: Blocks, axis: int) -> "Volume":
        """With the two ends of i, or of j, changed over."""
        (states, data), last = self.turned(blocks, axis), self.extent[axis] - 1
        data = {(last - i, j, up): held for (i, j, up), held in data.items()}
        return Volume(blocks.mirrored[states[::-1]], data).turned(blocks, -axis)

    def part(self, slices: Slices) -> "Volume":
        a, b, c = (range(side)[cut] for side, cut in zip(self.extent, slices, strict=True))
        data = {
            (i - a.start, j - b.start, up - c.start): held
            for (i, j, up), held in self.data.items()
            if i in a and j in b and up in c
        }
        return Volume(self.states[slices], data)

    def packed(self) -> "PackedVolume":
        return PackedVolume(self.extent, zlib.compress(self.states.tobytes(), 1), self.data)


class PackedVolume(NamedTuple):
    extent: Extent
    compressed: bytes
    data: Mapping[Offset, BlockData]

    def unpacked(self) -> Volume:
        states = np.frombuffer(bytearray(zlib.decompress(self.compressed)), np.uint16)
        return Volume(states.reshape(self.extent), self.data)


class VolumeBuilder:
    """Puts a volume together from parts, each over those before it. The rest is `KEEP`."""

    def __init__(self, extent: Extent) -> None:
        self._data: dict[Offset, BlockData] = {}
        self.volume = Volume(np.full(extent, KEEP, np.uint16), self._data)

    def put(self, slices: Slices, part: Volume) -> None:
        self.volume.states[slices] = part.states
        a, b, c = (cut.start or 0 for cut in slices)
        self._data.update(((i + a, j + b, up + c), it) for (i, j, up), it in part.data.items())
