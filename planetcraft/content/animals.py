"""The animals of `assets/animals.toml`."""

from importlib.resources.abc import Traversable
from typing import Annotated, Literal

from msgspec import Meta

from planetcraft.content.files import Entry, read_toml

Point = tuple[float, float, float]
Movement = Literal["still", "left", "right", "head", "wing", "flap", "flap_tip", "tail", "blink"]
Gait = Literal["walk", "stroll", "swim", "fly", "drift"]
Hours = Literal["always", "day", "night"]
VARIETIES = 4
"""One for each quarter of a tile."""
LARGEST_GROUP = 24

_Pixels = Annotated[float, Meta(ge=0, le=16)]
_Distance = Annotated[float, Meta(ge=0, le=128)]


class Part(Entry, frozen=True):
    size: Point
    at: Point
    skin: str
    face: str | None = None
    flanks: str | None = None
    window: tuple[_Pixels, _Pixels, _Pixels] = (0.0, 0.0, 16.0)
    varies: Annotated[int, Meta(ge=0, le=8)] = 0
    only: tuple[Annotated[int, Meta(ge=0, lt=VARIETIES)], ...] = tuple(range(VARIETIES))
    moves: Movement = "still"
    pivot: Point = (0.0, 0.0, 0.0)
    carried: bool = False
    paired: bool = False
    glows: bool = False


class AnimalType(Entry, frozen=True):
    # Any wider and it could reach past the columns that collision looks at.
    width: Annotated[float, Meta(ge=2, le=15)]
    height: Annotated[float, Meta(ge=2, le=32)]
    speed: Annotated[float, Meta(gt=0, le=10)]
    parts: Annotated[tuple[Part, ...], Meta(min_length=1)]
    gait: Gait = "walk"
    fastest_fall: Annotated[float, Meta(gt=0, le=100)] = 78.0
    turns: Annotated[float, Meta(gt=0, le=10)] = 2.6
    stride: Annotated[float, Meta(gt=0, le=256)] = 14.4
    # Any farther and it would leave the chunks that are loaded for it.
    strays: Annotated[float, Meta(ge=0, le=14)] = 0.0
    spacing: Annotated[float, Meta(gt=0, le=8)] = 1.0
    heights: tuple[_Distance, _Distance] = (1.0, 3.0)
    notices: _Distance = 0.0
    calls_every: Annotated[float, Meta(ge=0)] = 0.0
    appears_on: tuple[str, ...] = ()
    biomes: tuple[str, ...] = ()
    hours: Hours = "always"
    group: Annotated[int, Meta(ge=1, le=LARGEST_GROUP)] = 3
    most: Annotated[int, Meta(ge=0, le=200)] = 7
    appears_within: tuple[_Distance, _Distance] = (16.0, 52.0)
    leaves_beyond: _Distance = 80.0

    def __post_init__(self) -> None:
        if not self.appears_within[0] < self.appears_within[1] < self.leaves_beyond:
            raise ValueError("`appears_within` must rise, and end short of `leaves_beyond`")
        for before, part in zip((None, *self.parts), self.parts, strict=False):
            if part.carried and (not before or before.carried or before.paired > part.paired):
                raise ValueError("a `carried` part must follow one that can carry it")

    @property
    def walks(self) -> bool:
        """The others swim or fly, round a home that their group shares."""
        return self.gait in ("walk", "stroll")


def read_animals(folder: Traversable) -> dict[str, AnimalType]:
    return read_toml(folder / "animals.toml", dict[str, AnimalType])
