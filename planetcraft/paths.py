"""Where files live on the player's machine."""

import os
from pathlib import Path

import platformdirs

_NAME = "planetcraft"


def screenshots_folder() -> Path:
    if home := os.environ.get("PLANETCRAFT_HOME"):
        return Path(home).expanduser() / "screenshots"
    return platformdirs.user_pictures_path() / _NAME


def kernel_cache_folder() -> Path:
    return platformdirs.user_cache_path(_NAME, appauthor=False) / "kernels"
