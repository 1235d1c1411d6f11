"""Uploads pictures of one size as the layers of a texture, with their mipmaps."""

import moderngl
import numpy as np

from planetcraft.content.arrays import Ints, Pixels
from planetcraft.errors import PlanetcraftError
from planetcraft.render.gl.raw import write_mipmap


def tile_array(gl: moderngl.Context, pixels: Pixels) -> moderngl.TextureArray:
    """Drivers make mipmaps with a draw for each layer and level, which is far slower than this."""
    count, height, width, _ = pixels.shape
    # OpenGL 3.3 promises only 256, though any card made for OpenGL 4 has 2,048.
    if count > (most := gl.info["GL_MAX_ARRAY_TEXTURE_LAYERS"]):
        raise PlanetcraftError(f"there are {count:,} tiles, and this graphics card holds {most:,}")
    array = gl.texture_array((width, height, count), 4, pixels)
    array.repeat_x = array.repeat_y = False
    for level in range(1, max(height, width).bit_length()):
        pixels = ((_halved(_halved(pixels.astype(np.int32), 1), 2) + 2) // 4).astype(np.uint8)
        write_mipmap(array, level, pixels)
    return array


def _halved(sums: Ints, axis: int) -> Ints:
    """Add up pairs. An odd one at the end is left out, unless it is the only one."""
    firsts = np.arange(0, max(sums.shape[axis] - 1, 1), 2)
    return sums.take(firsts, axis) + sums.take(firsts + 1, axis, mode="clip")
