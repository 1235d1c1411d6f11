"""All that the rules act on. `GameState` is its reading half, and `Simulation` its only writer."""

import math
from collections.abc import Sequence

from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.community.areas import Area
from planetcraft.game.community.edit_log import EditLog
from planetcraft.game.community.members import Members
from planetcraft.game.constants import DAY_SECONDS, MOON, OPERATOR, PLANET, TICK, Difficulty, Mode
from planetcraft.game.editing.builder import Builder
from planetcraft.game.entities.store import EntityStore
from planetcraft.game.events import EventLog, EventReader
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.state import Entities
from planetcraft.game.survivor import Landmark, Place
from planetcraft.physics.collider import overlaps
from planetcraft.planet.lattice import Cell, ground_from_grid
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.orbit import orbit_of
from planetcraft.world.joins import form_at


class Game:
    def __init__(self, registry: Registry, bodies: Sequence[Body]) -> None:
        self.registry, self.bodies = registry, {body.name: body for body in bodies}
        moon = self.bodies.get(MOON)
        self.orbit = orbit_of(self.bodies[PLANET].lattice, moon.lattice) if moon else None
        self.players: dict[int, Player] = {}
        self.absent: dict[str, Player] = {}
        """By name, those who have played here and left."""
        self.next_player_id = OPERATOR + 1
        self.operator = Builder(id=OPERATOR)
        self.entities, self.events = EntityStore(registry.entities, list(self.bodies)), EventLog()
        self.ticks, self.day_seconds = 0, DAY_SECONDS
        self.hour = 12.0
        """Solar time at longitude 0."""
        self.since_tick = 0.0
        self.mode: Mode = "creative"
        """Of a new player."""
        self.difficulty: Difficulty = "normal"
        self.beacons: list[Place] = []
        self.start: Pose | None = None
        """Once it is chosen it stays, whatever is built there."""
        self.members, self.edit_log = Members(), EditLog(registry.blocks)
        self.areas: list[Area] = []

    @property
    def progress(self) -> float:
        """How much of the next tick has passed, from 0 to 1."""
        return min(max(self.since_tick / TICK, 0.0), 1.0)

    @property
    def seconds(self) -> float:
        return self.ticks * TICK + self.since_tick

    @property
    def item_names(self) -> Sequence[str]:
        return self.entities.item_names

    @property
    def survivors(self) -> list[Player]:
        return [it for it in self.players.values() if it.mode == "survival"]

    def rockets(self) -> list[Landmark]:
        return self.entities.vehicles()

    def random(self, *about: int) -> HashRandom:
        """The same in a replay, and different for each tick and for what it is `about`."""
        seed = self.bodies[PLANET].chunks.terrain.animal_seed
        for number in about:
            seed = hash_point(seed, number, 0, 0)
        return HashRandom(hash_point(seed, self.ticks, self.entities.next_id, 1))

    def body(self, name: str) -> Body:
        if name not in self.bodies:
            raise PlanetcraftError(f"this world has no body named {name!r}")
        return self.bodies[name]

    def entities_on(self, body: str) -> Entities:
        return self.entities.on(body)

    def subscribe(self) -> EventReader:
        return self.events.subscribe()

    def is_occupied(self, body: Body, cell: Cell, state: int) -> bool:
        """Whether someone would be inside that state, if it were there."""
        boxes = form_at(body.chunks, cell, state).solid
        ground = ground_from_grid(body.lattice, *cell[:3])
        colliders = self.entities.obstacles_near(body.name, ground) + [
            it.collider
            for it in self.players.values()
            if it.body is body and math.dist(it.collider.ground, ground) < 3
        ]
        return any(overlaps(body.lattice, collider, cell, boxes) for collider in colliders)
