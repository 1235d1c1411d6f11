"""Brings each kind of animal to the places near a player that suit it."""

import math
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Longs
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.entities import EntityType
from planetcraft.game.body import Body
from planetcraft.game.entities.kinds import OPEN, WATER, keeps_hours
from planetcraft.game.entities.senses import turned
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.physics.collider import standing_in
from planetcraft.planet.lattice import (
    CHUNK,
    LAYERS,
    SEA_LEVEL,
    Cell,
    column_from_position,
    ground_from_grid,
    up_at,
)
from planetcraft.planet.noise import HashRandom, hash_point, mix
from planetcraft.planet.seams import ChunkKey, chunk_of
from planetcraft.planet.sun import heavens
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.vectors import advanced

_FASTEST_VISITOR = 12.0
# A site is a square of this many columns to try, this far apart, all in one chunk.
_SAMPLES, _STEP = 4, 2
_SHALLOWEST = 2
# A street is about this near to the bare ground, where a roof or a wall of the same stone is not.
_STREET_WITHIN = 1


class _Site(NamedTuple):
    body: Body
    key: ChunkKey
    patch: Patch
    survey: Survey
    kinds: list[tuple[int, Bools]]
    """Those that it may suit, the scarcest first, each with the columns that may."""


class Spawner:
    def __init__(self, game: Game, footing: Bools, media: Bytes) -> None:
        self._game, self._store, self._footing, self._media = game, game.entities, footing, media
        self._types = list(game.registry.entities.values())
        # By player. Each is chosen a round early, for its chunks to load in the background.
        self._planned: dict[int, _Site] = {}

    def forget_absent(self) -> None:
        for number in self._planned.keys() - self._game.players.keys():
            del self._planned[number]
        self._keep_sites()

    def has_plan_for(self, player: Player) -> bool:
        return player.id in self._planned

    def visit(self, player: Player, counts: Longs, plans: bool) -> None:
        """Bring the group that was planned. `counts` has how many of each kind are near already."""
        self._bring_and_plan(player, counts, plans)
        self._keep_sites()

    def _keep_sites(self) -> None:
        """Or a crowd's chunks would push a site's out before its animals came."""
        for body in self._game.bodies.values():
            keys = {it.key for it in self._planned.values() if it.body is body}
            body.chunks.keep_around("spawning", keys)

    def _bring_and_plan(self, player: Player, counts: Longs, plans: bool) -> None:
        chunks, collider, kinds = player.body.chunks, player.collider, self._store.kinds
        site = self._planned.pop(player.id, None)
        if math.hypot(*collider.velocity) >= _FASTEST_VISITOR or collider.layer >= chunks.ceiling:
            return
        random = HashRandom(hash_point(chunks.terrain.animal_seed, self._game.ticks, player.id, 0))
        room = [it.most - count for it, count in zip(self._types, counts.tolist(), strict=True)]
        if site and site.body is player.body:
            self._bring(site, room, random)
        natives = [kinds.index(it) for it in chunks.terrain.recipe.animals if it in kinds]
        # Half a group at the least, or a school would be topped up with fish that swim alone.
        wanted = [it for it in natives if room[it] >= max(self._types[it].group // 2, 1)]
        wanted.sort(key=lambda it: -room[it] / self._types[it].most)
        if plans and wanted and (site := self._plan(player, wanted, random)):
            self._planned[player.id] = site

    def _plan(self, player: Player, wanted: list[int], random: HashRandom) -> _Site | None:
        body, collider, types = player.body, player.collider, self._types
        reaches = [reach for it in wanted for reach in types[it].appears_within]
        distance = mix(min(reaches), max(reaches), random.roll())
        way = turned(collider.forward, player.up, math.tau * random.roll())
        ground = advanced(collider.ground, way, distance)
        sun, up = heavens(body.lattice, self._game.hour)[0], up_at(body.lattice, ground)
        wanted = [
            it
            for it in wanted
            if types[it].appears_within[0] <= distance <= types[it].appears_within[1]
            and keeps_hours(int(self._store.traits[it]["hours"]), sun, up)
        ]
        if not wanted:
            return None
        column = Cell(*column_from_position(body.lattice, ground), 0)
        key, patch = chunk_of(column), _patch_round(column)
        survey = body.chunks.terrain.survey(patch)
        # One that would be let go at once is not worth bringing.
        above = max(int(survey.height[0, 0]), SEA_LEVEL) - collider.layer
        wanted = [it for it in wanted if math.hypot(distance, above / 2) < types[it].leaves_beyond]
        kinds = [(it, self._may_suit(body, key, survey, it)) for it in wanted]
        if not (kinds := [it for it in kinds if it[1].any()]):
            return None
        body.chunks.prefetch_around(key)
        return _Site(body, key, patch, survey, kinds)

    def _may_suit(self, body: Body, key: ChunkKey, survey: Survey, kind: int) -> Bools:
        """Asked of the recipe where nothing is built, so that no sea or desert is loaded to see."""
        chunks, animal = body.chunks, self._types[kind]
        biomes = chunks.terrain.recipe.biomes
        suits = np.array([not animal.biomes or it.name in animal.biomes for it in biomes])
        suits = suits[survey.biome]
        if key in chunks.edited() or chunks.is_saved(key):
            return suits
        if animal.gait == "swim":
            return suits & (survey.height <= SEA_LEVEL - _SHALLOWEST) & ~survey.frozen
        return suits if animal.biomes or animal.gait == "fly" else self._footing[kind, survey.top]

    def _bring(self, site: _Site, room: list[int], random: HashRandom) -> None:
        for kind, columns in site.kinds:
            animal, count = self._types[kind], min(self._types[kind].group, room[kind])
            spots = sorted(np.argwhere(columns).tolist(), key=lambda _: random.roll())
            cells: list[Cell] = []
            for a, b in spots:
                if len(cells) < count and (cell := self._cell_for(site, kind, a, b)):
                    cells.append(cell)
            if cells:
                poses = _poses(site.body, animal, cells, count, random)
                self._store.add_group(self._store.kinds[kind], site.body, poses)
                room[kind] -= len(poses)
                return

    def _cell_for(self, site: _Site, kind: int, a: int, b: int) -> Cell | None:
        """Where in one of a site's columns that kind could be."""
        chunks, animal, (face, i, j, *_) = site.body.chunks, self._types[kind], site.patch
        top = chunks.surface(face, i + _STEP * a + _STEP // 2, j + _STEP * b + _STEP // 2)
        states, layer = chunks.column_states(top), top.layer + 1
        media, footing = self._media[states], self._footing[kind, states]
        if layer >= LAYERS - _SHALLOWEST:
            return None
        if animal.gait == "swim":
            depth = int(np.argmin(media[layer:] == WATER))
            layer += max(depth - math.ceil(animal.heights[0]) - 1, 0)
            return top._replace(layer=layer) if depth >= _SHALLOWEST else None
        if animal.gait == "fly":
            layer = int(np.flatnonzero(media != OPEN)[-1]) + math.ceil(animal.heights[1])
            return top._replace(layer=layer)
        if animal.gait == "drift":
            # Under trees too.
            floors = np.flatnonzero(footing[:-2] & (media[1:-1] == OPEN) & (media[2:] == OPEN))
            return top._replace(layer=int(floors[-1]) + 2) if len(floors) else None
        feet = top._replace(layer=layer)
        if not footing[top.layer] or chunks.blocks.table.liquid[states[layer]]:
            return None
        if animal.gait == "stroll" and abs(layer - site.survey.height[a, b]) > _STREET_WITHIN:
            return None
        return feet if chunks.light(feet)[0] == MAX_LIGHT else None


def _patch_round(column: Cell) -> Patch:
    side = _SAMPLES * _STEP
    i, j = (
        it - it % CHUNK + min(max(it % CHUNK - side // 2, 0), CHUNK - side) for it in column[1:3]
    )
    return Patch(column.face, i, j, _STEP, _SAMPLES)


def _poses(
    body: Body, animal: EntityType, cells: list[Cell], count: int, random: HashRandom
) -> list[Pose]:
    """A walker needs a cell to itself. The others share them, and set off the same way."""
    if animal.walks:
        return [Pose(*standing_in(body.lattice, cell, 0.0, 0.0)[:3]) for cell in cells]
    if animal.gait == "fly":
        cells = [it._replace(layer=max(cell.layer for cell in cells)) for it in cells]
    poses, forward = [], standing_in(body.lattice, cells[0], 0.0, 0.0).forward
    for index in range(count):
        face, i, j, layer = cells[index % len(cells)]
        x, y = (it + mix(0.2, 0.8, random.roll()) for it in (i, j))
        poses.append(Pose(ground_from_grid(body.lattice, face, x, y), layer + 0.1, forward))
    return poses
