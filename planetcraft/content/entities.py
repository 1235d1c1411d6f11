"""The kinds of entity: `animals.toml`, `monsters.toml` and `objects.toml`."""

from importlib.resources.abc import Traversable
from typing import Annotated, Literal

from msgspec import Meta

from planetcraft.content.files import Entry, read_toml
from planetcraft.content.yields import Yield

Point = tuple[float, float, float]
Movement = Literal[
    "still",
    "left",
    "right",
    "head",
    "wing",
    "flap",
    "flap_tip",
    "tail",
    "blink",
    "claw",
    "jaw",
    "beat",
    "scuttle",
    "trail",
    "spin",
    "love",
]
Gait = Literal[
    "walk", "stroll", "swim", "fly", "drift", "hunt", "hover", "tumble", "shoot", "stand"
]
Habitat = Literal["night", "cave", "core", "moon"]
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
    turned: Point = (0.0, 0.0, 0.0)
    round: bool = False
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


class Gift(Entry, frozen=True):
    item: str
    every: Annotated[float, Meta(ge=0, le=3600)]
    takes: str = ""


class Attack(Entry, frozen=True):
    damage: Annotated[float, Meta(gt=0, le=20)]
    range: Annotated[float, Meta(gt=0, le=14)]
    warning: Annotated[float, Meta(ge=0.2, le=5)]
    lasts: Annotated[float, Meta(gt=0, le=5)]
    rests: Annotated[float, Meta(gt=0, le=10)]
    speed: Annotated[float, Meta(ge=0, le=20)] = 0.0
    rise: Annotated[float, Meta(ge=0, le=20)] = 0.0
    reach: Annotated[float, Meta(ge=0, le=3)] = 0.5
    knockback: Annotated[float, Meta(ge=0, le=30)] = 7.0
    shoots: str = ""
    ignites: bool = False


class EntityType(Entry, frozen=True):
    # Any wider and it could reach past the columns that collision looks at.
    width: Annotated[float, Meta(ge=2, le=15)]
    height: Annotated[float, Meta(ge=2, le=32)]
    speed: Annotated[float, Meta(gt=0, le=10)]
    parts: tuple[Part, ...]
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
    health: Annotated[float, Meta(ge=0, le=1000)] = 0.0
    drops: tuple[Yield, ...] = ()
    eats: tuple[str, ...] = ()
    gives: Gift | None = None
    habitat: Habitat | None = None
    attack: Attack | None = None
    weight: Annotated[float, Meta(ge=0.2, le=10)] = 1.0
    rears: Annotated[float, Meta(ge=-90, le=90)] = 0.0
    halo: Point = (0.0, 0.0, 0.0)

    def __post_init__(self) -> None:
        if not self.appears_within[0] < self.appears_within[1] < self.leaves_beyond:
            raise ValueError("`appears_within` must rise, and end short of `leaves_beyond`")
        if self.is_monster != bool(self.habitat and self.attack and self.health):
            raise ValueError("those that hunt or hover need a `habitat`, `attack` and `health`")
        for before, part in zip((None, *self.parts), self.parts, strict=False):
            if part.carried and (not before or before.carried or before.paired > part.paired):
                raise ValueError("a `carried` part must follow one that can carry it")
            if part.carried and before and (part.round or before.round):
                raise ValueError("a `round` part can neither carry nor be carried")

    @property
    def walks(self) -> bool:
        """It is an animal on foot."""
        return self.gait in ("walk", "stroll")

    @property
    def swarms(self) -> bool:
        """It swims or flies, round a home that its group shares."""
        return self.gait in ("swim", "fly", "drift")

    @property
    def is_monster(self) -> bool:
        return self.gait in ("hunt", "hover")

    def item_names(self) -> list[str]:
        gifts = (self.gives.item, self.gives.takes) if self.gives else ()
        return [*(it.item for it in self.drops), *self.eats, *filter(None, gifts)]


def read_entities(folder: Traversable, name: str = "animals") -> dict[str, EntityType]:
    return read_toml(folder / f"{name}.toml", dict[str, EntityType])
