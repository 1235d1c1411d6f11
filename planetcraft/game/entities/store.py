"""Every entity of a world, as the rows of one array that kernels can work on."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.animals import AnimalType
from planetcraft.content.arrays import Bools
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.pose import Pose
from planetcraft.game.state import Entities
from planetcraft.physics.collider import Collider, moved_to, standing_in
from planetcraft.planet.lattice import Cell, column_from_position
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.seams import ChunkKey, chunk_of

ENTITY = np.dtype(
    [
        ("id", "i8"),  # never changes, and is never given to another
        ("kind", "i8"),  # its place in the registry's animals
        ("body", "i8"),
        *((name, "f8", 3) for name in ("ground", "last_ground", "forward", "velocity")),
        *((name, "f8") for name in ("layer", "last_layer", "rise")),
        ("turn", "f8"),  # radians to the left that it has yet to turn
        ("stride", "f8"),  # layers walked
        ("bow", "f8"),  # from 0 with its head up to 1 with its nose in the grass
        ("chunk", "i8", 3),
        *((name, "i8") for name in ("mood", "ticks_left", "luck", "light")),
        *((name, "?") for name in ("on_ground", "blocked", "calls")),
    ],
    align=True,
)


class Placeholder(NamedTuple):
    """An entity of a kind that the registry lacks. It does nothing, and is saved back as it was."""

    body: str
    chunk: ChunkKey
    saved: bytes


class EntityStore:
    def __init__(self, animals: Mapping[str, AnimalType], bodies: Sequence[str]) -> None:
        self.kinds, self.bodies = tuple(animals), tuple(bodies)
        self.traits = np.array(
            [(it.width / 32, it.height / 16, it.speed, it.fastest_fall) for it in animals.values()]
        ).reshape(-1, 4)
        """[kind, (radius, height, speed, fastest fall)]"""
        self.rows: Entities = np.zeros(0, ENTITY)
        """In order of id."""
        self.placeholders: list[Placeholder] = []
        self.next_id = 1

    def on(self, body: str) -> Entities:
        """Only to be read, and good until the next tick."""
        if len(self.bodies) == 1:
            return self.rows
        return self.rows.compress(self.rows["body"] == self.bodies.index(body))

    def collider_of(self, entity: Any) -> Collider:
        ground, forward = (tuple(entity[name].tolist()) for name in ("ground", "forward"))
        radius, height = self.traits[entity["kind"], :2].tolist()
        return Collider(ground, float(entity["layer"]), forward, radius, height)

    def spawn(self, kind: str, body: Body, cell: Cell) -> None:
        self.add(self.next_id, kind, body, Pose(*standing_in(body.lattice, cell, 0.0, 0.0)[:3]))

    def add(self, number: int, kind: str, body: Body, pose: Pose) -> None:
        if kind not in self.kinds:
            raise PlanetcraftError(f"animals.toml has no animal named {kind!r}")
        place = pose.ground, pose.layer, pose.forward
        collider = moved_to(body.lattice, Collider(*place, 0.0, 0.0), *place)
        row, random = np.zeros(1, ENTITY), HashRandom(body.chunks.terrain.animal_seed + number)
        row["id"], row["kind"] = number, self.kinds.index(kind)
        row["body"], row["forward"] = self.bodies.index(body.name), collider.forward
        row["ground"] = row["last_ground"] = collider.ground
        row["layer"] = row["last_layer"] = collider.layer
        row["chunk"] = chunk_of(Cell(*column_from_position(body.lattice, collider.ground), 0))
        row["luck"], row["ticks_left"] = int(random.roll() * 2**31), 70
        row["turn"] = math.tau * (random.roll() - 0.5)
        self.rows = np.insert(self.rows, np.searchsorted(self.rows["id"], number), row)
        self.next_id = max(self.next_id, number + 1)

    def remove(self, chosen: Bools) -> None:
        self.rows = self.rows[~chosen]
