"""Rolling backups beside a world, and the way back from damage."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from planetcraft.content.recipe import Recipe
from planetcraft.errors import DamagedError, PlanetcraftError
from planetcraft.game.avatar import Avatar
from planetcraft.planet.lattice import LAYERS
from planetcraft.storage.file import ChunkRow, WorldFile, beside
from planetcraft.storage.records import State, WorldMetadata, encoded, read_record, usual_recipe

KEPT = 3
_Found = TypeVar("_Found")


class Recovery(NamedTuple):
    whole: int  # chunks that came from the world's own file
    older: int  # from a backup
    lost: int


def backups_of(path: Path) -> list[Path]:
    """The newest first, whether they exist or not. Each is a world in its own right."""
    return [beside(path, f"backup{number}") for number in range(1, KEPT + 1)]


def back_up(file: WorldFile) -> None:
    """Every checksum is tested first, so damage never pushes out a good backup."""
    fresh, kept = beside(file.path, "backup0"), backups_of(file.path)
    for key in file.keys.tolist():
        file.chunk(key)
    try:
        fresh.unlink(missing_ok=True)
        with closing(WorldFile(fresh)) as copy:
            copy.write({}, base=file)
        for newer, older in reversed(list(zip([fresh, *kept], kept, strict=False))):
            with suppress(FileNotFoundError):
                newer.replace(older)
    except OSError as error:
        raise PlanetcraftError(f"cannot back up {file.path}: {error.strerror}") from error


def recover(path: Path, into: Path, title: str) -> Recovery:
    """Make a new world of the newest whole copy of each part. The old files stay as they are."""
    with ExitStack() as stack:
        sources: list[WorldFile] = []
        for each in (path, *backups_of(path)):
            with suppress(PlanetcraftError):
                sources.append(stack.enter_context(closing(WorldFile.salvage(each))))
        metadata = _first_whole(sources, partial(read_record, kind=WorldMetadata))
        if metadata is None:
            raise PlanetcraftError(f"{path} cannot be read, and has no backup that can")
        records = {}
        for name in _first_whole(sources[::-1], WorldFile.record_names) or ():
            if (data := _first_whole(sources, partial(WorldFile.record, name=name))) is not None:
                records[name] = data
        recipe = _first_whole(sources, partial(read_record, kind=Recipe)) or usual_recipe(metadata)
        state = _first_whole(sources, partial(read_record, kind=State))
        # Chunks may be newer than the state, and reach higher than it knows.
        state = replace(state or State(0, 12.0, 0, Avatar(), [], [], []), ceiling=LAYERS)
        records |= encoded(replace(metadata, title=title), recipe, state)
        keys = sorted({key for source in sources for key in source.keys.tolist()})
        origins: list[Path] = []

        def chunks() -> Iterator[ChunkRow]:
            for key in keys:
                if found := _first_whole(sources, partial(_chunk_and_origin, key)):
                    origins.append(found[1])
                    yield found[0]

        with closing(WorldFile(into)) as file:
            file.write(records, chunks())
        whole = origins.count(WorldFile(path).path)
        return Recovery(whole, len(origins) - whole, len(keys) - len(origins))


def _chunk_and_origin(key: int, file: WorldFile) -> tuple[ChunkRow, Path]:
    return file.chunk(key), file.path


def _first_whole(files: Sequence[WorldFile], read: Callable[[WorldFile], _Found]) -> _Found | None:
    for file in files:
        with suppress(DamagedError):
            return read(file)
    return None
