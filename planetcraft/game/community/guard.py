"""Holds one player's edits to their role and to others' areas, and logs them."""

from collections.abc import Iterable
from itertools import product

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.community.areas import Area
from planetcraft.game.events import Reply
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.rights import ONLY_LOOKS
from planetcraft.game.survivor import Place
from planetcraft.planet.lattice import CHUNK, Cell, ground_from_grid
from planetcraft.planet.seams import ChunkKey
from planetcraft.world.volume import Replaced, Volume


class Guard:
    def __init__(self, game: Game, player: Player) -> None:
        self._game, self._player = game, player

    def check(self, body: Body, cells: Iterable[Cell]) -> None:
        if self._player.role == "visitor":
            raise PlanetcraftError(ONLY_LOOKS)
        if self._player.role == "owner":
            return
        areas, blocks = self._closed_areas(), body.chunks.blocks
        for cell in cells:
            ground = ground_from_grid(body.lattice, cell.face, cell.i + 0.5, cell.j + 0.5)
            for area in (it for it in areas if it.covers(body.name, ground)):
                raise PlanetcraftError(f"{area.owner} has protected this area")
            if blocks.names[body.chunks.block(cell)] == "grave":
                self._check_grave(Place(body.name, cell))

    def closed_columns(self, body: Body, key: ChunkKey) -> Bools | None:
        def ground(i: float, j: float) -> tuple[float, float, float]:
            return ground_from_grid(body.lattice, key.face, key.i * CHUNK + i, key.j * CHUNK + j)

        middle = ground(CHUNK / 2, CHUNK / 2)
        if not (near := [it for it in self._closed_areas() if it.covers(body.name, middle, CHUNK)]):
            return None
        grounds = [ground(i + 0.5, j + 0.5) for i, j in product(range(CHUNK), repeat=2)]
        closed = np.array([any(it.covers(body.name, at) for it in near) for at in grounds])
        if closed.any():
            text = f"The area that {near[0].owner} has protected is left as it is"
            self._game.events.emit(Reply(self._player.id, 0, text))
        return closed.reshape(CHUNK, CHUNK)

    def log_cells(self, body: Body, before: Iterable[Replaced]) -> None:
        if (log := self._game.edit_log).is_on:
            log.add_cells(self._game.ticks, self._player.id, body, before)

    def log_chunk(self, body: Body, key: ChunkKey, before: Volume, after: Volume) -> None:
        if (log := self._game.edit_log).is_on:
            log.add_chunk(self._game.ticks, self._player.id, body.name, key, before, after)

    def _check_grave(self, place: Place) -> None:
        for other in (*self._game.players.values(), *self._game.absent.values()):
            if other is not self._player and place in other.graves:
                raise PlanetcraftError(f"this is the grave of {other.shown_name}")

    def _closed_areas(self) -> list[Area]:
        player = self._player
        if player.role == "owner":
            return []
        return [it for it in self._game.areas if player.id not in it.builders]
