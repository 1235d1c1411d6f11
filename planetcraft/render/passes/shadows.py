"""Sun and moon shadows.

Three maps take turns: the picture fades from the oldest to the second while the third is drawn,
a few chunks in each frame. No map moves once it is made, so no shadow's edge can shimmer.
"""

import math
from weakref import ref

import moderngl
import numpy as np
from pyglm import glm

from planetcraft.content.arrays import Floats, Longs
from planetcraft.meshing.layout import CUTOUT_GROUPS, SECTIONS, SOLID_GROUPS, SPRITE_GROUP
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.vectors import Vector, cross, dot, leveled, scaled, subtract, unit
from planetcraft.render.camera import Camera
from planetcraft.render.gl.arena import OPAQUE_POOLS
from planetcraft.render.gl.batches import (
    COUNT,
    CUTOUT,
    FIRST,
    KIND,
    POOL,
    RUN_COLUMNS,
    SLOT,
    SOLID,
    Batch,
    Pacer,
    batch_of,
)
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.context import Rectangle
from planetcraft.render.gl.programs import Programs, bind, uniform
from planetcraft.render.gl.raw import DepthTarget
from planetcraft.render.gl.uniforms import MOONRISE, FrameUniforms
from planetcraft.render.passes.geometry import draw_quads
from planetcraft.render.passes.sky import Daytime
from planetcraft.render.placement import anchor_for, lattice_switches
from planetcraft.render.quality import Quality
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View

_MOVING_TEXELS = 1280
_FRAMES_A_TURN = 40
_SECONDS_A_TURN = 1.0
_NO_SLOTS = np.zeros(0, np.int64)
_CASTING_GROUPS = np.arange(SOLID_GROUPS, SPRITE_GROUP + 1)
# A sun that has turned by more than this has been set to another hour, and is not faded to.
_LEAST_LIKENESS = math.cos(math.radians(12))


