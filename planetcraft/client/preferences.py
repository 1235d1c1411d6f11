"""The settings in force: the file's, then the flags', then what is changed in the menu."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from planetcraft.errors import PlanetcraftError
from planetcraft.paths import settings_path
from planetcraft.settings import Settings
from planetcraft.storage.settings_file import read_settings, store_settings

_FLAGS = ("quality", "style", "view_distance")


def settings_from(flags: Namespace) -> Settings:
    given = {name: value for name in _FLAGS if (value := getattr(flags, name)) is not None}
    return replace(read_settings(settings_path()), **given)


class Preferences:
    def __init__(self, settings: Settings) -> None:
        self.settings = self._stored = self._tried = settings

    def change(self, **values: Any) -> None:
        self.settings = replace(self.settings, **values)

    def store(self) -> str:
        """Write what was changed, so never a flag's value. Return a warning if that fails."""
        if self.settings != self._tried:
            self._tried = self.settings
            try:
                store_settings(settings_path(), self._stored, self.settings)
            except PlanetcraftError as error:
                return f"The settings apply, but were not stored: {error}"
            self._stored = self.settings
        return ""
