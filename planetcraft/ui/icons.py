"""Pictures of blocks for the hotbar and the list of all blocks."""

from functools import lru_cache

import numpy as np
from PIL import Image

from planetcraft.content.blocks import CUBE, LIQUID
from planetcraft.content.tiles import Textures

_SUPERSAMPLE = 3
# For the three faces that show: the side, its brightness, and where the tile's top left corner,
# top edge and left edge lie in a unit square.
_FACES = (
    (-1, 1.0, (0.5, 0.0), (0.45, 0.225), (-0.45, 0.225)),
    (0, 0.8, (0.05, 0.225), (0.45, 0.225), (0.0, 0.55)),
    (1, 0.62, (0.5, 0.45), (0.45, -0.225), (0.0, 0.55)),
)


@lru_cache(maxsize=512)
def block_icon(textures: Textures, block: int, pixels: int) -> Image.Image:
    """A cube in three-quarter view, or the plain tile of a block that is not one."""
    blocks = textures.blocks
    tiles, large = textures.pixels[blocks.table.tiles[block]], pixels * _SUPERSAMPLE
    if blocks.table.shape[block] not in (CUBE, LIQUID):
        sprite = Image.fromarray(tiles[0])
        left, top, right, bottom = sprite.getbbox() or (0, 0, *sprite.size)
        x, y, half = (
            (left + right) // 2,
            (top + bottom) // 2,
            max(right - left, bottom - top, 3 * sprite.width // 4) // 2,
        )
        sprite = sprite.crop((x - half, y - half, x + half, y + half))
        return sprite.resize((large, large), Image.Resampling.NEAREST).reduce(_SUPERSAMPLE)
    icon = Image.new("RGBA", (large, large))
    for side, brightness, corner, across, down in _FACES:
        brightness = 1.0 if blocks.table.light[block] else brightness
        tile = Image.fromarray(
            (tiles[side] * (brightness, brightness, brightness, 1)).astype(np.uint8)
        )
        tile_from_icon = np.linalg.inv(np.column_stack([across, down]) * large / tile.width)
        affine = np.column_stack([tile_from_icon, tile_from_icon @ corner * -large])
        icon.alpha_composite(tile.transform(icon.size, Image.Transform.AFFINE, tuple(affine.flat)))
    return icon.reduce(_SUPERSAMPLE)
