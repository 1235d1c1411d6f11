"""Streams land and draws frames as the game does, with workers that a test controls."""

from concurrent.futures import Executor, Future
from dataclasses import replace

import numpy as np

from planetcraft.render.context import Target
from planetcraft.render.land import Land
from planetcraft.scene.photo import gaze_along, studio
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import Look


class Workers(Executor):
    """Finishes jobs only when told to."""

    def __init__(self):
        self.queue = []

    def submit(self, job, *arguments):
        self.queue.append((Future(), job, arguments))
        return self.queue[-1][0]

    def finish(self, count=1000):
        for future, job, arguments in self.queue[:count]:
            future.set_result(job(*arguments))
        del self.queue[:count]


class Session:
    def __init__(self, world, size=(160, 90), **look):
        self.world, self.look, self.workers = (
            world,
            Look(**{"view_distance": 48, **look}),
            Workers(),
        )
        self.scenery = Scenery(world._chunks, Land(studio().gl, world._lattice), self.workers)
        self.target = Target(studio().gl, size)

    def update(self, eye):
        self.scenery.follow(tuple(map(float, eye)), self.look)
        self.scenery.work(lambda: True)

    def settle(self, eye):
        for _ in range(2):
            self.update(eye)
            while self.scenery.pending:
                self.workers.finish()
                self.update(eye)

    def frame(self, eye, direction, **changes):
        self.update(eye)
        gaze = gaze_along(self.world._lattice, tuple(map(float, eye)), tuple(map(float, direction)))
        view = replace(view_from(self.world._simulation, gaze, self.look), **changes)
        studio().renderer.draw(self.scenery.land, view, self.target.framebuffer)
        return np.asarray(self.target.picture(), float)
