"""The text of the signs that are near enough to read."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from planetcraft.content.arrays import Floats, Pixels
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.blocks.forms import Quad
from planetcraft.content.blocks.shapes import facing_of
from planetcraft.content.sides import FINE, OPPOSITE
from planetcraft.content.signs import sign_lines
from planetcraft.content.tiles import Textures
from planetcraft.planet.lattice import (
    CHUNK,
    Cell,
    Lattice,
    cell_from_position,
    center_of,
    position_from_grid,
)
from planetcraft.planet.seams import chunk_of, chunks_around
from planetcraft.planet.vectors import Vector
from planetcraft.render.view import Boxes, Signs
from planetcraft.ui.fonts import font
from planetcraft.world.reader import ChunkReader

MOST_SIGNS = 48
_SIZE, _MARGIN, _LARGEST_TYPE = (256, 128), 10, 52
_DARK_INK, _PALE_INK, _DARK_BOARD = (34, 22, 14), (244, 234, 208), 105
_THICKNESS = 0.02  # of a block


def signs_near(chunks: ChunkReader, textures: Textures, eye: Vector) -> Signs | None:
    lattice, blocks, here = chunks.lattice, chunks.blocks, cell_from_position(chunks.lattice, eye)
    if here.layer >= chunks.ceiling + CHUNK:
        return None
    written = [
        (cell, data)
        for key in chunks_around(lattice, chunk_of(here))
        for (i, j, layer), data in chunks.data_in(key).items()
        for cell in [Cell(key.face, key.i * CHUNK + i, key.j * CHUNK + j, layer)]
        if blocks.shape(chunks.block(cell)).entry.use == "write"
    ]
    if len(written) > MOST_SIGNS:
        nearest = sorted(written, key=lambda it: math.dist(_center(lattice, it[0]), eye))
        written = sorted(nearest[:MOST_SIGNS])
    frames, texts, lights = [], [], []
    for cell, data in written:
        state = chunks.block(cell)
        front = OPPOSITE[facing_of(blocks.values(state))]
        frames.append(
            _frame(lattice, cell, blocks.forms[blocks.joins.first_form[state]].quads, front)
        )
        texts.append((data, bool(textures.colors[state, front].mean() < _DARK_BOARD)))
        lights.append(chunks.light(cell))
    if not (count := len(frames)):
        return None
    tiles, windows = np.outer(range(1, count + 1), (0.0, 1, 0)), np.tile((0, 0, 1.0), (count, 1))
    placed = np.array(frames)
    boxes = Boxes(placed[:, 0], placed[:, 1:], tiles, windows, np.divide(lights, MAX_LIGHT))
    return Signs(boxes, _pictures(tuple(texts)))


_center = lru_cache(maxsize=4096)(center_of)


@lru_cache(maxsize=2 * MOST_SIGNS)
def _frame(lattice: Lattice, cell: Cell, quads: tuple[Quad, ...], front: int) -> Floats:
    """The middle of the board's face, and the axes of a thin box there."""
    board = max((it for it in quads if it.side == front), key=lambda it: it.area)
    places = (np.divide(board.corners, FINE) + cell[1:]).tolist()
    corners = np.array([position_from_grid(lattice, cell.face, *it) for it in places])
    across, up = corners[1] - corners[0], corners[3] - corners[0]
    ahead = np.cross(across, up) * _THICKNESS / np.linalg.norm(up)
    return np.array([corners.mean(axis=0), -across, ahead, up])


@lru_cache(maxsize=1)
def _pictures(texts: tuple[tuple[bytes, bool], ...]) -> Pixels:
    return np.stack([_picture(*it) for it in ((b"", False), *texts)])


@lru_cache(maxsize=2 * MOST_SIGNS)
def _picture(data: bytes, is_dark: bool) -> Pixels:
    """Each line as large as it fits."""
    ink, text = _PALE_INK if is_dark else _DARK_INK, "\n".join(sign_lines(data)).strip("\n")
    picture, lines = Image.new("RGBA", _SIZE, (*ink, 0)), text.split("\n")
    pitch = min((_SIZE[1] - _MARGIN) / len(lines), _LARGEST_TYPE)
    for row, line in enumerate(lines):
        share = min((_SIZE[0] - 2 * _MARGIN) / max(font(pitch, line).getlength(line), 1), 0.95)
        at = _SIZE[0] / 2, _SIZE[1] / 2 + (row - (len(lines) - 1) / 2) * pitch
        ImageDraw.Draw(picture).text(at, line, ink, font(pitch * share, line), "mm")
    return np.asarray(picture)
