"""Draws one frame, pass by pass."""

import math
from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.blocks import Blocks
from planetcraft.planet.vectors import scaled, subtract
from planetcraft.render.boxes import BoxBuffer
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.clouds import CloudPass, clearance
from planetcraft.render.context import Rectangle, Size, is_software
from planetcraft.render.culling import FAR, TRANSLUCENT, Batch, Visible, batch_of, find_visible
from planetcraft.render.frame import MAX_LIGHTS, MOON_RADIUS, MOTION_PERIOD, Frame, prelude, relayed
from planetcraft.render.gbuffer import GBuffer
from planetcraft.render.geometry import GeometryPass
from planetcraft.render.handheld import HandheldPass
from planetcraft.render.land import Land
from planetcraft.render.lighting import Needs, draw_light, draw_translucent, needs_of
from planetcraft.render.placement import set_lattice
from planetcraft.render.post import PostPass
from planetcraft.render.programs import Programs, bind
from planetcraft.render.pyramid import DepthReader
from planetcraft.render.quality import QUALITY, Quality
from planetcraft.render.regions import Regions, round_direction, sorted_by_depth, unsorted
from planetcraft.render.shadows import ShadowPass
from planetcraft.render.sieve import Sieve
from planetcraft.render.sky import Daytime, SkyPass
from planetcraft.render.view import View
from planetcraft.render.wires import WirePass
from planetcraft.settings import VIEWS

_NEARBY = 40.0  # layers
_QUADS_WORTH_A_CALL = 2000  # to a GPU
_SMALL_POWER, _SMALL_OTHER = 64, 96  # sides that keep their kind down to the smallest bloom
Stopwatch = Callable[[str], None]


