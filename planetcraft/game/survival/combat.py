"""Blows, both ways."""

import math
from typing import Any

from planetcraft.content.entities import Attack
from planetcraft.game.constants import MOON, TICK, Difficulty
from planetcraft.game.entities.senses import bearing
from planetcraft.game.entities.walking import WALKING
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import WORN, rolled, worn_by
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.survival import drops, vitals
from planetcraft.game.survival.reports import report
from planetcraft.game.survival.wear import wear
from planetcraft.planet.lattice import Cell, column_from_position, position_from_ground
from planetcraft.planet.vectors import advanced, length, leveled, scaled, unit

TICKS_A_SWING = 24
_TICKS_REELING, _TICKS_SPARED = 18, 30
_KNOCKBACK, _KNOCKED_UP = 6.5, 0.35
_SECONDS_FLEEING = 4.0
_STOPPED_A_POINT, _MOST_STOPPED = 0.04, 0.8
_HARSHNESS: dict[Difficulty, float] = {"peaceful": 0.0, "easy": 0.6, "normal": 1.0, "hard": 1.5}


def strike(game: Game, player: Player, row: Any) -> None:
    """A player's blow at an entity."""
    store, items, stack = game.entities, game.registry.survival.items, player.held_stack
    kind, name, collider = store.type_of(row), store.kinds[row["kind"]], store.collider_of(row)
    player.strikes_at, player.digging = player.moves + TICKS_A_SWING, None
    report(game, player, "swing")
    # A rocket is never taken apart where it is the only air and the only way home.
    if kind.gait == "stand" and player.body.name == MOON:
        return
    if not kind.is_monster:
        column = column_from_position(player.body.lattice, collider.ground)
        player.history.check(player.body, [Cell(*column, 0)])
    weapon, away = items[stack.item if stack else ""], player.collider.forward
    row["health"], row["hurt"] = max(row["health"] - weapon.damage, 0.0), _TICKS_REELING
    if kind.gait != "stand":
        row["velocity"] = scaled(away, _KNOCKBACK / kind.weight)
        row["rise"] = math.sqrt(2 * player.body.gravity * _KNOCKED_UP / kind.weight)
    if kind.walks:
        row["mood"], row["ticks_left"] = WALKING, int(_SECONDS_FLEEING / TICK)
        row["flees_until"] = game.ticks + row["ticks_left"]
        row["turn"] = bearing(collider.forward, player.up, away)
    at = position_from_ground(
        player.body.lattice, collider.ground, collider.layer + collider.height / 2
    )
    is_dead, is_young = row["health"] == 0, game.ticks < row["grown_at"]
    report(game, player, "kill" if is_dead else "hit", name, weapon.damage, at)
    if is_dead:
        row["leaves"], row["kept"] = True, False
        stacks = rolled(items, () if is_young else kind.drops, game.random(int(row["id"])))
        drops.scatter(game, player.body, Pose(*collider[:3]), stacks)
    if weapon.tool:
        wear(game, player, player.slot)


def be_struck(game: Game, player: Player, row: Any, attack: Attack) -> None:
    if game.ticks < player.struck_at:
        return
    player.struck_at = game.ticks + _TICKS_SPARED
    armour = sum(it.armour for it in worn_by(game.registry.survival.items, player.slots))
    points = (
        attack.damage
        * _HARSHNESS[game.difficulty]
        * (1 - min(_STOPPED_A_POINT * armour, _MOST_STOPPED))
    )
    vitals.hurt(game, player, points, game.entities.kinds[row["kind"]])
    if attack.ignites:
        vitals.ignite(game, player)
    for slot in WORN:
        wear(game, player, slot)
    collider, way = player.collider, leveled(tuple(row["aim"][:3].tolist()), player.up)
    if length(way) > 1e-6:
        player.collider = collider._replace(
            velocity=advanced(collider.velocity, unit(way), attack.knockback),
            rise=max(collider.rise, math.sqrt(2 * player.body.gravity * _KNOCKED_UP)),
            on_ground=False,
        )
