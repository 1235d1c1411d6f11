"""Where a chunk comes from: an unsaved copy, the save, or else the terrain generator."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from typing import NamedTuple, Protocol

from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.surface_diff import SurfaceDiff
from planetcraft.world.volume import PackedVolume, Volume


class ChunkArchive(Protocol):
    """One body's saved chunks. Any thread may use it."""

    def __contains__(self, key: ChunkKey) -> bool: ...

    def contents(self, key: ChunkKey) -> Volume: ...

    def surface_diffs(
        self, first: ChunkKey, side: int, skipped: Container[ChunkKey]
    ) -> Iterator[SurfaceDiff]: ...


class UnsavedChunk(NamedTuple):
    version: int
    copy: Volume | PackedVolume

    def contents(self) -> Volume:
        return self.copy if isinstance(self.copy, Volume) else self.copy.unpacked()


class ChunkSource:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self.archive: ChunkArchive | None = None
        self.versions: dict[ChunkKey, int] = {}
        """How often each chunk has been edited since the world was opened."""
        self._unsaved: dict[ChunkKey, PackedVolume | None] = {}  # None while it is loaded

    def is_saved(self, key: ChunkKey) -> bool:
        return self.archive is not None and key in self.archive

    def job(self, key: ChunkKey) -> Callable[[], Volume]:
        """For any thread."""
        if packed := self._unsaved.get(key):
            return packed.unpacked
        if self.archive and key in self.archive:
            return partial(self.archive.contents, key)
        return lambda: Volume(self._terrain.generate(key))

    def note_edit(self, key: ChunkKey, unloaded: PackedVolume | None = None) -> None:
        self.versions[key], self._unsaved[key] = self.versions.get(key, 0) + 1, unloaded

    def forget(self, key: ChunkKey) -> None:
        del self.versions[key], self._unsaved[key]

    def is_unsaved(self, key: ChunkKey) -> bool:
        return key in self._unsaved

    def keep_if_unsaved(self, key: ChunkKey, copy: Callable[[ChunkKey], Volume]) -> None:
        """Call it before a chunk is unloaded."""
        if key in self._unsaved and self._unsaved[key] is None:
            self._unsaved[key] = copy(key).packed()

    def unsaved(self, copy: Callable[[ChunkKey], Volume]) -> dict[ChunkKey, UnsavedChunk]:
        return {
            key: UnsavedChunk(self.versions[key], packed or copy(key))
            for key, packed in self._unsaved.items()
        }

    def mark_saved(self, saved: Mapping[ChunkKey, UnsavedChunk]) -> None:
        """The archive now has these. One that has been edited since still waits."""
        for key, chunk in saved.items():
            if chunk.version == self.versions[key]:
                self._unsaved.pop(key, None)
