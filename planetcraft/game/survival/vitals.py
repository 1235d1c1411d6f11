"""What keeps a survivor alive, and what hurts them apart from monsters."""

import math

from msgspec.structs import replace

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.survival.items import Hazard
from planetcraft.game.constants import GRAVITY, MOON, TICK, Difficulty
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import worn_by
from planetcraft.game.players.player import Player
from planetcraft.game.survival.reports import report, tell
from planetcraft.game.survivor import FULL
from planetcraft.planet.lattice import SEA_LEVEL, is_round
from planetcraft.planet.places import place_from_position
from planetcraft.world.nearby import cells_near

TICKS_A_STEP = 15
_STEP = TICKS_A_STEP * TICK
_SAFE_FALL = 3.5
# In seconds: until each meter has run out, and until it has recovered.
_BREATH, _COLD, _HEAT, _RECOVERY = 20.0, 45.0, 15.0, 4.0
_BURNING = 4.0
_ROCKET_AIR, _FIRE_WARMTH = 8.0, 5
_POLAR_LATITUDE, _ICE_CAP, _SHELTERED_BELOW = 72.0, "ice_cap", SEA_LEVEL - 12
# A full stomach lasts this many seconds of standing still, and half as many of sprinting.
_FASTING = 2400.0
_HEALS_FROM, _HEALING_SECONDS, _FOOD_A_POINT = 6.0, 3, 0.3
# Hunger never kills. It takes health down to this.
_STARVED: dict[Difficulty, float] = {"peaceful": FULL, "easy": 14, "normal": 8, "hard": 2}


def hurt(game: Game, player: Player, points: float, cause: str) -> None:
    """Death waits for the end of the tick, so that whatever they were doing is done."""
    if player.mode == "survival" and points > 0 and not (player.vitals.safe or player.ride):
        player.vitals = replace(player.vitals, health=max(player.vitals.health - points, 0.0))
        player.hurt_by, player.asleep = cause, 0.0
        report(game, player, "hurt", cause, points)


def ignite(game: Game, player: Player) -> None:
    if not is_protected(game, player, "heat") and _has_atmosphere(player):
        player.vitals = replace(player.vitals, burning=_BURNING)


def is_protected(game: Game, player: Player, hazard: Hazard) -> bool:
    return any(it.protects == hazard for it in worn_by(game.registry.survival.items, player.slots))


def land(game: Game, player: Player, speed: float) -> None:
    """By their speed, so the moon is gentler."""
    chunks = player.body.chunks
    if not chunks.blocks.table.liquid[chunks.block(player.cell)]:
        hurt(game, player, round(speed**2 / (2 * GRAVITY) - _SAFE_FALL), "fall")


def eat(game: Game, player: Player, item: str) -> None:
    food = min(player.vitals.food + game.registry.survival.items[item].food, FULL)
    player.vitals = replace(player.vitals, food=food)
    report(game, player, "eat", item)


def step(game: Game, player: Player) -> None:
    """Once in `TICKS_A_STEP`."""

    def every(seconds: int) -> bool:
        return game.ticks // TICKS_A_STEP % round(seconds / _STEP) == 0

    _touch(game, player, every(1))
    _breathe(game, player)
    if every(1):
        _endure_climate(game, player)
    vitals = player.vitals
    hurt(game, player, bool(vitals.burning) and every(1), "fire")
    hurt(
        game,
        player,
        2 * (vitals.breath == 0 and every(1)),
        "drowning" if _has_atmosphere(player) else "vacuum",
    )
    hurt(game, player, vitals.cold == 1 and every(2), "cold")
    hurt(game, player, 2 * (vitals.heat == 1 and every(1)), "heat")
    hurt(
        game,
        player,
        not vitals.food and vitals.health - 1 >= _STARVED[game.difficulty] and every(5),
        "hunger",
    )
    _digest(game, player, every(_HEALING_SECONDS))


def _touch(game: Game, player: Player, is_due: bool) -> None:
    chunks, feet = player.body.chunks, player.cell
    blocks, rules = chunks.blocks, game.registry.survival.rules
    under = feet._replace(layer=math.floor(player.collider.layer - 0.05))
    liquids = [
        int(blocks.table.liquid[chunks.block(feet._replace(layer=feet.layer + up))])
        for up in (0, 1)
    ]
    burning = 0.0 if any(liquids) else max(player.vitals.burning - _STEP, 0.0)
    # It lasts until they land, so that one who is put in the air is not killed by that.
    is_down = player.collider.on_ground or any(liquids)
    player.vitals = replace(
        player.vitals, burning=burning, safe=max(player.vitals.safe - _STEP * is_down, 0.0)
    )
    if any(blocks.rules.burns[it] for it in liquids):
        hurt(game, player, 0.5 if is_protected(game, player, "heat") else 2, "lava")
        ignite(game, player)
    elif is_due and (rule := rules[state := chunks.block(under)]).hurts and _is_lit(game, state):
        is_spared = rule.warms and is_protected(game, player, "heat")
        hurt(game, player, 0 if is_spared else rule.hurts, blocks.names[state])


