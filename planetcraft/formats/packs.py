"""Texture packs: a folder or zip with `tiles/NAME.png`, or a Minecraft resource pack."""

import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np
from PIL import Image, PngImagePlugin

from planetcraft.content.arrays import Pixels
from planetcraft.content.mappings import BlockMappings
from planetcraft.content.registry import Registry
from planetcraft.content.tiles import TILE_SIZE, Textures, average_color, without_fringe
from planetcraft.errors import PlanetcraftError
from planetcraft.files import check_file, read_limited
from planetcraft.formats.model import FormatError
from planetcraft.paths import packs_folder

SHARPEST = 128
WIDEST = 512
MOST_FRAMES = 128
_LARGEST_PICTURE, _LARGEST_ZIP = 32 * 2**20, 2**30
_OURS, _THEIRS = "tiles", "assets/minecraft/textures/block"
# A zip may have been made of the pack's folder, rather than of what is in it.
_PICTURE = re.compile(rf"(?:[^/]+/)?({_OURS}|{_THEIRS})s?/([^/]+)\.png", re.IGNORECASE)
_GRASS_FRINGES = ("grass_block_side_overlay", "grass_side_overlay")
_GREYEST_COLOR = 24

Reader = Callable[[str], bytes]


def pack_names() -> list[str]:
    with suppress(OSError):
        found = packs_folder().iterdir()
        return sorted(it.name for it in found if it.is_dir() or it.suffix.lower() == ".zip")
    return []


def read_pack(name: str, registry: Registry) -> Textures:
    """`name` is in the folder of packs, or is a path. An empty one gives the game's own tiles."""
    path = packs_folder() / name
    if not name:
        return registry.textures
    try:
        with _opened(path) as (names, read):
            return Textures(
                registry.blocks, _Pack(names, read, registry.mappings).tiles(registry.textures)
            )
    except FormatError as error:
        raise PlanetcraftError(f"cannot use the texture pack {path}: {error}") from error
    except (OSError, EOFError, ValueError, RuntimeError, BadZipFile, zlib.error) as error:
        raise PlanetcraftError(f"cannot read the texture pack {path}: {error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[tuple[list[str], Reader]]:
    if path.is_dir():
        patterns = (f"{top}{it}*/*" for top in ("", "*/") for it in (_OURS, _THEIRS))
        names = [it.relative_to(path).as_posix() for each in patterns for it in path.glob(each)]
        yield names, lambda name: read_limited(path / name, _LARGEST_PICTURE)
        return
    check_file(path, _LARGEST_ZIP)
    with ZipFile(path) as archive:

        def read(name: str) -> bytes:
            if archive.getinfo(name).file_size > _LARGEST_PICTURE:
                raise FormatError(f"{name} unpacks to more than {_LARGEST_PICTURE:,} bytes")
            with archive.open(name) as stream:
                return stream.read(_LARGEST_PICTURE)

        yield archive.namelist(), read


class _Pack:
    def __init__(self, names: list[str], read: Reader, mappings: BlockMappings) -> None:
        matches = filter(None, map(_PICTURE.fullmatch, names))
        self._files = {(it[1].lower(), it[2].lower()): it[0] for it in matches}
        self._read, self._mappings = read, mappings

    def tiles(self, textures: Textures) -> Pixels:
        own = dict(zip(textures.blocks.tile_names, textures.pixels, strict=True))
        found = {name: it for name in own if (it := self._tile(name, own))}
        if not found:
            raise FormatError(f"it has no block's picture in {_OURS}/ or {_THEIRS}/")
        widest = max(TILE_SIZE, *(picture.width for picture in found.values()))
        side = min(1 << (widest - 1).bit_length(), SHARPEST)
        pictures = (found.get(name) or Image.fromarray(tile) for name, tile in own.items())
        return np.stack([without_fringe(np.array(_fitted(it, side))) for it in pictures])

    def _tile(self, name: str, own: dict[str, Pixels]) -> Image.Image | None:
        if ours := self._first(_OURS, [name]):
            return ours
        if not (picture := self._first(_THEIRS, self._mappings.textures_of(name))):
            return None
        if self._mappings.is_tinted(name):
            return _tinted(picture, own[name])
        if name.endswith("grass_side") and (fringe := self._first(_THEIRS, list(_GRASS_FRINGES))):
            fringe = _tinted(fringe, own[name.removesuffix("_side")])
            picture.alpha_composite(_fitted(fringe, picture.width))
        return picture

    def _first(self, folder: str, names: list[str]) -> Image.Image | None:
        """The first frame of the first of those pictures that the pack has."""
        if not (file := next(filter(None, (self._files.get((folder, it)) for it in names)), None)):
            return None
        try:
            with PngImagePlugin.PngImageFile(BytesIO(self._read(file))) as picture:
                width, height = picture.size
                if width > WIDEST or not width <= height <= MOST_FRAMES * width:
                    raise FormatError(
                        f"{file} is {width:,} by {height:,} pixels, but a tile is a square up to "
                        f"{WIDEST} wide, or a column of up to {MOST_FRAMES} of them"
                    )
                frame = picture.crop((0, 0, width, width))
        except (OSError, SyntaxError, ValueError) as error:
            raise FormatError(f"{file} is not a whole PNG ({error})") from error
        if frame.mode == "I;16":
            frame = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8))
        return frame.convert("RGBA")


def _fitted(picture: Image.Image, side: int) -> Image.Image:
    how = Image.Resampling.NEAREST if picture.width <= side else Image.Resampling.BOX
    return picture.resize((side, side), how)


def _tinted(picture: Image.Image, like: Pixels) -> Image.Image:
    """A grey picture takes the average colour of our own tile. A coloured one is left alone."""
    pixels = np.array(picture)
    grey = average_color(pixels)
    if np.ptp(grey) < _GREYEST_COLOR:
        pixels[..., :3] = np.minimum(
            pixels[..., :3] * (average_color(like) / np.maximum(grey, 1)), 255
        )
    return Image.fromarray(pixels)
