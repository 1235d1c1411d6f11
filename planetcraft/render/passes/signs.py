"""Draws the text on signs, which is too fine for a chunk's mesh."""

import moderngl

from planetcraft.content.arrays import Pixels
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.programs import bind
from planetcraft.render.passes.geometry import GeometryPass
from planetcraft.render.view import View


class SignPass:
    def __init__(self, gl: moderngl.Context) -> None:
        self._gl, self._boxes = gl, BoxBuffer(gl)
        self._pictures: Pixels | None = None

    def draw(self, geometry: GeometryPass, view: View, tiles: moderngl.TextureArray) -> None:
        """Its texture stands in for `tiles`, and is sampled alike so that no shader is compiled."""
        if not view.signs:
            return
        if view.signs.pictures is not self._pictures:
            self._pictures, (count, height, width, _) = (
                view.signs.pictures,
                view.signs.pictures.shape,
            )
            self._texture = self._gl.texture_array((width, height, count), 4, self._pictures)
            self._texture.build_mipmaps()
            self._texture.repeat_x = self._texture.repeat_y = False
        self._texture.filter = tiles.filter
        self._boxes.fill([view.signs.boxes], view.eye)
        bind("tiles", self._texture)
        geometry.draw_boxes(self._boxes)
        bind("tiles", tiles)
