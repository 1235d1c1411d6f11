"""Draws one frame, pass by pass."""

from collections.abc import Callable
from concurrent.futures import Executor

import moderngl
import numpy as np

from planetcraft.content.arrays import Longs
from planetcraft.content.tiles import Textures
from planetcraft.render.camera import camera_for, rectangles_round
from planetcraft.render.frame import Frame, set_camera
from planetcraft.render.gl.arena import Allocation
from planetcraft.render.gl.batches import KINDS, TRANSLUCENT, batch_of
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.context import Rectangle, Size
from planetcraft.render.gl.gbuffer import GBuffer
from planetcraft.render.gl.programs import Programs, Rewrite, bind
from planetcraft.render.gl.tiles import tile_array
from planetcraft.render.gl.uniforms import MOON_RADIUS, FrameUniforms, prelude
from planetcraft.render.impostor import Impostor
from planetcraft.render.passes.atmosphere import AtmospherePass, Backdrop
from planetcraft.render.passes.aurora import draw_aurorae
from planetcraft.render.passes.cave_air import draw_cave_air
from planetcraft.render.passes.clouds import CloudPass, is_under_clouds
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.passes.glows import GlowPass
from planetcraft.render.passes.held_block import HeldBlockPass
from planetcraft.render.passes.lighting import (
    draw_translucent,
    features_of,
    land_switches,
    light_ground,
    light_sky,
)
from planetcraft.render.passes.lines import LinePass
from planetcraft.render.passes.post import PostPass
from planetcraft.render.passes.shadows import ShadowPass
from planetcraft.render.passes.signs import SignPass
from planetcraft.render.passes.weather import RainPass
from planetcraft.render.placement import set_lattice
from planetcraft.render.quality import QUALITY
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import Culler
from planetcraft.settings import VIEWS

_SMALL_POWER, _SMALL_OTHER = 64, 96  # sides that keep their kind down to the smallest bloom
Stopwatch = Callable[[str], None]
Pass = tuple[str, Callable[[Frame], None]]


