"""Every message, and the bounds that decoding holds it to. Each is one MessagePack value."""

import hashlib
import zlib
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError, ProtocolError
from planetcraft.game import commands as c
from planetcraft.game.community.areas import Area
from planetcraft.game.constants import HOTBAR_SLOTS, Difficulty, Mode, Role
from planetcraft.game.controls import Controls
from planetcraft.game.events import BlockAction, SurvivalAction
from planetcraft.game.items.stacks import OWN_SLOTS, Stack
from planetcraft.game.pose import Point, Pose
from planetcraft.game.survivor import Place, Ride, Vitals
from planetcraft.limits import LONGEST_NAME, MOST_AREAS, MOST_SHARED_CELLS, MOST_WAYPOINTS
from planetcraft.planet.lattice import LAYERS, Cell
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.volume import LONGEST_BLOCK_DATA

PROTOCOL = 1
"""It goes up with any change to a message, or to a rule that a client predicts."""
TICKS_AN_UPDATE, UPDATES_A_SIGHTING, UPDATES_A_FAR_SIGHTING = 3, 4, 40
MOST_PLAYERS = 100
LONGEST_INPUTS, LONGEST_UPDATE = 2**20, 2**24  # bytes
MOST_INPUTS = 1000  # in a message, and waiting on the server
GROUND_STEPS, UNIT_STEPS = 256, 120

