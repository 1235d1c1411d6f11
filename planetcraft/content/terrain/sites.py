"""Things that stand at one place, and the materials of each design."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict

from planetcraft.content.files import Entry
from planetcraft.content.terrain.values import (
    ANYWHERE,
    HasSplines,
    Knots,
    Layer,
    Length,
    LSystem,
    Names,
    Range,
    Share,
)

Spacing = Literal[64, 128, 256, 512, 1024, 2048, 4096, 8192]


class Design(Entry, frozen=True, tag_field="design", tag=str.lower):
    """Every string in one names a block, except in its L-systems."""

    def block_names(self) -> Iterator[str]:
        for value in asdict(self).values():
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Design):
                    yield from item.block_names()
                elif item and isinstance(item, str):
                    yield item


class Grown(Design, frozen=True):
    shape: LSystem
    wood: Names
    girth: Annotated[float, Meta(ge=0, le=8)]
    foliage: str = ""
    crown: Annotated[float, Meta(ge=0, le=12)] = 0.0
    flatness: Annotated[float, Meta(ge=0.25, le=8)] = 1.0
    sunk: Annotated[int, Meta(ge=0, le=8)] = 0


class House(Design, frozen=True):
    wide: Literal[7, 9, 11]
    deep: Literal[7, 9]
    storeys: Annotated[int, Meta(ge=1, le=4)]
    base: str
    walls: Names
    frame: str
    floor: str
    stairs: str
    door: str
    window: str
    roofs: Names
    lamp: str
    furniture: Names
    upstairs: tuple[str, ...] = ()
    chimney: str = ""
    hipped: bool = False
    landmark: bool = False


class Town(Design, frozen=True):
    street: str
    square: str
    path: str
    post: str
    lamp: str
    fence: str
    well: str
    awnings: Names
    soil: str
    crops: Names
    flowers: Names
    tree: Grown
    houses: Annotated[tuple[House, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if all(house.landmark for house in self.houses):
            raise ValueError("a town needs a house that is not a landmark")


class Ruin(Design, frozen=True):
    walls: Names
    pillar: str
    rubble: str
    creeper: str
    lamp: str
    chest: str


class Wreck(Design, frozen=True):
    hull: str
    deck: str
    mast: str
    rail: str
    lamp: str
    chest: str


class Mine(Design, frozen=True):
    layers: tuple[Layer, Layer]
    planks: str
    post: str
    roof: str
    ladder: str
    rail: str
    web: str
    lamp: str
    chest: str
    ores: Names


class Waterfall(Design, frozen=True):
    liquid: str
    bed: str


class Pool(Design, frozen=True):
    liquid: str
    radius: Share
    heights: Range


class Site(HasSplines, frozen=True):
    name: str
    spacing: tuple[Spacing, Spacing]
    radius: Annotated[int, Meta(ge=2, le=128)]
    level: Annotated[float, Meta(gt=0, lt=1)]
    build: Grown | Town | Ruin | Wreck | Mine | Waterfall | Pool
    every: Annotated[int, Meta(ge=1)] = 1
    tries: Annotated[int, Meta(ge=8, le=1024)] = 48
    from_size: int = 0
    biomes: tuple[str, ...] = ()
    heights: Range = ANYWHERE
    roughest: float = 1e9
    reach: Annotated[int, Meta(ge=0, le=128)] = 0
    over_water: bool = False
    profile: Knots | None = None
    ragged: Length = 0.0
    biome: str = ""
