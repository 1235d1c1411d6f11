"""Ores, caves and the core."""

from typing import Annotated

from msgspec import Meta

from planetcraft.content.files import Entry
from planetcraft.content.terrain.values import (
    HasSplines,
    Knots,
    Layer,
    Length,
    Noise,
    Positive,
    Share,
)

_BEDROCK, _HIGHEST = 4, 240
Color = tuple[Length, Length, Length]


def _check_layers(name: str, knots: Knots, lowest: int) -> None:
    """Kernels write to these layers unchecked."""
    if not all(lowest <= layer <= _HIGHEST for _, layer in knots):
        raise ValueError(f"the layers of {name} must be from {lowest} to {_HIGHEST}")


class Ore(Entry, frozen=True):
    name: str
    veins: Annotated[int, Meta(ge=0, le=256)]
    size: Annotated[int, Meta(ge=1, le=256)]
    layers: tuple[Layer, Layer]


class Ravines(Entry, frozen=True):
    course: Noise
    extent: Noise
    threshold: float
    width: Positive
    deepest: Annotated[int, Meta(ge=_BEDROCK, le=255)]


class CaveLakes(HasSplines, frozen=True):
    regions: Noise
    floor: Knots
    level: Layer

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_layers("floor", self.floor, _BEDROCK)


class Caves(Entry, frozen=True):
    caverns: Noise
    tunnels: Noise
    mouths: Noise
    cavern_threshold: float
    tunnel_width: Positive
    mouth_threshold: float
    roof: Annotated[int, Meta(ge=2, le=64)]
    lava_below: Layer
    ravines: Ravines | None = None
    lakes: CaveLakes | None = None


class CaveGrowth(Entry, frozen=True):
    name: str
    chance: Share
    hangs: bool = False
    tall: tuple[Layer, Layer] = (1, 1)
    tip: str = ""
    spread: Annotated[int, Meta(ge=0, le=3)] = 0
    on: str = ""


class CaveStyle(Entry, frozen=True):
    name: str
    layers: tuple[Layer, Layer]
    regions: Noise | None = None
    threshold: float = -1e9
    floor: str = ""
    ceiling: str = ""
    growths: tuple[CaveGrowth, ...] = ()
    haze: Color = (0, 0, 0)
    glow: Color = (0, 0, 0)


class Core(HasSplines, frozen=True):
    islands: Noise
    pillars: Noise
    vault: Noise
    floor: Knots
    flare: Knots
    ceiling: Knots
    sea_level: Layer
    bare_from: float
    falls: Share
    rock: str
    shore: str
    sea: str

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, lowest in (("floor", _BEDROCK), ("ceiling", _BEDROCK), ("flare", 0)):
            _check_layers(name, getattr(self, name), lowest)
