"""Where files live on the player's machine."""

import os
from pathlib import Path

import platformdirs

_NAME = "planetcraft"


def settings_path() -> Path:
    return (_home() or platformdirs.user_config_path(_NAME, appauthor=False)) / "settings.toml"


def keys_folder() -> Path:
    return settings_path().with_name("keys")


def servers_path() -> Path:
    return settings_path().with_name("servers.json")


def worlds_folder() -> Path:
    return _data_folder() / "worlds"


def models_folder() -> Path:
    return _data_folder() / "models"


def packs_folder() -> Path:
    return _data_folder() / "packs"


def screenshots_folder() -> Path:
    home = _home()
    return home / "screenshots" if home else platformdirs.user_pictures_path() / _NAME


def cache_folder() -> Path:
    return platformdirs.user_cache_path(_NAME, appauthor=False)


def kernel_cache_folder() -> Path:
    return cache_folder() / "kernels"


def _data_folder() -> Path:
    return _home() or platformdirs.user_data_path(_NAME, appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("PLANETCRAFT_HOME")
    return Path(home).expanduser() if home else None
