"""Draws the other body in the sky.

It goes through the same passes as the land underfoot, with its own sun, air and clouds, into a
picture about as large as it looks. That is laid into the scene at its true depth, and is made again
only when it has visibly changed. So a moon in view costs most frames one quad.
"""

import math
from typing import NamedTuple

import moderngl

from planetcraft.content.arrays import Longs
from planetcraft.planet.lattice import altitude_from_layer
from planetcraft.planet.noise import mix
from planetcraft.planet.places import east_and_north
from planetcraft.planet.sun import heavens
from planetcraft.planet.vectors import Vector, cross, dot, length, leveled, scaled, subtract, unit
from planetcraft.render.camera import Camera, camera_for
from planetcraft.render.frame import Frame, set_camera
from planetcraft.render.gl.batches import batch_of
from planetcraft.render.gl.context import Size, Target
from planetcraft.render.gl.gbuffer import GBuffer
from planetcraft.render.gl.programs import Programs, bind, uniform
from planetcraft.render.gl.uniforms import FrameUniforms
from planetcraft.render.passes.atmosphere import AtmospherePass
from planetcraft.render.passes.aurora import draw_aurorae, top_of_aurorae
from planetcraft.render.passes.clouds import CloudPass
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.passes.lighting import features_of, light_ground
from planetcraft.render.placement import set_lattice
from planetcraft.render.quality import QUALITY
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import FAIR, Companion, View
from planetcraft.render.visibility.culling import Culler
from planetcraft.settings import VIEWS

# None is a power of two, for which a driver might compile the shaders again.
_SIDES = (96, 144, 216, 324, 486, 729, 1092)
# A small picture has two texels to a pixel, which keeps a moon's craters crisp.
_SUPERSAMPLED_UP_TO = 216
_PAST_NEAR_PLANE = 3.4
_RIM = 1.13  # in radii
# It is made again after turning by so many texels (more while out of view), or after a wait.
_UNSEEN_SHIFT, _OUT_OF_VIEW, _LONGEST_WAIT = 0.5, 16.0, 4.0
# An eye under the air is used to the night, or has the day's sky to see it through.
_GAIN_FROM_THE_GROUND = 2.3


class Sighting(NamedTuple):
    """From the eye, in the view's axes."""

    offset: Vector  # to its centre
    half_angle: float
    side: int
    is_in_view: bool


class _Picture(NamedTuple):
    """What it was made for, in the other body's axes."""

    bearing: Vector
    sun: Vector
    right: Vector
    half_angle: float
    seconds: float
    content: tuple[object, ...]


