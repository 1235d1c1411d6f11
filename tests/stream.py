"""Streams land and draws frames as the game does, with workers that a test controls."""

from concurrent.futures import Executor, Future
from dataclasses import replace

import numpy as np
from scenes import REGISTRY

from planetcraft.game.constants import PLANET
from planetcraft.render.gl.context import Target
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.scene.photo import gaze_along, headless_renderer
from planetcraft.scene.streamer import ChunkStreamer
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings


class Workers(Executor):
    """Finishes jobs only when told to."""

    def __init__(self):
        self.queue = []

    def submit(self, job, *arguments):
        self.queue.append((Future(), job, arguments))
        return self.queue[-1][0]

    def finish(self, count=1000):
        for future, job, arguments in self.queue[:count]:
            if future.set_running_or_notify_cancel():
                future.set_result(job(*arguments))
        del self.queue[:count]


class Viewer:
    def __init__(self, world, size=(160, 90), **settings):
        self.world, self.settings, self.workers = (
            world,
            RenderSettings(**{"view_distance": 48, **settings}),
            Workers(),
        )
        world._simulation.load_on(self.workers)
        self.streamer = ChunkStreamer(
            world._chunks,
            REGISTRY.textures,
            TerrainMeshes(headless_renderer().gl, world._lattice),
            self.workers,
        )
        self.target = Target(headless_renderer().gl, size)

    def update(self, eye, **motion):
        self.streamer.follow(tuple(map(float, eye)), self.settings, **motion)
        self.streamer.work(lambda: True)

    def settle(self, eye):
        for _ in range(2):
            self.update(eye)
            while self.streamer.pending:
                self.workers.finish()
                self.update(eye)

    def view(self, gaze):
        return view_from(self.world._game, PLANET, gaze, self.settings, REGISTRY.textures)

    def frame(self, eye, direction, **changes):
        self.update(eye)
        gaze = gaze_along(self.world._lattice, tuple(map(float, eye)), tuple(map(float, direction)))
        view = replace(self.view(gaze), **changes)
        headless_renderer().renderer.draw(self.streamer.meshes, view, self.target.framebuffer)
        return np.asarray(self.target.picture(), float)
