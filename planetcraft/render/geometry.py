"""The geometry pass: chunks and far land into the G-buffer."""

import moderngl

from planetcraft.content.arrays import Singles
from planetcraft.render.boxes import BoxBuffer
from planetcraft.render.context import Size, Target
from planetcraft.render.culling import CUTOUT, SOLID, SPRITES, Runs, Visible
from planetcraft.render.land import Land
from planetcraft.render.placement import lattice_switches
from planetcraft.render.programs import Programs, bind, uniform
from planetcraft.render.view import View


class GBuffer:
    """`shaders/include/gbuffer.glsl` says what is in it."""

    def __init__(self, gl: moderngl.Context, size: Size) -> None:
        self.size = size
        self._color, self._normal = (Target(gl, size, smooth=False).texture for _ in range(2))
        self._depth = gl.depth_texture(size)
        self._depth.compare_func, self._depth.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        self.framebuffer = gl.framebuffer([self._color, self._normal], self._depth)
        self._depth_alone = gl.framebuffer([], self._depth)
        self.depth_copy = gl.depth_renderbuffer(size)
        """For later passes to test against, since they may not both read and test one buffer."""
        # moderngl copies depth only along with a colour.
        self._copy_from = gl.framebuffer(self._color, self._depth)
        self._copy_to = gl.framebuffer(gl.renderbuffer(size), self.depth_copy)

    def clear(self) -> None:
        # Colour is never read where depth stays 1.
        self._depth_alone.clear(depth=1.0)

    def bind(self) -> None:
        self._copy_to.ctx.copy_framebuffer(self._copy_to, self._copy_from)
        bind("gbuffer_color", self._color)
        bind("gbuffer_normal", self._normal)
        bind("gbuffer_depth", self._depth)


def draw_runs(land: Land, program: moderngl.Program, runs: Runs, placements: Singles) -> int:
    """Return how many quads were drawn."""
    placement, placed, total = uniform(program, "placement"), None, 0
    for slot, first, count in runs:
        if slot != placed:
            placement.write(placements[slot])
            placed = slot
        land.chunks[slot].draw(program, first, count)
        total += count
    return total


def draw_geometry(
    programs: Programs, gbuffer: GBuffer, land: Land, view: View, visible: Visible, boxes: BoxBuffer
) -> int:
    """Return how many quads were drawn."""
    gl, runs, placements = programs.gl, visible.runs, visible.placements
    gbuffer.clear()
    gbuffer.framebuffer.use()
    gl.wireframe = view.look.view == "wireframe"
    gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
    shape = lattice_switches(view.lattice)
    cutout = programs.get("chunk", "chunk", "CUTOUT", *shape)
    total = draw_runs(land, programs.get("chunk", "chunk", *shape), runs[SOLID], placements)
    total += draw_runs(land, cutout, runs[CUTOUT], placements)
    boxes.draw(programs.get("box", "box"))
    total += 6 * boxes.count + _draw_far(land, programs.get("far", "far"), view, visible)
    gl.enable_only(moderngl.DEPTH_TEST)
    total += draw_runs(land, cutout, runs[SPRITES], placements)
    gl.wireframe = False
    return total


def _draw_far(land: Land, program: moderngl.Program, view: View, visible: Visible) -> int:
    frames = (land.shown_frames - (view.eye, (0, 0, 0), (0, 0, 0))).astype("f4")
    tile_frame, total = uniform(program, "tile_frame"), 0
    for index, quarters in visible.tiles:
        tile = land.shown_tiles[index]
        tile_frame.write(frames[index])
        bind("source", tile.picture)
        for first, end in _SPANS[quarters]:
            count = tile.starts[end] - tile.starts[first]
            tile.quads.draw(program, tile.starts[first], count)
            total += count
    return total


def _spans(bits: int) -> list[tuple[int, int]]:
    """The unbroken runs among four bits, each as (first, end)."""
    edges = [index for index in range(5) if (bits ^ bits << 1) >> index & 1]
    return list(zip(edges[::2], edges[1::2], strict=True))


_SPANS = [_spans(bits) for bits in range(16)]
