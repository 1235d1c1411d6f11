"""Reads and writes a player's files whole, with a plain message when that fails."""

import hashlib
import os
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from PIL import Image

from planetcraft.errors import PlanetcraftError

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
HEIGHT_MAP_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
LARGEST_IMAGE_FILE = 2 * 2**30


def check_file(path: Path, limit: int) -> None:
    try:
        if path.exists() and not path.is_file():
            raise PlanetcraftError(f"cannot read {path}: it is not a file")
        if path.stat().st_size > limit:
            raise PlanetcraftError(f"{path} is larger than the limit of {limit:,} bytes")
    except OSError as error:
        raise PlanetcraftError(f"cannot read {path}: {error.strerror}") from error


def read_limited(path: Path, limit: int) -> bytes:
    check_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise PlanetcraftError(f"cannot read {path}: {error.strerror}") from error


def digest_of(image: Path) -> str:
    check_file(image, LARGEST_IMAGE_FILE)
    try:
        with image.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise PlanetcraftError(f"cannot read {image}: {error.strerror}") from error


def write_whole(path: Path, data: bytes, make_folder: bool = False) -> None:
    """If this fails, a file that was there is still as it was."""
    target = Path(os.path.realpath(path))
    part = target.with_name(f".{os.getpid()}.part")
    try:
        if make_folder:
            target.parent.mkdir(parents=True, exist_ok=True)
        part.write_bytes(data)
        move_into_place(part, target)
    except OSError as error:
        with suppress(OSError):
            part.unlink()
        raise PlanetcraftError(f"cannot write {path}: {error.strerror}") from error


def move_into_place(part: Path, target: Path) -> None:
    """After a power cut, `target` is all of `part` or is as it was."""
    _sync(part, os.O_RDWR)
    part.replace(target)
    # Windows cannot open a folder, and some file systems cannot sync one.
    with suppress(OSError):
        _sync(target.parent, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            # There fsync stops at the drive's cache. A network drive may have no such call.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def check_picture_path(path: Path) -> None:
    """Call it before the long work of making the picture."""
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        endings = ", ".join(PICTURE_SUFFIXES)
        raise PlanetcraftError(f"the name {str(path)!r} must end in one of {endings}")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises for a long name)
        raise PlanetcraftError(f"cannot write {path}: there is no folder {path.parent}")


def write_picture(path: Path, picture: Image.Image) -> None:
    write_whole(path, picture_bytes(picture, path.suffix))


def picture_bytes(picture: Image.Image, suffix: str) -> bytes:
    stream = BytesIO()
    picture.save(stream, Image.registered_extensions()[suffix.lower()], quality=90)
    return stream.getvalue()
