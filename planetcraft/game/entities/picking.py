"""Which entity a player is pointing at."""

import math
from typing import Any

import numpy as np

from planetcraft.content.entities import EntityType
from planetcraft.game import aim
from planetcraft.game.entities.store import EntityStore
from planetcraft.game.players.player import Player
from planetcraft.planet.lattice import scale_at
from planetcraft.planet.vectors import dot, subtract

REACH = 3.0
_LEEWAY = 0.15


def entity_ahead(store: EntityStore, player: Player) -> Any:
    """The row of the nearest that is in reach and before any block, or None."""
    rows, collider = store.rows, player.collider
    is_near = np.abs(rows["ground"] - collider.ground).max(axis=1, initial=0) < 2 * aim.REACH
    is_near &= np.abs(rows["layer"] - collider.layer) < 2 * aim.REACH
    is_near &= (rows["body"] == store.bodies.index(player.body.name)) & ~rows["leaves"]
    found = [
        (_distance_to(player, rows[it], store.type_of(rows[it]), ago), it)
        for it in np.flatnonzero(is_near & (rows["health"] > 0)).tolist()
        # A remote player has aimed at where it was.
        for ago in {0.0, player.lag}
    ]
    distance, index = min(found, default=(math.inf, 0))
    # A rocket can be boarded from as far as it can be put down.
    if not found or distance > (aim.REACH if store.type_of(rows[index]).gait == "stand" else REACH):
        return None
    # Grass does not shield what stands in it.
    hit, chunks = aim.target(player), player.body.chunks
    is_hidden = hit and hit.distance < distance * scale_at(chunks.lattice, collider.layer)
    return (
        None
        if hit and is_hidden and chunks.blocks.table.solid[chunks.block(hit.cell)]
        else rows[index]
    )


def _distance_to(player: Player, row: Any, kind: EntityType, seconds_ago: float) -> float:
    """Along the gaze, in layers, to an upright cylinder round its model."""
    radius = max(kind.width / 2, *(abs(it.at[0]) + it.size[0] / 2 for it in kind.parts), 0) / 16
    height = max(kind.height, *(it.at[2] + it.size[2] / 2 for it in kind.parts), 0) / 16
    ground = row["ground"] - row["velocity"] * seconds_ago
    step = subtract(tuple(ground.tolist()), player.collider.ground)
    ahead = dot(step, player.collider.forward)
    if (inside := (radius + _LEEWAY) ** 2 - (dot(step, step) - ahead**2)) < 0:
        return math.inf
    level, up = max(math.cos(player.pitch), 1e-9), math.sin(player.pitch) or 1e-9
    bottom = float(row["layer"]) - _LEEWAY - player.collider.layer - player.eye_height
    low, high = sorted((bottom / up, (bottom + height + 2 * _LEEWAY) / up))
    enters = max((ahead - math.sqrt(inside)) / level, low, 0.0)
    return enters if enters <= min((ahead + math.sqrt(inside)) / level, high) else math.inf