def _is_lit(game: Game, state: int) -> bool:
    return bool(game.registry.blocks.values(state).get("lit", True))


def _breathe(game: Game, player: Player) -> None:
    body, collider = player.body, player.collider
    eye = player.cell._replace(layer=math.floor(collider.layer + player.eye_height))
    has_air = body.chunks.blocks.table.liquid[body.chunks.block(eye)] == AIR
    if not _has_atmosphere(player):
        has_air &= any(
            it.body == body.name
            and math.dist((*it.ground, it.layer), (*collider.ground, collider.layer)) < _ROCKET_AIR
            for it in game.rockets()
        )
    has_air = has_air or player.ride or player.vitals.safe or is_protected(game, player, "vacuum")
    if not has_air and player.vitals.breath == 1 and not _has_atmosphere(player):
        tell(game, player, "There is no air here. Wear a space helmet, or keep by the rocket")
    change = _STEP / (_RECOVERY if has_air else -_BREATH)
    player.vitals = replace(player.vitals, breath=_share(player.vitals.breath + change))


def _has_atmosphere(player: Player) -> bool:
    """A world must be livable where it starts, even if its terrain is the moon's."""
    return player.body.name != MOON


def _endure_climate(game: Game, player: Player) -> None:
    """Once a second."""
    vitals, is_exposed = player.vitals, not (player.ride or player.vitals.safe)
    core = player.body.chunks.terrain.recipe.core
    is_hot = is_exposed and core and player.collider.layer < max(it[1] for it in core.ceiling) - 6
    is_hot = is_hot and not is_protected(game, player, "heat")
    is_cold = is_exposed and _is_polar(player) and not is_protected(game, player, "cold")
    is_cold = is_cold and not _is_by_fire(game, player)
    if is_hot and not vitals.heat:
        tell(game, player, "The heat of the core is rising. Climb, or wear a heat suit")
    if is_cold and not vitals.cold:
        tell(game, player, "It is bitterly cold. Wear a warm coat, or light a fire")
    cold = _share(vitals.cold + 1 / (_COLD if is_cold else -_RECOVERY))
    heat = _share(vitals.heat + 1 / (_HEAT if is_hot else -_RECOVERY))
    player.vitals = replace(vitals, cold=cold, heat=heat)


def _is_polar(player: Player) -> bool:
    terrain = player.body.chunks.terrain
    if (
        not (terrain.recipe.climate and terrain.recipe.air)
        or player.collider.layer < _SHELTERED_BELOW
    ):
        return False
    if (
        is_round(terrain.lattice)
        and abs(place_from_position(terrain.lattice, player.position)[0]) > _POLAR_LATITUDE
    ):
        return True
    return terrain.recipe.biomes[terrain.biome(*player.cell[:3])].name == _ICE_CAP


def _is_by_fire(game: Game, player: Player) -> bool:
    chunks = player.body.chunks
    fires = cells_near(chunks, player.cell, _FIRE_WARMTH, game.registry.survival.rules.warming)
    return any(_is_lit(game, chunks.block(it)) for it in fires)


def _digest(game: Game, player: Player, heals: bool) -> None:
    vitals, controls = player.vitals, player.controls
    effort = (
        1
        + 0.5 * bool(controls.forward or controls.right or controls.attack)
        + 0.5 * controls.sprint
    )
    health, used = vitals.health, FULL * _STEP * effort / _FASTING
    is_ailing = vitals.burning or not vitals.breath or 1 in (vitals.cold, vitals.heat)
    is_fed = vitals.food >= _HEALS_FROM or game.difficulty == "peaceful"
    if heals and 0 < health < FULL and is_fed and not is_ailing:
        health, used = min(health + 1, FULL), used + _FOOD_A_POINT
    food = vitals.food if game.difficulty == "peaceful" else max(vitals.food - used, 0.0)
    player.vitals = replace(vitals, health=health, food=food)


def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)
