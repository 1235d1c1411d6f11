"""Saves F2's pictures."""

from datetime import datetime
from itertools import count

from PIL import Image

from planetcraft.paths import screenshots_folder


def save_screenshot(picture: Image.Image) -> str:
    """Return what to tell the player, whether it worked or not. Nothing is ever overwritten."""
    folder, stamp = screenshots_folder(), f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    paths = (folder / f"{stamp}{f'_{number}' if number > 1 else ''}.png" for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists())
        picture.save(path, compress_level=3)
    except OSError as error:
        return (
            f"No screenshot: cannot write in {folder} ({error.strerror}). "
            "Set PLANETCRAFT_HOME to another folder"
        )
    return f"Saved {path}"