class Impostor:
    def __init__(self, programs: Programs, clouds: CloudPass) -> None:
        self._programs, self._clouds, self._uniforms = programs, clouds, FrameUniforms(programs.gl)
        self._atmosphere = AtmospherePass(programs, clouds)
        self._culler: Culler | None = None
        self._picture: _Picture | None = None
        self._sighting: Sighting | None = None
        self._gbuffer = GBuffer(programs.gl, (1, 1))

    def forget(self) -> None:
        self._picture = None
        self._atmosphere.forget()

    def refresh(
        self,
        meshes: TerrainMeshes | None,
        view: View,
        camera: Camera,
        size: Size,
        runs: Longs | None = None,
    ) -> bool:
        """Return whether it drew, which leaves its own uniforms and textures bound.

        `runs` stand in for the meshes' own, to warm up the shaders.
        """
        self._sighting = None
        if not (meshes and (companion := view.companion)):
            return False
        self._sighting = sighting = sight(companion, camera, size)
        if view.still and not sighting.is_in_view:
            return False
        inward = companion.placement.inverse()
        eye, sun = (
            inward.point(view.eye),
            heavens(companion.lattice, view.hour, companion.from_planet)[0],
        )
        content = id(meshes), meshes.revision, view.settings, id(view.textures)
        wanted = _Picture(
            unit(eye),
            sun,
            east_and_north(companion.lattice, eye)[0],
            sighting.half_angle,
            view.seconds,
            content,
        )
        if not (view.still or runs is not None or self._is_outdated(wanted, sighting, companion)):
            return False
        self._picture = wanted
        self._resize(_SIDES[0] if runs is not None else sighting.side)
        self._draw(meshes, _view_of(companion, view, eye, wanted), wanted.half_angle, runs)
        return True

    def lay_in(self, frame: Frame, target: moderngl.Framebuffer) -> None:
        """After the sky is lit."""
        view, sighting, gl = frame.view, self._sighting, self._programs.gl
        if not (
            sighting
            and (sighting.is_in_view or frame.warms_up_for)
            and self._picture
            and view.companion
        ):
            return
        is_lit, offset, airglow = view.settings.view == "lit", sighting.offset, frame.day.airglow
        switches = ("HDR",) * frame.features.hdr if is_lit else ("INSPECT",)
        program = self._programs.get("impostor", "impostor", *switches)
        # The near plane moves out with altitude, and may pass a moon that is close by.
        gaze, distance = unit(offset), max(length(offset), _PAST_NEAR_PLANE * frame.camera.near)
        reach = distance * math.tan(sighting.half_angle)
        right = unit(leveled(view.companion.placement.direction(self._picture.right), gaze))
        uniform(program, "square").value = (
            *scaled(right, reach),
            *scaled(cross(right, gaze), reach),
            *scaled(gaze, distance),
        )
        if is_lit:
            is_nearer = length(offset) < length(view.eye)
            uniform(program, "look").value = (
                mix(1, _GAIN_FROM_THE_GROUND, airglow),
                airglow,
                is_nearer,
            )
        bind("source", self._target.texture)
        target.use()
        gl.enable_only(moderngl.BLEND | moderngl.DEPTH_TEST * is_lit)
        gl.depth_func, gl.blend_func = "<=", (moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA)
        self._programs.without_vertices(program).render(moderngl.TRIANGLE_STRIP, 4)
        gl.depth_func, gl.blend_func = "<", (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA)

    def _is_outdated(self, wanted: _Picture, sighting: Sighting, companion: Companion) -> bool:
        if not (known := self._picture) or (companion.clouds.cover > 0 and self._clouds.is_baking):
            return True
        turn = max(math.dist(known.bearing, wanted.bearing), math.dist(known.sun, wanted.sun))
        shift = 0.5 * sighting.side * (turn + abs(wanted.half_angle - known.half_angle))
        if not sighting.is_in_view:
            return shift > _OUT_OF_VIEW
        has_changed = known.content != wanted.content or sighting.side != self._gbuffer.size[0]
        return (
            has_changed
            or shift > _UNSEEN_SHIFT
            or abs(wanted.seconds - known.seconds) > _LONGEST_WAIT
        )

    def _resize(self, side: int) -> None:
        gl, size = self._programs.gl, (side, side)
        if self._gbuffer.size != size:
            self._gbuffer, self._target = GBuffer(gl, size), Target(gl, size, kind="f2")
            self._scene = gl.framebuffer(self._target.texture, gl.depth_renderbuffer(size))

    def _draw(
        self, meshes: TerrainMeshes, view: View, half_angle: float, runs: Longs | None
    ) -> None:
        programs, uniforms, scene, size = (
            self._programs,
            self._uniforms,
            self._scene,
            self._gbuffer.size,
        )
        quality = QUALITY[view.settings.quality]._replace(polished=True, shadow_texels=0)
        camera = camera_for(view, size, 2 * half_angle)
        set_camera(uniforms, view, camera, size)
        set_lattice(uniforms, view.lattice, view.eye)
        day = self._atmosphere.prepare(uniforms, view, camera, quality)
        # The sun's halo belongs to the scene's own sky.
        uniforms.set(sun_color=(0.0, 0.0, 0.0))
        uniforms.upload()
        features, warms_up_for = (
            features_of(view, quality, starry=False),
            None if runs is None else size,
        )
        frame = Frame(
            meshes, view, camera, quality, day, features, scene, scene, size, warms_up_for
        )
        self._atmosphere.draw(frame, [(features.cloud_march, None)])
        if self._culler is None or self._culler.meshes is not meshes:
            self._culler = Culler(meshes, None)
        batch = (
            self._culler.cull(camera).batch
            if runs is None
            else batch_of(runs, meshes.arena.indices)
        )
        GeometryPass(programs, self._gbuffer.framebuffer, meshes, view).draw_far_land(batch)
        scene.depth_mask = False
        self._gbuffer.bind(scene)
        programs.gl.enable_only(moderngl.NOTHING)
        if view.settings.view != "lit":
            programs.fill(scene, "inspect", "IMPOSTOR", view=VIEWS.index(view.settings.view))
            return
        programs.fill(scene, "light_sky", "IMPOSTOR")
        light_ground(programs, scene, features)
        draw_aurorae(programs, frame, ("HDR",))


def sight(companion: Companion, camera: Camera, size: Size) -> Sighting:
    lattice, offset = companion.lattice, subtract(companion.placement.origin, camera.eye)
    top = lattice.radius + altitude_from_layer(lattice, companion.ceiling)
    if companion.has_air:
        top = max(top, _RIM * lattice.radius, lattice.radius + top_of_aurorae(lattice))
    half_angle = math.asin(min(top / length(offset), 0.95))
    pixels = size[1] * math.tan(half_angle) / camera.slopes[1]
    pixels = max(pixels, min(2 * pixels, _SUPERSAMPLED_UP_TO))
    side = next((it for it in _SIDES if it >= pixels), _SIDES[-1])
    widest = min(half_angle + math.atan(math.hypot(*camera.slopes)), math.pi)
    return Sighting(offset, half_angle, side, dot(unit(offset), camera.gaze) > math.cos(widest))


def _view_of(companion: Companion, view: View, eye: Vector, picture: _Picture) -> View:
    """From the same eye towards the other body's centre, in that body's axes."""
    own = view.lattice, view.palettes, view.clouds, view.has_air, view.from_planet
    return View(
        companion.lattice,
        view.textures,
        companion.palettes,
        companion.clouds,
        view.settings,
        eye,
        cross(picture.bearing, picture.right),
        -math.pi / 2,
        view.hour,
        view.seconds,
        eye_light=(1.0, 0.0),
        has_air=companion.has_air,
        from_planet=companion.from_planet,
        companion=Companion(*own, FAIR, 0, companion.placement.inverse()),
        weather=companion.weather,
        still=view.still,
    )
