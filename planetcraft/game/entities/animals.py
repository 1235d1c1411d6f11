"""Brings animals to the grass near players, moves them, and lets them go when left far behind."""

import math

import numpy as np

from planetcraft.content.arrays import Bools, Longs
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.game.body import Body
from planetcraft.game.entities.animal_ai import Surroundings, find_near, move_animals
from planetcraft.game.events import AnimalCall
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import Cell, column_from_position, position_from_ground
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.vectors import advanced, cross
from planetcraft.world.columns import packed_key

_AROUND_A_PLAYER, _FLOCK = 14, 3
_NEAREST, _FARTHEST, _FORGOTTEN = 16.0, 52.0, 80.0
_TICKS_A_ROUND = 30
_FASTEST_VISITOR = 12.0


class AnimalSystem:
    def __init__(self, game: Game) -> None:
        self._game, self._store = game, game.entities
        self._occupied: dict[str, dict[int, ChunkKey]] = {name: {} for name in game.bodies}
        # Where each player's next flock may appear. It is chosen a round early, for its chunks to
        # load in the background.
        self._planned: dict[int, tuple[Body, list[Cell]]] = {}
        self._flocks = 0

    def tick(self) -> None:
        game = self._game
        if game.ticks % _TICKS_A_ROUND == 1 and game.players:
            self._store.remove(~np.any([self._near(it) for it in game.players.values()], axis=0))
            self._planned = {it: plan for it, plan in self._planned.items() if it in game.players}
        for player in game.players.values():
            # Each in a tick of their own, so that a crowd makes no spike.
            if (game.ticks - player.id) % _TICKS_A_ROUND == 0:
                self._visit(player)
        for index, body in enumerate(game.bodies.values()):
            self._move(index, body)

    def _near(self, player: Player) -> Bools:
        rows, collider = self._store.rows, player.collider
        near, body = np.empty(len(rows), np.bool_), self._store.bodies.index(player.body.name)
        find_near(rows, body, collider.ground, collider.layer, _FORGOTTEN, near)
        return near

    def _visit(self, player: Player) -> None:
        chunks, collider = player.body.chunks, player.collider
        planned = self._planned.pop(player.id, None)
        lingers = (
            math.hypot(*collider.velocity) < _FASTEST_VISITOR and collider.layer < chunks.ceiling
        )
        natives = [kind for kind in chunks.terrain.recipe.animals if kind in self._store.kinds]
        if natives and lingers and self._near(player).sum() < _AROUND_A_PLAYER:
            if planned and planned[0] is player.body:
                self._bring_flock(player, natives[self._flocks % len(natives)], planned[1])
            self._planned[player.id] = player.body, self._plan_flock(player)

    def _plan_flock(self, player: Player) -> list[Cell]:
        chunks, collider, columns = player.body.chunks, player.collider, []
        random = HashRandom(hash_point(chunks.terrain.animal_seed, self._game.ticks, player.id, 0))
        x, y = (_FARTHEST * (2 * random.roll() - 1) for _ in "xy")
        for _ in range(_FLOCK * (_NEAREST < math.hypot(x, y) < _FARTHEST)):
            x, y = x + 6 * random.roll() - 3, y + 6 * random.roll() - 3
            aside = advanced(collider.ground, cross(collider.forward, player.up), x)
            ground = advanced(aside, collider.forward, y)
            columns.append(Cell(*column_from_position(chunks.lattice, ground), 0))
        if not (columns and self._may_be_pasture(player.body, columns[0])):
            return []
        for column in columns:
            chunks.prefetch_around(chunk_of(column))
        return columns

    def _may_be_pasture(self, body: Body, column: Cell) -> bool:
        """Asked of the recipe where nothing is built, so that no sea or desert is loaded to see."""
        chunks, key = body.chunks, chunk_of(column)
        if key in chunks.edited() or chunks.is_saved(key):
            return True
        top = chunks.blocks.names[chunks.terrain.survey(Patch(*column[:3], 1, 1)).top[0, 0]]
        return any(top in animal.appears_on for animal in self._game.registry.animals.values())

    def _bring_flock(self, player: Player, kind: str, columns: list[Cell]) -> None:
        chunks, before = player.body.chunks, len(self._store.rows)
        for column in columns:
            top = chunks.surface(*column[:3])
            feet = top._replace(layer=top.layer + 1)
            if (
                chunks.blocks.names[chunks.block(top)]
                in self._game.registry.animals[kind].appears_on
                and not chunks.blocks.table.liquid[chunks.block(feet)]
                and chunks.light(feet)[0] == MAX_LIGHT
            ):
                self._store.spawn(kind, player.body, feet)
        self._flocks += len(self._store.rows) > before

    def _keep_loaded(self, body: Body, chunks: Longs) -> bool:
        """Round those that animals are in. Return whether there are any."""
        numbers, before = np.asarray(packed_key(*chunks.T)).tolist(), self._occupied[body.name]
        if before.keys() != set(numbers):
            now = self._occupied[body.name] = {
                number: before.get(number) or ChunkKey(*chunks[row].tolist())
                for row, number in enumerate(numbers)
            }
            body.chunks.keep_around("entities", set(now.values()))
            for number in now.keys() - before.keys():
                body.chunks.require_around(now[number])
        return bool(numbers)

    def _move(self, index: int, body: Body) -> None:
        rows, chunks, table = self._store.rows, body.chunks, body.chunks.blocks.table
        here = rows["body"] == index
        if not self._keep_loaded(body, rows["chunk"][here]):
            return
        properties = (
            chunks.store.columns.light,
            table.liquid,
            chunks.blocks.rules.burns,
            self._store.traits,
        )
        move_animals(Surroundings(collision_grid(chunks), index, body.gravity, *properties), rows)
        for row in rows[here & rows["calls"]]:
            position = position_from_ground(body.lattice, *self._store.collider_of(row)[:2])
            self._game.events.emit(AnimalCall(self._store.kinds[row["kind"]], body.name, position))
