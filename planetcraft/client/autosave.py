"""Saves the world every few seconds on another thread, and keeps trying when that fails."""

import time
from concurrent.futures import Executor, Future
from contextlib import suppress

from PIL import Image

from planetcraft.errors import PlanetcraftError
from planetcraft.files import picture_bytes
from planetcraft.storage.backups import back_up, backups_of
from planetcraft.storage.saves import Save, Snapshot

SECONDS_BETWEEN_SAVES = 2.0
_SECONDS_BETWEEN_BACKUPS = 600.0


class Autosave:
    def __init__(self, save: Save, executor: Executor) -> None:
        self._save, self._executor = save, executor
        self.problem = ""
        """Why the last save failed."""
        self.thumbnail: Image.Image | None = None
        """To go with the next save."""
        self._job: tuple[Snapshot, Image.Image | None, Future[None]] | None = None
        self._due = 0.0
        self._last_records: dict[str, bytes] = {}
        self._backup_is_behind = False

    def is_due(self) -> bool:
        if self._job and self._job[2].done():
            self._finish()
        return self._job is None and time.monotonic() >= self._due

    def hurry(self) -> None:
        self._due = 0.0

    def start(self, leaving: bool = False) -> None:
        self._due, snapshot = time.monotonic() + SECONDS_BETWEEN_SAVES, self._save.snapshot()
        if leaving or snapshot.chunks or self.thumbnail or snapshot.records != self._last_records:
            job = self._executor.submit(self._write, snapshot, self.thumbnail, leaving)
            self._job = snapshot, self.thumbnail, job

    def flush(self) -> bool:
        """Save and back up now. Return whether the save worked."""
        self._finish()
        self.start(leaving=True)
        self._finish()
        return not self.problem

    def _finish(self) -> None:
        if self._job is None:
            return
        (snapshot, thumbnail, job), self._job = self._job, None
        try:
            job.result()
        except PlanetcraftError as error:
            self.problem = str(error)
        else:
            self._save.confirm(snapshot)
            self.problem, self._last_records = "", snapshot.records
            self.thumbnail = None if self.thumbnail is thumbnail else self.thumbnail

    def _write(self, snapshot: Snapshot, thumbnail: Image.Image | None, leaving: bool) -> None:
        if thumbnail:
            records = snapshot.records | {"thumbnail": picture_bytes(thumbnail, ".jpg")}
            snapshot = snapshot._replace(records=records)
        self._save.write(snapshot)
        self._backup_is_behind |= bool(snapshot.chunks)
        file = self._save.file
        assert file
        # The world itself is saved, so a backup that fails is only tried again later.
        with suppress(PlanetcraftError, OSError):
            newest = backups_of(file.path)[0]
            age = time.time() - newest.stat().st_mtime if newest.exists() else None
            if age is None or (
                self._backup_is_behind and (leaving or age > _SECONDS_BETWEEN_BACKUPS)
            ):
                back_up(file)
                self._backup_is_behind = False
