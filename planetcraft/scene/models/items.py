"""An item as a thing: a small block, or its icon with some thickness. Each fits a unit cube."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planetcraft.content.blocks.forms import WHOLE_CELL
from planetcraft.content.sides import FINE, TOP
from planetcraft.content.survival.items import Items
from planetcraft.content.tiles import TILE_SIZE, Textures
from planetcraft.render.view import GLOWS, Boxes
from planetcraft.scene.models.parts import Box, model_of

_THICKNESS, _BLOCK_SIZE = 1 / TILE_SIZE, 0.6
_WHOLE_TILE = 0.0, 0.0, 1.0


class ItemModel(NamedTuple):
    boxes: Boxes
    rim: int
    """How many of them, which come first, can be left out from afar."""


@lru_cache(maxsize=1024)
def item_model(items: Items, textures: Textures, name: str) -> ItemModel:
    """An icon's right is ahead."""
    if items.is_block(name):
        return block_model(textures, textures.blocks.id_of(name))
    names = textures.blocks.tile_names
    tile = items.tile_of(name)
    return _icon(textures, names.index(tile if tile in names else "unknown"), items[name].glows)


@lru_cache(maxsize=1024)
def block_model(textures: Textures, state: int) -> ItemModel:
    blocks = textures.blocks
    entry, glows = blocks.shape(state).entry, bool(blocks.table.light[state])
    if entry.flat:
        return _icon(textures, int(blocks.form_table.skins[state, -1 if entry.pair else 0]), glows)
    wall, _, back, *_ = tiles = blocks.table.tiles[state].tolist()
    drawn = blocks.forms[blocks.joins.first_form[state]].drawn or (WHOLE_CELL,)
    bounds, light = (np.array(drawn) / FINE - 0.5) * _BLOCK_SIZE, (0.0, GLOWS * glows)
    boxes = []
    for low, high in bounds.reshape(-1, 2, 3):
        middle, size = (low + high) / 2, np.maximum(high - low, 0.01)
        boxes.append(Box(middle, np.diag(size), (wall, back, wall), _WHOLE_TILE, light))
        # A box's top is like its back, so a different one takes a lid.
        if tiles[TOP] != wall:
            lid = np.diag((*size[:2], 0.01))
            boxes.append(Box((*middle[:2], high[2]), lid, [tiles[TOP]] * 3, _WHOLE_TILE, light))
    return ItemModel(model_of(boxes), 0)


def _icon(textures: Textures, tile: int, glows: bool) -> ItemModel:
    rim, clear = list(_rim(textures, tile)), textures.blocks.tile_names.index("clear")
    faces = Box((0, 0, 0), np.diag((_THICKNESS, 1, 1)), (tile, clear, clear), _WHOLE_TILE)
    boxes = (it._replace(light=(0.0, GLOWS * glows)) for it in (*rim, faces))
    return ItemModel(model_of(boxes), len(rim))


def _rim(textures: Textures, tile: int) -> Iterator[Box]:
    """A box for each run of texels in a row, between the two faces, coloured as its first."""
    step = textures.pixels.shape[1] // TILE_SIZE
    is_drawn = textures.pixels[tile, step // 2 :: step, step // 2 :: step, 3] > 127
    for row, drawn in enumerate(is_drawn):
        ends = np.flatnonzero(np.diff(drawn, prepend=False, append=False)) / TILE_SIZE
        top = (row + 0.5) / TILE_SIZE
        for left, right in ends.reshape(-1, 2).tolist():
            size = 0.9 * _THICKNESS, right - left, 1 / TILE_SIZE
            window = left + 0.5 / TILE_SIZE, top, 0.0
            yield Box((0, (left + right) / 2 - 0.5, 0.5 - top), np.diag(size), [tile] * 3, window)
