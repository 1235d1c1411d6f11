"""Draws one frame, pass by pass."""

import math
from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np

from planetcraft.content.blocks import Blocks
from planetcraft.planet.vectors import scaled, subtract
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.context import Rectangle, Size, is_software
from planetcraft.render.gl.gbuffer import GBuffer
from planetcraft.render.gl.programs import Programs, bind
from planetcraft.render.gl.uniforms import (
    MAX_LIGHTS,
    MOON_RADIUS,
    MOTION_PERIOD,
    Frame,
    prelude,
    relayed,
)
from planetcraft.render.passes.clouds import CloudPass, clearance
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.passes.held_block import HeldBlockPass
from planetcraft.render.passes.lighting import (
    ShaderFeatures,
    draw_light,
    draw_translucent,
    features_of,
)
from planetcraft.render.passes.lines import LinePass
from planetcraft.render.passes.post import PostPass
from planetcraft.render.passes.shadows import ShadowPass
from planetcraft.render.passes.sky import Daytime, SkyPass
from planetcraft.render.placement import set_lattice
from planetcraft.render.quality import QUALITY, Quality
from planetcraft.render.software.depth_pyramid import DepthReader
from planetcraft.render.software.occlusion import OcclusionCuller
from planetcraft.render.software.regions import Regions, round_direction, sorted_by_depth, unsorted
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import (
    FAR,
    TRANSLUCENT,
    Batch,
    Visible,
    batch_of,
    find_visible,
)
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
        self._held_block, self._lines = (
            HeldBlockPass(self.programs, blocks.table),
            LinePass(self.programs),
        )
        self._resize((1, 1))
        self._showed_water = False
        self._warm_up_size: Size | None = None
        software = is_software(gl.info["GL_RENDERER"])
        self.shortcuts = Shortcuts(sifts=software, fuses=software)
        self._occlusion, self.triangles = OcclusionCuller(gl), 0
        """Those of the last frame, shadows aside."""

    def use_tiles(self, blocks: Blocks) -> None:
        if blocks is not self._painted_with:
            self._painted_with, (count, height, width, _) = blocks, blocks.tiles.shape
            self._tiles = self.gl.texture_array((width, height, count), 4, blocks.tiles)
            self._tiles.build_mipmaps()
            self._tiles.repeat_x = self._tiles.repeat_y = False

    def draw(
        self,
        meshes: TerrainMeshes,
        view: View,
        target: moderngl.Framebuffer,
        stopwatch: Stopwatch | None = None,
    ) -> None:
        """A `stopwatch` is called as each pass finishes, which makes the GPU and CPU take turns."""

        def lap(name: str) -> None:
            if stopwatch:
                self.gl.finish()
                stopwatch(name)

        size, quality = (target.viewport[2], target.viewport[3]), QUALITY[view.settings.quality]
        if size != self._gbuffer.size:
            self._resize(size)
        meshes.throttle.quads = 0  # the last frame has been shown
        camera = camera_for(view, size)
        day, features = self._prepare(meshes, view, camera, quality)
        # A fused frame can go straight to the window, unless a liquid has to look back at it.
        is_dry = not (view.immersion or self._showed_water)
        is_direct = features.fused and target is self.gl.screen and is_dry
        scene = target if is_direct else self._post.scene(quality)

        visible = self._find_visible(meshes, camera)
        self._boxes.fill(view)
        lap("culling")
        if features.shadows:
            boxes = self._boxes if features.moving_shadows else None
            self._shadows.draw(meshes, camera, visible.placements, boxes)
            lap("shadows")
        surfaces = scene if features.fused else self._gbuffer.framebuffer
        batch, regions = self._draw_surfaces(surfaces, meshes, view, camera, features, visible, lap)
        scene.depth_mask, self._showed_water = False, bool(batch.runs[TRANSLUCENT])
        if not features.fused:
            self._gbuffer.bind(self._post.plain_scene)
        elif self._showed_water or view.immersion:
            self._gbuffer.bind_from(scene)
        if view.settings.view == "lit":
            draw_light(self.programs, scene, features, regions, self._discs(camera, day))
            lap("lighting")
            draw_translucent(self.programs, meshes, view, features, batch)
            self._lines.draw(view, ("HDR",) * features.hdr)
            self._held_block.draw(view, camera, ("HDR",) * features.hdr)
            lap("water")
            if not is_direct:
                self._post.draw(view, camera, quality, target)
                lap("post")
        else:
            self.gl.enable_only(moderngl.NOTHING)
            self.programs.fill(target, "inspect", view=VIEWS.index(view.settings.view))
        meshes.reshaped.clear()
        self.gl.gc()

    def warm_up_shaders(
        self, meshes: TerrainMeshes, view: View, target: moderngl.Framebuffer
    ) -> None:
        """Run every shader that `view` could need, whatever is in sight, in a corner of `target`.

        llvmpipe compiles a shader again for each format that it draws to, and for each side of a
        texture that is or is not a power of two. So the small frame must match a real one in both.
        """
        whole = target.viewport
        self._warm_up_size = whole[2:]
        width, height = (_SMALL_POWER if it.bit_count() == 1 else _SMALL_OTHER for it in whole[2:])
        target.viewport = 0, 0, width, height
        for showed_water in (True, False) if self.shortcuts.fuses else (False,):
            self._showed_water = showed_water
            self.draw(meshes, view, target)
        target.viewport, self._warm_up_size = whole, None

    def _find_visible(self, meshes: TerrainMeshes, camera: Camera) -> Visible:
        visible = find_visible(meshes, camera, 0 if self.shortcuts.sifts else _QUADS_WORTH_A_CALL)
        if self._warm_up_size:
            # Drivers finish compiling a program only when it first draws something.
            runs = [(kind, slot, 0, 1) for slot in list(meshes.chunks)[:1] for kind in range(FAR)]
            runs += [(FAR, 0, 0, 1)] * bool(meshes.shown_tiles)
            return visible._replace(runs=np.array(runs, np.int64).reshape(-1, 4))
        return visible

    def _draw_sky(self, view: View, features: ShaderFeatures, regions: Regions) -> None:
        self.gl.enable_only(moderngl.NOTHING)
        if features.clouds:
            self._clouds.draw()
        self._sky.draw_table()
        screen = self._warm_up_size or self._gbuffer.size
        self._sky.draw_backdrop(screen, QUALITY[view.settings.quality], features, regions)

    def _draw_surfaces(
        self,
        target: moderngl.Framebuffer,
        meshes: TerrainMeshes,
        view: View,
        camera: Camera,
        features: ShaderFeatures,
        visible: Visible,
        lap: Stopwatch,
    ) -> tuple[Batch, Regions]:
        """The geometry, and the backdrop behind it. The batch has the translucent quads."""
        geometry = GeometryPass(self.programs, target, meshes, view, features.fused)
        size, sifts = self._gbuffer.size, self.shortcuts.sifts and not view.still
        if sifts and not self._warm_up_size:
            geometry.draw_land(self._occlusion.seen_before(meshes, visible))
            lap("geometry")
            pyramid = self._depths.read(target, camera)
            reach = min(_NEARBY * camera.scale, clearance(view), 0.5 * view.settings.view_distance)
            regions = sorted_by_depth(pyramid, reach / math.hypot(1, *camera.slopes))
            # Sent now, so that it is drawn while the CPU sifts. Until now, fused land has taken
            # its haze from the last frame's sky.
            self._draw_sky(view, features, regions)
            lap("sky")
            batch, last_pass = self._occlusion.newly_seen(meshes, visible, pyramid), "sieve"
        else:
            regions = unsorted(size)
            regions.nearby.extend(regions.distant * sifts)  # only to rehearse it
            self._draw_sky(view, features, regions)
            lap("sky")
            batch, last_pass = (
                batch_of(visible.runs, meshes.indices, visible.placements),
                "geometry",
            )
        geometry.draw_land(batch)
        geometry.draw_boxes(self._boxes)
        self.triangles = geometry.triangles
        lap(last_pass)
        return batch, regions

    def _discs(self, camera: Camera, day: Daytime) -> list[Rectangle]:
        size = self._gbuffer.size
        if self._warm_up_size:
            return [(0, 0, *size)]
        bodies = [day.sun, *[scaled(day.sun, -1.0)] * day.starry]
        return [
            it for way in bodies for it in round_direction(camera, size, way, 1.2 * MOON_RADIUS)
        ]

    def _resize(self, size: Size) -> None:
        self._gbuffer, self._depths = GBuffer(self.gl, size), DepthReader(size)
        self._post = PostPass(self.programs, size)

    def _prepare(
        self, meshes: TerrainMeshes, view: View, camera: Camera, quality: Quality
    ) -> tuple[Daytime, ShaderFeatures]:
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
            occlusion=0.0 if view.settings.view == "albedo" else 0.42,
            seconds=view.seconds % MOTION_PERIOD,
            phase=np.mod(view.eye, MOTION_PERIOD),
            motion_scale=min(camera.scale, 1.0),
            eye_light=view.eye_light,
            light_places=places.ravel(),
            light_colors=colors.ravel(),
        )
        set_lattice(frame, view.lattice, view.eye)
        day = self._sky.prepare(frame, view, camera)
        features = features_of(view, quality, day.starry, self.shortcuts.fuses)
        if features.clouds:
            self._clouds.prepare(frame, view, quality)
        if features.shadows:
            self._shadows.prepare(frame, meshes, view, camera, day, quality)
        frame.upload()
        mipmaps = (
            moderngl.NEAREST_MIPMAP_LINEAR if quality.polished else moderngl.NEAREST_MIPMAP_NEAREST
        )
        self._tiles.filter = mipmaps, moderngl.NEAREST
        bind("tiles", self._tiles)
        return day, features
