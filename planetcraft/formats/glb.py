"""Writes blocks as a textured glTF model: unbent, a metre to a block, with y up."""

from collections.abc import Iterator
from itertools import chain
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
import trimesh
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from planetcraft.content.arrays import Bools, Floats, Longs, Pixels, States
from planetcraft.content.blocks.display import tile_of
from planetcraft.content.blocks.forms import SHEET
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import (
    AIR,
    BOXES,
    CUBE,
    CUTOUT,
    LIQUID,
    OPAQUE,
    PLANT,
    BlockTable,
)
from planetcraft.content.sides import CORNERS, FINE, OPPOSITE, SIDE_STEPS, TOP
from planetcraft.content.tiles import Textures
from planetcraft.formats.model import FormatError
from planetcraft.world.joins import form_numbers

MOST_FACES = 2_000_000
_TOO_MANY = f"it would have more than the limit of {MOST_FACES:,} faces"
_ALPHA_MODES = ("OPAQUE", "MASK", "BLEND")  # by surface
_TEXELS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
_CROSSED = np.array([[(0, a, 0), (1, 1 - a, 0), (1, 1 - a, 1), (0, a, 1)] for a in (0, 1)])
_GUTTER = 2
_NEAREST = 9728


def glb_bytes(blocks: States, textures: Textures) -> bytes:
    if not (parts := [it.spread() for it in _faces(blocks, textures.blocks)]):
        raise FormatError("there is nothing but air in the box")
    corners, texels, surfaces, tiles = (
        np.concatenate(values) for values in zip(*parts, strict=True)
    )
    used, places = np.unique(tiles, return_inverse=True)
    packed, origins, side = _packed_tiles(textures.pixels[used])
    # glTF's tools count up from the bottom left.
    texels = (origins[places, None] + side * texels) * (1, -1) + (0, 1)
    scene = trimesh.Scene()
    for surface, mode in enumerate(_ALPHA_MODES):
        if (chosen := surfaces == surface).any():
            material = PBRMaterial(
                mode.lower(),
                baseColorTexture=packed,
                metallicFactor=0.0,
                roughnessFactor=1.0,
                alphaMode=mode,
                doubleSided=mode == "MASK",
            )
            points = corners[chosen].reshape(-1, 3)[:, (0, 2, 1)] * (1, 1, -1)
            triangles = np.arange(len(points)).reshape(-1, 4)[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)
            visual = TextureVisuals(texels[chosen].reshape(-1, 2), material)
            mesh = trimesh.Trimesh(points, triangles, visual=visual, process=False)
            scene.add_geometry(mesh, geom_name=mode.lower())
    return trimesh.exchange.gltf.export_glb(scene, False, tree_postprocessor=_keep_pixels_sharp)


class _Faces(NamedTuple):
    """The same face of many blocks."""

    cells: Longs
    corners: ArrayLike  # within a cell
    texels: ArrayLike  # of each face, or of all
    surfaces: ArrayLike
    tiles: ArrayLike

    def spread(self) -> tuple[NDArray[Any], ...]:
        count, (surfaces, tiles) = (
            len(self.cells),
            (np.broadcast_to(it, len(self.cells)) for it in self[3:]),
        )
        return (
            self.cells[:, None] + np.asarray(self.corners),
            np.broadcast_to(self.texels, (count, 4, 2)),
            surfaces,
            tiles,
        )


def _faces(states: States, blocks: Blocks) -> Iterator[_Faces]:
    total = 0
    for faces in chain(_whole_faces(states, blocks.table), _shaped_faces(states, blocks)):
        if (total := total + len(faces.cells)) > MOST_FACES:
            raise FormatError(_TOO_MANY)
        yield from [faces] * bool(len(faces.cells))


def _whole_faces(states: States, table: BlockTable) -> Iterator[_Faces]:
    # A flow is drawn as its source is, and so is the water around a plant.
    bulky = np.where(table.shape == CUBE, np.arange(len(table.shape)), table.liquid).astype(
        np.uint16
    )[states]
    hides = table.opaque | ((table.shape == LIQUID) & (table.surface == OPAQUE))
    padded, (a, b, c) = np.pad(bulky, 1), states.shape
    for side, (i, j, up) in enumerate(np.add(SIDE_STEPS, 1)):
        beyond = padded[i : i + a, j : j + b, up : up + c]
        cells = _cells((bulky != AIR) & (beyond != bulky) & ~hides[beyond])
        found = bulky[tuple(cells.T)]
        texels = _TEXELS[(np.arange(4) + table.tile_turns[found, side, None] // 2) % 4]
        yield _Faces(cells, CORNERS[side], texels, table.surface[found], table.tiles[found, side])
    cells = _cells((table.shape == PLANT)[states])
    for corners in _CROSSED:
        yield _Faces(cells, corners, _TEXELS, CUTOUT, table.tiles[states[tuple(cells.T)], TOP])


def _shaped_faces(states: States, blocks: Blocks) -> Iterator[_Faces]:
    table, padded = blocks.table, np.pad(states, 1)
    shaped = _cells((table.shape == BOXES)[states])
    at = tuple(shaped.T)
    kinds, owners = np.unique(
        np.c_[states[at], form_numbers(blocks.joins, states)[at]], axis=0, return_inverse=True
    )
    for index, (state, number) in enumerate(kinds.tolist()):
        cells = shaped[owners.ravel() == index]
        for quad in blocks.forms[blocks.joins.first_form[state] + number].quads:
            shown, surface = cells, CUTOUT if quad.side == SHEET else table.surface[state]
            if quad.halves:
                covers = table.covers[padded[tuple((cells + 1 + SIDE_STEPS[quad.side]).T)]]
                shown = cells[covers >> 2 * OPPOSITE[quad.side] & quad.halves != quad.halves]
            yield _Faces(
                shown,
                np.divide(quad.corners, FINE),
                quad.texels(),
                surface,
                tile_of(blocks, state, quad),
            )


def _cells(chosen: Bools) -> Longs:
    if np.count_nonzero(chosen) > MOST_FACES:
        raise FormatError(_TOO_MANY)
    return np.argwhere(chosen)


def _packed_tiles(tiles: Pixels) -> tuple[Image.Image, Floats, float]:
    """One picture of the tiles, and as shares of it, each one's top left and their side."""
    across, side = isqrt(len(tiles) - 1) + 1, tiles.shape[1]
    pitch = side + 2 * _GUTTER
    packed = Image.new("RGBA", (across * pitch,) * 2)
    origins = np.array([divmod(index, across) for index in range(len(tiles))]) * pitch
    for tile, origin in zip(tiles, origins.tolist(), strict=True):
        bordered = np.pad(tile, ((_GUTTER,) * 2, (_GUTTER,) * 2, (0, 0)), "edge")
        packed.paste(Image.fromarray(bordered), tuple(origin))
    return packed, (origins + _GUTTER) / packed.width, side / packed.width


def _keep_pixels_sharp(tree: dict[str, Any]) -> None:
    tree["samplers"] = [{"magFilter": _NEAREST, "minFilter": _NEAREST}]
    for texture in tree["textures"]:
        texture["sampler"] = 0
