"""The blocks of `assets/blocks.toml`, and every state of each, as one array per property.

A cell holds the id of a state. Ids change with the content, so a file holds names: the block's, and
then any property that differs from its default, as in `water[flow=3]`.
"""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from msgspec import Meta

from planetcraft.arguments import shown
from planetcraft.content.arrays import Bools, Bytes, Ints, States
from planetcraft.content.files import Entry, Frozen, read_toml
from planetcraft.errors import PlanetcraftError
from planetcraft.limits import MOST_TILES

AIR = 0
MOST_STATES = KEEP = 2**16 - 1
"""No state has the id `KEEP`. In a model or a stencil it leaves a cell as it is."""
MAX_LIGHT = 15
BRIMFUL = 15

Shape = Literal["none", "cube", "liquid", "torch", "plant"]
NO_SHAPE, CUBE, LIQUID, TORCH, PLANT = range(5)
Surface = Literal["opaque", "cutout", "translucent"]
OPAQUE, CUTOUT, TRANSLUCENT = range(3)
# A bit for each side that can hold a block: four walls, then the bottom.
_SUPPORTS = {"none": 0, "floor": 0b10000, "floor_or_wall": 0b11111}
_SWITCHES = "shades", "shuffled", "sways", "foliage", "falls", "stacks", "burns", "unbreakable"
_PLACEHOLDER_TILE = "unknown"


class Block(Entry, frozen=True):
    """One entry of the file, whose header explains each key."""

    name: Annotated[str, Meta(pattern=r"^(\w{1,24}:)?\w{1,48}\Z")]
    shape: Shape = "cube"
    surface: Surface = "opaque"
    tile: str | None = None
    top: str | None = None
    bottom: str | None = None
    light: Annotated[int, Meta(ge=0, le=MAX_LIGHT)] = 0
    shades: bool = False
    shuffled: bool = False
    sways: bool = False
    foliage: bool = False
    falls: bool = False
    support: Literal["none", "floor", "floor_or_wall"] = "none"
    stacks: bool = False
    replaceable: bool = False
    burns: bool = False
    stands_in: str | None = None
    spread: Annotated[int, Meta(ge=0, le=15)] = 0
    pace: Annotated[float, Meta(ge=0.05, le=60)] = 0.25
    swim_speed: Annotated[float, Meta(gt=0, le=4)] = 1.0
    renews: bool = False
    hardens: str | None = None
    sound: str = "stone"
    unbreakable: bool = False

    def tile_names(self) -> tuple[str, ...]:
        """The tile of each side: four walls, then the bottom, then the top."""
        wall = self.tile or self.name.replace(":", ".")
        return (wall,) * 4 + (self.bottom or self.top or wall, self.top or wall)


class _BlockFile(Entry, frozen=True):
    block: tuple[Block, ...]


class BlockState(NamedTuple):
    name: str
    block: Block
    flow: int = 0  # the level of a liquid that is not a source


class BlockTable(NamedTuple):
    """Properties by state, for kernels."""

    shape: Bytes
    surface: Bytes
    solid: Bools  # stops bodies
    opaque: Bools  # stops light, and hides the faces beside it
    shades: Bools
    light: Bytes
    shuffled: Bools
    sways: Bools
    foliage: Bools
    falls: Bools
    support: Bytes  # a bit for each side that can hold it, or 0 if it needs no holding
    stacks: Bools
    burns: Bools
    unbreakable: Bools
    liquid: States  # the source of the liquid that is in the cell, or AIR
    level: Bytes  # how many more blocks that liquid can spread, plus one
    source: Bools  # that liquid stays without being fed
    fullness: Bytes  # how high that liquid stands, in sixteenths
    tiles: Ints  # [state, side]


