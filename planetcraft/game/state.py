"""The reading interface of a game: all that a client, its scene, menus and sound can see."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.registry import Registry
from planetcraft.game.constants import Difficulty, Mode, Role
from planetcraft.game.controls import Controls
from planetcraft.game.events import EventReader
from planetcraft.game.items.stacks import Stack
from planetcraft.game.pose import Gaze, Pose
from planetcraft.game.survivor import Digging, Landmark, Place, Ride, Vitals
from planetcraft.physics.collider import Collider
from planetcraft.planet.lattice import Cell, Lattice
from planetcraft.planet.orbit import Orbit
from planetcraft.planet.vectors import Vector
from planetcraft.world.reader import ChunkReader
from planetcraft.world.volume import Volume

Entities = NDArray[np.void]
"""Rows of `entities.store.ENTITY`."""


class Clipboard(NamedTuple):
    volume: Volume
    name: str
    substituted: Mapping[str, str]  # our block for each of the file's that has no exact match
    filled: int = 0  # how many layers reach up to its highest block, once it is held


class Selection(NamedTuple):
    """What a builder has marked, or else holds. `aim.py` says where each lies."""

    corners: tuple[Cell, ...] = ()
    holds_model: bool = False
    lift: int = 0  # layers by which the held model is raised


class JobProgress(NamedTuple):
    doing: str
    share: float  # 0 while there is no telling


class BodyState(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def lattice(self) -> Lattice: ...
    @property
    def chunks(self) -> ChunkReader: ...
    @property
    def gravity(self) -> float: ...


class PlayerState(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def role(self) -> Role: ...
    @property
    def body(self) -> BodyState: ...
    @property
    def collider(self) -> Collider: ...
    @property
    def controls(self) -> Controls: ...
    @property
    def flying(self) -> bool: ...
    @property
    def eye_height(self) -> float: ...
    @property
    def hotbar(self) -> Sequence[int]: ...
    @property
    def slot(self) -> int: ...
    @property
    def home(self) -> Pose | None: ...
    @property
    def waypoints(self) -> Mapping[str, Pose]: ...
    @property
    def selection(self) -> Selection: ...
    @property
    def clipboard(self) -> Clipboard | None: ...
    @property
    def job_progress(self) -> JobProgress | None: ...
    @property
    def held(self) -> int: ...
    @property
    def pose(self) -> Pose: ...
    @property
    def position(self) -> Vector: ...
    @property
    def up(self) -> Vector: ...

    @property
    def mode(self) -> Mode: ...
    @property
    def slots(self) -> Sequence[Stack | None]: ...
    @property
    def vitals(self) -> Vitals: ...
    @property
    def digging(self) -> Digging | None: ...
    @property
    def graves(self) -> Sequence[Place]: ...
    @property
    def goals_met(self) -> Set[str]: ...
    @property
    def ride(self) -> Ride | None: ...

    @property
    def held_stack(self) -> Stack | None:
        """A survivor's. `held` is then the block of the same name, or air."""

    @property
    def opened(self) -> Sequence[Cell]:
        """The container that they have open, and any other half of it."""

    @property
    def asleep(self) -> float:
        """For so many seconds."""

    @property
    def teleports(self) -> int:
        """Counts the times that they have been put somewhere, rather than moving there."""

    def gaze(self, progress: float = 1.0) -> Gaze: ...


class GameState(Protocol):
    @property
    def registry(self) -> Registry: ...
    @property
    def bodies(self) -> Mapping[str, BodyState]: ...
    @property
    def orbit(self) -> Orbit | None: ...
    @property
    def players(self) -> Mapping[int, PlayerState]: ...
    @property
    def ticks(self) -> int: ...
    @property
    def hour(self) -> float: ...
    @property
    def progress(self) -> float: ...
    @property
    def seconds(self) -> float: ...
    @property
    def difficulty(self) -> Difficulty: ...
    @property
    def beacons(self) -> Sequence[Place]: ...

    @property
    def item_names(self) -> Sequence[str]:
        """By the `item` of a drop's row."""

    def rockets(self) -> list[Landmark]:
        """Those that stand empty, however far off."""

    def entities_on(self, body: str) -> Entities:
        """Only to be read, and good until the next tick."""

    def subscribe(self) -> EventReader: ...
