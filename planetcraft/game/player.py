"""A player: a body, a gaze, and the controls that move it."""

import math
from collections.abc import Callable
from typing import NamedTuple

from planetcraft.content.blocks import AIR
from planetcraft.game import movement
from planetcraft.game.avatar import Pose
from planetcraft.game.controls import Controls
from planetcraft.game.happenings import GameEvent
from planetcraft.game.movement import TICK
from planetcraft.physics.collider import Collider, move_collider, moved_to, standing_in
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import (
    LAYERS,
    SEA_LEVEL,
    Cell,
    altitude_from_layer,
    column_from_position,
    ground_from_position,
    is_round,
    layer_from_altitude,
    position_from_ground,
    up_at,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.vectors import (
    Vector,
    advanced,
    cross,
    dot,
    length,
    leveled,
    scaled,
    subtract,
    unit,
)
from planetcraft.world.chunks import Chunks

RADIUS, HEIGHT = 0.3, 1.8
EYE_HEIGHT, SNEAKING_EYE_HEIGHT = 1.62, 1.35
_SECONDS_TO_FULL_THRUST = 1.5
_HIGHEST_ORBIT = 6.0  # in radii above the sea
_FLAT_CEILING = 640.0
_WADING_DEPTH = 0.4
# In layers, and layers a second.
_STEP, _STROKE, _HARD_LANDING, _SPLASHING = 1.85, 2.4, 6.0, 4.0


class Gaze(NamedTuple):
    """Where a camera is and how it is turned."""

    eye: Vector
    forward: Vector  # level
    pitch: float  # radians above level


class Player:
    def __init__(self, chunks: Chunks, cell: Cell, report: Callable[[GameEvent], None]) -> None:
        self.chunks, self.lattice, self._report = chunks, chunks.lattice, report
        self.body = standing_in(self.lattice, cell, RADIUS, HEIGHT)
        self.pitch = 0.0
        self.controls = Controls()
        self.flying = False
        self._underfoot = AIR
        self._eye_height = EYE_HEIGHT
        self._thrust, self._since_step = 0.0, 0.0
        self._last_ground, self._last_eye_layer = self.body.ground, cell.layer + EYE_HEIGHT
        self.body = self.body._replace(on_ground=self._is_solid(cell.layer - 1))

    @property
    def position(self) -> Vector:
        return position_from_ground(self.lattice, self.body.ground, self.body.layer)

    @property
    def up(self) -> Vector:
        return up_at(self.lattice, self.body.ground)

    @property
    def highest_layer(self) -> float:
        if not is_round(self.lattice):
            return _FLAT_CEILING
        orbit = layer_from_altitude(self.lattice, _HIGHEST_ORBIT * self.lattice.radius)
        return max(orbit, LAYERS + 8.0)

    @property
    def pose(self) -> Pose:
        return Pose(self.body.ground, self.body.layer, self.body.forward, self.pitch, self.flying)

    def take_pose(self, pose: Pose) -> None:
        self.body = moved_to(self.lattice, self.body, pose.ground, float(pose.layer), pose.forward)
        self.pitch, self.flying = pose.pitch, pose.flying
        self._last_ground, self._last_eye_layer = self.body.ground, pose.layer + self._eye_height

    def gaze(self, progress: float = 1.0) -> Gaze:
        """The view `progress` of the way through the last tick. Turning is never delayed."""
        step = subtract(self.body.ground, self._last_ground)
        ground = ground_from_position(self.lattice, advanced(self._last_ground, step, progress))
        layer = mix(self._last_eye_layer, self.body.layer + self._eye_height, progress)
        forward = unit(leveled(self.body.forward, up_at(self.lattice, ground)))
        return Gaze(position_from_ground(self.lattice, ground, layer), forward, self.pitch)

    def turn(self, rightward: float, upward: float) -> None:
        """Angles are in radians."""
        right = cross(self.body.forward, self.up)
        forward = advanced(
            scaled(self.body.forward, math.cos(rightward)), right, math.sin(rightward)
        )
        self.body = self.body._replace(forward=unit(forward))
        self.pitch = min(max(self.pitch + upward, -math.pi / 2), math.pi / 2)

    def face(self, direction: Vector) -> None:
        level = leveled(direction, self.up)
        self.pitch = math.atan2(dot(direction, self.up), length(level))
        if length(level) > 1e-9 * length(direction):
            self.body = self.body._replace(forward=unit(level))

    def tick(self) -> None:
        controls = self.controls
        self._last_ground, self._last_eye_layer = (
            self.body.ground,
            self.body.layer + self._eye_height,
        )
        body = self._driven()
        if body.layer + body.rise * TICK < self.chunks.ceiling + 1:
            self.chunks.require_around(chunk_of(self._cell(0)))
        sneaks = bool(controls.sneak and not self.flying)
        body = move_collider(collision_grid(self.chunks), body, TICK, sneaks)
        ceiling = self.highest_layer
        if body.layer > ceiling and body.rise > 0:
            body = body._replace(layer=max(ceiling, self.body.layer), rise=0.0)
        before, self.body = self.body, body
        self._make_noise(before)
        if body.on_ground and controls.sneak:
            self.flying = False
        self._eye_height = mix(
            self._eye_height, SNEAKING_EYE_HEIGHT if sneaks else EYE_HEIGHT, 0.25
        )

    def _make_noise(self, before: Collider) -> None:
        body, liquid = self.body, self._liquid(self.body.layer + _WADING_DEPTH)
        self._since_step += math.hypot(*body.velocity, body.rise * bool(liquid)) * TICK
        landed = body.on_ground and before.rise < -_HARD_LANDING
        if liquid and before.rise < -_SPLASHING and not self._liquid(before.layer + _WADING_DEPTH):
            surface = position_from_ground(
                self.lattice, body.ground, math.floor(before.layer + _WADING_DEPTH)
            )
            self._report(GameEvent("splash", surface, liquid, strength=min(-before.rise / 14, 1.0)))
        elif liquid and self._since_step > _STROKE:
            self._report(GameEvent("swim", self.position, liquid))
        elif not liquid and body.on_ground and (landed or self._since_step > _STEP):
            underfoot = self.chunks.block(self._cell(body.layer - 1))
            # On the very edge of a block, the column below the body's middle is empty.
            self._underfoot = (
                underfoot if self.chunks.kinds.table.solid[underfoot] else self._underfoot
            )
            strength = 1.0 if landed else 0.25 if self.controls.sneak else 0.6
            self._report(GameEvent("step", self.position, self._underfoot, strength=strength))
        else:
            return
        self._since_step = 0.0

    def _driven(self) -> Collider:
        lattice, body, controls = self.lattice, self.body, self.controls
        if self.flying:
            held = controls.forward or controls.right or controls.jump or controls.sneak
            self._thrust = min(self._thrust + TICK / _SECONDS_TO_FULL_THRUST, 1.0) if held else 0.0
            return movement.fly(lattice, body, controls, self._clearance(), self._thrust**2)
        table = self.chunks.kinds.table
        liquid = self._liquid(body.layer + _WADING_DEPTH)
        if liquid == AIR:
            return movement.walk(lattice, body, controls)
        surfaced = self._liquid(body.layer + 1.0) == AIR
        return movement.swim(
            lattice, body, controls, 0.45 if table.light[liquid] else 1.0, surfaced
        )

    def _clearance(self) -> float:
        """Metres above the highest block, or the sea."""
        floor = SEA_LEVEL
        if self.body.layer < self.chunks.ceiling:
            floor = max(self.chunks.surface(*self._cell(0)[:3]).layer, floor)
        lattice = self.lattice
        return altitude_from_layer(lattice, self.body.layer) - altitude_from_layer(lattice, floor)

    def _cell(self, layer: float) -> Cell:
        return Cell(*column_from_position(self.lattice, self.body.ground), math.floor(layer))

    def _is_solid(self, layer: float) -> bool:
        return bool(self.chunks.kinds.table.solid[self.chunks.block(self._cell(layer))])

    def _liquid(self, layer: float) -> int:
        return int(self.chunks.kinds.table.liquid[self.chunks.block(self._cell(layer))])
