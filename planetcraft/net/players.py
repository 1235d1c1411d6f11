"""What is sent of a player, to themselves and to others."""

from operator import attrgetter

from planetcraft.game.constants import MOON
from planetcraft.game.events import BlockEvent, GameEvent, SignOpened, SurvivalEvent
from planetcraft.game.items.stacks import WORN
from planetcraft.game.players.player import Player
from planetcraft.net.protocol import (
    GROUND_STEPS,
    UNIT_STEPS,
    Appearance,
    Belongings,
    Motion,
    Notes,
    Sighting,
)
from planetcraft.planet.vectors import Vector

COPIED = Motion.__struct_fields__[5:]
ON_GROUND, FLYING, SNEAKS, ON_MOON, ASLEEP, TELEPORTED = (1 << bit for bit in range(6))
"""The last changes over at each teleport."""
_OWN_DEEDS = "eat", "craft", "equip", "wear_out", "swing", "board", "lift_off"
_MOST_GRAVES = 256
_copied = attrgetter(*COPIED)


def is_predicted(event: GameEvent, player: int) -> bool:
    """Then that player's client makes it at once, and the server does not send it."""
    if isinstance(event, SurvivalEvent):
        return event.player == player and event.action in _OWN_DEEDS
    return isinstance(event, BlockEvent | SignOpened) and event.player == player


def motion_of(player: Player) -> Motion:
    return Motion(player.pose, *player.collider[5:], *_copied(player))


def belongings_of(player: Player) -> Belongings:
    held = list(player.slots), list(player.hotbar), player.slot, player.opened
    return Belongings(*held, player.selection, player.mode, player.role)


def notes_of(player: Player) -> Notes:
    places = player.home, dict(player.waypoints), player.graves[-_MOST_GRAVES:]
    return Notes(*places, set(player.goals_met), player.job_progress)


def appearance_of(player: Player) -> Appearance:
    stacks = player.held_stack, *player.slots[WORN.start : WORN.stop]
    a, b, c, d, e = (it.item if it else "" for it in stacks)
    return Appearance(
        player.id, player.shown_name, player.role, player.mode, player.held, (a, b, c, d, e)
    )


def sighting_of(player: Player) -> Sighting:
    collider, digging, ride = player.collider, player.digging, player.ride
    flags = ON_GROUND * collider.on_ground + FLYING * player.flying + ASLEEP * bool(player.asleep)
    flags += SNEAKS * bool(player.controls.sneak) + ON_MOON * (player.body.name == MOON)
    return Sighting(
        player.id,
        in_steps(collider.ground),
        round(GROUND_STEPS * collider.layer),
        in_steps(collider.forward, UNIT_STEPS),
        round(UNIT_STEPS * player.pitch),
        flags + TELEPORTED * (player.teleports % 2),
        digging and (digging.cell, digging.state, round(UNIT_STEPS * digging.share)),
        (
            *in_steps(ride.nose, UNIT_STEPS),
            round(UNIT_STEPS * ride.thrust),
            ride.seconds,
            ride.pilot,
        )
        if ride
        else None,
    )


def in_steps(vector: Vector, steps: int = GROUND_STEPS) -> tuple[int, int, int]:
    return round(steps * vector[0]), round(steps * vector[1]), round(steps * vector[2])


def from_steps(vector: tuple[int, int, int], steps: int = GROUND_STEPS) -> Vector:
    return vector[0] / steps, vector[1] / steps, vector[2] / steps
