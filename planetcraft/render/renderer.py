"""Draws one frame, pass by pass."""

from collections.abc import Callable

import moderngl
import numpy as np

from planetcraft.content.tiles import Textures
from planetcraft.planet.vectors import scaled
from planetcraft.render.camera import camera_for, rectangles_round
from planetcraft.render.frame import Frame, set_camera
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.context import Rectangle, Size
from planetcraft.render.gl.gbuffer import GBuffer
from planetcraft.render.gl.programs import Programs, Rewrite, bind
from planetcraft.render.gl.uniforms import MOON_RADIUS, FrameUniforms, prelude
from planetcraft.render.passes.clouds import CloudPass
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.passes.held_block import HeldBlockPass
from planetcraft.render.passes.lighting import (
    draw_translucent,
    features_of,
    light_ground,
    light_sky,
)
from planetcraft.render.passes.lines import LinePass
from planetcraft.render.passes.post import PostPass
from planetcraft.render.passes.shadows import ShadowPass
from planetcraft.render.passes.signs import SignPass
from planetcraft.render.passes.sky import SkyPass
from planetcraft.render.placement import set_lattice
from planetcraft.render.quality import QUALITY
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import FAR, batch_of, find_visible
from planetcraft.settings import VIEWS

_QUADS_WORTH_A_CALL = 2000
_SMALL_POWER, _SMALL_OTHER = 64, 96  # sides that keep their kind down to the smallest bloom
Stopwatch = Callable[[str], None]
Pass = tuple[str, Callable[[Frame], None]]


