"""Lights surfaces as they are drawn, with no G-buffer. Its shaders are in `shaders/software/`."""

import moderngl
import numpy as np

from planetcraft.render.gl.context import Size, Target
from planetcraft.render.gl.programs import bind
from planetcraft.render.passes.lighting import ShaderFeatures
from planetcraft.render.view import View


def can_fuse(view: View, features: ShaderFeatures) -> bool:
    """Only while nothing varies faster than a block."""
    by_pixel = features.hdr or features.shadows or features.point_lights
    is_plain = (view.settings.view, view.settings.style) == ("lit", "natural")
    return is_plain and not (by_pixel or features.clouds_ahead or view.cave_air)


class SceneCopy:
    """Stands in for the G-buffer, for the liquids that look at what is behind them."""

    def __init__(self, gl: moderngl.Context, size: Size) -> None:
        self.size, self._pixels = size, np.empty(size[0] * size[1], np.uint32)
        self._color = Target(gl, size, smooth=False).texture
        self._depth = Target(gl, size, 1, "f4", smooth=False).texture

    def bind_from(self, scene: moderngl.Framebuffer) -> None:
        """Through the CPU's memory, which is quicker than a copy, and works for any formats."""
        if scene is scene.ctx.screen:
            # moderngl cannot read a window's colours once it has read its depths.
            self._pixels.fill(0)
        else:
            scene.read_into(self._pixels, (0, 0, *self.size), components=4)
        self._color.write(self._pixels)
        scene.read_into(self._pixels, (0, 0, *self.size), components=1, attachment=-1, dtype="f4")
        self._depth.write(self._pixels)
        bind("gbuffer_color", self._color)
        bind("gbuffer_depth", self._depth)
