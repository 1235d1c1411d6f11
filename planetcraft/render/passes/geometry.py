"""The geometry pass: chunks and far land into the G-buffer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import moderngl

from planetcraft.render.gl.batches import CUTOUT, FAR, SOLID, SPRITES, Batch
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.programs import Programs
from planetcraft.render.placement import anchor_for, lattice_switches
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View


class GeometryPass:
    """One frame's. It can draw in several goes, with other passes in between."""

    def __init__(
        self,
        programs: Programs,
        target: moderngl.Framebuffer,
        meshes: TerrainMeshes,
        view: View,
        switches: Sequence[str] = (),
    ) -> None:
        self._programs, self._target, self._land, self._view = programs, target, meshes, view
        self._switches = switches
        self.triangles = 0
        target.use()
        target.depth_mask = True
        target.clear(depth=1.0)

    def draw_boxes(self, boxes: BoxBuffer) -> None:
        with self._drawing():
            boxes.draw(self._programs.get("box", "box", *self._switches))
        self.triangles += 12 * boxes.count

    def draw_land(self, batch: Batch) -> None:
        """All but what is translucent."""
        programs, meshes, view, switches = self._programs, self._land, self._view, self._switches
        with self._drawing():
            shaped = *switches, *lattice_switches(view.lattice)
            cutout = programs.get("chunk", "chunk", "CUTOUT", *shaped)
            anchor = anchor_for(view.lattice, view.eye)
            meshes.chunks.placements.bind(anchor)
            draw_quads(meshes, programs.get("chunk", "chunk", *shaped), batch, SOLID)
            draw_quads(meshes, cutout, batch, CUTOUT)
            programs.gl.disable(moderngl.CULL_FACE)
            draw_quads(meshes, cutout, batch, SPRITES)
        self.draw_far_land(batch)
        self.triangles += batch.triangles

    def draw_far_land(self, batch: Batch) -> None:
        meshes, view = self._land, self._view
        with self._drawing():
            meshes.tiles.placements.bind(anchor_for(view.lattice, view.eye))
            meshes.tiles.pictures.bind()
            draw_quads(meshes, self._programs.get("far", "far", *self._switches), batch, FAR)

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        gl = self._programs.gl
        self._target.use()
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.wireframe = self._view.settings.view == "wireframe"
        yield
        gl.wireframe = False


def draw_quads(meshes: TerrainMeshes, program: moderngl.Program, batch: Batch, kind: int) -> None:
    """The placements of the chunks or of the tiles must be bound."""
    for call in batch.paced(batch.calls[kind]):
        meshes.arena.draw(program, batch.indices, call)