class Renderer:
    def __init__(self, gl: moderngl.Context, rewrite: Rewrite | None = None) -> None:
        self.gl, self._uniforms = gl, FrameUniforms(gl)
        self.programs = programs = Programs(gl, prelude(), rewrite)
        self._sky, self._clouds = SkyPass(programs), CloudPass(programs)
        self._shadows, self._boxes = ShadowPass(programs), BoxBuffer(gl)
        self._held_block, self._lines = HeldBlockPass(programs), LinePass(programs)
        self._gbuffer, self._post = GBuffer(gl, (1, 1)), PostPass(programs, (1, 1))
        self._signs = SignPass(gl)
        self._textures: Textures | None = None
        self.triangles = 0
        """Those of the last frame, shadows aside."""

    def draw(
        self,
        meshes: TerrainMeshes,
        view: View,
        target: moderngl.Framebuffer,
        stopwatch: Stopwatch | None = None,
    ) -> None:
        """A `stopwatch` is called as each pass finishes, which makes the GPU and CPU take turns."""
        self._run(self._begin(meshes, view, target), stopwatch)

    def _passes(self, frame: Frame) -> list[Pass]:
        lit: list[Pass] = [
            ("lighting", self._light),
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

    def warm_up(self, meshes: TerrainMeshes, view: View, target: moderngl.Framebuffer) -> None:
        """Run every shader that `view` could need, whatever is in sight, in a corner of `target`.

        A driver may compile a shader again for each format that it draws to, and for each side of
        a texture that is or is not a power of two. So the small frame matches a real one in both.
        """
        whole = target.viewport
        width, height = (_SMALL_POWER if it.bit_count() == 1 else _SMALL_OTHER for it in whole[2:])
        target.viewport = 0, 0, width, height
        self._run(self._begin(meshes, view, target, warms_up_for=whole[2:]))
        target.viewport = whole

    def _run(self, frame: Frame, stopwatch: Stopwatch | None = None) -> None:
        for name, draw in self._passes(frame):
            draw(frame)
            if stopwatch:
                self.gl.finish()
                stopwatch(name)
        frame.meshes.reshaped.clear()
        self.gl.gc()

    def _begin(
        self,
        meshes: TerrainMeshes,
        view: View,
        target: moderngl.Framebuffer,
        warms_up_for: Size | None = None,
    ) -> Frame:
        """Fill in the uniform block, and bind the tiles."""
        size, quality, uniforms = (
            target.viewport[2:],
            QUALITY[view.settings.quality],
            self._uniforms,
        )
        if size != self._gbuffer.size:
            self._gbuffer, self._post = GBuffer(self.gl, size), PostPass(self.programs, size)
        camera = camera_for(view, size)
        set_camera(uniforms, view, camera, size)
        set_lattice(uniforms, view.lattice, view.eye)
        day = self._sky.prepare(uniforms, view, camera)
        features = features_of(view, quality, day.starry)
        if features.clouds:
            self._clouds.prepare(uniforms, view, quality)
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
            self._textures, (count, height, width, _) = textures, textures.pixels.shape
            self._tiles = self.gl.texture_array((width, height, count), 4, textures.pixels)
            self._tiles.build_mipmaps()
            self._tiles.repeat_x = self._tiles.repeat_y = False
        mipmaps = (
            moderngl.NEAREST_MIPMAP_LINEAR if blends_mipmaps else moderngl.NEAREST_MIPMAP_NEAREST
        )
        self._tiles.filter = mipmaps, moderngl.NEAREST
        bind("tiles", self._tiles)

    def _cull(self, frame: Frame, longest_gap: int = _QUADS_WORTH_A_CALL) -> None:
        meshes = frame.meshes
        frame.visible = find_visible(meshes, frame.camera, longest_gap)
        if frame.warms_up_for:
            # Drivers finish compiling a program only when it first draws something.
            runs = [(kind, slot, 0, 1) for slot in list(meshes.chunks)[:1] for kind in range(FAR)]
            runs += [(FAR, 0, 0, 1)] * bool(meshes.shown_tiles)
            frame.visible = frame.visible._replace(runs=np.array(runs, np.int64).reshape(-1, 4))
        frame.batch = batch_of(frame.visible.runs, meshes.indices, frame.visible.placements)

    def _cast_shadows(self, frame: Frame) -> None:
        boxes = self._boxes if frame.features.moving_shadows else None
        self._shadows.draw(frame.meshes, frame.camera, frame.batch, boxes)

    def _draw_sky(self, frame: Frame) -> None:
        self._draw_sky_tables(frame)
        self._draw_backdrop(frame, frame.features.clouds)

    def _draw_sky_tables(self, frame: Frame) -> None:
        self.gl.enable_only(moderngl.NOTHING)
        if frame.features.clouds:
            self._clouds.draw()
        self._sky.draw_table()

    def _draw_backdrop(
        self, frame: Frame, clouds: bool, within: list[Rectangle] | None = None
    ) -> None:
        screen = frame.warms_up_for or frame.size
        self._sky.draw_backdrop(screen, frame.quality, frame.features.stars, clouds, within)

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

    def _bind_gbuffer(self, frame: Frame) -> None:
        frame.scene.depth_mask = False
        self._gbuffer.bind(self._post.plain_scene)

    def _discs(self, frame: Frame) -> list[Rectangle]:
        if frame.warms_up_for:
            return [(0, 0, *frame.size)]
        ways = [frame.day.sun, *[scaled(frame.day.sun, -1.0)] * frame.day.starry]
        return [
            it
            for way in ways
            for it in rectangles_round(frame.camera, frame.size, way, 1.2 * MOON_RADIUS)
        ]

    def _blend(self, frame: Frame, *more_switches: str) -> None:
        view, hdr = frame.view, ("HDR",) * frame.features.hdr
        switches = *frame.features.switches(), *more_switches
        draw_translucent(self.programs, frame.meshes, view, switches, frame.batch)
        self._lines.draw(view, hdr)
        self._held_block.draw(view, frame.camera, hdr)

    def _finish(self, frame: Frame) -> None:
        self._post.draw(frame.view, frame.camera, frame.quality, frame.target)

    def _inspect(self, frame: Frame) -> None:
        self._bind_gbuffer(frame)
        self.gl.enable_only(moderngl.NOTHING)
        self.programs.fill(frame.target, "inspect", view=VIEWS.index(frame.view.settings.view))