_Decoded = TypeVar("_Decoded")
Count = Annotated[int, Meta(ge=0, le=2**53)]
_Name = Annotated[str, Meta(max_length=4 * LONGEST_NAME)]
_Text = Annotated[str, Meta(max_length=2**14)]
_Token = Annotated[bytes, Meta(max_length=64)]
_Data = Annotated[bytes, Meta(max_length=LONGEST_BLOCK_DATA)]
_Real = Annotated[float, Meta(ge=-1e9, le=1e9)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Steps = Annotated[int, Meta(ge=-(2**40), le=2**40)]
_Unit = Annotated[int, Meta(ge=-255, le=255)]
_Side = Annotated[int, Meta(ge=1, le=MOST_SHARED_CELLS)]
_Few = Meta(max_length=4096)


class _Message(Struct, tag=True):
    """One of the greeting. These keep their fields in every version, so any two can say why not."""


class Challenge(_Message):
    protocol: int
    version: _Name
    content: _Token
    nonce: _Token


class Hello(_Message):
    protocol: int
    name: _Name
    key: _Token
    signature: _Token
    secret: _Token


class Refused(_Message):
    reason: _Text
    is_final: bool = True


class Waiting(_Message):
    """For the host to let this newcomer in."""


class RecordPart(_Message):
    """Of a record of the save that untouched land depends on."""

    name: _Name
    data: bytes


class Welcome(_Message):
    player: Count
    name: _Name
    title: _Name
    placeholders: Annotated[list[_Name], Meta(max_length=2**15)]
    """The block states that the world has and the content lacks, which follow its own."""


class Model(Struct, tag=True, array_like=True):
    """A clipboard. From a client, it is to be held."""

    name: _Name
    extent: tuple[_Side, _Side, Annotated[int, Meta(ge=1, le=2**16)]]
    states: bytes
    data: list[tuple[Count, Count, Count, _Data]]


class HoldClipboard(Struct, tag=True, array_like=True):
    """A `HoldModel` with no model. One that has a model travels as that."""


PredictedCommand = (c.MotionCommand | c.HandCommand | c.InventoryCommand | c.SelectionCommand) | (
    c.PutModelAway | c.LiftModel
)
Input = (
    c.SetControls
    | c.Look
    | c.SetFlying
    | c.TravelCommand
    | c.HandCommand
    | c.InventoryCommand
    | c.SelectionCommand
    | c.ToolCommand
    | HoldClipboard
    | c.PutModelAway
    | c.TurnModel
    | c.LiftModel
    | c.SocialCommand
    | c.OwnerCommand
    | c.Undo
    | c.Redo
    | Model
    | None
)
"""None is a tick of the player's movement."""


class Inputs(Struct, array_like=True):
    """All that a client ever sends after its `Hello`."""

    updates: Count  # how many it has dealt with
    sight: Annotated[int, Meta(ge=0, le=512)]  # within which it wants whole chunks
    inputs: Annotated[list[Input], Meta(max_length=MOST_INPUTS)]


class Motion(Struct, array_like=True, frozen=True):
    pose: Pose
    velocity: tuple[_Real, _Real, _Real]
    rise: _Real
    on_ground: bool
    blocked: bool
    # The rest have the names that they have in a player.
    controls: Controls
    eye_height: Annotated[float, Meta(ge=-64, le=64)]
    thrust: _Share
    asleep: _Real
    teleports: Count
    moves: Count
    strikes_at: Count
    dug_at: Annotated[int, Meta(ge=-1, le=2**53)]
    ride: Ride | None
    digging: tuple[Cell, Count, _Share] | None


class Belongings(Struct, array_like=True, frozen=True):
    """Like `Motion`, these are predicted."""

    slots: Annotated[list[Stack | None], Meta(min_length=OWN_SLOTS, max_length=OWN_SLOTS)]
    hotbar: Annotated[list[Count], Meta(min_length=HOTBAR_SLOTS, max_length=HOTBAR_SLOTS)]
    slot: Annotated[int, Meta(ge=0, lt=HOTBAR_SLOTS)]
    opened: Annotated[tuple[Cell, ...], Meta(max_length=2)]
    selection: tuple[Annotated[tuple[Cell, ...], Meta(max_length=2)], bool, _Steps]
    mode: Mode
    role: Role


class Notes(Struct, array_like=True, frozen=True):
    """The rest of a player, which is taken as it comes."""

    home: Pose | None
    waypoints: Annotated[dict[_Name, Pose], Meta(max_length=MOST_WAYPOINTS)]
    graves: Annotated[list[Place], _Few]
    goals_met: Annotated[set[_Name], _Few]
    job_progress: tuple[_Name, _Share] | None


class Own(Struct, array_like=True, omit_defaults=True):
    """The receiver, after so many of their inputs. What is left out has not changed."""

    inputs: Count
    hour: Annotated[float, Meta(ge=0, le=24)]
    motion: Motion
    vitals: Vitals | None = None
    belongings: Belongings | None = None
    notes: Notes | None = None
    clipboard: Model | None = None


class Appearance(Struct, array_like=True, frozen=True):
    id: Count
    name: _Name
    role: Role
    mode: Mode
    held: Count
    items: tuple[_Name, _Name, _Name, _Name, _Name]  # in hand, and then worn


class Sighting(Struct, array_like=True, omit_defaults=True, frozen=True):
    """Of another player, in `GROUND_STEPS` and `UNIT_STEPS`."""

    id: Count
    ground: tuple[_Steps, _Steps, _Steps]
    layer: Annotated[int, Meta(ge=-(2**20), le=2**35)]
    forward: tuple[_Unit, _Unit, _Unit]
    pitch: _Unit
    flags: _Unit
    digging: tuple[Cell, Count, _Unit] | None = None
    ride: tuple[_Unit, _Unit, _Unit, _Unit, _Real, _Steps] | None = (
        None  # nose, thrust, seconds, pilot
    )


class Shared(Struct, array_like=True, frozen=True):
    difficulty: Difficulty
    day_seconds: Annotated[float, Meta(ge=0, le=1e9)]
    ceilings: Annotated[list[Annotated[int, Meta(ge=0, le=LAYERS)]], Meta(max_length=2)]
    beacons: Annotated[list[Place], _Few]
    rockets: Annotated[list[tuple[_Name, Point, _Real]], _Few]


class Text(NamedTuple):
    number: Count  # of the input that it answers, or 0
    text: _Text
    is_refusal: bool


class Land(Struct, array_like=True, omit_defaults=True):
    """Of one body. The chunks and surfaces are as a save holds them."""

    body: _Name
    cells: Annotated[list[tuple[Cell, Count, _Data]], _Few] = []
    chunks: Annotated[list[tuple[ChunkKey, bytes]], Meta(max_length=64)] = []
    surfaces: Annotated[list[tuple[ChunkKey, bytes]], Meta(max_length=256)] = []


class Happenings(Struct, array_like=True, omit_defaults=True):
    """Events on the receiver's body, at `GROUND_STEPS` to a metre."""

    blocks: Annotated[
        list[tuple[BlockAction, Count, tuple[_Steps, _Steps, _Steps], Count, _Unit]], _Few
    ] = []
    calls: Annotated[list[tuple[_Name, tuple[_Steps, _Steps, _Steps]]], _Few] = []
    survival: Annotated[
        list[tuple[SurvivalAction, Count, tuple[_Steps, _Steps, _Steps], _Name, _Real]], _Few
    ] = []
    texts: Annotated[list[Text], _Few] = []
    chat: Annotated[list[tuple[_Name, _Text]], _Few] = []


class Update(Struct, tag=0, array_like=True, omit_defaults=True):
    """All that a server sends after its `Welcome`, unless it is a `Refused`."""

    tick: Count
    origin: tuple[_Steps, _Steps, _Steps, bool]  # of the entities, in metres, and if on the moon
    entities: bytes = b""  # rows of `PACKED`, with each byte of a row beside its fellows
    near: Annotated[list[Sighting], Meta(max_length=MOST_PLAYERS)] = []
    own: Own | None = None
    happenings: Happenings | None = None
    gone: Annotated[list[Count], _Few] = []
    land: Annotated[list[Land], Meta(max_length=2)] = []
    in_sight: Annotated[list[Sighting], Meta(max_length=MOST_PLAYERS)] = []
    far: Annotated[list[Sighting], Meta(max_length=MOST_PLAYERS)] = []
    appearances: Annotated[list[Appearance], Meta(max_length=MOST_PLAYERS)] = []
    left: Annotated[list[Count], _Few] = []
    items: Annotated[list[_Name], _Few] = []  # more names for drops
    shared: Shared | None = None
    areas: Annotated[list[Area], Meta(max_length=MOST_AREAS)] | None = None
    is_ready: bool = False  # for the first time, they have the land that they stand on
    is_whole: bool = False  # for the first time, they have all the land in sight


Greeting = Challenge | Waiting | RecordPart | Welcome | Refused
_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda it: it.item())
_DECODERS: dict[Any, msgspec.msgpack.Decoder[Any]] = {}


