"""The geometry pass: chunks and far land into the G-buffer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import moderngl

from planetcraft.render.boxes import BoxBuffer
from planetcraft.render.camera import Camera
from planetcraft.render.context import Size
from planetcraft.render.culling import CUTOUT, FAR, SOLID, SPRITES, Batch, Visible, batch_of
from planetcraft.render.gbuffer import GBuffer
from planetcraft.render.land import Land
from planetcraft.render.placement import lattice_switches
from planetcraft.render.programs import Programs, bind, uniform
from planetcraft.render.pyramid import DepthReader, Pyramid
from planetcraft.render.sieve import Sieve
from planetcraft.render.view import View


class GeometryPass:
    """With the sieve it draws in two goes, and other passes can be sent in between."""

    def __init__(self, programs: Programs, size: Size) -> None:
        self._programs, self.gbuffer = programs, GBuffer(programs.gl, size)
        self._sieve, self._depths = Sieve(programs.gl), DepthReader(size)
        self.triangles = 0

    def begin(self, land: Land, view: View, visible: Visible, fused: bool, sifts: bool) -> Batch:
        self.gbuffer.clear()
        self.triangles = 0
        if sifts:
            batch = self._sieve.seen_before(land, visible)
        else:
            batch = batch_of(visible.runs, land.indices, visible.placements)
        return self._draw(land, view, batch, fused)

    def pyramid(self, camera: Camera) -> Pyramid:
        return self._depths.read(self.gbuffer.depth_alone, camera)

    def add_newly_seen(
        self, land: Land, view: View, visible: Visible, fused: bool, pyramid: Pyramid
    ) -> Batch:
        return self._draw(land, view, self._sieve.newly_seen(land, visible, pyramid), fused)

    def add_boxes(self, boxes: BoxBuffer, view: View, fused: bool) -> None:
        with self._drawing(view, fused) as switches:
            boxes.draw(self._programs.get("box", "box", *switches))
        self.triangles += 12 * boxes.count

    def _draw(self, land: Land, view: View, batch: Batch, fused: bool) -> Batch:
        """All but what is translucent."""
        programs = self._programs
        with self._drawing(view, fused) as switches:
            shaped = *switches, *lattice_switches(view.lattice)
            cutout = programs.get("chunk", "chunk", "CUTOUT", *shaped)
            draw_runs(land, programs.get("chunk", "chunk", *shaped), batch, batch.runs[SOLID])
            draw_runs(land, cutout, batch, batch.runs[CUTOUT])
            _draw_far(land, programs.get("far", "far", *switches), view, batch)
            programs.gl.disable(moderngl.CULL_FACE)
            draw_runs(land, cutout, batch, batch.runs[SPRITES])
        self.triangles += batch.triangles
        return batch

    @contextmanager
    def _drawing(self, view: View, fused: bool) -> Iterator[list[str]]:
        gl = self._programs.gl
        self.gbuffer.framebuffer(fused).use()
        gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        gl.wireframe = view.look.view == "wireframe"
        yield ["FUSED"] * fused
        gl.wireframe = False


def draw_runs(
    land: Land, program: moderngl.Program, batch: Batch, runs: Iterable[list[int]]
) -> None:
    placement, placed = uniform(program, "placement"), None
    for slot, first, count in runs:
        if slot != placed:
            placement.write(batch.placements[slot])
            placed = slot
        land.chunks[slot].draw(program, batch.indices, first, count)


def _draw_far(land: Land, program: moderngl.Program, view: View, batch: Batch) -> None:
    frames = (land.shown_frames - (view.eye, (0, 0, 0), (0, 0, 0))).astype("f4")
    tile_frame = uniform(program, "tile_frame")
    for index, first, count in batch.runs[FAR]:
        tile = land.shown_tiles[index]
        tile_frame.write(frames[index])
        bind("source", tile.picture)
        tile.draw(program, batch.indices, first, count)