class _ShadowMap(DepthTarget):
    def __init__(self, gl: moderngl.Context, texels: int) -> None:
        super().__init__(gl, texels)
        self.texture.filter = moderngl.LINEAR, moderngl.LINEAR
        self.away: Vector = (0.0, 0.0, 1.0)
        self.middle: Vector = (0.0, 0.0, 0.0)
        self.reach, self._turn, self.is_solar = 1.0, glm.dmat4(), True

    def aim(self, camera: Camera, day: Daytime, reach: float) -> None:
        self.is_solar = day.sun_height > MOONRISE
        self.away = scaled(day.sun if self.is_solar else day.moon, -1.0)
        pole = unit(leveled(day.pole, self.away))
        axes, texel = np.array([cross(self.away, pole), pole, self.away]), 2 * reach / self.side
        self.middle = tuple((np.round(axes @ camera.eye / texel) * texel @ axes).tolist())
        self.reach, self._across = reach, axes[:2].T / reach
        self._turn = glm.dmat4(
            *(np.pad(axes.T / reach, (0, 1)) + np.diag((0, 0, 0, 1))).ravel().tolist()
        )
        self.clear()

    def matrix(self, camera: Camera) -> glm.mat4x4:
        """From a point to clip space."""
        return glm.mat4(glm.translate(self._turn, glm.dvec3(subtract(camera.eye, self.middle))))

    def extents(self, boxes: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest clip-space x and y of [box, corner, axis]."""
        corners = (boxes.swapaxes(0, 1) - self.middle) @ self._across
        lowest, highest = corners.min(axis=0), corners.max(axis=0)
        # Allows for the bulge of a chunk's curved top.
        slack = 0.02 + 0.05 * (highest - lowest)
        return lowest - slack, highest + slack

    def casters(
        self, meshes: TerrainMeshes, low: Floats | float = -1.0, high: Floats | float = 1.0
    ) -> Longs:
        slots = meshes.shown_chunks
        lowest, highest = self.extents(meshes.chunks.rows.sunlit_boxes[slots])
        return slots[((lowest < high) & (highest > low)).all(axis=1)]


class ShadowPass:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._maps: list[_ShadowMap] = []  # the old, the new, and the one being drawn
        self._moving: _ShadowMap | None = None
        self._made_for: object = None
        self._waiting: list[tuple[_ShadowMap, Longs]] = []
        self._undrawn = _NO_SLOTS
        self._share = 0
        self._blend, self._seconds = 0.0, 0.0
        self.forget()

    def forget(self) -> None:
        self._eye: Vector = (math.inf, 0.0, 0.0)

    def warm_up(self, meshes: TerrainMeshes, camera: Camera, batch: Batch) -> None:
        self._draw_batch(self._maps[0], meshes, batch, camera, (0, 0, 1, 1))

    def prepare(
        self,
        uniforms: FrameUniforms,
        meshes: TerrainMeshes,
        view: View,
        camera: Camera,
        day: Daytime,
        quality: Quality,
    ) -> None:
        reach, made_for = quality.shadow_reach * camera.scale, (ref(meshes), quality, view.still)
        count = 1 if view.still else 3
        if [it.side for it in self._maps] != [quality.shadow_texels] * count:
            self._maps = [
                _ShadowMap(self._programs.gl, quality.shadow_texels) for _ in range(count)
            ]
        elapsed, self._seconds = abs(view.seconds - self._seconds), view.seconds
        self._blend += min(1 / _FRAMES_A_TURN, elapsed / _SECONDS_A_TURN)
        newest = self._maps[len(self._maps) // 2]
        # Shadows fade out and in again while the maps change from the sun to the moon.
        strength = smoothstep(0.01, 0.08, abs(day.sun_height - MOONRISE))
        jumped = -dot(newest.away, day.sun if newest.is_solar else day.moon) < _LEAST_LIKENESS
        jumped |= strength == 1 and newest.is_solar != (day.sun_height > MOONRISE)
        # After a teleport the maps would be of somewhere else for a turn or two.
        jumped |= math.dist(self._eye, camera.eye) > reach / 2 and len(meshes.shown_chunks) > 0
        self._eye = camera.eye
        if view.still or jumped or made_for != self._made_for:
            self._start_over(meshes, camera, day, reach)
        elif self._blend >= 1:
            self._maps = [*self._maps[1:], self._maps[0]]
            self._begin(meshes, camera, day, reach)
        self._made_for = made_for
        if len(self._undrawn):
            self._waiting.append((self._maps[2], self._undrawn[: self._share]))
            self._undrawn = self._undrawn[self._share :]

        old, new = self._maps[0], self._maps[len(self._maps) // 2]
        uniforms.set(
            old_shadow=old.matrix(camera),
            new_shadow=new.matrix(camera),
            shadow_blend=min(self._blend, 1.0),
            shadow_strength=strength if new.is_solar else -strength,
            shadow_texel=2 * new.reach / quality.shadow_texels,
        )

    def draw(
        self, meshes: TerrainMeshes, camera: Camera, paced: Pacer, boxes: BoxBuffer | None
    ) -> None:
        if boxes:
            self._moving = self._moving or _ShadowMap(self._programs.gl, _MOVING_TEXELS)
            self._moving.clear()
            self._programs.gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
            boxes.draw(self._programs.get("box", "box", "SHADOW"))
            bind("moving_shadows", self._moving.texture)
        for shadow_map, slots in self._waiting:
            self._cast(shadow_map, meshes, slots, camera, paced)
        self._waiting = []
        if meshes.chunks.reshaped:
            for shadow_map in self._maps:
                self._repair(shadow_map, meshes, camera, paced)
        bind("old_shadows", self._maps[0].texture)
        bind("new_shadows", self._maps[len(self._maps) // 2].texture)

    def _start_over(
        self, meshes: TerrainMeshes, camera: Camera, day: Daytime, reach: float
    ) -> None:
        self._undrawn = _NO_SLOTS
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
        self, shadow_map: _ShadowMap, meshes: TerrainMeshes, camera: Camera, paced: Pacer
    ) -> None:
        """Redraw the part of a map that edited chunks cover."""
        (low,), (high,) = shadow_map.extents(np.concatenate(meshes.chunks.reshaped)[None])
        texels = shadow_map.side
        x, y, right, top = (
            (np.clip([*low, *high], -1, 1) * texels / 2 + texels / 2).astype(int).tolist()
        )
        if x < right and y < top:
            part = x, y, right - x, top - y
            shadow_map.clear(part)
            slots = shadow_map.casters(meshes, low, high)
            self._cast(shadow_map, meshes, slots, camera, paced, part)

    def _cast(
        self,
        shadow_map: _ShadowMap,
        meshes: TerrainMeshes,
        slots: Longs,
        camera: Camera,
        paced: Pacer,
        part: Rectangle | None = None,
    ) -> None:
        if not len(slots):
            return
        batch = batch_of(_sunlit_runs(meshes, slots), meshes.arena.indices)._replace(paced=paced)
        self._draw_batch(shadow_map, meshes, batch, camera, part)

    def _draw_batch(
        self,
        shadow_map: _ShadowMap,
        meshes: TerrainMeshes,
        batch: Batch,
        camera: Camera,
        part: Rectangle | None,
    ) -> None:
        shadow_map.use(part)
        meshes.chunks.placements.bind(anchor_for(meshes.lattice, camera.eye))
        for kind, switches, culls in (
            (SOLID, (), moderngl.CULL_FACE),
            (CUTOUT, ("CUTOUT",), moderngl.NOTHING),
        ):
            program = self._programs.get(
                "shadow", "shadow", *switches, *lattice_switches(meshes.lattice)
            )
            uniform(program, "map_from_point").write(shadow_map.matrix(camera))
            self._programs.gl.enable_only(moderngl.DEPTH_TEST | culls)
            draw_quads(meshes, program, batch, kind)


def _sunlit_runs(meshes: TerrainMeshes, slots: Longs) -> Longs:
    """The quads of those that are still shown, from the lowest section that daylight reaches."""
    graph, rows = meshes.chunks.graph, meshes.chunks.rows
    slots = slots[graph.shown[slots] & (graph.sunlit[slots] != 0), None]
    lowest = np.bitwise_count((graph.sunlit[slots] & -graph.sunlit[slots]) - 1)
    firsts = rows.starts[slots, _CASTING_GROUPS * SECTIONS + lowest]
    counts = rows.starts[slots, (_CASTING_GROUPS + 1) * SECTIONS] - firsts
    kinds = np.where(_CASTING_GROUPS < CUTOUT_GROUPS, SOLID, CUTOUT)
    runs = np.empty((*counts.shape, RUN_COLUMNS), np.int64)
    runs[..., KIND], runs[..., SLOT], runs[..., FIRST], runs[..., COUNT] = (
        kinds,
        slots,
        firsts,
        counts,
    )
    runs[..., POOL:] = rows.addresses[slots, OPAQUE_POOLS]
    return runs[counts > 0]
