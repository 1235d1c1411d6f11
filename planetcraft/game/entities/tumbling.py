"""One tick of the drops and the empty rockets on a body: they fall, float, and come to rest."""

from typing import Any

from planetcraft.content.arrays import States
from planetcraft.game.constants import TICK
from planetcraft.game.entities.hunting import Hunt
from planetcraft.game.entities.kinds import STAND, TUMBLE
from planetcraft.game.entities.senses import HEEDLESS, column_at, note_collider
from planetcraft.game.state import Entities
from planetcraft.jit import helper, kernel
from planetcraft.physics.collider import Collider, move_collider
from planetcraft.planet.lattice import LAYERS
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import length, scaled, vector_of

# One that is at rest only looks this often whether its floor is still there.
_TICKS_ASLEEP = 12
_AT_REST, _BUOYANCY = 0.02, 1.6


@kernel
def move_objects(around: Hunt, liquid: States, rows: Entities) -> None:
    for index in range(len(rows)):
        row = rows[index]
        kind = around.kinds[row["kind"]]
        if row["body"] == around.body and kind["gait"] in (TUMBLE, STAND):
            rests = row["on_ground"] and length(vector_of(row["velocity"])) < _AT_REST
            if not rests or (row["age"] + row["id"]) % _TICKS_ASLEEP == 0:
                _move(around, liquid, row, kind)
            else:
                row["last_layer"] = row["layer"]


@helper
def _move(around: Hunt, liquid: States, row: Any, kind: Any) -> None:
    grid, ground, layer = around.grid, vector_of(row["ground"]), row["layer"]
    column, level = column_at(grid, ground), min(int(layer + 0.2), LAYERS - 1)
    row["light"] = around.light[column, level]
    floats = liquid[grid.blocks[column, level]] != 0
    rise = mix(row["rise"], _BUOYANCY, 0.2) if floats else row["rise"] - around.gravity * TICK
    velocity = scaled(vector_of(row["velocity"]), 0.85 if floats or row["on_ground"] else 0.995)
    forward, rise = vector_of(row["forward"]), max(rise, -kind["fastest_fall"])
    size, stands = (kind["radius"], kind["height"]), row["on_ground"]
    before = Collider(ground, layer, forward, size[0], size[1], velocity, rise, stands, False)
    note_collider(grid.lattice, row, move_collider(grid, before, TICK, HEEDLESS))
