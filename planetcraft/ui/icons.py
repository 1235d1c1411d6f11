"""Pictures of blocks and items, for the hotbar and the menus."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageEnhance

from planetcraft.content.arrays import Floats
from planetcraft.content.blocks.display import ShownQuad, shown_quads
from planetcraft.content.tiles import Textures

_SUPERSAMPLE = 3
_BRIGHTNESS = {2: 0.66, 3: 0.86}  # by side
# Where a step along i, j and up leads in a unit square, and where the origin is.
_AXES, _ORIGIN = np.array([(0.45, -0.225), (-0.45, -0.225), (0.0, -0.55)]), (0.5, 1.0)


@lru_cache(maxsize=1024)
def block_icon(textures: Textures, block: int, pixels: int) -> Image.Image:
    """In three-quarter view, or the plain tile of a flat block."""
    blocks, large = textures.blocks, pixels * _SUPERSAMPLE
    quads = shown_quads(blocks, block)
    if blocks.shape(block).entry.flat:
        return _sprite(Image.fromarray(textures.pixels[quads[0].tile]), large).reduce(_SUPERSAMPLE)
    icon = Image.new("RGBA", (large, large))
    points = np.array([it.corners for it in quads]).reshape(-1, 4, 3) @ _AXES + _ORIGIN
    # What is thin, like a door, is enlarged to fill the picture.
    reach = np.abs(points - 0.5).max(axis=(0, 1), initial=0)
    zoom = 1 / max(*(reach / (0.45, 0.5)), 0.7)
    for quad, corners in zip(quads, ((points - 0.5) * zoom + 0.5) * large, strict=True):
        tile = Image.fromarray(textures.pixels[quad.tile])
        if not blocks.table.light[block]:
            tile = ImageEnhance.Brightness(tile).enhance(_BRIGHTNESS.get(quad.side, 1.0))
        _paint_quad(icon, tile, quad, corners)
    return icon.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=256)
def tile_icon(textures: Textures, tile: int, pixels: int) -> Image.Image:
    large = (pixels * _SUPERSAMPLE,) * 2
    picture = Image.fromarray(textures.pixels[tile]).resize(large, Image.Resampling.NEAREST)
    return picture.reduce(_SUPERSAMPLE)


def _sprite(tile: Image.Image, side: int) -> Image.Image:
    left, top, right, bottom = tile.getbbox() or (0, 0, *tile.size)
    x, y = (left + right) // 2, (top + bottom) // 2
    half = max(right - left, bottom - top, 3 * tile.width // 4) // 2
    return tile.crop((x - half, y - half, x + half, y + half)).resize(
        (side, side), Image.Resampling.NEAREST
    )


def _paint_quad(icon: Image.Image, tile: Image.Image, quad: ShownQuad, corners: Floats) -> None:
    points = np.c_[corners, np.ones(4)][:3]
    if abs(np.linalg.det(points)) < 1:
        return
    texels = np.multiply(quad.texels, tile.width).round()
    low, high = texels.min(axis=0), texels.max(axis=0)
    affine = np.linalg.solve(points, texels[:3] - low).T
    part = tile.crop((*low.tolist(), *high.tolist()))
    icon.alpha_composite(part.transform(icon.size, Image.Transform.AFFINE, tuple(affine.flat)))
