"""The renderer's passes, rearranged for a device on which every triangle and pixel costs."""

import math
from concurrent.futures import Executor

import moderngl

from planetcraft.render.device import DeviceProfile
from planetcraft.render.frame import Frame
from planetcraft.render.gl.arena import Allocation
from planetcraft.render.gl.batches import TRANSLUCENT
from planetcraft.render.passes.atmosphere import Backdrop
from planetcraft.render.passes.clouds import clearance
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.passes.lighting import land_switches, light_ground, light_sky
from planetcraft.render.renderer import Pass, Renderer
from planetcraft.render.software.depth_pyramid import DepthReader
from planetcraft.render.software.fused import SceneCopy, can_fuse
from planetcraft.render.software.occlusion import OcclusionCuller
from planetcraft.render.software.regions import Regions, sorted_by_depth
from planetcraft.render.software.relay import relayed
from planetcraft.render.software.throttle import DrawThrottle
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View

_NEARBY = 40.0  # layers


class SoftwareRenderer(Renderer):
    def __init__(
        self, gl: moderngl.Context, profile: DeviceProfile, worker: Executor | None = None
    ) -> None:
        super().__init__(gl, worker, relayed if profile.relays_uniforms else None)
        self.profile, self._occlusion = profile, OcclusionCuller(gl)
        self._depths = DepthReader((1, 1))
        self._copy: SceneCopy | None = None
        self._showed_water = False
        # Of the frame that is being drawn.
        self._fused: tuple[str, ...] = ()
        self._regions = Regions([], [], [])

    def _passes(self, frame: Frame) -> list[Pass]:
        view, profile = frame.view, self.profile
        fuses = profile.fuses_lighting and can_fuse(view, frame.features)
        self._fused, passes = ("FUSED",) * fuses, super()._passes(frame)
        # A fused frame can go straight to the window, unless a liquid has to look back at it.
        if fuses and frame.target is self.gl.screen and not (view.immersion or self._showed_water):
            frame.scene, passes = frame.target, [it for it in passes if it[0] != "post"]
        whole = [(0, 0, *frame.size)]
        culls = profile.culls_occluded and not view.still
        self._regions = Regions(whole * bool(culls and frame.warms_up_for), whole, whole)
        if culls and not frame.warms_up_for:
            # The sky is sent in between, so that it is drawn while the CPU tests quads. Until
            # then, fused land takes its haze from the last frame's sky.
            sky = [name for name, _ in passes].index("sky")
            passes[sky : sky + 2] = [
                ("geometry", self._draw_seen_before),
                ("sky", self._draw_sorted_sky),
                ("occlusion", self._draw_newly_seen),
            ]
        return passes

    def warm_up(
        self, meshes: TerrainMeshes, view: View, target: moderngl.Framebuffer, quad: Allocation
    ) -> None:
        self._showed_water = True
        super().warm_up(meshes, view, target, quad)
        # Without water, a fused frame is drawn to another target.
        if self._fused:
            self._showed_water = False
            super().warm_up(meshes, view, target, quad)

    def _cull(self, frame: Frame) -> None:
        super()._cull(frame)
        if self.profile.throttles_draws:
            frame.batch = frame.batch._replace(paced=DrawThrottle(self.gl).paced)

    def _draw_seen_before(self, frame: Frame) -> None:
        self._begin_geometry(frame)
        batch = self._occlusion.seen_before(frame.meshes, frame.runs)
        self._geometry.draw_land(batch._replace(paced=frame.batch.paced))

    def _draw_sorted_sky(self, frame: Frame) -> None:
        camera, view = frame.camera, frame.view
        if self._depths.size != frame.size:
            self._depths = DepthReader(frame.size)
        self._pyramid = self._depths.read(self._surfaces(frame), camera)
        reach = min(_NEARBY * camera.scale, clearance(view), 0.5 * view.settings.view_distance)
        self._regions = sorted_by_depth(self._pyramid, reach / math.hypot(1, *camera.slopes))
        self._draw_sky(frame)

    def _draw_newly_seen(self, frame: Frame) -> None:
        batch = self._occlusion.newly_seen(frame.meshes, frame.camera, self._pyramid)
        frame.batch = batch._replace(paced=frame.batch.paced)
        self._end_geometry(frame)

    def _backdrops(self, frame: Frame) -> list[Backdrop]:
        """Clouds are marched only where they could show."""
        features, (nearby, distant, sky) = frame.features, self._regions
        cloudy = distant if features.clouds_ahead else sky
        # Land that is lit by the pixel needs the haze everywhere.
        needs_haze = not features.cloud_march or (nearby + distant != cloudy and not self._fused)
        return [*[(False, None)] * needs_haze, *[(True, cloudy)] * features.cloud_march]

    def _draw_geometry(self, frame: Frame) -> None:
        self._begin_geometry(frame)
        self._end_geometry(frame)

    def _surfaces(self, frame: Frame) -> moderngl.Framebuffer:
        return frame.scene if self._fused else self._gbuffer.framebuffer

    def _begin_geometry(self, frame: Frame) -> None:
        self._geometry = GeometryPass(
            self.programs, self._surfaces(frame), frame.meshes, frame.view, self._fused
        )

    def _end_geometry(self, frame: Frame) -> None:
        self._geometry.draw_land(frame.batch)
        self._geometry.draw_boxes(self._boxes)
        self._signs.draw(self._geometry, frame.view, self._tiles)
        self.triangles = self._geometry.triangles
        self._showed_water = bool(frame.batch.calls[TRANSLUCENT])

    def _light(self, frame: Frame) -> None:
        programs, scene, features = self.programs, frame.scene, frame.features
        scene.depth_mask = False
        if not self._fused:
            self._bind_gbuffer(frame)
            self.gl.enable_only(moderngl.NOTHING)
            nearby = land_switches(features._replace(clouds_ahead=False, far_land=False))
            programs.fill(scene, "software/light_nearby", *nearby, within=self._regions.nearby)
            light_ground(programs, scene, features, self._regions.distant)
        elif self._showed_water or frame.view.immersion:
            if self._copy is None or self._copy.size != frame.size:
                self._copy = SceneCopy(self.gl, frame.size)
            self._copy.bind_from(scene)
        light_sky(programs, scene, features, self._discs(frame), self._regions.sky)

    def _blend(self, frame: Frame, *more_switches: str) -> None:
        super()._blend(frame, *more_switches, *self._fused)
