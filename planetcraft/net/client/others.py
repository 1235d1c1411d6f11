"""The other players. Each glides to where it was last seen, in the time until the next sighting."""

from dataclasses import dataclass

from planetcraft.content.blocks.tables import AIR
from planetcraft.errors import ProtocolError
from planetcraft.game.constants import EYE_HEIGHT, HOTBAR_SLOTS, MOON, PLANET, TICK
from planetcraft.game.controls import Controls
from planetcraft.game.items.stacks import WORN, Stack
from planetcraft.game.players.motion import SNEAKING_EYE_HEIGHT
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.survivor import Digging, Ride
from planetcraft.names import plain_text
from planetcraft.net import players as wire
from planetcraft.net.client.replica import Replica
from planetcraft.net.protocol import (
    GROUND_STEPS,
    MOST_PLAYERS,
    TICKS_AN_UPDATE,
    UNIT_STEPS,
    UPDATES_A_FAR_SIGHTING,
    UPDATES_A_SIGHTING,
    Appearance,
    Sighting,
    Update,
)
from planetcraft.physics.collider import moved_to
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import Vector, advanced, length, scaled, subtract, unit

_STANDING, _SNEAKING = Controls(), Controls(sneak=True)


@dataclass(eq=False)
class _Other:
    player: Player
    goal: Pose | None = None
    ticks_left: int = 0
    flags: int = 0


class Others:
    def __init__(self, game: Replica) -> None:
        self._game, self._own = game, 0
        self._others: dict[int, _Other] = {}

    def start_again(self, own: Player) -> None:
        self._others, self._own, self._game.players = {}, own.id, {own.id: own}

    def take(self, update: Update) -> None:
        for number in set(update.left) - {self._own}:
            self._others.pop(number, None)
            self._game.players.pop(number, None)
        for appearance in update.appearances:
            self._dress(appearance)
        for sightings, updates in (
            (update.far, UPDATES_A_FAR_SIGHTING),
            (update.in_sight, UPDATES_A_SIGHTING),
            (update.near, 1),
        ):
            for sighting in sightings:
                if other := self._others.get(sighting.id):
                    self._aim(other, sighting, updates * TICKS_AN_UPDATE)

    def tick(self) -> None:
        for other in self._others.values():
            player, goal, was = other.player, other.goal, other.player.collider
            player.note_eye()
            if goal and other.ticks_left:
                share, other.ticks_left = 1 / other.ticks_left, other.ticks_left - 1
                ground, layer = (
                    _between(was.ground, goal.ground, share),
                    mix(was.layer, goal.layer, share),
                )
                forward = _between(was.forward, goal.forward, share)
                player.collider = moved_to(
                    player.body.lattice, was, ground, layer, forward
                )._replace(
                    velocity=scaled(subtract(ground, was.ground), 1 / TICK),
                    rise=(layer - was.layer) / TICK,
                    on_ground=bool(other.flags & wire.ON_GROUND),
                )
                player.pitch = mix(player.pitch, goal.pitch, share)
            sneaks = player.controls.sneak and not player.flying
            player.eye_height = mix(
                player.eye_height, SNEAKING_EYE_HEIGHT if sneaks else EYE_HEIGHT, 0.25
            )

    def _dress(self, look: Appearance) -> None:
        if look.id == self._own or len(self._others) > MOST_PLAYERS:
            raise ProtocolError("it told of players who cannot be there")
        new = Player(id=look.id, name="", body=self._game.body(PLANET), hotbar=[AIR] * HOTBAR_SLOTS)
        player = self._others.setdefault(look.id, _Other(new)).player
        player.name, player.role, player.mode = plain_text(look.name), look.role, look.mode
        player.hotbar[0] = self._game.checked_state(look.held)
        for slot, item in zip((0, *WORN), look.items, strict=True):
            player.slots[slot] = Stack(item) if item else None

    def _aim(self, other: _Other, seen: Sighting, ticks: int) -> None:
        game, player, flags = self._game, other.player, seen.flags
        body, layer = game.body(MOON if flags & wire.ON_MOON else PLANET), seen.layer / GROUND_STEPS
        ground = game.checked_ground(body, wire.from_steps(seen.ground), layer)
        pitch = min(max(seen.pitch / UNIT_STEPS, -1.57), 1.57)
        goal = Pose(ground, layer, wire.from_steps(seen.forward, UNIT_STEPS), pitch)
        has_jumped = (flags ^ other.flags) & (wire.TELEPORTED | wire.ON_MOON) or not other.goal
        if has_jumped or length(subtract(ground, player.collider.ground)) > (
            body.lattice.radius or 1e3
        ):
            player.place(body, goal)
            game.players[player.id] = player
        other.goal, other.ticks_left, other.flags = goal, ticks, flags
        player.flying, player.asleep = bool(flags & wire.FLYING), float(bool(flags & wire.ASLEEP))
        player.controls = _SNEAKING if flags & wire.SNEAKS else _STANDING
        player.digging, player.ride = None, None
        if digging := seen.digging:
            cell, state = game.checked_cell(body, digging[0]), game.checked_state(digging[1])
            player.digging = Digging(cell, state, _share(digging[2]))
        if (ride := seen.ride) and game.orbit:
            nose = unit(wire.from_steps(ride[:3], UNIT_STEPS)) if any(ride[:3]) else player.up
            player.ride = Ride(body.name, ground, ground, nose, ride[4], _share(ride[3]), ride[5])


def _between(start: Vector, end: Vector, share: float) -> Vector:
    return advanced(start, subtract(end, start), share)


def _share(steps: int) -> float:
    return min(max(steps / UNIT_STEPS, 0.0), 1.0)
