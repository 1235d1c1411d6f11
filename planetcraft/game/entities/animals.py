"""Brings animals near players, moves them, and lets any entity go when it is left far behind."""

import math
from itertools import chain

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.game.body import Body
from planetcraft.game.entities.animal_ai import find_near, move_animals
from planetcraft.game.entities.kinds import footing_of, media_of
from planetcraft.game.entities.loading import EntityLoader
from planetcraft.game.entities.senses import Surroundings
from planetcraft.game.entities.spawning import Spawner
from planetcraft.game.entities.store import EntityStore
from planetcraft.game.entities.swarming import move_swarms, swarm_surroundings
from planetcraft.game.events import AnimalCall
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.state import Entities
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import position_from_ground
from planetcraft.planet.sun import heavens

_TICKS_A_ROUND, _TICKS_A_WAKING = 30, 10
# Finding a place for animals is slow, so more players than this take longer turns at it.
_PLAYERS_A_ROUND = 12
# With so many entities in the world, animals come only to a player who has less than their share.
_CROWDED = 600
# A client hears of an animal every sixth tick at most, and draws the way between for itself.
_TICKS_A_REMOTE_MOVE = 3


def near_player(store: EntityStore, rows: Entities, *players: Player) -> Bools:
    """Near any of them."""
    near = np.empty(len(rows), np.bool_)
    places = [
        (*it.collider.ground, it.collider.layer, store.bodies.index(it.body.name)) for it in players
    ]
    find_near(rows, store.traits, np.array(places, np.float64), near)
    return near


class AnimalSystem:
    def __init__(self, game: Game) -> None:
        self._game, self._store, blocks = game, game.entities, game.registry.blocks
        self._footing = footing_of(game.registry.entities.values(), blocks)
        self._media = media_of(blocks)
        self._spawner = Spawner(game, self._footing, self._media)
        self._loaders = [EntityLoader(body.chunks) for body in game.bodies.values()]

    def tick(self) -> None:
        game, store = self._game, self._store
        if game.ticks % _TICKS_A_ROUND == 1:
            store.remove(store.rows["leaves"] & (store.rows["size"] == 0))
            if game.players:
                store.set_aside(store.rows["kept"] & ~self._near_anyone(store.rows))
                store.remove(~self._near_anyone(store.rows))
            self._spawner.forget_absent()
        if game.players and len(store.dormant) and game.ticks % _TICKS_A_WAKING == 1:
            store.wake(self._near_anyone(store.dormant))
        period = _TICKS_A_ROUND * math.ceil(len(game.players) / _PLAYERS_A_ROUND)
        for player in game.players.values():
            # Each in a tick of their own, so that a crowd makes no spike.
            if (turn := game.ticks - player.id) % _TICKS_A_ROUND == 0:
                self._spawn_near(player, is_their_turn=turn % period == 0)
        for index, body in enumerate(game.bodies.values()):
            self._move(index, body)

    def _spawn_near(self, player: Player, is_their_turn: bool) -> None:
        if is_their_turn or self._spawner.has_plan_for(player):
            store = self._store
            near = store.rows["kind"][near_player(store, store.rows, player)]
            plans = is_their_turn and (len(store.rows) < _CROWDED or len(near) < self._share())
            self._spawner.visit(player, np.bincount(near, minlength=len(store.kinds)), plans)

    def _share(self) -> float:
        """A group may be a dozen, so the last one takes them past it."""
        return _CROWDED / 2 / len(self._game.players)

    def _ticks_a_move(self) -> int:
        players = self._game.players.values()
        return _TICKS_A_REMOTE_MOVE if players and all(it.is_remote for it in players) else 1

    def _near_anyone(self, rows: Entities) -> Bools:
        return near_player(self._store, rows, *self._game.players.values())

    def _move(self, index: int, body: Body) -> None:
        game, rows, chunks = self._game, self._store.rows, body.chunks
        here = np.flatnonzero(rows["body"] == index)
        self._loaders[index].follow(game.ticks, ids := rows["id"][here], rows["anchor"][here])
        if not len(ids):
            return
        colliders = (it.collider for it in game.players.values() if it.body is body)
        waists = chain.from_iterable((*it.ground, it.layer + it.height / 2) for it in colliders)
        around = Surroundings(
            grid=collision_grid(chunks),
            body=index,
            gravity=body.gravity,
            ticks=game.ticks,
            ticks_a_move=self._ticks_a_move(),
            sun=heavens(body.lattice, game.hour)[0],
            players=np.fromiter(waists, np.float64).reshape(-1, 4),
            light=chunks.store.columns.light,
            liquid=chunks.blocks.table.liquid,
            burns=chunks.blocks.rules.burns,
            footing=self._footing,
            kinds=self._store.traits,
        )
        calls, swarming = move_animals(around, rows)
        if swarming:
            tables = self._media, around.kinds
            move_swarms(swarm_surroundings(body, index, game.ticks, around.players, *tables), rows)
        if calls:
            for row in rows.take(here[rows["calls"][here] & (rows["steps"][here] > 0)]):
                position = position_from_ground(body.lattice, *self._store.collider_of(row)[:2])
                game.events.emit(AnimalCall(self._store.kinds[row["kind"]], body.name, position))
