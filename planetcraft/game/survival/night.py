"""What the dark brings near a survivor: monsters, out of their sight, and falling stars."""

import math

import numpy as np

from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.entities import EntityType, Habitat
from planetcraft.game.body import Body
from planetcraft.game.constants import MOON, PLANET, Difficulty
from planetcraft.game.entities.animals import near_player
from planetcraft.game.entities.kinds import BY_NIGHT, TUMBLE, keeps_hours
from planetcraft.game.entities.senses import turned
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import Stack
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.space import transform
from planetcraft.game.survival.drops import scatter
from planetcraft.game.survival.reports import report
from planetcraft.physics.collider import standing_in
from planetcraft.physics.ray import cast_ray
from planetcraft.planet.lattice import (
    LAYERS,
    Cell,
    center_of,
    column_from_position,
    position_from_ground,
    up_at,
)
from planetcraft.planet.noise import HashRandom, mix
from planetcraft.planet.sun import heavens
from planetcraft.planet.vectors import Vector, advanced, dot, pitched, subtract, unit

STAR = "star_shard"
_CROWDING: dict[Difficulty, float] = {"peaceful": 0.0, "easy": 0.5, "normal": 1.0, "hard": 1.75}
# At each visit.
_MONSTER_CHANCE, _STAR_CHANCE = 0.07, 0.02
_MOST_LIGHT, _MOST_LIGHT_IN_CORE = 2, 9
_LAYERS_AWAY = 14
# The cosine of half the widest view.
_IN_VIEW = 0.3
_STAR_WITHIN, _STAR_HEIGHT = (10.0, 26.0), 45.0


def is_wild(game: Game) -> bool:
    """A bare plain is left in peace."""
    return bool(game.bodies[PLANET].chunks.terrain.recipe.relief)


def sun_over(game: Game, body: Body) -> Vector:
    return heavens(body.lattice, game.hour, transform(game, body.name, PLANET))[0]


def is_night(game: Game, body: Body, ground: Vector) -> bool:
    return keeps_hours(BY_NIGHT, sun_over(game, body), up_at(body.lattice, ground))


def visit(game: Game, player: Player) -> None:
    """It brings at most one thing."""
    if not is_wild(game) or player.ride or player.collider.layer >= player.body.chunks.ceiling:
        return
    random, store = game.random(player.id), game.entities
    if (luck := random.roll()) < _STAR_CHANCE:
        _drop_star(game, player, random)
    elif luck < _STAR_CHANCE + _MONSTER_CHANCE and not player.vitals.safe:
        near = store.rows["kind"][near_player(store, store.rows, player)]
        counts, habitat = np.bincount(near, minlength=len(store.kinds)), _habitat(game, player)
        wanted = [
            (name, kind)
            for count, (name, kind) in zip(counts, game.registry.entities.items(), strict=True)
            if kind.habitat
            and kind.habitat == habitat
            and count < kind.most * _CROWDING[game.difficulty]
        ]
        if wanted:
            _bring(game, player, *random.choice(wanted), random)


def _habitat(game: Game, player: Player) -> Habitat | None:
    body, cell = player.body, player.cell
    if body.name == MOON:
        return "moon"
    if (core := body.chunks.terrain.recipe.core) and cell.layer < max(it[1] for it in core.ceiling):
        return "core"
    # Under a roof is not under the ground.
    if body.chunks.surface(*cell[:3]).layer > cell.layer + 8 and not body.chunks.light(cell)[0]:
        return "cave"
    return "night" if is_night(game, body, player.collider.ground) else None


def _column_near(
    player: Player, within: tuple[float, float], turn: float, random: HashRandom
) -> Cell:
    way = turned(player.collider.forward, player.up, turn * (2 * random.roll() - 1))
    ground = advanced(player.collider.ground, way, mix(*within, random.roll()))
    return Cell(*column_from_position(player.body.lattice, ground), 0)


