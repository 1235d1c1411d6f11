"""What a saved world holds, as structures. A released field never changes its meaning."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from planetcraft.content.recipe import Recipe
from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.community.areas import Area
from planetcraft.game.community.members import Member
from planetcraft.game.constants import HOTBAR_SLOTS, Difficulty, Mode
from planetcraft.game.items.stacks import OWN_SLOTS, Stack
from planetcraft.game.pose import Point, Pose
from planetcraft.game.survivor import Place, Ride, Vitals
from planetcraft.limits import MOST_WAYPOINTS, SEEDS, SIZES

_Record = TypeVar("_Record")
Count = Annotated[int, Meta(ge=0, le=2**53)]
_Id = Annotated[int, Meta(ge=1, le=2**53)]
SavedCell = tuple[int, int, int, int]
_CELLS_A_RECORD = 200_000
_KEY_BITS = 29
KEYS_A_ROW = 1 << _KEY_BITS


class HeightMapSource(Struct, frozen=True):
    """The image that a planet was made from."""

    name: str
    sha256: str
    ocean: Annotated[float, Meta(ge=0, le=1)]
    left_longitude: float | None = None  # if the player gave it


class WorldMetadata(Struct, frozen=True):
    """The record `label`: what the world list shows."""

    title: str
    size: int  # 0 for a flat world
    seed: int
    terrain: str
    heightmap: HeightMapSource | None = None
    mode: Mode = "creative"
    difficulty: Difficulty = "normal"

    def __post_init__(self) -> None:
        _check_shape(self.size, self.seed, bool(self.heightmap))

    def describe(self) -> str:
        shape = f"planet of size {self.size:,}" if self.size else "flat world"
        image = self.heightmap and f", from {self.heightmap.name}, ocean {self.heightmap.ocean:g}"
        mode = ", survival" * (self.mode == "survival")
        return f"{shape}, seed {self.seed}, terrain {self.terrain}{image or ''}{mode}"


class SavedBody(Struct):
    """The record `BODY/terrain`. Untouched land depends on it alone, and on any elevations."""

    size: int
    seed: int
    recipe: Recipe
    has_elevations: bool
    gravity: Annotated[float, Meta(gt=0, le=1000)]

    def __post_init__(self) -> None:
        _check_shape(self.size, self.seed, self.has_elevations)


class SavedState(Struct):
    """The record `state`."""

    ticks: Count = 0
    hour: Annotated[float, Meta(ge=0, le=24)] = 12.0
    ceilings: dict[str, Annotated[int, Meta(ge=0, le=256)]] = {}
    """By body, the layer from which there is only air. For one that is left out, none is known."""
    next_player: _Id = 1
    next_entity: _Id = 1
    beacons: list[Place] = []
    start: Pose | None = None


class SavedCommunity(Struct):
    """The record `community`, of a world that has been shared. It holds no secret."""

    world_id: str
    invites: Count
    members: list[Member]
    areas: list[Area]


class SavedPlayer(Struct):
    """A record `players/ID`."""

    id: _Id
    name: str
    pose: Pose
    home: Pose | None
    waypoints: Annotated[dict[str, Pose], Meta(max_length=MOST_WAYPOINTS)]
    hotbar: Annotated[tuple[str, ...], Meta(min_length=HOTBAR_SLOTS, max_length=HOTBAR_SLOTS)]
    slot: Annotated[int, Meta(ge=0, lt=HOTBAR_SLOTS)]
    mode: Mode = "creative"
    slots: Annotated[list[Stack | None], Meta(max_length=OWN_SLOTS)] = []
    vitals: Vitals = Vitals()
    bed: Place | None = None
    graves: list[Place] = []
    goals_met: list[str] = []
    ride: Ride | None = None


class AnyEntity(Struct):
    """What every entity has, in the list that is a record `BODY/entities/KEY`."""

    id: _Id
    kind: str


class SavedEntity(AnyEntity, omit_defaults=True):
    pose: Pose
    group: _Id | None = None
    """Its herd, school or flock. Without one, it joins any of its kind that are near."""
    health: Annotated[float, Meta(ge=0, le=1000)] | None = None
    kept: bool = False
    grown_at: Count = 0  # a tick, as the next two are
    eats_at: Count = 0
    gives_at: Count = 0
    stack: Stack | None = None  # of a drop
    pad: Point | None = None  # of a rocket


class SavedUpdates(Struct):
    """A record `BODY/updates/N`: some of the cells where something may flow or fall."""

    disturbed: Sequence[SavedCell]
    due: Sequence[tuple[Count, SavedCell]]  # in how many ticks, and where


class SavedTimers(Struct):
    """The record `BODY/timers`."""

    due: Sequence[tuple[Count, SavedCell]]  # at which tick, and where


class SavedChunk(Struct, array_like=True):
    palette: list[str]
    indices: bytes
    data: list[tuple[int, int, int, bytes]] = []


class SavedSurface(Struct, array_like=True):
    palette: list[str]
    columns: bytes


class Origin(Protocol):
    """Where bytes that cannot be trusted have come from: a file, or a server."""

    def inflate(self, data: bytes, described: str) -> bytes: ...

    def damaged(self, cause: str) -> PlanetcraftError: ...


class HasRecords(Protocol):
    def record(self, name: str) -> bytes: ...

    @property
    def database(self) -> Origin: ...


class LoadedRecords(NamedTuple):
    records: Mapping[str, bytes]
    database: Origin

    def record(self, name: str) -> bytes:
        if name not in self.records:
            raise self.database.damaged(f"its {name} is missing")
        return self.records[name]


def usual_recipe(metadata: WorldMetadata, registry: Registry) -> Recipe:
    recipe = registry.recipe(metadata.terrain)
    return recipe.following_a_map() if metadata.heightmap else recipe


def chunk_number(face: int, i: int, j: int) -> int:
    """The key that a chunk is saved under."""
    return (face * KEYS_A_ROW + i + KEYS_A_ROW // 2) * KEYS_A_ROW + j + KEYS_A_ROW // 2


def chunk_from_number(number: int) -> tuple[int, int, int]:
    rest, j = divmod(number, KEYS_A_ROW)
    face, i = divmod(rest, KEYS_A_ROW)
    return face, i - KEYS_A_ROW // 2, j - KEYS_A_ROW // 2


def update_records(body: str, updates: SavedUpdates) -> dict[str, bytes]:
    """In as many parts as it takes to keep each within a record's limit."""
    starts = range(0, max(len(updates.disturbed), len(updates.due)), _CELLS_A_RECORD)
    parts = (slice(start, start + _CELLS_A_RECORD) for start in starts)
    return {
        f"{body}/updates/{number:04}": msgspec.json.encode(
            SavedUpdates(updates.disturbed[part], updates.due[part])
        )
        for number, part in enumerate(parts)
    }


def encoded(record: Struct) -> bytes:
    """What would not read back is refused, so that the last good save stands."""
    try:
        msgspec.json.decode(data := msgspec.json.encode(record), type=type(record))
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise PlanetcraftError(f"cannot save what would not open again: {error}") from error
    return data


def decoded(database: Origin, data: Any, kind: type[_Record], name: str) -> _Record:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise database.damaged(f"its {name} makes no sense ({error})") from error


def read_record(file: HasRecords, name: str, kind: type[_Record]) -> _Record:
    return decoded(file.database, file.record(name), kind, name)


def packed(row: SavedChunk | SavedSurface) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(row), 3)


def unpacked(database: Origin, data: bytes, kind: type[_Record], described: str) -> _Record:
    try:
        return msgspec.msgpack.decode(database.inflate(data, described), type=kind)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise database.damaged(f"{described} makes no sense ({error})") from error


def _check_shape(size: int, seed: int, has_elevations: bool) -> None:
    if size not in (0, *SIZES) or seed not in SEEDS or (has_elevations and not size):
        raise ValueError("no world has such a size or seed")