def encode(message: object) -> bytes:
    return _ENCODER.encode(message)


def decode(data: bytes, kind: type[_Decoded] | Any) -> _Decoded:
    if kind not in _DECODERS:
        _DECODERS[kind] = msgspec.msgpack.Decoder(kind)
    try:
        return _DECODERS[kind].decode(data)
    except (msgspec.MsgspecError, PlanetcraftError, UnicodeError, RecursionError) as error:
        raise ProtocolError(f"a message made no sense ({str(error)[:120]!a})") from error


def content_digest(registry: Registry) -> bytes:
    """Where it is the same, the ids of block states and kinds of entity mean the same."""
    blocks = registry.blocks
    names = blocks.state_names[: len(blocks.state_names) - len(blocks.placeholders)]
    return hashlib.sha256("\n".join((*names, *registry.entities)).encode()).digest()


class LinkData:
    """The `Origin` of chunks and records that have come over a link."""

    def __str__(self) -> str:
        return "the other end"

    def inflate(self, data: bytes, described: str, limit: int = LONGEST_UPDATE) -> bytes:
        inflater = zlib.decompressobj()
        with suppress(zlib.error):
            if len(inflated := inflater.decompress(data, limit + 1)) <= limit and inflater.eof:
                return inflated
        raise self.damaged(f"{described} does not unpack to {limit:,} bytes or fewer")

    def damaged(self, cause: str) -> ProtocolError:
        return ProtocolError(cause)
