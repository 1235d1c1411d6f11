"""Opens a world's file in whichever format it has, and names the files that lie beside it."""

import glob
from contextlib import ExitStack
from pathlib import Path

from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.storage.database import Database, explained
from planetcraft.storage.format1 import Format1Tables
from planetcraft.storage.tables import APPLICATION_ID, FORMAT, Tables

BACKUPS_KEPT = 3
_FORMATS = {kind.version: kind for kind in (Format1Tables, Tables)}


def open_tables(path: Path, salvage: bool = False) -> Tables:
    """To `salvage` is to read whatever is left, even of a file that is cut short."""
    with ExitStack() as on_failure, explained("open", path):
        database = Database(path, salvage=salvage)
        on_failure.callback(database.close)
        database.query("BEGIN")
        owner, version, pages, page = (
            database.query(f"PRAGMA {name}")[0][0]
            for name in ("application_id", "user_version", "page_count", "page_size")
        )
        if not pages:
            raise database.damaged("it is empty")
        if owner != APPLICATION_ID:
            raise DamagedError(f"{path} is another program's database, not a world")
        if version > FORMAT:
            raise PlanetcraftError(
                f"{path} is from a newer version (format {version}); update planetcraft"
            )
        # Exactly these tables, so that no view or trigger from a stranger's file can run.
        found = database.query("SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name")
        if version not in _FORMATS or found != [(table,) for table in _FORMATS[version].schema]:
            raise database.damaged("its tables are not those of a world")
        if not salvage and path.stat().st_size < pages * page:
            raise database.damaged("it is cut short")
        database.query("COMMIT")
        on_failure.pop_all()
    return _FORMATS[version](database)


def beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.name}.{ending}")


def backups_of(path: Path) -> list[Path]:
    """The newest first, whether they exist or not. Each is a world in its own right."""
    return [beside(path, f"backup{number}") for number in range(1, BACKUPS_KEPT + 1)]


def originals_of(path: Path) -> list[Path]:
    """The files in older formats that were kept when the world was migrated, the newest first."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.format[0-9]*"), reverse=True)
