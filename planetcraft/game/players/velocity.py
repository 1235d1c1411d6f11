"""How walking, climbing or swimming changes a velocity in one tick. In layers."""

import math

from planetcraft.game.constants import GRAVITY, TICK
from planetcraft.game.controls import Controls
from planetcraft.physics.collider import Collider
from planetcraft.planet.lattice import Lattice, up_at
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

JUMP_HEIGHT = 1.25
FASTEST_FALL = 78.0

# Less half a tick of gravity, since a tick moves at one speed throughout.
JUMP_SPEED = math.sqrt(2 * GRAVITY * JUMP_HEIGHT) - GRAVITY * TICK / 2
_WALK, _SPRINT, _SNEAK = 4.3, 5.6, 1.3
_SWIM, _SWIM_UP, _SINK, _CLIMB_OUT = 2.6, 3.2, 0.9, 6.5
_CLIMB = 2.8
# How quickly, per second, a velocity closes in on the one that is wanted.
_GROUND_GRIP, _AIR_GRIP, _LIQUID_GRIP = 16.0, 3.5, 5.0


def walk(lattice: Lattice, collider: Collider, controls: Controls, gravity: float) -> Collider:
    sprints = controls.sprint and controls.forward > 0
    speed = _SNEAK if controls.sneak else _SPRINT if sprints else _WALK
    grip = _GROUND_GRIP if collider.on_ground else _AIR_GRIP
    rise = max(collider.rise - gravity * TICK, -FASTEST_FALL)
    if controls.jump and collider.on_ground:
        rise = JUMP_SPEED
    return collider._replace(velocity=steered(lattice, collider, controls, speed, grip), rise=rise)


def climb(
    lattice: Lattice, collider: Collider, controls: Controls, gravity: float, rungs: Vector
) -> Collider:
    """Up by walking into what is climbed, or by jumping. Sneaking holds on.

    One who faces the `rungs` makes for their middle, and so does not slip off at a slant.
    """
    toward = leveled(subtract(rungs, collider.ground), up_at(lattice, collider.ground))
    is_on = collider.blocked or not collider.on_ground
    faces = is_on and not controls.right and dot(toward, collider.forward) > 0.5 * length(toward)
    aimed = collider._replace(on_ground=True, forward=unit(toward) if faces else collider.forward)
    walked = walk(lattice, aimed, controls, gravity)._replace(forward=collider.forward)
    if controls.jump or (collider.blocked and (controls.forward or controls.right)):
        return walked._replace(rise=_CLIMB, on_ground=collider.on_ground)
    rise = max(walked.rise, 0.0 if controls.sneak and not collider.on_ground else -_CLIMB)
    return walked._replace(rise=rise, on_ground=collider.on_ground)


def swim(
    lattice: Lattice, collider: Collider, controls: Controls, pace: float, surfaced: bool
) -> Collider:
    """`pace` is 1 in water, and less in a thicker liquid."""
    speed = _SWIM * pace * (1.6 if controls.sprint else 1.0)
    wanted = _SWIM_UP if controls.jump else -_SWIM_UP if controls.sneak else -_SINK
    rise = approach(collider.rise, wanted * pace, _LIQUID_GRIP)
    if controls.jump and collider.blocked and surfaced:
        rise = _CLIMB_OUT
    return collider._replace(
        velocity=steered(lattice, collider, controls, speed, _LIQUID_GRIP), rise=rise
    )


def approach(speed: float, wanted: float, grip: float) -> float:
    return speed + (wanted - speed) * _share(grip)


def _share(grip: float) -> float:
    return -math.expm1(-grip * TICK)


def steered(
    lattice: Lattice, collider: Collider, controls: Controls, speed: float, grip: float
) -> Vector:
    right = cross(collider.forward, up_at(lattice, collider.ground))
    speed /= max(math.hypot(controls.forward, controls.right), 1.0)
    ahead, aside = float(controls.forward * speed), float(controls.right * speed)
    wanted = advanced(scaled(collider.forward, ahead), right, aside)
    return advanced(collider.velocity, subtract(wanted, collider.velocity), _share(grip))
