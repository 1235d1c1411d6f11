"""All that can be asked of a game. A command is a value, which the next tick carries out."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from planetcraft.game.constants import Difficulty, Mode, Role
from planetcraft.game.controls import Controls
from planetcraft.game.pose import Point, Pose
from planetcraft.game.state import Clipboard
from planetcraft.limits import LONGEST_CHAT
from planetcraft.planet.lattice import LAYERS, Cell
from planetcraft.planet.vectors import Vector
from planetcraft.world.volume import BlockData, Volume

Way = Literal["up", "down", "forward", "back", "left", "right", "north", "south", "east", "west"]
Figure = Literal["box", "walls", "sphere", "cylinder", "line"]
# A command that comes over the network is held to these as it is decoded.
_Whole = Annotated[int, Meta(ge=-(2**31), le=2**31)]
_Count = Annotated[int, Meta(ge=0, le=2**31)]
_Text = Annotated[str, Meta(max_length=LONGEST_CHAT)]
_Component = Annotated[float, Meta(ge=-2, le=2)]


class _Command(Struct, frozen=True, tag=True, array_like=True):
    pass


class _Aimed(_Command, frozen=True):
    progress: Annotated[float, Meta(ge=0, le=1)] = 1.0
    """How far through the last tick the player's view was, so that they hit what they saw."""


class SetControls(_Command, frozen=True):
    controls: Controls


class Turn(_Command, frozen=True):
    """In radians."""

    rightward: float
    upward: float


class Face(_Command, frozen=True):
    direction: Vector


class Look(_Command, frozen=True):
    """Where a remote player's turning has left them. Unlike a turn, it can be played again."""

    forward: tuple[_Component, _Component, _Component]
    pitch: Annotated[float, Meta(ge=-1.6, le=1.6)]
    roll: Annotated[float, Meta(ge=-3.2, le=3.2)]
    # It is ignored if they have been put elsewhere since.
    body: _Text
    teleports: _Count


class SetFlying(_Command, frozen=True):
    flying: bool | None = None
    """None changes over."""


class Teleport(_Command, frozen=True):
    pose: Pose


class Travel(_Command, frozen=True):
    """To the top of whatever is at a place, or some metres over it."""

    ground: Point
    altitude: Annotated[float, Meta(ge=-256, le=1e12)] | None = None
    faces_onward: bool = False
    faces: Point | None = None  # the ground of something to look at
    layer: Annotated[int, Meta(ge=1, lt=LAYERS)] | None = None  # to stand in, if not the surface
    body: str | None = None  # if not the one that the player is on


class SetHome(_Command, frozen=True):
    pass


class AddWaypoint(_Command, frozen=True):
    name: _Text


class RemoveWaypoint(_Command, frozen=True):
    name: _Text


class Attack(_Aimed, frozen=True):
    """Break the target, or put the held model away."""


class Use(_Aimed, frozen=True):
    """Use the target, or else place the held block or model."""


class WriteSign(_Command, frozen=True):
    cell: Cell
    text: _Text


class Pick(_Aimed, frozen=True):
    """Take the target's block in hand."""


class SelectSlot(_Command, frozen=True):
    slot: int


class ShiftSlot(_Command, frozen=True):
    steps: _Whole


class SetHeld(_Command, frozen=True):
    """Put a block in the chosen slot."""

    state: int


class HoldItem(_Command, frozen=True):
    item: _Text


class ClickSlot(_Command, frozen=True):
    """Pick its stack up, put the cursor's down, or change them over. `stacks.py` numbers slots."""

    slot: int
    splits: bool = False
    """Pick up half, or put down one."""


class QuickMove(_Command, frozen=True):
    """To or from the open container; or else onto the body, or between the hotbar and the rest."""

    slot: int


class SpreadStack(_Command, frozen=True):
    """The cursor's, evenly over those slots."""

    slots: Annotated[tuple[int, ...], Meta(max_length=128)]
    one_each: bool = False


class GatherStack(_Command, frozen=True):
    """Fill the cursor's with more of the same."""


class SwapSlots(_Command, frozen=True):
    first: int
    second: int


class SortSlots(_Command, frozen=True):
    """The open container's, or else the player's own apart from the hotbar."""

    container: bool = False


class DropItem(_Command, frozen=True):
    slot: int | None = None
    """None is the one in hand."""
    whole: bool = False


class CloseInventory(_Command, frozen=True):
    """Shut any container, and put the cursor's stack away."""


class Transfer(_Command, frozen=True):
    """As many as can be, to or from a container in reach."""

    cell: Cell
    item: _Text
    count: _Count
    stores: bool


class Craft(_Command, frozen=True):
    item: _Text
    times: _Count | None = 1
    """None is as many as can be."""
    choice: _Count | None = None
    """Which of the world's recipes for that item. None is any that can be made."""


class SetMode(_Command, frozen=True):
    """Of every player."""

    mode: Mode


class SetDifficulty(_Command, frozen=True):
    difficulty: Difficulty


class MarkCorner(_Aimed, frozen=True):
    """The first corner of the selection, then the second, then neither."""


class StretchSelection(_Command, frozen=True):
    """Move the side that lies that way outwards, or inwards for a count below 0."""

    way: Way
    count: _Whole


class ClearSelection(_Command, frozen=True):
    pass


class Fill(_Command, frozen=True):
    """A figure that just fits the selection."""

    state: int
    figure: Figure = "box"
    hollow: bool = False


class FillAround(_Aimed, frozen=True, kw_only=True):
    """A sphere round the target, or a cylinder that stands on it."""

    state: int
    figure: Figure
    hollow: bool
    radius: _Whole
    height: _Whole


