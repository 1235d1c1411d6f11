"""Draws one frame, pass by pass."""

from collections.abc import Callable, Sequence

import moderngl
import numpy as np

from planetcraft.content.blocks import Blocks
from planetcraft.planet.vectors import scaled, subtract
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.clouds import CloudPass
from planetcraft.render.context import Size
from planetcraft.render.culling import TRANSLUCENT, Visible, find_visible
from planetcraft.render.frame import MAX_LIGHTS, MOTION_PERIOD, Frame, prelude
from planetcraft.render.geometry import GBuffer, draw_geometry, draw_runs
from planetcraft.render.handheld import HandheldPass
from planetcraft.render.land import Land
from planetcraft.render.overlay import OverlayPass, Panel
from planetcraft.render.placement import set_lattice
from planetcraft.render.post import PostPass
from planetcraft.render.programs import Programs, bind
from planetcraft.render.quality import QUALITY, Quality
from planetcraft.render.shadows import ShadowPass
from planetcraft.render.sky import Daytime, SkyPass
from planetcraft.render.view import View
from planetcraft.settings import VIEWS

Stopwatch = Callable[[str], None]


class Renderer:
    def __init__(self, gl: moderngl.Context, blocks: Blocks) -> None:
        self.gl, self.programs, self._frame = gl, Programs(gl, prelude()), Frame(gl)
        count, height, width, _ = blocks.tiles.shape
        self._tiles = gl.texture_array((width, height, count), 4, blocks.tiles)
        self._tiles.build_mipmaps()
        self._tiles.repeat_x = self._tiles.repeat_y = False
        self._sky, self._clouds = SkyPass(self.programs), CloudPass(self.programs)
        self._shadows = ShadowPass(self.programs)
        self._handheld, self._overlay = HandheldPass(self.programs, blocks.table), OverlayPass(gl)
        self._resize((1, 1))
        self.triangles = 0
        """In the last frame, shadows aside."""

    def draw(
        self,
        land: Land,
        view: View,
        target: moderngl.Framebuffer,
        panels: Sequence[Panel] = (),
        stopwatch: Stopwatch | None = None,
    ) -> None:
        """A `stopwatch` is called as each pass finishes, which makes the GPU and CPU take turns."""

        def lap(name: str) -> None:
            if stopwatch:
                self.gl.finish()
                stopwatch(name)

        size, quality = (target.viewport[2], target.viewport[3]), QUALITY[view.look.quality]
        if size != self._gbuffer.size:
            self._resize(size)
        camera = camera_for(view, size)
        day = self._prepare(land, view, camera, quality)
        visible = find_visible(land, camera)
        lap("culling")
        if _has_shadows(view, quality):
            self._shadows.draw(land, camera, visible.placements)
            lap("shadows")
        self.triangles = 2 * draw_geometry(self.programs, self._gbuffer, land, view, visible)
        lap("geometry")
        self.gl.enable_only(moderngl.NOTHING)
        self._gbuffer.bind()
        if view.look.view == "lit":
            effects = self._post.effects(view, camera, quality)
            scene = self._post.scene_target(quality) if effects else None
            self._sky.draw()
            if view.weather.cloud_cover:
                self._clouds.draw(view, quality, size)
            lap("sky")
            self._light(scene.framebuffer if scene else target, view, quality, day)
            lap("lighting")
            self._blend(land, view, quality, visible)
            self._handheld.draw(view, camera, ("HDR",) if quality.polished else ())
            lap("water")
            if scene:
                self._post.draw(effects, scene, target)
                lap("post")
        else:
            self.programs.fill(target, "inspect", view=VIEWS.index(view.look.view))
        self._overlay.draw(target, panels)
        land.reshaped.clear()
        self.gl.gc()
        lap("hud")

    def _resize(self, size: Size) -> None:
        self._gbuffer, self._post = GBuffer(self.gl, size), PostPass(self.programs, size)

    def _prepare(self, land: Land, view: View, camera: Camera, quality: Quality) -> Daytime:
        """Fill in the uniform block, and bind the tiles."""
        frame, (width, height) = self._frame, self._gbuffer.size
        places, colors = np.zeros((2, MAX_LIGHTS, 4))
        for index, light in enumerate(view.lights[:MAX_LIGHTS]):
            places[index] = *subtract(light.position, view.eye), light.reach * camera.scale
            colors[index, :3] = light.color
        frame.set(
            projection=camera.projection.ravel("F"),
            gaze=camera.gaze,
            screen_right=scaled(camera.right, camera.slopes[0]),
            screen_up=scaled(camera.screen_up, camera.slopes[1]),
            up=camera.up,
            near=camera.near,
            split=camera.split,
            near_slope=camera.near / (camera.split - camera.near),
            scale=camera.scale,
            pixel=(1 / width, 1 / height),
            pixel_angle=2 * camera.slopes[1] / height,
            occlusion=0.0 if view.look.view == "albedo" else 0.42,
            seconds=view.seconds % MOTION_PERIOD,
            phase=np.mod(view.eye, MOTION_PERIOD),
            motion_scale=min(camera.scale, 1.0),
            eye_light=view.eye_light,
            light_count=min(len(view.lights), MAX_LIGHTS),
            light_places=places.ravel(),
            light_colors=colors.ravel(),
        )
        set_lattice(frame, view.lattice, view.eye)
        day = self._sky.prepare(frame, view, camera)
        if view.weather.cloud_cover:
            self._clouds.prepare(frame, view, quality)
        if _has_shadows(view, quality):
            self._shadows.prepare(frame, land, view, camera, day, quality)
        frame.upload()
        mipmaps = (
            moderngl.NEAREST_MIPMAP_LINEAR if quality.polished else moderngl.NEAREST_MIPMAP_NEAREST
        )
        self._tiles.filter = mipmaps, moderngl.NEAREST
        bind("tiles", self._tiles)
        return day

    def _light(
        self, target: moderngl.Framebuffer, view: View, quality: Quality, day: Daytime
    ) -> None:
        # Two draws, since a software renderer pays for both sides of a branch.
        switches = _switches(view, quality)
        self.programs.fill(target, "light_ground", *switches)
        self.programs.fill(target, "light_sky", *switches, *(["STARS"] if day.starry else []))

    def _blend(self, land: Land, view: View, quality: Quality, visible: Visible) -> None:
        # From within a liquid it is the back of its surface that shows.
        self.gl.enable_only(moderngl.BLEND | (0 if view.immersion else moderngl.CULL_FACE))
        program = self.programs.get(
            "chunk", "translucent", "TRANSLUCENT", *_switches(view, quality)
        )
        runs = visible.runs[TRANSLUCENT][::-1]
        self.triangles += 2 * draw_runs(land, program, runs, visible.placements)


def _has_shadows(view: View, quality: Quality) -> bool:
    return quality.shadow_texels > 0 and view.look.view == "lit"


def _switches(view: View, quality: Quality) -> list[str]:
    wanted = {
        "HDR": quality.polished,
        "SHADOWS": quality.shadow_texels,
        "CLOUDS": view.weather.cloud_cover,
    }
    return [name for name, on in wanted.items() if on]
