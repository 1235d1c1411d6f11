"""Writes blocks as a textured glTF model: unbent, a metre to a block, with y up."""

from collections.abc import Iterator
from math import isqrt
from typing import Any

import numpy as np
import trimesh
from PIL import Image
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from planetcraft.content.arrays import Floats, Longs, Pixels, States
from planetcraft.content.blocks import AIR, CUBE, LIQUID, OPAQUE, PLANT, TORCH, BlockTable
from planetcraft.content.tiles import Textures
from planetcraft.formats.model import FormatError
from planetcraft.meshing.quads import CORNERS
from planetcraft.planet.seams import SIDE_STEPS

MOST_FACES = 2_000_000
_ALPHA_MODES = ("OPAQUE", "MASK", "BLEND")  # by surface
_TEXELS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
_CROSSED = np.array([[(0, a, 0), (1, 1 - a, 0), (1, 1 - a, 1), (0, a, 1)] for a in (0, 1)])
_GUTTER = 2
_NEAREST = 9728


def glb_bytes(blocks: States, textures: Textures) -> bytes:
    table = textures.blocks.table
    if not (parts := list(_faces(blocks, table))):
        raise FormatError("there is nothing but air in the box")
    corners, owners, tiles = (np.concatenate(values) for values in zip(*parts, strict=True))
    used, places = np.unique(tiles, return_inverse=True)
    packed, texels = _packed_tiles(textures.pixels[used])
    scene = trimesh.Scene()
    for surface, mode in enumerate(_ALPHA_MODES):
        if (chosen := table.surface[owners] == surface).any():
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
            visual = TextureVisuals(texels[places[chosen]].reshape(-1, 2), material)
            mesh = trimesh.Trimesh(points, triangles, visual=visual, process=False)
            scene.add_geometry(mesh, geom_name=mode.lower())
    return trimesh.exchange.gltf.export_glb(scene, False, tree_postprocessor=_keep_pixels_sharp)


def _faces(blocks: States, table: BlockTable) -> Iterator[tuple[Longs, States, Longs]]:
    """For batches of quads: their corners, their blocks and their tiles."""
    total = 0
    # A flow is drawn as its source is, and so is the water around a plant.
    bulk = np.where(table.shape == CUBE, np.arange(len(table.shape)), table.liquid).astype(
        np.uint16
    )
    bulky, sprites = bulk[blocks], np.isin(table.shape, (PLANT, TORCH))[blocks]
    padded, (a, b, c) = np.pad(bulky, 1), blocks.shape
    for side, corners in enumerate((*CORNERS, *_CROSSED)):
        owners, shown = blocks, sprites
        if side < len(SIDE_STEPS):
            i, j, up = np.add(SIDE_STEPS[side], 1)
            beyond, owners = padded[i : i + a, j : j + b, up : up + c], bulky
            hides = table.opaque | ((table.shape == LIQUID) & (table.surface == OPAQUE))
            shown = (bulky != AIR) & (beyond != bulky) & ~hides[beyond]
        if (total := total + int(np.count_nonzero(shown))) > MOST_FACES:
            raise FormatError(f"it would have more than the limit of {MOST_FACES:,} faces")
        if shown.any():
            found = owners[shown]
            tiles = table.tiles[found, side % len(SIDE_STEPS)].astype(np.int64)
            yield np.argwhere(shown)[:, None] + corners, found, tiles


def _packed_tiles(tiles: Pixels) -> tuple[Image.Image, Floats]:
    """One picture of the tiles, and where each one's corners are in it, from the bottom left."""
    across, side = isqrt(len(tiles) - 1) + 1, tiles.shape[1]
    pitch = side + 2 * _GUTTER
    packed = Image.new("RGBA", (across * pitch,) * 2)
    origins = np.array([divmod(index, across) for index in range(len(tiles))]) * pitch
    for tile, origin in zip(tiles, origins.tolist(), strict=True):
        bordered = np.pad(tile, ((_GUTTER,) * 2, (_GUTTER,) * 2, (0, 0)), "edge")
        packed.paste(Image.fromarray(bordered), tuple(origin))
    texels = (origins[:, None] + _GUTTER + side * _TEXELS) / packed.width
    return packed, texels * (1, -1) + (0, 1)


def _keep_pixels_sharp(tree: dict[str, Any]) -> None:
    tree["samplers"] = [{"magFilter": _NEAREST, "minFilter": _NEAREST}]
    for texture in tree["textures"]:
        texture["sampler"] = 0
