"""Texture packs: a folder or zip with `tiles/NAME.png`, or a Minecraft resource pack."""

import json
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from PIL import Image

from planetcraft.content.arrays import Pixels
from planetcraft.content.foreign.mappings import BlockMappings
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
# A zip may have been made of the pack's folder, and an overlay has a folder of its own in that.
_PICTURE = re.compile(rf"((?:[^/]+/){{0,2}})({_OURS}|{_THEIRS})s?/([^/]+)\.png", re.IGNORECASE)
_MANIFEST = "pack.mcmeta"
# What people save and then rename.
_FORMATS = "PNG", "JPEG", "GIF", "BMP", "WEBP"
_GRASS_FRINGES = ("grass_block_side_overlay", "grass_side_overlay")
_PROBLEMS_TOLD = 3
_READING_ERRORS = OSError, EOFError, ValueError, RuntimeError, BadZipFile, zlib.error

Reader = Callable[[str], bytes]


class Pack(NamedTuple):
    textures: Textures
    problems: tuple[str, ...] = ()  # one for each picture that could not be used

    def warning(self) -> str:
        more = len(self.problems) - _PROBLEMS_TOLD
        told = "; ".join(self.problems[:_PROBLEMS_TOLD]) + f"; and {more} more" * (more > 0)
        return told and f"left out of the texture pack: {told}"


def pack_names() -> list[str]:
    with suppress(OSError):
        found = packs_folder().iterdir()
        return sorted(it.name for it in found if it.is_dir() or it.suffix.lower() == ".zip")
    return []


def read_pack(name: str, registry: Registry) -> Pack:
    """`name` is in the folder of packs, or is a path. An empty one gives the game's own tiles."""
    path = packs_folder() / name
    if not name:
        return Pack(registry.textures)
    try:
        with _opened(path) as (names, read):
            reader = _PackReader(names, read, registry.mappings)
            textures = Textures(registry.blocks, reader.tiles(registry.textures))
            return Pack(textures, tuple(reader.problems.values()))
    except FormatError as error:
        raise PlanetcraftError(f"cannot use the texture pack {path}: {error}") from error
    except _READING_ERRORS as error:
        raise PlanetcraftError(f"cannot read the texture pack {path}: {error}") from error


@contextmanager
def _opened(path: Path) -> Iterator[tuple[list[str], Reader]]:
    if path.is_dir():
        wanted = f"{_OURS}*/*", f"{_THEIRS}*/*", _MANIFEST
        patterns = (f"{top}{it}" for top in ("", "*/", "*/*/") for it in wanted)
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


class _PackReader:
    def __init__(self, names: list[str], read: Reader, mappings: BlockMappings) -> None:
        matches = [it for it in map(_PICTURE.fullmatch, names) if it and "__MACOSX" not in it[1]]
        roots = [it.removesuffix(_MANIFEST) for it in names if it.rpartition("/")[2] == _MANIFEST]
        root = min(roots or [it[1] for it in matches], key=len, default="")
        overlays = _overlays(read, root + _MANIFEST) if roots else []
        self._files = {
            (it[2].lower(), it[3].lower()): it[0]
            for folder in (root, *(f"{root}{overlay}/" for overlay in overlays))
            for it in matches
            if it[1] == folder
        }
        self._read, self._mappings = read, mappings
        self.problems: dict[str, str] = {}

    def tiles(self, textures: Textures) -> Pixels:
        own = dict(zip(textures.blocks.tile_names, textures.pixels, strict=True))
        found = {name: it for name in own if (it := self._tile(name, own))}
        if not found:
            nothing = f"it has no block's picture in {_OURS}/ or {_THEIRS}/"
            raise FormatError(next(iter(self.problems.values()), nothing))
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
        """The first of those pictures that the pack has and that can be used."""
        for file in filter(None, (self._files.get((folder, it)) for it in names)):
            try:
                return _first_frame(file, self._read(file))
            except (FormatError, PlanetcraftError) as error:
                self.problems[file] = str(error)
            except _READING_ERRORS as error:
                self.problems[file] = f"{file} cannot be read ({error})"
        return None


def _first_frame(file: str, data: bytes) -> Image.Image:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(data), formats=_FORMATS) as picture,
        ):
            (width, height), side = picture.size, min(picture.size)
            if side > WIDEST or width * height > MOST_FRAMES * WIDEST**2:
                raise FormatError(
                    f"{file} is {width:,} by {height:,} pixels, but a tile is at most "
                    f"{WIDEST} wide, with {MOST_FRAMES} frames"
                )
            frame = picture.crop((0, 0, side, side))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise FormatError(f"{file} is not a whole PNG") from error
    if frame.mode == "I;16":
        frame = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8))
    return frame.convert("RGBA")


def _overlays(read: Reader, manifest: str) -> list[str]:
    """The folders that are for the same version as the pack itself."""
    with suppress(LookupError, TypeError, ValueError, AttributeError, RecursionError):
        about = json.loads(read(manifest))
        version = about["pack"].get("pack_format") or _versions(about["pack"])[1]
        entries = about["overlays"]["entries"]
        return [
            it["directory"] for it in entries if _versions(it)[0] <= version <= _versions(it)[1]
        ]
    return []


def _versions(entry: dict[str, Any]) -> tuple[int, int]:
    given = entry.get("formats") or [np.ravel(entry[it])[0] for it in ("min_format", "max_format")]
    listed = np.ravel(list(given.values()) if isinstance(given, dict) else given)
    return int(min(listed)), int(max(listed))


def _fitted(picture: Image.Image, side: int) -> Image.Image:
    how = Image.Resampling.NEAREST if picture.width <= side else Image.Resampling.BOX
    return picture.resize((side, side), how)


def _tinted(picture: Image.Image, like: Pixels) -> Image.Image:
    """Multiplied by the colour that would turn a grey of its lightness into our own tile's."""
    pixels = np.array(picture)
    tint = average_color(like) / max(average_color(pixels).mean(), 1)
    pixels[..., :3] = np.minimum(pixels[..., :3] * tint, 255)
    return Image.fromarray(pixels)
