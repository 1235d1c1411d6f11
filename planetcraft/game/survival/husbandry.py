"""Farm animals: they follow food, breed on it, and give wool and milk."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import TICK
from planetcraft.game.entities.animals import near_player
from planetcraft.game.entities.senses import bearing
from planetcraft.game.entities.walking import RESTING, WALKING
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import Stack
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.survival.drops import give
from planetcraft.game.survival.reports import report
from planetcraft.game.survival.wear import spend_held
from planetcraft.planet.lattice import Cell, column_from_position, position_from_ground, up_at
from planetcraft.planet.vectors import Vector, subtract

_LOVE, _BETWEEN_MEALS, _GROWING_UP = (round(it / TICK) for it in (30, 120, 300))
_LURED_WITHIN, _BESIDE = 10.0, 2.0
# Of one kind round one player, so that a farm cannot grow until it slows the game.
_LARGEST_HERD = 40


def tend(game: Game, player: Player, row: Any) -> bool:
    """Return whether the right click meant anything to that animal."""
    store, held = game.entities, player.held_stack.item if player.held_stack else ""
    kind, name, is_young = (
        store.type_of(row),
        store.kinds[row["kind"]],
        game.ticks < row["grown_at"],
    )
    at = position_from_ground(player.body.lattice, *store.collider_of(row)[:2])
    cell = Cell(*column_from_position(player.body.lattice, at), 0)
    if held in kind.eats:
        player.history.check(player.body, [cell])
        if game.ticks < row["eats_at"] and not is_young:
            raise PlanetcraftError(f"this {name} is not hungry")
        herd = (store.rows["kind"] == row["kind"]) & near_player(store, store.rows, player)
        if np.count_nonzero(herd) >= _LARGEST_HERD and not is_young:
            raise PlanetcraftError(f"a herd has at most {_LARGEST_HERD}")
        row["kept"], row["health"] = True, kind.health
        if is_young:
            row["grown_at"] -= _GROWING_UP // 4
        else:
            row["loves_until"], row["eats_at"] = game.ticks + _LOVE, game.ticks + _LOVE
        report(game, player, "feed", name, at=at)
        spend_held(game, player)
        return True
    if not (gift := kind.gives) or gift.takes not in ("", held) or is_young:
        return False
    if game.ticks < row["gives_at"]:
        return False
    player.history.check(player.body, [cell])
    row["gives_at"] = game.ticks + round(gift.every / TICK)
    report(game, player, "pick_up", gift.item, at=at)
    if gift.takes:
        spend_held(game, player, gift.item)
    else:
        give(game, player, [Stack(gift.item)])
    return True


def lure(game: Game, player: Player) -> None:
    store, stack = game.entities, player.held_stack
    types = game.registry.entities.values()
    if not stack or not (hungry := [n for n, it in enumerate(types) if stack.item in it.eats]):
        return
    rows, ground = store.rows, player.collider.ground
    is_near = np.linalg.norm(rows["ground"] - ground, axis=1) < _LURED_WITHIN
    is_near &= np.isin(rows["kind"], hungry) & (
        rows["body"] == store.bodies.index(player.body.name)
    )
    is_free = np.maximum(rows["loves_until"], rows["flees_until"]) <= game.ticks
    for index in np.flatnonzero(is_near & is_free).tolist():
        _approach(game, rows[index], ground)


def breed(game: Game) -> None:
    """At most one birth at a time, since that moves the rows."""
    store = game.entities
    rows = [
        store.rows[it]
        for it in np.flatnonzero((store.rows["loves_until"] > game.ticks) & ~store.rows["leaves"])
    ]
    pairs = [
        (math.dist(a["ground"], b["ground"]) + abs(a["layer"] - b["layer"]), a, b)
        for a, b in combinations(rows, 2)
        if (a["kind"], a["body"]) == (b["kind"], b["body"])
    ]
    # The nearest comes last, so that is whom each makes for.
    for distance, first, second in sorted(pairs, key=lambda it: -it[0]):
        if distance < _LURED_WITHIN:
            _approach(game, first, tuple(second["ground"].tolist()))
            _approach(game, second, tuple(first["ground"].tolist()))
    for distance, first, second in pairs:
        if distance < _BESIDE:
            for parent in (first, second):
                parent["loves_until"], parent["eats_at"] = 0, game.ticks + _BETWEEN_MEALS
            body, pose = game.body(store.bodies[first["body"]]), Pose(*store.collider_of(first)[:3])
            young = store.add_group(store.kinds[first["kind"]], body, [pose])
            young["kept"], young["grown_at"] = True, game.ticks + _GROWING_UP
            return


def _approach(game: Game, row: Any, goal: Vector) -> None:
    ground, _, forward = game.entities.collider_of(row)[:3]
    up = up_at(game.body(game.entities.bodies[row["body"]]).lattice, ground)
    row["mood"] = WALKING if math.dist(ground, goal) > 0.8 * _BESIDE else RESTING
    row["turn"], row["ticks_left"] = bearing(forward, up, subtract(goal, ground)), round(1 / TICK)
