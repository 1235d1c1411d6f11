"""The targets of the geometry pass. `shaders/include/gbuffer.glsl` says what is in them."""

import moderngl

from planetcraft.render.gl.context import Size, Target
from planetcraft.render.gl.programs import bind
from planetcraft.render.gl.raw import DEPTH, blit


class GBuffer:
    def __init__(self, gl: moderngl.Context, size: Size) -> None:
        self.size = size
        self._color, self._normal = (Target(gl, size, smooth=False).texture for _ in range(2))
        self._depth = gl.depth_texture(size)
        self._depth.compare_func, self._depth.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        self.framebuffer = gl.framebuffer([self._color, self._normal], self._depth)

    def bind(self, depth_copy: moderngl.Framebuffer) -> None:
        """Later passes test against a copy, since they may not both read and test one buffer."""
        blit(self.framebuffer, depth_copy, DEPTH)
        bind("gbuffer_color", self._color)
        bind("gbuffer_normal", self._normal)
        bind("gbuffer_depth", self._depth)
