"""One player: all that the game knows of them. `PlayerState` is the reading half."""

import math
from dataclasses import dataclass, field
from functools import lru_cache

from planetcraft.content.blocks.tables import AIR
from planetcraft.game.body import Body
from planetcraft.game.constants import EYE_HEIGHT, Mode, Role
from planetcraft.game.controls import Controls
from planetcraft.game.editing.builder import Builder
from planetcraft.game.items.stacks import OWN_SLOTS, Slots, Stack
from planetcraft.game.pose import Gaze, Pose
from planetcraft.game.state import Clipboard, Selection
from planetcraft.game.survivor import Digging, Place, Ride, Vitals
from planetcraft.physics.collider import Collider, moved_to
from planetcraft.planet.lattice import (
    Cell,
    Lattice,
    column_from_position,
    ground_from_position,
    position_from_ground,
    up_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.orientation import Orientation, orientation_of
from planetcraft.planet.vectors import Vector, advanced, leveled, subtract, unit

RADIUS, HEIGHT = 0.3, 1.8
STARTING_HOTBAR = ("grass", "stone", "planks", "log", "brick", "glass", "lamp", "torch", "water")
_NOWHERE = Collider((0.0, 0.0, 0.0), 0.0, (1.0, 0.0, 0.0), RADIUS, HEIGHT)


@dataclass(kw_only=True, eq=False, slots=True)
class Player(Builder):
    name: str
    """Empty for one who is not to be remembered."""
    body: Body
    hotbar: list[int]
    slot: int = 0
    home: Pose | None = None
    waypoints: dict[str, Pose] = field(default_factory=dict)
    selection: Selection = field(default_factory=Selection)
    clipboard: Clipboard | None = None

    role: Role = "owner"
    alias: str = ""
    is_remote: bool = False
    lag: float = 0.0

    mode: Mode = "creative"
    slots: Slots = field(default_factory=lambda: [None] * OWN_SLOTS)
    vitals: Vitals = field(default_factory=Vitals)
    bed: Place | None = None
    graves: list[Place] = field(default_factory=list)
    goals_met: set[str] = field(default_factory=set)
    ride: Ride | None = None
    opened: tuple[Cell, ...] = ()
    digging: Digging | None = None
    asleep: float = 0.0
    hurt_by: str = ""
    moves: int = 0
    """The ticks that they have moved through. Their hands keep to it, so they can be predicted."""
    strikes_at: int = 0
    dug_at: int = -1
    struck_at: int = 0  # the game's tick from which a monster can hurt them again

    collider: Collider = _NOWHERE
    pitch: float = 0.0
    roll: float = 0.0
    flying: bool = False
    controls: Controls = field(default_factory=Controls)
    eye_height: float = EYE_HEIGHT
    last_eye: tuple[Vector, float] = (_NOWHERE.ground, 0.0)
    """Its ground and layer before the last tick."""
    teleports: int = 0
    thrust: float = 0.0
    since_step: float = 0.0
    underfoot: int = AIR
    _column: tuple[Vector | None, Cell] = (None, Cell(0, 0, 0, 0))

    @property
    def shown_name(self) -> str:
        return self.alias or self.name

    @property
    def held(self) -> int:
        if self.mode == "creative":
            return self.hotbar[self.slot]
        stack, blocks = self.held_stack, self.body.chunks.blocks
        return blocks.id_of(stack.item) if stack and stack.item in blocks else AIR

    @property
    def held_stack(self) -> Stack | None:
        return self.slots[self.slot] if self.mode == "survival" else None

    @property
    def cell(self) -> Cell:
        """That their feet are in."""
        return Cell(*self.column[:3], math.floor(self.collider.layer))

    @property
    def column(self) -> Cell:
        """Its lowest cell. A move asks for it at both ends, so the last is kept."""
        if self._column[0] is not (ground := self.collider.ground):
            self._column = ground, Cell(*column_from_position(self.body.lattice, ground), 0)
        return self._column[1]

    @property
    def position(self) -> Vector:
        return position_from_ground(self.body.lattice, self.collider.ground, self.collider.layer)

    @property
    def up(self) -> Vector:
        return up_at(self.body.lattice, self.collider.ground)

    @property
    def pose(self) -> Pose:
        return Pose(*self.collider[:3], self.pitch, self.flying, self.body.name, self.roll)

    @property
    def orientation(self) -> Orientation:
        return orientation_of(self.up, self.collider.forward, self.pitch, self.roll)

    @property
    def cruises(self) -> bool:
        return bool(self.flying and self.controls.cruise)

    @property
    def holds_gaze(self) -> bool:
        """On a straight course it keeps to the stars. Otherwise it keeps to the horizon."""
        return self.cruises and bool(self.controls.forward)

    def orient(self, orientation: Orientation) -> None:
        forward, self.pitch, self.roll = orientation.angles(self.up)
        self.collider = self.collider._replace(forward=forward)

    def gaze(self, progress: float = 1.0) -> Gaze:
        """The view `progress` of the way through the last tick. Turning is never delayed."""
        layer = self.collider.layer + self.eye_height
        now = self.collider.ground, layer, self.collider.forward, self.pitch, self.roll
        gaze = _gaze_between(self.body.lattice, *self.last_eye, *now, progress)
        if self.holds_gaze:
            return Gaze(gaze.eye, *self.orientation.angles(up_at(self.body.lattice, gaze.eye)))
        return gaze

    def place(self, body: Body, pose: Pose) -> None:
        """At rest, with no sweep of the view from where they were."""
        if body is not self.body:
            self.body, self.selection = body, Selection()
        self.collider = moved_to(
            body.lattice, self.collider, pose.ground, float(pose.layer), pose.forward
        )
        self.pitch, self.roll, self.flying = pose.pitch, pose.roll, pose.flying
        self.teleports += 1
        self.note_eye()

    def note_eye(self) -> None:
        self.last_eye = self.collider.ground, self.collider.layer + self.eye_height


@lru_cache(maxsize=1)
def _gaze_between(
    lattice: Lattice,
    last_ground: Vector,
    last_layer: float,
    ground: Vector,
    layer: float,
    forward: Vector,
    pitch: float,
    roll: float,
    progress: float,
) -> Gaze:
    """Several parts of a frame ask for the same one."""
    step = subtract(ground, last_ground)
    ground = ground_from_position(lattice, advanced(last_ground, step, progress))
    eye = position_from_ground(lattice, ground, mix(last_layer, layer, progress))
    return Gaze(eye, unit(leveled(forward, up_at(lattice, ground))), pitch, roll)
