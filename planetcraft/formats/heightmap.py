"""Reads an equirectangular height map at its full depth, in whatever unit it has."""

import logging
import math
import warnings
from pathlib import Path
from typing import NamedTuple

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
# The two usual ways of packing metres into a colour.
_TERRARIUM = np.array([256, 1, 1 / 256], np.float32), -32768.0
_TERRAIN_RGB = np.array([6553.6, 25.6, 0.1], np.float32), -10000.0
_ROUGHER = 2
_ALPHAS = (tifffile.EXTRASAMPLE.ASSOCALPHA,), (tifffile.EXTRASAMPLE.UNASSALPHA,)
# Files without a tag for it mark a missing height with the lowest number that their type has.
_MISSING_BELOW = -1e30

Pixels = NDArray[np.generic]


class _Decoded(NamedTuple):
    pixels: Pixels
    missing: float | None = None
    has_alpha: bool = False  # as its last channel
    left_longitude: float = -180.0


def read_heights(path: Path, widest: int, left_longitude: float | None = None) -> Singles:
    """Return [row from the north, column from -180°], exactly 2:1 and at most that wide.

    `left_longitude` wins over what the file says.
    """
    if (decode := _DECODERS.get(path.suffix.lower())) is None:
        endings = ", ".join(_DECODERS)
        raise PlanetcraftError(f"cannot use {path}: a height map's name ends in {endings}")
    check_file(path, LARGEST_IMAGE_FILE)
    logging.getLogger("tifffile").disabled = logging.getLogger("imagecodecs").disabled = True
    try:
        with warnings.catch_warnings(action="ignore"):
            decoded = decode(path)
        heights = _reduced(decoded, min(decoded.pixels.shape[1], widest) // 2)
        left = decoded.left_longitude if left_longitude is None else left_longitude
        return np.roll(heights, round((left + 180) / 360 * heights.shape[1]), axis=1)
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


def _png(path: Path) -> _Decoded:
    with PngImagePlugin.PngImageFile(path) as header:
        _check_size(*header.size)
    # Pillow would keep only 8 bits of a 16-bit colour picture.
    pixels = imagecodecs.png_decode(path.read_bytes())
    return _Decoded(pixels, has_alpha=np.atleast_3d(pixels).shape[2] in (2, 4))


def _jpeg(path: Path) -> _Decoded:
    with JpegImagePlugin.JpegImageFile(path) as picture:
        _check_size(*picture.size)
        picture.draft("L", None)
        return _Decoded(np.asarray(picture.convert("L")))


def _tiff(path: Path) -> _Decoded:
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        _check_size(page.imagewidth, page.imagelength)
        if max(page.size, np.prod(page.chunks, dtype=float)) * max(page.nbytes / page.size, 1) > (
            _MOST_BYTES_A_PIXEL * (LARGEST_SIZE[0] + _SPARE) * (LARGEST_SIZE[1] + _SPARE)
        ):
            raise FormatError("it has too many layers or channels")
        pixels = page.asarray()
        missing = float(page.nodata) if "GDAL_NODATA" in page.tags else None
        if page.photometric == tifffile.PHOTOMETRIC.PALETTE and page.colormap is not None:
            pixels = (_LUMINANCE @ page.colormap).astype(np.float32)[pixels]
        elif page.photometric == tifffile.PHOTOMETRIC.MINISWHITE:
            pixels, missing = np.negative(pixels, dtype=np.float32), missing and -missing
        pixels = np.moveaxis(pixels, 0, -1) if page.axes[0] == "S" else pixels
        has_alpha = page.extrasamples[-1:] in _ALPHAS
        return _Decoded(pixels, missing, has_alpha, _left_longitude(page))


def _left_longitude(page: tifffile.TiffPage) -> float:
    """By its tags, if they are of a whole planet: in degrees, or in metres about a meridian."""
    matrix, tie, scale = (
        page.tags.valueof(f"Model{it}Tag") for it in ("Transformation", "Tiepoint", "PixelScale")
    )
    if matrix:
        step, _, _, left = np.ravel(matrix)[:4]
    elif tie and scale:
        step, left = scale[0], tie[3] - tie[0] * scale[0]
    else:
        return -180.0
    keys, span = page.geotiff_tags or {}, page.imagewidth * step
    if math.isclose(span, 360, rel_tol=0.04):
        return float(left)
    middle = keys.get("ProjCenterLongGeoKey", keys.get("ProjNatOriginLongGeoKey", 0))
    return float(middle * math.isclose(left, -span / 2, rel_tol=0.04) - 180)


def _packing(pixels: Pixels) -> tuple[Singles, float]:
    """What each of red, green and blue counts for, and an offset.

    Read as grey, heights that are packed into the three are far rougher than when unpacked.
    """
    if pixels.dtype != np.uint8 or pixels.ndim < 3 or pixels.shape[2] < 3:
        return _LUMINANCE, 0.0
    rows = pixels[:: max(len(pixels) // _ROWS_A_STRIP, 1), :, :3].astype(np.float64)
    as_grey, unpacked = (
        np.abs(np.diff(it)).mean() / max(it.std(), 1e-9)
        for it in (rows @ _LUMINANCE, rows @ _TERRARIUM[0])
    )
    if as_grey <= _ROUGHER * unpacked or not unpacked:
        return _LUMINANCE, 0.0
    return _TERRAIN_RGB if rows[..., 0].max() <= 2 else _TERRARIUM


def _reduced(decoded: _Decoded, rows: int) -> Singles:
    """In strips, so that a large picture is never held as floats. What is missing lies lowest."""
    (pixels, missing, has_alpha, _), (weights, offset) = decoded, _packing(decoded.pixels)
    starts = range(0, len(pixels), _ROWS_A_STRIP)
    if missing is None and pixels.dtype.kind == "i":
        missing = -(2.0 ** (8 * pixels.itemsize - 1))

    def strip(start: int) -> Singles:
        grey = np.atleast_3d(pixels[start : start + _ROWS_A_STRIP]).astype(np.float32)
        is_clear = (grey[..., -1] == 0) & has_alpha
        grey = (grey[..., :3] * weights).sum(axis=2) + offset if grey.shape[2] > 2 else grey[..., 0]
        return np.where(
            is_clear | (grey == missing) | ~(np.abs(grey) < -_MISSING_BELOW), np.inf, grey
        )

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
