"""The blocks of `assets/blocks.toml`, as one array per property."""

from collections.abc import Iterator, Sequence
from copy import copy
from difflib import get_close_matches
from functools import cache
from importlib.resources.abc import Traversable
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Ints
from planetcraft.content.files import ASSETS, Entry, read_toml
from planetcraft.content.tiles import average_color, load_tiles
from planetcraft.errors import PlanetcraftError

AIR = 0
MAX_BLOCKS = KEEP = 255
"""No block has the id `KEEP`. In a model or a stencil it leaves a cell as it is."""
MAX_LIGHT = 15
BRIMFUL = 15

Shape = Literal["none", "cube", "liquid", "torch", "plant"]
NO_SHAPE, CUBE, LIQUID, TORCH, PLANT = range(5)
Surface = Literal["opaque", "cutout", "translucent"]
OPAQUE, CUTOUT, TRANSLUCENT = range(3)


_SWITCHES = ("shades", "shuffled", "sways", "falls", "rooted", "unbreakable")


class Block(Entry):
    """One entry of the file, whose header explains each key."""

    name: Annotated[str, msgspec.Meta(pattern=r"^\w{1,48}\Z")]
    shape: Shape = "cube"
    surface: Surface = "opaque"
    tile: str | None = None
    top: str | None = None
    bottom: str | None = None
    light: Annotated[int, msgspec.Meta(ge=0, le=MAX_LIGHT)] = 0
    shades: bool = False
    shuffled: bool = False
    sways: bool = False
    falls: bool = False
    rooted: bool = False
    stands_in: str | None = None
    spread: Annotated[int, msgspec.Meta(ge=0, le=15)] = 0
    pace: Annotated[float, msgspec.Meta(ge=0.05, le=60)] = 0.25
    renews: bool = False
    hardens: str | None = None
    sound: str = "stone"
    unbreakable: bool = False

    def tile_names(self) -> tuple[str, ...]:
        """The tile of each side: four walls, then the bottom, then the top."""
        wall = self.tile or self.name
        return (wall,) * 4 + (self.bottom or self.top or wall, self.top or wall)


class _BlockFile(Entry):
    block: tuple[Block, ...]


class BlockTable(NamedTuple):
    """Properties by block id, for kernels."""

    shape: Bytes
    surface: Bytes
    solid: Bools  # stops bodies
    opaque: Bools  # stops light, and hides the faces beside it
    shades: Bools
    light: Bytes
    shuffled: Bools
    sways: Bools
    falls: Bools
    rooted: Bools
    unbreakable: Bools
    liquid: Bytes  # the id of the liquid that is in the cell, or AIR
    level: Bytes  # how many more blocks that liquid can spread, plus one
    source: Bools  # that liquid stays without being fed
    fullness: Bytes  # how high that liquid stands, in sixteenths
    tiles: Ints  # [block, side]
    color: Bytes  # [block, side, rgb]: as seen from afar


class Blocks:
    """Every kind of block: its id, its properties and its tiles."""

    def __init__(self, folder: Traversable) -> None:
        listed = read_toml(folder / "blocks.toml", _BlockFile).block
        named = [Block("air", shape="none"), *listed]
        self._ids = {block.name: number for number, block in enumerate(named)}
        flows = list(_flows(listed))
        self.entries = (*named, *(block for block, _ in flows))
        """By id. Flowing liquid has an id for each level, all with the entry of its source."""
        self.names = tuple(block.name for block in self.entries)
        self._flows = {
            (self._ids[b.name], level): n for n, (b, level) in enumerate(flows, len(named))
        }
        self.exact_names = (*(b.name for b in named), *(f"{b.name}:{n}" for b, n in flows))
        """Like `names`, but a flow's name ends in its level."""
        if repeated := [b.name for number, b in enumerate(named) if self._ids[b.name] != number]:
            raise PlanetcraftError(f"blocks.toml lists the block {repeated[0]!r} twice")
        if len(self.names) > MAX_BLOCKS:
            raise PlanetcraftError(f"blocks.toml needs more than the {MAX_BLOCKS} ids there are")
        drawn = {
            file.name[:-4] for file in (folder / "tiles").iterdir() if file.name.endswith(".png")
        }
        self.tile_names = sorted(drawn.union(*(block.tile_names() for block in listed)))
        self.tiles = load_tiles(folder / "tiles", self.tile_names)
        self.table = self._tabulate(self.entries)

    def retiled(self, tiles: Bytes) -> "Blocks":
        """The same blocks in other tiles, which may be of another size."""
        other = copy(self)
        other.tiles = tiles
        other.table = other._tabulate(self.entries)
        return other

    def id_of(self, name: str) -> int:
        if isinstance(name, str) and name in self._ids:
            return self._ids[name]
        close = isinstance(name, str) and get_close_matches(name.lower(), self.names, n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise PlanetcraftError(f"there is no block named {name!r}{hint}")

    def flowing(self, liquid: int, level: int) -> int:
        """The id of a liquid that is not a source. At its source's own level it is falling."""
        return self._flows[liquid, level]

    def _tabulate(self, blocks: Sequence[Block]) -> BlockTable:
        shape = np.array([get_args(Shape).index(block.shape) for block in blocks], np.uint8)
        surface = np.array([get_args(Surface).index(block.surface) for block in blocks], np.uint8)
        tiles = np.zeros((len(blocks), 6), np.int32)
        tiles[1:] = [[self.tile_names.index(n) for n in block.tile_names()] for block in blocks[1:]]
        liquid = np.array(
            [self.id_of(b.name if b.shape == "liquid" else b.stands_in or "air") for b in blocks],
            np.uint8,
        )
        fullest = np.array([blocks[within].spread + 1 for within in liquid]) * (liquid != AIR)
        level, source = fullest.astype(np.uint8), liquid != AIR
        for (_, flow_level), block in self._flows.items():
            level[block], source[block] = flow_level, False
        return BlockTable(
            shape=shape,
            surface=surface,
            solid=shape == CUBE,
            opaque=(shape == CUBE) & (surface == OPAQUE),
            light=np.array([block.light for block in blocks], np.uint8),
            **{name: np.array([getattr(block, name) for block in blocks]) for name in _SWITCHES},
            liquid=liquid,
            level=level,
            source=source,
            fullness=np.ceil(BRIMFUL * (level / np.maximum(fullest, 1))).astype(np.uint8),
            tiles=tiles,
            color=np.array([average_color(tile) for tile in self.tiles])[tiles],
        )


def _flows(blocks: Sequence[Block]) -> Iterator[tuple[Block, int]]:
    for block in blocks:
        if block.shape == "liquid":
            yield from ((block, level) for level in range(1, block.spread + 2))


@cache
def builtin_blocks() -> Blocks:
    return Blocks(ASSETS)
