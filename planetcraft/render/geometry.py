"""The geometry pass: chunks and far land into the G-buffer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import moderngl
import numpy as np

from planetcraft.render.boxes import BoxBuffer
from planetcraft.render.culling import CUTOUT, FAR, SOLID, SPRITES, Batch
from planetcraft.render.land import Land
from planetcraft.render.placement import lattice_switches
from planetcraft.render.programs import Programs, bind, uniform
from planetcraft.render.view import View


class GeometryPass:
    """One frame's. With a sieve it draws in two goes, and other passes can be sent in between."""

    def __init__(
        self, programs: Programs, target: moderngl.Framebuffer, land: Land, view: View, fused: bool
    ) -> None:
        self._programs, self._target, self._land, self._view = programs, target, land, view
        self._switches = ["FUSED"] * fused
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
        programs, land, view, switches = self._programs, self._land, self._view, self._switches
        with self._drawing():
            shaped = *switches, *lattice_switches(view.lattice)
            cutout = programs.get("chunk", "chunk", "CUTOUT", *shaped)
            draw_runs(land, programs.get("chunk", "chunk", *shaped), batch, batch.runs[SOLID])
            draw_runs(land, cutout, batch, batch.runs[CUTOUT])
            _draw_far(land, programs.get("far", "far", *switches), view, batch)
            programs.gl.disable(moderngl.CULL_FACE)
            draw_runs(land, cutout, batch, batch.runs[SPRITES])
        self.triangles += batch.triangles

    @contextmanager
    def _drawing(self) -> Iterator[None]:
        gl = self._programs.gl
        self._target.use()
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.wireframe = self._view.look.view == "wireframe"
        yield
        gl.wireframe = False


def draw_runs(
    land: Land, program: moderngl.Program, batch: Batch, runs: Iterable[list[int]]
) -> None:
    pen, placement, placed = land.pen(program, batch.indices), uniform(program, "placement"), None
    for slot, first, count in land.backlog.paced(runs):
        if slot != placed:
            placement.write(batch.placements[slot])
            pen.take(land.chunks[slot])
            placed = slot
        pen.draw(first, count)


def _draw_far(land: Land, program: moderngl.Program, view: View, batch: Batch) -> None:
    placements = (land.shown_placements - np.outer((1, 0, 0, 0), (*view.eye, 0))).astype("f4")
    pen, placement = land.pen(program, batch.indices), uniform(program, "placement")
    for index, first, count in land.backlog.paced(batch.runs[FAR]):
        tile = land.shown_tiles[index]
        placement.write(placements[index])
        bind("source", tile.picture)
        pen.take(tile)
        pen.draw(first, count)