class Shortcuts(NamedTuple):
    """Ways to the same picture that pay only on a software renderer."""

    sifts: bool  # on a GPU, waiting for the depths would cost more than the triangles
    fuses: bool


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
        self._showed_water = False
        self._rehearsed_size: Size | None = None
        software = is_software(gl.info["GL_RENDERER"])
        self.shortcuts = Shortcuts(sifts=software, fuses=software)
        self._sieve, self.triangles = Sieve(gl), 0
        """Those of the last frame, shadows aside."""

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
        land.backlog.quads = 0  # the last frame has been shown
        camera = camera_for(view, size)
        day, needs = self._prepare(land, view, camera, quality)
        # A fused frame can go straight to the window, unless a liquid has to look back at it.
        is_dry = not (view.immersion or self._showed_water)
        is_direct = needs.fused and target is self.gl.screen and is_dry
        scene = target if is_direct else self._post.scene(quality)

        visible = self._find_visible(land, camera)
        self._boxes.fill(view)
        lap("culling")
        if needs.shadows:
            boxes = self._boxes if needs.moving_shadows else None
            self._shadows.draw(land, camera, visible.placements, boxes)
            lap("shadows")
        surfaces = scene if needs.fused else self._gbuffer.framebuffer
        batch, regions = self._draw_surfaces(surfaces, land, view, camera, needs, visible, lap)
        scene.depth_mask, self._showed_water = False, bool(batch.runs[TRANSLUCENT])
        if not needs.fused:
            self._gbuffer.bind(self._post.plain_scene)
        elif self._showed_water or view.immersion:
            self._gbuffer.bind_from(scene)
        if view.look.view == "lit":
            draw_light(self.programs, scene, needs, regions, self._discs(camera, day))
            lap("lighting")
            draw_translucent(self.programs, land, view, needs, batch)
            self._wires.draw(view, ("HDR",) * needs.hdr)
            self._handheld.draw(view, camera, ("HDR",) * needs.hdr)
            lap("water")
            if not is_direct:
                self._post.draw(view, camera, quality, target)
                lap("post")
        else:
            self.gl.enable_only(moderngl.NOTHING)
            self.programs.fill(target, "inspect", view=VIEWS.index(view.look.view))
        land.reshaped.clear()
        self.gl.gc()

    def rehearse(self, land: Land, view: View, target: moderngl.Framebuffer) -> None:
        """Run every shader that `view` could need, whatever is in sight, in a corner of `target`.

        llvmpipe compiles a shader again for each format that it draws to, and for each side of a
        texture that is or is not a power of two. So the small frame must match a real one in both.
        """
        whole = target.viewport
        self._rehearsed_size = whole[2:]
        width, height = (_SMALL_POWER if it.bit_count() == 1 else _SMALL_OTHER for it in whole[2:])
        target.viewport = 0, 0, width, height
        for showed_water in (True, False) if self.shortcuts.fuses else (False,):
            self._showed_water = showed_water
            self.draw(land, view, target)
        target.viewport, self._rehearsed_size = whole, None

    def _find_visible(self, land: Land, camera: Camera) -> Visible:
        visible = find_visible(land, camera, 0 if self.shortcuts.sifts else _QUADS_WORTH_A_CALL)
        if self._rehearsed_size:
            # Drivers finish compiling a program only when it first draws something.
            runs = [(kind, slot, 0, 1) for slot in list(land.chunks)[:1] for kind in range(FAR)]
            runs += [(FAR, 0, 0, 1)] * bool(land.shown_tiles)
            return visible._replace(runs=np.array(runs, np.int64).reshape(-1, 4))
        return visible

    def _draw_sky(self, view: View, needs: Needs, regions: Regions) -> None:
        self.gl.enable_only(moderngl.NOTHING)
        if needs.clouds:
            self._clouds.draw()
        self._sky.draw_table()
        screen = self._rehearsed_size or self._gbuffer.size
        self._sky.draw_backdrop(screen, QUALITY[view.look.quality], needs, regions)

    def _draw_surfaces(
        self,
        target: moderngl.Framebuffer,
        land: Land,
        view: View,
        camera: Camera,
        needs: Needs,
        visible: Visible,
        lap: Stopwatch,
    ) -> tuple[Batch, Regions]:
        """The geometry, and the backdrop behind it. The batch has the translucent quads."""
        geometry = GeometryPass(self.programs, target, land, view, needs.fused)
        size, sifts = self._gbuffer.size, self.shortcuts.sifts and not view.still
        if sifts and not self._rehearsed_size:
            geometry.draw_land(self._sieve.seen_before(land, visible))
            lap("geometry")
            pyramid = self._depths.read(target, camera)
            reach = min(_NEARBY * camera.scale, clearance(view), 0.5 * view.look.view_distance)
            regions = sorted_by_depth(pyramid, reach / math.hypot(1, *camera.slopes))
            # Sent now, so that it is drawn while the CPU sifts. Until now, fused land has taken
            # its haze from the last frame's sky.
            self._draw_sky(view, needs, regions)
            lap("sky")
            batch, last_pass = self._sieve.newly_seen(land, visible, pyramid), "sieve"
        else:
            regions = unsorted(size)
            regions.nearby.extend(regions.distant * sifts)  # only to rehearse it
            self._draw_sky(view, needs, regions)
            lap("sky")
            batch, last_pass = batch_of(visible.runs, land.indices, visible.placements), "geometry"
        geometry.draw_land(batch)
        geometry.draw_boxes(self._boxes)
        self.triangles = geometry.triangles
        lap(last_pass)
        return batch, regions

    def _discs(self, camera: Camera, day: Daytime) -> list[Rectangle]:
        size = self._gbuffer.size
        if self._rehearsed_size:
            return [(0, 0, *size)]
        bodies = [day.sun, *[scaled(day.sun, -1.0)] * day.starry]
        return [
            it for way in bodies for it in round_direction(camera, size, way, 1.2 * MOON_RADIUS)
        ]

    def _resize(self, size: Size) -> None:
        self._gbuffer, self._depths = GBuffer(self.gl, size), DepthReader(size)
        self._post = PostPass(self.programs, size)

    def _prepare(
        self, land: Land, view: View, camera: Camera, quality: Quality
    ) -> tuple[Daytime, Needs]:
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
        needs = needs_of(view, quality, day.starry, self.shortcuts.fuses)
        if needs.clouds:
            self._clouds.prepare(frame, view, quality)
        if needs.shadows:
            self._shadows.prepare(frame, land, view, camera, day, quality)
        frame.upload()
        mipmaps = (
            moderngl.NEAREST_MIPMAP_LINEAR if quality.polished else moderngl.NEAREST_MIPMAP_NEAREST
        )
        self._tiles.filter = mipmaps, moderngl.NEAREST
        bind("tiles", self._tiles)
        return day, needs
