"""The schema of a terrain recipe. `assets/terrain/v1.toml` explains each key."""

from importlib.resources.abc import Traversable
from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import asdict, replace

from planetcraft import arguments
from planetcraft.content.files import Entry, read_toml

NEWEST = "v1"

Positive = Annotated[float, Meta(gt=0, le=1e9)]
Length = Annotated[float, Meta(ge=0, le=64)]
Share = Annotated[float, Meta(ge=0, le=1)]
Layer = Annotated[int, Meta(ge=0, le=255)]
Range = tuple[float, float]
Knots = Annotated[tuple[Range, ...], Meta(min_length=2)]
Names = Annotated[tuple[str, ...], Meta(min_length=1)]
Field = Literal["altitude", "inland", "uplift", "warmth", "moisture", "town", "grove", "ragged"]


class Noise(Entry, frozen=True):
    wavelength: Positive
    finest: Annotated[float, Meta(ge=1)]
    gain: Share = 0.5
    grows: bool = False
    floor: Share = 0.0


class Relief(Entry, frozen=True):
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

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            knots = getattr(self, name)
            if isinstance(knots, tuple) and any(a[0] >= b[0] for a, b in pairwise(knots)):
                raise ValueError(f"the points of {name} must be in rising order")


class Climate(Entry, frozen=True):
    warmth: Noise
    moisture: Noise
    ragged: Noise
    mask_spacing: Positive
    patch_wavelength: Positive


class Band(Entry, frozen=True):
    top: str
    soil: str
    below: float = 1e9


class Cover(Entry, frozen=True):
    rock: str
    soil_depth: Layer
    beds: tuple[Band, ...] = ()
    cliff: Annotated[int, Meta(ge=1)] = 256
    ice: str = "ice"
    freezes_below: float = -1e9


class Growth(Entry, frozen=True):
    name: str
    chance: Share
    on: Names
    heights: Range = (-1e9, 1e9)
    patch: str = ""
    within: Range = (-1e9, 1e9)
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


class LSystem(Entry, frozen=True):
    axiom: str
    angle: float
    step: Length
    rules: dict[Annotated[str, Meta(min_length=1, max_length=1)], Names] = {}  # noqa: RUF012
    depth: Annotated[int, Meta(ge=0, le=64)] = 0
    shrink: Share = 1.0
    wobble: Share = 0.25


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


class Ore(Entry, frozen=True):
    name: str
    veins: Annotated[int, Meta(ge=0, le=256)]
    size: Annotated[int, Meta(ge=1, le=256)]
    layers: tuple[Layer, Layer]


class Caves(Entry, frozen=True):
    caverns: Noise
    tunnels: Noise
    mouths: Noise
    cavern_threshold: float
    tunnel_width: Positive
    mouth_threshold: float
    roof: Annotated[int, Meta(ge=2, le=64)]
    lava_below: Layer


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


class Recipe(Entry, frozen=True):
    """A stage that the recipe leaves out is off."""

    cover: Cover
    biomes: Annotated[tuple[Biome, ...], Meta(min_length=1, max_length=255)]
    relief: Relief | None = None
    climate: Climate | None = None
    rivers: Rivers | None = None
    caves: Caves | None = None
    city: City | None = None
    height_map: HeightMap | None = None
    ores: tuple[Ore, ...] = ()
    species: dict[str, Species] = {}  # noqa: RUF012
    animals: tuple[str, ...] = ()
    cloud_cover: Share = 0.0

    def __post_init__(self) -> None:
        for tree in (tree for biome in self.biomes for tree in biome.trees):
            if tree.name not in self.species:
                raise ValueError(f"there is no species named {tree.name!r}")
        if self.city and all(b.name != self.city.biome or b.level is None for b in self.biomes):
            raise ValueError(f"the city needs a biome named {self.city.biome!r} that has a level")

    def block_names(self) -> set[str]:
        cover, city = self.cover, self.city
        bands = [*cover.beds, *(band for biome in self.biomes for band in biome.ground)]
        names = {cover.rock, cover.ice, *(ore.name for ore in self.ores)}
        names.update(*((band.top, band.soil) for band in bands))
        names.update(*((it.wood, it.foliage) for it in self.species.values()))
        for biome in self.biomes:
            names.update(
                *(it.on for it in biome.trees), *((it.name, *it.on) for it in biome.plants)
            )
        if city:
            names.update((city.street, city.pavement, city.floor, city.post, city.lamp))
            names.update((city.window,), city.walls, city.roofs)
        return names

    def following_a_map(self) -> "Recipe":
        """What a real planet uses: no invented rivers, and biomes that leave its shapes alone."""
        style, biomes = self.height_map, []
        assert style
        for biome in self.biomes:
            habit = style.biomes.get(biome.name, Habit())
            changes = {key: value for key, value in asdict(habit).items() if value is not None}
            biomes.append(replace(biome, rolling=biome.rolling * style.rolling, **changes))
        return replace(self, biomes=tuple(biomes), rivers=None)


def recipe_names(folder: Traversable) -> list[str]:
    files = (file.name for file in (folder / "terrain").iterdir())
    return ["default", *sorted(name[:-5] for name in files if name.endswith(".toml"))]


def fixed_name(name: str) -> str:
    """The name that will mean the same recipe in every later release."""
    return NEWEST if name == "default" else name


def read_recipe(folder: Traversable, name: str) -> Recipe:
    arguments.one_of("terrain", name, recipe_names(folder))
    return read_toml(folder / "terrain" / f"{fixed_name(name)}.toml", Recipe)
