"""The records of a saved world that are JSON. A released field never changes its meaning."""

from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from planetcraft.content.recipe import Recipe, builtin_recipe
from planetcraft.game.avatar import Avatar, Pose
from planetcraft.limits import SEEDS, SIZES
from planetcraft.storage.file import WorldFile

_Record = TypeVar("_Record")
_Count = Annotated[int, Meta(ge=0, le=2**53)]
SavedCell = tuple[int, int, int, int]


class Source(Struct, frozen=True):
    """The image that a planet was made from."""

    name: str
    sha256: str
    ocean: Annotated[float, Meta(ge=0, le=1)]


class WorldMetadata(Struct, frozen=True):
    """What the world list shows. Untouched land depends on it, the recipe and any elevations."""

    title: str
    size: int  # 0 for a flat world
    seed: int
    terrain: str
    heightmap: Source | None = None

    def __post_init__(self) -> None:
        if (
            self.size not in (0, *SIZES)
            or self.seed not in SEEDS
            or (self.heightmap and not self.size)
        ):
            raise ValueError("no world has such a size or seed")

    def describe(self) -> str:
        shape = f"planet of size {self.size:,}" if self.size else "flat world"
        image = self.heightmap and f", from {self.heightmap.name}, ocean {self.heightmap.ocean:g}"
        return f"{shape}, seed {self.seed}, terrain {self.terrain}{image or ''}"


class SavedAnimal(Struct):
    kind: str
    pose: Pose


class State(Struct):
    """All that changes during play, apart from blocks."""

    ticks: _Count
    hour: Annotated[float, Meta(ge=0, le=24)]
    ceiling: Annotated[int, Meta(ge=0, le=256)]
    avatar: Avatar
    animals: Annotated[list[SavedAnimal], Meta(max_length=1000)]
    disturbed: list[SavedCell]
    due: list[tuple[_Count, SavedCell]]  # in how many ticks, and where


def usual_recipe(metadata: WorldMetadata) -> Recipe:
    recipe = builtin_recipe(metadata.terrain)
    return recipe.following_a_map() if metadata.heightmap else recipe


_NAMES: dict[type, str] = {WorldMetadata: "label", Recipe: "recipe", State: "state"}


def encoded(*records: WorldMetadata | Recipe | State) -> dict[str, bytes]:
    return {_NAMES[type(record)]: msgspec.json.encode(record) for record in records}


def read_record(file: WorldFile, kind: type[_Record]) -> _Record:
    try:
        return msgspec.json.decode(file.record(_NAMES[kind]), type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise file.damaged(f"its {_NAMES[kind]} makes no sense ({error})") from error
