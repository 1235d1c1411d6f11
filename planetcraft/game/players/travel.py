"""Getting about in one step: to a place, home or a waypoint."""

import math
from collections.abc import Iterable
from itertools import product

import numpy as np
from msgspec.structs import replace

from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.body import Body
from planetcraft.game.constants import EYE_HEIGHT
from planetcraft.game.game import Game
from planetcraft.game.players.flight import highest_layer
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.limits import FLAT_REACH, MOST_WAYPOINTS
from planetcraft.names import find_name, tidy_name
from planetcraft.physics.ray import cast_ray
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    altitude_from_layer,
    column_from_position,
    ground_from_grid,
    layer_from_altitude,
    position_from_ground,
    scale_at,
    up_at,
)
from planetcraft.planet.places import describe_place, forward_from_heading, heading_from_forward
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.vectors import Vector, advanced, cross, length, leveled, subtract, unit
from planetcraft.world.chunks import Chunks

Column = tuple[int, int, int]
_WANDER, _TURNS = (-8, -4, 0, 4, 8), (0, 45, -45, 90, -90, 135, -135, 180)
_CLEAR_VIEW, _FAR_VIEW, _VIEW_SLOPE = 10.0, 40.0, 0.3


def carry_out(game: Game, player: Player, command: c.TravelCommand) -> str:
    match command:
        case c.Teleport(pose):
            _check_place(game, body := game.body(pose.body), pose.ground, pose.layer)
            player.place(body, pose)
            return ""
        case c.Travel(altitude=altitude):
            _travel(game, player, command)
            place = describe_place(player.body.lattice, player.collider.ground)
            place += f" on the {command.body}" if command.body else ""
            return f"Arrived {altitude:,.0f} m over {place}" if altitude else f"Arrived at {place}"
        case c.SetHome():
            player.home = player.pose
            return "This is home now"
        case c.AddWaypoint(typed):
            if find_name(name := tidy_name(typed), player.waypoints):
                raise PlanetcraftError(
                    f"there is already a waypoint named {name!r}; remove it first"
                )
            if len(player.waypoints) >= MOST_WAYPOINTS:
                raise PlanetcraftError(f"a player has at most {MOST_WAYPOINTS} waypoints")
            player.waypoints[name] = player.pose
            return f"Marked {name}. To come back: tp {name}"
        case c.RemoveWaypoint(typed):
            if not (name := find_name(typed, player.waypoints)):
                raise PlanetcraftError(f"there is no waypoint named {typed!r}")
            del player.waypoints[name]
            return f"Removed {name}"


def _check_place(game: Game, body: Body, ground: Vector, layer: float) -> None:
    is_ground = length(ground) > 1e-6 if body.lattice.size else max(map(abs, ground)) <= FLAT_REACH
    if not (is_ground and 0 <= layer <= 2 * highest_layer(game, body)):
        raise PlanetcraftError("that place is outside the world")


def _travel(game: Game, player: Player, travel: c.Travel) -> None:
    """Arrive on top of whatever is there but foliage, with the same heading if that is clear.

    One who `faces_onward` is bound for a region, and may arrive anywhere nearby that has a view.
    """
    ground, altitude, faces_onward = travel.ground, travel.altitude, travel.faces_onward
    body, (start, _, ahead) = game.body(travel.body or player.body.name), player.collider[:3]
    chunks, lattice = body.chunks, body.lattice
    _check_place(game, body, ground, 0)
    heading, goal = (
        heading_from_forward(lattice, start, ahead),
        column_from_position(lattice, ground),
    )
    onward = subtract(travel.faces, ground) if travel.faces else subtract(ground, start)
    if (faces_onward or travel.faces) and length(
        onward := leveled(onward, up_at(lattice, ground))
    ) > 1:
        heading = heading_from_forward(lattice, ground, onward)
    if travel.layer is not None:
        afloat = not chunks.blocks.table.solid[
            chunks.column_states(Cell(*goal, 0))[travel.layer - 1]
        ]
        pose = _best_view(
            chunks, [Pose(ground, float(travel.layer), ahead, 0.0, afloat)], heading, _FAR_VIEW
        )
    elif travel.faces:
        pose = _pose_on(chunks, goal, heading)
    elif altitude is not None:
        pose = _pose_on(chunks, goal, heading)
        layer = layer_from_altitude(lattice, altitude_from_layer(lattice, pose.layer) + altitude)
        pose = replace(
            pose,
            layer=min(layer, highest_layer(game, body)),
            pitch=player.pitch,
            flying=pose.flying or altitude > 0,
        )
    else:
        columns = _columns_near(chunks, goal) if faces_onward else [goal]
        pose = _best_view(
            chunks, (_pose_on(chunks, it, heading) for it in columns), heading, _CLEAR_VIEW
        )
    player.place(body, pose)


def _columns_near(chunks: Chunks, goal: Column) -> list[Column]:
    """In the same biome, from the nearest."""
    steps = sorted(product(_WANDER, repeat=2), key=lambda it: math.hypot(*it))
    found = (unfold(chunks.lattice.size, goal[0], goal[1] + di, goal[2] + dj) for di, dj in steps)
    biome = chunks.terrain.biome(*goal)
    return [it for it in found if it[0] != NO_FACE and chunks.terrain.biome(*it) == biome]


def _best_view(chunks: Chunks, places: Iterable[Pose], heading: float, clear: float) -> Pose:
    """The first that is clear for so many layers, or else the clearest."""
    views = []
    for standing in places:
        for turn in _TURNS:
            forward = forward_from_heading(chunks.lattice, standing.ground, heading + turn)
            pose = replace(standing, forward=forward)
            if (sight := _sight(chunks, pose, clear)) >= clear:
                return pose
            views.append((sight, pose))
    return max(views, key=lambda it: it[0])[1]


def _sight(chunks: Chunks, pose: Pose, sight: float) -> float:
    """In layers: the least of how far one sees ahead, and a little to either side."""
    lattice = chunks.lattice
    eye = position_from_ground(lattice, pose.ground, pose.layer + EYE_HEIGHT)
    right, scale = cross(pose.forward, up_at(lattice, eye)), scale_at(lattice, pose.layer)
    for aside in (0.0, -_VIEW_SLOPE, _VIEW_SLOPE):
        hit = cast_ray(chunks, eye, unit(advanced(pose.forward, right, aside)), sight * scale)
        sight = hit.distance / scale if hit else sight
    return sight


def _pose_on(chunks: Chunks, column: Column, heading: float) -> Pose:
    ground = ground_from_grid(chunks.lattice, column[0], column[1] + 0.5, column[2] + 0.5)
    layer, flying = _arrival(chunks, Cell(*column, 0))
    return Pose(ground, layer, forward_from_heading(chunks.lattice, ground, heading), 0.0, flying)


def _arrival(chunks: Chunks, column: Cell) -> tuple[float, bool]:
    """The layer above the highest block or liquid, and whether that is over a liquid."""
    table, blocks = chunks.blocks.table, chunks.column_states(column)
    top = int(np.flatnonzero(table.solid[blocks] | table.liquid[blocks].astype(bool))[-1])
    if (table.foliage & table.solid)[blocks[top]]:
        # Under the tree, where there is room.
        ground = int(chunks.terrain.survey(Patch(*column[:3], 1, 1)).height[0, 0])
        if table.solid[blocks[ground - 1]] and not table.solid[blocks[ground : ground + 2]].any():
            return float(ground), False
    afloat = not table.solid[blocks[top]]
    return float(min(top + 1 + afloat, LAYERS)), afloat
