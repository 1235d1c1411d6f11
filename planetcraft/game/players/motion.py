"""Turns a player, and moves them through one tick."""

import math
from dataclasses import replace

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.sides import SIDE_STEPS
from planetcraft.game import commands as c
from planetcraft.game.constants import EYE_HEIGHT, MOON, TICK
from planetcraft.game.controls import Controls
from planetcraft.game.events import BlockAction, BlockEvent
from planetcraft.game.game import Game
from planetcraft.game.players import autopilot, flight, spaceflight, velocity
from planetcraft.game.players.player import Player
from planetcraft.jit import with_fixed_types
from planetcraft.physics.collider import STEP_HEIGHT, Collider, move_collider
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    column_from_position,
    ground_from_grid,
    position_from_ground,
)
from planetcraft.planet.noise import mix
from planetcraft.planet.orientation import Orientation, turned_toward
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.vectors import Vector, advanced, cross, dot, length, leveled, unit

SNEAKING_EYE_HEIGHT = 1.35
_WADING_DEPTH = 0.4
# In layers, and layers a second.
_STEP, _STROKE, _HARD_LANDING, _SPLASHING = 1.85, 2.4, 6.0, 4.0
_SECONDS_AHEAD, _LEEWAY = 0.6, 3.0
_move_collider = with_fixed_types(move_collider)


def carry_out(player: Player, command: c.MotionCommand) -> str:
    match command:
        case c.SetControls(controls):
            player.controls = controls
        case c.Turn(rightward, upward) if player.cruises:
            # The moon may be straight overhead, where a heading and a pitch could not aim at it.
            player.orient(player.orientation.turned(rightward, upward))
        case c.Turn(rightward, upward):
            ahead = player.collider.forward
            forward = turned_toward(ahead, cross(ahead, player.up), rightward)
            player.collider = player.collider._replace(forward=unit(forward))
            player.pitch = min(max(player.pitch + upward, -math.pi / 2), math.pi / 2)
        case c.Face(direction):
            face(player, direction)
        case c.Look(forward, pitch, roll, player.body.name, player.teleports):
            if length(level := leveled(forward, player.up)) > 0.5:
                player.collider = player.collider._replace(forward=unit(level))
                player.pitch, player.roll = pitch, roll
        case c.SetFlying(flying):
            player.flying = not player.flying if flying is None else flying
            return "Flying" if player.flying else "Walking"
    return ""


def face(player: Player, direction: Vector) -> None:
    gaze = unit(direction)
    if player.cruises and length(right := leveled(player.orientation.right, gaze)) > 1e-6:
        player.orient(Orientation(gaze, unit(right)))
        return
    level = leveled(direction, player.up)
    player.pitch = math.atan2(dot(direction, player.up), length(level))
    if length(level) > 1e-9 * length(direction):
        player.collider = player.collider._replace(forward=unit(level))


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


def move_player(game: Game, player: Player) -> None:
    chunks, controls, before = player.body.chunks, player.controls, player.collider
    player.moves += 1
    player.note_eye()
    foot = player.column
    collider = _driven(game, player, foot)
    if collider.layer + collider.rise * TICK < chunks.ceiling + 1:
        chunks.require_around(chunk_of(foot))
    sneaks = bool(controls.sneak and not player.flying)
    collider = _move_collider(collision_grid(chunks), collider, TICK, sneaks)
    may_be_too_high = collider.rise > 0 and collider.layer > LAYERS and player.body.name != MOON
    if may_be_too_high and collider.layer > (ceiling := flight.highest_layer(game, player.body)):
        collider = collider._replace(layer=max(ceiling, before.layer), rise=0.0)
    if before.on_ground and collider.on_ground and 0 < collider.layer - before.layer <= STEP_HEIGHT:
        # The eye follows a moment later, so that stairs do not jolt the view.
        player.eye_height -= collider.layer - before.layer
    held_gaze, player.collider = player.holds_gaze and player.orientation, collider
    if held_gaze:
        player.orient(held_gaze)
    if event := _footfall(player, before):
        player.since_step = 0.0
        game.events.emit(event)
    if collider.on_ground and controls.sneak and not player.ride:
        player.flying = False
    eye_height = SNEAKING_EYE_HEIGHT if sneaks else EYE_HEIGHT
    if collider.layer > LAYERS:
        # In space the eye sinks to the feet, since up is about to change.
        eye_height *= 1 - spaceflight.depth_in_space(chunks.lattice, player.position)
        spaceflight.cross_space(game, player)
    player.eye_height = mix(player.eye_height, eye_height, 0.25)
    spaceflight.level_view(player)


def _driven(game: Game, player: Player, column: Cell) -> Collider:
    body, collider, controls = player.body, player.collider, player.controls
    if player.ride:
        return autopilot.drive(game, player)
    if player.flying:
        return flight.fly(game, player, column)
    if player.asleep:
        controls = Controls()
    elif controls.sprint and player.mode == "survival" and not player.vitals.food:
        controls = replace(controls, sprint=False)
    feet = _block(player, column, collider.layer)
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
    collider, chunks, column = player.collider, player.body.chunks, player.column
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


def _liquid(player: Player, column: Cell, layer: float) -> int:
    return player.body.chunks.blocks.table.liquid.item(_block(player, column, layer))


def _block(player: Player, column: Cell, layer: float) -> int:
    return player.body.chunks.block(Cell(column.face, column.i, column.j, math.floor(layer)))