class Renderer:
    def __init__(
        self, gl: moderngl.Context, worker: Executor | None = None, rewrite: Rewrite | None = None
    ) -> None:
        """With a `worker`, what is visible is found there, ahead of the frames that need it."""
        self._worker = worker
        self._culler: Culler | None = None
        self.gl, self._uniforms = gl, FrameUniforms(gl)
        self.programs = programs = Programs(gl, prelude(), rewrite)
        clouds = CloudPass(programs)
        self._atmosphere, self._impostor = (
            AtmospherePass(programs, clouds),
            Impostor(programs, clouds),
        )
        self._shadows, self._boxes = ShadowPass(programs), BoxBuffer(gl)
        self._held_block, self._lines = HeldBlockPass(programs), LinePass(programs)
        self._gbuffer, self._post = GBuffer(gl, (1, 1)), PostPass(programs, (1, 1))
        self._glows = GlowPass(programs)
        self._signs, self._rain = SignPass(gl), RainPass(programs)
        self._textures: Textures | None = None
        self.triangles = 0
        """Those of the last frame, shadows aside."""

    def draw(
        self,
        meshes: TerrainMeshes,
        view: View,
        target: moderngl.Framebuffer,
        stopwatch: Stopwatch | None = None,
        companion: TerrainMeshes | None = None,
    ) -> None:
        """A `stopwatch` is called as each pass finishes, which makes the GPU and CPU take turns.

        The view's companion shows only if it is given those meshes.
        """
        self._run(self._begin(meshes, view, target, companion), stopwatch)

    def _passes(self, frame: Frame) -> list[Pass]:
        lit: list[Pass] = [
            ("lighting", self._light),
            ("moon", self._lay_in_companion),
            ("water", self._blend),
            ("post", self._finish),
        ]
        return [
            ("culling", self._cull),
            *[("shadows", self._cast_shadows)] * frame.features.shadows,
            ("sky", self._draw_sky),
            ("geometry", self._draw_geometry),
            *(lit if frame.view.settings.view == "lit" else [("inspect", self._inspect)]),
        ]

    def warm_up(
        self, meshes: TerrainMeshes, view: View, target: moderngl.Framebuffer, quad: Allocation
    ) -> None:
        """Run every shader that `view` could need, on one quad, in a corner of `target`.

        A driver may compile a shader again for each format that it draws to, and for each side of
        a texture that is or is not a power of two. So the small frame matches a real one in both.
        """
        whole = target.viewport
        width, height = (_SMALL_POWER if it.bit_count() == 1 else _SMALL_OTHER for it in whole[2:])
        target.viewport = 0, 0, width, height
        self._atmosphere.forget()
        runs = np.array([(kind, 0, 0, 1, quad.pool, quad.first) for kind in range(KINDS)])
        self.programs.is_warming_up = True
        frame = self._begin(meshes, view, target, meshes, whole[2:], runs)
        frame.runs = runs
        self._run(frame)
        self.programs.is_warming_up = False
        self._atmosphere.forget()
        self._shadows.forget()
        self._impostor.forget()
        self._culler = None
        target.viewport = whole

    def _run(self, frame: Frame, stopwatch: Stopwatch | None = None) -> None:
        for name, draw in self._passes(frame):
            draw(frame)
            if stopwatch:
                self.gl.finish()
                stopwatch(name)
        frame.meshes.chunks.reshaped.clear()
        self.gl.gc()

    def _begin(
        self,
        meshes: TerrainMeshes,
        view: View,
        target: moderngl.Framebuffer,
        companion: TerrainMeshes | None,
        warms_up_for: Size | None = None,
        runs: Longs | None = None,
    ) -> Frame:
        """Fill in the uniform block, and bind the tiles."""
        size, quality, uniforms = (
            target.viewport[2:],
            QUALITY[view.settings.quality],
            self._uniforms,
        )
        if view.still:
            # A photo has time for finer clouds.
            quality = quality._replace(backdrop_shrink=quality.backdrop_shrink - 1)
        if size != self._gbuffer.size:
            self._gbuffer, self._post = GBuffer(self.gl, size), PostPass(self.programs, size)
        camera = camera_for(view, size)
        if self._impostor.refresh(companion, view, camera, size, runs):
            self._atmosphere.bind(view)
        set_camera(uniforms, view, camera, size)
        set_lattice(uniforms, view.lattice, view.eye)
        day = self._atmosphere.prepare(uniforms, view, camera, quality)
        features = features_of(view, quality, day.starry)
        if features.shadows:
            self._shadows.prepare(uniforms, meshes, view, camera, day, quality)
        uniforms.upload()
        self._bind_tiles(view.textures, blends_mipmaps=quality.polished)
        self._boxes.fill(view.boxes, view.eye)
        scene = self._post.scene(quality)
        return Frame(
            meshes, view, camera, quality, day, features, target, scene, size, warms_up_for
        )

    def _bind_tiles(self, textures: Textures, blends_mipmaps: bool) -> None:
        if textures is not self._textures:
            self._textures, self._tiles = textures, tile_array(self.gl, textures.pixels)
        mipmaps = (
            moderngl.NEAREST_MIPMAP_LINEAR if blends_mipmaps else moderngl.NEAREST_MIPMAP_NEAREST
        )
        self._tiles.filter = mipmaps, moderngl.NEAREST
        bind("tiles", self._tiles)

    def _cull(self, frame: Frame) -> None:
        meshes = frame.meshes
        if frame.warms_up_for:
            frame.batch = batch_of(frame.runs, meshes.arena.indices)
            return
        if self._culler is None or self._culler.meshes is not meshes:
            self._culler = Culler(meshes, self._worker)
        frame.runs, frame.batch = self._culler.cull(frame.camera)

    def _cast_shadows(self, frame: Frame) -> None:
        boxes = self._boxes if frame.features.moving_shadows else None
        self._shadows.draw(frame.meshes, frame.camera, frame.batch.paced, boxes)
        if frame.warms_up_for:
            self._shadows.warm_up(frame.meshes, frame.camera, frame.batch)

    def _draw_sky(self, frame: Frame) -> None:
        self._atmosphere.draw(frame, self._backdrops(frame))

    def _backdrops(self, frame: Frame) -> list[Backdrop]:
        return [(frame.features.cloud_march, None)]

    def _draw_geometry(self, frame: Frame) -> None:
        geometry = GeometryPass(self.programs, self._gbuffer.framebuffer, frame.meshes, frame.view)
        geometry.draw_land(frame.batch)
        geometry.draw_boxes(self._boxes)
        self._signs.draw(geometry, frame.view, self._tiles)
        self.triangles = geometry.triangles

    def _light(self, frame: Frame) -> None:
        self._bind_gbuffer(frame)
        light_ground(self.programs, frame.scene, frame.features)
        light_sky(self.programs, frame.scene, frame.features, self._discs(frame))

    def _lay_in_companion(self, frame: Frame) -> None:
        self._impostor.lay_in(frame, frame.scene)

    def _bind_gbuffer(self, frame: Frame) -> None:
        frame.scene.depth_mask = False
        self._gbuffer.bind(frame.scene)

    def _discs(self, frame: Frame) -> list[Rectangle]:
        if frame.warms_up_for:
            return [(0, 0, *frame.size)]
        ways = [frame.day.sun, *[frame.day.moon] * (frame.day.starry and not frame.view.companion)]
        return [
            it
            for way in ways
            for it in rectangles_round(frame.camera, frame.size, way, 1.2 * MOON_RADIUS)
        ]

    def _blend(self, frame: Frame, *more_switches: str) -> None:
        view, hdr = frame.view, ("HDR",) * frame.features.hdr
        # From the ground, aurorae are behind glass and are mirrored in water.
        is_low = is_under_clouds(view)
        if is_low:
            draw_aurorae(self.programs, frame, hdr)
        self._draw_translucent(frame, *more_switches)
        draw_cave_air(self.programs, frame)
        if not is_low:
            draw_aurorae(self.programs, frame, hdr)
        self._glows.draw(view, hdr)
        self._rain.draw(view, hdr)
        self._lines.draw(view, hdr)
        self._held_block.draw(view, frame.camera, hdr)

    def _draw_translucent(self, frame: Frame, *more_switches: str) -> None:
        switches = *land_switches(frame.features), *more_switches
        if frame.quality.reflections and frame.batch.calls[TRANSLUCENT]:
            self._post.bind_lit_scene(frame.quality)
            frame.scene.use()
            switches = *switches, "REFLECTIONS"
        draw_translucent(self.programs, frame.meshes, frame.view, switches, frame.batch)

    def _finish(self, frame: Frame) -> None:
        self._post.draw(frame.view, frame.camera, frame.quality, frame.target)

    def _inspect(self, frame: Frame) -> None:
        self._bind_gbuffer(frame)
        self.gl.enable_only(moderngl.NOTHING)
        self.programs.fill(frame.target, "inspect", view=VIEWS.index(frame.view.settings.view))
        self._impostor.lay_in(frame, frame.target)
