"""A client's copy of a game. It is a real `Game`, so the rules can predict on it as they are."""

from planetcraft.content.registry import Registry
from planetcraft.errors import ProtocolError
from planetcraft.game.body import Body
from planetcraft.game.constants import MOON, PLANET
from planetcraft.game.game import Game
from planetcraft.game.players.flight import highest_layer
from planetcraft.game.pose import Pose
from planetcraft.game.survivor import Landmark, Place
from planetcraft.limits import FLAT_REACH
from planetcraft.net.client.connection import Admission
from planetcraft.net.protocol import LinkData, Shared
from planetcraft.planet.lattice import CHUNK, Cell, ground_from_position, has_cell, is_round
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.vectors import Vector, length
from planetcraft.storage.game_records import read_body
from planetcraft.storage.records import LoadedRecords, SavedBody, read_record


class Replica(Game):
    """Its `checked_` methods stand between a server's values and the kernels, which check none."""

    def __init__(self, registry: Registry, admission: Admission) -> None:
        registry = registry.with_placeholders(admission.welcome.placeholders)
        records, bodies = LoadedRecords(admission.records, LinkData()), list[Body]()
        for name in (PLANET, MOON):
            if name == PLANET or is_round(bodies[0].lattice):
                saved = read_record(records, f"{name}/terrain", SavedBody)
                bodies.append(read_body(records, registry, name, saved))
        if not all(is_round(it.lattice) for it in bodies[1:]):
            raise ProtocolError("its moon is flat")
        super().__init__(registry, bodies)
        self._rockets: list[Landmark] = []

    def rockets(self) -> list[Landmark]:
        return self._rockets

    def take_shared(self, shared: Shared) -> None:
        self.difficulty, self.day_seconds = shared.difficulty, shared.day_seconds
        self.beacons = [self.checked_place(it) for it in shared.beacons]
        self._rockets = [
            Landmark(name, self.checked_ground(self.body(name), ground, layer), layer)
            for name, ground, layer in shared.rockets
        ]
        for body, ceiling in zip(self.bodies.values(), shared.ceilings, strict=False):
            body.chunks.ceiling = max(body.chunks.ceiling, ceiling)

    def checked_ground(self, body: Body, ground: Vector, layer: float) -> Vector:
        lattice, size = body.lattice, length(ground)
        is_on = abs(size - lattice.radius) < 2 if is_round(lattice) else size < 3 * FLAT_REACH
        if not (is_on and -64 < layer < 3 * highest_layer(self, body)):
            raise ProtocolError("a place was outside the world")
        # Putting it at sea level again would change the last digits of one that is there.
        return (
            ground if abs(size - lattice.radius) < 1e-6 else ground_from_position(lattice, ground)
        )

    def checked_pose(self, pose: Pose) -> Pose:
        self.checked_ground(self.body(pose.body), pose.ground, pose.layer)
        return pose

    def checked_cell(self, body: Body, cell: Cell) -> Cell:
        if not has_cell(body.lattice, cell):
            raise ProtocolError("a cell was outside the world")
        return cell

    def checked_key(self, body: Body, key: ChunkKey) -> ChunkKey:
        self.checked_cell(body, Cell(key.face, key.i * CHUNK, key.j * CHUNK, 0))
        return key

    def checked_place(self, place: Place) -> Place:
        return Place(place.body, self.checked_cell(self.body(place.body), Cell(*place.cell)))

    def checked_state(self, state: int) -> int:
        if state >= len(self.registry.blocks.names):
            raise ProtocolError(f"there is no block numbered {state}")
        return state
