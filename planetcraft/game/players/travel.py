"""Getting about in one step: to a place, home or a waypoint."""

import numpy as np

from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.game import Game
from planetcraft.game.players.motion import face, highest_layer
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.limits import MOST_WAYPOINTS
from planetcraft.names import find_name, tidy_name
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    altitude_from_layer,
    column_from_position,
    ground_from_grid,
    layer_from_altitude,
)
from planetcraft.planet.places import describe_place, forward_from_heading, heading_from_forward
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.vectors import Vector, length, leveled, subtract
from planetcraft.world.chunks import Chunks


def carry_out(game: Game, player: Player, command: c.TravelCommand) -> str:
    match command:
        case c.Teleport(pose):
            player.place(game.body(pose.body), pose)
            return ""
        case c.Travel(ground, altitude, faces_onward):
            _travel(player, ground, altitude, faces_onward)
            return f"Arrived at {describe_place(player.body.lattice, player.collider.ground)}"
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


def _travel(player: Player, ground: Vector, altitude: float | None, faces_onward: bool) -> None:
    """Arrive on top of whatever is there but foliage, facing the same way by the compass."""
    lattice, (start, _, ahead) = player.body.lattice, player.collider[:3]
    column = column_from_position(lattice, ground)
    ground = ground_from_grid(lattice, column[0], column[1] + 0.5, column[2] + 0.5)
    layer, flying = _arrival(player.body.chunks, Cell(*column, 0))
    if altitude is not None:
        layer = layer_from_altitude(lattice, altitude_from_layer(lattice, layer) + altitude)
    forward = forward_from_heading(lattice, ground, heading_from_forward(lattice, start, ahead))
    layer = min(layer, highest_layer(lattice))
    player.place(player.body, Pose(ground, layer, forward, player.pitch, flying or bool(altitude)))
    if faces_onward and length(onward := leveled(subtract(ground, start), player.up)) > 1:
        face(player, onward)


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
