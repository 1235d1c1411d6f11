"""Saves the world every few seconds on another thread, and keeps trying when that fails."""

import time
from concurrent.futures import Executor, Future
from contextlib import suppress

from PIL import Image

from planetcraft.errors import PlanetcraftError
from planetcraft.files import picture_bytes
from planetcraft.storage.backups import back_up
from planetcraft.storage.opening import backups_of
from planetcraft.storage.saves import Save, Snapshot

SECONDS_BETWEEN_SAVES = 2.0
_SECONDS_BETWEEN_BACKUPS = 600.0


class Autosave:
    def __init__(self, save: Save, executor: Executor) -> None:
        self._save, self._executor = save, executor
        self.error: PlanetcraftError | None = None
        """Why the last save failed."""
        self.shortfall = ""
        """What a save had to leave out, until someone has told the player."""
        self.thumbnail: Image.Image | None = None
        """To go with the next save."""
        self._job: tuple[Snapshot, Future[str]] | None = None
        self._due = 0.0
        self._last_records: dict[str, bytes] = {}
        self._backup_is_behind = False

    def poll(self) -> None:
        if self._job and self._job[1].done():
            self._finish()
        if self._job is None and time.monotonic() >= self._due:
            self._start()

    def hurry(self) -> None:
        self._due = 0.0

    def flush(self) -> bool:
        """Save and back up now. Return whether the save worked."""
        self._finish()
        self._start(leaving=True)
        self._finish()
        return not self.error

    def _start(self, leaving: bool = False) -> None:
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES
        try:
            snapshot = self._save.snapshot(is_exact=leaving)
        except PlanetcraftError as error:
            self.error = error
            return
        records = {name: it for name, it in snapshot.records.items() if isinstance(it, bytes)}
        has_news = snapshot.has_edits or self.thumbnail or records != self._last_records
        if has_news or leaving or self.error:
            self._job = (
                snapshot,
                self._executor.submit(self._write, snapshot, self.thumbnail, leaving),
            )
            self.thumbnail, self._last_records = None, records

    def _finish(self) -> None:
        if self._job is None:
            return
        (snapshot, job), self._job = self._job, None
        try:
            self.shortfall = job.result() or self.shortfall
        except PlanetcraftError as error:
            self.error = error
        else:
            self._save.confirm(snapshot)
            self.error = None

    def _write(self, snapshot: Snapshot, thumbnail: Image.Image | None, leaving: bool) -> str:
        if thumbnail:
            self._save.thumbnail = picture_bytes(thumbnail, ".jpg")
        shortfall, file = self._save.write(snapshot), self._save.file
        self._backup_is_behind |= snapshot.has_edits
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
        return shortfall
