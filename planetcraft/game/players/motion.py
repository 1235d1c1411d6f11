"""Turns a player, and moves them through one tick."""

import math

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.sides import SIDE_STEPS
from planetcraft.game import commands as c
from planetcraft.game.constants import EYE_HEIGHT, TICK
from planetcraft.game.events import BlockAction, BlockEvent, EventLog
from planetcraft.game.players import velocity
from planetcraft.game.players.player import Player
from planetcraft.physics.collider import STEP_HEIGHT, Collider, move_collider
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import (
    LAYERS,
    SEA_LEVEL,
    Cell,
    Lattice,
    altitude_from_layer,
    column_from_position,
    ground_from_grid,
    is_round,
    layer_from_altitude,
    position_from_ground,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.vectors import Vector, advanced, cross, dot, length, leveled, scaled, unit

SNEAKING_EYE_HEIGHT = 1.35
_SECONDS_TO_FULL_THRUST = 1.5
_HIGHEST_ORBIT = 6.0  # in radii above the sea
_FLAT_CEILING = 640.0
_WADING_DEPTH = 0.4
# In layers, and layers a second.
_STEP, _STROKE, _HARD_LANDING, _SPLASHING = 1.85, 2.4, 6.0, 4.0
_SECONDS_AHEAD, _LEEWAY = 0.6, 3.0


def carry_out(player: Player, command: c.MotionCommand) -> str:
    match command:
        case c.SetControls(controls):
            player.controls = controls
        case c.Turn(rightward, upward):
            ahead, right = player.collider.forward, cross(player.collider.forward, player.up)
            forward = advanced(scaled(ahead, math.cos(rightward)), right, math.sin(rightward))
            player.collider = player.collider._replace(forward=unit(forward))
            player.pitch = min(max(player.pitch + upward, -math.pi / 2), math.pi / 2)
        case c.Face(direction):
            face(player, direction)
        case c.SetFlying(flying):
            player.flying = not player.flying if flying is None else flying
            return "Flying" if player.flying else "Walking"
    return ""


def face(player: Player, direction: Vector) -> None:
    level = leveled(direction, player.up)
    player.pitch = math.atan2(dot(direction, player.up), length(level))
    if length(level) > 1e-9 * length(direction):
        player.collider = player.collider._replace(forward=unit(level))


def highest_layer(lattice: Lattice) -> float:
    if not is_round(lattice):
        return _FLAT_CEILING
    return max(layer_from_altitude(lattice, _HIGHEST_ORBIT * lattice.radius), LAYERS + 8.0)


def chunks_on_path(player: Player) -> list[ChunkKey]:
    """Where a player is and soon could be, unless that is above every block."""
    collider, lattice = player.collider, player.body.lattice
    if collider.layer + min(collider.rise, 0) * _SECONDS_AHEAD > player.body.chunks.ceiling + 1:
        return []
    ahead = advanced(collider.ground, collider.velocity, _SECONDS_AHEAD)
    ways = collider.forward, cross(collider.forward, player.up)
    grounds = (
        collider.ground,
        *(advanced(ahead, way, by) for way in ways for by in (-_LEEWAY, _LEEWAY)),
    )
    return [chunk_of(Cell(*column_from_position(lattice, ground), 0)) for ground in grounds]


def move_player(player: Player, events: EventLog) -> None:
    chunks, controls, before = player.body.chunks, player.controls, player.collider
    player.note_eye()
    foot = _column(player)
    collider = _driven(player, foot)
    if collider.layer + collider.rise * TICK < chunks.ceiling + 1:
        chunks.require_around(chunk_of(foot))
    sneaks = bool(controls.sneak and not player.flying)
    collider = move_collider(collision_grid(chunks), collider, TICK, sneaks)
    if collider.rise > 0 and collider.layer > (ceiling := highest_layer(chunks.lattice)):
        collider = collider._replace(layer=max(ceiling, before.layer), rise=0.0)
    if before.on_ground and collider.on_ground and 0 < collider.layer - before.layer <= STEP_HEIGHT:
        # The eye follows a moment later, so that stairs do not jolt the view.
        player.eye_height -= collider.layer - before.layer
    player.collider = collider
    if event := _footfall(player, before):
        player.since_step = 0.0
        events.emit(event)
    if collider.on_ground and controls.sneak:
        player.flying = False
    player.eye_height = mix(player.eye_height, SNEAKING_EYE_HEIGHT if sneaks else EYE_HEIGHT, 0.25)


def _driven(player: Player, column: Cell) -> Collider:
    body, collider, controls = player.body, player.collider, player.controls
    if player.flying:
        held = controls.forward or controls.right or controls.jump or controls.sneak
        player.thrust = min(player.thrust + TICK / _SECONDS_TO_FULL_THRUST, 1.0) if held else 0.0
        clearance = _clearance(player, column)
        return velocity.fly(body.lattice, collider, controls, clearance, player.thrust**2)
    feet = body.chunks.block(column._replace(layer=math.floor(collider.layer)))
    if body.chunks.blocks.rules.climbable[feet]:
        di, dj, _ = SIDE_STEPS[body.chunks.blocks.joins.facing[feet]]
        x, y = column.i + 0.5 + 0.5 * di, column.j + 0.5 + 0.5 * dj
        rungs = ground_from_grid(body.lattice, column.face, x, y)
        return velocity.climb(body.lattice, collider, controls, body.gravity, rungs)
    if (liquid := _liquid(player, column, collider.layer + _WADING_DEPTH)) == AIR:
        return velocity.walk(body.lattice, collider, controls, body.gravity)
    surfaced = _liquid(player, column, collider.layer + 1.0) == AIR
    pace = body.chunks.blocks.entries[liquid].swim_speed
    return velocity.swim(body.lattice, collider, controls, pace, surfaced)


def _footfall(player: Player, before: Collider) -> BlockEvent | None:
    collider, chunks, column = player.collider, player.body.chunks, _column(player)
    liquid = _liquid(player, column, collider.layer + _WADING_DEPTH)
    player.since_step += math.hypot(*collider.velocity, collider.rise * bool(liquid)) * TICK
    landed = collider.on_ground and before.rise < -_HARD_LANDING

    def event(action: BlockAction, layer: float, state: int, strength: float) -> BlockEvent:
        position = position_from_ground(chunks.lattice, collider.ground, layer)
        return BlockEvent(action, player.id, player.body.name, position, state, strength)

    was_at = before.layer + _WADING_DEPTH
    if liquid and before.rise < -_SPLASHING and not _liquid(player, column, was_at):
        return event("splash", math.floor(was_at), liquid, min(-before.rise / 14, 1.0))
    if liquid and player.since_step > _STROKE:
        return event("swim", collider.layer, liquid, 1.0)
    if not liquid and collider.on_ground and (landed or player.since_step > _STEP):
        underfoot = chunks.block(column._replace(layer=math.floor(collider.layer - 0.01)))
        # On the very edge of a block, the column below the player's middle is empty.
        player.underfoot = underfoot if chunks.blocks.table.solid[underfoot] else player.underfoot
        strength = 1.0 if landed else 0.25 if player.controls.sneak else 0.6
        return event("step", collider.layer, player.underfoot, strength)
    return None


def _clearance(player: Player, column: Cell) -> float:
    """Metres above the highest block, or the sea."""
    chunks, layer, floor = player.body.chunks, player.collider.layer, SEA_LEVEL
    if layer < chunks.ceiling:
        floor = max(chunks.surface(*column[:3]).layer, floor)
    return altitude_from_layer(chunks.lattice, layer) - altitude_from_layer(chunks.lattice, floor)


def _column(player: Player) -> Cell:
    return Cell(*column_from_position(player.body.lattice, player.collider.ground), 0)


def _liquid(player: Player, column: Cell, layer: float) -> int:
    chunks, cell = player.body.chunks, Cell(*column[:3], math.floor(layer))
    return int(chunks.blocks.table.liquid[chunks.block(cell)])
