"""The schema of a terrain recipe. `assets/terrain/v1.toml` explains each key."""

from functools import cache
from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from planetcraft.content.files import ASSETS, Entry, read_toml
from planetcraft.errors import PlanetcraftError

NEWEST = "v1"

Positive = Annotated[float, Meta(gt=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Layer = Annotated[int, Meta(ge=0, le=255)]
Knots = Annotated[tuple[tuple[float, float], ...], Meta(min_length=2)]


class Noise(Entry):
    wavelength: Positive
    finest: Annotated[float, Meta(ge=1)]
    gain: Share = 0.5
    grows: bool = False
    floor: Share = 0.0


class Relief(Entry):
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


class Band(Entry):
    top: str
    soil: str
    below: float = 1e9


class Cover(Entry):
    rock: str
    soil_depth: Layer
    bands: Annotated[tuple[Band, ...], Meta(min_length=1)]
    ragged: Noise | None = None
    polar_rise: float = 0.0


class Caves(Entry):
    caverns: Noise
    tunnels: Noise
    mouths: Noise
    cavern_threshold: float
    tunnel_width: Positive
    mouth_threshold: float
    roof: Annotated[int, Meta(ge=2, le=64)]
    lava_below: Layer


class Recipe(Entry):
    """A stage that the recipe leaves out is off."""

    cover: Cover
    relief: Relief | None = None
    caves: Caves | None = None
    cloud_cover: Share = 0.0


def recipe_names() -> list[str]:
    files = (file.name for file in (ASSETS / "terrain").iterdir())
    return ["default", *sorted(name[:-5] for name in files if name.endswith(".toml"))]


@cache
def builtin_recipe(name: str) -> Recipe:
    if name not in recipe_names():
        raise PlanetcraftError(f"terrain must be one of {', '.join(recipe_names())}, not {name!r}")
    return read_toml(ASSETS / "terrain" / f"{NEWEST if name == 'default' else name}.toml", Recipe)
