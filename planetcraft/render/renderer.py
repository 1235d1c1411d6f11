"""Draws one frame, pass by pass."""

from collections.abc import Callable

import moderngl
import numpy as np

from planetcraft.content.blocks import Blocks
from planetcraft.planet.lattice import is_round
from planetcraft.planet.vectors import scaled, subtract
from planetcraft.render.boxes import BoxBuffer
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.clouds import CloudPass, veil
from planetcraft.render.context import Size, shrunk
from planetcraft.render.culling import TRANSLUCENT, Visible, find_visible
from planetcraft.render.frame import MAX_LIGHTS, MOTION_PERIOD, Frame, prelude, relayed
from planetcraft.render.geometry import GBuffer, draw_geometry, draw_runs
from planetcraft.render.handheld import HandheldPass
from planetcraft.render.land import Land
from planetcraft.render.placement import lattice_switches, set_lattice
from planetcraft.render.post import PostPass
from planetcraft.render.programs import Programs, bind
from planetcraft.render.quality import QUALITY, Quality
from planetcraft.render.shadows import ShadowPass
from planetcraft.render.sky import Daytime, SkyPass
from planetcraft.render.view import View
from planetcraft.render.wires import WirePass
from planetcraft.settings import VIEWS

_FEWEST_BACKDROP_ROWS = 144
Stopwatch = Callable[[str], None]


class Renderer:
    def __init__(self, gl: moderngl.Context, blocks: Blocks) -> None:
        self.gl, self._frame = gl, Frame(gl)
        self.programs = Programs(
            gl, prelude(), relayed if "llvmpipe" in gl.info["GL_RENDERER"] else None
        )
        self._painted_with: Blocks | None = None
        self.use_tiles(blocks)
        self._sky, self._clouds = SkyPass(self.programs), CloudPass(self.programs)
        self._shadows, self._boxes = ShadowPass(self.programs), BoxBuffer(gl)
        self._handheld, self._wires = (
            HandheldPass(self.programs, blocks.table),
            WirePass(self.programs),
        )
        self._resize((1, 1))
        self.rehearsing = False
        self.triangles = 0
        """In the last frame, shadows aside."""

    def use_tiles(self, blocks: Blocks) -> None:
        if blocks is not self._painted_with:
            self._painted_with, (count, height, width, _) = blocks, blocks.tiles.shape
            self._tiles = self.gl.texture_array((width, height, count), 4, blocks.tiles)
            self._tiles.build_mipmaps()
            self._tiles.repeat_x = self._tiles.repeat_y = False

    def draw(
        self,
        land: Land,
        view: View,
        target: moderngl.Framebuffer,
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
        # First, so that it is drawn while the CPU culls and sends the geometry.
        if view.look.view == "lit":
            self._draw_sky(view, quality, size)
            lap("sky")
        visible = self._find_visible(land, camera)
        self._boxes.fill(view)
        lap("culling")
        if _has_shadows(view, quality):
            self._shadows.draw(land, camera, visible.placements, self._boxes)
            lap("shadows")
        self.triangles = 2 * draw_geometry(
            self.programs, self._gbuffer, land, view, visible, self._boxes
        )
        lap("geometry")
        self.gl.enable_only(moderngl.NOTHING)
        self._gbuffer.bind()
        if view.look.view == "lit":
            self._light(view, quality, day)
            lap("lighting")
            self._blend(land, view, quality, visible)
            switches = ("HDR",) if quality.polished else ()
            self._wires.draw(view, switches)
            self._handheld.draw(view, camera, switches)
            lap("water")
            self._post.draw(view, camera, quality, target)
            lap("post")
        else:
            self.programs.fill(target, "inspect", view=VIEWS.index(view.look.view))
        land.reshaped.clear()
        self.gl.gc()

    def _find_visible(self, land: Land, camera: Camera) -> Visible:
        visible = find_visible(land, camera)
        if self.rehearsing:
            # Drivers finish compiling a program only when it first draws something.
            runs = [[slot, 0, 1] for slot in list(land.chunks)[:1]]
            return Visible([runs] * 4, visible.placements, [[0, 1]][: len(land.shown_tiles)])
        return visible

    def _resize(self, size: Size) -> None:
        self._gbuffer = GBuffer(self.gl, size)
        self._post = PostPass(self.programs, size, self._gbuffer.depth_copy)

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

    def _draw_sky(self, view: View, quality: Quality, size: Size) -> None:
        self.gl.enable_only(moderngl.NOTHING)
        cloudy = view.weather.cloud_cover > 0
        if cloudy:
            self._clouds.draw()
        shrink = min(quality.backdrop_shrink, max(size[1] // _FEWEST_BACKDROP_ROWS, 1))
        self._sky.draw(shrunk(size, shrink), quality.cloud_steps * cloudy)

    def _light(self, view: View, quality: Quality, day: Daytime) -> None:
        """The depth test sorts ground from sky, since software pays for both sides of a branch."""
        gl, scene = self.gl, self._post.scene(quality)
        gl.enable_only(moderngl.DEPTH_TEST)
        gl.depth_func = ">"
        self.programs.fill(scene, "light_ground", *_switches(view, quality))
        gl.depth_func = "<="
        self.programs.fill(scene, "light_sky", *_chosen(HDR=quality.polished, STARS=day.starry))
        gl.depth_func = "<"

    def _blend(self, land: Land, view: View, quality: Quality, visible: Visible) -> None:
        # From within a liquid it is the back of its surface that shows.
        culls = moderngl.NOTHING if view.immersion else moderngl.CULL_FACE
        self.gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST | culls)
        switches = *_switches(view, quality), *lattice_switches(view.lattice)
        program = self.programs.get("translucent", "translucent", *switches)
        runs = visible.runs[TRANSLUCENT][::-1]
        self.triangles += 2 * draw_runs(land, program, runs, visible.placements)


def _has_shadows(view: View, quality: Quality) -> bool:
    return quality.shadow_texels > 0 and view.look.view == "lit"


def _chosen(**switches: bool) -> list[str]:
    return [name for name, on in switches.items() if on]


def _switches(view: View, quality: Quality) -> list[str]:
    cloudy, foggy = view.weather.cloud_cover > 0, not is_round(view.lattice)
    return _chosen(
        HDR=quality.polished,
        SHADOWS=quality.shadow_texels > 0,
        MOVING_SHADOWS=quality.shadow_texels > 0 and bool(view.boxes),
        CLOUDS=cloudy,
        CLOUDS_AHEAD=cloudy and (foggy or veil(view, quality) > 0),
        FOG=foggy,
    ) + [f"POINT_LIGHTS {min(len(view.lights), MAX_LIGHTS)}"] * bool(view.lights)