class Move(_Command, frozen=True):
    way: Way
    count: _Whole


class Stack(_Command, frozen=True):
    """That many copies, end to end."""

    way: Way
    count: _Whole


class Mirror(_Command, frozen=True):
    """The held model, or else the selection, so that this way and its opposite change over."""

    way: Way


class Replace(_Command, frozen=True):
    old: int
    new: int


class Hollow(_Command, frozen=True):
    pass


class Copy(_Command, frozen=True):
    pass


class HoldModel(_Command, frozen=True):
    """A new one, which becomes the clipboard, or else the one that is there."""

    model: Clipboard | None = None


class PutModelAway(_Command, frozen=True):
    pass


class TurnModel(_Command, frozen=True):
    turns: _Whole


class LiftModel(_Command, frozen=True):
    layers: _Whole


class Undo(_Command, frozen=True):
    pass


class Redo(_Command, frozen=True):
    pass


class SetHour(_Command, frozen=True):
    hour: Annotated[float, Meta(ge=0, le=24)]
    """Solar time at longitude 0."""


class SetDayLength(_Command, frozen=True):
    seconds: float
    """0 stops the sun."""


class Join(_Command, frozen=True):
    """One who has a name is remembered, and comes back to where they left."""

    name: str = ""
    at: tuple[str, Cell] | None = None
    """A body and a cell of it, instead of that or of the world's start."""
    key: str = ""
    """A remote player's public key, to which a new name is given."""


class Advance(_Command, frozen=True):
    """Move a remote player through one tick. They move as their input comes, not by the clock."""

    player: int
    lag: float = 0.0
    """By how many seconds what they see is behind."""
    is_idle: bool = False
    """Their input is overdue, so it is as if they held no key."""


class Share(_Command, frozen=True):
    """From now on edits are logged, and whoever plays on this machine is shown by that name."""

    world_id: str
    """It is taken only the first time."""
    alias: str = ""


class StopSharing(_Command, frozen=True):
    pass


class Announce(_Command, frozen=True):
    text: str


class Leave(_Command, frozen=True):
    player: int


class SetBlock(_Command, frozen=True):
    body: str
    cell: Cell
    state: int
    data: BlockData | None = None
    """With none, a block that only turns keeps its own."""


class Paste(_Command, frozen=True):
    body: str
    corner: Cell
    volume: Volume
    name: str


class Spawn(_Command, frozen=True):
    body: str
    cell: Cell
    kind: str


class Give(_Command, frozen=True):
    player: int
    item: str
    count: int


class Say(_Command, frozen=True):
    text: _Text


class ListPlayers(_Command, frozen=True):
    pass


class Who(_Aimed, frozen=True):
    """Has changed the target."""


class Protect(_Command, frozen=True):
    """The columns within so many blocks of the player."""

    radius: _Whole


class Unprotect(_Command, frozen=True):
    """The area that the player stands in."""


class Trust(_Command, frozen=True):
    """Let another build in the area that the player stands in, or no longer."""

    name: _Text
    trusts: bool = True


class SetRole(_Command, frozen=True):
    name: _Text
    role: Role


class Expel(_Command, frozen=True):
    name: _Text
    bans: bool = False


class Unban(_Command, frozen=True):
    name: _Text


class Rollback(_Command, frozen=True):
    name: _Text
    minutes: Annotated[float, Meta(ge=0, le=1e9)]


class ShowInvite(_Command, frozen=True):
    renews: bool = False


class Admit(_Command, frozen=True):
    """Answer one who has asked to join."""

    name: _Text
    admits: bool = True


MotionCommand = SetControls | Turn | Face | Look | SetFlying
TravelCommand = Teleport | Travel | SetHome | AddWaypoint | RemoveWaypoint
HandCommand = Attack | Use | Pick | SelectSlot | ShiftSlot | SetHeld | HoldItem | WriteSign
SlotCommand = ClickSlot | QuickMove | SpreadStack | GatherStack | SwapSlots | SortSlots
InventoryCommand = SlotCommand | DropItem | CloseInventory | Transfer | Craft
SelectionCommand = MarkCorner | StretchSelection | ClearSelection
ToolCommand = Fill | FillAround | Replace | Hollow | Copy | Move | Stack | Mirror
ModelCommand = HoldModel | PutModelAway | TurnModel | LiftModel
ServerCommand = Join | Leave | Advance | Share | StopSharing | Announce
OperatorCommand = ServerCommand | SetDayLength | SetBlock | Paste | Spawn | Give
"""These reach anywhere, so no player may send them."""
EditingCommand = SelectionCommand | ToolCommand | ModelCommand
PlayerCommand = MotionCommand | TravelCommand | HandCommand | InventoryCommand | EditingCommand
CreativeCommand = (
    SetFlying | Teleport | Travel | SetHome | SetHeld | EditingCommand | Undo | Redo | SetHour
)
"""No survivor may send these."""
AreaCommand = Protect | Unprotect | Trust
ModerationCommand = SetRole | Expel | Unban | Rollback | ShowInvite | Admit
SocialCommand = Say | ListPlayers | Who | AreaCommand | ModerationCommand
OwnerCommand = ModerationCommand | SetHour | SetMode | SetDifficulty
BuilderCommand = ToolCommand | AreaCommand | Undo | Redo
"""No visitor may send these."""
Command = PlayerCommand | OperatorCommand | SocialCommand | OwnerCommand | Undo | Redo
Send = Callable[[Command], object]
