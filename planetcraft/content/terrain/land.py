"""The shape of the land, its biomes, and what grows on it."""

from typing import Annotated

from msgspec import Meta

from planetcraft.content.files import Entry
from planetcraft.content.terrain.values import (
    ANYWHERE,
    Field,
    HasSplines,
    Knots,
    Layer,
    Length,
    LSystem,
    Names,
    Noise,
    Positive,
    Range,
    Share,
)


class Relief(HasSplines, frozen=True):
    scale_by_size: Knots
    flat_size: Positive
    continents: Noise
    ranges: Noise
    ridges: Noise
    hills: Noise
    lakes: Noise
    base_height: Knots
    inland: Knots
    hill_height: Knots
    mountain_height: Knots
    lake_share: Knots
    lake_depth: float
    shore: tuple[Share, Share] | None = None
    uplands: Noise | None = None
    upland_height: Knots = ((0, 0), (1, 0))
    valley_share: Share = 0.55


class Formation(HasSplines, frozen=True):
    name: str
    noise: Noise
    profile: Knots
    share: Share = 1.0
    likes: dict[Field, float] = {}  # noqa: RUF012
    heights: Range = ANYWHERE
    fade: Positive = 4.0
    carves: bool = False
    folded: bool = False
    rolling: Length = 0.0
    undercut: Length = 0.0
    biome: str = ""
    from_size: int = 0
    coarsest: Positive = 1e9


class Craters(Entry, frozen=True):
    widest: Annotated[float, Meta(gt=0, le=0.5)]
    narrowest: Annotated[float, Meta(ge=2)]
    deepest: Length
    fresh: Share
    flooded_below: Share
    floor: str
    rays: str
    shadowed: str
    shadowed_from: Annotated[float, Meta(ge=0, le=90)]


class Climate(Entry, frozen=True):
    warmth: Noise
    moisture: Noise
    ragged: Noise
    mask_spacing: Positive
    patch_wavelength: Positive
    woods: Noise | None = None


class Dryness(HasSplines, frozen=True):
    noise: Noise
    strength: Share
    by_height: Knots


class Band(Entry, frozen=True):
    top: str
    soil: str
    below: float = 1e9
    veins: Positive = 1e9


class Cover(Entry, frozen=True):
    rock: str
    soil_depth: Layer
    beds: tuple[Band, ...] = ()
    cliff: Annotated[int, Meta(ge=1)] = 256
    ice: str = "ice"
    freezes_below: float = -1e9
    sea: str = "water"


class Growth(Entry, frozen=True):
    name: str
    chance: Share
    on: Names
    heights: Range = ANYWHERE
    patch: str = ""
    within: Range = ANYWHERE
    tall: tuple[Layer, Layer] = (1, 1)
    near_trees: Annotated[float, Meta(ge=0)] = 1.0


class Biome(Entry, frozen=True):
    name: str
    ground: Annotated[tuple[Band, ...], Meta(min_length=1)]
    sea: bool = False
    share: Share = 1.0
    likes: dict[Field, float] = {}  # noqa: RUF012
    blend: Positive = 0.2
    rolling: Annotated[float, Meta(ge=-64, le=64)] = 0.0
    bumps: Length = 0.0
    level: Length | None = None
    trees: tuple[Growth, ...] = ()
    plants: tuple[Growth, ...] = ()
    ambience: str = "meadow"
    score: float | None = None
    strata: tuple[str, ...] = ()
    glow: Annotated[int, Meta(ge=0, le=15)] = 0


class Species(Entry, frozen=True):
    shape: LSystem
    wood: str
    foliage: str = "air"
    crown: Annotated[float, Meta(ge=0, le=7)] = 0.0
    flatness: Annotated[float, Meta(ge=0.25, le=8)] = 1.0
    submerged: bool = False


class River(Entry, frozen=True):
    chance: Share
    width: Length
    upstream: LSystem
    downstream: LSystem
    fork: Length = 0.0


class Rivers(Entry, frozen=True):
    spacing: Annotated[float, Meta(ge=64, le=4096)]
    valley: Length
    highest: float
    kinds: dict[str, River]


class City(Entry, frozen=True):
    biome: str
    street: str
    pavement: str
    floor: str
    post: str
    lamp: str
    window: str
    walls: Names
    roofs: Names
    storeys: Annotated[tuple[Annotated[int, Meta(ge=1, le=12)], ...], Meta(min_length=1)]


class Habit(Entry, frozen=True):
    share: Share | None = None
    likes: dict[Field, float] | None = None


class HeightMap(Entry, frozen=True):
    coast: Length
    peak: Annotated[float, Meta(ge=0, le=80)]
    depths: Knots
    shore_rank: Annotated[float, Meta(gt=0, lt=1)]
    roughness: Knots
    moisture: Knots
    rolling: Share
    biomes: dict[str, Habit]
