"""Streams the land of every body: the one that the eye is on, and the other in its sky."""

import math
from collections.abc import Callable
from concurrent.futures import Executor

from planetcraft.content.tiles import Textures
from planetcraft.game.space import companion_of, transform
from planetcraft.game.state import GameState
from planetcraft.planet.vectors import Vector
from planetcraft.render.gl.context import Context
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.settings import RenderSettings


class Scenery:
    def __init__(self, gl: Context, game: GameState, executor: Executor) -> None:
        self.game = game
        self._streamers = {
            name: ChunkStreamer(
                body.chunks, game.registry.textures, TerrainMeshes(gl, body.lattice), executor
            )
            for name, body in game.bodies.items()
        }
        self._followed_at, self._is_far_due = -1, True
        self.choose(next(iter(game.bodies)))

    def choose(self, body: str) -> None:
        """The one that the eye is on. Each keeps its far land, so a change costs nothing."""
        other = companion_of(self.game, body)
        self.body, self._other, self._followed_at = body, other, -1
        self._is_far_released = False
        self.near, self.far = self._streamers[body], self._streamers[other.name] if other else None

    @property
    def pending(self) -> int:
        return sum(streamer.pending for streamer in self._streamers.values())

    @property
    def far_meshes(self) -> TerrainMeshes | None:
        return self.far.meshes if self.far else None

    def use_textures(self, textures: Textures) -> None:
        for streamer in self._streamers.values():
            streamer.use_textures(textures)

    def follow(
        self,
        eye: Vector,
        settings: RenderSettings,
        teleported: bool = True,
        seconds: float = math.inf,
    ) -> None:
        self.near.follow(eye, settings, teleported, seconds)
        if self.far and (self._followed_at != self.game.ticks or teleported):
            self._followed_at, self._is_far_due = self.game.ticks, True
            self.far.follow(self.far_eye(eye), settings, teleported=False)

    def far_eye(self, eye: Vector) -> Vector:
        assert self._other
        return transform(self.game, self._other.name, self.body).point(eye)

    def work(self, has_time: Callable[[], bool]) -> None:
        """The far body goes first, as it wants little, but never holds up an arrival."""
        if self.far and not self.near.is_arriving and (self._is_far_due or self.far.pending):
            self._is_far_due = False
            self.far.work(has_time)
        self.near.work(has_time)
        if self.far and not self._is_far_released:
            self._is_far_released = self.far.chunks.release(has_time)
