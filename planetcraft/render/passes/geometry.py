"""The geometry pass: chunks and far land into the G-buffer."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import moderngl
import numpy as np

from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.programs import Programs, bind, uniform
from planetcraft.render.placement import lattice_switches
from planetcraft.render.terrain_meshes import TerrainMeshes
from planetcraft.render.view import View
from planetcraft.render.visibility.culling import CUTOUT, FAR, SOLID, SPRITES, Batch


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
            draw_runs(meshes, programs.get("chunk", "chunk", *shaped), batch, batch.runs[SOLID])
            draw_runs(meshes, cutout, batch, batch.runs[CUTOUT])
            _draw_far(meshes, programs.get("far", "far", *switches), view, batch)
            programs.gl.disable(moderngl.CULL_FACE)
            draw_runs(meshes, cutout, batch, batch.runs[SPRITES])
        self.triangles += batch.triangles

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        gl = self._programs.gl
        self._target.use()
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.wireframe = self._view.settings.view == "wireframe"
        yield
        gl.wireframe = False


def draw_runs(
    meshes: TerrainMeshes, program: moderngl.Program, batch: Batch, runs: Iterable[list[int]]
) -> None:
    drawer, placement, placed = (
        meshes.drawer(program, batch.indices),
        uniform(program, "placement"),
        None,
    )
    for slot, first, count in batch.paced(runs):
        if slot != placed:
            placement.write(batch.placements[slot])
            drawer.take(meshes.chunks[slot])
            placed = slot
        drawer.draw(first, count)


def _draw_far(meshes: TerrainMeshes, program: moderngl.Program, view: View, batch: Batch) -> None:
    placements = (meshes.shown_placements - np.outer((1, 0, 0, 0), (*view.eye, 0))).astype("f4")
    drawer, placement = meshes.drawer(program, batch.indices), uniform(program, "placement")
    for index, first, count in batch.paced(batch.runs[FAR]):
        tile = meshes.shown_tiles[index]
        placement.write(placements[index])
        bind("source", tile.picture)
        drawer.take(tile)
        drawer.draw(first, count)
