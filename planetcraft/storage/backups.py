"""Rolling backups beside a world."""

from contextlib import closing, suppress

from planetcraft.errors import PlanetcraftError
from planetcraft.storage.file import WorldFile
from planetcraft.storage.opening import backups_of, beside


def back_up(file: WorldFile) -> None:
    """Every checksum is tested on the way, so damage never pushes out a good backup."""
    fresh, kept = beside(file.path, "backup0"), backups_of(file.path)
    records = {name: file.record(name) for name in file.record_names()}
    rows = (file.chunk(body, key) for body, keys in file.index.items() for key in keys.tolist())
    try:
        fresh.unlink(missing_ok=True)
        with closing(WorldFile(fresh)) as copy:
            copy.create(records, rows)
        for newer, older in reversed(list(zip([fresh, *kept], kept, strict=False))):
            with suppress(FileNotFoundError):
                newer.replace(older)
    except OSError as error:
        raise PlanetcraftError(f"cannot back up {file.path}: {error.strerror}") from error
