"""One world being played: its player with their tools, and the saving of both."""

from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path

from planetcraft.client.autosave import Autosave
from planetcraft.client.workshop import Workshop
from planetcraft.errors import DamagedError
from planetcraft.game.hands import Hands
from planetcraft.game.start import resume_player
from planetcraft.storage.saves import Save
from planetcraft.storage.world_list import remember_played


class Session:
    def __init__(self, save: Save, writer: Executor, workshop: Workshop) -> None:
        self.save, self.simulation = save, save.simulation
        self.player, self.hands = resume_player(self.simulation), Hands(self.simulation)
        self.autosave, self.workshop = Autosave(save, writer), workshop

    @property
    def path(self) -> Path:
        assert self.save.file
        return self.save.file.path

    @property
    def title(self) -> str:
        return self.save.metadata.title or self.path.stem

    def remember(self) -> None:
        remember_played(self.path, flat=not self.save.metadata.size)

    def save_when_due(self) -> None:
        if self.autosave.is_due():
            self._update_avatar()
            self.autosave.start()

    def flush(self) -> bool:
        # However a job ends, all else must still be saved.
        try:
            with suppress(DamagedError):
                self.workshop.finish()
        finally:
            self._update_avatar()
            saved = self.autosave.flush()
        return saved

    def _update_avatar(self) -> None:
        avatar, names = self.simulation.avatar, self.simulation.chunks.kinds.names
        avatar.pose, avatar.slot = self.player.pose, self.hands.slot
        avatar.hotbar = tuple(names[block] for block in self.hands.hotbar)
