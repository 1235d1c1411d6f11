"""The folder of saved worlds. A title is kept inside its file, so it may be any text."""

import hashlib
import os
import re
import secrets
import unicodedata
from contextlib import closing, suppress
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace
from pathvalidate import sanitize_filename

from planetcraft.content.registry import Registry
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.game.constants import Mode
from planetcraft.limits import LONGEST_NAME, SEEDS
from planetcraft.names import folded, tidy_name
from planetcraft.paths import worlds_folder
from planetcraft.storage.file import WorldFile
from planetcraft.storage.opening import backups_of, beside, originals_of
from planetcraft.storage.records import WorldMetadata, encoded, read_record
from planetcraft.storage.recovery import Recovery, recover

if TYPE_CHECKING:
    from planetcraft.planet.terrain.elevations import Elevations

SUFFIX = ".planetcraft"
_SHORT_SEEDS = 10**6
_LONGEST_STEM = 120  # bytes


class Listing(NamedTuple):
    path: Path
    played: datetime
    metadata: WorldMetadata | None
    thumbnail: bytes = b""
    problem: str = ""

    @property
    def title(self) -> str:
        return (self.metadata and self.metadata.title) or self.path.stem


class WorldRequest(NamedTuple):
    """A world to open, or with metadata, one to make."""

    path: Path | None  # None keeps it in memory
    metadata: WorldMetadata | None = None
    elevations: "Elevations | None" = None


def seed_from(text: str) -> int:
    """A whole number stands for itself, other text for its hash, and none for a surprise."""
    text = unicodedata.normalize("NFC", text.strip())
    if re.fullmatch(r"[-+]?\d{1,20}", text) and int(text) in SEEDS:
        return int(text)
    if not text:
        return secrets.randbelow(_SHORT_SEEDS)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


def listing_of(path: Path) -> Listing:
    played, thumbnail = datetime.min, b""
    with suppress(OSError):
        played = datetime.fromtimestamp(path.stat().st_mtime)
    try:
        with closing(WorldFile.open(path, read_only=True)) as file:
            with suppress(DamagedError):
                thumbnail = file.record("thumbnail")
            return Listing(path, played, read_record(file, "label", WorldMetadata), thumbnail)
    except PlanetcraftError as error:
        return Listing(path, played, None, problem=str(error))


def list_worlds() -> list[Listing]:
    """The last played first. One that was opened from elsewhere is listed while it is resumed."""
    paths = {*worlds_folder().resolve().glob(f"*{SUFFIX}"), *_recent().values()}
    listings = (listing_of(path) for path in sorted(paths) if path.exists())
    return sorted(listings, key=lambda listing: listing.played, reverse=True)


def find_world(title: str) -> Listing | None:
    return next((it for it in list_worlds() if folded(it.title) == folded(title)), None)


def checked_title(text: str, owner: Path | None = None) -> str:
    """Tidy a title, and refuse one that a world other than `owner` has."""
    title = tidy_name(text)
    if (other := find_world(title)) and other.path != owner:
        raise PlanetcraftError(f"there is already a world named {other.title!r}")
    return title


def free_title(request: str) -> str:
    taken, request = {folded(it.title) for it in list_worlds()}, request[: LONGEST_NAME - 5]
    titles = (f"{request} {number}" if number > 1 else request for number in count(1))
    return next(title for title in titles if folded(title) not in taken)


def free_path(title: str) -> Path:
    stem = sanitize_filename(title, "_", "universal", _LONGEST_STEM).lstrip(".") or "world"
    paths = (worlds_folder() / f"{stem}{f' {n}' if n > 1 else ''}{SUFFIX}" for n in count(1))
    # A backup that has outlived its world must not be taken for the new one's.
    return next(
        p for p in paths if not any(map(os.path.lexists, (p, *backups_of(p), *originals_of(p))))
    )


def rename_world(path: Path, title: str) -> None:
    title = checked_title(title, path)
    with closing(WorldFile.open(path)) as file:
        records = {name: partial(file.record, name) for name in file.record_names()}
        metadata = replace(read_record(file, "label", WorldMetadata), title=title)
        file.write({**records, "label": encoded(metadata)})


def delete_world(path: Path) -> None:
    """With its backups. One that is being played is refused."""
    with closing(WorldFile(path)) as file:
        try:
            file.claim()
            for each in (
                path,
                Path(f"{path}-journal"),
                beside(path, "part"),
                *backups_of(path),
                *originals_of(path),
            ):
                each.unlink(missing_ok=True)
        except OSError as error:
            raise PlanetcraftError(f"cannot delete {path}: {error.strerror}") from error


def recover_world(listing: Listing, registry: Registry) -> tuple[Listing, Recovery]:
    title = free_title(f"{listing.title[: LONGEST_NAME - 20]} (recovered)")
    path = free_path(title)
    recovery = recover(listing.path, path, title, registry)
    return listing_of(path.resolve()), recovery


def last_played(flat: bool, mode: Mode | None = None) -> Listing | None:
    """Of that shape, and of that mode if one is given."""

    def suits(metadata: WorldMetadata) -> bool:
        return (not metadata.size) == flat and mode in (None, metadata.mode)

    path = _recent().get(_kind(flat, mode))
    last = listing_of(path) if path and path.exists() else None
    # One that cannot be read is offered too, so that its player learns what is wrong.
    if last and (not last.metadata or mode in (None, last.metadata.mode)):
        return last
    return next((it for it in list_worlds() if it.metadata and suits(it.metadata)), None)


def remember_played(path: Path, flat: bool, mode: Mode = "creative") -> None:
    recent = _recent() | {_kind(flat, it): path for it in (None, mode)}
    # Without this file the newest world is resumed, which is nearly always the same one.
    with suppress(OSError, UnicodeError):
        worlds_folder().mkdir(parents=True, exist_ok=True)
        _recent_path().write_bytes(msgspec.json.encode(recent, enc_hook=str))


def _kind(flat: bool, mode: Mode | None) -> str:
    return ("flat" if flat else "planet") + (f" {mode}" if mode else "")


def _recent() -> dict[str, Path]:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        found = msgspec.json.decode(_recent_path().read_bytes(), type=dict[str, str])
        return {shape: Path(path) for shape, path in found.items()}
    return {}


def _recent_path() -> Path:
    return worlds_folder() / "recent.json"