class Blocks(Frozen):
    """Every state of every block. Each sequence here is indexed by a state's id."""

    def __init__(
        self, listed: Sequence[Block], tile_names: Sequence[str], unknown: Sequence[str] = ()
    ) -> None:
        self.listed, self.tile_names = tuple(listed), tuple(tile_names)
        self.placeholders = tuple(unknown)
        known = [BlockState("air", Block("air", "none", replaceable=True)), *_states_of(listed)]
        states = [*known, *map(_placeholder, unknown)]
        _check_limits(states, tile_names)
        self.entries = tuple(state.block for state in states)
        self.names = tuple(block.name for block in self.entries)
        self.state_names = tuple(state.name for state in states)
        self._ids = {name: state for state, name in enumerate(self.state_names)}
        if repeated := [it for state, it in enumerate(self.state_names) if self._ids[it] != state]:
            raise PlanetcraftError(f"blocks.toml lists the block {repeated[0]!r} twice")
        self.placeable = tuple(self._ids[it.name] for it in listed if not it.unbreakable)
        """The default state of each block that a player can choose."""
        self.table = self._tabulate(states)
        self.freeze()

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def with_placeholders(self, names: Iterable[str]) -> "Blocks":
        """Each name that is not known gets a state of its own, and is saved back as it was."""
        if unknown := sorted(set(names) - self._ids.keys()):
            return Blocks(self.listed, self.tile_names, [*self.placeholders, *unknown])
        return self

    def id_of(self, name: str) -> int:
        """By a state's name, which for a block's default state is the block's."""
        if isinstance(name, str) and name in self._ids:
            return self._ids[name]
        close = isinstance(name, str) and get_close_matches(name.lower(), set(self.names), n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise PlanetcraftError(f"there is no block named {shown(name)}{hint}")

    def title(self, state: int) -> str:
        return self.names[state].replace("_", " ").capitalize()

    def flowing(self, liquid: int, level: int) -> int:
        """The state of a liquid that is not a source. At its source's own level it is falling."""
        return liquid + level

    def _tabulate(self, states: Sequence[BlockState]) -> BlockTable:
        blocks, tile_ids = self.entries, {name: n for n, name in enumerate(self.tile_names)}
        shape = np.array([get_args(Shape).index(block.shape) for block in blocks], np.uint8)
        surface = np.array([get_args(Surface).index(block.surface) for block in blocks], np.uint8)
        tiles = np.zeros((len(blocks), 6), np.int32)
        tiles[1:] = [[tile_ids[name] for name in block.tile_names()] for block in blocks[1:]]
        liquid = np.array(
            [self.id_of(b.name if b.shape == "liquid" else b.stands_in or "air") for b in blocks],
            np.uint16,
        )
        fullest = np.array([blocks[within].spread + 1 for within in liquid]) * (liquid != AIR)
        flow = np.array([state.flow for state in states])
        level = np.where(flow > 0, flow, fullest).astype(np.uint8)
        table = BlockTable(
            shape=shape,
            surface=surface,
            solid=shape == CUBE,
            opaque=(shape == CUBE) & (surface == OPAQUE),
            light=np.array([block.light for block in blocks], np.uint8),
            support=np.array([_SUPPORTS[block.support] for block in blocks], np.uint8),
            **{name: np.array([getattr(block, name) for block in blocks]) for name in _SWITCHES},
            liquid=liquid,
            level=level,
            source=(liquid != AIR) & (flow == 0),
            fullness=np.ceil(BRIMFUL * (level / np.maximum(fullest, 1))).astype(np.uint8),
            tiles=tiles,
        )
        for column in table:
            column.flags.writeable = False
        return table


def read_blocks(folder: Traversable) -> Blocks:
    listed = read_toml(folder / "blocks.toml", _BlockFile).block
    drawn = {it.name[:-4] for it in (folder / "tiles").iterdir() if it.name.endswith(".png")}
    return Blocks(listed, sorted(drawn.union(*(block.tile_names() for block in listed))))


def _states_of(blocks: Iterable[Block]) -> Iterator[BlockState]:
    for block in blocks:
        yield BlockState(block.name, block)
        for level in range(1, block.spread + 2) if block.shape == "liquid" else ():
            yield BlockState(f"{block.name}[flow={level}]", block, level)


def _placeholder(name: str) -> BlockState:
    return BlockState(name, Block(name.partition("[")[0], tile=_PLACEHOLDER_TILE))


def _check_limits(states: Sequence[BlockState], tiles: Sequence[str]) -> None:
    for what, count, most in (
        ("block states", len(states), MOST_STATES),
        ("tiles", len(tiles), MOST_TILES),
    ):
        if count > most:
            raise PlanetcraftError(f"there are {count:,} {what}, and the limit is {most:,}")
