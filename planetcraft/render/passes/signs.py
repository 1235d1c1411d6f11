"""Draws the text on signs, which is too fine for a chunk's mesh."""

import moderngl

from planetcraft.content.arrays import Pixels
from planetcraft.render.gl.boxes import BoxBuffer
from planetcraft.render.gl.programs import bind
from planetcraft.render.gl.tiles import tile_array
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
            self._pictures = view.signs.pictures
            self._texture = tile_array(self._gl, self._pictures)
        self._texture.filter = tiles.filter
        self._boxes.fill([view.signs.boxes], view.eye)
        bind("tiles", self._texture)
        geometry.draw_boxes(self._boxes)
        bind("tiles", tiles)
