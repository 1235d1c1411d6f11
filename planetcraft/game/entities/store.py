"""Every entity of a world, as the rows of one array that kernels can work on."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.content.entities import EntityType
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.entities.kinds import FLY, STAND, TUMBLE, traits_of
from planetcraft.game.items.stacks import Stack
from planetcraft.game.pose import Pose
from planetcraft.game.state import Entities
from planetcraft.game.survivor import Landmark
from planetcraft.physics.collider import Collider, moved_to, standing_in
from planetcraft.planet.lattice import CHUNK, Cell, column_from_position, ground_from_grid
from planetcraft.planet.noise import HashRandom
from planetcraft.planet.seams import ChunkKey, chunk_of, chunks_around
from planetcraft.planet.vectors import Vector
from planetcraft.world.columns import packed_key

_TERRITORY = 9
PATH_STEPS = 4
# One that is put this near another of its kind joins that one's group.
_JOINS_WITHIN = 8.0
_OBSTACLE_REACH = 3.0

ENTITY = np.dtype(
    [
        ("id", "i8"),  # never changes, and is never given to another
        ("kind", "i8"),  # its place in the registry's entities
        ("body", "i8"),
        ("steps", "i8"),  # how many ticks' worth it moves in this one
        ("group", "i8"),  # its herd, school or flock: the id of the first in it
        *((name, "f8", 3) for name in ("ground", "last_ground", "forward", "velocity")),
        *((name, "f8") for name in ("layer", "last_layer", "rise")),
        ("chunk", "i8", 3),
        ("anchor", "i8", 3),  # the chunk round which blocks are kept loaded for it
        ("turn", "f8"),  # radians to the left that it has yet to turn
        *((name, "i8") for name in ("mood", "ticks_left", "luck", "light")),
        # How it is posed.
        ("size", "f8"),  # from 0 to 1, as it arrives and leaves
        ("stride", "f8"),  # layers travelled
        ("bow", "f8"),  # from 0 with its head up to 1 with its nose in the grass
        *((name, "f8") for name in ("glance", "wanted_glance")),  # of its head, to the left
        *((name, "f8") for name in ("effort", "wanted_effort")),  # from 0, gliding, to 1
        *((name, "f8") for name in ("pitch", "bank")),  # nose up, and right side down
        # For those that swim or fly.
        ("home", "f8", 3),  # a ground
        ("territory", "i8", _TERRITORY),  # the packed keys of the chunks round its anchor
        *((name, "f8") for name in ("wanted_speed", "wanted_rise")),
        ("spin", "f8"),  # radians a second
        ("floor", "f8"),  # the highest layer of land that it has lately seen
        ("stranded", "i8"),  # ticks out of water
        *((name, "?") for name in ("on_ground", "on_street", "blocked", "leaves")),
        # For survival.
        ("kept", "?"),  # far from players it waits, where another is let go
        ("health", "f8"),
        ("age", "i8"),  # ticks
        ("hurt", "i8"),  # ticks for which it still reels from a blow
        *((name, "i8") for name in ("flees_until", "loves_until", "eats_at", "gives_at")),
        ("grown_at", "i8"),  # the tick until which it is young
        *((name, "i8") for name in ("item", "count", "wear")),  # of a drop
        ("pad", "f8", 3),  # the ground of the planet that a rocket goes back to
        # For monsters.
        ("warning", "f8"),  # from 0 to 1 as it is about to strike
        ("lunge", "f8"),  # from 0 to 1 while it does
        ("aim", "f8", 4),  # a level direction, and how much of the way is up
        ("path", "f8", (PATH_STEPS, 5)),  # each a ground, a layer, and 1 if a gap comes before it
        *((name, "i8") for name in ("path_step", "path_length")),
        ("prey", "i8"),  # the id of a player, or 0
        *((name, "?") for name in ("warns", "strikes", "hits")),  # in this tick
        *((name, "?") for name in ("calls", "decides")),  # in this tick
    ],
    align=True,
)


def joined(*parts: Entities) -> Entities:
    """As plain bytes, since numpy would copy them a field at a time."""
    return np.concatenate([it.view(f"V{ENTITY.itemsize}") for it in parts]).view(ENTITY)


class Placeholder(NamedTuple):
    """An entity of a kind that the registry lacks. It does nothing, and is saved back as it was."""

    body: str
    chunk: ChunkKey
    saved: bytes


class EntityStore:
    def __init__(self, animals: Mapping[str, EntityType], bodies: Sequence[str]) -> None:
        self.kinds, self.bodies = tuple(animals), tuple(bodies)
        self.traits = traits_of(animals.values())
        self.rows: Entities = np.zeros(0, ENTITY)
        """In order of id."""
        self.dormant: Entities = np.zeros(0, ENTITY)
        """Those that are kept, while no player is near."""
        self.item_names: list[str] = []
        self._types = list(animals.values())
        self.placeholders: list[Placeholder] = []
        self.next_id = 1

    def on(self, body: str) -> Entities:
        """Only to be read, and good until the next tick."""
        if len(self.bodies) == 1:
            return self.rows
        return self.rows.compress(self.rows["body"] == self.bodies.index(body))

    def obstacles_near(self, body: str, ground: Vector) -> list[Collider]:
        """Those that could be in the way of a block there. The others slip out of one."""
        rows = self.rows
        is_near = np.abs(rows["ground"] - ground).max(axis=1, initial=0) < _OBSTACLE_REACH
        is_near &= self.having("is_obstacle") & (rows["body"] == self.bodies.index(body))
        return [self.collider_of(rows[it]) for it in np.flatnonzero(is_near)]

    def type_of(self, entity: Any) -> EntityType:
        return self._types[entity["kind"]]

    def having(self, trait: str, value: object = True) -> Bools:
        return np.asarray((self.traits[trait] == value)[self.rows["kind"]])

    def vehicles(self) -> list[Landmark]:
        stands = self.traits["gait"] == STAND
        return [
            Landmark(self.bodies[row["body"]], *self.collider_of(row)[:2])
            for rows in (self.rows, self.dormant)
            for row in rows.take(np.flatnonzero(stands[rows["kind"]] & ~rows["leaves"]))
        ]

    def stack_of(self, drop: Any) -> Stack:
        return Stack(self.item_names[drop["item"]], int(drop["count"]), int(drop["wear"]))

    def set_stack(self, drop: Any, stack: Stack) -> None:
        if stack.item not in self.item_names:
            self.item_names.append(stack.item)
        drop["item"] = self.item_names.index(stack.item)
        drop["count"], drop["wear"] = stack.count, stack.wear

    def collider_of(self, entity: Any) -> Collider:
        ground, forward = (tuple(entity[name].tolist()) for name in ("ground", "forward"))
        kind = self.traits[entity["kind"]]
        radius, height = float(kind["radius"]), float(kind["height"])
        return Collider(ground, float(entity["layer"]), forward, radius, height)

    def spawn(self, kind: str, body: Body, cell: Cell) -> Any:
        pose = Pose(*standing_in(body.lattice, cell, 0.0, 0.0)[:3])
        return self.add(self.next_id, kind, body, pose)

    def add(self, number: int, kind: str, body: Body, pose: Pose, group: int | None = None) -> Any:
        """Return its row, which is good until another is added or removed."""
        if kind not in self.kinds:
            raise PlanetcraftError(f"animals.toml has no animal named {kind!r}")
        row = self._row(number, kind, body, pose)
        kin = self.rows[(self.rows["kind"] == row["kind"]) & (self.rows["body"] == row["body"])]
        if group is None:
            near = np.linalg.norm(kin["ground"] - row["ground"], axis=1) < _JOINS_WITHIN
            group = int(kin["group"][near][0]) if near.any() else number
        row["group"] = group
        self._settle(row, body, kin[kin["group"] == group])
        self.rows = np.insert(self.rows, index := np.searchsorted(self.rows["id"], number), row)
        self.next_id = max(self.next_id, number + 1)
        return self.rows[index]

    def add_group(self, kind: str, body: Body, poses: Sequence[Pose]) -> Entities:
        """Newcomers, which grow from nothing so that none is seen to pop into view."""
        rows = np.zeros(len(poses), ENTITY)
        for index, pose in enumerate(poses):
            rows[index] = self._row(self.next_id + index, kind, body, pose)
            self._settle(rows[index], body, rows[: min(index, 1)])
        rows["group"], rows["size"] = self.next_id, 0.0
        self.rows, self.next_id = joined(self.rows, rows), self.next_id + len(rows)
        return self.rows[len(self.rows) - len(rows) :]

    def remove(self, chosen: Bools) -> None:
        if chosen.any():
            self.rows = self.rows.compress(~chosen)

    def set_aside(self, chosen: Bools) -> None:
        if chosen.any():
            self.dormant, self.rows = (
                joined(self.dormant, self.rows[chosen]),
                self.rows[~chosen],
            )

    def wake(self, chosen: Bools) -> None:
        if chosen.any():
            rows, self.dormant = (
                joined(self.rows, self.dormant[chosen]),
                self.dormant[~chosen],
            )
            self.rows = rows[np.argsort(rows["id"])]

    def _row(self, number: int, kind: str, body: Body, pose: Pose) -> Any:
        place = pose.ground, pose.layer, pose.forward
        collider = moved_to(body.lattice, Collider(*place, 0.0, 0.0), *place)
        if math.dist(collider.ground, pose.ground) < 1e-6:
            # Putting it at sea level again would change the last digits of a saved place.
            collider = collider._replace(ground=pose.ground)
        row, random = np.zeros(1, ENTITY)[0], HashRandom(body.chunks.terrain.animal_seed + number)
        row["id"], row["kind"], row["size"] = number, self.kinds.index(kind), 1.0
        row["body"], row["forward"] = self.bodies.index(body.name), collider.forward
        row["ground"] = row["last_ground"] = row["home"] = collider.ground
        row["layer"] = row["last_layer"] = collider.layer
        column = Cell(*column_from_position(body.lattice, collider.ground), 0)
        row["chunk"] = row["anchor"] = chunk_of(column)
        row["luck"] = int(random.roll() * 2**31)
        row["health"] = self.type_of(row).health
        row["kept"] = self.traits[row["kind"]]["gait"] in (TUMBLE, STAND)
        if self.traits[row["kind"]]["walks"]:
            row["ticks_left"], row["turn"] = 70, math.tau * (random.roll() - 0.5)
        return row

    def _settle(self, row: Any, body: Body, mates: Entities) -> None:
        """Give one that swims or flies the home of its group, or else a new one."""
        kind, key = self.traits[row["kind"]], ChunkKey(*row["chunk"].tolist())
        if not kind["swarms"]:
            return
        if len(mates) and packed_key(*key) in mates[0]["territory"].tolist():
            for name in ("home", "anchor", "territory"):
                row[name] = mates[0][name]
            return
        keys = [packed_key(*it) for it in chunks_around(body.lattice, key)]
        row["territory"] = np.resize(keys, _TERRITORY)
        if kind["gait"] == FLY:
            # From the middle of its chunk, a flock has the most room to wheel in.
            x, y = (key.i + 0.5) * CHUNK, (key.j + 0.5) * CHUNK
            row["home"] = ground_from_grid(body.lattice, key.face, x, y)
