"""Takes a finished picture with the game's renderer and no window."""

import math
from dataclasses import replace
from functools import cache

from PIL import Image

from planetcraft.content.tiles import Textures
from planetcraft.game.pose import Gaze
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import Lattice, up_at
from planetcraft.planet.places import east_and_north
from planetcraft.planet.sun import prime_hour
from planetcraft.planet.vectors import Vector, dot, length, leveled, unit
from planetcraft.render.camera import camera_for
from planetcraft.render.device import profile_of
from planetcraft.render.factory import make_renderer
from planetcraft.render.gl.context import Size, Target, headless_context
from planetcraft.render.impostor import sight
from planetcraft.scene.effects.actors import Actors
from planetcraft.scene.scenery import Scenery
from planetcraft.scene.signs import signs_near
from planetcraft.scene.streamer import InlineExecutor
from planetcraft.scene.viewpoint import companion_from, view_from
from planetcraft.scene.weather import WeatherScene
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
        self.renderer = make_renderer(self.gl, profile_of(self.gl))
        self.scenery: Scenery | None = None

    def photo(
        self,
        game: GameState,
        body: str,
        gaze: Gaze,
        size: Size,
        hour: float,
        settings: RenderSettings,
        textures: Textures | None = None,
        actors: Actors | None = None,
        photographer: PlayerState | None = None,
    ) -> Image.Image:
        """`actors` that have followed the game have smoke and strides to show."""
        chunks, lattice = game.bodies[body].chunks, game.bodies[body].lattice
        textures = textures or game.registry.textures
        props = (actors or Actors(game, body)).props(gaze.eye, textures, photographer)
        view = view_from(
            game,
            body,
            gaze,
            settings,
            textures,
            **props._asdict(),
            weather=WeatherScene(chunks).around(gaze.eye, game.seconds, settings),
            companion=companion_from(game, body, settings),
            signs=signs_near(chunks, textures, gaze.eye),
            still=True,
        )
        view = replace(view, hour=prime_hour(lattice, gaze.eye, hour, view.from_planet))
        camera = camera_for(view, size)
        cone = math.atan(math.hypot(*camera.slopes))
        with self.gl:
            if (scenery := self.scenery) is None or scenery.game is not game:
                scenery = self.scenery = Scenery(self.gl, game, InlineExecutor())
            scenery.choose(body)
            scenery.use_textures(view.textures)
            scenery.near.complete(gaze.eye, settings, camera.gaze, cone)
            if scenery.far and view.companion and sight(view.companion, camera, size).is_in_view:
                scenery.far.complete(scenery.far_eye(gaze.eye), settings, camera.gaze, math.pi)
            target = Target(self.gl, size)
            meshes = scenery.near.meshes
            self.renderer.draw(meshes, view, target.framebuffer, companion=scenery.far_meshes)
            return target.picture()


@cache
def headless_renderer() -> HeadlessRenderer:
    return HeadlessRenderer()
