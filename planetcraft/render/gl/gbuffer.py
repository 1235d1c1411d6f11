"""The targets of the geometry pass. `shaders/include/gbuffer.glsl` says what is in them."""

import moderngl
import numpy as np

from planetcraft.render.gl.context import Size, Target
from planetcraft.render.gl.programs import bind


class GBuffer:
    def __init__(self, gl: moderngl.Context, size: Size) -> None:
        self.size = size
        self._color, self._normal = (Target(gl, size, smooth=False).texture for _ in range(2))
        self._depth = gl.depth_texture(size)
        self._depth.compare_func, self._depth.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        self.framebuffer = gl.framebuffer([self._color, self._normal], self._depth)
        # moderngl copies depth only along with a colour.
        self._color_and_depth = gl.framebuffer(self._color, self._depth)
        self._plain_depth: moderngl.Texture | None = None
        self._pixels = np.empty(size[0] * size[1], np.uint32)

    def bind(self, depth_copy: moderngl.Framebuffer) -> None:
        """Later passes test against a copy, since they may not both read and test one buffer."""
        depth_copy.ctx.copy_framebuffer(depth_copy, self._color_and_depth)
        bind("gbuffer_color", self._color)
        bind("gbuffer_normal", self._normal)
        bind("gbuffer_depth", self._depth)

    def bind_from(self, scene: moderngl.Framebuffer) -> None:
        """Stand in for a G-buffer that a fused pass has skipped. It goes through the CPU's memory,
        which is quicker in software than a copy, and works whatever the formats are."""
        self._plain_depth = (
            self._plain_depth or Target(scene.ctx, self.size, 1, "f4", False).texture
        )
        if scene is scene.ctx.screen:
            # moderngl cannot read a window's colours once it has read its depths.
            self._pixels.fill(0)
        else:
            scene.read_into(self._pixels, (0, 0, *self.size), components=4)
        self._color.write(self._pixels)
        scene.read_into(self._pixels, (0, 0, *self.size), components=1, attachment=-1, dtype="f4")
        self._plain_depth.write(self._pixels)
        bind("gbuffer_color", self._color)
        bind("gbuffer_depth", self._plain_depth)
