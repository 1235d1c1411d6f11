"""The animals of one world. They appear on grass near players, and go when left far behind."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planetcraft.content.animals import builtin_breeds
from planetcraft.content.blocks import MAX_LIGHT
from planetcraft.errors import PlanetcraftError
from planetcraft.game.avatar import Pose
from planetcraft.game.instinct import ANIMAL, Animals, Senses, live
from planetcraft.physics.collider import Collider, moved_to, standing_in
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import Cell, column_from_position, position_from_ground, up_at
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.planet.vectors import Vector, advanced, cross
from planetcraft.world.chunks import Chunks

MOST_ANIMALS = 100
_AROUND_A_PLAYER = 14
_NEAREST, _FARTHEST, _FORGOTTEN = 16.0, 52.0, 80.0
_TICKS_BETWEEN_VISITS = 30
_FASTEST_VISITOR = 12.0


@dataclass(frozen=True)
class Animal:
    kind: str
    position: Vector
    """Of its feet, in metres."""


class Herd:
    def __init__(self, chunks: Chunks) -> None:
        self._chunks, self._dice = chunks, HashRandom(chunks.terrain.animal_seed)
        breeds = builtin_breeds()
        self.kinds = list(breeds)
        if unknown := [name for name in chunks.terrain.recipe.animals if name not in breeds]:
            raise PlanetcraftError(f"animals.toml has no animal named {unknown[0]!r}")
        self._native = [self.kinds.index(name) for name in chunks.terrain.recipe.animals]
        self._pastures = [
            set(map(chunks.kinds.id_of, breed.appears_on)) for breed in breeds.values()
        ]
        self._breeds = np.array(
            [(b.width / 32, b.height / 16, b.speed, b.fastest_fall) for b in breeds.values()]
        )
        self.animals: Animals = np.zeros(0, ANIMAL)
        self._occupied: set[tuple[int, ...]] = set()
        self._arrivals = 0

    def census(self) -> tuple[Animal, ...]:
        return tuple(
            Animal(
                self.kinds[breed],
                position_from_ground(self._chunks.lattice, body.ground, body.layer),
            )
            for breed, body in zip(self.animals["breed"].tolist(), self.bodies(), strict=True)
        )

    def bodies(self) -> list[Collider]:
        rows = zip(
            *(self.animals[name].tolist() for name in ("ground", "layer", "forward", "breed")),
            strict=True,
        )
        return [
            Collider(
                tuple(ground), layer, tuple(forward), self._breeds[breed, 0], self._breeds[breed, 1]
            )
            for ground, layer, forward, breed in rows
        ]

    def poses(self) -> list[tuple[str, Pose]]:
        return [
            (self.kinds[breed], Pose(body.ground, body.layer, body.forward))
            for breed, body in zip(self.animals["breed"].tolist(), self.bodies(), strict=True)
        ]

    def add(self, kind: str, cell: Cell) -> None:
        self._admit(kind, standing_in(self._chunks.lattice, cell, 0.0, 0.0))

    def put(self, kind: str, pose: Pose) -> None:
        body = Collider(pose.ground, pose.layer, pose.forward, 0.0, 0.0)
        self._admit(kind, moved_to(self._chunks.lattice, body, *body[:3]))

    def _admit(self, kind: str, body: Collider) -> None:
        if kind not in self.kinds:
            raise PlanetcraftError(f"animals.toml has no animal named {kind!r}")
        cell, animal = (
            Cell(*column_from_position(self._chunks.lattice, body.ground), 0),
            np.zeros(1, ANIMAL),
        )
        animal["ground"] = animal["last_ground"] = body.ground
        animal["layer"] = animal["last_layer"] = body.layer
        animal["forward"], animal["chunk"] = body.forward, chunk_of(cell)
        animal["breed"], animal["luck"] = self.kinds.index(kind), int(self._dice.roll() * 2**31)
        animal["turn"], animal["ticks_left"] = math.tau * (self._dice.roll() - 0.5), 70
        self.animals = np.concatenate([self.animals, animal], dtype=ANIMAL)

    def tick(self, ticks: int, players: Sequence[Collider]) -> None:
        if ticks % _TICKS_BETWEEN_VISITS == 1 and players:
            self._visit(players)
        chunks, table = self._chunks, self._chunks.kinds.table
        occupied = set(map(tuple, self.animals["chunk"].tolist()))
        if occupied != self._occupied:
            keys = list(map(ChunkKey._make, occupied))
            chunks.pin(
                "animals", {near for key in keys for near in chunks_around(chunks.lattice, key)}
            )
            for key in keys:
                chunks.require_around(key)
            self._occupied = occupied
        if occupied:
            senses = Senses(
                collision_grid(chunks),
                chunks.columns.light,
                table.liquid,
                table.light,
                self._breeds,
            )
            live(senses, self.animals)

    def _visit(self, players: Sequence[Collider]) -> None:
        offsets = self.animals["ground"][:, None] - [player.ground for player in players]
        aloft = self.animals["layer"][:, None] - [player.layer for player in players]
        near = np.hypot(np.linalg.norm(offsets, axis=2), 0.5 * aloft) < _FORGOTTEN
        self.animals = self.animals[near.any(axis=1)]
        for player, company in zip(players, near.sum(axis=0), strict=True):
            lingers = (
                math.hypot(*player.velocity) < _FASTEST_VISITOR
                and player.layer < self._chunks.ceiling
            )
            if self._native and lingers and company < _AROUND_A_PLAYER:
                self._bring_flock(player)

    def _bring_flock(self, player: Collider) -> None:
        chunks, dice = self._chunks, self._dice
        breed = self._native[self._arrivals % len(self._native)]
        right = cross(player.forward, up_at(chunks.lattice, player.ground))
        x, y = (_FARTHEST * (2 * dice.roll() - 1) for _ in "xy")
        if not _NEAREST < math.hypot(x, y) < _FARTHEST:
            return
        before = len(self.animals)
        for _ in range(min(3, MOST_ANIMALS - before)):
            x, y = x + 6 * dice.roll() - 3, y + 6 * dice.roll() - 3
            ground = advanced(advanced(player.ground, right, x), player.forward, y)
            top = chunks.surface(*column_from_position(chunks.lattice, ground))
            feet = top._replace(layer=top.layer + 1)
            dry = not chunks.kinds.table.liquid[chunks.block(feet)]
            if (
                chunks.block(top) in self._pastures[breed]
                and dry
                and chunks.light(feet)[0] == MAX_LIGHT
            ):
                self.add(self.kinds[breed], feet)
        self._arrivals += len(self.animals) > before
