"""Sun and moon shadows.

Three maps take turns: the picture fades from the oldest to the second while the third is drawn,
a few chunks in each frame. No map moves once it is made, so no shadow's edge can shimmer.
"""

import math

import moderngl
import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.meshing.layout import CUTOUT_GROUPS, SECTIONS, SOLID_GROUPS, SPRITE_GROUP
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.vectors import cross, scaled
from planetcraft.render.camera import Camera
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.context import scissored
from planetcraft.render.gl.programs import Programs, bind, uniform
from planetcraft.render.gl.raw import short_depth_texture
from planetcraft.render.gl.uniforms import MOONRISE, FrameUniforms
from planetcraft.render.passes.geometry import draw_runs
from planetcraft.render.passes.sky import Daytime
from planetcraft.render.placement import lattice_switches
from planetcraft.render.quality import Quality
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import Batch

_MOVING_TEXELS = 1280
_FRAMES_A_TURN = 40
_SECONDS_A_TURN = 1.0
# A sun that has turned by more than this has been set to another hour, and is not faded to.
_LEAST_LIKENESS = math.cos(math.radians(12))


class _ShadowMap:
    def __init__(self, gl: moderngl.Context, texels: int) -> None:
        self.texture = short_depth_texture(gl, texels)
        self.texture.filter = moderngl.LINEAR, moderngl.LINEAR
        self.framebuffer = gl.framebuffer([], self.texture)
        self.axes, self.middle, self.reach = np.eye(3), np.zeros(3), 1.0

    def aim(self, camera: Camera, day: Daytime, reach: float) -> None:
        away = scaled(day.sun, -1.0 if day.sun_height > MOONRISE else 1.0)
        self.axes = np.array([cross(away, day.pole), day.pole, away])
        texel = 2 * reach / self.texture.width
        self.middle = np.round(self.axes @ camera.eye / texel) * texel @ self.axes
        self.reach = reach
        self.framebuffer.clear(depth=1.0)

    def matrix(self, camera: Camera) -> Floats:
        """From a point to clip space, as [column, row]."""
        columns = np.eye(4)
        columns[:3, :3] = self.axes.T / self.reach
        columns[3, :3] = self.axes @ (camera.eye - self.middle) / self.reach
        return columns

    def extents(self, boxes: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest clip-space x and y of [box, corner, axis]."""
        corners = (boxes - self.middle) @ self.axes[:2].T / self.reach
        # Allows for the bulge of a chunk's curved top.
        slack = 0.02 + 0.05 * np.ptp(corners, axis=1)
        return corners.min(axis=1) - slack, corners.max(axis=1) + slack

    def casters(
        self, meshes: TerrainMeshes, low: Floats | float = -1.0, high: Floats | float = 1.0
    ) -> list[int]:
        slots = np.flatnonzero(meshes.near.shown & (meshes.near.sunlit != 0))
        lowest, highest = self.extents(meshes.sunlit_boxes[slots])
        return list(slots[((lowest < high) & (highest > low)).all(axis=1)].tolist())


class ShadowPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._maps: list[_ShadowMap] = []  # the old, the new, and the one being drawn
        self._moving: _ShadowMap | None = None
        self._made_for: object = None
        self._waiting: list[tuple[_ShadowMap, list[int]]] = []
        self._undrawn: list[int] = []
        self._share = 0
        self._blend, self._seconds = 0.0, 0.0

    def prepare(
        self,
        uniforms: FrameUniforms,
        meshes: TerrainMeshes,
        view: View,
        camera: Camera,
        day: Daytime,
        quality: Quality,
    ) -> None:
        reach, made_for = quality.shadow_reach * camera.scale, (id(meshes), quality, view.still)
        if made_for != self._made_for:
            count = 1 if view.still else 3
            self._maps = [
                _ShadowMap(self._programs.gl, quality.shadow_texels) for _ in range(count)
            ]
        elapsed, self._seconds = abs(view.seconds - self._seconds), view.seconds
        self._blend += min(1 / _FRAMES_A_TURN, elapsed / _SECONDS_A_TURN)
        newest = self._maps[len(self._maps) // 2]
        jumped = abs(newest.axes[2] @ day.sun) < _LEAST_LIKENESS
        if view.still or jumped or made_for != self._made_for:
            self._start_over(meshes, camera, day, reach)
        elif self._blend >= 1:
            self._maps = [*self._maps[1:], self._maps[0]]
            self._begin(meshes, camera, day, reach)
        self._made_for = made_for
        if not view.still:
            self._waiting.append((self._maps[2], self._undrawn[: self._share]))
            self._undrawn = self._undrawn[self._share :]

        old, new = self._maps[0], self._maps[len(self._maps) // 2]
        # Shadows fade out and in again while the maps change from the sun to the moon.
        strength = smoothstep(0.01, 0.08, abs(day.sun_height - MOONRISE))
        uniforms.set(
            old_shadow=old.matrix(camera)[:, :3].ravel(),
            new_shadow=new.matrix(camera)[:, :3].ravel(),
            shadow_blend=min(self._blend, 1.0),
            shadow_strength=strength * -float(new.axes[2] @ day.sun),
            shadow_texel=2 * new.reach / quality.shadow_texels,
        )

    def draw(
        self, meshes: TerrainMeshes, camera: Camera, batch: Batch, boxes: BoxBuffer | None
    ) -> None:
        if boxes:
            self._moving = self._moving or _ShadowMap(self._programs.gl, _MOVING_TEXELS)
            self._moving.framebuffer.clear(depth=1.0)
            self._moving.framebuffer.use()
            self._programs.gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            boxes.draw(self._programs.get("box", "box", "SHADOW"))
            bind("moving_shadows", self._moving.texture)
        for shadow_map, slots in self._waiting:
            self._cast(shadow_map, meshes, slots, camera, batch)
        self._waiting = []
        if meshes.reshaped:
            for shadow_map in self._maps:
                self._repair(shadow_map, meshes, camera, batch)
        bind("old_shadows", self._maps[0].texture)
        bind("new_shadows", self._maps[len(self._maps) // 2].texture)

    def _start_over(
        self, meshes: TerrainMeshes, camera: Camera, day: Daytime, reach: float
    ) -> None:
        self._undrawn = []
        for shadow_map in self._maps[:2]:
            shadow_map.aim(camera, day, reach)
            self._waiting.append((shadow_map, shadow_map.casters(meshes)))
        if len(self._maps) > 1:
            self._begin(meshes, camera, day, reach)
        self._blend = 0.0

    def _begin(self, meshes: TerrainMeshes, camera: Camera, day: Daytime, reach: float) -> None:
        self._waiting.append((self._maps[1], self._undrawn))
        self._maps[2].aim(camera, day, reach)
        self._undrawn = self._maps[2].casters(meshes)
        self._share = -(-len(self._undrawn) // _FRAMES_A_TURN)
        self._blend = 0.0

    def _repair(
        self, shadow_map: _ShadowMap, meshes: TerrainMeshes, camera: Camera, batch: Batch
    ) -> None:
        """Redraw the part of a map that edited chunks cover."""
        (low,), (high,) = shadow_map.extents(np.concatenate(meshes.reshaped)[None])
        texels = shadow_map.texture.width
        x, y, right, top = (
            (np.clip([*low, *high], -1, 1) * texels / 2 + texels / 2).astype(int).tolist()
        )
        if x < right and y < top:
            part = x, y, right - x, top - y
            shadow_map.framebuffer.clear(depth=1.0, viewport=part)
            with scissored(shadow_map.framebuffer, part):
                self._cast(shadow_map, meshes, shadow_map.casters(meshes, low, high), camera, batch)

    def _cast(
        self,
        shadow_map: _ShadowMap,
        meshes: TerrainMeshes,
        slots: list[int],
        camera: Camera,
        batch: Batch,
    ) -> None:
        slots = [slot for slot in slots if slot in meshes.chunks and meshes.near.sunlit[slot]]
        if not slots:
            return
        shadow_map.framebuffer.use()
        for groups, switches, culls in (
            (range(SOLID_GROUPS, CUTOUT_GROUPS), (), moderngl.CULL_FACE),
            (range(CUTOUT_GROUPS, SPRITE_GROUP + 1), ("CUTOUT",), moderngl.NOTHING),
        ):
            program = self._programs.get(
                "shadow", "shadow", *switches, *lattice_switches(meshes.lattice)
            )
            uniform(program, "map_from_point").write(shadow_map.matrix(camera).astype("f4"))
            self._programs.gl.enable_only(moderngl.DEPTH_TEST | culls)
            runs = [run for slot in slots for run in _sunlit_runs(meshes, slot, groups)]
            draw_runs(meshes, program, batch, runs)


def _sunlit_runs(meshes: TerrainMeshes, slot: int, groups: range) -> list[list[int]]:
    """A chunk's quads from the lowest section that daylight reaches."""
    starts, sunlit = meshes.near.starts[slot].tolist(), int(meshes.near.sunlit[slot])
    lowest = (sunlit & -sunlit).bit_length() - 1
    spans = (
        (starts[group * SECTIONS + lowest], starts[(group + 1) * SECTIONS]) for group in groups
    )
    return [[slot, first, end - first] for first, end in spans if end > first]
