"""Sends what has been built. Untouched land is never sent, since a client can make it."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import lru_cache

import numpy as np

from planetcraft.content.arrays import Floats, Longs
from planetcraft.errors import PlanetcraftError
from planetcraft.game.body import Body
from planetcraft.game.items.containers import Contents
from planetcraft.game.players.player import Player
from planetcraft.net.protocol import Land
from planetcraft.planet.lattice import CHUNK, LAYERS, Cell, ground_from_grid
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.vectors import Vector
from planetcraft.storage.archive import saved_chunk
from planetcraft.storage.records import chunk_from_number, chunk_number, packed
from planetcraft.storage.saves import Save
from planetcraft.world.volume import BlockData, Volume

# What a client has of an edited chunk: all of it, nothing that is up to date, or its surface.
_CURRENT, _STALE, _OUTLINED = range(3)
_UNDERFOOT, _MARGIN = 2.0 * CHUNK, 3.0 * CHUNK
_MOST_CELLS = 600  # that wait for one client
_MOST_CHUNKS, _MOST_SURFACES, _PLANNED = 16, 128, 1024
# A surface waits until its chunk has been left alone for so many ticks.
_QUIET, _TICKS_A_PLAN = 300, 120
_SHUT = Contents([]).encoded()


class BuiltLand:
    """The edited chunks of one body, numbered in the order that they were met."""

    def __init__(self, save: Save, body: Body) -> None:
        self.body, self._save, self._changes = body, save, body.chunks.subscribe_to_cells()
        self._rules = save.game.registry.survival.rules
        self.keys: list[ChunkKey] = []
        self.middles: Floats = np.empty((64, 3))
        self.changed_at: Longs = np.empty(64, np.int64)
        self._numbers: dict[ChunkKey, int] = {}
        self._chunk, self._surface = (lru_cache(256)(it) for it in (self._pack, self._read_surface))
        saved = save.file.index.get(body.name, ()) if save.file else ()
        for key in (
            *(ChunkKey(*chunk_from_number(int(it))) for it in saved),
            *body.chunks.edited(),
        ):
            self._number(key)

    def take_changes(self) -> dict[int, list[Cell] | None]:
        """By chunk: the cells that have changed, or None for all of them."""
        changes, cells = self._changes, defaultdict(list)
        for cell in changes.before:
            cells[self._number(chunk_of(cell))].append(cell)
        found = {**cells, **dict.fromkeys(map(self._number, changes.whole))}
        changes.before, changes.whole = {}, set()
        for number in found:
            self.changed_at[number] = self._save.game.ticks
        return found

    def cell(self, cell: Cell, is_open: bool) -> tuple[Cell, int, BlockData]:
        state, data = self.body.chunks.block(cell), self.body.chunks.block_data(cell)
        return cell, state, data if is_open else self._shown(state, data)

    def chunk(self, key: ChunkKey) -> bytes:
        return self._chunk(key, self.body.chunks.source.versions.get(key))

    def surface(self, key: ChunkKey) -> bytes | None:
        """None until it has been saved, which is what works it out."""
        source = self.body.chunks.source
        return None if source.is_unsaved(key) else self._surface(key, source.versions.get(key))

    def _number(self, key: ChunkKey) -> int:
        if key not in self._numbers:
            number = self._numbers[key] = len(self.keys)
            if number == len(self.middles):
                self.middles = np.resize(self.middles, (2 * number, 3))
                self.changed_at = np.resize(self.changed_at, 2 * number)
            x, y = (key.i + 0.5) * CHUNK, (key.j + 0.5) * CHUNK
            self.middles[number] = ground_from_grid(self.body.lattice, key.face, x, y)
            self.changed_at[number] = -_QUIET
            self.keys.append(key)
        return self._numbers[key]

    def _shown(self, state: int, data: BlockData) -> BlockData:
        """What a chest or a grave holds is told only to one who has it open."""
        return _SHUT if data and self._rules[state].use in ("container", "grave") else data

    def _pack(self, key: ChunkKey, version: int | None) -> bytes:
        try:
            states, data = self.body.chunks.contents(key)
        except PlanetcraftError as error:
            logging.getLogger(__name__).warning("%s", error)
            return b""
        shown = {at: self._shown(states[at], it) for at, it in data.items()}
        return packed(saved_chunk(self.body.chunks.blocks, Volume(states, shown)))

    def _read_surface(self, key: ChunkKey, version: int | None) -> bytes:
        assert self._save.file
        try:
            return self._save.file.surface(self.body.name, chunk_number(*key))
        except PlanetcraftError:
            return b""


class LandFeed:
    """Keeps one client's copy of one body up to date, from the nearest chunk."""

    def __init__(self, land: BuiltLand, player: Player) -> None:
        self._land, self._player, self.sight = land, player, 0
        self._has = np.full(len(land.keys), _STALE, np.uint8)
        self._cells: dict[int, set[Cell]] = {}
        self._opened: tuple[Cell, ...] = ()
        self._chunks: list[tuple[float, int]] = []  # the nearest last
        self._surfaces: list[int] = []
        self._planned: tuple[Vector | None, int, int] | None = None

    @property
    def is_ready(self) -> bool:
        return not self._chunks or self._chunks[-1][0] > _UNDERFOOT

    @property
    def is_whole(self) -> bool:
        return not self._chunks

    @property
    def has_news(self) -> bool:
        return bool(self._cells or self._chunks)

    def note(self, number: int, cells: Collection[Cell] | None, middle: Vector) -> None:
        if number >= len(self._has):
            self._has = np.pad(self._has, (0, 2 * number + 64 - len(self._has)))
        is_near = (ground := self._ground()) and math.dist(ground, middle) < self.sight + _MARGIN
        if is_near and cells and self._has[number] == _CURRENT:
            self._cells.setdefault(number, set()).update(cells)
            if sum(map(len, self._cells.values())) <= _MOST_CELLS:
                return
        self._cells.pop(number, None)
        if is_near and self._has[number] != _STALE:
            self._planned = None
        self._has[number] = _STALE

    def news(self, tick: int, may_send: Callable[[int], bool]) -> Land | None:
        """`may_send` is told the size of what was last added, and says if more will fit."""
        land, news, size = self._land, Land(self._land.body.name), 0
        self._plan(tick)
        while self._chunks and len(news.chunks) < _MOST_CHUNKS and may_send(size):
            number = self._chunks.pop()[1]
            self._has[number], data = _CURRENT, land.chunk(key := land.keys[number])
            news.chunks += [(key, data)] if (size := len(data)) else []
        while self._surfaces and len(news.surfaces) < _MOST_SURFACES and may_send(size):
            number = self._surfaces.pop()
            if (outline := land.surface(key := land.keys[number])) is not None:
                self._has[number], size = _OUTLINED, len(outline)
                news.surfaces.append((key, outline))
        opened = self._player.opened if self._player.body is land.body else ()
        cells = set[Cell]().union(*self._cells.values())
        if opened != self._opened or news.chunks:
            cells.update(opened, self._opened)
        self._cells, self._opened = {}, opened
        news.cells = [land.cell(it, it in opened) for it in cells]
        return news if news.cells or news.chunks or news.surfaces else None

    def _ground(self) -> Vector | None:
        """None where no chunk is in sight."""
        player = self._player
        is_here = player.body is self._land.body and player.collider.layer < LAYERS + 2 * self.sight
        return player.collider.ground if is_here else None

    def _plan(self, tick: int) -> None:
        ground, count = self._ground(), min(len(self._land.keys), len(self._has))
        if self._planned:
            last, sight, due = self._planned
            has_moved = math.dist(last, ground) > CHUNK if last and ground else last != ground
            if tick < due and sight == self.sight and not has_moved:
                return
        self._planned = ground, self.sight, tick + _TICKS_A_PLAN
        wanted = np.flatnonzero(self._has[:count])
        apart = self._land.middles[wanted] - (ground or self._player.collider.ground)
        distances = np.sqrt(np.einsum("ij,ij->i", apart, apart))
        is_near = (distances < self.sight + _MARGIN) & (ground is not None)
        self._chunks = sorted(
            zip(distances[is_near].tolist(), wanted[is_near].tolist(), strict=True)
        )[::-1]
        is_due = ~is_near & (self._has[wanted] == _STALE)
        is_due &= self._land.changed_at[wanted] <= tick - _QUIET
        self._surfaces = wanted[is_due][np.argsort(distances[is_due])[:_PLANNED]].tolist()[::-1]
