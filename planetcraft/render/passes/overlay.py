"""Lays painted pictures over a frame. It needs nothing else, so it can show loading too."""

from collections.abc import Sequence
from struct import Struct
from typing import NamedTuple

import moderngl
from PIL import Image

from planetcraft.render.gl.programs import Programs, bind, uniform

_BOUNDS = Struct("4f")


class Panel(NamedTuple):
    """A picture, which must not change once shown, and its top left corner in pixels."""

    picture: Image.Image
    x: int
    y: int
    size: tuple[int, int] | None = None  # if it is to be stretched


class OverlayPass:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._programs = gl, Programs(gl)
        # The picture is kept with its texture, so that its id cannot pass to another.
        self._uploaded: dict[int, tuple[Image.Image, moderngl.Texture]] = {}

    def draw(self, target: moderngl.Framebuffer, panels: Sequence[Panel]) -> None:
        program = self._programs.get("overlay", "overlay")
        self._uploaded = {
            id(panel.picture): self._uploaded.get(id(panel.picture)) or self._upload(panel.picture)
            for panel in panels
        }
        target.use()
        self._gl.enable_only(moderngl.BLEND)
        width, height = target.viewport[2:]
        bounds, quad = uniform(program, "bounds"), self._programs.without_vertices(program)
        for picture, x, y, size in panels:
            across, down = size or picture.size
            left, top = 2 * x / width - 1, 1 - 2 * y / height
            bounds.write(
                _BOUNDS.pack(left, top, left + 2 * across / width, top - 2 * down / height)
            )
            bind("source", self._uploaded[id(picture)][1])
            quad.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def stretch(self, target: moderngl.Framebuffer, source: moderngl.Texture) -> None:
        """Fill the target with a frame that was drawn at any size."""
        program = self._programs.get("overlay", "overlay")
        target.use()
        self._gl.enable_only(moderngl.NOTHING)
        uniform(program, "bounds").value = -1, -1, 1, 1
        bind("source", source)
        self._programs.without_vertices(program).render(moderngl.TRIANGLE_STRIP, vertices=4)

    def _upload(self, picture: Image.Image) -> tuple[Image.Image, moderngl.Texture]:
        texture = self._gl.texture(picture.size, 4, picture.convert("RGBA").tobytes())
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        return picture, texture
