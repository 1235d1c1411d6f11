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
from planetcraft.render.context import Size, is_software
from planetcraft.render.culling import FAR, Visible, find_visible
from planetcraft.render.frame import MAX_LIGHTS, MOTION_PERIOD, Frame, prelude, relayed
from planetcraft.render.geometry import GeometryPass
from planetcraft.render.handheld import HandheldPass
from planetcraft.render.land import Land
from planetcraft.render.lighting import Needs, draw_light, draw_translucent, needs_of
from planetcraft.render.placement import set_lattice
from planetcraft.render.post import PostPass
from planetcraft.render.programs import Programs, bind
from planetcraft.render.pyramid import Pyramid
from planetcraft.render.quality import QUALITY, Quality
from planetcraft.render.regions import Regions, sorted_by_depth, unsorted
from planetcraft.render.shadows import ShadowPass
from planetcraft.render.sky import Daytime, SkyPass
from planetcraft.render.view import View
from planetcraft.render.wires import WirePass
from planetcraft.settings import VIEWS

_NEARBY = 40.0  # layers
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
        self.rehearsing = False
        software = is_software(gl.info["GL_RENDERER"])
        self.shortcuts = Shortcuts(sifts=software, fuses=software)

    @property
    def triangles(self) -> int:
        """In the last frame, shadows aside."""
        return self._geometry.triangles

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
        if size != self._geometry.gbuffer.size:
            self._resize(size)
        camera, needs = camera_for(view, size), needs_of(view, quality, self.shortcuts.fuses)
        day, geometry = self._prepare(land, view, camera, quality, needs), self._geometry
        self.gl.enable_only(moderngl.NOTHING)
        if needs.clouds:
            self._clouds.draw()
        self._sky.draw_table()
        visible = self._find_visible(land, camera)
        self._boxes.fill(view)
        lap("culling")
        if needs.shadows:
            self._shadows.draw(land, camera, visible.placements, self._boxes)
            lap("shadows")
        sifts = self.shortcuts.sifts and not (view.still or self.rehearsing)
        batch = geometry.begin(land, view, visible, needs.fused, sifts)
        lap("geometry")
        pyramid = geometry.pyramid(camera) if sifts else None
        regions = self._regions(view, camera, pyramid)
        # Sent now, so that it is drawn while the CPU sifts.
        self._sky.draw_backdrop(size, quality, needs, regions)
        lap("sky")
        if pyramid:
            batch = geometry.add_newly_seen(land, view, visible, needs.fused, pyramid)
            lap("sieve")
        geometry.add_boxes(self._boxes, view, needs.fused)
        geometry.gbuffer.bind()
        self.gl.enable_only(moderngl.NOTHING)
        if view.look.view == "lit":
            geometry.gbuffer.copy_to(self._post.plain_scene)
            draw_light(self.programs, self._post.scene(quality), needs, regions, day.starry)
            lap("lighting")
            draw_translucent(self.programs, land, view, needs, batch)
            switches = ("HDR",) * needs.hdr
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
            runs = [(kind, slot, 0, 1) for slot in list(land.chunks)[:1] for kind in range(FAR)]
            runs += [(FAR, 0, 0, 1)] * bool(land.shown_tiles)
            return visible._replace(runs=np.array(runs, np.int64).reshape(-1, 4))
        return visible

    def _regions(self, view: View, camera: Camera, pyramid: Pyramid | None) -> Regions:
        if pyramid is None:
            regions = unsorted(self._geometry.gbuffer.size)
            rehearsed = self.rehearsing and self.shortcuts.sifts
            return regions._replace(nearby=regions.distant) if rehearsed else regions
        reach = min(_NEARBY * camera.scale, clearance(view), 0.5 * view.look.view_distance)
        return sorted_by_depth(pyramid, reach / math.hypot(1, *camera.slopes))

    def _resize(self, size: Size) -> None:
        self._geometry, self._post = (
            GeometryPass(self.programs, size),
            PostPass(self.programs, size),
        )

    def _prepare(
        self, land: Land, view: View, camera: Camera, quality: Quality, needs: Needs
    ) -> Daytime:
        """Fill in the uniform block, and bind the tiles."""
        frame, (width, height) = self._frame, self._geometry.gbuffer.size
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
        return day
