"""Reads an equirectangular height map at its full depth, in whatever unit it has."""

import logging
import warnings
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image, JpegImagePlugin, PngImagePlugin

from planetcraft.content.arrays import Singles
from planetcraft.errors import PlanetcraftError
from planetcraft.files import HEIGHT_MAP_SUFFIXES, LARGEST_IMAGE_FILE, check_file
from planetcraft.formats.model import FormatError

LARGEST_SIZE = 21_600, 10_800
_NARROWEST = 32
# Grids that repeat their first column and include both poles are one larger each way.
_SPARE = 1
_ASPECTS = 1.9, 2.1
_MOST_BYTES_A_PIXEL = 8
_ROWS_A_STRIP = 256
_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)
# Files without a tag for it mark a missing height with the lowest number that their type has.
_MISSING_BELOW = -1e30

Pixels = NDArray[np.generic]


def read_heights(path: Path, widest: int) -> Singles:
    """Return [row from the north, column from the west], exactly 2:1 and at most that wide."""
    if (decode := _DECODERS.get(path.suffix.lower())) is None:
        endings = ", ".join(_DECODERS)
        raise PlanetcraftError(f"cannot use {path}: a height map's name ends in {endings}")
    check_file(path, LARGEST_IMAGE_FILE)
    logging.getLogger("tifffile").disabled = logging.getLogger("imagecodecs").disabled = True
    try:
        with warnings.catch_warnings(action="ignore"):
            pixels, missing = decode(path)
        return _reduced(pixels, missing, min(pixels.shape[1], widest) // 2)
    except FormatError as error:
        raise PlanetcraftError(f"cannot use {path}: {error}") from error
    except Exception as error:
        # Between them, the decoders raise nearly every kind of exception for a damaged file.
        kind = path.suffix[1:].upper()
        raise PlanetcraftError(f"cannot use {path}: it is not a whole {kind} ({error})") from error


def _check_size(width: int, height: int) -> None:
    size = f"it is {width:,} by {height:,} pixels"
    if width > LARGEST_SIZE[0] + _SPARE or height > LARGEST_SIZE[1] + _SPARE:
        raise FormatError(f"{size}, and the limit is {LARGEST_SIZE[0]:,} by {LARGEST_SIZE[1]:,}")
    if not _ASPECTS[0] * height <= width <= _ASPECTS[1] * height:
        raise FormatError(f"{size}, but a map of a whole planet is twice as wide as tall (2:1)")
    if width < _NARROWEST:
        raise FormatError(f"{size}, and must be at least {_NARROWEST} wide")


def _png(path: Path) -> tuple[Pixels, float | None]:
    with PngImagePlugin.PngImageFile(path) as header:
        _check_size(*header.size)
    # Pillow would keep only 8 bits of a 16-bit colour picture.
    return imagecodecs.png_decode(path.read_bytes()), None


def _jpeg(path: Path) -> tuple[Pixels, float | None]:
    with JpegImagePlugin.JpegImageFile(path) as picture:
        _check_size(*picture.size)
        picture.draft("L", None)
        return np.asarray(picture.convert("L")), None


def _tiff(path: Path) -> tuple[Pixels, float | None]:
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        _check_size(page.imagewidth, page.imagelength)
        if max(page.size, np.prod(page.chunks, dtype=float)) * max(page.nbytes / page.size, 1) > (
            _MOST_BYTES_A_PIXEL * (LARGEST_SIZE[0] + _SPARE) * (LARGEST_SIZE[1] + _SPARE)
        ):
            raise FormatError("it has too many layers or channels")
        pixels = page.asarray()
        if page.photometric == tifffile.PHOTOMETRIC.PALETTE and page.colormap is not None:
            pixels = (_LUMINANCE @ page.colormap).astype(np.float32)[pixels]
        elif page.photometric == tifffile.PHOTOMETRIC.MINISWHITE:
            pixels = np.negative(pixels, dtype=np.float32)
        missing = float(page.nodata) if "GDAL_NODATA" in page.tags else None
        return np.moveaxis(pixels, 0, -1) if page.axes[0] == "S" else pixels, missing


def _reduced(pixels: Pixels, missing: float | None, rows: int) -> Singles:
    """In strips, so that a large picture is never held as floats. What is missing lies lowest."""
    starts = range(0, len(pixels), _ROWS_A_STRIP)
    if missing is None and pixels.dtype.kind == "i":
        missing = -(2.0 ** (8 * pixels.itemsize - 1))

    def strip(start: int) -> Singles:
        grey = np.atleast_3d(pixels[start : start + _ROWS_A_STRIP]).astype(np.float32)
        grey = (grey[..., :3] * _LUMINANCE).sum(axis=2) if grey.shape[2] > 2 else grey[..., 0]
        return np.where((grey == missing) | ~(np.abs(grey) < -_MISSING_BELOW), np.inf, grey)

    lowest = min(strip(start).min() for start in starts)
    narrow = np.empty((len(pixels), 2 * rows), np.float32)
    for start in starts:
        part = Image.fromarray(np.nan_to_num(strip(start), posinf=lowest))
        narrow[start : start + part.height] = np.asarray(
            part.resize((2 * rows, part.height), Image.Resampling.BOX)
        )
    heights = np.asarray(Image.fromarray(narrow).resize((2 * rows, rows), Image.Resampling.BOX))
    if not heights.min() < heights.max():
        raise FormatError("it is the same height everywhere")
    return heights


_DECODERS = dict(zip(HEIGHT_MAP_SUFFIXES, (_png, _jpeg, _jpeg, _tiff, _tiff), strict=True))