def _bring(game: Game, player: Player, name: str, kind: EntityType, random: HashRandom) -> None:
    body, column = player.body, _column_near(player, kind.appears_within, math.pi, random)
    table, states = body.chunks.blocks.table, body.chunks.column_states(column)
    is_open = ~table.solid[states] & (table.liquid[states] == AIR)
    has_floor = table.opaque[states[:-2]] | (kind.habitat == "core")
    layers = np.flatnonzero(has_floor & is_open[1:-1] & is_open[2:]) + 1
    if not len(layers := layers[np.abs(layers - player.collider.layer) <= _LAYERS_AWAY]):
        return
    cell = column._replace(layer=int(random.choice(layers.tolist())))
    pose = Pose(*standing_in(body.lattice, cell, 0.0, 0.0)[:3])
    sky, lamps = body.chunks.light(cell)
    # The core is lit all over by its sea, so there the shadows have to do.
    is_dark = lamps <= (_MOST_LIGHT_IN_CORE if kind.habitat == "core" else _MOST_LIGHT)
    is_dark &= not sky or is_night(game, body, pose.ground)
    # Nothing of the night appears in a house, however dark.
    is_home = (
        kind.habitat != "night"
        or body.chunks.surface(*cell[:3]).layer < cell.layer
        or _is_under_leaves(body, cell)
    )
    if is_dark and is_home and not any(_sees(it, body, cell, kind) for it in game.players.values()):
        game.entities.add_group(name, body, [pose])


def _is_under_leaves(body: Body, cell: Cell) -> bool:
    table, above = body.chunks.blocks.table, body.chunks.column_states(cell)[cell.layer :]
    return bool(table.foliage[above[table.solid[above]]].all())


def _sees(player: Player, body: Body, cell: Cell, kind: EntityType) -> bool:
    """Or is too near."""
    if player.body is not body:
        return False
    gaze, point = player.gaze(), center_of(body.lattice, cell._replace(layer=cell.layer + 1))
    here = *player.collider.ground, player.collider.layer
    apart = math.dist(here, (*standing_in(body.lattice, cell, 0.0, 0.0).ground, cell.layer))
    if not 0.9 * kind.appears_within[0] < apart < kind.leaves_beyond:
        return apart < kind.leaves_beyond
    way = unit(subtract(point, gaze.eye))
    if dot(way, pitched(gaze.forward, player.up, gaze.pitch)) < _IN_VIEW:
        return False
    hit = cast_ray(body.chunks, gaze.eye, way, math.dist(point, gaze.eye))
    return not (hit and body.chunks.blocks.table.opaque[body.chunks.block(hit.cell)])


def _drop_star(game: Game, player: Player, random: HashRandom) -> None:
    """Where they can see it, if the last has been picked up. One is on the night side to get it."""
    body, store, chunks = player.body, game.entities, player.body.chunks
    if body.name != PLANET or not is_night(game, body, player.collider.ground):
        return
    lying = store.rows[near_player(store, store.rows, player) & store.having("gait", TUMBLE)]
    if any(store.item_names[it] == STAR for it in lying["item"].tolist()):
        return
    top = chunks.surface(*_column_near(player, _STAR_WITHIN, 1.0, random)[:3])
    above = top._replace(layer=top.layer + 1)
    is_clear = (
        not chunks.blocks.table.foliage[chunks.block(top)]
        and abs(top.layer - player.collider.layer) < _LAYERS_AWAY
    )
    if (
        is_clear
        and chunks.light(above)[0] == MAX_LIGHT
        and not chunks.blocks.table.liquid[chunks.block(above)]
    ):
        ground, layer, forward = standing_in(body.lattice, above, 0.0, 0.0)[:3]
        layer = min(layer + _STAR_HEIGHT, LAYERS - 1.0)
        star = scatter(game, body, Pose(ground, layer, forward), [Stack(STAR)])
        star["velocity"], star["rise"] = 0.0, -_STAR_HEIGHT
        report(game, player, "star", STAR, at=position_from_ground(body.lattice, ground, layer))
