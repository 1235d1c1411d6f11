"""Loads the pixel-art tiles and prepares them for mipmapping."""

from collections.abc import Sequence
from importlib.resources.abc import Traversable

import numpy as np
from PIL import Image

from planetcraft.content.arrays import Pixels
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.files import Frozen
from planetcraft.errors import PlanetcraftError

TILE_SIZE = 16


class Textures(Frozen):
    """The pictures that blocks are drawn with: the game's own, or a texture pack's."""

    def __init__(self, blocks: Blocks, pixels: Pixels) -> None:
        self.blocks, self.pixels = blocks, pixels
        self.colors = np.array([average_color(tile) for tile in pixels])[blocks.table.tiles]
        """[state, side, rgb]: as seen from afar."""
        self.pixels.flags.writeable = self.colors.flags.writeable = False
        self.freeze()


def load_tiles(folder: Traversable, names: Sequence[str]) -> Pixels:
    """Return RGBA pixels as [tile, row from the top, column, channel]."""
    return np.stack([_load_tile(folder / f"{name}.png") for name in names])


def average_color(tile: Pixels) -> Pixels:
    """The colour that a tile blends to in the distance, as its last mipmap has it."""
    weights = tile[..., 3:] + 1e-6
    mean = (tile[..., :3] * weights).sum(axis=(0, 1)) / weights.sum()
    return np.array(mean.round(), np.uint8)


def without_fringe(tile: Pixels) -> Pixels:
    """Mipmaps average unseen texels in too, so those take the colour of the rest."""
    tile[tile[..., 3] == 0, :3] = average_color(tile)
    return tile


def _load_tile(file: Traversable) -> Pixels:
    try:
        with file.open("rb") as stream, Image.open(stream) as image:
            if image.size != (TILE_SIZE, TILE_SIZE):
                raise PlanetcraftError(f"the tile {file.name} must be {TILE_SIZE} pixels square")
            tile = np.array(image.convert("RGBA"))
    except OSError as error:
        raise PlanetcraftError(f"cannot use the tile {file.name}: {error}") from error
    return without_fringe(tile)
