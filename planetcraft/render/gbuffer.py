"""The targets of the geometry pass. `shaders/include/gbuffer.glsl` says what is in them."""

import moderngl

from planetcraft.render.context import Size, Target
from planetcraft.render.programs import bind


class GBuffer:
    def __init__(self, gl: moderngl.Context, size: Size) -> None:
        self.size = size
        self._color, self._normal = (Target(gl, size, smooth=False).texture for _ in range(2))
        self._depth = gl.depth_texture(size)
        self._depth.compare_func, self._depth.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        self._whole = gl.framebuffer([self._color, self._normal], self._depth)
        self._color_alone = gl.framebuffer(self._color, self._depth)
        self.depth_alone = gl.framebuffer([], self._depth)

    def framebuffer(self, fused: bool) -> moderngl.Framebuffer:
        return self._color_alone if fused else self._whole

    def clear(self) -> None:
        # Colour is never read where depth stays 1.
        self.depth_alone.clear(depth=1.0)

    def copy_to(self, target: moderngl.Framebuffer) -> None:
        """Later passes test against a copy, since they may not both read and test one buffer.

        The colours go too: moderngl copies depth only along with them, and fused ones are wanted.
        """
        target.ctx.copy_framebuffer(target, self._color_alone)

    def bind(self) -> None:
        bind("gbuffer_color", self._color)
        bind("gbuffer_normal", self._normal)
        bind("gbuffer_depth", self._depth)
