"""Takes a finished picture with the game's renderer and no window."""

import math
from dataclasses import replace
from functools import cache

from PIL import Image

from planetcraft.content.blocks import builtin_blocks
from planetcraft.game.player import Gaze
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import Lattice, up_at
from planetcraft.planet.places import east_and_north
from planetcraft.planet.sun import prime_hour
from planetcraft.planet.vectors import Vector, dot, length, leveled, unit
from planetcraft.render.camera import camera_for
from planetcraft.render.gl.context import Size, Target, headless_context
from planetcraft.render.renderer import Renderer
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.scene.streamer import ChunkStreamer, InlineExecutor
from planetcraft.scene.viewpoint import view_from
from planetcraft.settings import RenderSettings


def gaze_along(lattice: Lattice, eye: Vector, direction: Vector) -> Gaze:
    """Straight down, north is at the top of the picture."""
    up = up_at(lattice, eye)
    level = leveled(direction, up)
    forward = unit(level) if length(level) > 1e-9 else east_and_north(lattice, eye)[1]
    return Gaze(eye, forward, math.atan2(dot(direction, up), length(level)))


class HeadlessRenderer:
    """One context for all photos. It keeps the last world's meshes for that world's next photo."""

    def __init__(self) -> None:
        self.gl = headless_context()
        self.renderer = Renderer(self.gl, builtin_blocks())
        self.streamer: ChunkStreamer | None = None

    def photo(
        self, simulation: Simulation, gaze: Gaze, size: Size, hour: float, settings: RenderSettings
    ) -> Image.Image:
        lattice = simulation.lattice
        view = view_from(simulation, gaze, settings)
        view = replace(view, hour=prime_hour(lattice, gaze.eye, hour), still=True)
        camera = camera_for(view, size)
        with self.gl:
            self.renderer.use_tiles(simulation.chunks.kinds)
            if self.streamer is None or self.streamer.chunks is not simulation.chunks:
                self.streamer = ChunkStreamer(
                    simulation.chunks, TerrainMeshes(self.gl, lattice), InlineExecutor()
                )
            self.streamer.complete(
                gaze.eye, settings, camera.gaze, math.atan(math.hypot(*camera.slopes))
            )
            target = Target(self.gl, size)
            self.renderer.draw(self.streamer.meshes, view, target.framebuffer)
            return target.picture()


@cache
def headless_renderer() -> HeadlessRenderer:
    return HeadlessRenderer()
