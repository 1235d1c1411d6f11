"""The animals of `assets/animals.toml`."""

from importlib.resources.abc import Traversable
from typing import Annotated, Literal

from msgspec import Meta

from planetcraft.content.files import Entry, read_toml

Point = tuple[float, float, float]
Movement = Literal["still", "left", "right", "head", "wing"]


class Part(Entry, frozen=True):
    size: Point
    at: Point
    skin: str
    face: str | None = None
    flanks: str | None = None
    moves: Movement = "still"
    pivot: Point = (0.0, 0.0, 0.0)
    paired: bool = False


class AnimalType(Entry, frozen=True):
    # Any wider and it could reach past the columns that collision looks at.
    width: Annotated[float, Meta(ge=2, le=15)]
    height: Annotated[float, Meta(ge=2, le=32)]
    speed: Annotated[float, Meta(gt=0, le=10)]
    fastest_fall: Annotated[float, Meta(gt=0, le=100)]
    appears_on: tuple[str, ...]
    parts: tuple[Part, ...]


def read_animals(folder: Traversable) -> dict[str, AnimalType]:
    return read_toml(folder / "animals.toml", dict[str, AnimalType])
